# The quantities of MASS's discriminant analyses, and the tracing of `lda` and `qda`.

extract_discriminant <- function(m, scope, is_detailed) {
  if (!is.object(m)) return(c(describe_classification(m), list(units = list(predictions = 1))))
  quantities <- list(prior = unname(m$prior), group_sizes = unname(m$counts), group_means = unname(m$means))
  spreads <- measure_discriminant_spreads(m)
  units <- list(predictions = 1, log_determinants = 1, discriminant_scores = 1)
  units$group_means <- pmax(abs(unname(m$means)), rep(spreads, each = nrow(m$means)))
  is_linear <- inherits(m, "lda")
  scaling <- if (is_linear) unname(m$scaling) else matrix(m$scaling, ncol(m$means))
  # Rounding can decide a sign. As a separate quantity, it then does not loosen the comparison of the others.
  quantities$signs <- signs <- find_leading_signs(scaling)
  quantities$scaling <- sweep(scaling, 2, signs, "*")
  # Ill-conditioning excuses only a difference below 0.1 units, and a changed sign is one of 2.
  units$signs <- 100
  units$scaling <- matrix(apply(abs(scaling), 1, max), nrow(scaling), ncol(scaling))
  quantities[c("singular_values", "log_determinants")] <- list(m$svd, m$ldet)
  if (is_detailed) quantities$printed <- capture_print(m, "^Prior")
  if (has_test_rows(scope)) {
    set.seed(1)
    prediction <- suppressWarnings(stats::predict(m, scope$new))
    quantities <- c(quantities, describe_classification(prediction, signs), list(runif_after_prediction = stats::runif(1)))
    if (is_linear) units$discriminant_scores <- pmax(abs(quantities$discriminant_scores), 1)
  }
  c(quantities, list(units = units))
}

describe_classification <- function(result, signs = 1) {
  list(
    classes = as.character(result$class), class_levels = levels(result$class), predictions = unname(result$posterior),
    discriminant_scores = if (!is.null(result[["x"]])) unname(sweep(result$x, 2, signs, "*"))
  )
}

# Return the spread of each variable's group means, as the unit of a mean that is close to 0.
measure_discriminant_spreads <- function(m) unname(apply(m$means, 2, function(means) diff(range(means))))

# Return the sign of each column's first entry that is not negligible in its row.
find_leading_signs <- function(scaling) {
  apply(scaling / apply(abs(scaling), 1, max), 2, function(column) sign(c(column[which(abs(column) > 1e-4)], 1)[1]))
}

# Evaluate a call with CV = TRUE, in which each row's densities are scaled separately. In lda, a row
# gets NaN if its leverage within groups is 1, so that the covariance is singular without it.
correct_cross_validation <- function(cross_validation) {
  call <- substitute(cross_validation)
  name <- as.character(call[[1]])
  scope <- new.env(parent = asNamespace("MASS"))
  scope$min <- function(values, ...) {
    if (!is.matrix(values)) return(base::min(values, ...))
    fit <- parent.frame()
    leverages <- if (name == "lda") stats::hat(cbind(outer(fit$g, unique(fit$g), "=="), fit$x)) else 0
    replace(apply(values, 1, base::min), leverages > 1 - 1e-10, NaN)
  }
  for (method in paste0(name, c(".formula", ".matrix", ".default"))) {
    scope[[method]] <- `environment<-`(asNamespace("MASS")[[method]], scope)
  }
  x <- eval(call[[2]], parent.frame())
  call[[1]] <- scope[[paste0(name, if (inherits(x, "formula")) ".formula" else ".matrix")]]
  eval(call, parent.frame())
}

normalize_discriminant_arguments <- function(fit, arguments) {
  dots <- eval(quote(list(...)), fit$frame)
  unnamed <- if (is.null(names(dots))) dots else dots[!nzchar(names(dots))]
  if (!fit$definition$uses_model_frame) {
    has_grouping <- "grouping" %in% names(arguments)
    fit$variables$y <- to_plain_column(if (has_grouping) arguments$grouping else unnamed[[1]])
    if (!has_grouping) unnamed <- unnamed[-1]
    arguments$grouping <- quote(y)
  }
  if (length(unnamed)) stop_unsupported("Only an argument with a name is replayed after the data.")
  if (!is.null(arguments$method) && !any(startsWith(c("moment", "mle"), arguments$method))) {
    stop_unsupported("pysml has no robust discriminant analysis.")
  }
  arguments[names(arguments) != "nu"]
}

define_discriminant_functions <- function(name) {
  lapply(c("formula", "matrix", "data.frame"), function(form) {
    define_traced_function(paste0(name, ".", form), "discriminant", name, uses_model_frame = form == "formula",
                           dots_functions = paste0(name, ".default"), normalize_arguments = normalize_discriminant_arguments)
  })
}

register_package("MASS", c(define_discriminant_functions("lda"), define_discriminant_functions("qda")))

sign_off_discriminant <- function() {
  define_predictor(
    predict_rows = function(m, rows, with_errors, scope) {
      set.seed(1)
      prediction <- stats::predict(m, rows)
      list(predictions = as.character(prediction$class), probabilities = unname(prediction$posterior), units = list(probabilities = 1))
    },
    get_parameters = function(m, scope) list(prior = unname(m$prior)),
    list_classes = function(m) names(m$prior),
    get_model = function(value) if (is.object(value)) value,
    list_columns = function(m) rownames(m$scaling)
  )
}
