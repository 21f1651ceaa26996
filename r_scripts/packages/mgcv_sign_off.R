# The predictions and parameters of mgcv's models, for a sign-off.

sign_off_mgcv <- function() {
  define_predictor(
    function(m, rows, with_errors, scope) {
      predictions <- predict_with_link(m, rows, with_errors, scope)
      # Under separation the link diverges, so its reciprocal is compared, as for `fitted_link`.
      if (!is.null(eta <- predictions$link) && m$family$family %in% c("binomial", "poisson")) {
        is_diverging <- !is.na(eta) & abs(m$family$mu.eta(eta)) < 1e-6
        predictions$units$link <- ifelse(is_diverging, eta^2, predictions$units$link)
      }
      predictions
    },
    get_parameters = function(m, scope) {
      # Two fits may choose different signs for the basis of a smooth.
      parameters <- describe_coefficients(m, seq_len(if (is.null(scope)) length(m$coefficients) else m$nsdf))
      edf <- vapply(m$smooth, function(smooth) sum(m$edf[smooth$first.para:smooth$last.para]), 0)
      merge_quantities(parameters, list(edf = edf, units = list(edf = 1)))
    },
    list_classes = list_binomial_classes,
    list_levels = function(m) utils::modifyList(lapply(Filter(is.factor, m$var.summary), levels), as.list(m$xlevels))
  )
}
