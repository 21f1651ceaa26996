# The quantities of KernSmooth's estimates, and R code that avoids its defects.

extract_grid_estimate <- function(m, scope, is_detailed) {
  if (is.list(m)) list(grid = m$x, estimates = m$y) else list(bandwidth = m)
}

# Return the result of dpill without the undefined pilot estimates at empty bins, which have weight 0.
select_bandwidth_across_gaps <- function(...) {
  select_bandwidth <- KernSmooth::dpill
  overrides <- list(sum = function(values) base::sum(values, na.rm = TRUE))
  environment(select_bandwidth) <- list2env(overrides, parent = environment(select_bandwidth))
  select_bandwidth(...)
}

# Return the result of dpill with the origin of `x` at its mean.
select_centered_bandwidth <- function(x, ..., range.x = NULL) {
  limits <- if (length(range.x)) list(range.x = range.x - mean(x))
  do.call(select_bandwidth_across_gaps, c(list(x - mean(x), ...), limits))
}

# Return a local linear `fit` to `x` with NaN where a window has fewer than two occupied bins.
mask_singular_windows <- function(fit, x, bandwidth) {
  step <- diff(fit$x[1:2])
  positions <- round((x - fit$x[1]) / step, 9)
  occupied <- unique(c(floor(positions), ceiling(positions)))
  count_bins <- function(index) sum(abs(occupied - index) <= floor(4 * bandwidth / step))
  fit$y[vapply(seq_along(fit$x) - 1, count_bins, 0) < 2] <- NaN
  fit
}
