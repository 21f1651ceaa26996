# The extractors of validation/adapters/values.py.

extract_unnamed_value <- function(value, scope, is_detailed) list(value = if (is.factor(value)) as.character(value) else value)

extract_named_value <- function(value, scope, is_detailed) {
  if (!is.matrix(value)) return(c(extract_unnamed_value(value), list(names = names(value))))
  list(value = value, names = colnames(value), units = list(value = compute_column_units(value)))
}

# Return the largest finite magnitude in each column of the matrix `values`.
compute_column_units <- function(values) unname(apply(abs(values), 2, function(column) max(0, column[is.finite(column)])))
