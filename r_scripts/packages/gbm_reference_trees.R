# The trees of the reference in gbm_reference.R. A tree is a list of vectors over its nodes, in
# preorder. `children` has the columns left, right and missing, and `variable` is 0 for a leaf.

grow_gbm_tree <- function(model, x, z, w, gradient_sign) {
  # One gaussian iteration from a fit of 0, without subsampling, is the least-squares tree for `z`.
  row_order <- apply(x, 2, order, na.last = FALSE) - 1L
  fit <- preserve_gbm_seed(.Call(
    "gbm_fit", y = as.double(z), offset = NA_real_, x = x, row_order = row_order, w = w, misc = NA_real_,
    row_count = nrow(x), column_count = ncol(x), var.type = as.integer(model$var.type),
    var.monotone = as.integer(gradient_sign * model$var.monotone), distribution = "gaussian", n.trees = 1L,
    interaction.depth = as.integer(model$interaction.depth), n.minobsinnode = as.integer(model$n.minobsinnode),
    class_count = 1L, shrinkage = 1, bag.fraction = 1, nTrain = nrow(x), initial_fit = numeric(nrow(x)),
    previous_split_count = 0L, previous_tree_count = 0L, verbose = 0L, PACKAGE = "gbm"
  ))
  nodes <- fit[[6]][[1]]
  tree <- list(variable = nodes[[1]] + 1L, threshold = nodes[[2]], children = do.call(cbind, nodes[3:5]) + 1L,
               gain = nodes[[6]], weight = nodes[[7]], value = nodes[[8]])
  is_factor_split <- c(0, model$var.type)[tree$variable + 1] > 0
  tree$directions <- vector("list", length(tree$value))
  tree$directions[is_factor_split] <- fit[[7]]
  tree
}

format_gbm_tree <- function(tree, previous_split_count) {
  # gbm's layout has zero-based indices, and numbers the factor splits across all trees.
  split_codes <- ifelse(tree$variable == 0, tree$value, tree$threshold + previous_split_count * (lengths(tree$directions) > 0))
  children <- tree$children - 1L
  list(tree$variable - 1L, split_codes, children[, 1], children[, 2], children[, 3], tree$gain, tree$weight, tree$value)
}

select_gbm_children <- function(tree, node, values) {
  directions <- tree$directions[[node]]
  goes_right <- if (length(directions)) directions[values + 1] > 0 else values >= tree$threshold[node]
  tree$children[node, ifelse(is.na(values), 3, 1 + goes_right)]
}

find_gbm_leaves <- function(tree, x) {
  nodes <- rep(1L, nrow(x))
  for (node in which(tree$variable > 0)) {
    nodes[nodes == node] <- select_gbm_children(tree, node, x[nodes == node, tree$variable[node]])
  }
  nodes
}

trace_gbm_growth <- function(tree) {
  # Repeat the best-first growth. Return the nodes in order of creation, and the list of leaves, in
  # which a left child replaces its parent and the other two are appended.
  nodes <- leaves <- 1L
  while (any(tree$variable[leaves] > 0)) {
    index <- which.max(tree$gain[leaves])
    children <- tree$children[leaves[index], ]
    nodes <- c(nodes, children)
    leaves <- c(replace(leaves, index, children[1]), children[2:3])
  }
  list(nodes = nodes, leaves = leaves)
}

average_gbm_children <- function(tree, min_size) {
  # A split has the weighted mean of its children, and so has a missing leaf with too few rows.
  value <- tree$value
  for (node in rev(which(tree$variable > 0))) {
    children <- tree$children[node, ]
    is_small <- c(FALSE, FALSE, tree$variable[children[3]] == 0 && tree$size[children[3]] < min_size)
    used <- children[!is_small]
    value[c(node, children[is_small])] <- sum_in_order(tree$weight[used] * value[used]) / sum_in_order(tree$weight[used])
  }
  value
}

compute_gbm_leaf_order <- function(tree, signs) {
  # Entry [a, b] is the required sign of leaf b minus leaf a. It is not 0 only if changing one
  # constrained predictor, between two values that are not missing, moves a row from a to b.
  node_count <- length(tree$value)
  required <- separator_counts <- matrix(0, node_count, node_count)
  for (j in setdiff(tree$variable, 0)) {
    splits <- which(tree$variable == j)
    level_count <- length(tree$directions[[splits[1]]])
    values <- c(if (level_count) seq_len(level_count) - 1 else c(-Inf, sort(tree$threshold[splits])), NA)
    can_reach <- matrix(TRUE, node_count, length(values))
    for (node in which(tree$variable > 0)) for (child in tree$children[node, ]) {
      can_reach[child, ] <- can_reach[node, ] & (if (node %in% splits) select_gbm_children(tree, node, values) == child else TRUE)
    }
    is_separated <- tcrossprod(can_reach) == 0
    lowest <- apply(can_reach[, !is.na(values), drop = FALSE], 1, match, x = TRUE)
    separator_counts <- separator_counts + is_separated
    required[is_separated] <- signs[j] * sign(-outer(lowest, lowest, `-`))[is_separated]
  }
  ifelse(separator_counts == 1 & !is.na(required), required, 0)
}

pool_gbm_leaves <- function(tree, signs) {
  # While two leaves violate a constraint, set both of their pools to the weighted mean. The result
  # depends on the order of the pairs, which is that of the leaves' creation.
  required <- compute_gbm_leaf_order(tree, signs)
  leaves <- Filter(function(node) tree$variable[node] == 0, trace_gbm_growth(tree)$nodes)
  value <- tree$value
  pool <- seq_along(value)
  weight <- tree$weight * (tree$size > 0)
  repeat {
    previous_pool <- pool
    for (k in seq_along(leaves)) for (other in leaves[seq_len(k - 1)]) {
      pair <- c(leaves[k], other)
      if (!isTRUE(required[pair[1], pair[2]] * diff(value[pair]) < 0)) next
      pair <- pair[order(-weight[pair])]
      members <- pool %in% pool[pair]
      fraction <- if (weight[pair[1]] != 0) weight[pair[2]] / sum_in_order(weight[pair]) else 0.5
      value[members] <- value[pair[1]] + fraction * diff(value[pair])
      weight[members] <- sum_in_order(weight[pair])
      pool[members] <- pool[pair[1]]
    }
    if (identical(pool, previous_pool)) return(value)
  }
}
