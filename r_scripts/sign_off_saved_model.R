# R's own loading of a saved model, and its predictions for the user's tables.

saved_model <- new.env()

# Return the first class of each model in `path`, by its name. Elements of a list are "list$element".
list_saved_models <- function(path, supported_classes) {
  content <- read_saved_objects(path)
  is_model <- function(value) (is.list(value) || isS4(value)) && is.object(value) && !is.data.frame(value)
  find_models <- function(value, name) {
    models <- if (is_model(value)) stats::setNames(list(value), name)
    if (!is.list(value) || is.data.frame(value) || class(value)[1] %in% supported_classes) return(models)
    elements <- Filter(is_model, unclass(value)[nzchar(names(value))])
    c(models, stats::setNames(elements, sprintf("%s%s", if (nzchar(name)) paste0(name, "$") else "", names(elements))))
  }
  is_workspace <- is_workspace_file(path)
  roots <- if (is_workspace) content else stats::setNames(list(content), "")
  saved_model$candidates <- do.call(c, unname(Map(find_models, roots, names(roots))))
  list(
    names = as.character(names(saved_model$candidates)), is_workspace = is_workspace,
    classes = vapply(saved_model$candidates, function(model) class(model)[1], "")
  )
}

# Select the model at `index`, and return its call and the columns that it uses.
select_saved_model <- function(index, package, model_type) {
  predictor <- get_predictor(model_type)
  saved_model$model <- model <- saved_model$candidates[[index]]
  terms <- predictor$get_terms(model)
  attach_model_packages(package, terms)
  saved_model$formula <- if (is.null(terms)) {
    call("~", Reduce(function(a, b) call("+", a, b), lapply(predictor$list_columns(model), as.name)))
  } else {
    as.call(as.list(unclass(terms)))
  }
  saved_model$env <- environment(terms) %||% globalenv()
  is_constant <- function(name) is.atomic(value <- get0(name, saved_model$env)) && length(value) == 1
  formula <- saved_model$formula
  columns <- Filter(Negate(is_constant), all.vars(formula[[length(formula)]]))
  list(
    call = deparse1(predictor$get_call(model)), has_terms = !is.null(terms), predictors = as.character(columns),
    columns = union(all.vars(formula), all.vars(predictor$get_call(model)$offset)),
    factors = intersect(as.character(names(predictor$list_levels(model))), columns)
  )
}

# Return the rows of each table, and the quantities of the selected model or R's error.
predict_saved_model <- function(model_type, columns = NULL) {
  predictor <- get_predictor(model_type)
  model <- saved_model$model
  known_levels <- predictor$list_levels(model)
  tables <- usage <- list()
  for (role in intersect(c("train", "new"), ls(user_tables))) {
    part <- if (role == "train") "training" else "new"
    table <- conform_factor_levels(user_tables[[role]], known_levels)
    values <- evaluate_on_rows(list_predictor_code(saved_model$formula, NULL), table, saved_model$env)
    response <- evaluate_response(saved_model$formula, table, saved_model$env)
    if (!is.null(columns)) table <- table[columns]
    can_predict <- function(row) predicts_row(predictor, model, take_rows(table, row))
    reasons <- describe_unpredictable_rows(values, nrow(table), known_levels, predictor$keeps_incomplete_rows, can_predict)
    tables[[part]] <- drop_unseen_levels(take_rows(table, list_predictable_rows(reasons)), known_levels)
    usage[[part]] <- describe_row_usage(reasons, response)
  }
  outcome <- capture_conditions(merge_quantities(
    predict_tables(predictor, model, tables, names(tables)),
    c(predictor$get_parameters(model, NULL), list(next_runif = get_first_uniform()))
  ))
  save_for_transfer(c(outcome, usage))
}
