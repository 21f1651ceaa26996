# Reference implementations of the methods that no R package has, named after pysml's estimators.
# Each returns its quantities and `predict`, the fitted function. Classes are a factor's two levels.

encode_signs <- function(y) 2 * as.integer(y) - 3

build_kernel <- function(kernel, gamma, degree) {
  switch(kernel,
    linear = function(a, b) a %*% t(b),
    polynomial = function(a, b) (gamma * a %*% t(b) + 1)^degree,
    radial = function(a, b) exp(-gamma * apply(b, 1, function(point) colSums((t(a) - point)^2)))
  )
}

build_predictor <- function(k, x, coefs, intercept) function(new) drop(k(new, x) %*% coefs) + intercept

Perceptron <- function(x, y, eta0 = 1, start = numeric(ncol(x) + 1), order = "cyclic", max_iter = 1000) {
  signed <- encode_signs(y) * cbind(1, x)
  coefficients <- start
  updates <- c()
  for (pass in seq_len(max_iter)) {
    previous_count <- length(updates)
    for (row in if (order == "random") sample(nrow(x)) else seq_len(nrow(x))) {
      if (Reduce(`+`, signed[row, ] * coefficients) <= 0) {
        coefficients <- coefficients + eta0 * signed[row, ]
        updates <- c(updates, row)
      }
    }
    if (length(updates) == previous_count) break
  }
  score_sd <- sd(x %*% coefficients[-1])
  list(intercept = coefficients[1], coef = coefficients[-1], n_iter = pass, updates = updates - 1,
       units = list(intercept = score_sd, coef = score_sd / apply(x, 2, sd)),
       predict = function(new) drop(cbind(1, new) %*% coefficients))
}

# e1071 with a very large cost finds the support vectors, whose margin equations give the exact solution.
MaxMarginClassifier <- function(x, y, kernel = "linear", gamma = 1, degree = 3) {
  k <- build_kernel(kernel, gamma, degree)
  support <- sort(e1071::svm(x, y, kernel = kernel, gamma = gamma, degree = degree, coef0 = 1,
                             cost = 1e9, tolerance = 1e-6, scale = FALSE)$index)
  points <- x[support, ]
  solution <- solve(rbind(cbind(k(points, points), 1), c(rep(1, length(support)), 0)),
                    c(encode_signs(y)[support], 0))
  coefs <- head(solution, -1)
  compute_scores <- build_predictor(k, points, coefs, tail(solution, 1))
  list(support = support - 1, dual_coef = coefs, intercept = tail(solution, 1), margin_width = 2 / sqrt(sum(abs(coefs))),
       units = list(intercept = sd(compute_scores(x))), predict = compute_scores)
}

SMOOTH_LOSSES <- list(
  logistic = function(m) list(log1p(exp(-m)), -plogis(-m), dlogis(m)),
  squared = function(m) list((1 - m)^2, -2 * (1 - m), rep(2, length(m))),
  squared_hinge = function(m) list(pmax(1 - m, 0)^2, -2 * pmax(1 - m, 0), 2 * (m < 1)),
  huberized_hinge = function(m) {
    list(ifelse(m < -1, -4 * m, pmax(1 - m, 0)^2), ifelse(m < -1, -4, -2 * pmax(1 - m, 0)), 2 * (abs(m) < 1))
  }
)

# The hinge loss is e1071's problem and the unpenalized logistic loss is glm's. The others solve
# their optimality conditions, slope + 2 alpha coef = 0 and sum(coef) = 0, by Newton's method.
PenalizedClassifier <- function(x, y, loss = "hinge", alpha = 0.5, kernel = "linear", gamma = 1, degree = 3) {
  k <- build_kernel(kernel, gamma, degree)
  gram <- k(x, x)
  s <- encode_signs(y)
  if (alpha == 0) {
    fit <- glm(y ~ x, family = binomial, control = list(epsilon = 1e-14))
    return(list(objective = deviance(fit) / 2, predict = function(new) drop(cbind(1, new) %*% coef(fit))))
  }
  coefs <- numeric(length(s))
  if (loss == "hinge") {
    m <- e1071::svm(x, y, kernel = kernel, gamma = gamma, degree = degree, coef0 = 1,
                    cost = 1 / (2 * alpha), tolerance = 1e-5, scale = FALSE)
    coefs[m$index] <- s[1] * m$coefs
    theta <- c(coefs, -s[1] * m$rho)
    evaluate_loss <- function(m) list(pmax(1 - m, 0))
  } else {
    theta <- c(coefs, 0)
    evaluate_loss <- SMOOTH_LOSSES[[loss]]
  }
  compute_margins <- function(theta) s * drop(cbind(gram, 1) %*% theta)
  compute_objective <- function(theta) {
    sum(evaluate_loss(compute_margins(theta))[[1]]) + alpha * drop(head(theta, -1) %*% gram %*% head(theta, -1))
  }
  for (iteration in seq_len(if (loss == "hinge") 0 else 30)) {
    derivatives <- evaluate_loss(compute_margins(theta))
    jacobian <- rbind(cbind(derivatives[[3]] * gram + diag(2 * alpha, length(s)), derivatives[[3]]), c(rep(1, length(s)), 0))
    step <- solve(jacobian, c(s * derivatives[[2]] + 2 * alpha * head(theta, -1), sum(head(theta, -1))))
    while (compute_objective(theta - step) > compute_objective(theta) + 1e-9) step <- step / 2
    theta <- theta - step
  }
  list(objective = compute_objective(theta), predict = build_predictor(k, x, head(theta, -1), tail(theta, 1)))
}

