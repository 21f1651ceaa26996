# The quantities of caret's results.

CARET_PROPORTIONS <- c("Accuracy", "Kappa", "Rsquared", "ROC", "Sens", "Spec")

extract_train <- function(m, scope, is_detailed) {
  tables <- list(selected = m$bestTune, result = m$results, resample = m$resample, held_out = m$pred)
  parts <- unname(Map(split_caret_table, tables, names(tables)))
  quantities <- c(do.call(c, lapply(parts, `[[`, "quantities")), list(
    printed = capture_print(m), training_rows = unlist(m$control$index, use.names = FALSE),
    seeds = if (is.list(m$control$seeds)) unlist(m$control$seeds), units = do.call(c, lapply(parts, `[[`, "units")),
    row_numbers = if (!m$control$method %in% c("oob", "none")) as.double(c(rownames(m$bestTune), rownames(m$results))),
    printed_confusions = if (!is.null(m$resampledCM)) capture_print(caret::confusionMatrix(m))
  ))
  if (is.null(scope$new)) return(quantities)
  set.seed(1, sample.kind = "Rejection")
  quantities$predictions <- to_plain_vector(stats::predict(m, scope$new))
  if (m$control$classProbs) quantities$probabilities <- unname(as.matrix(stats::predict(m, scope$new, type = "prob")))
  quantities
}

# Return the column names, the numbers and the text of a data frame, with `prefix` in their names.
# A standard deviation has the unit of its mean.
split_caret_table <- function(table, prefix) {
  if (!NROW(table)) return(list())
  is_number <- vapply(table, is.numeric, NA)
  numbers <- if (any(is_number)) unname(as.matrix(table[is_number]))
  quantities <- list(columns = names(table), numbers = numbers, labels = unlist(lapply(table[!is_number], as.character), use.names = FALSE))
  units <- vapply(sub("SD$", "", names(table)[is_number]), function(name) {
    if (name %in% CARET_PROPORTIONS) 1 else max(0, abs(table[[name]]), na.rm = TRUE)
  }, 0)
  list(
    quantities = stats::setNames(quantities, paste(prefix, names(quantities), sep = "_")),
    units = if (any(is_number)) stats::setNames(list(matrix(units, nrow(table), length(units), byrow = TRUE)), paste0(prefix, "_numbers"))
  )
}

# Every other result is compared by its numbers, its labels and its printed text.
extract_caret_result <- function(m, scope, is_detailed) {
  set.seed(1, sample.kind = "Rejection")
  printed <- if (inherits(m, c("resamples", "summary.resamples", "diff.resamples", "summary.diff.resamples"))) {
    capture_print(m, "^(Models|p-value|Upper)")
  } else if (is.object(m) && !is.data.frame(m) && !is.factor(m)) {
    capture_print(m)
  }
  value <- switch(class(m)[1],
    confusionMatrix = list(m$overall, m$byClass, unclass(m$table)), confusionMatrix.train = unclass(m$table),
    varImp.train = m$importance, resamples = m$values, summary.resamples = m$statistics,
    diff.resamples = list(m$difs, m$confLevel), summary.diff.resamples = m$table,
    preProcess = list(m$mean, m$std, m$ranges), knn3 = , knnreg = m$k, m
  )
  list(printed_text = printed, values = flatten_numbers(value), labels = flatten_labels(value))
}

flatten_numbers <- function(x) {
  if (is.list(x)) unlist(lapply(x, flatten_numbers), use.names = FALSE) else if (is.numeric(x) || is.logical(x)) as.double(x)
}

# Return the names of elements and columns, and all text.
flatten_labels <- function(x) {
  if (is.list(x)) return(c(names(x), unlist(lapply(x, flatten_labels), use.names = FALSE)))
  if (is.matrix(x)) return(colnames(x))
  if (is.character(x) || is.factor(x)) as.character(x) else names(x)
}

# Return the method "rpart2" without its shortcut, so that each depth has a tree of its own.
refit_each_depth <- function() utils::modifyList(caret::getModelInfo("rpart2", regex = FALSE)[[1]], list(loop = NULL))

# Return the largest area under the ROC curve of each class against one other, from pairs of classes.
measure_class_pairs <- function(x, y) {
  areas <- sapply(levels(y), function(level) do.call(pmax, lapply(setdiff(levels(y), level), function(other) {
    rows <- y %in% c(level, other)
    caret::filterVarImp(x[rows, ], droplevels(y[rows]))[[1]]
  })))
  data.frame(areas, row.names = names(x))
}

