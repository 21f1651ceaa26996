"""The lectures that the report illustrates with randomForest."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "14_forests.R",
        "Bagging and random forests",
        "randomForest/oj",
        "bagging <- randomForest(Purchase ~ ., data = train, ntree = 100, mtry = 17)\n"
        "errors <- cbind(m$err.rate[, 1], bagging$err.rate[, 1])\n"
        'matplot(1:100, errors, type = "l", lty = 1, xlab = "trees", ylab = "out-of-bag error")\n'
        'legend("topright", c("random forest", "bagging"), col = 1:2, lty = 1)',
        'bagging = randomforest.randomForest("Purchase ~ .", data=train, ntree=100, mtry=17)\n'
        'errors = np.column_stack([m.err_rate["OOB"], bagging.err_rate["OOB"]])\n'
        'graphics.matplot(np.arange(1, 101), errors, type="l", lty=1, xlab="trees",\n'
        '                 ylab="out-of-bag error")\n'
        'graphics.legend("topright", ["random forest", "bagging"], col=[1, 2], lty=1)',
        "colMeans(errors)",
        "errors.mean(axis=0)",
        "Over 1 to 100 trees, the out-of-bag error averages {0:.1%} for a random forest and "
        "{1:.1%} for bagging.",
    ),
]
