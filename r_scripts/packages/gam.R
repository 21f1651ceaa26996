# The quantities of package gam's models, and the tracing of its fitting function.

extract_gam <- function(m, scope, is_detailed) {
  link_unit <- compute_gam_link_unit(m)
  quantities <- list(
    coefficients = as.vector(m$coefficients), fitted = as.vector(m$additive.predictors),
    deviance = m$deviance, df_residual = m$df.residual,
    predictions = if (has_test_rows(scope)) predict_complete_rows(m, scope$new)
  )
  units <- list(
    coefficients = compute_gam_coefficient_units(m, link_unit), fitted = link_unit, predictions = link_unit, df_residual = 1,
    # The deviance of a perfect fit is the rounding error of the null deviance.
    deviance = max(m$deviance, 1e-8 * m$null.deviance, na.rm = TRUE)
  )
  if (!is_detailed) return(c(quantities, list(units = units)))
  model_summary <- summary(m)
  dispersion <- unname(model_summary$dispersion)
  terms <- predict(m, type = "terms", se.fit = TRUE)
  row_count <- length(m$y)
  se <- as.vector(predict(m, se.fit = TRUE)$se.fit)
  sums_of_squares <- model_summary$parametric.anova[["Sum Sq"]]
  c(quantities, list(
    names = names(coef(m)), se = se,
    response = as.vector(predict(m, scope$new, type = "response")),
    new_terms = matrix(predict(m, scope$new, type = "terms"), nrow(scope$new)),
    term_fits = matrix(terms$fit, row_count), term_errors = matrix(terms$se.fit, row_count),
    residuals = unname(sapply(c("deviance", "pearson"), function(type) residuals(m, type))),
    nl_df = unname(m$nl.df), nl_chisq = unname(m$nl.chisq), aic = AIC(m), dispersion = dispersion,
    # With an offset, R stores the correct null deviance under an abbreviated name.
    null_deviance = m$null.dev,
    # The model has two fields named iter. The last counts the iterations of local scoring.
    iter = m[[max(which(names(m) == "iter"))]],
    sums_of_squares = sums_of_squares, log_p = compute_gam_log_p(m, model_summary$anova),
    grid = if (!is.null(scope$grid)) as.vector(predict(m, scope$grid)),
    units = c(units, list(
      se = se, response = sd(m$y), new_terms = link_unit, term_fits = link_unit, grid = link_unit,
      term_errors = apply(matrix(terms$se.fit, row_count), 2, max), residuals = sqrt(dispersion), nl_df = 1, aic = 1,
      # A p-value is proportional to a small df, whose unit is 1.
      log_p = 1 + 1 / abs(as.double(m$nl.df[rownames(model_summary$anova)])),
      # Without an effect, a sum of squares has the expected value of the dispersion.
      nl_chisq = abs(as.double(m$nl.chisq)) + dispersion, sums_of_squares = sums_of_squares + dispersion
    ))
  ))
}

# R subtracts each lower tail from 1, which loses small p-values, so the upper tails of its test
# statistics are computed again.
compute_gam_log_p <- function(m, table) {
  if (is.null(table)) return(NULL)
  df <- unname(m$nl.df[rownames(table)])
  if (names(table)[2] == "Npar F") {
    stats::pf(table[[2]], df, m$df.residual, lower.tail = FALSE, log.p = TRUE)
  } else {
    stats::pchisq(table[[2]], df, lower.tail = FALSE, log.p = TRUE)
  }
}

# Return the standard deviation of the working response, which for a gaussian model is the response.
# The weights of separated rows vanish, so that of the additive predictor replaces it if it is larger.
compute_gam_link_unit <- function(m) {
  is_used <- m$weights > 0
  working_response <- (m$additive.predictors + m$residuals)[is_used]
  variance <- stats::cov.wt(cbind(working_response), m$weights[is_used], method = "ML")$cov
  max(sqrt(variance), stats::sd(m$additive.predictors[is_used]), na.rm = TRUE)
}

# Return the standard errors of the linear components. A perfect fit has no residual variance, so
# the variance of the link replaces it.
compute_gam_coefficient_units <- function(m, link_unit) {
  total <- sum(m$weights) * link_unit^2
  residual <- sum((m$weights * m$residuals^2)[m$weights > 0])
  dispersion <- if (isTRUE(m$df.residual > 0 && residual > 1e-16 * total)) residual / m$df.residual else total / length(m$y)
  errors <- sqrt(dispersion * diag(chol2inv(m$qr$qr, m$rank)))
  replace(rep(NA_real_, length(m$coefficients)), m$qr$pivot[seq_len(m$rank)], errors)
}

# lo() raises an error for a missing value in new rows.
predict_complete_rows <- function(m, new) {
  variables <- intersect(all.vars(stats::delete.response(m$terms)), names(new))
  is_complete <- !rowSums(is.na(new[variables]))
  replace(rep(NA_real_, nrow(new)), is_complete, predict(m, new[is_complete, , drop = FALSE]))
}

# gam() builds its model frame with na.pass, and applies the caller's na.action afterwards.
normalize_gam_arguments <- function(fit, arguments) {
  if ("na.action" %in% names(fit$arguments$symbols)) fit$source$na.action <- fit$frame$na.action
  arguments
}

register_package(
  "gam",
  list(define_traced_function("gam", "gam", uses_model_frame = TRUE, dots_functions = "gam.control",
                              control_function = "gam.control", normalize_arguments = normalize_gam_arguments)),
  global_functions = c("s", "gam.s", "lo", "gam.lo")
)
