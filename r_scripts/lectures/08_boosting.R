# Boosting: many small steps, each fitted to what the earlier ones left over
#
# Bagging averages flexible fits to lower their variance. Boosting adds up stiff ones to lower
# their bias.
library(gbm)
set.seed(8)

n <- 100
x <- sort(runif(n, 0, 6))
y <- sin(x) + rnorm(n, sd = 0.3)

# The base learner is a tree with one split: high bias, low variance.
stump <- function(x, r) {
  cuts <- quantile(x, (1:19) / 20)
  rss <- sapply(cuts, function(cut) {
    left <- x < cut
    sum((r[left] - mean(r[left]))^2) + sum((r[!left] - mean(r[!left]))^2)
  })
  left <- x < cuts[which.min(rss)]
  ifelse(left, mean(r[left]), mean(r[!left]))
}

# Start from f = 0. Fit the residuals, add a share lambda of that fit, and repeat B times.
lambda <- 0.1
B <- 200
f <- rep(0, n)
r <- y
stages <- matrix(0, n, B)
for (b in 1:B) {
  step <- lambda * stump(x, r)
  f <- f + step
  r <- r - step
  stages[, b] <- f
}
shown <- c(1, 20, 200)
colMeans((stages[, shown] - sin(x))^2)
plot(x, y, col = "darkgrey")
matlines(x, stages[, shown], type = "s", lty = 1, lwd = 2, col = 2:4)
legend("topright", paste("B =", shown), col = 2:4, lwd = 2)

# Package gbm boosts deeper trees on many predictors. Keep lambda small, and choose B on
# rows that the trees have not seen.
data(Boston, package = "MASS")
train <- sample(nrow(Boston), 350)
boost <- gbm(medv ~ ., data = Boston[train, ], distribution = "gaussian", n.trees = 1000,
             interaction.depth = 3, shrinkage = 0.02, train.fraction = 0.8)
best <- gbm.perf(boost, method = "test")
best
summary(boost, n.trees = best)
plot(boost, i.var = "lstat", n.trees = best)

# Too many trees do little harm, and the linear model is left behind.
test <- Boston[-train, ]
for (trees in c(50, best, 1000)) {
  mse <- mean((predict(boost, test, n.trees = trees) - test$medv)^2)
  cat(trees, "trees: test error", round(mse, 2), "\n")
}
mean((predict(lm(medv ~ ., data = Boston[train, ]), test) - test$medv)^2)
