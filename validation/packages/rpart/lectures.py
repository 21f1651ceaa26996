"""The lectures that the report illustrates with rpart."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "13_trees.R",
        "Pruning a tree",
        "rpart/oj",
        "subtrees <- as.data.frame(m$cptable)\n"
        "best <- subtrees[which.min(subtrees$xerror), ]\n"
        "pruned <- prune(m, max(subtrees$CP[subtrees$xerror <= best$xerror + best$xstd]))\n"
        "plotcp(m)",
        "subtrees = m.cptable\n"
        "best = subtrees.loc[subtrees.xerror.idxmin()]\n"
        "pruned = rpart.prune(m, subtrees.CP[subtrees.xerror <= best.xerror + best.xstd].max())\n"
        "rpart.plotcp(m, ax=graphics.panel())",
        'c(sum(pruned$frame$var == "<leaf>"), sum(m$frame$var == "<leaf>"),\n'
        '  mean(predict(pruned, test, type = "class") != test$Purchase))',
        '(pruned.frame["var"] == "<leaf>").sum(), (m.frame["var"] == "<leaf>").sum(), '
        'np.mean(pruned.predict(test, type="class") != test["Purchase"])',
        "The one-standard-error rule keeps {0:.0f} of {1:.0f} leaves, which misclassify {2:.1%} of "
        "the test purchases.",
    ),
]
