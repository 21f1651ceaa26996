# The quantities of the tree package's models, and the tracing of `tree`.

extract_tree <- function(m, scope, is_detailed) {
  frame <- m$frame
  # Pruning such a tree would corrupt R's memory.
  if (all(is.finite(frame$dev)) && any(find_childless_splits(frame))) stop("the tree has a split without children")
  frame <- (m <- remove_childless_splits(m))$frame
  has_classes <- !is.null(attr(m, "ylevels"))
  quantities <- list(
    node_numbers = as.double(rownames(frame)), split_variables = as.integer(frame$var) - 2, split_codes = c(frame$splits),
    node_weights = frame$n, node_deviances = frame$dev, node_values = as.double(frame$yval),
    node_probabilities = c(frame$yprob), where = unname(m$where)
  )
  # With zero weights or a text response, R's deviances can be NaN. It can then neither prune nor summarize the tree.
  if (all(is.finite(frame$dev))) {
    quantities <- c(quantities, list(printed = capture_print(m)), extract_tree_training_errors(m), extract_tree_pruning(m, scope))
  }
  if (has_test_rows(scope)) quantities <- c(quantities, extract_tree_predictions(m, as.data.frame(scope$new)))
  unit <- if (has_classes) 1 else measure_spread(m$y)
  in_response_units <- intersect(c("node_values", "residuals", "predictions"), names(quantities))
  c(quantities, list(units = sapply(in_response_units, function(name) unit, simplify = FALSE)))
}

extract_tree_training_errors <- function(m) {
  if (is.null(m$y) || is.null(m$weights)) return(list())
  list(
    printed_summary = capture_print(summary(m), "^Variables actually|^Number of terminal"),
    residuals = unname(stats::residuals(m, type = "usual")),
    node_errors = if (is.factor(m$y)) unname(tree::misclass.tree(m, detail = TRUE))
  )
}

extract_tree_predictions <- function(m, new) {
  rows <- align_tree_rows(m, new)
  quantities <- list(predicted_nodes = unname(stats::predict(m, rows, type = "where")), predictions = as.vector(stats::predict(m, rows)))
  if (is.null(attr(m, "ylevels"))) return(quantities)
  set.seed(1, kind = "Mersenne-Twister", sample.kind = "Rejection")
  c(quantities, list(
    predicted_classes = as.character(stats::predict(m, rows, type = "class")), runif_after_classes = stats::runif(1),
    split_predictions = if (all(m$frame$n %% 1 == 0)) c(stats::predict(m, rows, split = TRUE))
  ))
}

# A tree that keeps its model frame is also cross-validated.
extract_tree_pruning <- function(m, scope) {
  if (nrow(m$frame) == 1 || is.null(m$y) || is.null(m$weights)) return(list())
  prune <- if (is_reference_tree(m)) prune_reference_tree else tree::prune.tree
  new <- if (has_test_rows(scope)) align_tree_rows(m, as.data.frame(scope$new))
  has_response <- !is.null(new) && all(all.vars(m$terms[[2]]) %in% names(scope$new)) && !anyNA(eval(m$terms[[2]], as.data.frame(scope$new)))
  quantities <- list()
  for (method in c("deviance", if (is.factor(m$y)) "misclass")) {
    sequence <- prune(m, method = method)
    subtree <- prune(m, best = (sequence$size[1] + 1) %/% 2, method = method)
    values <- list(
      sizes = sequence$size, losses = sequence$dev, penalties = sequence$k[-1],
      subtree_nodes = as.double(rownames(subtree$frame))[subtree$where],
      test_losses = if (has_response) prune(m, newdata = new, method = method)$dev
    )
    if (!is.null(m$model) && length(m$y) >= 10 && all(m$weights > 0)) {
      set.seed(1, kind = "Mersenne-Twister", sample.kind = "Rejection")
      values$cv_losses <- (if (is_reference_tree(m)) cross_validate_reference_tree else cross_validate_any_tree)(m, K = 3, method = method)$dev
    }
    quantities[paste(method, names(values), sep = "_")] <- values
  }
  quantities
}

extract_tree_sequence <- function(m, scope, is_detailed) {
  list(sizes = m$size, losses = m$dev, penalties = pmax(m$k, 0), printed = capture_print(m))
}

normalize_tree_arguments <- function(fit, arguments) {
  if (is.data.frame(fit$frame$model)) stop_unsupported("pysml's tree does not take a model frame as `model`.")
  # These decide which quantities there are.
  for (name in intersect(c("model", "y"), names(fit$arguments$symbols))) arguments[[name]] <- fit$frame[[name]]
  arguments
}

register_package(
  "tree",
  list(define_traced_function("tree", "tree", uses_model_frame = TRUE, dots_functions = "tree.control",
                              normalize_arguments = normalize_tree_arguments, keeps_text = TRUE)),
  uses_contrasts = FALSE
)
