# The quantities of randomForest's models, and the tracing of its fitting function.

extract_random_forest <- function(m, scope, is_detailed) {
  to_quantity <- function(value) if (is.matrix(value)) matrix(as.double(value), nrow(value)) else to_plain_vector(value)
  fields <- c("predicted", "oob.times", "votes", "err.rate", "confusion", "mse", "rsq", "coefs", "importance",
              "importanceSD", "localImportance", "proximity", "inbag")
  quantities <- c(
    lapply(unclass(m)[intersect(fields, names(m))], to_quantity),
    stats::setNames(lapply(m$test, to_quantity), sprintf("test_%s", names(m$test))),
    list(printed = capture_print(m, "Type of random forest")),
    if (!is.null(m$forest)) extract_forest_nodes(m$forest)
  )
  names(quantities) <- chartr(".", "_", names(quantities))
  if (!is.null(m$forest) && has_test_rows(scope) && m$type != "unsupervised") {
    set.seed(1)
    quantities$predictions <- to_quantity(predict(m, scope$new))
    if (m$type == "classification") quantities$probabilities <- to_quantity(predict(m, scope$new, type = "prob"))
  }
  c(quantities, list(units = compute_forest_units(m, quantities)))
}

extract_forest_nodes <- function(forest) {
  is_node <- row(forest$bestvar) <= forest$ndbigtree[col(forest$bestvar)]
  left <- forest$leftDaughter %||% forest$treemap[, 1, ]
  list(sizes = forest$ndbigtree, variables = forest$bestvar[is_node], thresholds = forest$xbestsplit[is_node],
       children = left[is_node], values = forest$nodepred[is_node])
}

compute_forest_units <- function(m, quantities) {
  units <- list(importance = compute_column_units(quantities$importance), rsq = 1, test_rsq = 1)
  if (m$type == "regression") {
    spread <- measure_spread(m$y)
    units[c("predicted", "test_predicted", "predictions", "values")] <- spread
    units[c("mse", "test_mse", "localImportance", "importanceSD")] <- spread^2
    units$importance <- pmax(units$importance, spread^2, na.rm = TRUE)
    units$coefs <- c(spread, 1)
  }
  units[names(units) %in% names(Filter(length, quantities))]
}

normalize_forest_arguments <- function(fit, arguments) {
  # The formula method passes `weights` on without its model frame.
  symbol <- fit$arguments$symbols["weights"]
  if (fit$definition$uses_model_frame && !is.na(symbol)) arguments$weights <- eval(as.name(symbol), fit$frame)
  for (name in intersect(c("classwt", "cutoff", "sampsize"), names(arguments))) {
    if (length(names(arguments[[name]]))) arguments[[name]] <- as.call(c(quote(c), as.list(arguments[[name]])))
  }
  arguments[names(arguments) != "do.trace"]
}

register_package(
  "randomForest",
  list(
    define_traced_function("randomForest.formula", "random_forest", "randomForest", uses_model_frame = TRUE,
                           dots_functions = "randomForest.default", normalize_arguments = normalize_forest_arguments, keeps_text = TRUE),
    define_traced_function("randomForest.default", "random_forest", "randomForest",
                           normalize_arguments = normalize_forest_arguments, keeps_text = TRUE)
  ),
  function_values = "na.roughfix", uses_contrasts = FALSE
)
