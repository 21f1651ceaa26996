# The R end of the bridge. Values are transferred as lists of doubles and strings, which rpy2
# converts without loss.

decode_value <- function(value) {
  if (is.null(value)) return(NULL)
  values <- value[["values"]]
  if (is.list(values)) values <- lapply(values, decode_value)
  if (is.double(values)) values[is.nan(values)] <- NA
  decoded <- switch(value[["type"]],
    list = values,
    frame = data.frame(values, row.names = value[["rows"]], check.names = FALSE),
    sparse = build_sparse_matrix(values),
    factor = ,
    ordered = factor(values, seq_along(value[["levels"]]), value[["levels"]],
                     ordered = value[["type"]] == "ordered"),
    as.vector(values, value[["type"]])
  )
  if (!is.null(value[["dim"]])) dim(decoded) <- value[["dim"]]
  model_attributes <- lapply(value[["attributes"]], decode_value)
  if (is.matrix(model_attributes$contrasts)) dimnames(model_attributes$contrasts) <- list(levels(decoded), model_attributes$contrast_names)
  for (name in setdiff(names(model_attributes), "contrast_names")) attr(decoded, name) <- model_attributes[[name]]
  decoded
}

# Add the attributes that affect a model: the class and unit of a time, and the contrasts of a factor.
add_attributes <- function(encoded, x) {
  contrasts <- attr(x, "contrasts", exact = TRUE)
  model_attributes <- if (inherits(x, "Date")) {
    list(class = "Date")
  } else if (inherits(x, "POSIXct")) {
    list(class = c("POSIXct", "POSIXt"), tzone = c(attr(x, "tzone"), "UTC")[1])
  } else if (inherits(x, "difftime")) {
    list(class = "difftime", units = units(x))
  } else if (is.factor(x) && (is.character(contrasts) || is.matrix(contrasts))) {
    Filter(Negate(is.null), list(contrasts = contrasts, contrast_names = colnames(contrasts)))
  }
  if (length(model_attributes)) encoded$attributes <- lapply(model_attributes, encode_value)
  encoded
}

build_sparse_matrix <- function(parts) {
  loadNamespace("SparseM")
  methods::new("matrix.csr", ra = parts$data, ja = parts$indices + 1L, ia = parts$indptr + 1L,
               dimension = parts$dim)
}

encode_value <- function(x) {
  if (is.null(x)) return(NULL)
  if (is.data.frame(x)) {
    rows <- attr(x, "row.names")
    has_row_names <- is.character(rows) && !all(grepl("^[0-9.]+$", rows))
    return(list(type = "frame", values = lapply(x, encode_value), rows = if (has_row_names) enc2utf8(rows)))
  }
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (is.list(x)) return(list(type = "list", values = lapply(x, encode_value)))
  if (is.factor(x)) {
    encoded <- list(type = class(x)[1], values = as.double(unclass(x)), levels = enc2utf8(levels(x)))
    return(add_attributes(encoded, x))
  }
  values <- if (is.character(x)) enc2utf8(as.vector(x)) else as.double(x)
  encoded <- list(type = typeof(x), values = values)
  if (length(dim(x)) > 1) encoded$dim <- as.double(dim(x))
  add_attributes(encoded, x)
}

# The entry point for Python. An R error is returned as a value.
dispatch_call <- function(name, arguments) {
  tryCatch(
    list(value = encode_value(do.call(name, decode_value(arguments)))),
    error = function(error) list(error = enc2utf8(conditionMessage(error)))
  )
}

get_versions <- function(packages) {
  get_version <- function(name) {
    if (requireNamespace(name, quietly = TRUE)) utils::packageDescription(name)$Version
  }
  c(list(R = format(getRversion())), sapply(packages, get_version, simplify = FALSE))
}

load_dataset <- function(name, package) {
  get(utils::data(list = name, package = package, envir = environment()))
}

# Run `code` with `variables` in scope, return its last value, and restore the options.
evaluate_code <- function(code, variables = list()) {
  previous <- options()
  on.exit(options(previous[!mapply(identical, previous, options()[names(previous)])]))
  suppressWarnings(eval(parse(text = code), list2env(variables, parent = globalenv())))
}
