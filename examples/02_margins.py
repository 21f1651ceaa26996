# Ported from '02_margins.R' by pysml.

import numpy as np
import pandas as pd

from pysml.r import base, e1071, graphics

# The maximal margin, and soft margins
base.set_seed(2)

x = base.matrix(base.rnorm(40 * 2), ncol=2)
y = np.repeat([-1.0, 1.0], 20)
x[y == 1] += 3.5
dat = pd.DataFrame({"x1": x[:, 0], "x2": x[:, 1], "y": base.as_factor(y)})


# The solution is a combination of the support vectors: beta = sum of alpha_i y_i x_i.
def slope(fit):
    return base.drop(base.matmul(fit.coefs.T, base.as_matrix(fit.SV)))


def draw_margin(fit, dat, title):
    beta = slope(fit)
    graphics.plot(
        dat["x1"],
        dat["x2"],
        main=title,
        xlab="x1",
        ylab="x2",
        col=base.get_items(np.array(["red", "blue"], dtype=object), dat["y"]),
        pch=19,
    )
    graphics.points(
        base.get_items(dat["x1"], fit.index + 1), base.get_items(dat["x2"], fit.index + 1), cex=2
    )
    graphics.abline(
        base.divide(fit.rho, base.get_items(beta, 2)),
        base.divide(-base.get_items(beta, 1), base.get_items(beta, 2)),
    )
    for side in [-1, 1]:
        graphics.abline(
            base.divide(fit.rho + side, base.get_items(beta, 2)),
            base.divide(-base.get_items(beta, 1), base.get_items(beta, 2)),
            lty=2,
        )


# A huge cost forbids slack, which gives the plane with the widest gap.
hard = e1071.svm("y ~ .", data=dat, scale=False, kernel="linear", cost=100000)
print(hard.index + 1)
beta = slope(hard)
print(beta)
print(1 / np.sqrt(base.sum(beta**2)))  # the margin
draw_margin(hard, dat, "The maximal margin")

# Only the support vectors matter: without the other rows the plane stays where it is.
few = e1071.svm("y ~ .", data=dat.iloc[hard.index], scale=False, kernel="linear", cost=100000)
print(base.round(slope(few), 2))

# Now let the classes overlap. The cost (the slides' gamma) is the price of slack.
dat = base.set_items(
    dat, dat["y"] == "1", np.arange(1, 3), value=base.subtract(dat.iloc[:, :2][dat["y"] == "1"], 2)
)
costs = np.array([0.01, 0.1, 1, 100])
results = np.zeros((len(costs), 4))
results = base.set_colnames(results, ["margin", "vectors", "slack", "errors"])
graphics.par(mfrow=[2, 2])
for k in range(len(costs)):
    soft = e1071.svm("y ~ .", data=dat, scale=False, kernel="linear", cost=costs[k])
    beta = slope(soft)
    # svm() gives the class of the first row, here -1, the positive side.
    f = base.subtract(soft.rho, base.drop(base.matmul(base.as_matrix(dat.drop(columns="y")), beta)))
    slack = base.pmax(0, 1 - base.multiply(y, f))
    # A row is misclassified when its slack is above 1.
    results.iloc[k] = np.array(
        [
            1 / np.sqrt(base.sum(beta**2)),
            soft.tot_nSV,
            base.sum(slack),
            base.sum(base.greater(slack, 1)),
        ]
    )
    draw_margin(soft, dat, base.paste("cost =", costs[k]))
graphics.par(mfrow=[1, 1])

# A higher cost buys less slack with a narrower margin and fewer support vectors.
print(base.data_frame(base.Named("cost", costs), base.round(results, 3)))

# The dual's constraints: 0 <= alpha_i <= cost, and the alpha_i y_i add up to 0.
print(base.range(np.abs(soft.coefs)))
print(base.round(np.sum(soft.coefs), 6))

graphics.show()
