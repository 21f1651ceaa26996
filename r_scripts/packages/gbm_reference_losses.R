# The loss functions of the reference in gbm_reference.R. `d` holds the response `y`, the weights `w`
# and the `offset` of some rows; for the steps, also their fit `f` and their gradient `z`.
#
# The last bit of a gradient decides between splits with equal gains. Everything that the next tree
# depends on is therefore evaluated in double precision and in row order, as gbm does.

cumsum_in_order <- function(values) {
  # R's own sums use extended precision.
  for (k in seq_along(values)[-1]) values[k] <- values[k - 1] + values[k]
  values
}

sum_in_order <- function(values) cumsum_in_order(c(0, values))[length(values) + 1]

define_gbm_loss <- function(distribution, has_offset, corrected) {
  loss <- switch(distribution$name,
    gaussian = define_gaussian_loss(),
    laplace = define_location_loss(abs, function(d, f) ifelse(d$y - d$offset - f > 0, 1, -1), find_weighted_median),
    tdist = define_t_loss(distribution$df %||% 4),
    quantile = define_quantile_loss(distribution$alpha),
    bernoulli = define_bernoulli_loss(has_offset),
    adaboost = define_adaboost_loss(),
    huberized = define_huberized_loss(corrected),
    poisson = define_poisson_loss(has_offset),
    multinomial = define_multinomial_loss(),
    coxph = define_cox_loss()
  )
  defaults <- list(
    gradient_sign = 1, oob_factor = 1, compute_start = function(d) 0, limit_steps = function(steps, leaves, f) steps,
    compute_error = function(d, link) sum(d$w * loss$compute_losses(d$y, link)) / sum(d$w),
    compute_steps = function(d, leaves) {
      vapply(split(seq_along(leaves), leaves), function(rows) loss$compute_step(lapply(d, `[`, rows)), 0)
    }
  )
  utils::modifyList(defaults, loss)
}

compute_newton_step <- function(gradients, curvatures, zero_curvature = Inf) {
  curvature <- sum_in_order(curvatures)
  sum_in_order(gradients) / (if (isTRUE(curvature == 0)) zero_curvature else curvature)
}

define_gaussian_loss <- function() list(
  compute_start = function(d) sum_in_order(d$w * (d$y - d$offset)) / sum_in_order(d$w),
  compute_gradient = function(d, f) d$y - d$offset - f,
  compute_step = function(d) if (is.nan(d$mean_z[1])) 0 else d$mean_z[1],
  compute_losses = function(y, link) (y - link)^2
)

define_location_loss <- function(compute_loss, compute_gradient, estimate_location) list(
  compute_start = function(d) estimate_location(d$y - d$offset, d$w),
  compute_gradient = compute_gradient,
  compute_step = function(d) if (any(d$w > 0)) estimate_location(d$y - d$offset - d$f, d$w) else 0,
  compute_losses = function(y, link) compute_loss(y - link)
)

find_weighted_quantile <- function(values, w, alpha, exceeds = `>`) {
  # Return the first value at which the cumulative weight exceeds the fraction `alpha` of the total.
  rows <- intersect(order(values), which(w > 0))
  values[rows[match(TRUE, exceeds(cumsum_in_order(w[rows]), alpha * sum_in_order(w)), length(rows))]]
}

find_weighted_median <- function(values, w) {
  0.5 * (find_weighted_quantile(values, w, 0.5, `>=`) + find_weighted_quantile(values, w, 0.5))
}

define_quantile_loss <- function(alpha) define_location_loss(
  function(r) pmax(alpha * r, (alpha - 1) * r),
  function(d, f) ifelse(d$y > f + d$offset, alpha, alpha - 1),
  function(values, w) find_weighted_quantile(values, w, alpha)
)

define_t_loss <- function(df) {
  compute_psi <- function(r) r / (df + r^2)
  estimate_location <- function(values, w) {
    # An M-estimate by iterative reweighting, from the median and with the scale fixed at the MAD.
    location <- find_weighted_median(values, w)
    scale <- max(1.4826 * find_weighted_median(abs(values - location), w), 1e-8)
    for (iteration in 1:50) {
      distances <- pmax(abs(values - location) / scale, 1e-8)
      robust_w <- w * compute_psi(distances) / distances
      previous <- location
      location <- sum_in_order(robust_w * values) / sum_in_order(robust_w)
      if (abs(location - previous) < 1e-8 * max(abs(previous), 1)) break
    }
    location
  }
  define_location_loss(function(r) log(df + r^2), function(d, f) 2 * compute_psi(d$y - d$offset - f), estimate_location)
}

