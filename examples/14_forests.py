# Ported from '14_forests.R' by pysml.

import numpy as np

from pysml import datasets
from pysml.r import base, gbm, graphics, randomforest

# Bagging, random forests and boosting: three ways to combine trees
base.set_seed(14)

Boston = datasets.load("Boston")
rows = base.sample(len(Boston), 350)
train = Boston.iloc[rows - 1]
test = base.without(Boston, rows - 1)
B = 300

# Bagging averages deep trees that are grown on bootstrap samples. Every split may use all 12
# predictors, so the trees resemble each other.
# r_empty_leaves=True: R gives a leaf without rows the response of an unrelated row.
bagging = randomforest.randomForest("medv ~ .", data=train, ntree=B, mtry=12, r_empty_leaves=True)

# A random forest offers each split a random third of the predictors. Its trees are less
# correlated, so averaging them removes more variance.
# r_empty_leaves=True: R gives a leaf without rows the response of an unrelated row.
forest = randomforest.randomForest(
    "medv ~ .", data=train, ntree=B, importance=True, r_empty_leaves=True
)
print(forest)

# Each tree omits about a third of the rows. Their out-of-bag error needs no test set.
graphics.plot(
    np.arange(1, B + 1), bagging.mse, type="l", ylim=[5, 30], xlab="trees", ylab="out-of-bag MSE"
)
graphics.lines(np.arange(1, B + 1), forest.mse, col="blue")
graphics.legend("topright", ["bagging", "random forest"], col=["black", "blue"], lty=1)

# Boosting adds shallow trees in sequence, and lowers the bias instead.
boosting = gbm.gbm(
    "medv ~ .", data=train, distribution="gaussian", n_trees=B, interaction_depth=4, shrinkage=0.05
)

# The test errors of the three methods:
print(np.mean((bagging.predict(test) - test["medv"]) ** 2))
print(np.mean((forest.predict(test) - test["medv"]) ** 2))
print(np.mean((boosting.predict(test, n_trees=B) - test["medv"]) ** 2))

# A predictor is important if permuting it raises the out-of-bag error.
print(base.round(base.as_matrix(randomforest.importance(forest)), 1))
randomforest.varImpPlot(forest, main="forest")
randomforest.partialPlot(forest, train, "lstat")

graphics.show()
