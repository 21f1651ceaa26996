# Bagging, random forests and boosting: three ways to combine trees
library(randomForest)
library(gbm)
set.seed(14)

data(Boston, package = "ISLR2")
rows <- sample(nrow(Boston), 350)
train <- Boston[rows, ]
test <- Boston[-rows, ]
B <- 300

# Bagging averages deep trees that are grown on bootstrap samples. Every split may use all 12
# predictors, so the trees resemble each other.
bagging <- randomForest(medv ~ ., data = train, mtry = 12, ntree = B)

# A random forest offers each split a random third of the predictors. Its trees are less
# correlated, so averaging them removes more variance.
forest <- randomForest(medv ~ ., data = train, ntree = B, importance = TRUE)
forest

# Each tree omits about a third of the rows. Their out-of-bag error needs no test set.
plot(1:B, bagging$mse, type = "l", ylim = c(5, 30), xlab = "trees", ylab = "out-of-bag MSE")
lines(1:B, forest$mse, col = "blue")
legend("topright", c("bagging", "random forest"), col = c("black", "blue"), lty = 1)

# Boosting adds shallow trees in sequence, and lowers the bias instead.
boosting <- gbm(medv ~ ., data = train, distribution = "gaussian", n.trees = B,
                interaction.depth = 4, shrinkage = 0.05)

# The test errors of the three methods:
mean((predict(bagging, test) - test$medv)^2)
mean((predict(forest, test) - test$medv)^2)
mean((predict(boosting, test, n.trees = B) - test$medv)^2)

# A predictor is important if permuting it raises the out-of-bag error.
round(importance(forest), 1)
varImpPlot(forest)
partialPlot(forest, train, "lstat")
