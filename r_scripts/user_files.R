# R's own reading of an .rds or .RData file. It shares no code with pysml's reader, so that
# `pysml compare` cannot give both sides the same misread.

# The tables `train` and `new` of `pysml compare`.
user_tables <- new.env()

# Reads a table with the options of datasets.read, keeps it as `role`, and describes it.
read_user_table <- function(path, role, name = NULL, na = NULL, na_as_label = NULL, factors = NULL,
                            row_names = FALSE, encoding = "UTF-8") {
  keep_user_table(select_table(read_saved_objects(path), name), role, na, na_as_label, factors, row_names, encoding)
}

# The same for a data set of an R package. The result is NULL if the package is not installed.
read_user_dataset <- function(name, package, role) {
  if (nzchar(system.file(package = package))) keep_user_table(load_dataset(name, package), role)
}

# Keep a table that R cannot read itself, or whose cells check_text_table verifies.
receive_user_table <- function(table, role) {
  table[] <- lapply(table, function(column) if (is.character(column)) factor(column) else column)
  user_tables[[role]] <- table
  NULL
}

rename_user_table <- function(role, names) {
  names(user_tables[[role]]) <- names
  NULL
}

make_column_names <- function(names) make.names(names, unique = TRUE)

keep_user_table <- function(table, role, na = NULL, na_as_label = NULL, factors = NULL, row_names = FALSE, encoding = "UTF-8") {
  columns <- flatten_columns(table, "")
  names(columns) <- convert_to_utf8(names(columns), encoding)
  index_position <- if (is.character(row_names)) match(row_names, names(columns)) else if (row_names) 1
  if (length(index_position)) columns <- columns[-index_position]
  columns <- Map(function(column, name) {
    markers <- setdiff(na, if (name %in% na_as_label) "NA")
    column <- mask_markers(decode_column(column, encoding), markers)
    if (is.character(column) || (name %in% factors && !is.factor(column))) convert_to_factor(column) else column
  }, columns, names(columns))
  plain_columns <- lapply(columns, function(column) `attr<-`(column, "digits", NULL))
  user_tables[[role]] <- structure(plain_columns, class = "data.frame", row.names = seq_len(NROW(table)))
  list(
    names = names(columns), row_count = NROW(table), columns = unname(lapply(columns, describe_column)),
    row_names = if (!length(index_position)) describe_row_names(table, encoding)
  )
}

is_workspace_file <- function(path) {
  connection <- gzfile(path, "rb")
  on.exit(close(connection))
  identical(readBin(connection, "raw", 2), charToRaw("RD"))
}

read_saved_objects <- function(path) {
  if (!is_workspace_file(path)) return(readRDS(path))
  variables <- new.env()
  mget(suppressWarnings(load(path, variables)), variables)
}

is_table <- function(value) is.data.frame(value) || is.matrix(value)

select_table <- function(value, name) {
  tables <- find_tables(value, "")
  if (!is.null(name)) return(tables[[name]])
  if (length(tables) > 1) tables <- Filter(is.data.frame, unclass(value))
  if (length(tables) != 1) stop("the file holds ", length(tables), " candidate tables")
  tables[[1]]
}

# The tables in nested lists, named by their paths. Those inside fitted models are left out.
find_tables <- function(value, path) {
  if (is_table(value)) return(stats::setNames(list(value), path))
  is_model <- length(setdiff(oldClass(value), "list")) && "call" %in% names(value)
  if (!is.list(value) || is_model) return(list())
  value <- unclass(value)
  keys <- if (is.null(names(value))) character(length(value)) else names(value)
  paths <- ifelse(
    is.na(keys) | keys == "" | duplicated(keys),
    sprintf("%s[[%d]]", path, seq_along(value)), paste0(path, if (nzchar(path)) "$", keys)
  )
  do.call(c, lapply(seq_along(value), function(index) find_tables(value[[index]], paths[index])))
}

# One vector for each column of a nested data frame or matrix.
flatten_columns <- function(value, name) {
  if (inherits(value, "vctrs_rcrd")) value <- list2DF(c(unclass(value)))
  column_count <- if (is.data.frame(value)) length(value) else prod(dim(value)[-1])
  keys <- if (is.data.frame(value)) names(value) else if (length(dim(value)) == 2) colnames(value)
  if (is.null(keys)) keys <- character(column_count)
  is_unnamed <- is.na(keys) | keys == ""
  keys[is_unnamed] <- paste0(if (!nzchar(name)) "V", which(is_unnamed))
  if (nzchar(name)) keys <- paste0(name, ".", keys)
  if (is.data.frame(value)) return(do.call(c, unname(Map(flatten_columns, unclass(value), keys))))
  if (is.null(dim(value))) return(stats::setNames(list(value), name))
  if (nzchar(name) && column_count == 1) keys <- name
  row_count <- dim(value)[1]
  dim(value) <- NULL
  if (inherits(value, c("Surv", "table", "ts"))) value <- as.vector(unclass(value))
  slice <- function(index) value[(index - 1) * row_count + seq_len(row_count)]
  stats::setNames(lapply(seq_len(column_count), slice), keys)
}

