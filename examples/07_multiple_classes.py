# Ported from '07_multiple_classes.R' by pysml.

import numpy as np

from pysml import datasets
from pysml.r import base, e1071, graphics

# More than two classes: one versus one, and one versus all
base.set_seed(7)

iris = datasets.load("iris")
graphics.pairs(iris.iloc[:, :4], col=iris["Species"])
rows = base.sample(len(iris), 90)
train = iris.iloc[rows - 1]
test = base.without(iris, rows - 1)
classes = base.levels(iris["Species"])
G = len(classes)

# One versus one: G (G - 1) / 2 classifiers, each fitted to two classes, vote on every row.
votes = np.zeros((len(test), G))
votes = base.set_colnames(votes, classes)
for a in range(1, G):
    for b in range(a + 1, G + 1):
        pair = train[train["Species"].isin(classes[[a - 1, b - 1]])]
        fit = e1071.svm("Species ~ .", data=pair, scale=False, kernel="linear")
        winner = fit.predict(test)
        votes.iloc[:, a - 1] += (winner == classes[a - 1]).to_numpy()
        votes.iloc[:, b - 1] += (winner == classes[b - 1]).to_numpy()
print(base.head(votes))
one_v_one = base.get_items(classes, base.apply(votes, 0, lambda value: base.which_max(value) + 1))
print(base.table(one_v_one, test["Species"], dnn=["one.v.one", "truth"]))

# That is what svm() does when it is given several classes.
builtin = e1071.svm("Species ~ .", data=train, scale=False, kernel="linear")
print(builtin.nSV)
print(base.all(base.equal(builtin.predict(test), one_v_one)))
graphics.plot(
    builtin, train, "Petal.Width ~ Petal.Length", slice={"Sepal.Width": 3, "Sepal.Length": 6}
)

# One versus all: G classifiers, each fitted to all rows. The most confident one wins.
x = base.as_matrix(train.iloc[:, :4])


def compute_confidence(class_):
    y = np.where(train["Species"] == class_, 1.0, -1.0)
    fit = e1071.svm(x, base.factor(y), scale=False, kernel="linear")
    h = base.subtract(
        base.matmul(
            base.matmul(base.as_matrix(test.iloc[:, :4]), base.as_matrix(fit.SV).T), fit.coefs
        ),
        fit.rho,
    )
    # svm() gives the class of the first row the positive side.
    return y[0] * base.drop(h)


confidence = base.sapply(classes, compute_confidence)
print(base.round(base.head(confidence), 2))
one_v_all = base.get_items(
    classes, base.apply(confidence, 0, lambda value: base.which_max(value) + 1)
)
print(base.table(one_v_all, test["Species"], dnn=["one.v.all", "truth"]))

# Versicolor lies between the others, so no single plane cuts it off from both.
print(base.mean(base.not_equal(one_v_one, test["Species"])))
print(base.mean(base.not_equal(one_v_all, test["Species"])))

graphics.show()
