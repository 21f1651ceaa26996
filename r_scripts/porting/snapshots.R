# A script's values in the form that validation/porting/verify/snapshots.py reads.
#
# The R process of a port evaluates this file too, for its handles. It may use only base R and
# `script$compared_fields`.

MAX_SNAPSHOT_DEPTH <- 10
# The limits for one object with a class, such as a model. Data and plain lists have none.
MAX_OBJECT_PART_COUNT <- 1000
MAX_OBJECT_ARRAY_LENGTH <- 100000
# These parts hold code or timings, which differ between equivalent runs.
SKIPPED_PART_NAMES <- c("call", "terms", "data.name", "series", "times", "timings", "modelInfo", "class", "S7_class")
TIMING_PART_PATTERN <- "^((fit|run|cpu|exec|elapsed|train)[._]?time|elapsed)$"

# Return the numbers and labels of `x` in column order, or its parts. Inside an object,
# `budget$part_count` is the number of parts that may still be taken.
take_snapshot <- function(x, depth = 1, budget = NULL) {
  kind <- class(x)[1]
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (is.null(x) || is_plain_array(x)) return(take_array_snapshot(x, kind, !is.null(budget)))
  has_slots <- typeof(x) %in% c("S4", "object")
  if (!(typeof(x) == "list" || has_slots) || depth > MAX_SNAPSHOT_DEPTH) return(list(kind = kind))
  if (is_scalar_list(x)) return(take_array_snapshot(unlist(x), kind, !is.null(budget)))
  parts <- if (has_slots) attributes(x) else unclass(x)
  attributes(parts) <- list(names = names(parts))
  fields <- script$compared_fields[[kind]]
  is_object <- is.object(x) && is.null(fields) && !is.data.frame(x)
  if (!is.null(fields)) parts <- parts[intersect(fields, names(parts))]
  names(parts) <- list_part_keys(parts)
  if (is_object && is.null(budget)) budget <- list2env(list(part_count = MAX_OBJECT_PART_COUNT))
  if (!is.null(budget)) {
    # An object's own parts are reserved first, so that one large part does not displace the others.
    parts <- parts[!names(parts) %in% SKIPPED_PART_NAMES & !grepl(TIMING_PART_PATTERN, names(parts))]
    parts <- parts[seq_len(min(length(parts), budget$part_count))]
    budget$part_count <- budget$part_count - length(parts)
  }
  list(kind = kind, is_object = is_object, parts = lapply(parts, take_snapshot, depth + 1, budget))
}

is_plain_array <- function(x) is.atomic(x) || (is.data.frame(x) && all(vapply(x, is.atomic, NA)))

# A long list of scalars is much faster to transfer as one vector.
is_scalar_list <- function(x) {
  is_scalar <- function(item) is.atomic(item) && length(item) == 1 && is.null(attributes(item)) && !is.complex(item)
  length(x) > 0 && is.null(attributes(x)) && all(vapply(x, is_scalar, NA)) && length(unique(vapply(x, is.character, NA))) == 1
}

# A part without a name has its 1-based index as its key.
list_part_keys <- function(parts) {
  keys <- as.character(seq_along(parts))
  has_name <- which(nzchar(names(parts)) & !is.na(names(parts)))
  keys[has_name] <- names(parts)[has_name]
  make.unique(keys)
}

# A Python string cannot hold them.
escape_invalid_bytes <- function(strings) {
  is_invalid <- !validUTF8(strings) & Encoding(strings) != "latin1"
  replace(strings, is_invalid, iconv(strings[is_invalid], "UTF-8", "UTF-8", sub = "byte"))
}

take_array_snapshot <- function(x, kind, is_inside_object) {
  if (is.table(x) && is.character(x)) kind <- "summary table"
  columns <- if (is.data.frame(x)) unname(as.list(x)) else list(x)
  # Python does not distinguish the types of NA, so a column of them counts as numbers.
  is_text <- vapply(columns, function(column) (is.factor(column) || is.character(column)) && !all(is.na(column)), NA)
  numbers <- as.double(unlist(lapply(columns[!is_text], extract_numbers)))
  labels <- escape_invalid_bytes(as.character(unlist(lapply(columns[is_text], as.character))))
  if (is_inside_object && length(numbers) + length(labels) > MAX_OBJECT_ARRAY_LENGTH) {
    return(list(kind = kind, dim = length(numbers) + length(labels), names = list(), levels = list(),
                numbers = select_evenly(numbers), labels = select_evenly(labels)))
  }
  list(
    kind = kind, dim = if (is.null(dim(x))) length(x) else dim(x), names = list_axis_names(x),
    levels = lapply(columns, function(column) if (is.factor(column)) levels(column)),
    numbers = numbers, labels = labels
  )
}

extract_numbers <- function(column) {
  column <- as.vector(unclass(column))
  if (is.complex(column)) c(Re(column), Im(column)) else as.double(column)
}

select_evenly <- function(x) x[round(seq(1, length(x), length.out = min(length(x), MAX_OBJECT_ARRAY_LENGTH)))]

list_axis_names <- function(x) {
  if (is.data.frame(x)) return(list(if (is.character(attr(x, "row.names"))) rownames(x), names(x)))
  if (inherits(x, "ts")) return(list(sprintf("%.4f", stats::time(x)), colnames(x)))
  lapply(unname(if (is.null(dim(x))) list(names(x)) else dimnames(x)), unname)
}