define_bernoulli_loss <- function(has_offset) list(
  oob_factor = 0.5,
  compute_start = function(d) {
    if (!has_offset) return(log(sum_in_order(d$w * d$y) / (sum_in_order(d$w) - sum_in_order(d$w * d$y))))
    intercept <- 0
    repeat {
      p <- 1 / (1 + exp(-(d$offset + intercept)))
      step <- compute_newton_step(d$w * (d$y - p), d$w * p * (1 - p))
      intercept <- intercept + step
      if (abs(step) <= 1e-4) return(intercept)
    }
  },
  compute_gradient = function(d, f) d$y - 1 / (1 + exp(-(f + d$offset))),
  compute_step = function(d) compute_newton_step(d$w * d$z, d$w * (d$y - d$z) * (1 - d$y + d$z)),
  compute_losses = function(y, link) -2 * stats::plogis((2 * y - 1) * link, log.p = TRUE)
)

define_adaboost_loss <- function() list(
  # As in gbm, the trees are grown on the gradient instead of the negative gradient.
  gradient_sign = -1,
  compute_start = function(d) {
    losses <- d$w * exp((1 - 2 * d$y) * d$offset)
    0.5 * log(sum_in_order(losses[d$y == 1]) / sum_in_order(losses[d$y == 0]))
  },
  compute_gradient = function(d, f) (1 - 2 * d$y) * exp((1 - 2 * d$y) * (f + d$offset)),
  compute_step = function(d) compute_newton_step(-d$w * d$z, d$w * abs(d$z)),
  compute_losses = function(y, link) exp((1 - 2 * y) * link)
)

define_huberized_loss <- function(corrected) {
  compute_gradient <- function(d, f) 2 * (1 - 2 * d$y) * pmin(pmax(1 - (2 * d$y - 1) * (f + d$offset), 0), 2)
  compute_losses <- function(y, link, w = 1) {
    margin <- (2 * y - 1) * link
    ifelse(margin < -1, -4 * w * margin, w * pmax(1 - margin, 0) * pmax(1 - margin, 0))
  }
  minimize_loss <- function(d) {
    # The loss is piecewise quadratic, so the piece that contains the minimum gives it in closed form.
    interval <- range(-d$offset) + c(-2, 2)
    root <- stats::uniroot(function(f) sum(d$w * compute_gradient(d, f)), interval, tol = 1e-14)$root
    signs <- 2 * d$y - 1
    margin <- signs * (root + d$offset)
    is_quadratic <- abs(margin) <= 1
    sum_in_order(d$w * ifelse(is_quadratic, signs - d$offset, 2 * signs * (margin < -1))) / sum_in_order(d$w[is_quadratic])
  }
  list(
    gradient_sign = -1, compute_gradient = compute_gradient, compute_losses = compute_losses,
    compute_start = if (corrected) minimize_loss else function(d) sum_in_order(d$w * d$y) / sum_in_order(d$w * (1 - d$y)),
    # gbm divides by the loss instead of its curvature.
    compute_step = function(d) compute_newton_step(-d$w * d$z, compute_losses(d$y, d$f + d$offset, d$w))
  )
}

define_poisson_loss <- function(has_offset) {
  compute_log_ratio <- function(d, f = 0) log(sum_in_order(d$w * d$y) / sum_in_order(d$w * exp(f + d$offset)))
  list(
    oob_factor = 0.5, compute_start = compute_log_ratio,
    compute_gradient = function(d, f) d$y - exp(f + d$offset),
    compute_step = function(d) if (any(d$w * d$y > 0)) compute_log_ratio(d, d$f) else -19,
    limit_steps = function(steps, leaves, f) {
      # Without an offset, gbm keeps the fit between -19 and 19.
      for (leaf in if (!has_offset) unique(leaves)) {
        steps[leaf] <- max(min(steps[leaf], 19 - f[leaves == leaf]), -19 - f[leaves == leaf])
      }
      steps
    },
    compute_losses = function(y, link) 2 * (exp(link) - y * link)
  )
}

