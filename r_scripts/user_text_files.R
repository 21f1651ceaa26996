# R's own reading of a text file, against which the table that pysml read is verified.

MAX_HEADER_LINE <- 50
# R's conversion of decimals is not correctly rounded.
DECIMAL_TOLERANCE <- 4 * .Machine$double.eps

# Compare user_tables[[role]] with the cells of `path`. The result is NULL if read.table cannot read
# the file, and otherwise lists the `differences`, and the columns that read.csv gives `other_types`.
check_text_table <- function(path, role, sep = c(",", ";", "\t", "|", " "), decimal = NULL, thousands = NULL,
                             header = TRUE, na = NULL, encoding = "UTF-8-BOM") {
  table <- user_tables[[role]]
  text <- tryCatch(
    read_text_cells(path, names(table), sub("^ $", "", sep), !isFALSE(header), encoding),
    error = function(condition) NULL, warning = function(condition) NULL
  )
  if (is.null(text)) return(NULL)
  if (nrow(text$cells) != nrow(table)) return(list(differences = "the number of rows"))
  outcomes <- mapply(compare_text_column, table, text$cells, MoreArgs = list(decimal, thousands, c("", "NA", na)))
  list(
    differences = sprintf("the values of '%s'", names(table)[outcomes == "different"]),
    other_types = names(table)[outcomes == "other type"], sep = text$sep, header_line = text$header_line,
    has_row_names = text$has_row_names, has_decimal_comma = any(outcomes == "decimal comma")
  )
}

# Return the cells of the columns `column_names`, as text.
read_text_cells <- function(path, column_names, separators, has_header, encoding) {
  connection <- file(path, encoding = encoding)
  on.exit(close(connection))
  lines <- enc2utf8(readLines(connection, warn = FALSE))
  read_cells <- function(lines, sep) {
    utils::read.table(text = lines, sep = sep, quote = "\"", colClasses = "character", na.strings = character(),
                      comment.char = "", strip.white = TRUE, encoding = "UTF-8")
  }
  for (line in seq_len(min(length(lines), MAX_HEADER_LINE))) for (sep in separators) {
    fields <- tryCatch(unlist(read_cells(lines[line], sep)), error = function(e) NULL, warning = function(w) NULL)
    fields <- if (has_header) trimws(fields) else sprintf("V%d", seq_along(fields))
    indices <- match(column_names, fields)
    if (anyNA(indices)) indices <- match(column_names, make_column_names(fields))
    # One further column may hold the row names.
    if (anyNA(indices) || sum(nzchar(fields[-indices])) > 1) next
    cells <- read_cells(lines[(line + has_header):length(lines)], sep)
    cells <- cells[Reduce(`|`, lapply(cells, nzchar)), , drop = FALSE]
    has_short_header <- ncol(cells) > length(fields) && any(nzchar(cells[[ncol(cells)]]))
    return(list(
      cells = cells[indices + has_short_header], sep = sep, header_line = line,
      has_row_names = !1 %in% indices && any(nzchar(cells[[1]]))
    ))
  }
}

compare_text_column <- function(column, cells, decimal, thousands, markers) {
  if (is.factor(column)) return(compare_labels(column, cells, markers))
  if (!is.null(thousands)) cells <- gsub(thousands, "", cells, fixed = TRUE)
  values <- if (is.logical(column)) as.logical(cells) else parse_numbers(cells)
  # Only the cells that are not plain numbers need the slow operations on text.
  others <- which(is.na(values))
  texts <- trim_spaces(cells[others])
  has_comma <- !identical(decimal, ".") && any(grepl(",", texts, fixed = TRUE))
  values[others] <- if (is.logical(column)) as.logical(texts) else parse_numbers(if (has_comma) chartr(",", ".", texts) else texts)
  is_marker <- replace(is.nan(values) | values %in% stats::na.omit(parse_numbers(markers)), others[texts %in% markers], TRUE)
  is_known <- !is_marker & !is.na(values)
  is_equal <- values == column | abs(values - column) <= DECIMAL_TOLERANCE * abs(values)
  if (any(is.na(column) != is_marker) || !all(is_equal[is_known])) return("different")
  if (!all(is_marker | is_known)) "other type" else if (has_comma) "decimal comma" else "equal"
}

compare_labels <- function(column, cells, markers) {
  is_distinct <- !duplicated(match(cells, cells) * (nlevels(column) + 1) + replace(as.integer(column), is.na(column), 0))
  cells <- trim_spaces(cells[is_distinct])
  labels <- trim_spaces(as.character(column[is_distinct]))
  is_marker <- cells %in% markers
  is_equal <- labels == cells | (parse_numbers(labels) == parse_numbers(chartr(",", ".", cells))) %in% TRUE
  if (!all(ifelse(is.na(labels), is_marker, is_equal))) return("different")
  if (anyNA(parse_numbers(cells[!is_marker]))) "equal" else "other type"
}

parse_numbers <- function(cells) suppressWarnings(as.numeric(cells))

trim_spaces <- function(cells) trimws(cells, whitespace = "[\\h\\v]")
