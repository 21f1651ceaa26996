# Return copies of a package's `functions` that see the values in `...` instead of the package's own.
patch_functions <- function(package, functions, ...) {
  namespace <- asNamespace(package)
  patched <- list2env(list(...), parent = namespace)
  for (name in functions) patched[[name]] <- `environment<-`(namespace[[name]], patched)
  patched
}

# Evaluate `call` in `caller` with another function, so that its arguments stay unevaluated.
redirect_call <- function(call, target, caller) {
  call[[1]] <- target
  eval(call, caller)
}