# Leave-one-out errors come from refitting without each row, not from the hat matrix.
KernelRidge <- function(x, y, alpha = 1, alphas = NULL, kernel = "linear", gamma = 1 / ncol(x), degree = 3,
                        fit_intercept = FALSE) {
  k <- build_kernel(kernel, gamma, degree)
  gram <- k(x, x)
  solve_system <- function(rows, alpha, target = y[rows]) {
    system <- gram[rows, rows] + diag(alpha, length(rows))
    if (!fit_intercept) return(rbind(solve(system, as.matrix(target)), 0))
    solve(rbind(cbind(system, 1), c(rep(1, length(rows)), 0)), rbind(as.matrix(target), 0))
  }
  all_rows <- seq_along(y)
  result <- list()
  if (is.character(alpha)) {
    compute_loo_residual <- function(row, alpha) y[row] - sum(c(gram[row, -row], 1) * solve_system(all_rows[-row], alpha))
    hat_matrices <- lapply(alphas, function(alpha) cbind(gram, 1) %*% solve_system(all_rows, alpha, diag(length(y))))
    result$loo_errors <- sapply(alphas, function(alpha) mean(sapply(all_rows, compute_loo_residual, alpha)^2))
    result$gcv_errors <- sapply(hat_matrices, function(hat) mean((y - hat %*% y)^2) / (1 - mean(diag(hat)))^2)
    alpha <- alphas[which.min(result[[paste0(alpha, "_errors")]])]
    result$units <- result # Each error is relative to itself, since they span orders of magnitude.
  }
  theta <- drop(solve_system(all_rows, alpha))
  c(result, list(alpha = alpha, dual_coef = head(theta, -1), predict = build_predictor(k, x, head(theta, -1), tail(theta, 1))))
}

# Return a function that fits a binary e1071 SVM and returns its score function for the second class.
SVC <- function(kernel = "radial", C = 1) {
  function(x, is_second) {
    m <- e1071::svm(x, factor(is_second), kernel = kernel, cost = C)
    function(new) {
      decision_values <- attr(predict(m, new, decision.values = TRUE), "decision.values")[, 1]
      if (is_second[1]) decision_values else -decision_values
    }
  }
}

OneVsOneClassifier <- function(x, y, estimator) {
  pairs <- combn(levels(y), 2)
  fits <- apply(pairs, 2, function(pair) estimator(x[y %in% pair, ], y[y %in% pair] == pair[2]))
  compute_scores <- function(new) sapply(fits, function(fit) fit(new))
  compute_votes <- function(new) {
    winners <- ifelse(t(compute_scores(new)) > 0, pairs[2, ], pairs[1, ])
    sapply(levels(y), function(level) colSums(winners == level))
  }
  list(scores = compute_scores(x), votes = compute_votes(x), units = list(scores = apply(compute_scores(x), 2, sd)),
       predict = function(new) levels(y)[max.col(compute_votes(new), "first")])
}

OneVsAllClassifier <- function(x, y, estimator) {
  fits <- lapply(levels(y), function(level) estimator(x, y == level))
  compute_scores <- function(new) sapply(fits, function(fit) fit(new))
  list(scores = compute_scores(x), units = list(scores = apply(compute_scores(x), 2, sd)),
       predict = function(new) levels(y)[max.col(compute_scores(new), "first")])
}

# Every monomial of a few columns, weighted by its coefficient in (1 + x.z)^degree.
PolynomialMap <- function(x, y, degree = 3) {
  powers <- as.matrix(expand.grid(rep(list(0:degree), ncol(x))))
  powers <- powers[rowSums(powers) <= degree, ]
  weights <- factorial(degree) / apply(factorial(cbind(powers, degree - rowSums(powers))), 1, prod)
  expand_features <- function(x) t(sqrt(weights) * apply(x, 1, function(row) apply(row^t(powers), 2, prod)))
  fit <- PenalizedClassifier(expand_features(x), y, loss = "logistic")
  list(n_features = nrow(powers), predict = function(new) fit$predict(expand_features(new)))
}

# The cross-validation error at given costs, from a separate e1071 fit for each cost and fold.
SVMPathCV <- function(x, y, kernel = "linear", gamma = 1, cv = 5) {
  fold <- rep_len(seq_len(cv), length(y))
  fit_predictor <- function(rows, cost) {
    PenalizedClassifier(x[rows, ], y[rows], alpha = 1 / (2 * cost), kernel = kernel, gamma = gamma)$predict
  }
  count_errors <- function(cost) {
    sum(sapply(seq_len(cv), function(k) sum(encode_signs(y)[fold == k] * fit_predictor(fold != k, cost)(x[fold == k, ]) < 0)))
  }
  list(cv_errors = sapply(10^seq(-0.5, 2, by = 0.25), count_errors) / length(y), predict = fit_predictor(TRUE, 1))
}
