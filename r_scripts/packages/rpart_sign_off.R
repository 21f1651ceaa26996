# The predictions and parameters of rpart's models, for a sign-off.

sign_off_rpart <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      m <- drop_subtracted_levels(m)
      rows <- as.data.frame(rows)
      if (m$method != "class") {
        unit <- measure_spread(if (m$method == "anova" && !is.null(m$y)) m$y else m$frame$yval)
        return(list(predictions = as.vector(stats::predict(m, rows)), units = list(predictions = unit)))
      }
      # R cannot predict "prob" if the last levels of the response have no rows.
      class_count <- length(m$parms$prior)
      probabilities <- matrix(0, nrow(rows), length(attr(m, "ylevels")))
      probabilities[, seq_len(class_count)] <- matrix(stats::predict(m, rows, type = "matrix"), nrow(rows))[, 1 + class_count + seq_len(class_count)]
      list(predictions = as.character(stats::predict(m, rows, type = "class")), probabilities = probabilities, units = list(probabilities = 1))
    },
    get_parameters = function(m, scope) list(complexities = unname(m$cptable[, 1]), importance = unname(m$variable.importance)),
    list_classes = function(m) attr(m, "ylevels"),
    list_levels = function(m) attr(m, "xlevels"),
    keeps_incomplete_rows = TRUE
  )
}
