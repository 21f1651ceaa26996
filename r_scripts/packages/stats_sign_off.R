# The predictions and parameters of the models in package stats, for a sign-off.

sign_off_lm <- function() {
  define_predictor(predict_with_link, function(m, scope) describe_coefficients(m), list_binomial_classes)
}

describe_curve <- function(values, y) list(predictions = as.vector(values), units = list(predictions = measure_spread(y)))

sign_off_loess <- function() {
  define_predictor(function(m, rows, with_errors, scope) describe_curve(stats::predict(m, rows), m$y))
}

sign_off_smooth.spline <- function() {
  define_predictor(function(m, rows, with_errors, scope) describe_curve(stats::predict(m, c(rows))$y, m$yin))
}

# ksmooth has no predict method, so the call is repeated at the rows, which it sorts.
sign_off_ksmooth <- function() {
  define_predictor(function(m, rows, with_errors, scope) {
    call <- scope$call
    call$x.points <- c(rows)
    describe_curve(eval(call, scope, asNamespace("stats"))$y[rank(rows, ties.method = "first")], scope$y)
  })
}
