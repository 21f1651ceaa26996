# The resampling of a nu-classification, done in R. In e1071's compiled code, a fold in which nu is
# the largest feasible one gets decision values that are not finite.

# `fit_svm(type, nu)` fits the model without resampling. `variables` lists its data: `train`, or `x`
# and `y`, and any `subset`. `...` holds the solver's options.
resample_nu_svm <- function(fit_svm, variables, nu, cross = 0, probability = FALSE, ...) {
  m <- fit_svm("nu-classification", nu)
  x <- fit_svm("one-classification", 1 - 1e-9)$SV # Every row is a support vector, in its scaled form.
  response <- if (is.null(m$terms)) variables$y else eval(m$terms[[2]], variables$train, environment(m$terms))
  y <- as.character(response)[list_fitted_rows(m, variables, FALSE)]
  # Return the decision values of `test_rows` from a fit to the rows of two classes.
  compute_decisions <- function(first_rows, second_rows, test_rows) {
    sizes <- c(length(first_rows), length(second_rows))
    if (!all(sizes) || !length(test_rows)) return(rep(sign(sizes[1] - sizes[2]), length(test_rows)))
    fit <- e1071::svm(
      x[c(first_rows, second_rows), , drop = FALSE], factor(rep(1:2, sizes)), scale = FALSE, type = "nu-classification",
      kernel = c("linear", "polynomial", "radial", "sigmoid")[m$kernel + 1], degree = m$degree, gamma = m$gamma,
      coef0 = m$coef0, nu = if (nu * sum(sizes) / 2 == min(sizes)) nu * (1 - 1e-14) else nu, fitted = FALSE, ...
    )
    c(attr(stats::predict(fit, x[test_rows, , drop = FALSE], decision.values = TRUE), "decision.values"))
  }
  if (probability) {
    sigmoids <- apply(utils::combn(unique(y), 2), 2, calibrate_class_pair, y, compute_decisions)
    m[c("compprob", "probA", "probB", "sigma")] <- list(TRUE, sigmoids[1, ], sigmoids[2, ], 0)
  }
  if (cross) {
    is_correct <- lapply(draw_svm_folds(seq_along(y), cross), function(fold) {
      # e1071 calibrates each fold's model too, which only advances the generator.
      if (probability) stats::runif(length(fold$train) * (length(unique(y[fold$train])) - 1))
      predict_by_votes(fold, y, compute_decisions) == y[fold$test]
    })
    m[c("accuracies", "tot.accuracy")] <- list(100 * sapply(is_correct, mean), 100 * mean(unlist(is_correct)))
  }
  m
}

# Shuffle `rows` with one uniform number each, and cut them into consecutive folds.
draw_svm_folds <- function(rows, fold_count) {
  n <- length(rows)
  for (i in seq_len(n)) {
    swapped <- c(i, i + floor(stats::runif(1) * (n - i + 1)))
    rows[swapped] <- rows[rev(swapped)]
  }
  fold <- rep(seq_len(fold_count), diff((0:fold_count * n) %/% fold_count))
  lapply(seq_len(fold_count), function(k) list(train = rows[fold != k], test = rows[fold == k]))
}

predict_by_votes <- function(fold, y, compute_decisions) {
  classes <- unique(y[fold$train])
  class_rows <- split(fold$train, match(y[fold$train], classes))
  votes <- matrix(0, length(fold$test), length(classes))
  for (j in seq_along(classes)) for (i in seq_len(j - 1)) {
    is_first <- compute_decisions(class_rows[[i]], class_rows[[j]], fold$test) > 0
    votes[, c(i, j)] <- votes[, c(i, j)] + cbind(is_first, !is_first)
  }
  classes[max.col(votes, "first")]
}

calibrate_class_pair <- function(pair, y, compute_decisions) {
  rows <- c(which(y == pair[1]), which(y == pair[2]))
  decisions <- numeric(length(y))
  for (fold in draw_svm_folds(rows, 5)) {
    is_first <- y[fold$train] == pair[1]
    decisions[fold$test] <- compute_decisions(fold$train[is_first], fold$train[!is_first], fold$test)
  }
  fit_platt_sigmoid(decisions[rows], y[rows] == pair[1])
}

# Newton's method with the start, line search and stopping rule of Lin, Lin and Weng (2007).
fit_platt_sigmoid <- function(decisions, is_first) {
  counts <- c(sum(is_first), sum(!is_first))
  targets <- ifelse(is_first, (counts[1] + 1) / (counts[1] + 2), 1 / (counts[2] + 2))
  design <- cbind(decisions, 1, deparse.level = 0)
  compute_loss <- function(theta) {
    logits <- drop(design %*% theta)
    -sum(targets * stats::plogis(-logits, log.p = TRUE) + (1 - targets) * stats::plogis(logits, log.p = TRUE))
  }
  theta <- c(0, log((counts[2] + 1) / (counts[1] + 1)))
  for (iteration in 1:100) {
    logits <- drop(design %*% theta)
    gradient <- drop(crossprod(design, targets - stats::plogis(-logits)))
    if (all(abs(gradient) < 1e-5)) break
    step <- -solve(crossprod(design, stats::dlogis(logits) * design) + diag(1e-12, 2), gradient, tol = 0)
    is_descent <- function(size) compute_loss(theta + size * step) < compute_loss(theta) + 1e-4 * size * sum(gradient * step)
    size <- Find(is_descent, 2^-(0:33))
    if (is.null(size)) break
    theta <- theta + size * step
  }
  theta
}
