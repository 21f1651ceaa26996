# The SVM path: every cost for about the price of one fit
#
# The SVM minimises sum(hinge loss) + lambda / 2 * ||beta||^2, where lambda = 1 / cost.
# Its coefficients are piecewise linear in lambda, so the breakpoints give the whole path.
library(svmpath)
set.seed(5)

simulate <- function(n) {
  y <- rep(c(-1, 1), each = n / 2)
  x <- matrix(rnorm(2 * n), ncol = 2)
  x[y == 1, ] <- x[y == 1, ] + 1.5
  list(x = x, y = y)
}
train <- simulate(40)
test <- simulate(400)

path <- svmpath(train$x, train$y)
steps <- length(path$lambda)
steps
head(path$lambda)

# At each breakpoint a row reaches or leaves the elbow of the hinge, where y f(x) = 1.
head(path$Size.Elbow, 10)
matplot(path$lambda, t(path$alpha), type = "l", lty = 1, log = "x",
        col = ifelse(train$y > 0, "blue", "red"), xlab = "lambda", ylab = "alpha")

# As lambda falls the margin narrows, and fewer rows lie inside it.
par(mfrow = c(1, 2))
plot(path, step = 5)
plot(path, step = steps)
par(mfrow = c(1, 1))

# Any lambda in between costs only an interpolation.
lambdas <- c(20, 10, 5, 2, 1)
f <- predict(path, test$x, lambda = lambdas)
errors <- colMeans(sign(f) != test$y)
errors
lambdas[which.min(errors)]
plot(lambdas, errors, type = "b", log = "x", xlab = "lambda", ylab = "test error")

# The same algorithm works with a kernel.
curved <- svmpath(train$x, train$y, kernel.function = radial.kernel, param.kernel = 0.5)
mean(sign(predict(curved, test$x, lambda = 1)) != test$y)
