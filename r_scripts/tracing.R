# Tracing a user's fits. One statement is inserted before the body of each fitting function.
#
# No argument is evaluated twice: most fits build their data in model.frame(), so that is traced
# too, and the data, weights and subset are read from its frame.

tracer <- new.env()
MERSENNE_TWISTER_CODE <- 3

# `get_line` returns the line of the statement that is running. `keep_fit(fit, model, has_drawn)`, if
# given, replaces the extraction of quantities. `on_model(fit, model, index)` returns NULL, or a model
# that the caller of the fit receives instead.
trace_fits <- function(get_line, keep_fit = NULL, on_model = function(fit, model, index) NULL) {
  tracer$get_line <- get_line
  tracer$on_model <- on_model
  tracer$is_suspended <- FALSE
  tracer$keep_fit <- keep_fit
  tracer$fits <- tracer$values <- tracer$latest_indices <- list()
  tracer$current_fit <- NULL
  tracer$predicted_keys <- character()
  if (isTRUE(tracer$is_installed)) return(invisible())
  tracer$is_installed <- TRUE
  instrument_function("stats", "model.frame.default", enter_model_frame, leave_model_frame)
  lapply(list_traced_functions(), function(definition) {
    install_hooks <- function(...) {
      definition <- add_signature(definition)
      on_entry <- function(frame, caller) enter_fit(definition, frame, caller)
      instrument_function(definition$package, definition$name, on_entry, leave_fit)
    }
    setHook(packageEvent(definition$package, "onLoad"), install_hooks)
    if (isNamespaceLoaded(definition$package)) install_hooks()
  })
  invisible()
}

# Stop tracing and return the path of the fits. A file transfers thousands of small values faster.
save_traced_fits <- function() {
  tracer$get_line <- NULL
  path <- tempfile(fileext = ".rds")
  saveRDS(list(fits = as.list(tracer$fits), values = as.list(tracer$values)), path, compress = FALSE)
  tracer$fits <- tracer$values <- tracer$latest_indices <- list()
  path
}

# `on_exit` runs only if `on_entry` returned TRUE.
instrument_function <- function(package, name, on_entry, on_exit) {
  replace_body(package, name, function(code) bquote({
    if (.(on_entry)(environment(), parent.frame())) on.exit(.(on_exit)(environment(), returnValue(NULL)))
    .(preserve_exit_handlers(code))
  }))
}

# Apply `transform` to the body of a package's function.
replace_body <- function(package, name, transform) {
  original <- asNamespace(package)[[name]]
  instrumented <- as.function(c(formals(original), list(transform(body(original)))), environment(original))
  # S4 dispatch needs the attributes of a generic.
  attributes(instrumented) <- attributes(original)[setdiff(names(attributes(original)), "srcref")]
  if (isS4(original)) instrumented <- asS4(instrumented)
  replace_function(package, name, instrumented)
}

# Replace a package's function wherever it is bound.
replace_function <- function(package, name, replacement) {
  namespace <- asNamespace(package)
  original <- namespace[[name]]
  imports <- lapply(setdiff(loadedNamespaces(), "base"), function(other) parent.env(asNamespace(other)))
  attached <- lapply(intersect(paste0("package:", package), search()), as.environment)
  for (env in c(namespace, namespace$.__S3MethodsTable__., imports, attached)) {
    if (!identical(env[[name]], original)) next
    is_locked <- bindingIsLocked(name, env)
    unlockBinding(name, env)
    env[[name]] <- replacement
    if (is_locked) lockBinding(name, env)
  }
}

# Without add = TRUE, a function's own on.exit() would replace the tracer's.
preserve_exit_handlers <- function(code) {
  if (!is.call(code) || !"on.exit" %in% all.names(code)) return(code)
  if (identical(code[[1]], quote(on.exit))) code$add <- TRUE
  as.call(lapply(code, preserve_exit_handlers))
}

# A package's internal call is not the user's. base only forwards calls, except during a fit.
is_user_call <- function(caller, is_called_by_packages = FALSE) {
  if (is.null(tracer$get_line) || tracer$is_suspended) return(FALSE)
  origin <- topenv(caller, NULL)
  !isNamespace(origin) || (is.null(tracer$current_fit) && (is_called_by_packages || isBaseNamespace(origin)))
}

