# R code that avoids the defects of rpart.

# Evaluate the call `fit` with a `minbucket` of at least 1, and keep its predictors.
refit_rpart <- function(fit, call = substitute(fit), caller = parent.frame()) {
  call <- match.call(rpart::rpart, call)
  is_setting <- names(call) %in% names(formals(rpart::rpart.control))
  settings <- if (is.null(call$control)) lapply(call[is_setting], eval, caller) else eval(call$control, caller)
  control <- do.call(rpart::rpart.control, as.list(settings))
  control$minbucket <- max(control$minbucket, 1)
  call <- call[!is_setting]
  call[c("control", "x")] <- list(control, TRUE)
  eval(call, caller)
}

# Return `m` without the levels of variables that its formula subtracts, which predict would check.
drop_subtracted_levels <- function(m) {
  xlevels <- attr(m, "xlevels")
  attr(m, "xlevels") <- xlevels[names(xlevels) %in% names(m$ordered)]
  m
}

# Return the call of `m` with weights whose sums are exact. They change in their last digits.
round_weights <- function(m) {
  unit <- 2^(ceiling(log2(max(m$wt) * length(m$wt))) - 52)
  m$call$weights <- bquote(ceiling((.(m$call$weights)) / .(unit)) * .(unit))
  m$call
}

# Evaluate the call `fit`, and compute its cross-validated errors and its probabilities again.
correct_rpart <- function(fit) {
  if (!exists(".Random.seed", globalenv())) stats::runif(1)
  random_state <- get(".Random.seed", globalenv())
  m <- refit_rpart(call = substitute(fit), caller = parent.frame())
  if (m$method == "class" && m$parms$split == 2 && !is.null(m$call$weights)) {
    assign(".Random.seed", random_state, globalenv())
    m <- eval(round_weights(m), parent.frame())
  }
  if (m$method == "class") {
    class_count <- length(m$parms$prior)
    totals <- m$frame$yval2[1, 1 + seq_len(class_count)]
    joint <- sweep(m$frame$yval2[, 1 + seq_len(class_count), drop = FALSE], 2, ifelse(totals > 0, c(m$parms$prior) / totals, 0), "*")
    m$frame$yval2[, 1 + class_count + seq_len(class_count)] <- joint / rowSums(joint)
  }
  if (ncol(m$cptable) == 3 || m$frame$dev[1] == 0) return(m)
  assign(".Random.seed", random_state, globalenv())
  errors <- compute_held_out_errors(m, eval(m$call$cost, parent.frame()))
  errors[m$wt == 0, ] <- 0
  risks <- colSums(m$wt * errors)
  m$cptable[, 4:5] <- cbind(risks, sqrt(pmax(colSums(m$wt * errors^2) - risks^2 / sum(m$wt), 0))) / m$frame$dev[1]
  m
}

# Return each row's error at each row of the complexity table, from the predictions of xpred.rpart.
# That function reads the number of complexities from the latest fit, which must be `m`.
compute_held_out_errors <- function(m, cost) {
  cp <- m$cptable[, 1]
  thresholds <- if (length(cp) == 1) Inf else suppressWarnings(c(10 * cp[1], sqrt(cp[-1] * cp[-length(cp)])))
  m$call$costs <- cost
  predictions <- rpart::xpred.rpart(m, m$control$xval, thresholds)
  if (m$method == "anova") return((as.double(m$y) - predictions)^2)
  if (m$method == "class") {
    frequencies <- m$frame$yval2[1, 1 + m$y] / sum(m$wt)
    return(c(m$parms$prior)[m$y] / frequencies * matrix(m$parms$loss[cbind(m$y, c(predictions))], length(m$y)))
  }
  events <- m$y[, 2]
  expected <- predictions * m$y[, 1]
  if (m$parms[["method"]] == 2) return((sqrt(events) - sqrt(expected))^2)
  2 * (expected - events + ifelse(array(events > 0, dim(expected)), events * log(events / expected), 0))
}
