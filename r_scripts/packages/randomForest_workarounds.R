# References for the defects of randomForest.

# Give each leaf that no row of its tree's sample reaches the mean of its parent. `m` needs `inbag`.
correct_empty_leaves <- function(m, train) {
  leaves <- attr(predict(m, train, nodes = TRUE), "nodes")
  for (tree in seq_len(m$ntree)) {
    left <- m$forest$leftDaughter[, tree]
    for (leaf in setdiff(which(m$forest$nodestatus[, tree] == -1), leaves[m$inbag[, tree] > 0, tree])) {
      parent <- which(left > 0 & (leaf - left) %in% 0:1)
      m$forest$nodepred[leaf, tree] <- m$forest$nodepred[parent, tree]
    }
  }
  m
}

# Return the cross-validated squared error of recursive elimination down to each of `sizes` predictors.
cross_validate_recursively <- function(x, y, sizes, ...) {
  folds <- integer(length(y))
  for (rows in split(seq_along(y), (rank(y, ties.method = "first") - 1) %% 5)) folds[rows] <- sample(rep_len(1:5, length(rows)))
  residuals <- matrix(y, length(y), length(sizes))
  for (held_out in split(seq_along(y), folds)) {
    columns <- colnames(x) <- paste0("x", seq_len(ncol(x)))
    for (step in seq_along(sizes)) {
      kept <- x[, head(columns, sizes[step]), drop = FALSE]
      m <- randomForest::randomForest(kept[-held_out, , drop = FALSE], y[-held_out], mtry = floor(sqrt(ncol(kept))), importance = TRUE, ...)
      residuals[held_out, step] <- y[held_out] - predict(m, kept[held_out, , drop = FALSE])
      columns <- colnames(kept)[order(-randomForest::importance(m, type = 1))]
    }
  }
  colMeans(residuals^2)
}

# Return `table` with the types that na.roughfix accepts, and that give the same splits.
convert_for_roughfix <- function(table) {
  table[] <- lapply(table, function(column) if (is.character(column)) ordered(column) else if (is.logical(column)) as.numeric(column) else column)
  table
}
