# The training rows, held-out rows and quantities of the fit that trace_call has kept in user_fit.
#
# R's model of the user's own call predicts from the columns of the file. The traced call, which
# pysml and any workaround run, takes plain columns, some of which R has computed.

MAX_GENERATED_ROWS <- 1000
# With these, a model may omit fields that are compared.
STORAGE_ARGUMENTS <- c("model", "qr", "keep.data", "keep.stuff", "fitted")

# Select the rows, and describe them and the variables for the traced call.
prepare_user_fit <- function(model_type) {
  predictor <- get_predictor(model_type)
  variables <- user_fit$fit$variables
  model <- if (!is.null(user_fit$model)) predictor$get_model(user_fit$model)
  source <- describe_call_source(variables)
  training <- source$convert_table(source$table, TRUE)
  reasons <- describe_training_rows(predictor, model, variables, training)
  user_fit$training_rows <- which(is.na(reasons))
  user_fit$model_scope <- replace(variables, if (is.null(variables[["train"]])) "x" else "train", list(training$model_input))
  select_new_rows <- function(table) {
    select_predictable_rows(source$convert_table(table, FALSE), training, predictor, model)
  }
  new <- if (is.null(user_tables$new)) {
    generate_rows <- function() {
      rows <- generate_test_rows(list(train = source$table))
      if (has_batch_terms(user_fit$call)) rows else utils::head(rows, MAX_GENERATED_ROWS)
    }
    tryCatch(select_new_rows(generate_rows()), error = function(error) NULL)
  } else {
    if (is.null(model) && !is.null(user_fit$model)) stop("the call returns no model that predicts")
    select_new_rows(conform_new_table(user_tables$new, source$table))
  }
  user_fit$model_scope$new <- new$model_input
  user_fit$variables <- c(variables, list(new = new$input))
  save_for_transfer(list(
    new = new$input, training_indices = user_fit$training_rows, is_computed = source$is_computed,
    random_state = as.double(user_fit$random_state), has_file_rows = !is.null(source$row_numbers),
    training = describe_row_usage(reasons, training$response, source$row_numbers %||% seq_along(reasons)),
    held_out = if (!is.null(user_tables$new)) describe_row_usage(new$reasons, new$response)
  ))
}

conform_new_table <- function(table, training_table) {
  for (name in intersect(names(table), names(training_table))) {
    column <- training_table[[name]]
    if (is.factor(column)) {
      table[[name]] <- factor(table[[name]], union(levels(column), levels(factor(table[[name]]))), ordered = is.ordered(column))
    } else if (all(is.na(table[[name]]))) {
      table[[name]] <- column[rep(NA_integer_, nrow(table))]
    }
  }
  table
}

# Describe the table that the call was fitted to. `convert_table(table, is_training)` returns, for a
# table with its columns: `input` for the traced call, `model_input` for R's model, the values of the
# `predictors`, and the `response`.
describe_call_source <- function(variables) {
  table <- user_tables$train
  if (is.null(variables[["train"]])) {
    row_numbers <- if (NROW(variables$x) == nrow(table)) seq_len(nrow(table))
    return(list(table = table, row_numbers = row_numbers, convert_table = build_matrix_converter(variables, table)))
  }
  data <- user_fit$scope$call_data
  row_numbers <- seq_len(nrow(table))
  if (!is.null(data)) {
    data <- as.data.frame(data)
    row_numbers <- match(sub("[.].*", "", rownames(data)), row_numbers)
    has_equal_values <- function(name) identical(as.vector(data[[name]]), as.vector(table[[name]][row_numbers]))
    if (anyNA(row_numbers) || !any(vapply(intersect(names(data), names(table)), has_equal_values, NA))) row_numbers <- NULL
    table <- data
  }
  if (nrow(variables$train) != nrow(table)) row_numbers <- NULL
  list(
    table = table, row_numbers = row_numbers, convert_table = build_formula_converter(variables, table),
    is_computed = !is.null(data) || !all(names(variables$train) %in% names(table))
  )
}

build_formula_converter <- function(variables, training_table) {
  formula <- Find(is_formula_code, as.list(str2lang(user_fit$fit$call)))
  code <- list_predictor_code(formula, names(variables$train))
  required <- intersect(unlist(lapply(code, all.vars)), names(variables$train))
  compute_column <- function(name, table) {
    if (name %in% names(training_table)) {
      if (name %in% required && !name %in% names(table)) stop("it has no column '", name, "'", call. = FALSE)
      if (name %in% required) check_new_column(name, table, training_table)
      return(table[[name]])
    }
    texts <- c(name, sub("\\[(\\d+)\\]$", "[, \\1]", name))
    candidates <- c(lapply(texts, function(text) tryCatch(str2lang(text), error = function(error) NULL)), user_fit$call[["offset"]])
    recompute_variable(name, variables$train[[name]], candidates, training_table, table, name %in% required)
  }
  function(table, is_training) {
    input <- variables$train
    if (!is_training) {
      columns <- sapply(names(input), compute_column, table, simplify = FALSE)
      input <- list2DF(lapply(columns[lengths(columns) > 0], to_plain_column), nrow(table))
    }
    model_input <- if (nrow(table) == nrow(input)) cbind(table, input[setdiff(names(input), names(table))]) else input
    # The raw columns are needed only by the terms that R has computed.
    if (all(names(variables$train) %in% names(table)) && is.null(user_fit$call[["offset"]])) model_input <- table[names(input)]
    list(input = input, model_input = model_input, predictors = evaluate_on_rows(code, input), response = evaluate_response(formula, input))
  }
}

