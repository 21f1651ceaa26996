# The predictions and parameters of e1071's models, for a sign-off.

sign_off_svm <- function(get_model = identity) {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      # predict.svm omits a row for a missing value in any column.
      if (!is.null(m$terms)) rows <- rows[intersect(all.vars(stats::delete.response(m$terms)), names(rows))]
      if (m$sparse) rows <- SparseM::as.matrix.csr(as.matrix(rows))
      is_regression <- m$type > 2
      fit <- stats::predict(m, rows, decision.values = !is_regression)
      if (is_regression) {
        unit <- m$y.scale[["scaled:scale"]] %||% measure_spread(m$fitted + m$residuals)
        return(list(predictions = as.vector(fit), units = list(predictions = unname(unit))))
      }
      list(
        predictions = if (is.factor(fit)) as.character(fit) else as.double(fit), decision_values = unname(attr(fit, "decision.values")),
        probabilities = if (m$compprob && m$type < 2) unname(attr(stats::predict(m, rows, probability = TRUE), "probabilities")),
        units = list(decision_values = compute_svm_units(m, m$decision.values)$decision_values, probabilities = 1)
      )
    },
    get_parameters = function(m, scope) {
      rows <- list_subset_rows(scope, max(m$index) + length(m$na.action))
      if (length(m$na.action)) rows <- rows[-m$na.action]
      list(support_rows = rows[m$index], support_coefficients = unname(m$coefs), rho = m$rho)
    },
    list_classes = function(m) if (m$type < 2) rev(m$levels[m$labels]),
    list_columns = function(m) colnames(m$SV) %||% sprintf("X%d", seq_len(ncol(m$SV))),
    get_model = get_model,
    extract_with = function(extract, value) {
      # The scope has the rows of the subset, which the extractor would select again from the call.
      quantities <- extract(replace(value, "call", list(NULL)))
      # A fit with corrected scaling lists its standardized columns apart.
      if (!is.null(quantities$scaled)) quantities$scaled <- get_model(value)$standardized %||% quantities$scaled
      quantities
    }
  )
}

sign_off_tune <- function() sign_off_svm(function(tuning) tuning$best.model)