# Return the method "rf" with forests whose empty leaves predict the mean of their parents.
fill_empty_leaves <- function() {
  fit <- function(x, y, wts, param, lev, last, classProbs, ...) {
    correct_empty_leaves(randomForest::randomForest(x, y, mtry = param$mtry, keep.inbag = TRUE, ...), x)
  }
  utils::modifyList(caret::getModelInfo("rf", regex = FALSE)[[1]], list(fit = fit))
}

# Evaluate `expression` while gbm's `relative.influence` is visible, as it is after library(gbm).
evaluate_with_gbm <- function(expression) {
  assign("relative.influence", gbm::relative.influence, globalenv())
  on.exit(rm("relative.influence", envir = globalenv()))
  expression
}

# Return the tree method `name` with syntactic column names in its grid, fits and predictions.
use_syntactic_names <- function(name) {
  method <- caret::getModelInfo(name, regex = FALSE)[[1]]
  rename_columns <- function(x) stats::setNames(as.data.frame(x), make.names(colnames(x), unique = TRUE))
  rename_newdata <- function(predict) function(modelFit, newdata, ...) predict(modelFit, rename_columns(newdata), ...)
  utils::modifyList(method, list(
    grid = function(x, ...) method$grid(rename_columns(x), ...), fit = function(x, ...) method$fit(rename_columns(x), ...),
    predict = rename_newdata(method$predict), prob = rename_newdata(method$prob)
  ))
}

# Every argument in `...` reaches the method, so none is ignored.
specialize_train <- function(definition, frame) {
  definition$forwarded_parameters <- setdiff(c(definition$forwarded_parameters, eval(quote(...names()), frame)), "")
  definition
}

normalize_train_arguments <- function(fit, arguments) {
  arguments$form <- NULL
  if (!is.character(arguments[["method"]] %||% "rf")) stop_unsupported("pysml has no custom models for train.")
  if (identical(arguments[["method"]], "gbm")) arguments$verbose <- FALSE
  if (is.data.frame(arguments$tuneGrid)) {
    arguments$tuneGrid <- as.call(c(quote(data.frame), lapply(arguments$tuneGrid, as.vector)))
  }
  if (!is.null(arguments$trControl)) arguments$trControl <- build_control_call(arguments$trControl)
  arguments
}

# Return the call of trainControl with the settings of `control` that differ from the defaults.
build_control_call <- function(control) {
  defaults <- caret::trainControl(control$method)
  is_changed <- !mapply(identical, control, defaults[names(control)])
  settings <- control[is_changed & !names(control) %in% c("verboseIter", "allowParallel", "trim")]
  if (any(startsWith(names(settings), "index"))) stop_unsupported("A call with its own resamples is not replayed. Use pysml port.")
  as.call(c(quote(trainControl), control$method, Map(build_literal, settings, names(settings))))
}

# R evaluates the arguments of train after it has drawn a seed, and the tracer before. A script's
# calls are therefore not traced, but the fits inside them are.
register_package(
  "caret",
  list(
    define_traced_function(
      "train.formula", "train", "train", uses_model_frame = TRUE, dots_functions = "train.default", formula_name = "form",
      positional_dots = c("method", "preProcess"), normalize_arguments = normalize_train_arguments,
      specialize = specialize_train, is_traced_in_scripts = FALSE
    ),
    define_traced_function(
      "train.default", "train", "train", normalize_arguments = normalize_train_arguments,
      specialize = specialize_train, is_traced_in_scripts = FALSE
    )
  ),
  function_values = c("defaultSummary", "twoClassSummary", "mnLogLoss")
)

sign_off_train <- function() {
  predict_rows <- function(m, rows, with_errors, scope) {
    is_regression <- m$modelType == "Regression"
    if (!is_regression) set.seed(1)
    predictions <- to_plain_vector(stats::predict(m, rows))
    if (is_regression) return(list(predictions = predictions, units = list(predictions = measure_spread(predictions))))
    probabilities <- if (m$control$classProbs) unname(as.matrix(stats::predict(m, rows, type = "prob")))
    list(predictions = predictions, probabilities = probabilities, units = list(probabilities = if (length(probabilities)) 1))
  }
  define_predictor(
    predict_rows,
    get_parameters = function(m, scope) list(
      selected_parameters = unlist(Filter(is.numeric, m$bestTune), use.names = FALSE), metric = as.double(m$results[[m$metric]])
    ),
    list_classes = function(m) if (m$modelType == "Classification") as.vector(m$levels)
  )
}
