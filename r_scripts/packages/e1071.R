# The quantities of e1071's models, and the tracing of its fitting functions.

extract_svm <- function(m, scope, is_detailed) {
  test <- if (has_test_rows(scope)) predict_all_rows(m, scope$new, m$compprob && m$type < 2)
  quantities <- list(
    index = list_fitted_rows(m, scope, is_detailed)[m$index] - 1, coefs = unname(m$coefs), rho = m$rho,
    nSV = m$nSV, labels = m$labels, fitted = to_plain_vector(m$fitted), probA = m$probA, probB = m$probB, sigma = m$sigma,
    accuracies = m$accuracies, tot_accuracy = m$tot.accuracy, MSE = m$MSE, tot_MSE = c(m$tot.MSE),
    predictions = test$predictions, decision_predictions = unname(test$decision_values),
    probabilities = unname(test$probabilities), most_probable = test$most_probable
  )
  units <- compute_svm_units(m, if (is.null(m$decision.values)) test$decision_values else m$decision.values)
  if (is_detailed) {
    vectors <- if (m$sparse) SparseM::as.matrix(m$SV) else m$SV
    quantities <- c(quantities, list(
      gamma = m$gamma, scaled = m$scaled, SV = vectors, residuals = if (m$type > 2) m$residuals,
      decision_values = m$decision.values, pairs = colnames(m$decision.values), coef = if (m$kernel == 0 && m$nclasses == 2) coef(m),
      scorrcoeff = m$scorrcoeff, summary = capture_print(summary(m), "^Parameters"),
      grid = predict_all_rows(m, scope$grid)$predictions
    ))
    units$SV <- unname(apply(vectors, 2, stats::sd))
    units$coef <- units$rho[1] / c(1, units$SV)
  }
  c(quantities, list(units = units[names(units) %in% names(Filter(length, quantities))]))
}

# `decision_values` has a column for each decision function, or is NULL.
compute_svm_units <- function(m, decision_values) {
  pair_indices <- index_class_pairs(m)
  magnitudes <- split(abs(m$coefs), factor(pair_indices, seq_along(m$rho)))
  # Decision values that vary by less than this are rounding errors of the terms that they sum.
  noise_levels <- 1e-6 * (vapply(magnitudes, sum, 0) * compute_kernel_bound(m) + abs(m$rho))
  decision_units <- unname(pmax(compute_decision_spread(m, decision_values), noise_levels, na.rm = TRUE))
  response_unit <- if (m$type > 2) decision_units * c(m$y.scale$`scaled:scale`, 1)[[1]]
  Filter(length, c(
    sapply(c("rho", "decision_values", "decision_predictions"), function(name) decision_units, simplify = FALSE),
    sapply(c("fitted", "residuals", "predictions", "grid"), function(name) response_unit, simplify = FALSE),
    list(
      coefs = if (m$nclasses > 2) array(vapply(magnitudes, max, 0, 0)[pair_indices], dim(m$coefs)),
      # One unit of the log odds, unless the sigmoid's two terms are larger and cancel.
      probA = pmax(1 / pmax(decision_units, abs(m$rho)), abs(as.double(m$probA))), probB = pmax(1, abs(as.double(m$probB))),
      probabilities = 1, scorrcoeff = 1, MSE = c(m$tot.MSE)
    )
  ))
}

# Return the standard deviation of a regression's response in the model's scale, or else that of
# each decision function.
compute_decision_spread <- function(m, decision_values) {
  if (!is.null(m$y.scale)) return(1)
  if (m$type > 2 && !is.null(m$residuals)) return(stats::sd(m$fitted + m$residuals))
  if (is.null(decision_values)) abs(m$rho) else apply(decision_values, 2, stats::sd, na.rm = TRUE)
}

# Return the index of the decision function that each entry of m$coefs belongs to.
index_class_pairs <- function(m) {
  if (m$nclasses <= 2) return(rep(1, m$tot.nSV))
  indices <- diag(0, m$nclasses)
  indices[lower.tri(indices)] <- seq_along(m$rho)
  by_class <- matrix((indices + t(indices))[!diag(m$nclasses)], m$nclasses, byrow = TRUE)
  c(by_class[rep(seq_len(m$nclasses), m$nSV), ])
}

# Return an upper bound on the magnitude of the kernel between two support vectors.
compute_kernel_bound <- function(m) {
  if (m$kernel > 1) return(1)
  squared_norms <- if (m$sparse) rowsum(m$SV@ra^2, rep(seq_len(m$tot.nSV), diff(m$SV@ia))) else rowSums(m$SV^2)
  if (m$kernel == 0) max(squared_norms) else (m$gamma * max(squared_norms) + abs(m$coef0))^m$degree
}

