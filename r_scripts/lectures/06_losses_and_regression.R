# Surrogate losses, and the SVM for regression
library(MASS)
library(e1071)
set.seed(6)

# Counting errors is not convex in the margin u = y h(x), so we minimise a convex stand-in.
hinge <- function(u) pmax(0, 1 - u)
logistic <- function(u) log(1 + exp(-u))
u <- seq(-2, 3, by = 0.05)
losses <- cbind(as.numeric(u < 0), hinge(u), logistic(u), (1 - u)^2)
matplot(u, losses, type = "l", lty = 1, lwd = 2, col = 1:4, ylim = c(0, 3),
        xlab = "y h(x)", ylab = "loss")
legend("topright", c("0-1", "hinge", "logistic", "squared"), col = 1:4, lty = 1, lwd = 2)

# The hinge gives the SVM and the logistic loss gives logistic regression. They mostly agree.
n <- 100
y <- rep(c(1, -1), each = n / 2)
x <- matrix(rnorm(2 * n), n, 2) + 0.8 * y
dat <- data.frame(x1 = x[, 1], x2 = x[, 2], class = factor(y))
machine <- svm(class ~ x1 + x2, data = dat, kernel = "linear", cost = 1, scale = FALSE)
regression <- glm(class ~ x1 + x2, data = dat, family = binomial)
b.hinge <- c(-machine$rho, t(machine$coefs) %*% machine$SV)
b.logistic <- coef(regression)
round(b.hinge, 3)
round(b.logistic, 3)
table(svm = fitted(machine), glm = ifelse(predict(regression) > 0, 1, -1))

# Each wins by its own criterion. The SVM's penalty is tau ||beta||^2 with tau = 1 / (2 cost).
margins <- function(b) y * (b[1] + drop(x %*% b[-1]))
penalised.hinge <- function(b) sum(hinge(margins(b))) + 0.5 * sum(b[-1]^2)
c(penalised.hinge(b.hinge), penalised.hinge(b.logistic))
c(sum(logistic(margins(b.hinge))), sum(logistic(margins(b.logistic))))

# For regression the loss ignores errors smaller than epsilon.
curve(pmax(0, abs(x) - 0.5), from = -2, to = 2, xlab = "residual", ylab = "loss")

# Rows inside the tube are not support vectors, so a wider tube gives a sparser fit.
data(mcycle, package = "MASS")
par(mfrow = c(1, 2))
for (epsilon in c(0.1, 0.6)) {
  fit <- svm(accel ~ times, data = mcycle, epsilon = epsilon, gamma = 4, cost = 10)
  fitted.accel <- predict(fit, mcycle)
  half.width <- epsilon * sd(mcycle$accel)  # svm() scales the response
  plot(accel ~ times, data = mcycle, col = "gray60", main = paste("epsilon =", epsilon))
  points(mcycle[fit$index, ], pch = 4)
  lines(mcycle$times, fitted.accel, col = "blue", lwd = 2)
  matlines(mcycle$times, cbind(fitted.accel - half.width, fitted.accel + half.width),
           col = "blue", lty = 2)
  rmse <- sqrt(mean((mcycle$accel - fitted.accel)^2))
  cat(sprintf("epsilon %.1f: %d support vectors, RMSE %.2f\n", epsilon, fit$tot.nSV, rmse))
}
par(mfrow = c(1, 1))
