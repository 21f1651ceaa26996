# The quantities of the models in package stats, and the tracing of its fitting functions.

extract_anova <- function(table, scope, is_detailed) {
  c(extract_anova_numbers(table), list(anova_text = capture_print(table, "^Analysis")))
}

extract_anova_numbers <- function(table) {
  is_p_value <- startsWith(names(table), "Pr(")
  values <- unname(as.matrix(table[!is_p_value]))
  units <- stats::setNames(compute_column_units(values), names(table)[!is_p_value])
  # A change in deviance has the rounding error of the deviances that it is the difference of.
  is_deviance <- names(units) %in% c("RSS", "Sum of Sq", "Resid. Dev", "Deviance")
  units[is_deviance] <- max(0, units[is_deviance])
  units[endsWith(names(units), "Df")] <- 1
  list(
    anova = values, anova_log_p = compute_log_p(unlist(table[is_p_value])),
    units = list(anova = unname(units), anova_log_p = 1)
  )
}

# Libraries differ in where a p-value below the smallest normal number underflows to zero.
compute_log_p <- function(p_values) log(pmax(as.double(p_values), .Machine$double.xmin))

# Return the standard deviation of `values`, or their magnitude if they are constant.
compute_spread <- function(values, weights = NULL) {
  if (is.null(weights)) weights <- rep(1, length(values))
  weights <- weights / sum(weights)
  center <- sum(weights * values)
  spread <- sqrt(sum(weights * (values - center)^2))
  if (isTRUE(spread > 1e-14 * abs(center))) spread else abs(center)
}

# Return the natural units of an lm or glm. The unit of the link is the spread of the linear
# predictor or, if that is smaller, as in a model without predictors, of the working response.
measure_linear_fit <- function(m) {
  is_glm <- inherits(m, "glm")
  weights <- if (is.null(m$weights)) rep(1, length(m$residuals)) else m$weights
  link <- compute_spread((if (is_glm) m$linear.predictors else m$fitted.values) + m$residuals, weights)
  response <- if (is_glm && !is.null(m[["y"]])) compute_spread(m$y, m$prior.weights) else link
  has_dispersion <- !is_glm || !m$family$family %in% c("binomial", "poisson")
  total <- sum(weights) * link^2
  pearson <- sum((weights * m$residuals^2)[weights > 0])
  # The residuals of a perfect fit are rounding noise, so the response's own variance replaces theirs.
  is_perfect <- has_dispersion && (m$df.residual == 0 || pearson <= 1e-16 * total)
  dispersion <- if (is_perfect) total / sum(weights > 0) else if (has_dispersion) pearson / m$df.residual else 1
  errors <- rep(NA_real_, length(m$coefficients))
  if (m$rank && !is.null(m$qr)) errors[m$qr$pivot[seq_len(m$rank)]] <- sqrt(dispersion * diag(chol2inv(m$qr$qr, m$rank)))
  list(
    link = max(link, if (is_glm) stats::sd(m$linear.predictors[m$prior.weights > 0]), na.rm = TRUE),
    response = response, errors = errors, dispersion = dispersion, is_perfect = is_perfect,
    deviance = max(deviance(m), m$null.deviance, if (is_perfect || !is_glm) total, na.rm = TRUE)
  )
}

extract_lm <- function(m, scope, is_detailed) {
  scales <- measure_linear_fit(m)
  quantities <- list(
    coefficients = as.vector(m$coefficients), fitted = as.vector(m$fitted.values), deviance = deviance(m),
    predictions = if (has_test_rows(scope)) as.vector(predict(m, scope$new, rankdeficient = "simple"))
  )
  units <- list(coefficients = scales$errors, fitted = scales$response, deviance = scales$deviance, predictions = scales$link)
  if (!is_detailed) return(c(quantities, list(units = units)))
  residual_types <- c("deviance", "pearson", "working", "response")
  quantities <- c(quantities, list(
    names = names(coef(m)), residuals = unname(do.call(cbind, lapply(residual_types, residuals, object = m))),
    response = if (has_test_rows(scope)) as.vector(predict(m, scope$new, type = "response", rankdeficient = "simple"))
  ))
  units <- c(units, list(residuals = with(scales, c(rep(sqrt(dispersion), 2), link, response)), response = scales$response))
  # Standard errors and tests are undefined for a residual variance of zero.
  inference <- if (!scales$is_perfect) extract_linear_inference(m, scope)
  c(quantities, inference[names(inference) != "units"], list(units = c(units, inference$units)))
}

