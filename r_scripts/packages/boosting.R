# Reference implementations of residual boosting, AdaBoost and bagging, named after pysml's estimators.

# Fit a least-squares tree with `region_count` leaves, best split first. Return its predict function.
fit_tree <- function(x, z, region_count, w = rep(1, length(z))) {
  find_best_split <- function(rows) {
    best <- list(gain = 0)
    for (j in seq_len(if (length(rows) > 1) ncol(x) else 0)) {
      sorted <- rows[order(x[rows, j])]
      left <- head(cumsum(w[sorted]), -1)
      deviation <- head(cumsum(w[sorted] * (z[sorted] - weighted.mean(z[rows], w[rows]))), -1)
      gain <- (diff(x[sorted, j]) > 0) * deviation^2 * (1 / left + 1 / (sum(w[rows]) - left))
      k <- which.max(gain)
      if (gain[k] > best$gain) best <- list(gain = gain[k], j = j, threshold = mean(x[sorted[k + 0:1], j]))
    }
    best
  }
  splits <- list()
  assign_regions <- function(new) {
    region <- rep(1, nrow(new))
    for (k in seq_along(splits)) region[region == splits[[k]]$region & new[, splits[[k]]$j] >= splits[[k]]$threshold] <- k + 1
    region
  }
  for (k in seq_len(region_count - 1)) {
    candidates <- lapply(split(seq_along(z), assign_regions(x)), find_best_split)
    best_index <- which.max(sapply(candidates, `[[`, "gain"))
    splits[[k]] <- c(candidates[[best_index]], region = unname(best_index))
  }
  means <- tapply(w * z, assign_regions(x), sum) / tapply(w, assign_regions(x), sum)
  function(new) c(means)[assign_regions(new)]
}

# Bootstrap samples have many tied splits, so gbm's tree is used to break the ties in its way.
fit_gbm_tree <- function(x, z, region_count, min_leaf_size) {
  random_state <- globalenv()$.Random.seed
  on.exit(assign(".Random.seed", random_state, globalenv()))
  m <- gbm::gbm.fit(as.data.frame(x), z, distribution = "gaussian", n.trees = 1, shrinkage = 1, bag.fraction = 1,
                    interaction.depth = region_count - 1, n.minobsinnode = min_leaf_size, verbose = FALSE)
  function(new) predict(m, as.data.frame(new), 1)
}

BoostingRegressor <- function(x, y, n_estimators = 100, learning_rate = 0.1, max_leaf_nodes = 2,
                              decay = "none", decay_rate = 0, cv = 0) {
  b <- seq_len(n_estimators)
  rates <- learning_rate * switch(decay, none = b^0, polynomial = b^-decay_rate, exponential = exp(-decay_rate * (b - 1)))
  fit_stages <- function(x, residuals, iteration_count) {
    trees <- list()
    for (k in seq_len(iteration_count)) {
      trees[[k]] <- fit_tree(x, residuals, max_leaf_nodes)
      residuals <- residuals - rates[k] * trees[[k]](x)
    }
    function(new) t(apply(t(sapply(trees, function(tree) tree(new))) * rates[seq_len(iteration_count)], 2, cumsum))
  }
  cv_error <- NULL
  if (cv) {
    fold <- sample(rep(seq_len(cv), length = length(y)))
    errors <- sapply(seq_len(cv), function(k) {
      colSums((y[fold == k] - fit_stages(x[fold != k, , drop = FALSE], y[fold != k], n_estimators)(x[fold == k, , drop = FALSE]))^2)
    })
    cv_error <- rowSums(errors) / length(y)
    n_estimators <- which.min(cv_error)
  }
  predict_stages <- fit_stages(x, y, n_estimators)
  list(train_score = colMeans((y - predict_stages(x))^2), cv_error = cv_error, n_estimators = n_estimators,
       units = list(train_score = var(y), cv_error = var(y)),
       predict = function(new) predict_stages(new)[, n_estimators])
}

AdaBoostClassifier <- function(x, y, n_estimators = 50, max_leaf_nodes = 2) {
  s <- 2 * as.integer(y) - 3
  w <- rep(1 / length(s), length(s))
  trees <- list()
  weights <- alpha <- c()
  for (b in seq_len(n_estimators)) {
    trees[[b]] <- fit_tree(x, s, max_leaf_nodes, w)
    is_misclassified <- sign(trees[[b]](x)) != s
    weights <- c(weights, w)
    alpha[b] <- log(sum(w[!is_misclassified]) / sum(w[is_misclassified]))
    w <- w * exp(alpha[b] * is_misclassified) / sum(w * exp(alpha[b] * is_misclassified))
  }
  list(estimator_weights = alpha, sample_weights = weights, units = list(sample_weights = weights),
       predict = function(new) drop(sapply(trees, function(tree) sign(tree(new))) %*% alpha))
}

# `transform_fit` maps a tree's fit to the value that is averaged, and `compute_loss` scores the averages.
fit_bagged_trees <- function(x, z, tree_count, region_count, min_leaf_size, transform_fit, compute_loss) {
  samples <- replicate(tree_count, sample(length(z), replace = TRUE))
  trees <- apply(samples, 2, function(rows) fit_gbm_tree(x[rows, , drop = FALSE], z[rows], region_count, min_leaf_size))
  predict_trees <- function(new) sapply(trees, function(tree) transform_fit(tree(new)))
  is_out_of_bag <- apply(samples, 2, function(rows) !seq_along(z) %in% rows)
  means <- apply(predict_trees(x) * is_out_of_bag, 1, cumsum) / apply(is_out_of_bag, 1, cumsum)
  list(oob_error = colMeans(compute_loss(t(means)), na.rm = TRUE), predict_mean = function(new) rowMeans(predict_trees(new)))
}

BaggingRegressor <- function(x, y, n_estimators, max_leaf_nodes, min_samples_leaf = 5) {
  bag <- fit_bagged_trees(x, y, n_estimators, max_leaf_nodes, min_samples_leaf, identity, function(f) (f - y)^2)
  list(oob_error = bag$oob_error, units = list(oob_error = var(y)), predict = bag$predict_mean)
}

BaggingClassifier <- function(x, y, n_estimators, max_leaf_nodes, min_samples_leaf = 1) {
  z <- as.integer(y) - 1
  bag <- fit_bagged_trees(x, z, n_estimators, max_leaf_nodes, min_samples_leaf, function(f) f > 0.5, function(f) (f > 0.5) != z)
  list(oob_error = bag$oob_error, predict = function(new) levels(y)[1 + (bag$predict_mean(new) > 0.5)])
}
