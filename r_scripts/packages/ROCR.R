# The quantities of ROCR's objects, and a reference for the precision-recall area.

extract_rocr_prediction <- function(m, scope, is_detailed) {
  join_runs <- function(runs) as.double(unlist(runs))
  list(
    cutoffs = join_runs(m@cutoffs), true_positives = join_runs(m@tp), false_positives = join_runs(m@fp),
    negative_counts = join_runs(c(m@tn, m@fn)), predicted_counts = join_runs(c(m@n.pos.pred, m@n.neg.pred)),
    class_sizes = join_runs(c(m@n.neg, m@n.pos)), class_order = levels(m@labels[[1]]), printed = capture_print(m)
  )
}

extract_rocr_performance <- function(m, scope, is_detailed) {
  list(
    ordinates = unname(unlist(m@y.values)), abscissas = unname(unlist(m@x.values)), cutoffs = unname(unlist(m@alpha.values)),
    point_counts = lengths(m@y.values), printed = capture_print(m),
    units = list(ordinates = max(1, Filter(is.finite, abs(as.double(unlist(m@y.values))))), abscissas = max(1, Filter(is.finite, abs(as.double(unlist(m@x.values))))))
  )
}

# Replace the area in `m` by that of the same points, taken in the order of their recall.
sort_precision_recall_area <- function(m, scores) {
  best <- !duplicated(scores@tp[[1]])
  corners <- scores@tp[[1]][best]
  skipped <- corners[-length(corners)][diff(corners) == 2] + 1
  hits <- setdiff(0:max(corners), skipped)
  precision <- c(1, (hits / (hits + stats::approx(corners, scores@fp[[1]][best], hits)$y))[-1])
  m@y.values <- list(sum(diff(hits) * (precision[-1] + precision[-length(hits)])) / (2 * max(hits)))
  m
}
