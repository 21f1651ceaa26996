# The predictions and parameters of the tree package's models, for a sign-off.

sign_off_tree <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      values <- stats::predict(m, align_tree_rows(m, as.data.frame(rows)))
      classes <- attr(m, "ylevels")
      if (is.null(classes)) return(list(predictions = as.vector(values), units = list(predictions = measure_spread(m$y))))
      # R's type = "class" draws among tied classes, so both sides take the first.
      list(predictions = classes[max.col(values, "first")], probabilities = unname(values), units = list(probabilities = 1))
    },
    get_parameters = function(m, scope) list(node_weights = m$frame$n, node_deviances = m$frame$dev),
    list_classes = function(m) attr(m, "ylevels"),
    list_levels = function(m) Filter(length, attr(m, "xlevels"))
  )
}
