# The quantities of kernlab's models, references for its defects, and the tracing of `ksvm`.

extract_ksvm <- function(m, scope, is_detailed) {
  indices <- if (is.list(m@alphaindex)) m@alphaindex else list(m@alphaindex)
  is_regression <- endsWith(m@type, "svr")
  sigmoids <- if (!is_regression) Filter(length, m@prob.model)
  slopes <- vapply(sigmoids, `[[`, 0, "A")
  offsets <- vapply(sigmoids, `[[`, 0, "B")
  quantities <- c(
    list(
      SVindex = m@SVindex - 1, alphaindex = unlist(indices) - 1, pair_support_counts = lengths(indices),
      dual_coefficients = unlist(m@coef), dual_variables = unlist(m@alpha),
      support_vectors = unname(if (is.list(m@xmatrix)) do.call(rbind, m@xmatrix) else m@xmatrix),
      ymatrix = as.vector(m@ymatrix), prior = unname(unlist(m@prior)), b = m@b, obj = m@obj,
      kpar = if (is.function(m@kernelf)) unname(unlist(m@kernelf@kpar)),
      fitted = flatten_ksvm_values(m@fitted), training_error = m@error, cross = m@cross,
      probA = slopes, probB = offsets, laplace_width = if (is_regression) m@prob.model[[1]], printed = capture_print(m)
    ),
    if (has_test_rows(scope)) predict_ksvm_rows(m, scope, length(sigmoids) > 0)
  )
  # A classifier's margin is at 1, and that of novelty detection at b.
  decision_unit <- pmax(abs(m@b), if (is_regression) measure_spread(m@ymatrix) else if (is.list(m@alpha)) 1 else 0)
  units <- list(b = decision_unit, probA = pmax(1, abs(slopes)), probB = pmax(1, abs(offsets)), probabilities = 1, pkpd_probabilities = 1)
  quantities <- Filter(length, quantities)
  c(quantities, list(units = units[names(units) %in% names(quantities)]))
}

flatten_ksvm_values <- function(values) if (is.factor(values)) as.character(values) else as.double(values)

# A model of a kernel matrix is one of laplacedot(), as in the cases.
predict_ksvm_rows <- function(m, scope, has_probabilities) {
  new <- if (is.matrix(scope$new)) scope$new[stats::complete.cases(scope$new), , drop = FALSE] else scope$new
  if (!is.function(m@kernelf)) new <- kernlab::kernelMatrix(kernlab::laplacedot(), new, scope$x[m@SVindex, , drop = FALSE])
  predict_new <- function(...) unname(kernlab::predict(m, new, ...))
  # R cannot name the columns of the probabilities if a level has no rows.
  has_probabilities <- has_probabilities && m@nclass == length(m@lev)
  list(
    predictions = flatten_ksvm_values(predict_new()), decision_predictions = predict_new(type = "decision"),
    votes = if (is.list(m@alpha)) predict_new(type = "votes"),
    probabilities = if (has_probabilities) predict_new(type = "probabilities"),
    pkpd_probabilities = if (has_probabilities) predict_new(type = "probabilities", coupler = "pkpd")
  )
}

# Return the class probabilities by equation 17 of Wu, Lin and Weng (2004), as a least squares problem.
couple_ksvm_pairs <- function(m, new) {
  pairs <- utils::combn(m@nclass, 2)
  sigmoids <- do.call(rbind, lapply(m@prob.model, unlist))
  t(apply(kernlab::predict(m, new, type = "decision"), 1, function(decisions) {
    first_wins <- stats::plogis(sigmoids[, "A"] * decisions + sigmoids[, "B"])
    discrepancies <- matrix(0, ncol(pairs), m@nclass)
    discrepancies[cbind(seq_along(decisions), pairs[1, ])] <- 1 - first_wins
    discrepancies[cbind(seq_along(decisions), pairs[2, ])] <- -first_wins
    others <- qr.solve(discrepancies[, -1] - discrepancies[, 1], -discrepancies[, 1])
    c(1 - sum(others), others)
  }))
}

# Return the mean absolute residual on three folds, for a model of the single predictor `x`.
estimate_ksvm_laplace_width <- function(m, x) {
  x <- scale(x)
  order <- sample(length(x))
  folds <- lapply(1:3, function(start) order[seq(start, length(x), 3)])
  residuals <- unlist(lapply(1:3, function(index) {
    rows <- unlist(folds[-index])
    fit <- kernlab::ksvm(x[rows, ], m@ymatrix[rows], kernel = m@kernelf, scaled = FALSE)
    m@ymatrix[folds[[index]]] - kernlab::predict(fit, x[folds[[index]], ])
  }))
  mean(abs(residuals) * (abs(residuals) <= 5 * stats::sd(residuals))) * m@scaling$y.scale$`scaled:scale`
}

