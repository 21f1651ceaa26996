# Conversion of a traced fit to a self-contained call: full argument names, values instead of
# expressions, and the data in a few variables with fixed names.

# These affect what R stores, prints or rejects, and never the fit.
COSMETIC_ARGUMENTS <- c("model", "qr", "keep.data", "keep.stuff", "verbose", "trace", "plot.it", "fitted", "singular.ok")
MODEL_FRAME_ARGUMENTS <- c("formula", "data", "subset", "weights", "offset", "na.action", "etastart", "mustart")
DATA_ARGUMENTS <- c("x", "y", "train.x", "train.y", "validation.x", "validation.y", "subset", "K", "w", "weights", "offset",
                    "xtest", "ytest", "strata")
MAX_LITERAL_LENGTH <- 20

add_signature <- function(definition) {
  functions <- mget(c(definition$name, definition$dots_functions), asNamespace(definition$package))
  parameters <- lapply(functions, function(f) setdiff(names(formals(f)), "..."))
  definition$parameters <- parameters[[1]]
  definition$forwarded_parameters <- setdiff(unlist(parameters[-1]), c("x", "y", "train.x", "train.y", "METHOD"))
  definition$has_dots <- "..." %in% names(formals(functions[[1]]))
  definition$missing_test <- as.call(c(c, lapply(parameters[[1]], function(name) call("missing", as.name(name)))))
  # Arguments that draw random numbers must be evaluated in R's order, which is that of first use.
  used_names <- unlist(lapply(functions, function(f) list_evaluated_names(body(f))))
  definition$evaluation_order <- unique(c(intersect(used_names, unlist(parameters)), unlist(parameters)))
  definition
}

list_evaluated_names <- function(code) {
  if (!is.call(code) || identical(code[[1]], quote(missing))) return(if (is.name(code)) as.character(code))
  unlist(lapply(as.list(code)[-1], list_evaluated_names))
}

# `symbols` has, by each argument's full name, the symbol that holds it in the function's frame.
list_supplied_arguments <- function(definition, frame) {
  supplied <- definition$parameters[!eval(definition$missing_test, frame)]
  symbols <- stats::setNames(supplied, supplied)
  keywords <- if (definition$has_dots) eval(quote(...names() %||% character(...length())), frame)
  if (!length(keywords)) return(list(symbols = symbols))
  positional_names <- utils::head(setdiff(definition$positional_dots, keywords), sum(!nzchar(keywords)))
  keywords[which(!nzchar(keywords))[seq_along(positional_names)]] <- positional_names
  full_names <- definition$forwarded_parameters[pmatch(keywords, definition$forwarded_parameters)]
  symbols[full_names[!is.na(full_names)]] <- paste0("..", which(!is.na(full_names)))
  list(symbols = symbols, ignored = keywords[is.na(full_names) & nzchar(keywords)])
}

evaluate_arguments <- function(fit) {
  symbols <- fit$arguments$symbols
  excluded <- c(COSMETIC_ARGUMENTS, if (fit$definition$uses_model_frame) c(MODEL_FRAME_ARGUMENTS, "x", "y"))
  included <- names(symbols)[!names(symbols) %in% excluded]
  values <- list()
  for (name in included[order(match(included, fit$definition$evaluation_order))]) {
    values[[name]] <- eval(as.name(symbols[[name]]), fit$frame)
  }
  values[included[included %in% names(values)]]
}

build_portable_call <- function(fit, arguments) {
  definition <- fit$definition
  fit$variables <- list()
  fit$can_predict <- TRUE
  arguments <- definition$normalize_arguments(fit, arguments)
  if (definition$uses_model_frame) arguments <- c(build_formula_arguments(fit), normalize_control(definition, arguments))
  code <- Map(function(value, name) build_argument_code(fit, value, name), arguments, names(arguments))
  names(code)[names(code) %in% c("formula", "METHOD", "train.x", "object", "x")] <- ""
  fit$call <- deparse1(as.call(c(as.name(definition$public_name), code)), "", control = c("niceNames", "digits17"))
}