extract_linear_inference <- function(m, scope) {
  table <- unname(coef(summary(m)))
  anova <- extract_anova_numbers(anova(m))
  se <- if (has_test_rows(scope)) as.vector(predict(m, scope$new, type = "response", se.fit = TRUE, rankdeficient = "simple")$se.fit)
  list(
    standard_errors = table[, 2], statistics = table[, 3], log_p = compute_log_p(table[, 4]), se = se, aic = AIC(m),
    anova = anova$anova, anova_log_p = anova$anova_log_p,
    units = c(anova$units, list(standard_errors = table[, 2], statistics = 1, log_p = 1, aic = nobs(m)))
  )
}

extract_printed_lm <- function(m, scope, is_detailed) {
  c(extract_lm(m, scope, is_detailed), list(
    printed = capture_print(m, "^Coefficients"), anova_text = capture_print(anova(m), "^Analysis"),
    summary = capture_print(summary(m), "^(Weighted Residuals|Residuals|Coefficients):")
  ))
}

extract_ksmooth <- function(m, scope, is_detailed) {
  list(
    x = as.vector(m$x), fitted = as.vector(m$y),
    units = list(x = compute_spread(as.double(scope[["x"]])), fitted = compute_spread(as.double(scope[["y"]])))
  )
}

extract_smooth.spline <- function(m, scope, is_detailed) {
  can_predict <- has_test_rows(scope) && NCOL(scope$new) == 1 && !is.null(scope[["y"]])
  predict_derivative <- function(order) {
    if (!can_predict) return(NULL)
    x <- as.double(c(scope$new))
    # R raises an error for a missing x.
    replace(x, !is.na(x), predict(m, x[!is.na(x)], order)$y)
  }
  spread <- compute_spread(if (is.null(m$data)) m$yin else m$data$y)
  # The derivatives have the unit of a curve that changes by `spread` over this distance.
  step <- stats::sd(m$x) / 10
  indices <- if (!is.null(m$data)) findInterval(as.double(m$data$x), m$x)
  # Near a straight line or an interpolant, the fit and its criterion hardly depend on lambda. A
  # searched lambda then has the unit that changes df by 1.
  df_slope <- min(1, abs(m$df - c(2, min(m$fit$nk, sum(m$w > 0)))))
  lambda_unit <- if (isTRUE(m$iparms[3] > 0)) 1 / df_slope else 1
  quantities <- list(
    fitted = m$y, df = m$df, score = if (!is.na(m$cv.crit)) m$cv.crit, predictions = predict_derivative(0),
    units = list(
      fitted = spread, predictions = spread, row_fitted = spread, slope = spread / step, curvature = spread / step^2,
      score = max(spread^2, m$cv.crit[is.finite(m$cv.crit)]), df = 1, leverages = 1,
      spar = lambda_unit, log_lambda = lambda_unit
    ),
    auxiliary = if (!is.null(m$data)) {
      list(
        x = m$x, knots = m$fit$knot, lambda = m$lambda, ratio = m$ratio, y = as.double(m$data$y),
        weights = rep_len(m$data$w, length(m$data$y)), indices = indices - 1
      )
    }
  )
  if (!is_detailed) return(quantities)
  c(quantities, list(
    row_fitted = m$y[indices], slope = predict_derivative(1), curvature = predict_derivative(2),
    leverages = m$lev, spar = as.double(m$spar), log_lambda = log(m$lambda)
  ))
}

