# Ported from '08_boosting.R' by pysml.

import numpy as np

from pysml import datasets
from pysml.r import base, gbm, graphics, stats

# Boosting: many small steps, each fitted to what the earlier ones left over
#
# Bagging averages flexible fits to lower their variance. Boosting adds up stiff ones to lower
# their bias.
base.set_seed(8)

n = 100
x = np.sort(base.runif(n, 0, 6))
y = np.sin(x) + base.rnorm(n, sd=0.3)


# The base learner is a tree with one split: high bias, low variance.
def stump(x, r):
    cuts = stats.quantile(x, np.arange(1, 20) / 20)

    def compute_rss(cut):
        left = x < cut
        return base.sum(
            (base.get_items(r, left) - base.mean(base.get_items(r, left))) ** 2
        ) + base.sum((base.get_items(r, ~left) - base.mean(base.get_items(r, ~left))) ** 2)

    rss = base.sapply(cuts, compute_rss)
    left = base.less(x, base.get_items(cuts, base.which_min(rss) + 1))
    return base.ifelse(
        left,
        base.mean(base.get_items(r, left)),
        base.mean(base.get_items(r, base.logical_not(left))),
    )


# Start from f = 0. Fit the residuals, add a share lambda of that fit, and repeat B times.
lambda_ = 0.1
B = 200
f = np.zeros(n)
r = y
stages = np.zeros((n, B))
for b in range(B):
    step = base.multiply(lambda_, stump(x, r))
    f = base.add(f, step)
    r = base.subtract(r, step)
    stages = base.set_items(stages, ..., b + 1, value=f, copy=False)
shown = np.array([1.0, 20.0, 200.0])
print(np.mean((stages[:, shown.astype(int) - 1] - np.sin(x)[:, None]) ** 2, axis=0))
graphics.plot(x, y, xlab="x", ylab="y", col="darkgrey")
graphics.matlines(x, stages[:, shown.astype(int) - 1], type="s", lty=1, lwd=2, col=np.arange(2, 5))
graphics.legend("topright", base.paste("B =", shown), col=np.arange(2, 5), lwd=2)

# Package gbm boosts deeper trees on many predictors. Keep lambda small, and choose B on
# rows that the trees have not seen.
Boston = datasets.load("Boston", package="MASS")
train = base.sample(len(Boston), 350)
boost = gbm.gbm(
    "medv ~ .",
    data=Boston.iloc[train - 1],
    distribution="gaussian",
    n_trees=1000,
    interaction_depth=3,
    shrinkage=0.02,
    train_fraction=0.8,
)
best = gbm.gbm_perf(boost, method="test")
print(best)
print(boost.summary(n_trees=best, ax=graphics.panel()))
graphics.plot(boost, i_var="lstat", n_trees=best)

# Too many trees do little harm, and the linear model is left behind.
test = base.without(Boston, train - 1)
for trees in [50, best, 1000]:
    mse = np.mean((boost.predict(test, n_trees=trees) - test["medv"]) ** 2)
    print(f"{trees:.7g} trees: test error {base.format(base.round(mse, 2))}")
print(
    np.mean((stats.lm("medv ~ .", data=Boston.iloc[train - 1]).predict(test) - test["medv"]) ** 2)
)

graphics.show()
