# What students add around their fits: looks at objects, clocks, folders and idle arguments.
library(e1071); library(gbm)
set.seed(5)
x <- runif(60); y <- sin(6 * x) + rnorm(60, sd = 0.3)
d <- data.frame(x, y, z = rnorm(60), high = y > 0)
fit <- lm(y ~ x, d, family = gaussian)
class(fit); class(x); names(fit); sapply(d, class); summary(list(a = x, b = 1)); anyNA(d)
hatvalues(fit); sigma(fit); coef(lm(reformulate(c("x", "z"), "y"), d))
odds <- glm(high ~ z, binomial, d); hatvalues(odds)
predict(odds, d[1:3, ], type = "response", family = binomial); predict(fit, data = d[1:3, ])
svm(y ~ x, d, kernal = "linear", cost = "0.5")$rho
local <- loess(y ~ x, d, control = loess.control(surface = "direct"))
predict(local, data.frame(x = 2), type = "response")
fitted(loess(y ~ x, d, enp.target = 5)); fitted(loess(y ~ x + z, d, enp.target = 7, degree = 1))
smooth.spline(y ~ x, df = 4)$y
lowess(x, y); lowess(x, y, f = 0.15, iter = 0); lowess(round(x, 1), y, f = 0.1); lowess(y, delta = 4)
started <- Sys.time(); system.time(boosted <- gbm(y ~ x + z, "gaussian", d)); Sys.time() - started
summary(boosted); grid()
bar <- txtProgressBar(0, 2); for (i in 1:2) setTxtProgressBar(bar, i); close(bar)
if (!dir.exists("figures")) dir.create("figures")
file.exists("figures"); remove(bar); colors(); palette(); colorRampPalette(c("red", "blue"))(3)
plot(x, y, xlab = expression(lambda), main = bquote(n == .(length(x)))); lines(lowess(x, y), colr = 2)
cat("mean", mean(x), fill = TRUE); formatC(x[1:2], digits = 3, format = "f"); knitr::kable(d[1:2, ])
day <- as.Date(c("03/01/2021", "28/02/2021", "never"), "%d/%m/%Y"); as.numeric(day)
replace(x, x > 0.5, 0); sort.list(x); dunif(x, 0.2, 0.7); dbeta(x, 2, shape2 = 3); as.list(1:2)
d$z[2] <- NA; cor(d[, 1:3], use = "complete.obs")
levels(as.data.frame(cbind(a = c("u", "t")), stringsAsFactors = TRUE)$a)
fit.with <- function(...) svm(y ~ x, data = d, ...)
fit.with(cost = 7, gamma = 2)$rho
if (!is.loaded("e1071")) library(e1071)
model.matrix(fit)
path <- numeric(45); for (i in 1:45) path[i + 1] <- path[i] + x[i]
ranked <- summary(boosted, plotit = FALSE); ranked; ranked$rel.inf; ranked[ranked$rel.inf > 50, ]
which(x > 0.5, arr.ind = TRUE); subset(d, x > 0.9, -1); subset(d, select = 2); contrasts(cut(x, 3))
late <- d[31:60, ]; late[1:2] <- lapply(late[1:2], scale); late[] <- lapply(late, as.numeric)
settings <- expand.grid(cost = 1:2, gamma = c(0.5, 1))
offset.of <- function(row) svm(y ~ x, d, cost = row["cost"], gamma = row[["gamma"]])$rho
apply(settings, 1, offset.of); apply(settings, 1, function(row) row["cost"] * row[2])
mixed <- data.frame(f = factor(c(9, 3, 9)), v = 1:3); as.data.frame(lapply(mixed, as.numeric))
sapply(mixed, is.factor); sapply(mixed, function(v) length(unique(v))); sapply(mixed, function(v) sum(is.na(v)))
