# The predictions and parameters of gbm's models, for a sign-off.

sign_off_gbm <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      predict_type <- function(type) {
        values <- stats::predict(m, as.data.frame(rows), m$n.trees, type = type)
        if (m$num.classes > 1) matrix(values, NROW(rows)) else as.vector(values)
      }
      link_unit <- measure_spread(m$fit)
      name <- m$distribution$name
      if (!name %in% c("bernoulli", "adaboost", "multinomial", "poisson")) {
        return(list(predictions = predict_type("link"), units = list(predictions = link_unit)))
      }
      response <- predict_type("response")
      list(
        predictions = response, link = predict_type("link"),
        units = list(link = link_unit, predictions = if (name == "poisson") response * link_unit else 1)
      )
    },
    get_parameters = function(m, scope) list(initial_value = m$initF, influence = unname(gbm::relative.influence(m, m$n.trees)),
                                                units = list(initial_value = measure_spread(m$fit))),
    list_classes = function(m) if (m$distribution$name %in% c("bernoulli", "adaboost", "huberized")) c("0", "1") else m$classes,
    get_terms = function(m) m$Terms,
    list_columns = function(m) m$var.names,
    list_levels = function(m) Filter(is.character, stats::setNames(m$var.levels, m$var.names)),
    count_training_rows = function(m) m$nTrain,
    keeps_incomplete_rows = TRUE
  )
}