define_multinomial_loss <- function() list(
  compute_gradient = function(d, f) {
    # The weights cancel except for their rounding. Subtracting the largest link avoids an overflow.
    largest <- apply(f + d$offset, 1, max)
    odds <- ifelse(d$w > 0, d$w, 1) * exp(f + (d$offset - largest * (abs(largest) > 700)))
    (col(f) == d$y) - odds / Reduce(`+`, as.data.frame(odds))
  },
  compute_step = function(d) compute_newton_step(d$w * d$z, d$w * abs(d$z) * (1 - abs(d$z)), zero_curvature = 1e-8),
  compute_losses = function(y, link) {
    link <- link - apply(link, 1, max)
    log(rowSums(exp(link))) - link[cbind(seq_along(y), y)]
  }
)

define_cox_loss <- function() {
  # The rows are in order of decreasing time. Equal times share a risk set (Breslow's approximation).
  sum_risk_sets <- function(values, time) cumsum_in_order(values)[findInterval(-time, -time)]
  list(
    oob_factor = 0.5,
    compute_gradient = function(d, f) {
      risk <- exp(c(f) + d$offset)
      increments <- ifelse(d$w * d$y > 0, d$w / sum_risk_sets(d$w * risk, d$time), 0)
      d$y - risk * rev(cumsum_in_order(rev(increments)))[match(d$time, d$time)]
    },
    compute_steps = function(d, leaves) {
      # One joint Newton step, with the last leaf fixed at 0. Rows of smaller leaves are excluded.
      unknowns <- seq_len(nlevels(leaves) - 1)
      d <- lapply(c(d, list(leaf = as.integer(leaves))), `[`, !is.na(leaves) & d$w > 0)
      risk <- d$w * exp(d$f + d$offset)
      total <- sum_risk_sets(risk, d$time)
      parts <- lapply(unknowns, function(k) sum_risk_sets(ifelse(d$leaf == k, risk, 0), d$time))
      sum_events <- function(values) sum_in_order(values[d$y == 1])
      score <- vapply(unknowns, function(k) sum_events(d$w * ((d$leaf == k) - parts[[k]] / total)), 0)
      information <- matrix(0, length(unknowns), length(unknowns))
      for (k in unknowns) for (m in seq_len(k)) {
        share <- d$w * parts[[k]] / total
        information[k, m] <- information[m, k] <- sum_events(if (m == k) share * (1 - parts[[k]] / total) else -share * parts[[m]] / total)
      }
      steps <- if (length(unknowns)) solve_by_crout(information, score)
      if (all(is.finite(steps))) c(steps, 0) else 0
    },
    compute_error = function(d, link) {
      log_shares <- c(link) - log(sum_risk_sets(d$w * exp(c(link)), d$time))
      -2 * sum((d$w * log_shares)[d$y == 1]) / sum(d$w * d$y)
    }
  )
}

solve_by_crout <- function(a, b) {
  # solve(a, b) as inverse(U) inverse(L) b, where U has a unit diagonal. This has gbm's rounding.
  indices <- seq_along(b)
  lower <- upper <- diag(length(b))
  for (i in indices) for (j in indices) {
    earlier <- seq_len(min(i, j) - 1)
    remainder <- a[i, j] - sum_in_order(lower[i, earlier] * upper[earlier, j])
    if (j <= i) lower[i, j] <- remainder else upper[i, j] <- remainder / lower[i, i]
  }
  invert_lower <- function(triangle) {
    inverse <- diag(1 / diag(triangle), length(b))
    for (i in indices) for (j in seq_len(i - 1)) {
      inverse[i, j] <- -sum_in_order(triangle[i, j:(i - 1)] * inverse[j:(i - 1), j]) / triangle[i, i]
    }
    inverse
  }
  multiply <- function(left, right) Reduce(`+`, lapply(indices, function(k) left[, k] * t(matrix(right[k, ], ncol(right), length(b)))))
  c(multiply(multiply(t(invert_lower(t(upper))), invert_lower(lower)), cbind(b)))
}
