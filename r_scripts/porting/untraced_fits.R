# Detection of the fits that tracing.R does not trace, in any package.
#
# Every package function whose name occurs in the script gets an exit handler. A call by the user's
# code is a fit if it returns a model that it did not receive and that no traced fit produced.

detector <- new.env()
# These packages of R itself fit no models, so their functions need no handler.
UTILITY_PACKAGES <- c("base", "compiler", "graphics", "grDevices", "grid", "methods", "tools", "utils")
MODEL_GENERICS <- c("predict", "coef", "fitted", "residuals", "logLik")
# A list that has both components of a pair is a model even without methods.
MODEL_COMPONENTS <- list(c("coefficients", "residuals"), c("coefficients", "fitted.values"), c("call", "terms"))

detect_untraced_fits <- function() {
  detector$is_enabled <- TRUE
  detector$fits <- detector$models <- detector$instrumented_names <- list()
  add_package_hook("onLoad", function(package) if (isNamespaceLoaded(package)) instrument_package(package))
}

list_untraced_fits <- function() unname(detector$fits)

add_detected_trees <- function(sections) {
  if (!isTRUE(detector$is_enabled)) return()
  texts <- as.character(unlist(lapply(sections, function(section) encode_section(section)$texts)))
  # Strings count too, because do.call() and match.fun() accept them.
  add_detected_names(sub("^[[:alnum:].]+:::?", "", list_node_names(list(texts = texts), c("call", "name", "verbatim", "character"))))
}

add_detected_names <- function(names) {
  if (!isTRUE(detector$is_enabled)) return()
  detector$names <- union(detector$names, names)
  lapply(loadedNamespaces(), instrument_package)
}

instrument_package <- function(package) {
  if (package %in% UTILITY_PACKAGES) return()
  namespace <- asNamespace(package)
  traced_names <- lapply(package_registry[[package]]$traced_functions, `[[`, "name")
  new_names <- setdiff(intersect(detector$names, names(namespace)), c(detector$instrumented_names[[package]], traced_names))
  detector$instrumented_names[[package]] <- c(detector$instrumented_names[[package]], new_names)
  for (name in new_names) {
    if (bindingIsActive(name, namespace) || typeof(namespace[[name]]) != "closure") next
    registration <- as.call(list(enter_package_call, package, name, quote(base::environment()), quote(base::parent.frame())))
    replace_body(package, name, function(code) call("{", registration, restore_after_on_exit(code, registration)))
  }
}

# A function's own on.exit() removes the handler unless it has add = TRUE, so `registration` follows it.
restore_after_on_exit <- function(code, registration) {
  if (!is.call(code) || identical(code[[1]], quote(`function`)) || !"on.exit" %in% all.names(code)) return(code)
  if (!identical(code[[1]], quote(on.exit))) return(as.call(lapply(code, restore_after_on_exit, registration)))
  if (isTRUE(code$add)) code else call("{", code, registration)
}

enter_package_call <- function(package, name, frame, caller) {
  if (!is_user_call(caller)) return(invisible())
  if (is.null(detector$outermost_frame)) detector$outermost_frame <- frame
  handler <- as.call(list(leave_package_call, package, name, frame, caller, length(detector$models), quote(returnValue(NULL))))
  do.call(on.exit, list(handler, TRUE), envir = frame)
}

# `model_count` is the length of detector$models at the start of the call.
leave_package_call <- function(package, name, frame, caller, model_count, value) {
  if (is.recursive(value) || isS4(value)) {
    namespace <- asNamespace(package)
    models <- list_models(value, namespace)
    if (length(models)) {
      calls <- sys.calls()[seq_len(Position(function(other) identical(other, frame), sys.frames()))]
      inputs <- lapply(all.vars(calls[[length(calls)]]), function(variable) try(get0(variable, caller), silent = TRUE))
      sources <- c(inputs, detector$models[seq_along(detector$models) > model_count])
      known_models <- c(sources, do.call(c, lapply(sources, list_components)))
      if (!all(vapply(models, is_known_model, NA, known_models))) record_untraced_fit(package, name, calls)
      register_model(value)
    }
  }
  if (identical(frame, detector$outermost_frame)) {
    detector$outermost_frame <- NULL
    detector$models <- list()
  }
}

# Retain `model` while a package function that may return it is running.
register_model <- function(model) {
  if (!is.null(detector$outermost_frame)) detector$models[[length(detector$models) + 1]] <- model
}

list_components <- function(x) if (typeof(x) == "list" && !is.data.frame(x)) unname(unclass(x))

# Some functions, such as gamm(), return a list of models.
list_models <- function(value, namespace) {
  if (is_model(value, namespace)) list(value) else Filter(function(x) is_model(x, namespace), list_components(value))
}

is_model <- function(x, namespace) {
  if ((is.atomic(x) && !isS4(x)) || is.data.frame(x) || startsWith(class(x)[1], "summary")) return(FALSE)
  if (is.list(x) && any(vapply(MODEL_COMPONENTS, function(pair) all(pair %in% names(x)), NA))) return(TRUE)
  if (!is.object(x)) return(FALSE)
  classes <- setdiff(.class2(x), "list")
  generics <- rep(MODEL_GENERICS, each = length(classes))
  method_names <- paste(generics, classes, sep = ".")
  any(method_names %in% names(asNamespace("stats")$.__S3MethodsTable__.)) ||
    any(vapply(method_names, exists, NA, envir = namespace)) ||
    (isS4(x) && any(mapply(methods::existsMethod, generics, classes)))
}

# A wrapper such as aov() changes only the call and the class of a traced model.
is_known_model <- function(model, known_models) {
  get_content <- function(x) if (typeof(x) == "list" && !is.null(names(x))) unclass(x)[names(x) != "call"] else x
  content <- get_content(model)
  !is.null(Find(function(other) identical(content, get_content(other)), known_models))
}

# `calls` is the call stack up to the fit. Its innermost source reference gives the line of the call.
record_untraced_fit <- function(package, name, calls) {
  is_in_script <- function(reference) !is.null(attr(reference, "srcfile")$line_numbers)
  reference <- Find(is_in_script, lapply(calls, attr, "srcref"), right = TRUE)
  call_line <- if (is.null(reference)) script$line else get_line_range(reference)[1]
  key <- paste(script$line, call_line, package, name)
  if (is.null(detector$fits[[key]])) {
    call_text <- deparse(as.call(c(as.name(name), as.list(calls[[length(calls)]])[-1])), 80, nlines = 2)
    detector$fits[[key]] <- list(
      line = script$line, call_line = call_line, function_name = paste0(package, "::", name),
      call = paste0(call_text[1], if (length(call_text) > 1) "...)"), count = 0
    )
  }
  detector$fits[[key]]$count <- detector$fits[[key]]$count + 1
}
