# Conversion of a traced formula and its variables to a formula on one plain data frame.

# pysml evaluates these itself. R evaluates any other call, which becomes a column or a constant.
FORMULA_FUNCTIONS <- c(
  "~", "+", "-", "*", "/", "^", ":", "(", "%in%", "==", "!=", "<", ">", "<=", ">=", "&", "|", "!",
  "I", "offset", "log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos", "c", "cbind",
  "factor", "as.factor", "as.numeric", "scale", "cut", "poly", "bs", "ns", "Surv",
  "ifelse", "pmin", "pmax", "round", "floor", "ceiling", "sign", "is.na", "relevel", "as.integer",
  "s", "te", "ti", "t2", "lo"
)

build_formula_arguments <- function(fit) {
  source <- fit$source
  source$keeps_text <- fit$definition$keeps_text
  if (is.null(source$env)) source$env <- environment(fit$formula)
  if (is.array(source$data) || (is.object(source$data) && !is.data.frame(source$data))) {
    source$data <- as.data.frame(source$data)
  }
  formula <- as.call(as.list(unclass(fit$formula)))
  extras <- source$extras
  if (length(extras)) names(extras) <- source$extranames
  if (!is.null(extras[["offset"]])) {
    fit$can_predict <- FALSE
    if (fit$definition$needs_offset_term) {
      formula[[3]] <- call("+", formula[[3]], quote(offset(.offset)))
      source$env <- list2env(list(.offset = extras$offset), parent = source$env)
      extras$offset <- NULL
    }
  }
  converted <- convert_formula(formula, source)
  has_default_contrasts <- identical(unname(getOption("contrasts")), c("contr.treatment", "contr.poly"))
  if (!has_default_contrasts && package_registry[[fit$definition$package]]$uses_contrasts &&
      any(vapply(converted$columns, is.factor, NA))) {
    stop_unsupported("pysml does not support a changed options(\"contrasts\").")
  }
  fit$can_predict <- fit$can_predict && !converted$has_computed_columns
  fit$variables$train <- list2DF(converted$columns)
  arguments <- c(extras, list(subset = source$subset))
  if ("na.action" %in% names(fit$arguments$symbols)) arguments$na.action <- source$na.action
  c(list(formula = converted$formula, data = quote(train)), arguments[lengths(arguments) > 0])
}

convert_formula <- function(formula, source) {
  has_dot <- "." %in% all.names(formula) && is.list(source$data)
  converted <- collect_columns(formula, source, if (has_dot) names(source$data))
  has_same_columns <- !converted$has_computed_columns && identical(names(converted$columns), names(source$data))
  if (!has_dot || has_same_columns) return(converted)
  # The dot is expanded, so that it does not include the added columns.
  collect_columns(as.call(as.list(unclass(stats::terms(stats::as.formula(formula), data = source$data)))), source)
}

collect_columns <- function(formula, source, dot_names = NULL) {
  columns <- list()
  has_computed_columns <- FALSE
  get_value <- function(code) {
    # A variable that model.frame() has evaluated may be random, so it is not evaluated again.
    index <- if (is.call(code)) Position(function(other) identical(other, code), as.list(source$vars)[-1]) else NA
    if (is.na(index)) eval(code, source$data, source$env) else source$variables[[index]]
  }
  row_count <- NROW(
    if (is.list(source$variables)) source$variables[[1]] else if (is.data.frame(source$data)) source$data else get_value(formula[[2]])
  )
  add_column <- function(value, name) {
    if (NCOL(value) == 1) {
      columns[[name]] <<- to_plain_column(value, isTRUE(source$keeps_text))
      return(as.name(name))
    }
    has_computed_columns <<- TRUE
    as.call(c(quote(cbind), lapply(seq_len(ncol(value)), function(j) add_column(value[, j], paste0(name, "[", j, "]")))))
  }
  rewrite_code <- function(code) {
    if (!is.language(code) || identical(code, quote(.))) return(code)
    name <- if (is.call(code)) resolve_formula_function(code[[1]], source$env)
    if (!is.null(name) && !needs_time_class(code, name, source)) {
      return(as.call(c(as.name(name), lapply(as.list(code)[-1], rewrite_code))))
    }
    value <- get_value(code)
    if (is.function(value) || NROW(value) != row_count) return(build_literal(value, deparse1(code)))
    if (is.name(code)) return(add_column(value, as.character(code)))
    has_computed_columns <<- TRUE
    add_column(value, deparse1(code))
  }
  for (name in dot_names) {
    # A list column is allowed if the formula subtracts it.
    if (is.atomic(source$data[[name]])) add_column(source$data[[name]], name)
  }
  formula <- rewrite_code(formula)
  list(formula = formula, columns = columns, has_computed_columns = has_computed_columns)
}

# Time columns reach pysml as plain numbers, so R evaluates the calls that depend on their class.
needs_time_class <- function(code, name, source) {
  is_time <- function(variable) {
    value <- if (variable %in% names(source$data)) source$data[[variable]] else get0(variable, source$env)
    inherits(value, c("Date", "POSIXt", "difftime"))
  }
  name %in% c("I", "as.numeric", "cut", "ifelse", "==", "!=", "<", ">", "<=", ">=") &&
    any(vapply(all.vars(code), is_time, NA))
}

# Return the function's name if pysml implements it and the script has not redefined it.
resolve_formula_function <- function(callee, env) {
  if (is.call(callee) && identical(callee[[1]], quote(`::`))) {
    name <- as.character(callee[[3]])
    return(if (name %in% FORMULA_FUNCTIONS) name)
  }
  name <- if (is.name(callee)) as.character(callee) else ""
  if (!name %in% FORMULA_FUNCTIONS) return(NULL)
  origin <- environment(get0(name, env, "function", ifnotfound = c))
  if (is.null(origin) || isNamespace(origin)) name
}

to_plain_column <- function(value, keeps_text = FALSE) {
  if (is.character(value) && !keeps_text) return(factor(as.vector(value)))
  if (!is.factor(value)) return(as.vector(unclass(value)))
  unname(value)
}

# Shift each column cyclically by a different offset. Every column keeps its values, so its levels,
# range and mean are unchanged.
generate_test_rows <- function(variables) {
  x <- if (is.null(variables[["train"]])) variables[["x"]] else variables$train
  if (NCOL(x) == 1 && is.numeric(x)) return((x + sort(x)[1]) / 2)
  for (j in seq_len(NCOL(x))) x[, j] <- x[(seq_len(nrow(x)) + 7 * j) %% nrow(x) + 1, j]
  x
}
