# Multiply each number by a factor within two units in the last place of 1. Equal values stay equal,
# and integers, which may be counts or labels, stay unchanged. It draws no random numbers.
perturb_rounding <- function(x, seed) {
  if (is.data.frame(x)) return(replace(x, TRUE, lapply(x, perturb_rounding, seed)))
  if (!is.double(x) || is.object(x) || all(x == round(x), na.rm = TRUE)) return(x)
  steps <- floor((match(x, unique(c(x)))^2 * sqrt(seed + 4.5)) %% 1 * 5) - 2
  x * (1 + steps * .Machine$double.eps)
}
