# Ported from '10_backfitting.R' by pysml.

import numpy as np
import pandas as pd

from pysml.r import base, fitted, gam, graphics, residuals, stats

# Additive models: f(x) = mean + f1(x1) + ... + fp(xp), fitted one smoother at a time
base.set_seed(10)

# The taco: curved along x1 and straight along x2.
n = 200
x1 = base.runif(n, -1, 1)
x2 = base.runif(n, -1, 1)
y = 3 * x1**2 + x2 + base.rnorm(n, sd=0.3)
taco = pd.DataFrame({"x1": x1, "x2": x2, "y": y})

# Backfitting: smooth what the other terms leave over, centre the result, and go round again.
X = base.cbind(x1=x1, x2=x2)
f = np.zeros((n, 2))
rounds = 0
while True:
    before = f.copy()
    for j in range(1, 3):
        partial = base.subtract(y - np.mean(y), base.get_items(f, ..., -j))
        smoother = stats.smooth_spline(base.get_items(X, ..., j), partial, df=5)
        f = base.set_items(
            f, ..., j, value=smoother.predict(base.get_items(X, ..., j)).y, copy=False
        )
        f[:, j - 1] -= np.mean(f[:, j - 1])
    rounds += 1
    if np.max(np.abs(f - before)) < 0.0001:
        break
print(rounds)
by_hand = np.mean(y) + np.sum(f, axis=1)

graphics.par(mfrow=[1, 2])
for j in range(1, 3):
    sorted = base.order(X.iloc[:, j - 1]) + 1
    graphics.plot(
        X.iloc[:, j - 1],
        base.subtract(y - np.mean(y), base.get_items(f, ..., -j)),
        xlab=base.get_items(base.colnames(X), j),
        ylab="partial residual",
        col="gray",
    )
    graphics.lines(X.to_numpy()[sorted - 1, j - 1], f[sorted - 1, j - 1], col="red", lwd=2)

# Package gam does the same. Its degrees of freedom leave out the constant, so 5 becomes 4.
additive = gam.gam("y ~ s(x1, 4) + s(x2, 4)", data=taco)
print(base.round(np.abs(fitted(additive) - by_hand).max(skipna=False), 2))
graphics.plot(additive, se=True, col="blue")

# A plane cannot fold, so multiple regression misses the shape.
linear = stats.lm("y ~ x1 + x2", data=taco)
print(
    pd.Series(
        {"linear": np.mean(residuals(linear) ** 2), "additive": np.mean(residuals(additive) ** 2)}
    )
)

side = np.linspace(-0.9, 0.9, 20)
grid = base.expand_grid(x1=side, x2=side)
graphics.persp(
    side,
    side,
    base.matrix(linear.predict(grid), 20),
    zlim=[-1, 4],
    xlab="x1",
    ylab="x2",
    zlab="y",
    main="Linear",
    theta=25,
    phi=20,
    col="lightblue",
)
graphics.persp(
    side,
    side,
    base.matrix(additive.predict(grid), 20),
    zlim=[-1, 4],
    xlab="x1",
    ylab="x2",
    zlab="y",
    main="Additive",
    theta=25,
    phi=20,
    col="salmon",
)
graphics.par(mfrow=[1, 1])

# Does x2 need a curve? The test says that a line will do.
simpler = gam.gam("y ~ s(x1, 4) + x2", data=taco)
print(stats.anova(simpler, additive, test="F"))

graphics.show()
