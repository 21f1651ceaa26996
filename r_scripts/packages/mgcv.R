# The quantities of mgcv's models, and the tracing of its fitting function.

MIN_MGCV_P_VALUE <- 1e-300 # Smaller values underflow, at different points in R and in scipy.

extract_mgcv <- function(m, scope, is_detailed) {
  response_sd <- sd(m$y[m$prior.weights > 0])
  link_sd <- response_sd / abs(m$family$mu.eta(m$family$linkfun(mean(m$y[m$prior.weights > 0]))))
  eta <- as.vector(m$linear.predictors)
  smooth_edf <- vapply(m$smooth, function(smooth) sum(m$edf[list_smooth_columns(smooth)]), 0)
  predictions <- if (has_test_rows(scope)) as.vector(predict(m, scope$new, type = "response"))
  quantities <- list(
    fitted = as.vector(m$fitted.values), fitted_link = eta, predictions = predictions,
    edf = c(smooth_edf, sum(m$edf)), score = unname(m$gcv.ubre), scale = m$sig2
  )
  # An extrapolated mean can be arbitrarily large, and its rounding error grows in proportion.
  compute_mean_unit <- function(mu) pmax(response_sd, mu - max(m$y), min(m$y) - mu)
  # Under separation the limit of eta is infinite. The unit eta^2 compares its reciprocal instead.
  is_diverging <- m$family$link != "identity" & abs(m$family$mu.eta(eta)) * link_sd < 1e-6 * response_sd
  units <- list(
    fitted = compute_mean_unit(quantities$fitted), fitted_link = ifelse(is_diverging, eta^2, link_sd),
    predictions = if (length(predictions)) compute_mean_unit(predictions) else response_sd,
    # UBRE subtracts the scale, and REML and ML are log likelihoods.
    score = switch(m$method, GCV = quantities$score, UBRE = quantities$score + m$sig2, 1)
  )
  if (!is_detailed) return(c(quantities, list(units = units)))
  parts <- list(extract_mgcv_curves(m, scope, link_sd), extract_mgcv_coefficients(m, link_sd), extract_mgcv_tests(m))
  for (part in parts) {
    quantities <- c(quantities, part[names(part) != "units"])
    units <- c(units, part$units)
  }
  c(quantities, list(units = units))
}

list_smooth_columns <- function(smooth) smooth$first.para:smooth$last.para

# The model matrix, without the rows that na.exclude would restore.
build_training_matrix <- function(m) predict(replace(m, "na.action", list(NULL)), type = "lpmatrix")

# The linear predictor and its terms at the test rows, or else at the training rows.
extract_mgcv_curves <- function(m, scope, link_sd) {
  predict_rows <- function(type) {
    if (has_test_rows(scope)) predict(m, scope$new, type, se.fit = TRUE) else predict(m, type = type, se.fit = TRUE)
  }
  link <- lapply(predict_rows("link"), as.vector)
  terms <- lapply(predict_rows("terms"), function(values) matrix(values, nrow(values)))
  # Under separation a value diverges, and only its ratio to its standard error has a limit.
  link_unit <- pmax(link$se.fit, link_sd)
  term_unit <- pmax(terms$se.fit, link_sd)
  list(
    link = link$fit, se = link$se.fit, terms = terms$fit, term_se = terms$se.fit,
    units = list(link = link_unit, se = link_unit, terms = term_unit, term_se = term_unit)
  )
}

extract_mgcv_coefficients <- function(m, link_sd) {
  sp <- unname(if (is.null(m$full.sp)) m$sp else m$full.sp)
  penalty_traces <- unlist(lapply(m$smooth, function(smooth) {
    columns <- list_smooth_columns(smooth)
    vapply(smooth$S, function(penalty) sum(penalty * m$Vp[columns, columns]) / m$sig2, 0)
  }))
  symmetric_columns <- lapply(Filter(function(smooth) has_symmetric_knots(smooth, m$model), m$smooth), list_smooth_columns)
  x <- if (length(symmetric_columns)) build_training_matrix(m)
  is_unique <- !seq_along(coef(m)) %in% unlist(symmetric_columns)
  standard_errors <- sqrt(diag(m$Vp))
  # Rounding error determines the sign of each thin plate column. The terms show the product's sign.
  coefficients <- unname(coef(m))
  for (smooth in Filter(function(smooth) length(list_thin_plate_variables(smooth)), m$smooth)) {
    coefficients[list_smooth_columns(smooth)] <- abs(coefficients[list_smooth_columns(smooth)])
  }
  list(
    names = names(coef(m)), coefficients = coefficients[is_unique],
    symmetric_terms = unlist(lapply(symmetric_columns, function(columns) c(x[, columns, drop = FALSE] %*% coef(m)[columns]))),
    parametric_se = standard_errors[seq_len(m$nsdf)], sp_as_df = sp * penalty_traces,
    auxiliary = list(sp = sp),
    units = list(
      coefficients = standard_errors[is_unique], symmetric_terms = link_sd,
      parametric_se = standard_errors[seq_len(m$nsdf)]
    )
  )
}

