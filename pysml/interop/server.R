# The R end of a session. It executes requests, and calls back into Python while they run.

# The objects behind handles, and the bytes of cached variables, by key.
handles <- new.env()
server_state <- new.env()
server_state$pid <- Sys.getpid()
server_state$handle_count <- 0
server_state$released_callbacks <- character()
maximum_warning_count <- 50

# ---- Values ----

register_handle <- function(x) {
  server_state$handle_count <- server_state$handle_count + 1
  key <- sprintf("%.0f", server_state$handle_count)
  handles[[key]] <- list(x)
  parameters <- if (is.function(x)) c(names(formals(x)), "...")
  structure(list(key, as.vector(class(x)), parameters), class = "pysml_handle")
}

# Replace what is not data by handles, and drop the attributes that Python ignores.
export_value <- function(x) {
  if (!is_plain_data(x)) return(register_handle(x))
  if (is.list(x) && !is.object(x)) return(lapply(x, export_value))
  for (name in intersect(names(attributes(x)), c("spec", "problems", "out.attrs", "call"))) {
    attr(x, name) <- NULL
  }
  x
}

# `keys` holds the kind of an object that Python cannot serialize, and then its description.
resolve_reference <- function(keys, environment) {
  switch(keys[1],
    handle = handles[[keys[2]]][[1]],
    cached = unserialize(handles[[keys[2]]], function(keys) resolve_reference(keys, environment)),
    formula = parse_formula(keys[2], environment),
    callback = build_callback(keys[2], keys[-(1:2)])
  )
}

parse_formula <- function(text, environment) {
  expression <- str2lang(text)
  if (!is.call(expression) || !identical(expression[[1]], quote(`~`))) {
    stop("The text ", encodeString(text, quote = '"'), " is not a formula.", call. = FALSE)
  }
  eval(expression, environment)
}

# ---- Messages ----

get_seed <- function() get0(".Random.seed", globalenv(), inherits = FALSE)

restore_seed <- function(seed) {
  if (!is.null(seed)) {
    assign(".Random.seed", seed, globalenv())
  } else if (!is.null(get_seed())) {
    rm(".Random.seed", envir = globalenv())
  }
}

# The arguments stay serialized, so that an invalid one raises an error inside the handlers.
read_request <- function(bytes) {
  request <- unserialize(bytes)
  if (length(request$released_handles)) rm(list = request$released_handles, envir = handles)
  list2env(request$cache_entries, handles)
  # A single number is a seed for a generator whose state Python cannot hold.
  if (length(request$seed) == 1) set.seed(request$seed)
  if (length(request$seed) > 1) restore_seed(request$seed)
  request
}

read_arguments <- function(request, environment) {
  unserialize(request$arguments, function(keys) resolve_reference(keys, environment))
}

write_reply <- function(reply) {
  reply$seed <- get_seed()
  reply$has_figures <- figure_state$device_count > 0
  reply$released_callbacks <- server_state$released_callbacks
  server_state$released_callbacks <- setdiff(server_state$released_callbacks, reply$released_callbacks)
  serialize(reply, NULL, xdr = FALSE, version = 2)
}

# ---- Actions ----

print_value <- function(x) {
  eval(if (isS4(x)) quote(methods::show(x)) else quote(base::print(x)), list(x = x), globalenv())
  NULL
}

parse_code <- function(code) parse(text = code, keep.source = FALSE, encoding = "UTF-8")

evaluate_in_environment <- function(code, variables, environment) {
  expressions <- parse_code(code)
  list2env(variables, globalenv())
  # With eval(), sys.call(sys.parent()) would be that call, where at R's top level it is the callee's.
  do.call(`{`, as.list(expressions), envir = list2env(variables, environment))
}

actions <- list(
  start = function(packages, settings, environment) {
    missing_packages <- Filter(function(name) !nzchar(system.file(package = name)), packages)
    if (length(missing_packages)) return(missing_packages)
    # rpy2 initializes R as an interactive session, so these differ from Rscript's settings.
    options(keep.source = FALSE, echo = FALSE, device = open_default_device)
    options(pager = function(files, ...) for (file in files) writeLines(readLines(file)))
    for (name in packages) {
      suppressPackageStartupMessages(library(name, character.only = TRUE, warn.conflicts = FALSE))
    }
    options(settings)
    list()
  },
  evaluate = function(code, variables, environment) {
    export_value(evaluate_in_environment(code, variables, environment))
  },
  evaluate_copy = function(code, variables, environment) {
    value <- with_device(function() grDevices::pdf(NULL), evaluate_in_environment(code, variables, environment))
    register_handle(value)
  },
  run = function(code, variables, environment) {
    expressions <- parse_code(code)
    list2env(variables, globalenv())
    for (index in seq_along(expressions)) {
      result <- withVisible(eval(expressions[[index]], globalenv()))
      if (result$visible) print_value(result$value)
    }
  },
  call = function(callee, arguments, environment) {
    export_value(do.call(callee, arguments, quote = TRUE, envir = environment))
  },
  apply = function(code, arguments, environment) {
    callee <- eval(parse_code(code), environment)
    with_device(function() grDevices::pdf(NULL), actions$call(callee, arguments, environment))
  },
  get_field = function(value, name, environment) export_value(eval(call("$", quote(value), name), list(value = value), environment)),
  print = function(value, environment) print_value(value),
  collect_pages = function(environment) collect_pages()
)

