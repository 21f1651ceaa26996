# Ported from '06_losses_and_regression.R' by pysml.

import numpy as np
import pandas as pd

from pysml import datasets
from pysml.r import base, coef, e1071, fitted, graphics, stats

# Surrogate losses, and the SVM for regression
base.set_seed(6)


# Counting errors is not convex in the margin u = y h(x), so we minimise a convex stand-in.
def hinge(u):
    return base.pmax(0, 1.0 - u)


def logistic(u):
    return np.log(1 + np.exp(-u))


u = base.seq(-2, 3, by=0.05)
losses = base.cbind((u < 0).astype(float), hinge(u), logistic(u), (1.0 - u) ** 2)
graphics.matplot(
    u, losses, type="l", lty=1, lwd=2, col=np.arange(1, 5), xlab="y h(x)", ylab="loss", ylim=[0, 3]
)
graphics.legend(
    "topright", ["0-1", "hinge", "logistic", "squared"], col=np.arange(1, 5), lty=1, lwd=2
)

# The hinge gives the SVM and the logistic loss gives logistic regression. They mostly agree.
n = 100
y = np.repeat([1.0, -1.0], n // 2)
x = base.matrix(base.rnorm(2 * n), n, 2) + (0.8 * y)[:, None]
dat = pd.DataFrame({"x1": x[:, 0], "x2": x[:, 1], "class": base.factor(y)})
machine = e1071.svm("class ~ x1 + x2", data=dat, scale=False, kernel="linear", cost=1)
regression = stats.glm("class ~ x1 + x2", data=dat, family=stats.binomial)
b_hinge = base.combine(-machine.rho, base.matmul(machine.coefs.T, base.as_matrix(machine.SV)))
b_logistic = coef(regression)
print(base.round(b_hinge, 3))
print(base.round(b_logistic, 3))
print(base.table(svm=fitted(machine), glm=base.ifelse(regression.predict() > 0, 1, -1)))


# Each wins by its own criterion. The SVM's penalty is tau ||beta||^2 with tau = 1 / (2 cost).
def margins(b):
    return base.multiply(
        y, base.add(base.get_items(b, 1), base.drop(base.matmul(x, base.get_items(b, -1))))
    )


def penalised_hinge(b):
    return base.sum(hinge(margins(b))) + 0.5 * base.sum(base.power(base.get_items(b, -1), 2))


print(np.array([penalised_hinge(b_hinge), penalised_hinge(b_logistic)]))
print(np.array([base.sum(logistic(margins(b_hinge))), base.sum(logistic(margins(b_logistic)))]))

# For regression the loss ignores errors smaller than epsilon.
graphics.curve(
    lambda x: np.maximum(0, np.abs(x) - 0.5), from_=-2, to=2, xlab="residual", ylab="loss"
)

# Rows inside the tube are not support vectors, so a wider tube gives a sparser fit.
mcycle = datasets.load("mcycle")
graphics.par(mfrow=[1, 2])
for epsilon in [0.1, 0.6]:
    fit = e1071.svm("accel ~ times", data=mcycle, gamma=4, cost=10, epsilon=epsilon)
    fitted_accel = fit.predict(mcycle)
    half_width = epsilon * mcycle["accel"].std()  # svm() scales the response
    graphics.plot("accel ~ times", data=mcycle, main=base.paste("epsilon =", epsilon), col="gray60")
    graphics.points(mcycle.iloc[fit.index], pch=4)
    graphics.lines(mcycle["times"], fitted_accel, col="blue", lwd=2)
    graphics.matlines(
        mcycle["times"],
        base.cbind(fitted_accel - half_width, fitted_accel + half_width),
        lty=2,
        col="blue",
    )
    rmse = np.sqrt(np.mean((mcycle["accel"] - fitted_accel) ** 2))
    print(f"epsilon {epsilon:.1f}: {fit.tot_nSV} support vectors, RMSE {rmse:.2f}")
graphics.par(mfrow=[1, 1])

graphics.show()
