# The rows of a user's table that a model uses, and the reason for omitting each other row. A vector
# of `reasons` has one element for each row, which is NA if the row is used.

# The variables of a formula are the arguments of these calls.
TERM_FUNCTIONS <- c(
  "+", "-", "*", "/", ":", "^", "(", "%in%", "offset", "s", "te", "ti", "t2", "lo", "poly", "ns", "bs", "scale"
)

# Base R has this operator only from version 4.4.
`%||%` <- function(value, default) if (is.null(value)) default else value

list_term_variables <- function(code, dot_names = NULL) {
  if (identical(code, quote(.))) return(lapply(dot_names, as.name))
  if (!is.call(code) || !sub(".*::", "", deparse1(code[[1]])) %in% TERM_FUNCTIONS) return(if (is.language(code)) list(code))
  arguments <- as.list(code)[-1]
  if (!is.null(names(arguments))) arguments <- arguments[names(arguments) %in% c("", "x", "by")]
  unique(unlist(lapply(unname(arguments), list_term_variables, dot_names)))
}

list_predictor_code <- function(formula, column_names) {
  list_term_variables(formula[[length(formula)]], setdiff(column_names, if (length(formula) == 3) all.vars(formula[[2]])))
}

# Return the values of the expressions in `code` that have one for each row of `table`.
evaluate_on_rows <- function(code, table, env = globalenv()) {
  values <- lapply(code, function(item) suppressWarnings(eval(item, table, env)))
  Filter(function(value) NROW(value) == nrow(table), stats::setNames(values, vapply(code, deparse1, "")))
}

# Return the response of `formula`, or NULL if `table` lacks one of its columns.
evaluate_response <- function(formula, table, env = globalenv()) {
  if (length(formula) < 3 || !all(all.vars(formula[[2]]) %in% names(table))) return(NULL)
  tryCatch(suppressWarnings(eval(formula[[2]], table, env)), error = function(error) NULL)
}

# Return a response as one number or label for each row. Binomial counts become proportions.
simplify_response <- function(y) {
  if (inherits(y, "Surv") || NCOL(y) > 2) return(NULL)
  if (NCOL(y) == 2) return(y[, 1] / (y[, 1] + y[, 2]))
  if (is.factor(y) || is.character(y)) as.character(y) else as.double(y)
}

describe_missing_values <- function(values, row_count) {
  reasons <- rep(NA_character_, row_count)
  for (name in names(values)) {
    is_missing <- !stats::complete.cases(values[[name]])
    reasons[is_missing] <- paste0(ifelse(is.na(reasons[is_missing]), "NA in ", paste0(reasons[is_missing], ", ")), name)
  }
  reasons
}

list_factor_levels <- function(values) {
  lapply(Filter(function(value) is.factor(value) || is.character(value), values), function(value) levels(factor(value)))
}

# Give each factor of `table` the levels that it has in `known_levels`, before any others.
conform_factor_levels <- function(table, known_levels) {
  for (name in intersect(names(known_levels), names(table))) {
    column <- table[[name]]
    table[[name]] <- factor(column, union(known_levels[[name]], levels(factor(column))), ordered = is.ordered(column))
  }
  table
}

# `values` are the predictors, and `can_predict(row)` says whether R predicts the row with that index.
describe_unpredictable_rows <- function(values, row_count, known_levels, keeps_incomplete_rows, can_predict) {
  reasons <- describe_missing_values(if (!keeps_incomplete_rows) values, row_count)
  names <- intersect(names(known_levels), names(values))
  is_unseen <- lapply(names, function(name) !is.na(values[[name]]) & !values[[name]] %in% known_levels[[name]])
  unseen_counts <- Reduce(`+`, is_unseen, 0)
  for (index in seq_along(names)) {
    rows <- which(is_unseen[[index]] & is.na(reasons))
    # Some models predict an unseen level. A row without any other one tests this variable alone.
    if (!length(rows) || can_predict(rows[which.min(unseen_counts[rows])])) next
    reasons[rows] <- sprintf("level \"%s\" of %s is not in the training rows", values[[names[index]]][rows], names[index])
  }
  reasons
}

take_rows <- function(table, rows) if (is.null(dim(table))) table[rows] else table[rows, , drop = FALSE]

# Return the rows of the data, in the order in which a model's na.action counts them.
list_subset_rows <- function(variables, row_count) {
  rows <- variables[["subset"]] %||% seq_len(row_count)
  is_defined <- variables[["is_subset_defined"]]
  if (is.null(is_defined)) rows else replace(rep(NA, length(is_defined)), is_defined, rows)
}

# The form in which Python receives the rows of one table. Row numbers start at 1.
describe_row_usage <- function(reasons, observed, row_numbers = seq_along(reasons)) {
  is_used <- is.na(reasons)
  list(
    used_rows = row_numbers[is_used], dropped_rows = row_numbers[!is_used], reasons = reasons[!is_used],
    observed = simplify_response(observed)[is_used]
  )
}
