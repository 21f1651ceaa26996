# Kernels: a linear boundary in a larger space is a curved one in ours
library(e1071)
set.seed(3)

# One class lies inside a circle, the other around it.
n <- 200
x <- matrix(runif(2 * n, -2, 2), ncol = 2)
y <- factor(ifelse(rowSums(x^2) + rnorm(n, sd = 0.4) < 2, "inside", "outside"))
dat <- data.frame(x1 = x[, 1], x2 = x[, 2], y = y)
train <- sample(n, n / 2)
table(y[train])

# The polynomial kernel is an inner product of expanded features, which we never need to form.
h <- function(u) c(1, sqrt(2) * u, u^2, sqrt(2) * u[1] * u[2])
sum(h(x[1, ]) * h(x[2, ]))
(1 + sum(x[1, ] * x[2, ]))^2

# Linear, polynomial, radial and "neural network" kernels, on rows they have not seen.
for (kernel in c("linear", "polynomial", "radial", "sigmoid")) {
  fit <- svm(y ~ ., data = dat[train, ], kernel = kernel, degree = 2, coef0 = 1, cost = 5)
  error <- mean(predict(fit, dat[-train, ]) != y[-train])
  cat(kernel, "kernel:", fit$tot.nSV, "support vectors, test error", error, "\n")
}

# The slides' radial kernel exp(-||x - x'||^2 / c) has gamma = 1 / c.
radial <- svm(y ~ ., data = dat[train, ], gamma = 0.5, cost = 5, scale = FALSE)
plot(radial, dat[train, ])

# To classify a point, add up its kernel with each support vector.
new <- c(0.5, -1)
K <- apply(radial$SV, 1, function(v) exp(-0.5 * sum((v - new)^2)))
sum(radial$coefs * K) - radial$rho
predict(radial, data.frame(x1 = new[1], x2 = new[2]))

# The boundary is where that sum is 0.
side <- seq(-2, 2, length.out = 40)
grid <- expand.grid(x1 = side, x2 = side)
f <- attr(predict(radial, grid, decision.values = TRUE), "decision.values")
plot(x, col = as.integer(y) + 1, pch = 19, xlab = "x1", ylab = "x2", asp = 1)
contour(side, side, matrix(f, 40, 40), levels = c(-1, 0, 1), lty = c(2, 1, 2), add = TRUE)

# Ridge regression can be kernelized too, but then every row has a coefficient.
u <- sort(runif(50, 0, 6))
v <- sin(u) + rnorm(50, sd = 0.3)
gram <- exp(-outer(u, u, "-")^2)
alpha <- solve(gram + 0.5 * diag(50), v)
sum(alpha != 0)
plot(u, v, main = "Kernel ridge regression")
lines(u, gram %*% alpha, col = "blue", lwd = 2)