check_new_column <- function(name, table, training_table) {
  if (is.factor(table[[name]]) && !is.factor(training_table[[name]])) {
    stop("its column '", name, "' holds labels, but that of the training rows does not", call. = FALSE)
  }
  # The held-out rows would not get the changes that the call's data argument makes to a column.
  if (!is.null(user_fit$scope$call_data) && !all(as.vector(training_table[[name]]) %in% as.vector(user_tables$train[[name]]))) {
    stop("the call's data argument changes the column '", name, "'. Transform it in the formula or in both files", call. = FALSE)
  }
}

build_matrix_converter <- function(variables, training_table) {
  arguments <- as.list(user_fit$call)[-1]
  convert_like_x <- function(x) {
    if (is.data.frame(variables$x)) return(list2DF(lapply(x, to_plain_column)))
    if (is.matrix(variables$x)) matrix(as.matrix(x), NROW(x)) else to_plain_column(x)
  }
  # One argument may hold both x and y.
  candidates <- c(arguments, lapply(arguments, function(code) bquote(.(code)[, 1])), lapply(arguments, function(code) bquote(.(code)[, 2])))
  code <- find_source_code(variables$x, candidates, training_table)
  column_names <- if (!is.null(code)) colnames(evaluate_in_table(code, training_table)) %||% deparse1(code)
  function(table, is_training) {
    x <- variables$x
    y <- variables[["y"]]
    if (!is_training) {
      x <- convert_like_x(recompute_variable("x", x, code, training_table, table, TRUE))
      y <- if (!is.null(y)) recompute_variable("y", y, candidates, training_table, table, FALSE)
    }
    predictors <- as.list(as.data.frame(x))
    if (length(column_names) == length(predictors)) names(predictors) <- column_names
    list(input = x, model_input = x, predictors = predictors, response = y)
  }
}

evaluate_in_table <- function(code, table) suppressWarnings(eval(code, build_table_scope(table)))

flatten_values <- function(value) {
  if (is.data.frame(value)) unlist(lapply(value, as.vector), use.names = FALSE) else as.vector(to_plain_column(value))
}

# Return the first of `candidates` that evaluates to `value` in `table`.
find_source_code <- function(value, candidates, table) {
  Find(function(code) gives_value(code, table, value), Filter(is.language, c(candidates)))
}

gives_value <- function(code, table, value) {
  tryCatch(identical(flatten_values(evaluate_in_table(code, table)), flatten_values(value)), error = function(error) FALSE)
}

# Compute for `table` the variable that has `value` in `training_table`. A failure gives NULL unless it `is_required`.
recompute_variable <- function(name, value, candidates, training_table, table, is_required) {
  compute_value <- function() {
    code <- find_source_code(value, candidates, training_table)
    rows <- seq_len(nrow(training_table) %/% 2)
    if (is.null(code) || !gives_value(code, training_table[rows, , drop = FALSE], take_rows(value, rows))) {
      stop("the call's ", name, " is not a function of each row alone, as scale() and row indices are not. ",
           "Compute it in both files", call. = FALSE)
    }
    # A negative or positional index would select other columns if their order differed.
    absent <- setdiff(names(training_table), names(table))
    if (length(missing <- intersect(all.vars(code), absent))) stop("it has no column '", missing[1], "'", call. = FALSE)
    for (column in intersect(all.vars(code), names(table))) check_new_column(column, table, training_table)
    table[absent] <- lapply(training_table[absent], `[`, rep(NA_integer_, nrow(table)))
    result <- evaluate_in_table(code, table[names(training_table)])
    if (length(absent) && any(colSums(!is.na(as.data.frame(result))) == 0)) {
      stop("it lacks a column of ", name, ", among ", paste0("'", absent, "'", collapse = ", "), call. = FALSE)
    }
    result
  }
  if (is_required) compute_value() else tryCatch(compute_value(), error = function(error) NULL)
}

