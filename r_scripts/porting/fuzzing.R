# Running many small programs in one process, for validation/porting/fuzzing/r_runs.py.

MAX_FUZZ_LENGTH <- 2000
MAX_FUZZ_SECONDS <- 5

quote_json <- function(x) ifelse(is.na(x), "null", encodeString(x, quote = '"'))
join_json <- function(items) paste0("[", paste(items, collapse = ","), "]")
format_json_strings <- function(x) if (is.null(x)) "null" else join_json(quote_json(x))

# Return the fields of `Value` in values.py as a JSON array.
format_json_value <- function(x) {
  if (length(x) > MAX_FUZZ_LENGTH) stop("the value is too long to compare")
  if (is.null(x) || is.function(x)) return(if (is.null(x)) '["NULL"]' else '["function"]')
  is_frame <- is.data.frame(x)
  type <- if (is_frame) "data.frame" else if (is.factor(x)) "factor" else if (is.numeric(x)) "numeric" else typeof(x)
  items <- if (is.list(x)) {
    vapply(unclass(x), format_json_value, "")
  } else if (is.character(x)) {
    quote_json(x)
  } else {
    numbers <- as.double(unclass(x))
    sub("Inf", "Infinity", replace(sprintf("%.17g", numbers), is.na(numbers), "null"), fixed = TRUE)
  }
  has_axes <- length(dim(x)) > 1
  axes <- if (has_axes) dimnames(x) else list(names(x))
  labels <- if (is.factor(x)) levels(x) else if (is.list(x) && !is_frame) oldClass(x)
  join_json(c(
    quote_json(type), join_json(items), join_json(if (has_axes) dim(x) else length(x)),
    join_json(vapply(axes, format_json_strings, "")), format_json_strings(as.character(labels))
  ))
}

reset_fuzz_state <- function(directory) {
  setwd(directory)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  set.seed(1)
}

# Return the result of withVisible(), or NULL after an error. Compiling would take longer than running.
evaluate_fuzz_statement <- function(expression) {
  jit_level <- compiler::enableJIT(0)
  on.exit({
    setTimeLimit()
    compiler::enableJIT(jit_level)
  })
  setTimeLimit(cpu = MAX_FUZZ_SECONDS)
  tryCatch(suppressWarnings(withVisible(eval(expression, globalenv()))), error = function(error) NULL)
}

# Return as JSON the output and the changed variables of each statement before the first error.
record_fuzz_run <- function(expressions, directory, evaluate = function(index) evaluate_fuzz_statement(expressions[[index]])) {
  reset_fuzz_state(directory)
  connection <- rawConnection(raw(), "w")
  sink(connection)
  on.exit({
    sink()
    close(connection)
  })
  steps <- character()
  previous <- list()
  for (index in seq_along(expressions)) {
    if (is.null(evaluate(index))) break
    current <- as.list.environment(globalenv())
    changed <- current[!vapply(names(current), function(name) name %in% names(previous) && identical(current[[name]], previous[[name]]), NA)]
    values <- tryCatch(vapply(changed, format_json_value, ""), error = function(error) NULL)
    if (is.null(values)) break
    variables <- paste(sprintf('"%s":%s', names(changed), values), collapse = ",")
    steps[index] <- sprintf("[%s,{%s}]", quote_json(rawToChar(rawConnectionValue(connection))), variables)
    previous <- current
  }
  join_json(steps)
}

list_fuzz_targets <- function(expression) {
  is_assignment <- is.call(expression) && identical(expression[[1]], quote(`<-`)) && is.symbol(expression[[2]])
  if (is_assignment) c(as.character(expression[[2]]), list_fuzz_targets(expression[[3]]))
}

# Return `statements` without those that raise an error, or mention a variable which is then missing.
remove_failing_statements <- function(statements, directory) {
  sink(nullfile())
  on.exit(sink())
  expressions <- as.list(str2expression(statements))
  missing_names <- NULL
  is_failing <- function(expression) any(all.names(expression) %in% missing_names) || is.null(evaluate_fuzz_statement(expression))
  repeat {
    reset_fuzz_state(directory)
    index <- Position(is_failing, expressions)
    if (is.na(index)) return(statements)
    missing_names <- c(missing_names, setdiff(list_fuzz_targets(expressions[[index]]), ls(globalenv())))
    statements <- statements[-index]
    expressions <- expressions[-index]
  }
}

# Run the program in each of `directories`, and trace it in the first. The replies are as in scripts.R.
run_fuzz_program <- function(statements, directories, reply_path) {
  install_trace_hooks()
  statements <- remove_failing_statements(statements, directories[1])
  unlink(reply_path)
  load_script(paste(statements, collapse = "\n"), ".r", reply_path)
  parsed <- script$sections[[1]]$statements
  expressions <- lapply(parsed, function(statement) statement$expression)
  traces <- list()
  trace_statement <- function(index) {
    start_statement_trace()
    result <- evaluate_fuzz_statement(expressions[[index]])
    traces[[index]] <<- finish_statement_trace(parsed[[index]]$tree, result)
    result
  }
  runs <- c(record_fuzz_run(expressions, directories[1], trace_statement), vapply(directories[-1], record_fuzz_run, "", expressions = expressions))
  function_packages <- list_function_packages(encode_section(script$sections[[1]]))
  append_reply(kind = "fuzz", statements = statements, traces = traces, function_packages = function_packages, runs = unname(runs))
  NULL
}

