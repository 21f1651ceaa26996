# R code that avoids the defects of package gam.

# gam() with three corrections, none of which changes a fit that its defect does not affect.
fit_corrected_gam <- function(...) {
  smoothers <- patch_functions("gam", c("general.wam", "lo.wam", "gam.lo"), .Fortran = call_with_larger_workspace)
  fitter <- patch_functions(
    "gam", "gam.fit", general.wam = smoothers$general.wam, lo.wam = smoothers$lo.wam,
    gam.nlchisq = compute_scores_of_used_rows, eval = evaluate_with_step_halving
  )
  redirect_call(match.call(), patch_functions("gam", "gam", gam.fit = fitter$gam.fit)$gam, parent.frame())
}

# The last two arguments of each loess routine are workspaces, which are too small for degree 2.
call_with_larger_workspace <- function(name, ..., PACKAGE) {
  arguments <- list(...)
  workspaces <- length(arguments) - 0:1
  arguments[workspaces] <- lapply(arguments[workspaces], rep, 10)
  do.call(.Fortran, c(name, arguments, PACKAGE = PACKAGE))
}

# The QR decomposition of a model with both s and lo omits the rows of zero weight.
compute_scores_of_used_rows <- function(qr, residuals, weights, curves) {
  rows <- if (nrow(qr$qr) < length(weights)) weights > 0 else TRUE
  gam:::gam.nlchisq(qr, residuals[rows], weights[rows], curves[rows, , drop = FALSE])
}

# Evaluate a step of local scoring, and halve it until its deviance is finite, as glm does.
evaluate_with_step_halving <- function(expression) {
  state <- parent.frame()
  step <- eval(expression, state)
  if (!is.list(step)) return(step)
  for (halving in 1:25) {
    means <- state$family$linkinv(step$fitted.values + state$offset)
    if (is.finite(sum(state$family$dev.resids(state$y, means, state$weights)))) break
    step$fitted.values <- (step$fitted.values + state$eta - state$offset) / 2
  }
  step
}

# R's p-values of the nonparametric effects are multiples of 1e-16, because it subtracts from 1.
summarize_gam_with_upper_tails <- function(object, ...) {
  result <- rerun$original_functions$summary.Gam(object, ...)
  tests <- result$anova
  df <- unname(object$nl.df[rownames(tests)]) # The table has them rounded.
  if (identical(names(tests)[2], "Npar F")) {
    result$anova[[3]] <- stats::pf(tests[[2]], df, object$df.residual, lower.tail = FALSE)
  } else if (identical(names(tests)[2], "Npar Chisq")) {
    result$anova[[3]] <- stats::pchisq(tests[[2]], df, lower.tail = FALSE)
  }
  result
}