describe_training_rows <- function(predictor, model, variables, training) {
  row_count <- NROW(training$input)
  weights <- variables[["weights"]] %||% variables[["w"]]
  if (length(weights) != row_count) weights <- NULL
  formula <- Find(is_formula_code, as.list(str2lang(user_fit$fit$call)))
  values <- c(if (!predictor$keeps_incomplete_rows) training$predictors, list(weights = weights, offset = variables[["offset"]]))
  values[[if (length(formula) == 3) deparse1(formula[[2]]) else "y"]] <- training$response
  missing_reasons <- describe_missing_values(values[lengths(values) > 0], row_count)
  rows <- variables[["subset"]] %||% seq_len(row_count)
  reasons <- replace(rep("not in subset", row_count), rows, NA)
  omitted <- rows[!is.na(missing_reasons[rows])]
  if (!is.null(model)) {
    omitted <- union(omitted, stats::na.omit(list_subset_rows(variables, row_count)[as.integer(if (!isS4(model)) model$na.action)]))
    reasons[rows[seq_along(rows) > predictor$count_training_rows(model)]] <- "held out for validation"
  }
  reasons[omitted] <- ifelse(is.na(missing_reasons[omitted]), "NA in a computed term", missing_reasons[omitted])
  replace(reasons, which(is.na(reasons) & weights %in% 0), "zero weight")
}

select_predictable_rows <- function(new, training, predictor, model) {
  known_levels <- list_factor_levels(lapply(training$predictors, take_rows, user_fit$training_rows))
  can_predict <- function(row) !is.null(model) && predicts_row(predictor, model, take_rows(new$model_input, row))
  new$reasons <- describe_unpredictable_rows(new$predictors, NROW(new$input), known_levels, predictor$keeps_incomplete_rows, can_predict)
  rows <- list_predictable_rows(new$reasons)
  for (name in c("input", "model_input")) {
    new[[name]] <- take_rows(new[[name]], rows)
    if (is.data.frame(new[[name]])) new[[name]] <- drop_unseen_levels(new[[name]], lapply(training[[name]], levels))
  }
  new
}

predicts_row <- function(predictor, model, row) {
  prediction <- capture_conditions(predictor$predict_rows(model, row, FALSE, list()))$value$predictions
  length(prediction) > 0 && !anyNA(prediction)
}

list_predictable_rows <- function(reasons) {
  if (!anyNA(reasons)) stop("none of its rows can be predicted: ", reasons[1], call. = FALSE)
  which(is.na(reasons))
}

# Remove the levels that only the omitted rows had.
drop_unseen_levels <- function(table, known_levels) {
  rownames(table) <- NULL
  conform_factor_levels(table, known_levels[lengths(known_levels) > 0])
}

# Return the quantities of R's model, or the error of their extraction, and the warnings.
extract_user_fit <- function(package, model_type, is_detailed) {
  outcome <- capture_conditions(evaluate_with_globals(package, extract_user_quantities(package, model_type, is_detailed)))
  if (is.null(outcome$error)) outcome$value$next_runif <- user_fit$next_runif
  save_for_transfer(outcome)
}

extract_user_quantities <- function(package, model_type, is_detailed) {
  fit <- user_fit$fit
  has_newdata <- !is.null(user_tables$new)
  extract_predictions <- function(model, scope) {
    extract_fit_predictions(model_type, model, scope, user_fit$training_rows, has_newdata, fit$call)
  }
  extract_all <- function(model, scope) {
    merge_quantities(extract_package_quantities(model_type, model, scope, is_detailed), extract_predictions(model, scope))
  }
  scope <- user_fit$model_scope
  if (!has_rewritten_terms(fit) && !any(names(user_fit$call) %in% STORAGE_ARGUMENTS)) return(extract_all(user_fit$model, scope))
  # The user's model has other term labels, or lacks fields. A fit of the traced call gives those,
  # and the user's model gives the numbers that it holds and the held-out predictions.
  quantities <- run_fit(package, model_type, fit$call, user_fit$variables, user_fit$random_state, extract_all)
  own <- Filter(is.numeric, extract_package_quantities(model_type, user_fit$model, scope[names(scope) != "new"], FALSE))
  # A term such as train$x does not refer to the new rows.
  if (has_newdata && !"train" %in% all.vars(Find(is_formula_code, as.list(user_fit$call)))) {
    predictions <- predict_tables(get_predictor(model_type), get_predictor(model_type)$get_model(user_fit$model), scope["new"], "new")
    own <- c(own, predictions[startsWith(names(predictions), "new_")])
  }
  merge_quantities(quantities, own[names(own) %in% names(quantities)])
}

has_rewritten_terms <- function(fit) {
  list_labels <- function(code) {
    formula <- Find(is_formula_code, as.list(code))
    if (!is.null(formula)) labels(stats::terms(stats::as.formula(formula), data = fit$variables$train))
  }
  !identical(list_labels(str2lang(fit$call)), list_labels(user_fit$call))
}

# Write the variables of the traced call, or of its rewritten form `code`, for the report's code to load.
save_user_variables <- function(path, code = NULL) {
  variables <- if (is.null(code)) user_fit$variables else user_fit$variables_by_code[[code]]
  saveRDS(Filter(Negate(is.null), variables), path)
  NULL
}
