# The quantities of boot's results.

extract_glm_cross_validation <- function(m, scope, is_detailed) list(errors = unname(m$delta), fold_count = m$K)

extract_boot_replicates <- function(m, scope, is_detailed) {
  list(replicates = m$t, estimates = as.vector(m$t0), printed = capture_print(m, "^Bootstrap Statistics"))
}

extract_boot_intervals <- function(m, scope, is_detailed) {
  tables <- m[intersect(c("normal", "basic", "student", "percent", "bca"), names(m))]
  list(
    limits = unlist(lapply(tables, function(table) table[, ncol(table) - 1:0]), use.names = FALSE),
    ranks = unlist(lapply(tables[names(tables) != "normal"], function(table) table[, 2:3]), use.names = FALSE),
    interval_types = names(tables), printed = capture_print(m, "^Intervals")
  )
}