convert_to_utf8 <- function(strings, encoding) {
  is_undeclared <- Encoding(strings) %in% c("unknown", "bytes")
  strings[is_undeclared] <- iconv(strings[is_undeclared], if (all(validUTF8(strings))) "UTF-8" else encoding, "UTF-8")
  enc2utf8(strings)
}

# The column as base R can compute with it, without the packages bit64 and haven.
decode_column <- function(column, encoding) {
  if (inherits(column, "POSIXlt")) return(as_utc_by_default(column))
  if (is.factor(column)) {
    attr(column, "levels") <- convert_to_utf8(levels(column), encoding)
    return(column)
  }
  if (isS4(column) && identical(as.vector(attr(column, "class")), "Period")) return(decode_period(column))
  if (inherits(column, "integer64")) return(decode_integer64(column))
  if (inherits(column, c("Date", "POSIXct", "difftime"))) return(column)
  values <- unclass(column)
  attributes(values) <- NULL
  if (is.character(values)) values <- convert_to_utf8(values, encoding)
  if (inherits(column, c("haven_labelled_spss", "labelled_spss"))) {
    bounds <- attr(column, "na_range")
    values[values %in% attr(column, "na_values")] <- NA
    if (length(bounds)) values[which(values >= bounds[1] & values <= bounds[2])] <- NA
  }
  values
}

# A lubridate Period in seconds.
decode_period <- function(column) {
  slots <- attributes(column)
  attributes(column) <- NULL
  days <- slots$day + 365.25 * (slots$year + slots$month / 12)
  asS4(column, FALSE) + 60 * slots$minute + 3600 * slots$hour + round(86400 * days)
}

as_utc_by_default <- function(calendar) {
  zone <- c(attr(calendar, "tzone"), "")[1]
  as.POSIXct(calendar, tz = if (nzchar(zone)) zone else "UTC")
}

# The nearest doubles, with the exact values as text in the attribute `digits`.
decode_integer64 <- function(column) {
  bytes <- matrix(as.integer(writeBin(as.vector(unclass(column)), raw(), endian = "big")), 8)
  is_missing <- bytes[1, ] == 128 & colSums(bytes) == 128
  is_negative <- bytes[1, ] >= 128
  bytes[, is_negative] <- 255L - bytes[, is_negative]
  # The magnitude is upper * 1e9 + lower, and both parts are exact in doubles.
  upper <- lower <- numeric(ncol(bytes))
  for (index in 1:8) {
    lower <- lower * 256 + bytes[index, ] + (index == 8) * is_negative
    upper <- upper * 256 + lower %/% 1e9
    lower <- lower %% 1e9
  }
  digits <- paste0(ifelse(is_negative, "-", ""), ifelse(upper > 0, sprintf("%.0f%09.0f", upper, lower), sprintf("%.0f", lower)))
  digits[is_missing] <- NA
  structure(as.numeric(digits), digits = digits)
}

mask_markers <- function(column, markers) {
  if (is.factor(column)) {
    return(if (any(levels(column) %in% markers)) factor(column, setdiff(levels(column), markers)) else column)
  }
  if (is.character(column)) column[column %in% markers] <- NA
  if (is.numeric(column) || inherits(column, "difftime")) {
    column[as.vector(column) %in% stats::na.omit(suppressWarnings(as.numeric(markers)))] <- NA
  }
  column
}

convert_to_factor <- function(column) {
  digits <- attr(column, "digits")
  if (is.null(digits)) return(factor(column, exclude = if (is.double(column)) c(NA, NaN) else NA))
  digits[is.na(column)] <- NA
  factor(digits, unique(digits[order(column, nchar(digits), digits)]))
}

describe_column <- function(column) {
  if (is.factor(column)) {
    contrasts <- attr(column, "contrasts")
    return(list(
      type = if (is.ordered(column)) "ordered" else "factor", values = as.double(unclass(column)),
      levels = levels(column), contrasts = if (is.character(contrasts) || is.null(contrasts)) contrasts else as.matrix(contrasts)
    ))
  }
  if (is.list(column)) return(list(type = "list"))
  if (is.complex(column)) return(list(type = "complex", values = Re(column), imaginary = Im(column)))
  digits <- attr(column, "digits")
  if (!is.null(digits)) return(list(type = "integer64", values = replace(digits, is.na(column), NA)))
  time_class <- intersect(class(column), c("Date", "POSIXct", "difftime"))
  list(type = c(time_class, typeof(column))[1], values = as.double(unclass(column)), zone = attr(column, "tzone")[1])
}

describe_row_names <- function(table, encoding) {
  keys <- if (is.data.frame(table)) attr(table, "row.names") else rownames(table)
  if (is.character(keys)) convert_to_utf8(keys, encoding) else if (is.null(keys)) seq_len(nrow(table)) else keys
}
