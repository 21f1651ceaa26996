# R code that avoids e1071's defects.

# Return svm, tune and tune.svm with pysml's scaling rule: constant columns are ignored, the dummies
# of a factor are never scaled, and the response is scaled unless `scale` is FALSE throughout.
build_corrected_e1071 <- function() {
  strip_backticks <- function(terms) sub("^`([^`]*)`$", "\\1", labels(terms))
  fit_svm <- function(...) {
    call <- sys.call()
    is_scaling <- is.null(call[["scale"]]) || any(eval(call[["scale"]], parent.frame()))
    fit_matrix <- function(...) fit_svm_with_corrected_scaling(..., is_scaling = is_scaling)
    patched <- patch_functions("e1071", "svm.formula", svm.default = fit_matrix, labels = strip_backticks)
    redirect_call(call, if (inherits(..1, "formula")) patched$svm.formula else fit_matrix, parent.frame())
  }
  as.list(patch_functions("e1071", c("tune", "tune.svm"), svm = fit_svm))
}

# svm.default is told to scale every column, and receives the centers and divisors to use.
fit_svm_with_corrected_scaling <- function(x, y = NULL, scale = TRUE, gamma = NULL, ..., is_scaling) {
  values <- as.matrix(x)
  rows <- seq_len(nrow(values))
  if (!is.null(list(...)[["subset"]])) rows <- rows[list(...)[["subset"]]]
  is_complete <- if (is.null(y)) stats::complete.cases(values) else stats::complete.cases(values, y)
  values <- unclass(values)[rows[is_complete[rows]], , drop = FALSE]
  is_scaled <- rep_len(scale, ncol(values))
  is_ignored <- is_scaled & apply(values, 2, function(column) all(column == column[1]))
  moments <- attributes(base::scale(values))
  centers <- ifelse(is_scaled, moments$`scaled:center`, 0)
  divisors <- ifelse(is_ignored, Inf, ifelse(is_scaled, moments$`scaled:scale`, 1))
  standardize_columns <- function(x) base::scale(x, centers, divisors)
  patched <- patch_functions("e1071", "svm.default", var = function(x) 1, scale_data_frame = standardize_columns,
                             table = count_classes)
  if (is.null(gamma)) gamma <- 1 / max(sum(!is_ignored), 1)
  model <- patched$svm.default(x, y, scale = is_scaling, gamma = gamma, ...)
  # The field `scaled` has to include every column for predict.svm.
  model$standardized <- unname(is_scaled & !is_ignored & is_scaling)
  model
}

# The inverse class weights allow for a class that has no rows.
fit_svm_with_empty_classes <- function(...) {
  patched <- patch_functions("e1071", c("svm.formula", "svm.default"), table = count_classes)
  redirect_call(sys.call(), if (inherits(..1, "formula")) patched$svm.formula else patched$svm.default, parent.frame())
}

# It replaces `table` in svm.default, whose variable `lev` holds the levels.
count_classes <- function(y) pmax(tabulate(y, length(parent.frame()$lev)), 1)

# For tune: one prediction for each response that it is compared with.
predict_aligned_rows <- function(m, rows) {
  if (is.null(m$terms)) return(predict_all_rows(m, rows)$predictions)
  is_complete <- stats::complete.cases(stats::model.frame(m$terms, rows, na.action = stats::na.pass))
  to_plain_vector(stats::predict(m, rows[is_complete, all.vars(m$terms)]))
}

compute_error_without_na <- function(y, predicted) {
  if (is.numeric(y)) return(compute_mean_without_na((y - predicted)^2))
  is_correct <- stats::na.omit(as.character(y) == predicted)
  1 - sum(is_correct) / length(is_correct) # This is tune's rounding, which decides ties.
}

compute_mean_without_na <- function(x) mean(x, na.rm = TRUE)

compute_sd_without_na <- function(x) stats::sd(x, na.rm = TRUE)
