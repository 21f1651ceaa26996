# The quantities of an svmpath fit, and the tracing of its fitting function.

PATH_LAMBDAS <- c(100, 10, 3, 1, 0.3, 0.1, 0.01, 0.001)
# Rounding error decides the sign of a smaller decision value.
PATH_TIE_TOLERANCE <- 1e-9

# Add the uncounted rows on the decision boundary to each count that `margins`, y f, allow.
count_ties_as_errors <- function(error_counts, margins) {
  upper <- colSums(margins < PATH_TIE_TOLERANCE)
  ifelse(colSums(margins < -PATH_TIE_TOLERANCE) <= error_counts & error_counts <= upper, upper, error_counts)
}

extract_svmpath <- function(m, scope, is_detailed) {
  new <- if (has_test_rows(scope)) scope$new else m$x
  # The last step overshoots the default lambda.min, and on a complete path it is rounding error.
  steps <- union(1, which(m$lambda > 1e-4))
  lambda <- m$lambda[steps]
  solution <- predict(m, lambda = PATH_LAMBDAS, type = "alpha")
  predictions <- predict(m, new, PATH_LAMBDAS)
  # The problem determines only the sum of the alphas of duplicate rows, and not which of them moves.
  keys <- apply(cbind(m$x, m$y) + 0, 1, function(row) toString(sprintf("%a", row)))
  first_duplicates <- match(keys, keys)
  moves <- paste(first_duplicates[m$Obs.step] - 1, m$Movefrom, m$Moveto)
  # The margin 1 / |w| is infinite or NaN for w = 0, so |w|^2 is compared.
  squared_norm <- predict(m, lambda = PATH_LAMBDAS, type = "margin")^-2
  squared_norm[is.nan(squared_norm)] <- 0
  coefficients <- t(t(abs(solution$alpha)) / solution$lambda)
  term_sums <- colSums(coefficients * abs(m$kernel(m$x, m$x, m$param.kernel)) %*% coefficients)
  quantities <- lapply(FUN = unname, list(
    lambda = lambda, alpha = apply(m$alpha[, steps, drop = FALSE], 2, ave, first_duplicates), alpha0 = m$alpha0[steps],
    Error = count_ties_as_errors(m$Error, m$y * predict(m))[steps], SumEps = m$SumEps[steps], Size_Elbow = m$Size.Elbow[steps],
    moves = vapply(steps, function(step) toString(moves[m$Step == step]), ""),
    at_breakpoints = predict(m, head(new, 5))[, steps, drop = FALSE],
    predictions = predictions,
    classes = predict(m, new, PATH_LAMBDAS, type = "class") * (abs(predictions) > PATH_TIE_TOLERANCE),
    squared_norm = squared_norm,
    beta = if (m$linear) coef(m)$beta[, steps, drop = FALSE],
    grid = if (is_detailed) predict(m, scope$grid, PATH_LAMBDAS)
  ))
  # The unit of a decision value is the margin, which is at 1. That of alpha is its upper bound.
  units <- list(
    lambda = lambda, alpha = 1, alpha0 = lambda, SumEps = length(m$y), at_breakpoints = 1, predictions = 1, grid = 1,
    beta = matrix(1 / apply(abs(m$x), 2, max)),
    # If w is zero, its norm is the rounding error of a sum whose terms cancel.
    squared_norm = unname(squared_norm + 1e-9 * term_sums)
  )
  c(quantities, list(units = units, auxiliary = lapply(solution, unname)))
}

register_package("svmpath", list(define_traced_function("svmpath", "svmpath")), function_values = c("poly.kernel", "radial.kernel"))