# Whether rounding error may determine a reflection in the thin plate basis of `smooth`.
has_symmetric_knots <- function(smooth, frame) {
  is_symmetric <- function(x) {
    x <- sort(unique(as.numeric(x)))
    diff(range(x + rev(x))) <= 1e-8 * diff(range(x))
  }
  any(vapply(frame[list_thin_plate_variables(smooth)], is_symmetric, NA))
}

list_thin_plate_variables <- function(smooth) {
  unlist(lapply(c(list(smooth), smooth$margin), function(margin) if (inherits(margin, "tprs.smooth")) margin$term))
}

extract_mgcv_tests <- function(m) {
  list_p_values <- function(result) as.double(c(result$p.pv, result$s.pv, result$pTerms.pv))
  result <- summary(m)
  list(
    summary_edf = as.double(result$edf), reference_df = sum(m$edf1), aic = AIC(m), deviance = m$deviance,
    p_values = list_p_values(result),
    log_p_values = log(pmax(list_p_values(summarize_with_accurate_tails(m)), MIN_MGCV_P_VALUE)),
    units = list(aic = 2) # AIC's penalty for one parameter
  )
}

# mgcv integrates a tail to an absolute error of 2e-5, so a smaller p-value has no correct digit.
# This is mgcv's summary, with its statistics and null distributions, but with accurate integrals.
summarize_with_accurate_tails <- function(m) {
  patched <- list2env(list(psum.chisq = integrate_chi_square_tail), parent = asNamespace("mgcv"))
  for (name in c("summary.gam", "testStat", "reTest")) {
    patched[[name]] <- `environment<-`(getFromNamespace(name, "mgcv"), patched)
  }
  patched$summary.gam(m)
}

# P(sum of lb[j] * chi-squared(df[j]) > q) to a relative error of 1e-9. The moment generating
# function is inverted along a ray from the integrand's saddle point (Rice 1980).
integrate_chi_square_tail <- function(q, lb, df = rep(1, length(lb)), ...) {
  if (!all(is.finite(c(q, lb)))) return(NaN)
  if (max(lb) <= 0 || (q <= 0 && min(lb) >= 0)) return(as.double(min(lb) >= 0))
  q <- as.vector(q) / max(lb)
  lb <- lb / max(lb)
  compute_exponent <- function(s) -s * q - log(s) - colSums(df / 2 * log(1 - 2 * outer(lb, s)))
  saddle <- plogis(optimize(function(u) compute_exponent(plogis(u) / 2), c(-30, 30))$minimum) / 2
  direction <- exp(3i * pi / 8) / sqrt(1 / saddle^2 + sum(2 * df * (lb / (1 - 2 * lb * saddle))^2))
  compute_integrand <- function(u) {
    Im(exp(compute_exponent(saddle + direction * sinh(u)) - compute_exponent(saddle)) * direction) * cosh(u)
  }
  integral <- integrate(compute_integrand, 0, 60, rel.tol = 1e-9, abs.tol = 0, subdivisions = 1000, stop.on.error = FALSE)
  min(exp(compute_exponent(saddle)) * integral$value / pi, 1)
}

tighten_mgcv_control <- function(control = list()) {
  modifyList(control, list(epsilon = 1e-11, mgcv.tol = 1e-12, newton = list(conv.tol = 1e-10)))
}

register_package("mgcv", list(define_traced_function("gam", "mgcv", uses_model_frame = TRUE, control_function = "gam.control")))
