# Running a case of `pysml validate`.

run_case <- function(package, model_type, code, variables, seed, sample_kind) {
  scope <- build_scope(package, variables, globalenv())
  expression <- parse(text = code)
  evaluate_with_globals(package, suppressWarnings({
    times <- c()
    # As in Python, a short call is repeated and its shortest time is reported.
    while (length(times) < 3 && sum(times) < 0.2) {
      set.seed(seed, sample.kind = sample_kind)
      run <- time_expression(expression, scope)
      times <- c(times, run$seconds)
    }
    next_runif <- runif(1)
    quantities <- extract_quantities(model_type, run$value, scope, TRUE)
  }))
  list(quantities = c(quantities, list(next_runif = next_runif)), seconds = min(times))
}

time_expression <- function(expression, scope) {
  start_time <- Sys.time()
  value <- eval(expression, scope)
  list(value = value, seconds = as.double(Sys.time() - start_time, units = "secs"))
}
