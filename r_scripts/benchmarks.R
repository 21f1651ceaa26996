# R's side of `pysml bench`.

benchmark <- new.env()

# Return R's process id, by which Python reads its memory use.
prepare_benchmark <- function(setup, call, variables) {
  for (package in regmatches(call, gregexpr("\\w+(?=::)", call, perl = TRUE))[[1]]) loadNamespace(package)
  benchmark$scope <- list2env(variables, parent = globalenv())
  benchmark$value <- NULL
  suppressWarnings(eval(parse(text = setup), benchmark$scope))
  gc()
  Sys.getpid()
}

time_benchmark <- function(call) {
  run <- suppressWarnings(time_expression(parse(text = call), benchmark$scope))
  benchmark$value <- run$value
  run$seconds
}

compute_benchmark_output <- function(code) eval(parse(text = code), list(m = benchmark$value), benchmark$scope)
