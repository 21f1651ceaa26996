# The quantities of mvtnorm's draws and densities.

extract_normal_draws <- function(m, scope, is_detailed) {
  list(draws = unname(m), names = colnames(m), first_column = m[, 1], last_column = m[, ncol(m)])
}

extract_normal_densities <- function(m, scope, is_detailed) list(densities = unname(m))
