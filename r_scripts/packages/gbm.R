# The quantities of gbm's models, and the tracing of its fitting functions.

extract_gbm <- function(m, scope, is_detailed) {
  new <- if (has_test_rows(scope)) as.data.frame(scope$new)
  training_data <- scope[["train"]] %||% scope[["x"]]
  # R stores a multinomial fit in another row order, so it has to be predicted.
  is_permuted <- m$num.classes > 1 && !is.null(training_data)
  influence <- unname(gbm::relative.influence(m, m$n.trees))
  quantities <- c(extract_gbm_trees(m), list(
    initF = m$initF, fitted = c(if (is_permuted) predict(m, as.data.frame(training_data), m$n.trees) else m$fit),
    train_error = m$train.error, valid_error = m$valid.error, cv_error = m$cv.error, cv_fitted = c(m$cv.fitted),
    oobag_improve = m$oobag.improve, influence = influence, predictions = if (!is.null(new)) c(predict(m, new, m$n.trees))
  ))
  if (is_detailed) {
    most_influential <- head(order(-influence), 2)
    has_oob_estimate <- m$n.trees >= 5 && m$bag.fraction < 1 && all(is.finite(m$oobag.improve))
    compute_dependence <- function(i, resolution) c(plot(m, i, return.grid = TRUE, continuous.resolution = resolution)$y)
    quantities <- c(quantities, list(
      staged_predictions = c(predict(m, new, unique(c(1, max(1, m$n.trees %/% 2), m$n.trees)))),
      response = c(predict(m, new, m$n.trees, type = "response")),
      dependence = compute_dependence(most_influential[1], 40),
      dependence_2d = if (length(influence) > 1) compute_dependence(most_influential, 6),
      best_oob = if (has_oob_estimate) c(gbm::gbm.perf(m, FALSE, method = "OOB")),
      printed = capture_print(m, "^A gradient")
    ))
  }
  c(quantities, list(units = compute_gbm_units(quantities)))
}

extract_gbm_trees <- function(m) {
  get_column <- function(k) unlist(lapply(m$trees, `[[`, k))
  list(
    variables = get_column(1), thresholds = ifelse(get_column(1) >= 0, get_column(2), NA_real_), c_splits = unlist(m$c.splits) %||% NA_real_,
    sizes = sapply(m$trees, function(tree) length(tree[[1]])), children = cbind(get_column(3), get_column(4), get_column(5)),
    gains = get_column(6), node_weights = get_column(7), values = get_column(8)
  )
}

# An error is relative to itself, or to the first training error if that is larger, since the error of
# a perfect fit is only rounding. The out-of-bag improvement is a difference of its iteration's errors.
compute_gbm_units <- function(quantities) {
  links <- c("initF", "values", "fitted", "cv_fitted", "predictions", "staged_predictions", "dependence", "dependence_2d")
  errors <- Filter(length, quantities[c("train_error", "valid_error", "cv_error", "oobag_improve")])
  errors$oobag_improve <- pmax(abs(errors$oobag_improve), abs(errors$train_error))
  c(
    sapply(links, function(name) stats::sd(quantities$fitted), simplify = FALSE),
    lapply(errors, function(error) pmax(abs(error), abs(quantities$train_error[1]))),
    if (length(quantities$response)) list(response = stats::sd(quantities$response))
  )
}

# A matrix loses its column names in a replay, and R's multinomial fit raises an error without them.
normalize_gbm_fit_arguments <- function(fit, arguments) {
  if (is.matrix(arguments$x) && !is.null(colnames(arguments$x))) arguments$x <- as.data.frame(arguments$x)
  arguments
}

normalize_gbm_more_arguments <- function(fit, arguments) {
  fit$can_predict <- FALSE
  if (arguments$object$distribution$name %in% c("huberized", "multinomial", "coxph")) {
    stop_unsupported("R's gbm.more has defects under huberized, multinomial and coxph, and no reference continues a model.")
  }
  is_continued <- function(record) identical(record$quantities$train_error, arguments$object$train.error)
  index <- Position(is_continued, tracer$fits, right = TRUE)
  if (is.na(index)) stop_unsupported("gbm.more continues a model that was not fitted in this script.")
  fit$continued_fit <- index
  c(list(object = quote(object)), arguments[names(arguments) == "n.new.trees"])
}

register_package(
  "gbm",
  list(
    define_traced_function("gbm", "gbm", uses_model_frame = TRUE),
    define_traced_function("gbm.fit", "gbm", normalize_arguments = normalize_gbm_fit_arguments),
    define_traced_function("gbm.more", "gbm", normalize_arguments = normalize_gbm_more_arguments)
  ),
  get_extra_functions = function() list(Surv = survival::Surv), uses_contrasts = FALSE
)