# Evaluate a call of ksvm in which a resampling fit that lacks a class has the weights of the other classes.
fit_ksvm_with_remaining_weights <- function(fit) {
  scope <- new.env(parent = asNamespace("kernlab"))
  scope$ksvm <- function(x, ...) {
    # A method with more parameters than its generic starts by defining the function that has them.
    method <- eval(body(methods::selectMethod("ksvm", class(x)[1]))[[2]][[3]])
    environment(method) <- scope
    if (!is.matrix(x)) return(method(x, ...))
    arguments <- list(x, ...)
    weights <- arguments$class.weights
    classes <- levels(arguments$y %||% arguments[[2]])
    if (is.null(scope$fitted_classes)) {
      scope$fitted_classes <- classes[table(arguments$y %||% arguments[[2]]) > 0]
    } else if (length(classes) < length(weights)) {
      # These are the weights that R gives to the sorted classes if a resampling fit has all of them.
      weights <- weights[names(weights) %in% scope$fitted_classes]
      sorted_names <- sort(names(weights))
      arguments$class.weights <- stats::setNames(weights[match(names(weights), sorted_names)], sorted_names)[classes]
    }
    do.call(method, arguments)
  }
  redirect_call(substitute(fit), scope$ksvm, parent.frame())
}

# The methods of the generic take the arguments, and only that of a formula builds a model frame.
specialize_ksvm <- function(definition, frame) {
  definition$uses_model_frame <- inherits(frame$x, "formula")
  definition$positional_dots <- if (definition$uses_model_frame) "data" else "y"
  definition$forwarded_parameters <- c(
    definition$positional_dots, "scaled", "type", "kernel", "kpar", "C", "nu", "epsilon", "prob.model",
    "class.weights", "cross", "fit", "cache", "tol", "shrinking", "subset", "na.action"
  )
  definition
}

normalize_ksvm_arguments <- function(fit, arguments) {
  kernel <- arguments[["kernel"]]
  if (is.list(arguments[["x"]]) && !is.data.frame(arguments$x)) stop_unsupported("pysml has no string kernels.")
  if (inherits(arguments[["x"]], "kernelMatrix")) {
    arguments$x <- matrix(as.double(arguments$x), nrow(arguments$x))
    arguments$kernel <- "matrix"
  }
  fit$can_predict <- !identical(arguments[["kernel"]], "matrix")
  constructor <- sub("kernel$", "dot", class(kernel)[1])
  if (constructor %in% package_registry$kernlab$function_values) {
    arguments$kernel <- as.call(c(as.name(constructor), lapply(kernel@kpar, unname)))
  }
  arguments
}

register_package(
  "kernlab",
  list(define_traced_function("ksvm", "ksvm", normalize_arguments = normalize_ksvm_arguments, formula_name = "x", specialize = specialize_ksvm)),
  function_values = paste0(c("rbf", "poly", "tanh", "vanilla", "laplace", "bessel", "anova", "spline"), "dot")
)

predict_ksvm_for_sign_off <- function(m, rows, with_errors, scope) {
  predictions <- kernlab::predict(m, rows)
  values <- list(predictions = flatten_ksvm_values(predictions))
  if (endsWith(m@type, "svr")) {
    spread <- measure_spread(m@ymatrix) * c(m@scaling$y.scale$`scaled:scale`, 1)[[1]]
    return(c(values, list(units = list(predictions = spread))))
  }
  values$decision_values <- unname(kernlab::predict(m, rows, type = "decision"))
  if (length(m@prob.model[[1]]) && m@nclass == length(m@lev)) {
    values$probabilities <- if (m@nclass > 3) couple_ksvm_pairs(m, rows) else unname(kernlab::predict(m, rows, type = "probabilities"))
  }
  c(values, list(units = list(probabilities = if (length(values$probabilities)) 1)))
}

sign_off_ksvm <- function() {
  define_predictor(
    predict_rows = predict_ksvm_for_sign_off,
    get_parameters = function(m, scope) list(support_rows = m@SVindex, b = m@b),
    list_classes = function(m) if (is.list(m@alpha)) as.character(m@lev),
    get_model = function(value) if (is.function(value@kernelf)) value,
    get_call = function(m) m@kcall,
    get_terms = function(m) m@terms,
    list_columns = function(m) colnames(if (is.list(m@xmatrix)) m@xmatrix[[1]] else m@xmatrix),
    list_levels = function(m) NULL
  )
}
