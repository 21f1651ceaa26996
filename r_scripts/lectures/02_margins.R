# The maximal margin, and soft margins
library(e1071)
set.seed(2)

x <- matrix(rnorm(40 * 2), ncol = 2)
y <- rep(c(-1, 1), each = 20)
x[y == 1, ] <- x[y == 1, ] + 3.5
dat <- data.frame(x1 = x[, 1], x2 = x[, 2], y = as.factor(y))

# The solution is a combination of the support vectors: beta = sum of alpha_i y_i x_i.
slope <- function(fit) drop(t(fit$coefs) %*% fit$SV)

draw.margin <- function(fit, dat, title) {
  beta <- slope(fit)
  plot(dat$x1, dat$x2, col = c("red", "blue")[dat$y], pch = 19, xlab = "x1", ylab = "x2",
       main = title)
  points(dat$x1[fit$index], dat$x2[fit$index], cex = 2)
  abline(fit$rho / beta[2], -beta[1] / beta[2])
  for (side in c(-1, 1)) abline((fit$rho + side) / beta[2], -beta[1] / beta[2], lty = 2)
}

# A huge cost forbids slack, which gives the plane with the widest gap.
hard <- svm(y ~ ., data = dat, kernel = "linear", cost = 1e5, scale = FALSE)
hard$index
beta <- slope(hard)
beta
1 / sqrt(sum(beta^2))  # the margin
draw.margin(hard, dat, "The maximal margin")

# Only the support vectors matter: without the other rows the plane stays where it is.
few <- svm(y ~ ., data = dat[hard$index, ], kernel = "linear", cost = 1e5, scale = FALSE)
round(slope(few), 2)

# Now let the classes overlap. The cost (the slides' gamma) is the price of slack.
dat[dat$y == 1, 1:2] <- dat[dat$y == 1, 1:2] - 2
costs <- c(0.01, 0.1, 1, 100)
results <- matrix(0, length(costs), 4)
colnames(results) <- c("margin", "vectors", "slack", "errors")
par(mfrow = c(2, 2))
for (k in seq_along(costs)) {
  soft <- svm(y ~ ., data = dat, kernel = "linear", cost = costs[k], scale = FALSE)
  beta <- slope(soft)
  # svm() gives the class of the first row, here -1, the positive side.
  f <- soft$rho - drop(as.matrix(dat[, -3]) %*% beta)
  slack <- pmax(0, 1 - y * f)
  # A row is misclassified when its slack is above 1.
  results[k, ] <- c(1 / sqrt(sum(beta^2)), soft$tot.nSV, sum(slack), sum(slack > 1))
  draw.margin(soft, dat, paste("cost =", costs[k]))
}
par(mfrow = c(1, 1))

# A higher cost buys less slack with a narrower margin and fewer support vectors.
data.frame(cost = costs, round(results, 3))

# The dual's constraints: 0 <= alpha_i <= cost, and the alpha_i y_i add up to 0.
range(abs(soft$coefs))
round(sum(soft$coefs), 6)
