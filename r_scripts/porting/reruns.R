# Further runs of a script, with replaced fits or perturbed rounding.

rerun <- list2env(list(original_functions = list()))
# Their rounding depends on the implementation. That of elementwise arithmetic does not, and
# perturbing it would break exact ties.
ROUNDING_DEPENDENT_FUNCTIONS <- c(
  "sum", "mean", "weighted.mean", "cumsum", "colSums", "rowSums", "colMeans", "rowMeans", "var", "sd", "cov", "cor",
  "scale", "density", "%*%", "crossprod", "tcrossprod", "solve", "det", "chol", "eigen", "svd"
)
FORMULA_COMPONENTS <- c("terms", "model", "xlevels", "contrasts")

# `replacements` has, by the index of a fit, its `line`, the `code` to run instead, and any changed
# `variables`. With a `seed`, rounding is perturbed too.
configure_rerun <- function(replacements, seed = NULL) {
  rerun$replacements <- list2env(as.list(replacements))
  rerun$seed <- seed
  list2env(list_shifted_clocks(), as.environment("pysml"))
  if (is.null(seed)) return(NULL)
  functions <- mget(ROUNDING_DEPENDENT_FUNCTIONS, asNamespace("stats"), inherits = TRUE)
  list2env(lapply(functions, add_rounding_errors), as.environment("pysml"))
  NULL
}

# Two runs can take the same time by chance. With these clocks, a timing is never reproduced.
list_shifted_clocks <- function() {
  reading_count <- 0
  compute_shift <- function() {
    reading_count <<- reading_count + 1
    77.7 * reading_count
  }
  list(
    Sys.time = function() base::Sys.time() + compute_shift(),
    proc.time = function() base::proc.time() + compute_shift(),
    system.time = function(...) base::system.time(...) + compute_shift()
  )
}

# `function_names` has, by function of `package`, the name of the harness's function that replaces it.
install_corrected_functions <- function(package, function_names) {
  namespace <- loadNamespace(package)
  for (name in names(function_names)) {
    rerun$original_functions[[name]] <- namespace[[name]]
    corrected <- get(function_names[[name]])
    # The methods of base R's generics are registered in base's table.
    if (exists(name, baseenv()$.__S3MethodsTable__., inherits = FALSE)) assign(name, corrected, baseenv()$.__S3MethodsTable__.)
    replace_function(package, name, corrected)
  }
  NULL
}

add_rounding_errors <- function(original) {
  force(original)
  function(...) {
    lapply(list(...), record_spread)
    perturb_value(do.call(original, lapply(list(...), perturb_value), quote = TRUE))
  }
}

# Each call uses another seed, so that the errors of two equal values do not cancel.
perturb_value <- function(x) {
  record_magnitude(x)
  rerun$seed <- rerun$seed + 10
  perturb_rounding(x, rerun$seed)
}

# perturb_rounding() skips integers, but the residuals of an exact fit to them are rounding errors too.
perturb_response <- function(y, seed) {
  if (is.numeric(y) && any(abs(y) > 1, na.rm = TRUE)) perturb_rounding(y * pi, seed) / pi else y
}

# The largest operand of a statement bounds its rounding errors.
record_magnitude <- function(x) {
  if (is.list(x)) lapply(unclass(x), record_magnitude)
  if (is.numeric(x) && !is.object(x)) script$magnitude <- max(script$magnitude, abs(x[is.finite(x)]))
}

# The standard deviation of an operand is the natural unit of its sum or mean. The smallest is kept.
record_spread <- function(x) {
  spread <- if (is.numeric(x) && !is.object(x)) stats::sd(x[is.finite(x)])
  if (isTRUE(spread > 0)) script$spread <- min(script$spread[script$spread > 0], spread)
}

# Return the model that replaces the fit with `index`, or NULL if there is none or its code fails.
fit_replacement <- function(fit, model, index) {
  replacement <- rerun$replacements[[as.character(index)]]
  if (!is.null(rerun$seed)) record_magnitude(fit$variables)
  if (is.null(replacement) || replacement$line != script$line) return(NULL)
  package <- fit$definition$package
  variables <- fit$variables
  variables[names(replacement$variables)] <- replacement$variables
  extra_functions <- c(bs = splines::bs, ns = splines::ns, package_registry[[package]]$get_extra_functions())
  result <- new.env()
  evaluate_without_side_effects(result, evaluate_with_globals(package, {
    restore_random_state(fit$random_state)
    refitted <- eval(parse(text = replacement$code), build_scope(package, variables, environment(), extra_functions))
    result$model <- copy_labels(model, refitted, c("call", if (!fit$can_predict) FORMULA_COMPONENTS))
    result$random_state <- globalenv()$.Random.seed
  }))
  if (!is.null(result$model)) restore_random_state(result$random_state)
  result$model
}

# The replacement's data have no row names, and its formula has other names for computed columns.
# `copied_components` refer to the script's own variables.
copy_labels <- function(model, refitted, copied_components) {
  for (name in intersect(names(model), names(refitted))) {
    original <- model[[name]]
    if (name %in% copied_components) {
      refitted[name] <- list(original)
    } else if (is.numeric(original) && length(original) == length(refitted[[name]]) && is.null(dim(refitted[[name]]))) {
      names(refitted[[name]]) <- names(original)
    }
  }
  refitted
}