# Return `original` with an error of `ulp_count` units in the last place of `get_magnitude(...)`.
# Sums and products of small whole numbers are exact in any implementation, so they stay unchanged.
add_rounding_error <- function(original, ulp_count, get_magnitude, is_exact_if_whole) {
  force(original)
  force(get_magnitude)
  force(is_exact_if_whole)
  function(...) {
    result <- original(...)
    if (!is.double(result)) return(result)
    error <- ulp_count * .Machine$double.eps * abs(as.vector(get_magnitude(original, result, ...)))
    inputs <- as.double(unlist(Filter(function(x) !is.character(x), list(...))))
    is_exact <- is_exact_if_whole && all(inputs == round(inputs), result == round(result), abs(error) < 1, na.rm = TRUE)
    if (is_exact) result else result + ifelse(is.finite(error), error, 0)
  }
}

# Return versions of the functions whose last digits depend on the order of operations or on the
# mathematical library, with an error of `ulp_count` units in the last place.
build_inexact_functions <- function(ulp_count) {
  apply_to_magnitudes <- function(original, result, ...) {
    do.call(original, lapply(list(...), function(x) if (is.numeric(x) || is.data.frame(x)) abs(x) else x))
  }
  get_result <- function(original, result, ...) result
  # A deviation from the mean has the error of the mean.
  get_deviation <- function(original, result, x, ...) result + max(abs(x), 0, na.rm = TRUE)
  get_variance <- function(original, result, x, ...) {
    magnitude <- max(abs(x), 0, na.rm = TRUE)
    result + sqrt(result) * magnitude + .Machine$double.eps * magnitude^2
  }
  sums <- c("sum", "mean", "cumsum", "rowSums", "colSums", "rowMeans", "colMeans", "%*%", "crossprod", "prod", "cumprod")
  magnitudes <- c(
    sapply(sums, function(name) apply_to_magnitudes), sd = get_deviation, var = get_variance,
    sapply(c("^", "exp", "log", "log1p", "atan", "tanh", "cor", "weighted.mean"), function(name) get_result)
  )
  Map(function(name, get_magnitude) {
    add_rounding_error(get(name, asNamespace("stats")), ulp_count, get_magnitude, name %in% c(sums, "^"))
  }, names(magnitudes), magnitudes)
}

run_with_rounding_errors <- function(statements, directory, ulp_count) {
  attach(build_inexact_functions(ulp_count), name = "pysml_rounding", warn.conflicts = FALSE)
  on.exit(detach("pysml_rounding"))
  record_fuzz_run(as.list(str2expression(statements)), directory)
}

# Return the list `x` with `convert` applied to each component. The `[<-` of a data frame would
# also remove the names of a column's elements.
map_components <- function(x, convert) {
  components <- unclass(x)
  components[] <- lapply(components, convert)
  `oldClass<-`(components, oldClass(x))
}

# Each function removes from a value one distinction that a port does not make.
FUZZ_ERASURES <- list(
  nothing = identity,
  nan = function(x) if (is.double(x)) replace(x, is.nan(x), NA) else x,
  negative_zero = function(x) if (is.double(x)) x + 0 else x,
  integer = function(x) if (is.integer(x) && (anyNA(x) || (length(x) == 1 && abs(x) < 100))) x + 0 else x,
  missing_type = function(x) {
    if (is.logical(x) && all(is.na(x))) x + 0 else if (is.character(x) && length(x) && all(is.na(x))) as.double(x) else x
  },
  column_names = function(x) if (is.data.frame(x)) map_components(x, unname) else x,
  row_names = function(x) {
    if (is.data.frame(x) && identical(attr(x, "row.names"), seq_len(nrow(x)))) rownames(x) <- NULL
    x
  },
  laziness = function(x) {
    if (!is.function(x) || is.primitive(x)) return(x)
    for (name in lapply(setdiff(names(formals(x)), "..."), as.name)) body(x) <- bquote({
      if (!missing(.(name))) .(name)
      .(body(x))
    })
    x
  }
)

is_pipeline_step <- function(name) {
  definition <- get0(name, globalenv(), "function")
  is.function(definition) && environmentName(environment(definition)) %in% c("magrittr", "dplyr", "tidyr")
}

# Return `expression` with the result of each call passed through `convert`.
wrap_calls <- function(expression, convert) {
  if (!is.call(expression) || identical(expression[[1]], quote(`~`))) return(expression)
  is_assignment <- deparse(expression[[1]])[1] %in% c("<-", "<<-")
  # A step of a pipeline evaluates its other arguments in its own way.
  is_step <- is_pipeline_step(deparse(expression[[1]])[1])
  for (index in if (is_step) 2 else setdiff(seq_along(expression), c(1, 2 * is_assignment))) {
    if (is.call(expression[[index]])) expression[[index]] <- wrap_calls(expression[[index]], convert)
  }
  # A port counts with Python's ints.
  if (identical(expression[[1]], quote(`for`))) expression[[3]] <- call("lapply", expression[[3]], convert)
  if (identical(expression[[1]], quote(lapply))) expression[[2]] <- call("lapply", expression[[2]], convert)
  as.call(list(convert, expression))
}

run_with_erasure <- function(statements, directory, erasure) {
  convert <- function(x) {
    if (is.list(x)) x <- map_components(x, convert)
    FUZZ_ERASURES[[erasure]](x)
  }
  if (erasure == "laziness") {
    attach(list(ifelse = convert(ifelse)), name = "pysml_laziness", warn.conflicts = FALSE)
    on.exit(detach("pysml_laziness"))
  }
  record_fuzz_run(lapply(str2expression(statements), wrap_calls, convert), directory)
}
