# The quantities of class's nearest-neighbour classifiers, and their tracing.

extract_neighbor_votes <- function(m, scope, is_detailed) {
  list(classes = as.character(m), class_levels = levels(m), vote_proportions = attr(m, "prob"))
}

# The result is the prediction itself, so the test rows are a variable of the call.
normalize_neighbor_arguments <- function(fit, arguments) {
  to_matrix <- function(rows) matrix(as.matrix(rows), NROW(rows))
  fit$can_predict <- FALSE
  fit$variables[c("x", "y")] <- list(to_matrix(arguments$train), to_plain_column(arguments$cl))
  arguments[c("train", "cl")] <- list(quote(x), quote(y))
  if (!is.null(test <- arguments$test)) {
    fit$variables$xtest <- to_matrix(if (is.null(dim(test))) t(test) else test)
    arguments$test <- quote(xtest)
  }
  arguments
}

register_package("class", lapply(c("knn", "knn.cv", "knn1"), function(name) {
  define_traced_function(name, "neighbor_votes", normalize_arguments = normalize_neighbor_arguments)
}))

sign_off_neighbor_votes <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      call <- scope$call
      if (identical(call[[1]], quote(knn.cv))) call[[1]] <- quote(knn)
      call$test <- rows
      set.seed(1)
      list(predictions = as.character(eval(call, scope, asNamespace("class"))))
    },
    get_model = function(value) list(classes = value),
    list_classes = function(m) levels(m$classes)
  )
}
