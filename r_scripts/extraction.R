# Extraction of the quantities to compare. Each extract_<model_type>(m, scope, is_detailed) mirrors a
# Python adapter. Without `is_detailed` it returns only what the model holds, so that loops stay fast.

extract_quantities <- function(model_type, model, scope, is_detailed) {
  quantities <- get(paste0("extract_", model_type))(model, scope, is_detailed)
  if (is_detailed) Filter(Negate(is.null), quantities) else quantities[lengths(quantities) > 0]
}

has_test_rows <- function(scope) !is.null(scope[["new"]])

to_plain_vector <- function(x) if (is.factor(x)) as.character(x) else as.vector(x)

# Return the printed form of `x` from the first line that matches `pattern`.
capture_print <- function(x, pattern = "", use_fancy_quotes = FALSE) {
  previous <- options(useFancyQuotes = use_fancy_quotes)
  on.exit(options(previous))
  lines <- utils::capture.output(print(x))
  paste(lines[grep(pattern, lines)[1]:length(lines)], collapse = "\n")
}
