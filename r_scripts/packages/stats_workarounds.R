# R code that avoids the defects of package stats, or measures its rounding error.

# Return crossprod(x, v). Products of the high halves are exact, and colSums adds in extended precision.
compute_precise_crossprod <- function(x, v) {
  get_high_half <- function(a) (scaled <- a * (2^27 + 1)) - (scaled - a)
  x_high <- get_high_half(x)
  v_high <- get_high_half(v)
  colSums(rbind(x_high * v_high, x_high * (v - v_high) + (x - x_high) * v))
}

# glm.fit with one step of iterative refinement in each least-squares solve.
fit_glm_refined <- function(...) {
  solve_least_squares <- function(...) {
    fit <- .Call(...)
    iteration <- parent.frame()
    columns <- seq_len(fit$rank)
    x <- iteration$x[iteration$good, fit$pivot[columns], drop = FALSE]
    gradient <- compute_precise_crossprod(x, iteration$w^2 * drop(iteration$z - x %*% fit$coefficients[columns]))
    correction <- backsolve(fit$qr, backsolve(fit$qr, gradient, fit$rank, transpose = TRUE), fit$rank)
    fit$coefficients[columns] <- fit$coefficients[columns] + correction
    fit
  }
  patch_functions("stats", "glm.fit", .Call = solve_least_squares)$glm.fit(...)
}

# Correct a glm that has rows of zero weight: restore their response, and omit them from the AIC.
correct_zero_weights <- function(m) {
  response <- stats::model.response(m$model)
  start <- list2env(list(y = response, nobs = NROW(response), weights = rep(1, NROW(response))))
  if (m$family$family == "binomial") {
    eval(m$family$initialize, start)
    m$y <- as.double(start$y)
    m$residuals <- (m$y - m$fitted.values) / m$family$mu.eta(m$linear.predictors)
  } else {
    rows <- m$prior.weights > 0
    m$aic <- m$family$aic(m$y[rows], 1, m$fitted.values[rows], m$prior.weights[rows], m$deviance) + 2 * m$rank
  }
  m
}

# Change each value by up to two units in the last place. Unlike perturb_rounding, it changes
# integers too, and equal values by different amounts.
perturb_elements <- function(x, seed) x * (1 + 2 * .Machine$double.eps * sin(seed * seq_along(x)^1.5))

# Return lm or glm with the errors in its design matrix that a QR factorization incurs anyway.
# poly() factorizes the powers of its variable before that, so the caller gets a perturbed poly() too.
perturb_design <- function(name, seed) {
  if (!exists("poly", parent.frame(), inherits = FALSE)) {
    perturb_poly <- function(x, ...) stats::poly(if (is.object(x)) x else perturb_elements(x, seed), ...)
    assign("poly", perturb_poly, parent.frame())
  }
  fit <- patch_functions("stats", name, model.matrix = function(...) perturb_elements(stats::model.matrix(...), seed))[[name]]
  formals(fit)$x <- TRUE # anova refits with the stored matrix.
  fit
}
