# A plain implementation of stochastic gradient boosting (Friedman 2001, 2002): the reference for the
# fits that gbm gets wrong or rejects. gbm supplies only the least-squares splits of each tree. The
# result has the class "gbm", so that gbm's own methods predict from it.

# The arguments are those of gbm. `corrected = FALSE` retains the four conventions that pysml
# reproduces on request: row order for tied times, the odds as the huberized initial value, lagged
# multinomial errors, and no strata under adaboost and huberized.
fit_reference_gbm <- function(formula, distribution = NULL, data, weights = NULL, ..., shrinkage = 0.1, train.fraction = 1,
                              cv.folds = 0, class.stratify.cv = NULL, n.cores = NULL, corrected = TRUE) {
  frame_call <- substitute(stats::model.frame(formula, data, weights = weights, na.action = stats::na.pass))
  frame <- eval(frame_call, parent.frame())
  labels <- attr(stats::terms(frame), "term.labels")
  x <- stats::model.frame(stats::reformulate(labels), data, na.action = stats::na.pass)
  y <- stats::model.response(frame)
  if (is.null(distribution)) distribution <- asNamespace("gbm")$guessDist(y)
  name <- if (is.list(distribution)) distribution$name else distribution
  classes <- if (name == "multinomial") levels(factor(y))
  fit_rows <- function(rows, nTrain) {
    fit_reference_gbm_xy(x[rows, , drop = FALSE], y[rows], stats::model.offset(frame)[rows], distribution,
                         stats::model.weights(frame)[rows], ..., shrinkage = shrinkage, nTrain = nTrain,
                         var.names = labels, classes = classes, corrected = corrected)
  }
  training_rows <- seq_len(floor(train.fraction * nrow(x)))
  cv_fields <- NULL
  if (cv.folds > 1) {
    has_classes <- name %in% c("bernoulli", "multinomial", if (corrected) c("adaboost", "huberized"))
    is_stratified <- has_classes && (class.stratify.cv %||% (name == "multinomial"))
    strata <- if (is_stratified) y[training_rows] else rep(1, length(training_rows))
    cv_fields <- cross_validate_gbm(fit_rows, x, strata, cv.folds, continues_last_fold = isTRUE(n.cores == 1))
  }
  model <- fit_rows(seq_len(nrow(x)), length(training_rows))
  utils::modifyList(model, c(list(Terms = stats::terms(frame), cv.folds = cv.folds), cv_fields))
}

cross_validate_gbm <- function(fit_rows, x, strata, fold_count, continues_last_fold) {
  folds <- integer(length(strata))
  for (rows in split(seq_along(strata), strata, drop = TRUE)) folds[rows] <- sample(rep_len(seq_len(fold_count), length(rows)))
  seeds <- as.integer(stats::runif(fold_count, -(2^31 - 1), 2^31))
  fit_folds <- function() lapply(seq_len(fold_count), function(k) {
    set.seed(seeds[k])
    fit_rows(c(which(folds != k), which(folds == k)), sum(folds != k))
  })
  models <- if (continues_last_fold) fit_folds() else preserve_gbm_seed(fit_folds())
  errors <- Reduce(`+`, Map(function(model, size) size * model$valid.error, models, tabulate(folds))) / length(folds)
  fitted <- matrix(NA_real_, length(folds), models[[1]]$num.classes)
  for (k in seq_len(fold_count)) {
    fitted[folds == k, ] <- stats::predict(models[[k]], x[which(folds == k), , drop = FALSE], which.min(errors))
  }
  list(cv.error = errors, cv.fitted = drop(fitted))
}

# The arguments are those of gbm.fit.
fit_reference_gbm_xy <- function(x, y, offset = NULL, distribution = "bernoulli", w = NULL, var.monotone = NULL, n.trees = 100,
                                 interaction.depth = 1, n.minobsinnode = 10, shrinkage = 0.001, bag.fraction = 0.5,
                                 train.fraction = 1, nTrain = floor(train.fraction * nrow(x)), var.names = NULL,
                                 classes = NULL, corrected = TRUE, ...) {
  if (is.character(distribution)) distribution <- list(name = distribution)
  if (distribution$name == "multinomial") classes <- classes %||% levels(factor(y))
  columns <- lapply(as.data.frame(x), function(column) if (is.factor(column)) factor(column) else column)
  model <- list(
    distribution = distribution, n.trees = n.trees, interaction.depth = interaction.depth, n.minobsinnode = n.minobsinnode,
    shrinkage = shrinkage, bag.fraction = bag.fraction, nTrain = nTrain, train.fraction = nTrain / nrow(x), cv.folds = 0,
    classes = classes, num.classes = max(length(classes), 1), var.names = var.names %||% names(columns),
    var.monotone = var.monotone %||% numeric(length(columns)),
    var.type = unname(sapply(columns, function(column) if (is.ordered(column)) 0 else nlevels(column))),
    var.levels = unname(lapply(columns, function(column) levels(column) %||% stats::quantile(column, 0:10 / 10, na.rm = TRUE)))
  )
  codes <- unname(sapply(columns, function(column) as.numeric(column) - is.factor(column)))
  data <- list(w = w %||% rep(1, nrow(x)), offset = offset %||% numeric(nrow(x)))
  data$y <- if (inherits(y, "Surv")) y[, 2] else if (length(classes)) match(as.character(y), classes) else as.numeric(y)
  data$time <- if (inherits(y, "Surv")) y[, 1]
  rows <- order_gbm_rows(model, codes, data, corrected)
  data <- lapply(data, function(column) unname(column[rows]))
  data$w <- data$w * length(rows) / sum(data$w)
  if (!corrected && length(data$time)) data$time <- -seq_along(rows)
  result <- run_gbm_iterations(model, codes[rows, , drop = FALSE], data, corrected)
  result$fit <- result$fit[order(rows), ]
  structure(c(model, result), class = "gbm")
}