extract_loess <- function(m, scope, is_detailed) {
  spread <- compute_spread(m$y)
  # The residual scale of a fit that interpolates is 0 / 0.
  has_scale <- m$one.delta > 1e-8
  quantities <- list(
    fitted = as.vector(m$fitted), enp = m$enp, scale = if (has_scale) m$s, trace = m$trace.hat,
    predictions = if (has_test_rows(scope)) as.vector(predict(m, scope$new, na.action = na.pass)),
    units = list(fitted = spread, predictions = spread, se = spread, scale = spread, enp = 1, trace = 1)
  )
  if (!is_detailed || !has_scale) return(quantities)
  # Standard errors need memory that grows with the square of the row count.
  has_errors <- has_test_rows(scope) && m$n <= 10000
  c(quantities, list(
    df = m$one.delta^2 / m$two.delta,
    se = if (has_errors) as.vector(predict(m, scope$new, se = TRUE, na.action = na.pass)$se.fit)
  ))
}

extract_printed_loess <- function(m, scope, is_detailed) {
  c(extract_loess(m, scope, is_detailed), list(printed = capture_print(m, "^Number of Obs")))
}

# A list or a formula in `x` holds both coordinates.
normalize_scatter_arguments <- function(fit, arguments) {
  has_both <- is.list(arguments[["x"]]) || inherits(arguments[["x"]], "formula")
  if (has_both) arguments[c("x", "y")] <- grDevices::xy.coords(arguments$x)[c("x", "y")]
  arguments
}

register_package(
  "stats",
  list(
    define_traced_function("lm", "lm", uses_model_frame = TRUE, dots_functions = "lm.fit", needs_offset_term = TRUE),
    define_traced_function("glm", "lm", uses_model_frame = TRUE, dots_functions = "glm.control",
                           control_function = "glm.control", needs_offset_term = TRUE),
    define_traced_function("loess", "loess", uses_model_frame = TRUE, dots_functions = "loess.control",
                           control_function = "loess.control", has_flat_control = TRUE),
    define_traced_function("smooth.spline", "smooth.spline", normalize_arguments = normalize_scatter_arguments),
    define_traced_function("ksmooth", "ksmooth", normalize_arguments = normalize_scatter_arguments)
  ),
  function_values = c("na.omit", "na.exclude", "na.fail", "na.pass", "predict",
                      "contr.treatment", "contr.SAS", "contr.sum", "contr.helmert", "contr.poly")
)

extract_distances <- function(m, scope, is_detailed) list(distances = as.vector(m))

extract_cluster_tree <- function(m, scope, is_detailed) {
  list(merge = m$merge, height = m$height, order = m$order, merge_numbers = seq_along(m$height), printed = capture_print(m, "^Cluster method"))
}

extract_partition <- function(m, scope, is_detailed) {
  list(cluster = unname(m$cluster), centers = unname(m$centers), withinss = m$withinss, totss = m$totss, iteration_count = m$iter)
}

# The axis of a component without variance is rounding noise, and is omitted.
extract_components <- function(m, scope, is_detailed) {
  has_variance <- utils::head(m$sdev > 1e-10 * m$sdev[1], ncol(m$rotation))
  list(
    sdev = m$sdev, rotation = unname(m$rotation[, has_variance, drop = FALSE]),
    component_scores = unname(m$x[, has_variance, drop = FALSE]), component_numbers = seq_along(m$sdev)
  )
}

extract_mean_test <- function(m, scope, is_detailed) {
  list(
    test_statistic = unname(m$statistic), test_df = unname(m$parameter), p_value = m$p.value, estimates = unname(m$estimate),
    conf_int = as.vector(m$conf.int), printed = capture_print(m),
    # A p-value near the underflow threshold has no relative precision.
    units = list(p_value = max(m$p.value, 1e-300))
  )
}

# Return a t test with the confidence interval that it has without `mu`.
correct_test_interval <- function(x, ..., mu = 0) {
  replace(stats::t.test(x, ..., mu = mu), "conf.int", list(stats::t.test(x, ...)$conf.int))
}
