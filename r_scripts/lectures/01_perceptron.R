# Separating hyperplanes and the perceptron
#
# With classes coded -1 and +1, a hyperplane b0 + x'b = 0 classifies a point by its side.
library(MASS)
set.seed(1)

# Two clouds far enough apart for a line to separate them.
n <- 20
Sigma <- matrix(c(1, 0.3, 0.3, 1), nrow = 2)
x <- rbind(mvrnorm(n, c(-2, -1), Sigma), mvrnorm(n, c(2, 3), Sigma))
y <- rep(c(-1, 1), each = n)

# Visit the rows in the given order, and step towards each one that is on the wrong side.
perceptron <- function(x, y, visits, rho = 1, max.passes = 100) {
  beta <- c(0, 0)
  beta0 <- 0
  for (pass in 1:max.passes) {
    mistakes <- 0
    for (i in visits) {
      if (y[i] * (sum(x[i, ] * beta) + beta0) <= 0) {
        beta <- beta + rho * y[i] * x[i, ]
        beta0 <- beta0 + rho * y[i]
        mistakes <- mistakes + 1
      }
    }
    if (mistakes == 0) break
  }
  list(beta = beta, beta0 = beta0, passes = pass)
}

fit <- perceptron(x, y, 1:nrow(x))
fit$beta
fit$beta0
fit$passes

# f(x) / ||beta|| is the signed distance to the plane. All are on their own side.
f <- drop(x %*% fit$beta) + fit$beta0
table(predicted = sign(f), truth = y)
min(y * f) / sqrt(sum(fit$beta^2))

# If one plane separates the classes, many do: the order of the visits picks one.
plot(x, col = ifelse(y > 0, "blue", "red"), pch = 19, xlab = "x1", ylab = "x2",
     main = "Five runs of the perceptron")
for (run in 1:5) {
  other <- perceptron(x, y, sample(nrow(x)))
  abline(-other$beta0 / other$beta[2], -other$beta[1] / other$beta[2], lty = run)
  gap <- min(y * (x %*% other$beta + other$beta0)) / sqrt(sum(other$beta^2))
  cat("run", run, "leaves a gap of", round(gap, 3), "\n")
}

# One wrong label, and no plane separates them: the algorithm cycles until it is stopped.
y.noisy <- y
y.noisy[which.min(x[, 1])] <- 1
stuck <- perceptron(x, y.noisy, 1:nrow(x))
stuck$passes

# The perceptron criterion adds up how far the misclassified rows are on the wrong side.
margins <- y.noisy * (drop(x %*% stuck$beta) + stuck$beta0)
-sum(margins[margins < 0])
