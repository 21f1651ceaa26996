# Fits that avoid mgcv's defects. Each fit_* function takes the arguments of gam.

# Without penalties, the coefficients do not depend on the method. ML then only selects the scale.
fit_unpenalized_ml <- function(...) {
  arguments <- modifyList(list(gamma = 1), set_up_gam(match.call(), parent.frame()))
  m <- do.call(mgcv::gam, replace(arguments, "method", "REML"))
  response <- model.response(m$model)
  trials <- if (is.matrix(response)) rowSums(response) else rep(1, length(m$y))
  compute_score <- function(log_scale) {
    saturated <- m$family$ls(m$y, m$prior.weights, trials, exp(log_scale))
    c(value = m$deviance / 2 / exp(log_scale) - saturated[1], slope = -m$deviance / 2 / exp(log_scale)^2 - saturated[2])
  }
  log_scale <- log(m$sig2)
  if (m$scale.estimated) log_scale <- uniroot(function(x) compute_score(x)[["slope"]], log_scale + c(-9, 9), tol = 1e-12)$root
  m$gcv.ubre <- compute_score(log_scale)[["value"]] / arguments$gamma
  if (m$family$family == "Gamma") m$aic <- m$family$aic(m$y, trials, m$fitted.values, m$prior.weights, exp(log_scale) * sum(m$prior.weights)) + 2 * sum(m$edf)
  m$method <- "ML"
  m
}

# Minimize GCV or UBRE with mgcv's optimizer for other families, which reparameterizes the penalties
# for stability. With `is_continued` it starts at the result of the default optimizer.
fit_by_newton <- function(..., is_continued) {
  arguments <- set_up_gam(match.call(), parent.frame())
  if (is_continued) arguments$in.out <- with(do.call(mgcv::gam, arguments), list(sp = sp, scale = sig2))
  arguments$G$am <- FALSE # "additive model", which selects the default optimizer
  m <- do.call(mgcv::gam, arguments)
  if (m$rank < length(coef(m))) select_minimum_norm(m, arguments$G) else m
}

# Convert a fit that drops aliased columns to the solution of minimum norm, as the default optimizer's.
select_minimum_norm <- function(m, setup) {
  total_penalty <- 0 * m$Vp
  for (index in seq_along(setup$S)) {
    columns <- setup$off[index] - 1 + seq_len(ncol(setup$S[[index]]))
    total_penalty[columns, columns] <- total_penalty[columns, columns] + setup$S[[index]] / norm(setup$S[[index]])
  }
  norms <- sqrt(colSums(m$R^2))
  norms[norms == 0] <- 1
  # Scale the columns, and then the rows of the penalty, so that no unit hides a dependency.
  penalty_rows <- t(total_penalty / norms)[diag(total_penalty) > 0, , drop = FALSE]
  scaled <- rbind(t(t(m$R) / norms), penalty_rows / sqrt(rowSums(penalty_rows^2)))
  null_vectors <- svd(scaled)$v[, -seq_len(m$rank), drop = FALSE] / norms
  projection <- diag(length(norms)) - tcrossprod(qr.Q(qr(null_vectors, LAPACK = TRUE)))
  m$coefficients[] <- projection %*% coef(m)
  m$Vp <- projection %*% m$Vp %*% projection
  shrinkage <- m$Vp %*% crossprod(m$R) / m$sig2
  m$edf[] <- diag(shrinkage)
  m$edf1[] <- 2 * m$edf - rowSums(shrinkage * t(shrinkage))
  m
}

# Start at a constant mean and a smooth fit, so that the first iterations give valid means.
fit_from_constant_mean <- function(...) {
  arguments <- set_up_gam(match.call(), parent.frame())
  setup <- arguments$G
  # Unlike the argument `mustart`, this also applies to the fit for the null deviance.
  arguments$G$family$initialize <- c(setup$family$initialize, quote(mustart[] <- weighted.mean(y, weights)))
  if (length(setup$sp)) arguments$in.out <- list(sp = rep(1e3, length(setup$sp)), scale = 1)
  # Long steps reach the boundary, where R takes minutes.
  arguments$control$newton$maxNstep <- arguments$control$newton$maxSstep <- 1
  do.call(mgcv::gam, arguments)
}

