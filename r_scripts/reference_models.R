# The extractor of validation/adapters/reference_implementation.py.

# Predictions are in standard deviations of the response or, for a classifier, of its training
# scores. The model's own `units` take precedence.
extract_reference_model <- function(m, scope, is_detailed) {
  predictions <- lapply(list(fitted = scope$x, predictions = scope$new, grid = scope$grid), m$predict)
  quantities <- lapply(c(m[!names(m) %in% c("predict", "units")], predictions), unname)
  unit <- if (is.numeric(quantities$fitted)) sd(if (is.numeric(scope$y)) scope$y else quantities$fitted)
  units <- Filter(length, modifyList(list(fitted = unit, predictions = unit, grid = unit), as.list(m[["units"]])))
  c(quantities, if (length(units)) list(units = lapply(units, unname)))
}
