# The predictions and parameters that a sign-off compares. Each package defines
# sign_off_<model_type>(), the twin of a Python `Predictor`, with define_predictor.

GRID_ROW_COUNT <- 20

# predict_rows(m, rows, with_errors, scope): by kind, the predictions for `rows`, and their `units`.
# get_parameters(m, scope): by name, the fitted parameters, and their `units`. A saved model has no scope.
# list_classes: a classifier's classes. Of two, the second one has the higher score.
# get_model: the part of the call's value that predicts, or NULL.
# extract_with(extract, value): calls the package's extractor on the call's value.
# get_call, get_terms, list_columns, list_levels: the input of a saved model. The third is for one without terms.
# count_training_rows: the number of leading rows that are fitted, if the others are held out.
# keeps_incomplete_rows: whether rows with a missing predictor are fitted and predicted.
define_predictor <- function(predict_rows, get_parameters = function(m, scope) list(), list_classes = function(m) NULL,
                             get_model = identity, get_terms = function(m) m$terms, list_columns = function(m) NULL,
                             list_levels = function(m) m$xlevels, count_training_rows = function(m) Inf,
                             keeps_incomplete_rows = FALSE, extract_with = function(extract, value) extract(value),
                             get_call = function(m) m$call) {
  as.list(environment())
}

get_predictor <- function(model_type) get(paste0("sign_off_", model_type))()

# Return the standard deviation of `values`, or NA, the default unit, if they are absent or constant.
measure_spread <- function(values) {
  values <- as.double(values)[is.finite(values)]
  if (length(values) > 1 && stats::sd(values) > 1e-12 * max(abs(values))) stats::sd(values) else NA_real_
}

# Return the quantities of a model with a link function, from its linear predictor `eta`.
describe_link_predictions <- function(m, eta, standard_errors = NULL) {
  family <- stats::family(m)
  eta <- as.vector(eta)
  y <- if (!is.null(m$y)) m$y else if (!is.null(m$fitted.values)) m$fitted.values + c(m$residuals, 0)[seq_along(m$fitted.values)]
  is_identity <- family$link == "identity"
  link_unit <- measure_spread(if (is_identity) y else c(m$linear.predictors, m$additive.predictors))
  list(
    predictions = family$linkinv(eta), link = if (!is_identity) eta, standard_errors = as.vector(standard_errors),
    # Far from the mean, the inverse link magnifies a difference that is small on the link's scale.
    units = list(
      predictions = pmax(measure_spread(y), link_unit * abs(family$mu.eta(eta)), na.rm = TRUE), link = link_unit,
      standard_errors = if (!is.null(standard_errors)) pmax(link_unit, as.vector(standard_errors), na.rm = TRUE)
    )
  )
}

predict_with_link <- function(m, rows, with_errors, scope) {
  prediction <- stats::predict(m, rows, se.fit = with_errors)
  if (with_errors) describe_link_predictions(m, prediction$fit, prediction$se.fit) else describe_link_predictions(m, prediction)
}

list_binomial_classes <- function(m) {
  if (!stats::family(m)$family %in% c("binomial", "quasibinomial")) return(NULL)
  y <- m$model[[1]]
  if (is.factor(y)) (if (nlevels(y) == 2) levels(y)) else if (NCOL(y) <= 1 && all(y %in% 0:1)) c("0", "1")
}

describe_coefficients <- function(m, indices = seq_along(m$coefficients)) {
  errors <- tryCatch(unname(sqrt(diag(stats::vcov(m))))[indices], error = function(error) NULL)
  coefficients <- unname(m$coefficients)[indices]
  # The standard errors of a perfect fit are rounding errors, and no unit.
  units <- if (!is.null(errors)) pmax(errors, 1e-6 * abs(coefficients))
  list(coefficients = coefficients, coefficient_errors = errors, units = list(coefficients = units, coefficient_errors = units))
}

# Return the predictions for each of `tables` as quantities, such as new_predictions.
predict_tables <- function(predictor, model, tables, parts_with_errors, scope = list()) {
  quantities <- list()
  for (part in names(tables)) {
    values <- predictor$predict_rows(model, tables[[part]], part %in% parts_with_errors, scope)
    add_prefix <- function(items) stats::setNames(items, sprintf("%s_%s", part, names(items)))
    units <- add_prefix(as.list(values$units))
    quantities <- merge_quantities(quantities, c(add_prefix(values[names(values) != "units"]), list(units = units)))
  }
  merge_quantities(quantities, list(auxiliary = list(sign_off_classes = predictor$list_classes(model))))
}

merge_quantities <- function(quantities, others) {
  for (name in names(others)) {
    value <- others[[name]]
    if (name %in% c("units", "auxiliary")) {
      value <- value[lengths(value) > 0]
      value <- c(quantities[[name]][setdiff(names(quantities[[name]]), names(value))], value)
    }
    if (length(value)) quantities[[name]] <- value
  }
  quantities
}

extract_package_quantities <- function(model_type, value, scope, is_detailed) {
  if (is_detailed) scope$grid <- utils::head(scope$new, GRID_ROW_COUNT)
  get_predictor(model_type)$extract_with(function(value) extract_quantities(model_type, value, scope, is_detailed), value)
}

# R may recompute these terms from the rows that it predicts, so they need all rows of the table.
has_batch_terms <- function(call) any(c("cut", "scale") %in% all.names(Find(is_formula_code, as.list(call))))

take_quantity_rows <- function(quantities, rows, row_count) {
  take <- function(values) if (is.atomic(values) && NROW(values) == row_count) take_rows(values, rows) else values
  replace(lapply(quantities, take), "units", list(lapply(quantities$units, take)))
}

# Return the predictions of a fit for its training and held-out rows. `code` is the traced call.
extract_fit_predictions <- function(model_type, value, scope, training_rows, has_newdata, code) {
  predictor <- get_predictor(model_type)
  model <- predictor$get_model(value)
  if (is.null(model)) return(list())
  scope$call <- str2lang(code)
  table <- scope[["train"]] %||% scope$x
  predict_rows <- function(rows) predict_tables(predictor, model, list(training = rows), "new", scope)
  all_rows <- if (has_batch_terms(scope$call)) capture_conditions(predict_rows(table))$value
  predictions <- if (NROW(all_rows$training_predictions) == NROW(table)) {
    take_quantity_rows(all_rows, training_rows, NROW(table))
  } else {
    predict_rows(take_rows(table, training_rows))
  }
  if (has_newdata) predictions <- merge_quantities(predictions, predict_tables(predictor, model, scope["new"], "new", scope))
  parameters <- predictor$get_parameters(model, scope)
  merge_quantities(predictions, list(auxiliary = list(sign_off_parameters = parameters[names(parameters) != "units" & lengths(parameters) > 0])))
}

# Run a perturbed or rewritten form of the traced `call`, as run_fit does.
run_sign_off_fit <- function(model_type, is_detailed, training_rows, has_newdata, call, code, variables, ...) {
  user_fit$variables_by_code <- replace(as.list(user_fit$variables_by_code), code, list(variables))
  run_fit(model_type = model_type, code = code, variables = variables, ..., extract = function(model, scope) merge_quantities(
    extract_package_quantities(model_type, model, scope, is_detailed),
    extract_fit_predictions(model_type, model, scope, training_rows, has_newdata, call)
  ))
}

# Return the path of a file with `value`. A file transfers large vectors faster than the bridge.
save_for_transfer <- function(value) {
  path <- tempfile(fileext = ".rds")
  saveRDS(value[lengths(value) > 0], path, compress = FALSE)
  path
}