enter_fit <- function(definition, frame, caller) {
  if (!is_user_call(caller, definition$is_called_by_packages)) return(FALSE)
  if (!definition$is_traced_in_scripts && is.null(tracer$keep_fit)) return(FALSE)
  definition <- definition$specialize(definition, frame)
  fit <- list2env(list(definition = definition, frame = frame, arguments = list_supplied_arguments(definition, frame)))
  # A term of a formula can contain another fit.
  fit$enclosing_fit <- tracer$current_fit
  if (!definition$uses_model_frame) {
    capture_fit(fit)
  } else if (definition$formula_name %in% names(fit$arguments$symbols)) {
    fit$formula <- frame[[definition$formula_name]]
  }
  tracer$current_fit <- fit
  TRUE
}

enter_model_frame <- function(frame, caller) {
  fit <- tracer$current_fit
  if (is.null(fit) || !is.null(fit$start_time) || !is.null(fit$source)) return(FALSE)
  formula <- if (!eval(quote(missing(formula)), frame)) frame$formula
  # A different response means that the user's code, in an argument, has called model.frame().
  if (is.call(formula) && is.call(fit$formula) && length(fit$formula) == 3 &&
      !identical(formula[[2]], fit$formula[[2]])) return(FALSE)
  fit$source <- list(data = evaluate_as_user_code(frame$data))
  TRUE
}

leave_model_frame <- function(frame, value) {
  if (is.null(value)) return()
  fit <- tracer$current_fit
  # Given a complete model frame, model.frame() returns before it has set these.
  fit$source <- c(fit$source, mget(c("env", "vars", "variables", "extras", "extranames"), frame, ifnotfound = list(NULL)))
  fit$source$subset <- if (is.list(fit$source$variables)) frame$subset
  fit$source$na.action <- frame$na.action
  if (!is.call(fit$formula)) fit$formula <- stats::formula(attr(value, "terms"))
  capture_fit(fit)
}

# The arguments are evaluated before the RNG state is read, since they may draw random numbers.
capture_fit <- function(fit) {
  values <- evaluate_as_user_code(evaluate_arguments(fit))
  evaluate_without_side_effects(fit, build_portable_call(fit, values))
  fit$was_unseeded <- is.null(globalenv()$.Random.seed)
  if (fit$was_unseeded) set.seed(NULL)
  fit$random_state <- globalenv()$.Random.seed
  fit$start_time <- unclass(Sys.time())
}

# A fit inside an argument is traced separately from the fit that receives the argument.
evaluate_as_user_code <- function(expression) {
  fit <- tracer$current_fit
  tracer$current_fit <- NULL
  on.exit(tracer$current_fit <- fit)
  expression
}

# The tracer must not change the RNG state, print, or stop the script. Errors are stored in `fit`.
evaluate_without_side_effects <- function(fit, expression) {
  random_state <- globalenv()$.Random.seed
  was_suspended <- tracer$is_suspended
  tracer$is_suspended <- TRUE
  on.exit(tracer$is_suspended <- was_suspended)
  tryCatch(
    withCallingHandlers(
      expression,
      warning = function(condition) tryInvokeRestart("muffleWarning"),
      message = function(condition) tryInvokeRestart("muffleMessage")
    ),
    pysml_unsupported = function(condition) fit$unsupported_reason <- conditionMessage(condition),
    error = function(condition) fit$tracing_error <- conditionMessage(condition)
  )
  if (!identical(random_state, globalenv()$.Random.seed)) restore_random_state(random_state)
}

restore_random_state <- function(state) {
  if (is.null(state)) rm(".Random.seed", envir = globalenv()) else assign(".Random.seed", state, globalenv())
  # An empty sample loads the state, for compiled code that draws without loading it.
  if (!is.null(state)) sample.int(1L, 0L)
}

# parts: lists of variables, to each of which the RNG state is added.
save_fit_inputs <- function(parts, random_state = NULL, path) {
  seed <- if (!is.null(random_state)) list(.Random.seed = suppressWarnings(as.integer(random_state)))
  saveRDS(lapply(parts, c, seed), path)
}

