# The quantities of rpart's models, and the tracing of `rpart`.

MAX_SUMMARIZED_NODE_COUNT <- 300

extract_rpart <- function(m, scope, is_detailed) {
  table <- m$cptable
  if (is.factor(m$y)) m$y <- as.integer(m$y)
  # R cannot summarize a tree whose root has no risk.
  has_summary <- nrow(m$frame) <= MAX_SUMMARIZED_NODE_COUNT && m$frame$dev[1] != 0
  quantities <- c(extract_rpart_nodes(m), extract_rpart_splits(m), list(
    subtree_complexities = unname(table[, 1]), subtree_split_counts = unname(table[, 2]), subtree_errors = unname(table[, 3]),
    cv_errors = if (ncol(table) > 3) unname(table[, 4]), cv_error_variances = if (ncol(table) > 3) square_standard_errors(table[, 5]),
    printed = capture_print(m),
    printed_summary = if (has_summary) capture_rpart_lines(summary(m), "^Variable importance|^Node number"),
    printed_table = if (is_detailed) capture_rpart_lines(rpart::printcp(m), "^Variables actually"),
    residuals = if (!is.null(m$y)) unname(stats::residuals(m))
  ))
  if (nrow(table) > 1) {
    pruned <- rpart::prune(m, table[(nrow(table) + 1) %/% 2, 1])
    quantities$pruned_nodes <- as.double(rownames(pruned$frame))[pruned$where]
    quantities$pruned_complexities <- unname(pruned$cptable[, 1])
  }
  if (has_test_rows(scope)) quantities$predictions <- predict_rpart_values(m, as.data.frame(scope$new))
  unit <- if (m$method == "anova") measure_spread(m$y) else NA_real_
  in_response_units <- intersect(c("node_values", "residuals", "predictions"), names(quantities))
  units <- c(sapply(in_response_units, function(name) unit, simplify = FALSE), list(subtree_errors = 1))
  if (!is.null(quantities$cv_errors)) units$cv_error_variances <- pmax(quantities$cv_error_variances, quantities$cv_errors^2)
  c(quantities, list(units = units))
}

# A variance is a difference of sums. If it is 0, rounding can make it negative, and its root NaN.
square_standard_errors <- function(values) unname(replace(values^2, is.nan(values), 0))

extract_rpart_nodes <- function(m) {
  frame <- m$frame
  list(
    node_numbers = as.double(rownames(frame)), node_variables = as.character(frame$var), node_sizes = frame$n,
    node_weights = frame$wt, node_risks = frame$dev, node_values = frame$yval, node_details = c(frame$yval2),
    node_complexities = frame$complexity, node_split_counts = c(frame$ncompete, frame$nsurrogate), where = unname(m$where)
  )
}

extract_rpart_splits <- function(m) {
  if (!length(m$splits)) return(list())
  list(
    split_variables = rownames(m$splits), split_rules = c(m$splits[, c("count", "ncat", "index")]), level_directions = c(m$csplit),
    improvements = unname(m$splits[, "improve"]), adjusted_agreements = unname(m$splits[, "adj"]),
    importance = unname(m$variable.importance), importance_order = names(m$variable.importance)
  )
}

# Return the lines that `expression` prints, from the first that matches `pattern`.
capture_rpart_lines <- function(expression, pattern) {
  lines <- utils::capture.output(invisible(expression))
  paste(lines[grep(pattern, lines)[1]:length(lines)], collapse = "\n")
}

# Both sides reject a level that the training rows lack, and then have no predictions.
predict_rpart_values <- function(m, new) {
  tryCatch(as.vector(stats::predict(drop_subtracted_levels(m), new, type = "matrix")), error = function(error) {
    if (!grepl("has new level", conditionMessage(error))) stop(error)
  })
}

# R derives `minsplit` and `minbucket` from each other, so either both remain or neither.
normalize_rpart_arguments <- function(fit, arguments) {
  if (is.list(arguments$method)) stop_unsupported("pysml's rpart has no user-defined splitting methods.")
  if (is.data.frame(fit$frame$model)) stop_unsupported("pysml's rpart does not take a model frame as `model`.")
  if ("y" %in% names(fit$arguments$symbols)) arguments$y <- fit$frame$y
  defaults <- rpart::rpart.control()
  is_setting <- names(arguments) %in% c("control", names(defaults))
  settings <- do.call(rpart::rpart.control, as.list(arguments[["control"]] %||% arguments[is_setting]))
  is_changed <- !mapply(function(value, default) identical(as.double(value), as.double(default)), settings, defaults)
  is_changed[1:2] <- any(is_changed[1:2])
  c(arguments[!is_setting], settings[is_changed])
}

register_package(
  "rpart",
  list(define_traced_function("rpart", "rpart", uses_model_frame = TRUE, dots_functions = "rpart.control",
                              normalize_arguments = normalize_rpart_arguments)),
  function_values = "na.rpart", get_extra_functions = function() list(Surv = survival::Surv), uses_contrasts = FALSE
)
