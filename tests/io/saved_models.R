# Rows with every type of predictor and response.
generate_model_data <- function(seed, row_count) {
  set.seed(seed)
  draw <- function(values) sample(rep_len(values, row_count))
  d <- data.frame(
    x = rnorm(row_count), z = runif(row_count, 1, 9), k = draw(c(1, 2, 1e5)),
    g = factor(draw(c("low", "mid", "high")), c("mid", "low", "high")),
    o = factor(draw(c("S", "M", "L", "XL")), c("S", "M", "L", "XL"), ordered = TRUE),
    flag = draw(c(TRUE, FALSE)), text = draw(c("b", "A", "c")),
    day = as.Date("2020-01-01") + sample(900, row_count, TRUE),
    w = runif(row_count, 0.5, 2), `odd name` = rnorm(row_count), check.names = FALSE
  )
  signal <- 0.8 * d$x + sin(d$z) + 0.7 * (d$g == "low")
  d$y <- signal + rnorm(row_count)
  d$positive <- rgamma(row_count, 5, 5 / (4 + 0.3 * signal))
  d$count <- rpois(row_count, d$w * (5 + 0.6 * signal))
  d$hits <- rbinom(row_count, 7, plogis(signal))
  d$binary <- rbinom(row_count, 1, plogis(signal))
  d$answer <- factor(d$binary, 0:1, c("no", "yes"))
  d$class <- cut(d$y, c(-Inf, -0.5, 1, Inf), c("u", "v", "w"))
  d$gap <- replace(rnorm(row_count), seq(3, row_count, 11), NA)
  d$double_x <- 2 * d$x
  d
}

# Evaluates `code`, in which `d` is the training data, and saves its value.
save_fitted_model <- function(code, path, seed) {
  functions <- list(
    svm = e1071::svm, gbm = gbm::gbm, ns = splines::ns, bs = splines::bs, Surv = survival::Surv
  )
  scope <- list2env(functions, parent = globalenv())
  scope$d <- generate_model_data(seed, 150)
  utils::capture.output(model <- suppressMessages(eval(parse(text = code), scope)))
  saveRDS(model, path)
}

# Evaluates `code` with the saved model `m`, the training data `d` and the new rows `new`.
evaluate_with_model <- function(code, path, seed) {
  m <- readRDS(path)
  d <- generate_model_data(seed, 150)
  new <- generate_model_data(seed + 1, 40)
  suppressMessages(eval(parse(text = code)))
}

capture_text <- function(value) {
  options(useFancyQuotes = FALSE)
  paste(utils::capture.output(print(value)), collapse = "\n")
}
