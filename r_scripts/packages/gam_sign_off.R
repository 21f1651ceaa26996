# The predictions and parameters of package gam's models, for a sign-off.

sign_off_gam <- function() {
  define_predictor(
    # The package has no standard errors for new rows.
    predict_rows = function(m, rows, with_errors, scope) predict_with_link(m, rows, FALSE, scope),
    get_parameters = function(m, scope) list(coefficients = unname(m$coefficients)),
    list_classes = list_binomial_classes
  )
}