describe_error <- function(error) {
  message <- paste(conditionMessage(error), collapse = "\n")
  if (inherits(error, "packageNotFoundError")) {
    message <- sprintf('%s. In R, run: install.packages("%s")', message, error$package)
  }
  call <- conditionCall(error)
  list(
    status = "error", message = message, call = if (is.call(call)) deparse(call, nlines = 1),
    exception = if (inherits(error, "python_exception")) error$exception
  )
}

execute_request <- function(request) {
  warnings <- character()
  record_warning <- function(condition) {
    if (getOption("warn") >= 2) return()
    if (getOption("warn") >= 0 && length(warnings) < maximum_warning_count) {
      warnings <<- union(warnings, conditionMessage(condition))
    }
    tryInvokeRestart("muffleWarning")
  }
  execute_action <- function() {
    if (!is.null(request$directory)) setwd(request$directory)
    environment <- if (request$action == "run") globalenv() else new.env(parent = globalenv())
    arguments <- c(read_arguments(request, environment), list(environment = environment))
    action <- actions[[request$action]]
    # The call holds names instead of the data, so that `sys.calls` stays cheap to deparse.
    eval(as.call(c(quote(action), sapply(names(arguments), as.name))), c(arguments, action = action))
  }
  seed <- get_seed()
  reply <- tryCatch(
    list(status = "value", value = withCallingHandlers(allowInterrupts(execute_action()), warning = record_warning)),
    error = describe_error,
    interrupt = function(condition) list(status = "interrupt")
  )
  if (!request$shares_seed) restore_seed(seed)
  write_reply(c(reply, list(warnings = warnings)))
}

# ---- Callbacks ----

# Return an R function that calls the Python callable `key`. An optional parameter ends in "=".
build_callback <- function(key, parameters) {
  names <- sub("=$", "", parameters)
  defaults <- lapply(endsWith(parameters, "="), function(is_optional) if (!is_optional) quote(expr = ))
  target <- new.env(parent = environment(build_callback))
  target$.callback_key <- key
  reg.finalizer(target, release_callback)
  as.function(c(stats::setNames(defaults, names), quote(.forward_call(.callback_key))), target)
}

release_callback <- function(target) {
  server_state$released_callbacks <- c(server_state$released_callbacks, target$.callback_key)
}

# The body of every callback. Its name starts with a dot, so that no parameter masks it.
.forward_call <- function(key) {
  frame <- parent.frame()
  parameters <- names(formals(sys.function(sys.parent())))
  supplied <- match.call(function(...) NULL, sys.call(sys.parent()), envir = parent.frame(2))
  is_bound <- function(name) name != "..." && !eval(as.call(list(missing, as.name(name))), frame)
  bound <- sapply(Filter(is_bound, parameters), function(name) get(name, frame), simplify = FALSE)
  extra <- if ("..." %in% parameters) eval(as.call(list(list, quote(...))), frame) else list()
  call_python(list(
    status = "callback", key = key, supplied_names = as.character(names(supplied)),
    bound = export_value(bound), extra = export_value(extra)
  ))
}

# Send `message`, and execute nested requests until the callback returns.
call_python <- function(message) {
  if (Sys.getpid() != server_state$pid) {
    stop("A Python function cannot be called from a forked R process.", call. = FALSE)
  }
  force(message)
  suspendInterrupts({
    bytes <- write_reply(message)
    repeat {
      request <- read_request(exchange_messages(bytes))
      if (request$action %in% c("return", "raise", "abort")) break
      directory <- getwd()
      bytes <- execute_request(request)
      if (!is.null(directory)) setwd(directory)
    }
  })
  result <- read_arguments(request, globalenv())
  switch(request$action,
    return = result$value,
    raise = stop(errorCondition(result$message, exception = result$exception, class = "python_exception")),
    abort = stop(structure(list(message = "Interrupted."), class = c("interrupt", "condition")))
  )
}

function(bytes) suspendInterrupts(execute_request(read_request(bytes)))
