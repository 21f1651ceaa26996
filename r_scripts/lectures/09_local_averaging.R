# Local averaging, and the curse of dimensionality
set.seed(9)

n <- 200
x <- runif(n)
truth <- function(x) sin(2 * pi * x)
y <- truth(x) + rnorm(n, sd = 0.4)
grid <- seq(0.05, 0.95, by = 0.01)

# Estimate E[Y | X = x0] by the mean of the rows within t of x0.
local.average <- function(x0, t) mean(y[abs(x - x0) <= t])

# A small t gives low bias and high variance; a large t the opposite.
par(mfrow = c(1, 3))
for (t in c(0.01, 0.1, 0.4)) {
  estimate <- sapply(grid, local.average, t = t)
  plot(x, y, col = "gray70", main = paste("t =", t))
  lines(grid, truth(grid), lty = 2)
  lines(grid, estimate, col = "red", lwd = 2)
  cat("t =", t, "error", round(mean((estimate - truth(grid))^2, na.rm = TRUE), 4), "\n")
}
par(mfrow = c(1, 1))

# Weights that fade with distance give a smooth curve.
smooth <- ksmooth(x, y, kernel = "normal", bandwidth = 0.15, x.points = grid)
mean((smooth$y - truth(grid))^2)
plot(x, y, col = "gray70", main = "Gaussian weights")
lines(smooth, col = "blue", lwd = 2)

# In p dimensions, a ball fills less and less of the cube around it.
p <- seq(2, 20, by = 2)
ball <- pi^(p / 2) / factorial(p / 2)
cube <- 2^p
data.frame(p, ball, cube, ratio = cube / ball)
plot(p, ball / cube, type = "b", log = "y", ylab = "share of the cube inside the ball")

# So uniform points lie in the corners, and none is near the centre.
dimensions <- c(1, 2, 5, 10, 20)
inside <- numeric(length(dimensions))
nearest <- numeric(length(dimensions))
for (k in seq_along(dimensions)) {
  points <- matrix(runif(1000 * dimensions[k], -1, 1), nrow = 1000)
  distance <- sqrt(rowSums(points^2))
  inside[k] <- mean(distance <= 1)
  nearest[k] <- min(distance)
}
round(cbind(dimensions, inside, nearest), 3)
hist(distance, xlim = c(0, 4), main = "Distance to the centre, p = 20")
abline(v = 1, col = "red", lwd = 2)
