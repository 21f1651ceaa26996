# Fits that Python requests. Their quantities are those of a traced fit.

# The call of `pysml compare`, with its scope, its traced fit and its model.
user_fit <- new.env()

# Trace the user's `call` on the table user_tables$train, and return its code, error and warnings.
trace_call <- function(package, call, seed) {
  rm(list = ls(user_fit), envir = user_fit)
  call <- str2lang(call)
  attach_model_packages(package, call)
  user_fit$scope <- scope <- build_table_scope(user_tables$train)
  if (any(vapply(as.list(call)[-1], is_formula_code, NA))) call <- bind_data_argument(call, scope)
  user_fit$call <- call
  run_call <- function() capture_conditions({
    set.seed(seed)
    # The data are evaluated apart, because their row names identify the rows of the file.
    if (is.call(call[["data"]])) {
      scope$call_data <- eval(call$data, scope)
      call$data <- quote(call_data)
    }
    eval(call, scope)
  })
  trace_fits(function() 1, keep_user_fit)
  outcome <- run_call()
  tracer$get_line <- NULL
  code <- deparse1(if (is.null(call[["data"]])) call("with", quote(train), call) else call, "\n")
  if (is.null(outcome$error)) return(list(code = code, warnings = outcome$warnings))
  # An error is R's only if the call also fails without the tracer.
  untraced <- run_call()
  list(code = code, error = untraced$error, warnings = untraced$warnings, tracing_error = if (is.null(untraced$error)) outcome$error)
}

attach_model_packages <- function(package, code) {
  suppressPackageStartupMessages({
    library(splines)
    library(package, character.only = TRUE)
    if ("Surv" %in% all.names(code)) library(survival)
  })
}

# The table is `train`, and its columns are variables.
build_table_scope <- function(table) {
  list2env(list(train = table), parent = list2env(table[nzchar(names(table))], parent = globalenv()))
}

is_formula_code <- function(code) is.call(code) && identical(code[[1]], quote(`~`))

# Any name that the call uses for its data refers to `train`.
bind_data_argument <- function(call, scope) {
  is_unnamed <- if (is.null(names(call))) TRUE else !nzchar(names(call))
  is_data <- vapply(as.list(call), function(code) {
    is.name(code) && (!exists(as.character(code), scope) || is.data.frame(eval(code, scope)))
  }, NA)
  call <- call[!(is_data & is_unnamed) | seq_along(call) == 1]
  index <- Position(is_formula_code, as.list(call)) + 1
  has_positional_data <- index <= length(call) && !nzchar(c(names(call)[index], "")[1]) && "train" %in% all.vars(call[[index]])
  if (has_positional_data) names(call) <- replace(c(names(call), character(length(call)))[seq_along(call)], index, "data")
  if (!is.call(call[["data"]])) call$data <- quote(train)
  call
}

keep_user_fit <- function(fit, model, has_drawn) {
  restore_offset_term(fit)
  user_fit$fit <- fit
  user_fit$model <- model
  user_fit$random_state <- fit$random_state
  user_fit$next_runif <- stats::runif(1)
}

# Replace the computed column .offset with the user's expression, if pysml can evaluate that.
restore_offset_term <- function(fit) {
  code <- user_fit$call[["offset"]]
  columns <- all.vars(code)
  is_portable <- all(setdiff(all.names(code), columns) %in% FORMULA_FUNCTIONS) && all(columns %in% names(fit$source$data))
  if (is.null(code) || is.null(fit$variables$train$.offset) || !is_portable) return()
  fit$variables$train$.offset <- NULL
  fit$variables$train[columns] <- lapply(fit$source$data[columns], to_plain_column)
  parts <- regmatches(fit$call, regexpr("offset(.offset)", fit$call, fixed = TRUE), invert = TRUE)[[1]]
  fit$call <- paste(parts, collapse = deparse1(call("offset", code), control = "digits17"))
}

# Return the value of `expression` or its error message, and its distinct warnings.
capture_conditions <- function(expression) {
  warnings <- character()
  keep_warning <- function(condition) {
    warnings <<- union(warnings, trimws(conditionMessage(condition)))
    tryInvokeRestart("muffleWarning")
  }
  outcome <- tryCatch(
    list(value = withCallingHandlers(expression, warning = keep_warning)),
    error = function(condition) list(error = conditionMessage(condition))
  )
  c(outcome, list(warnings = warnings))
}

# Run the fit in `code` from `random_state`, or else from seed 1, and return its quantities.
run_fit <- function(package, model_type, code, variables, random_state = NULL,
                    extract = function(model, scope) extract_quantities(model_type, model, scope, FALSE)) {
  extra_functions <- c(bs = splines::bs, ns = splines::ns, package_registry[[package]]$get_extra_functions())
  scope <- build_scope(package, variables, environment(), extra_functions)
  fit <- new.env()
  evaluate_without_side_effects(fit, evaluate_with_globals(package, {
    if (is.null(random_state)) set.seed(1, kind = "Mersenne-Twister") else restore_random_state(as.integer(random_state))
    fit$model <- eval(parse(text = code), scope)
    next_runif <- stats::runif(1)
    fit$quantities <- c(extract(fit$model, as.list(scope)), list(next_runif = next_runif))
  }))
  if (is.null(fit$model)) stop(fit$tracing_error)
  if (is.null(fit$quantities)) stop("R fits the model, but cannot predict from it: ", fit$tracing_error)
  fit$quantities
}
