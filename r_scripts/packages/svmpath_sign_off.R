# The predictions and parameters of an svmpath fit at lambda = 1, for a sign-off.

sign_off_svmpath <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      list(predictions = as.vector(stats::predict(m, as.matrix(rows), lambda = 1)), units = list(predictions = 1))
    },
    get_parameters = function(m, scope) {
      solution <- stats::predict(m, lambda = 1, type = "alpha")
      list(alpha = as.vector(solution$alpha), alpha0 = as.vector(solution$alpha0))
    }
  )
}
