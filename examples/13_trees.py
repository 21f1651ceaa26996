# Ported from '13_trees.R' by pysml.

import numpy as np

from pysml import datasets
from pysml.r import base, graphics, rpart, rpart_plot, tree

# Decision trees: grow a large tree, and prune it back
#
# Each split is the one that lowers the error most. A large tree has low bias and high variance.
base.set_seed(13)

Boston = datasets.load("Boston")
rows = base.sample(len(Boston), 350)
train = Boston.iloc[rows - 1]
test = base.without(Boston, rows - 1)

large = rpart.rpart("medv ~ .", data=train, control=rpart.rpart_control(minsplit=10, cp=0.001))
graphics.plot(large, uniform=True)

# Pruning minimizes error + cp * leaves. Each row of the table is the best subtree for a range of
# cp, and xerror is its cross-validated error, relative to that of the root.
rpart.printcp(large)
rpart.plotcp(large)
cp = large.cptable["CP"]
xerror = large.cptable["xerror"]
xstd = large.cptable["xstd"]

# The one-standard-error rule takes the smallest tree that is about as good as the best one.
best = base.which_min(xerror) + 1
threshold = base.add(base.get_items(xerror, best), base.get_items(xstd, best))
pruned = rpart.prune(large, cp=base.max(base.get_items(cp, base.less_equal(xerror, threshold))))
print(pruned)
rpart_plot.rpart_plot(pruned)

# Compare the two trees on rows that they have not seen.
print(np.mean((large.predict(test) - test["medv"]) ** 2))
print(np.mean((pruned.predict(test) - test["medv"]) ** 2))

# A classification tree predicts the majority class of each leaf. Package tree prunes by size.
OJ = datasets.load("OJ")
purchases = base.sample(len(OJ), 800)
full = tree.tree("Purchase ~ .", data=OJ.iloc[purchases - 1])
print(full.summary())
validation = tree.cv_tree(full, FUN=tree.prune_misclass)
graphics.plot(validation.size, validation.dev, type="b", xlab="leaves", ylab="misclassified rows")
small = tree.prune_misclass(full, best=5)
graphics.plot(small)
graphics.text(small, pretty=0)
held_out = base.without(OJ, purchases - 1)
print(base.table(predicted=small.predict(held_out, type="class"), truth=held_out["Purchase"]))

graphics.show()