order_gbm_rows <- function(model, x, data, corrected) {
  # The order of the rows determines the bags.
  rows <- seq_along(data$y)
  if (length(model$classes)) return(union(stats::na.omit(match(seq_along(model$classes), data$y)), rows))
  if (is.null(data$time)) return(rows)
  has_tied_events <- any(data$time[data$y == 1] %in% data$time[duplicated(data$time)])
  tie_breakers <- if (corrected && has_tied_events) c(data[c("y", "w", "offset")], rev(as.data.frame(x)))
  do.call(order, unname(c(list(rows > model$nTrain, -data$time), tie_breakers)))
}

run_gbm_iterations <- function(model, x, data, corrected) {
  loss <- define_gbm_loss(model$distribution, any(data$offset != 0), corrected)
  select_rows <- function(rows) lapply(data, `[`, rows)
  compute_error <- function(f, rows) {
    rows <- rows[data$w[rows] > 0]
    if (length(rows)) loss$compute_error(select_rows(rows), f[rows, , drop = FALSE] + data$offset[rows]) else NaN
  }
  training_rows <- seq_len(model$nTrain)
  result <- list(initF = loss$compute_start(select_rows(training_rows)), trees = list(), c.splits = list())
  f <- matrix(result$initF, nrow(x), model$num.classes)
  for (iteration in seq_len(model$n.trees)) {
    bag <- draw_gbm_bag(model$nTrain, floor(model$bag.fraction * model$nTrain))
    previous_f <- f
    gradients <- as.matrix(loss$compute_gradient(select_rows(bag), previous_f[bag, , drop = FALSE]))
    for (k in seq_len(model$num.classes)) {
      tree <- grow_gbm_tree(model, x[bag, , drop = FALSE], gradients[, k], data$w[bag], loss$gradient_sign)
      leaves <- find_gbm_leaves(tree, x)
      tree$size <- tabulate(leaves[bag], length(tree$value))
      fitted_leaves <- Filter(function(leaf) tree$size[leaf] >= model$n.minobsinnode, trace_gbm_growth(tree)$leaves)
      bag_data <- c(select_rows(bag), list(f = f[bag, k], z = gradients[, k], mean_z = tree$value[leaves[bag]]))
      tree$value[fitted_leaves] <- loss$compute_steps(bag_data, factor(leaves[bag], fitted_leaves))
      tree$value <- loss$limit_steps(tree$value, leaves[training_rows], f[training_rows, k])
      tree$value <- average_gbm_children(tree, model$n.minobsinnode)
      if (any(model$var.monotone != 0)) tree$value <- pool_gbm_leaves(tree, model$var.monotone)
      tree$value <- model$shrinkage * tree$value
      f[, k] <- f[, k] + tree$value[leaves]
      result$trees <- c(result$trees, list(format_gbm_tree(tree, length(result$c.splits))))
      result$c.splits <- c(result$c.splits, Filter(length, tree$directions))
    }
    reported_f <- if (length(model$classes) && !corrected) previous_f else f
    result$train.error[iteration] <- compute_error(reported_f, training_rows)
    result$valid.error[iteration] <- compute_error(reported_f, seq_len(nrow(x))[-training_rows])
    out_of_bag <- setdiff(training_rows, bag)
    result$oobag.improve[iteration] <- loss$oob_factor * (compute_error(previous_f, out_of_bag) - compute_error(f, out_of_bag))
  }
  c(result, list(fit = f))
}

draw_gbm_bag <- function(row_count, bag_size) {
  # Selection sampling (Knuth's Algorithm S), with one draw for every row.
  draws <- stats::runif(row_count)
  is_selected <- logical(row_count)
  for (row in seq_len(row_count)) {
    is_selected[row] <- draws[row] * (row_count - row + 1) < bag_size
    bag_size <- bag_size - is_selected[row]
  }
  which(is_selected)
}

preserve_gbm_seed <- function(expression) {
  random_state <- globalenv()$.Random.seed
  on.exit(assign(".Random.seed", random_state, globalenv()))
  expression
}

correct_gbm_oob <- function(call) {
  # Return gbm's own model for `call`, with only the out-of-bag improvement from the reference.
  reference_call <- substitute(call)
  reference_call[[1]] <- if (identical(reference_call[[1]], quote(gbm.fit))) fit_reference_gbm_xy else fit_reference_gbm
  reference_call$corrected <- FALSE
  reference <- preserve_gbm_seed(eval(reference_call, parent.frame()))
  utils::modifyList(call, reference["oobag.improve"])
}
