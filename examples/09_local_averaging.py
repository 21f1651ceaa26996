# Ported from '09_local_averaging.R' by pysml.

import numpy as np
import pandas as pd

from pysml.r import base, graphics, stats

# Local averaging, and the curse of dimensionality
base.set_seed(9)

n = 200
x = base.runif(n)


def truth(x):
    return np.sin(2 * np.pi * x)


y = truth(x) + base.rnorm(n, sd=0.4)
grid = base.seq(0.05, 0.95, by=0.01)


# Estimate E[Y | X = x0] by the mean of the rows within t of x0.
def local_average(x0, t):
    return np.mean(y[np.abs(x - x0) <= t])


# A small t gives low bias and high variance; a large t the opposite.
graphics.par(mfrow=[1, 3])
for t in [0.01, 0.1, 0.4]:
    estimate = np.array([local_average(value, t=t) for value in grid])
    graphics.plot(x, y, main=base.paste("t =", t), xlab="x", ylab="y", col="gray70")
    graphics.lines(grid, truth(grid), lty=2)
    graphics.lines(grid, estimate, col="red", lwd=2)
    print(
        f"t = {t:.7g} error {base.format(base.round(np.nanmean((estimate - truth(grid)) ** 2), 4))}"
    )
graphics.par(mfrow=[1, 1])

# Weights that fade with distance give a smooth curve.
smooth = stats.ksmooth(x, y, kernel="normal", bandwidth=0.15, x_points=grid)
print(np.mean(base.subtract(smooth.y, truth(grid)) ** 2))
graphics.plot(x, y, main="Gaussian weights", xlab="x", ylab="y", col="gray70")
graphics.lines(smooth, col="blue", lwd=2)

# In p dimensions, a ball fills less and less of the cube around it.
p = base.seq(2, 20, by=2)
ball = np.pi ** (p / 2) / base.factorial(p / 2)
cube = 2.0**p
print(pd.DataFrame({"p": p, "ball": ball, "cube": cube, "ratio": cube / ball}))
graphics.plot(p, ball / cube, type="b", log="y", xlab="p", ylab="share of the cube inside the ball")

# So uniform points lie in the corners, and none is near the centre.
dimensions = np.array([1.0, 2.0, 5.0, 10.0, 20.0])
inside = np.zeros(len(dimensions))
nearest = np.zeros(len(dimensions))
for k in range(len(dimensions)):
    points = base.matrix(base.runif(1000 * dimensions[k], -1, 1), nrow=1000)
    distance = np.sqrt(np.sum(points**2, axis=1))
    inside[k] = np.mean(distance <= 1)
    nearest[k] = np.min(distance)
print(base.round(base.cbind(dimensions=dimensions, inside=inside, nearest=nearest), 3))
graphics.hist(distance, main="Distance to the centre, p = 20", xlim=[0, 4], xlab="distance")
graphics.abline(v=1, col="red", lwd=2)

graphics.show()
