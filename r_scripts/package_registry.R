# The registry that each file in packages/ adds its package to.

package_registry <- new.env()

# function_values: the functions that a traced call may pass as arguments.
# global_functions: the functions that the package looks up in the global environment.
# get_extra_functions: returns functions of other packages that its formulas may call.
# uses_contrasts: whether its fits depend on options("contrasts").
register_package <- function(name, traced_functions, function_values = character(), global_functions = character(),
                             get_extra_functions = list, uses_contrasts = TRUE) {
  package_registry[[name]] <- list(
    traced_functions = lapply(traced_functions, c, package = name), function_values = function_values,
    global_functions = global_functions, get_extra_functions = get_extra_functions, uses_contrasts = uses_contrasts
  )
}

# model_type: the suffix of the extract_<model_type> function for its result.
# public_name: the function that users call, if `name` is a method.
# dots_functions: the functions that receive its `...`.
# control_function: the constructor of its `control` list; `has_flat_control` if pysml takes the settings one by one.
# normalize_arguments: a function of the traced fit and its argument values, which returns the values to use.
# is_called_by_packages: whether to trace a call from inside a package, as from a wrapper.
# keeps_text: whether it treats a text column differently from a factor.
# formula_name, positional_dots: the parameter that holds its formula, and the names of unnamed arguments in `...`.
# specialize: for an S4 generic, a function of this definition and a call's frame, which returns the method's definition.
# is_traced_in_scripts: whether the calls of a script are traced, besides those of `pysml compare`.
# needs_offset_term: whether pysml takes its offset only as a formula term.
define_traced_function <- function(name, model_type, public_name = name, uses_model_frame = FALSE,
                                   dots_functions = NULL, control_function = NULL, has_flat_control = FALSE,
                                   normalize_arguments = function(fit, arguments) arguments,
                                   is_called_by_packages = FALSE, needs_offset_term = FALSE, keeps_text = FALSE,
                                   formula_name = "formula", positional_dots = character(),
                                   specialize = function(definition, frame) definition, is_traced_in_scripts = TRUE) {
  as.list(environment())
}

list_traced_functions <- function() {
  unlist(lapply(as.list(package_registry), `[[`, "traced_functions"), recursive = FALSE, use.names = FALSE)
}

# Return an environment with `variables` and the exports of `package`. Nothing is attached, so that
# packages cannot mask one another.
build_scope <- function(package, variables, parent, extra_functions = list()) {
  namespace <- loadNamespace(package)
  exports <- if (package != "base") mget(getNamespaceExports(namespace), namespace, inherits = TRUE)
  list2env(variables, parent = list2env(c(as.list(exports), extra_functions), parent = parent))
}

# Evaluate `expression` while the package's global functions are in the global environment.
evaluate_with_globals <- function(package, expression) {
  function_names <- as.character(package_registry[[package]]$global_functions)
  masked <- mget(intersect(function_names, ls(globalenv())), globalenv())
  list2env(mget(function_names, asNamespace(package)), globalenv())
  on.exit({
    rm(list = function_names, envir = globalenv())
    list2env(masked, globalenv())
  })
  expression
}
