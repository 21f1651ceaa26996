# Additive models: f(x) = mean + f1(x1) + ... + fp(xp), fitted one smoother at a time
library(gam)
set.seed(10)

# The taco: curved along x1 and straight along x2.
n <- 200
x1 <- runif(n, -1, 1)
x2 <- runif(n, -1, 1)
y <- 3 * x1^2 + x2 + rnorm(n, sd = 0.3)
taco <- data.frame(x1, x2, y)

# Backfitting: smooth what the other terms leave over, centre the result, and go round again.
X <- cbind(x1, x2)
f <- matrix(0, n, 2)
rounds <- 0
repeat {
  before <- f
  for (j in 1:2) {
    partial <- y - mean(y) - f[, -j]
    smoother <- smooth.spline(X[, j], partial, df = 5)
    f[, j] <- predict(smoother, X[, j])$y
    f[, j] <- f[, j] - mean(f[, j])
  }
  rounds <- rounds + 1
  if (max(abs(f - before)) < 1e-4) break
}
rounds
by.hand <- mean(y) + rowSums(f)

par(mfrow = c(1, 2))
for (j in 1:2) {
  sorted <- order(X[, j])
  plot(X[, j], y - mean(y) - f[, -j], col = "gray", xlab = colnames(X)[j],
       ylab = "partial residual")
  lines(X[sorted, j], f[sorted, j], col = "red", lwd = 2)
}

# Package gam does the same. Its degrees of freedom leave out the constant, so 5 becomes 4.
additive <- gam(y ~ s(x1, 4) + s(x2, 4), data = taco)
round(max(abs(fitted(additive) - by.hand)), 2)
plot(additive, se = TRUE, col = "blue")

# A plane cannot fold, so multiple regression misses the shape.
linear <- lm(y ~ x1 + x2, data = taco)
c(linear = mean(residuals(linear)^2), additive = mean(residuals(additive)^2))

side <- seq(-0.9, 0.9, length.out = 20)
grid <- expand.grid(x1 = side, x2 = side)
persp(side, side, matrix(predict(linear, grid), 20), zlim = c(-1, 4), theta = 25, phi = 20,
      col = "lightblue", xlab = "x1", ylab = "x2", zlab = "y", main = "Linear")
persp(side, side, matrix(predict(additive, grid), 20), zlim = c(-1, 4), theta = 25, phi = 20,
      col = "salmon", xlab = "x1", ylab = "x2", zlab = "y", main = "Additive")
par(mfrow = c(1, 1))

# Does x2 need a curve? The test says that a line will do.
simpler <- gam(y ~ s(x1, 4) + x2, data = taco)
anova(simpler, additive, test = "F")