# Multiply each column of the model matrix by a factor within 1e-11 of 1, which breaks ties in its
# pivoted QR decomposition.
fit_with_scaled_columns <- function(..., seed) {
  arguments <- set_up_gam(match.call(), parent.frame())
  x <- arguments$G$X
  arguments$G$X <- x * (1 + 1e-11 * generate_fractions(col(x), seed))
  do.call(mgcv::gam, arguments)
}

# Fit with the model matrix that predict evaluates, instead of its approximation by eigenvectors.
fit_with_evaluated_basis <- function(...) {
  arguments <- set_up_gam(match.call(), parent.frame())
  arguments$G$X[] <- build_training_matrix(do.call(mgcv::gam, arguments))
  do.call(mgcv::gam, arguments)
}

# Build the model matrix and penalties of `call`, and return the arguments with which gam fits them.
set_up_gam <- function(call, scope) {
  call[[1]] <- quote(mgcv::gam)
  call$is_continued <- call$seed <- NULL
  call <- match.call(mgcv::gam, call)
  call$fit <- FALSE
  options <- as.list(call)[intersect(names(call), c("method", "gamma", "scale", "control"))]
  c(list(G = eval(call, scope)), lapply(options, eval, scope))
}

# Compute a gaussian model's AIC from the rows of nonzero weight, and from the scale if it is known.
correct_gaussian_aic <- function(m) {
  if (m$family$family != "gaussian") return(m)
  has_weight <- m$prior.weights > 0
  variance <- if (m$scale.estimated) m$deviance / sum(has_weight) else m$sig2
  log_densities <- dnorm(m$y, m$fitted.values, sqrt(variance / m$prior.weights), log = TRUE)
  m$aic <- 2 * (sum(m$edf) + m$scale.estimated - sum(log_densities[has_weight]))
  m
}

# Replace "column1", "column2" and so on by `original_names` in the names of the coefficients.
restore_coefficient_names <- function(m, original_names) {
  for (index in rev(seq_along(original_names))) {
    names(m$coefficients) <- gsub(paste0("column", index), original_names[index], names(m$coefficients), fixed = TRUE)
  }
  m
}

# Move each distinct value by at most 1e-11 of the range.
break_symmetry <- function(x, seed) {
  if (!is.numeric(x)) return(x)
  steps <- generate_fractions(match(x, sort(unique(x))), seed + mean(x, na.rm = TRUE)^2 %% 1)
  x + 1e-11 * diff(range(x, na.rm = TRUE)) * steps
}

# Return an irregular number in [0, 1) for each index, without drawing random numbers.
generate_fractions <- function(indices, seed) (indices^2 * sqrt(seed + 4.5)) %% 1

# Evaluate `fit` with one fixed choice among the penalties of the basis "cs": the larger penalty is on the line
# that is zero at the first knot, and the smaller one on the line orthogonal to it.
fit_with_fixed_shrinkage <- function(fit) {
  name <- "smooth.construct.cs.smooth.spec"
  original <- asNamespace("mgcv")[[name]]
  on.exit(utils::assignInNamespace(name, original, "mgcv"))
  utils::assignInNamespace(name, ns = "mgcv", function(object, data, knots) {
    smooth <- original(object, data, knots)
    if (!length(smooth$S)) return(smooth)
    penalty <- mgcv::smooth.construct.cr.smooth.spec(object, data, knots)$S[[1]]
    lines <- qr.Q(qr(cbind(smooth$xp - smooth$xp[1], 1)))
    smallest_eigenvalue <- eigen(penalty, TRUE)$values[nrow(penalty) - 2]
    smooth$S[[1]] <- penalty + smallest_eigenvalue * lines %*% (c(0.1, 0.01) * t(lines))
    smooth
  })
  fit
}