# Settings come as a `control` list or one by one. Only those that differ from R's defaults remain.
normalize_control <- function(definition, arguments) {
  is_setting <- names(arguments) %in% c("control", setdiff(definition$forwarded_parameters, definition$parameters))
  if (is.null(definition$control_function) || !any(is_setting)) return(arguments)
  settings <- if (is.null(arguments[["control"]])) arguments[is_setting] else arguments$control
  changed <- select_changed_settings(settings, asNamespace(definition$package)[[definition$control_function]]())
  if (!definition$has_flat_control && length(changed)) changed <- list(control = changed)
  c(arguments[!is_setting], changed)
}

select_changed_settings <- function(settings, defaults) {
  full_names <- names(defaults)[pmatch(names(settings), names(defaults))]
  names(settings)[!is.na(full_names)] <- full_names[!is.na(full_names)]
  is_changed <- vapply(names(settings), function(name) !identical(settings[[name]], defaults[[name]]), NA)
  unclass(settings)[is_changed & !names(settings) %in% COSMETIC_ARGUMENTS]
}

# Data become variables of `fit`, and every other value becomes a literal.
build_argument_code <- function(fit, value, name) {
  if (is.language(value)) return(value)
  is_long <- is.atomic(value) && length(value) > MAX_LITERAL_LENGTH && is.null(names(value))
  if (!name %in% DATA_ARGUMENTS && !is_long) return(build_literal(value, name))
  if (isS4(value)) value <- as.matrix(value)
  variable <- chartr(".", "_", sub("^train.", "", name))
  fit$variables[[variable]] <- if (name == "subset") {
    resolve_subset(value, fit)
  } else if (is.data.frame(value)) {
    list2DF(lapply(value, to_plain_column, fit$definition$keeps_text))
  } else if (is.matrix(value) && (ncol(value) > 1 || variable %in% c("x", "xtest"))) {
    matrix(value, nrow(value))
  } else {
    to_plain_column(value)
  }
  as.name(variable)
}

# Return the row indices that `subset` selects, without the NA among them.
resolve_subset <- function(subset, fit) {
  rows <- seq_len(NROW(fit$variables[[1]]))
  if (is.character(subset)) names(rows) <- rownames(fit$source$data)
  rows <- unname(rows[subset])
  if (anyNA(rows)) fit$variables$is_subset_defined <- !is.na(rows)
  rows[!is.na(rows)]
}

build_literal <- function(value, name) {
  if (name == "family" && is.function(value)) value <- value()
  if (inherits(value, "family")) {
    if (inherits(value, "extended.family")) stop_unsupported("pysml lacks the family ", value$family, ".")
    constructor <- get0(value$family, asNamespace("stats"))
    has_default_link <- is.function(constructor) && identical(as.character(formals(constructor)$link), value$link)
    return(if (has_default_link) call(value$family) else call(value$family, link = value$link))
  }
  if (is.function(value)) return(find_function_name(value, name))
  if (is.list(value)) return(as.call(c(quote(list), lapply(value, build_literal, name))))
  if (is.null(value) || is.language(value)) return(value)
  if (!is.atomic(value)) stop_unsupported("The argument ", name, " is an R object that pysml cannot convert.")
  if (name == "contrasts" && is.matrix(value)) return(as.call(c(quote(cbind), lapply(unname(asplit(value, 2)), as.vector))))
  stats::setNames(as.vector(value), if (name == "class.weights") names(value))
}

find_function_name <- function(value, argument) {
  for (package in intersect(names(package_registry), loadedNamespaces())) {
    for (name in package_registry[[package]]$function_values) {
      if (identical(value, asNamespace(package)[[name]])) return(as.name(name))
    }
  }
  stop_unsupported("The argument ", argument, " is an R function, which pysml cannot run.")
}