stop_unsupported <- function(...) stop(errorCondition(paste0(...), class = "pysml_unsupported"))

leave_fit <- function(frame, model) {
  fit <- tracer$current_fit
  on.exit(tracer$current_fit <- fit$enclosing_fit)
  if (is.data.frame(model) || (is.null(model) && is.null(fit$start_time))) return()
  seconds <- unclass(Sys.time()) - fit$start_time
  has_drawn <- !is.null(fit$random_state) && !identical(fit$random_state, globalenv()$.Random.seed)
  if (isTRUE(fit$was_unseeded) && !has_drawn) restore_random_state(NULL)
  line <- tracer$get_line()
  evaluate_without_side_effects(fit, {
    if (is.null(fit$start_time)) stop_unsupported("The fit has no formula and data.")
    if (has_drawn && fit$random_state[1] %% 100 != MERSENNE_TWISTER_CODE) {
      stop_unsupported("pysml has no generator but Mersenne-Twister.")
    }
    if (!is.null(fit$call) && !is.null(tracer$keep_fit)) {
      tracer$keep_fit(fit, model, has_drawn)
    } else if (!is.null(fit$call) && !is.null(model)) {
      store_quantities(fit, model, line, has_drawn)
    }
  })
  # The model may be of a kind that the extractor does not know, so an error here is not recorded.
  if (!is.null(model) && !is.null(fit$unsupported_reason)) {
    evaluate_without_side_effects(new.env(), {
      fit$quantities <- extract_quantities(fit$definition$model_type, model, fit$variables, FALSE)
    })
  }
  record <- list(
    line = line, package = fit$definition$package, function_name = fit$definition$public_name,
    call = fit$call, variables = intern_values(fit$variables), has_model = !is.null(model), quantities = fit$quantities,
    seconds = seconds, random_state = if (has_drawn) as.double(fit$random_state),
    ignored_arguments = fit$arguments$ignored, continued_fit = fit$continued_fit,
    unsupported_reason = fit$unsupported_reason, tracing_error = fit$tracing_error
  )
  index <- append_to_trace("fits", record[lengths(record) > 0])
  replacement <- if (!is.null(model)) tracer$on_model(fit, model, index)
  if (!is.null(replacement)) do.call(return, list(replacement), envir = frame)
}

store_quantities <- function(fit, model, line, has_drawn) {
  # If R drew nothing, pysml starts from seed 1, which reveals any draw of its own.
  next_runif <- if (has_drawn) stats::runif(1) else get_first_uniform()
  extract_with <- function(variables) extract_quantities(fit$definition$model_type, model, variables, FALSE)
  key <- paste(line, fit$definition$public_name)
  # Predicting can cost as much as fitting, so only the first fit of each line predicts.
  if (!key %in% tracer$predicted_keys && fit$can_predict) {
    tracer$predicted_keys <- c(tracer$predicted_keys, key)
    new <- generate_test_rows(fit$variables)
    fit$quantities <- tryCatch(extract_with(c(fit$variables, list(new = new))), error = function(error) NULL)
    if (any(grepl("predictions", names(fit$quantities)))) fit$variables$new <- new
  }
  if (is.null(fit$quantities)) fit$quantities <- extract_with(fit$variables)
  fit$quantities$next_runif <- next_runif
}

get_first_uniform <- function() {
  if (is.null(tracer$first_uniform)) {
    set.seed(1, kind = "Mersenne-Twister")
    tracer$first_uniform <- stats::runif(1)
  }
  tracer$first_uniform
}

# Return each variable's index in tracer$values. The fits of a loop usually share their data.
intern_values <- function(variables) {
  for (name in names(variables)) {
    index <- tracer$latest_indices[[name]]
    if (is.null(index) || !identical(tracer$values[[index]], variables[[name]])) {
      tracer$latest_indices[[name]] <- append_to_trace("values", variables[[name]])
    }
  }
  tracer$latest_indices[names(variables)]
}

append_to_trace <- function(name, value) {
  index <- length(tracer[[name]]) + 1L
  tracer[[name]][[index]] <- value
  index
}