extract_tune <- function(tuning, scope, is_detailed) {
  errors <- tuning$performances$error
  quantities <- c(
    list(
      errors = errors, dispersions = tuning$performances$dispersion,
      best_performance = tuning$best.performance, best_row = as.integer(rownames(tuning$best.parameters)) - 1
    ),
    if (is_detailed) list(
      train_ind = unlist(tuning$train.ind, use.names = FALSE) - 1,
      tuning_summary = capture_print(summary(tuning), use_fancy_quotes = TRUE)
    ),
    if (!is.null(tuning$best.model)) extract_svm(tuning$best.model, scope, is_detailed)
  )
  quantities$units <- c(quantities[["units"]], Filter(length, list(errors = errors, dispersions = errors)))
  quantities
}

extract_svm_predictions <- function(value, scope, is_detailed) list(value = value, units = list(value = stats::sd(value)))

# Return the indices, in the original data, of the rows that m$index refers to. A recorded case has
# its subset in the call, and a traced fit in `scope`.
list_fitted_rows <- function(m, scope, has_subset_in_call) {
  rows <- scope[["subset"]]
  if (is.null(rows)) rows <- seq_len(NROW(if (is.null(scope[["train"]])) scope[["x"]] else scope$train))
  if (has_subset_in_call && !is.null(m$call$subset)) rows <- rows[eval(m$call$subset, scope$train, scope)]
  is_defined <- scope[["is_subset_defined"]]
  if (!is.null(is_defined)) rows <- replace(rep(NA, length(is_defined)), is_defined, rows)
  if (length(m$na.action)) return(rows[-m$na.action])
  # Without a response, svm does not store which rows of a matrix it omitted.
  if (is.null(m$terms) && !m$sparse) rows[stats::complete.cases(scope[["x"]])[rows]] else rows
}

# predict.svm omits incomplete rows, which are NA here.
predict_all_rows <- function(m, newdata, with_probabilities = FALSE) {
  if (!is.null(m$terms)) newdata <- newdata[all.vars(delete.response(m$terms))]
  is_complete <- if (m$sparse) rep(TRUE, nrow(newdata)) else complete.cases(newdata)
  indices <- ifelse(is_complete, cumsum(is_complete), NA)
  fit <- predict(m, newdata, decision.values = TRUE)
  result <- list(
    predictions = to_plain_vector(fit)[indices], decision_values = attr(fit, "decision.values")[indices, , drop = FALSE]
  )
  if (with_probabilities) {
    fit <- predict(m, newdata, probability = TRUE)
    result$probabilities <- attr(fit, "probabilities")[indices, , drop = FALSE]
    result$most_probable <- to_plain_vector(fit)[indices]
  }
  result
}

# svm passes these to C, which reads only their first elements.
normalize_svm_arguments <- function(fit, arguments) {
  is_scalar <- names(arguments) %in% c("cost", "gamma", "degree", "coef0", "nu", "epsilon")
  arguments[is_scalar] <- lapply(arguments[is_scalar], function(value) {
    # svm converts these with as.double(), which accepts text and a cell of a data frame.
    if (is.list(value) && !is.data.frame(value)) value else as.double(value[1])
  })
  arguments
}

normalize_tuning_arguments <- function(fit, arguments) {
  method <- arguments[["METHOD"]]
  if (!is.null(method)) {
    if (!identical(method, "svm") && !identical(method, e1071::svm)) stop_unsupported("Only the tuning of svm is replayed.")
    arguments$METHOD <- quote(svm)
  }
  x_name <- intersect(c("train.x", "x"), names(arguments))
  if (inherits(arguments[[x_name]], "formula")) {
    fit$formula <- arguments[[x_name]]
    fit$source <- list(data = arguments[["data"]], env = environment(fit$formula))
    arguments[c(x_name, "data")] <- build_formula_arguments(fit)[c("formula", "data")]
  }
  if (fit$definition$name == "tune.svm") {
    is_range <- names(arguments) %in% fit$definition$parameters & vapply(arguments, is.numeric, NA)
    is_range <- is_range & !names(arguments) %in% c("x", "y", "class.weights")
    arguments[is_range] <- lapply(arguments[is_range], as.list)
  }
  if (!is.null(arguments[["tunecontrol"]])) {
    changed <- select_changed_settings(arguments$tunecontrol, e1071::tune.control())
    arguments$tunecontrol <- as.call(c(quote(tune.control), lapply(changed, build_literal, "tunecontrol")))
  }
  normalize_svm_arguments(fit, arguments)
}

register_package("e1071", list(
  define_traced_function("svm.formula", "svm", "svm", uses_model_frame = TRUE, dots_functions = "svm.default",
                         normalize_arguments = normalize_svm_arguments),
  define_traced_function("svm.default", "svm", "svm", normalize_arguments = normalize_svm_arguments),
  # best.svm and best.tune forward to these two.
  define_traced_function("tune", "tune", dots_functions = "svm.default",
                         normalize_arguments = normalize_tuning_arguments, is_called_by_packages = TRUE),
  define_traced_function("tune.svm", "tune", dots_functions = c("tune", "svm.default"),
                         normalize_arguments = normalize_tuning_arguments, is_called_by_packages = TRUE)
))
