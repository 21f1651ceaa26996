# The quantities of pROC's objects.

# pysml names a vector after its column, and does not know the names of curves.
capture_proc_print <- function(x, pattern = "") {
  sub("\ndata:  .*?\n([ZD] = )", "\ndata:  roc1 and roc2\n\\1", gsub("train$", "", capture_print(x, pattern), fixed = TRUE))
}

extract_proc_curve <- function(m, scope, is_detailed) {
  list(
    sensitivities = m$sensitivities, specificities = m$specificities, thresholds = m$thresholds, direction = m$direction,
    group_scores = as.double(c(m$controls, m$cases)), area = if (!is.null(m$auc)) as.double(m$auc),
    interval = if (!is.null(m$ci)) as.double(m$ci), printed = capture_proc_print(m, "^Data"),
    units = list(area = max(m$sensitivities), interval = max(m$sensitivities))
  )
}

extract_proc_area <- function(m, scope, is_detailed) {
  list(area = as.double(m), printed = if (is.object(m)) capture_proc_print(m), units = list(area = max(1, m, na.rm = TRUE)))
}

extract_proc_coordinates <- function(m, scope, is_detailed) {
  values <- unname(as.matrix(m))
  list(coordinates = values, names = names(m), row_names = rownames(m), units = list(coordinates = pmax(compute_column_units(values), 1)))
}

extract_proc_test <- function(m, scope, is_detailed) {
  list(
    statistic = unname(m$statistic), p_value = m$p.value, area = unname(m$estimate), parameters = unname(m$parameter %||% NA_real_),
    interval = as.vector(m$conf.int), printed = capture_proc_print(m, "^\t"), units = list(statistic = max(1, Filter(is.finite, abs(m$statistic))), interval = 1)
  )
}
