# The tree package's own functions, with the defects avoided that need no other split search.

# Call tree() without its bound on the number of nodes, and turn splits without children into leaves.
fit_repaired_tree <- function(..., control = NULL) {
  call <- match.call()
  if (!is.null(control)) call$control <- replace(control, "nmax", 100 * control$nmax)
  patched <- patch_functions("tree", "tree", tree.control = function(nobs, ...) tree::tree.control(100 * nobs, ...))
  remove_childless_splits(redirect_call(call, patched$tree, parent.frame()))
}

remove_childless_splits <- function(m) {
  is_childless <- find_childless_splits(m$frame)
  m$frame$var[is_childless] <- "<leaf>"
  m$frame$splits[is_childless, ] <- ""
  m
}

find_childless_splits <- function(frame) frame$var != "<leaf>" & !(2 * as.double(rownames(frame))) %in% as.double(rownames(frame))

# Call cv.tree() so that it accepts a fold whose tree has only a root, or needs repair.
cross_validate_any_tree <- function(object, K = 10, method = "deviance") {
  patched <- patch_functions("tree", "cv.tree", tree = function(model) fit_repaired_tree(model = model), prune.tree = prune_any_tree)
  do.call(patched$cv.tree, list(object, K = K, method = method))
}

# Call prune.tree(), or for a tree without splits evaluate its root on the model frame `newdata`.
prune_any_tree <- function(tree, k = NULL, newdata = NULL, nwts = rep(1, NROW(newdata)), method = "deviance", ...) {
  if (nrow(tree$frame) > 1) return(tree::prune.tree(tree, k, newdata = newdata, nwts = nwts, method = method, ...))
  y <- newdata[[1]]
  losses <- if (!is.factor(y)) {
    (y - tree$frame$yval)^2
  } else if (method == "misclass") {
    as.integer(y) != as.integer(tree$frame$yval)
  } else {
    probabilities <- tree$frame$yprob[1, as.integer(y)]
    -2 * log(ifelse(probabilities == 0, 0.001, probabilities))
  }
  list(dev = rep(sum(nwts * losses), length(k)))
}

is_reference_tree <- function(m) !is.null(m$reference_settings)

# For a reference tree, return the model frame of `rows` with its levels matched by name.
align_tree_rows <- function(m, rows) {
  if (!is_reference_tree(m)) return(rows)
  has_response <- all(all.vars(m$terms[[2]]) %in% names(rows))
  frame <- stats::model.frame(if (has_response) m$terms else stats::delete.response(m$terms), rows, na.action = stats::na.pass)
  levels <- Filter(length, attr(m, "xlevels"))
  if (has_response) levels[[names(frame)[1]]] <- attr(m, "ylevels")
  for (name in names(levels)) frame[[name]] <- factor(frame[[name]], levels[[name]])
  frame
}

# Call prune.tree() with the weights scaled up, so that its absolute tolerance is small enough.
prune_reference_tree <- function(tree, k = NULL, newdata = NULL, method = "deviance", ...) {
  root_loss <- if (method == "deviance") tree$frame$dev[1] else tree::misclass.tree(tree, detail = TRUE)[[1]]
  scale <- if (root_loss > 0) max(1, 2^-floor(log2(0.01 * root_loss))) else 1
  tree$frame$dev <- tree$frame$dev * scale
  tree$weights <- tree$weights * scale
  result <- prune_any_tree(tree, if (!is.null(k)) k * scale, newdata, method = method, ...)
  if (!is.null(result$frame)) return(result)
  result$k <- result$k / scale
  if (is.null(newdata)) result$dev <- result$dev / scale
  result
}

# Call cv.tree() so that it uses the model's own settings, and the weights of the held-out rows.
cross_validate_reference_tree <- function(object, K = 10, method = "deviance") {
  prune_with_weights <- function(tree, newdata = NULL, ...) {
    weights <- newdata[["(weights)"]] %||% rep(1, NROW(newdata))
    prune_reference_tree(tree, newdata = newdata, nwts = weights, ...)
  }
  grow_with_settings <- function(model) grow_reference_tree(model, object$reference_settings)
  patched <- patch_functions("tree", "cv.tree", tree = grow_with_settings, prune.tree = prune_with_weights)
  do.call(patched$cv.tree, list(object, K = K, method = method))
}
