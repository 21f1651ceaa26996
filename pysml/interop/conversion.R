# Return whether `x` is converted to a Python value. Any other object stays in R behind a handle.
# The components of a list are judged separately. This function depends on base R only.
is_plain_data <- function(x) {
  ignorable_attributes <- c(
    "na.action", "assign", "contrasts", "spec", "problems", "out.attrs", "comment",
    "scaled:center", "scaled:scale"
  )
  has_only_attributes <- function(x, allowed) {
    all(names(attributes(x)) %in% c(allowed, "class", ignorable_attributes))
  }
  get_class <- function(x) {
    classes <- oldClass(x)
    paste(classes[!classes %in% c("AsIs", "spec_tbl_df")], collapse = " ")
  }
  is_valid_text <- function(text) {
    !is.character(text) || (all(validEnc(text)) && !any(Encoding(text) == "bytes"))
  }
  has_valid_names <- function(x) !anyNA(names(x)) && is_valid_text(names(x))
  is_plain_factor <- function(x, is_column) {
    levels <- attr(x, "levels")
    contrasts <- attr(x, "contrasts", exact = TRUE)
    # Only a data frame has a place for contrasts in Python.
    has_storable_contrasts <- is.null(contrasts) || is_column && (
      is.character(contrasts) && length(contrasts) == 1 ||
        is.matrix(contrasts) && is.numeric(contrasts) && nrow(contrasts) == length(levels)
    )
    has_only_attributes(x, c("names", "levels")) && has_storable_contrasts &&
      is.character(levels) && !anyNA(levels) && !anyDuplicated(levels) && is_valid_text(levels)
  }
  is_plain_date <- function(x) {
    days <- unclass(x)
    has_only_attributes(x, "names") && is.numeric(days) &&
      all(abs(days) < 1e9 & days == floor(days), na.rm = TRUE)
  }
  is_plain_table <- function(x) {
    has_only_attributes(x, c("dim", "dimnames", "call")) && length(dim(x)) %in% 1:2 &&
      identical(unname(lengths(dimnames(x))), unname(dim(x)))
  }
  is_plain_vector <- function(x, is_column = FALSE) {
    if (isS4(x) || !typeof(x) %in% c("logical", "integer", "double", "character")) return(FALSE)
    labels <- c(list(attr(x, "names", exact = TRUE)), attr(x, "dimnames"))
    if (!is_valid_text(x) || !all(vapply(labels, is_valid_text, NA))) return(FALSE)
    rank <- length(attr(x, "dim", exact = TRUE))
    if (is_column && rank > 1) return(FALSE)
    class <- get_class(x)
    if (class %in% c("factor", "ordered factor")) return(is_plain_factor(x, is_column))
    if (class == "Date") return(is_plain_date(x))
    table_classes <- c("table", "xtabs table", "table array", "table matrix array")
    if (class %in% table_classes) return(!is_column && is_plain_table(x))
    class == "" && has_only_attributes(x, c("dim", if (rank < 2) "names", if (rank < 3) "dimnames"))
  }

  if (is.null(x)) return(TRUE)
  if (typeof(x) != "list") return(is_plain_vector(x))
  if (isS4(x) || !has_valid_names(x)) return(FALSE)
  grouped_classes <- paste(c("grouped_df", "rowwise_df"), "tbl_df tbl data.frame")
  if (!get_class(x) %in% c("data.frame", "tbl_df tbl data.frame", grouped_classes)) {
    return(all(names(attributes(x)) == "names"))
  }
  row_names <- attr(x, "row.names")
  columns <- unclass(x)
  has_only_attributes(x, c("names", "row.names", if (get_class(x) %in% grouped_classes) "groups")) &&
    length(names(x)) == length(columns) &&
    is_valid_text(row_names) && !anyNA(row_names) && !anyDuplicated(row_names) &&
    all(vapply(columns, is_plain_vector, NA, is_column = TRUE)) &&
    all(lengths(columns) == length(row_names))
}
