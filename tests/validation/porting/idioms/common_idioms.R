# Text, less usual arguments, refitted models and branches that one seed does not take.
library(e1071)
set.seed(4)
words <- c("s(age)", "x.1", "x.22")
sub("x\\.", "v", words); gsub("[[:digit:]]", "", words); gsub("(x)\\.(\\d+)", "\\2\\1", words)
grepl("(", words, fixed = TRUE); grep("^x", words); grep("^x", words, value = TRUE); substr(words, 2, 3)
strsplit("a b c", " ")[[1]]; startsWith(words, "x"); trimws(" a "); toString(1:3)
x <- rnorm(30); y <- x^2 + rnorm(30, sd = 0.3)
mean(x, trim = 0.1); IQR(x); mad(x); cor(x, y, method = "spearman"); diff(x, lag = 2); rank(x, ties.method = "first")
rep_len(1:3, 7); seq.int(2, 10, 4); seq(0, 1, length.out = 2.5); findInterval(x, c(-1, 0, 1)); gl(2, 3)
norm(cbind(x, y), "F"); sum(half <- x / 2); half[2]
m <- matrix(0, 4, 2); m[c(2, 7)] <- x[1:2]; m[1:4, ] <- m[1:2, ] + 1; m[, 2] <- 1:2; m
if (!require(splines)) install.packages("splines")
d <- data.frame(x, y, z = runif(30))
fit <- lm(y ~ x, data = d)
coef(update(fit, . ~ . + I(x^2))); coef(update(fit, data = d[1:20, ])); nobs(fit); df.residual(fit)
machine <- svm(y ~ x, d, cost = 1)
update(machine, cost = 10)$tot.nSV
ratio <- tryCatch(sum(x) / 2, error = function(e) NA); ratio
tryCatch(stop("no ", 1), error = function(e) cat(conditionMessage(e), "\n"))
safe <- try(lm(y ~ z, d), silent = TRUE); if (!inherits(safe, "try-error")) coef(safe)
if (x[1] > 100) { other <- lm(y ~ z, d); print(coef(other)); print(d$z[1]) } else print("usual")
if (mean(x) > 0) side <- sapply(1:2, function(k) k * x[k]) else side <- d[1:2, "z"]
side
hinge <- function(margin) pmax(0, 1 - margin)
curve(hinge, -1, 2); is.data.frame(d); Reduce(`+`, 1:4)
coef(lm(y ~ bs(x, knots = quantile(x, c(0.3, 0.6))) + cut(z, seq(0, 1, length.out = 3)), d))
with(d, { plot(x, z); print(cor(x, z)) })
postscript("figure.eps", horizontal = FALSE); plot(x); invisible(dev.off())
d$group <- factor(rep(c(5, 1), 15))
if (x[1] > 0 && x[2] < 0) print(1) else print(sum(d$y[d$group == 5]) + sum(d[, "group"] == 1))
d$group <- NULL
gaps <- c(3, NA, 1, 5); gaps[gaps > 2]; data.frame(gaps, k = 1:4)[gaps > 2, ]; 1 / 0; (-8)^(1 / 3)
outer(1:2, 1:3, Vectorize(function(i, j) sum(x[i:j]))); is.element(2, 1:3)
shape <- density(x); shape$bw; plot(shape); lines(density(y, adjust = 2))
search <- tune(svm, y ~ x, data = d, ranges = list(cost = c(1, 5)))
svm(y ~ x, d, cost = search$best.parameters)$rho
old <- par(mfrow = c(1, 2)); plot(x, y); par(old)
rev(d)[1, ]; nlevels(cut(x, 3, ordered_result = TRUE))
for (k in 1:2) print(runif(1) + with(d[sample(nrow(d), 3), ], sum(x * z)))
runif(1)
