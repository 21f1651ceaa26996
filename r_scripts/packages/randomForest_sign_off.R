# The predictions and parameters of randomForest's models, for a sign-off.

sign_off_random_forest <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      if (is.null(m$forest) || m$type == "unsupervised") return(list())
      rows <- match_training_levels(m, rows, scope[["train"]] %||% scope[["x"]])
      set.seed(1)
      predictions <- to_plain_vector(stats::predict(m, rows))
      if (m$type == "classification") {
        probabilities <- matrix(stats::predict(m, rows, type = "prob"), NROW(rows))
        return(list(predictions = predictions, probabilities = probabilities, units = list(probabilities = 1)))
      }
      # predict applies the bias correction without centering.
      if (!is.null(m$coefs)) predictions <- predictions + (1 - m$coefs[2]) * mean(m$y)
      list(predictions = predictions, units = list(predictions = measure_spread(m$y)))
    },
    get_parameters = function(m, scope) list(impurity_importance = unname(m$importance[, ncol(m$importance)])),
    list_classes = function(m) m$classes,
    list_columns = function(m) rownames(m$importance),
    list_levels = function(m) Filter(is.character, m$forest$xlevels)
  )
}

# predict codes text and factors by the levels of the new rows, so give them the training levels.
match_training_levels <- function(m, rows, training) {
  if (!is.data.frame(rows)) return(rows)
  for (name in intersect(rownames(m$importance), names(rows))) {
    column <- if (is.data.frame(training)) training[[name]]
    if (is.character(column) && !is.null(m$terms)) column <- column[as.integer(names(m$y))]
    levels <- if (is.character(m$forest$xlevels[[name]])) m$forest$xlevels[[name]] else if (is.character(column) || is.factor(column)) levels(as.factor(column))
    if (length(levels)) rows[[name]] <- factor(as.character(rows[[name]]), levels, ordered = m$forest$ncat[[name]] == 1)
  }
  rows
}
