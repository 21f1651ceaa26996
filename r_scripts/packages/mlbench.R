# The quantities of mlbench's problems.

extract_mlbench_problem <- function(m, scope, is_detailed) {
  if (is.matrix(m)) m <- list(x = m)
  list(
    points = unname(m$x), first_column = m$x[, 1], last_column = m$x[, ncol(m$x)], response = m$y,
    classes = if (is.factor(m$classes)) as.character(m$classes), class_levels = levels(m$classes),
    names = if (length(m) > 1) names(as.data.frame(m))
  )
}
