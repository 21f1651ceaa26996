# Ported from '03_kernels.R' by pysml.

import numpy as np
import pandas as pd

from pysml.r import base, e1071, graphics

# Kernels: a linear boundary in a larger space is a curved one in ours
base.set_seed(3)

# One class lies inside a circle, the other around it.
n = 200
x = base.matrix(base.runif(2 * n, -2, 2), ncol=2)
y = base.factor(np.where(np.sum(x**2, axis=1) + base.rnorm(n, sd=0.4) < 2, "inside", "outside"))
dat = pd.DataFrame({"x1": x[:, 0], "x2": x[:, 1], "y": y})
train = base.sample(n, n / 2)
print(base.table(y[train - 1]))


# The polynomial kernel is an inner product of expanded features, which we never need to form.
def h(u):
    return base.combine(1, np.sqrt(2) * u, u**2, np.sqrt(2) * u[0] * u[1])


print(np.sum(h(x[0]) * h(x[1])))
print((1 + np.sum(x[0] * x[1])) ** 2)

# Linear, polynomial, radial and "neural network" kernels, on rows they have not seen.
for kernel in ["linear", "polynomial", "radial", "sigmoid"]:
    fit = e1071.svm("y ~ .", data=dat.iloc[train - 1], kernel=kernel, degree=2, coef0=1, cost=5)
    error = np.mean(fit.predict(base.without(dat, train - 1)) != base.without(y, train - 1))
    print(f"{kernel} kernel: {fit.tot_nSV} support vectors, test error {base.format(error)}")

# The slides' radial kernel exp(-||x - x'||^2 / c) has gamma = 1 / c.
radial = e1071.svm("y ~ .", data=dat.iloc[train - 1], scale=False, gamma=0.5, cost=5)
graphics.plot(radial, dat.iloc[train - 1])

# To classify a point, add up its kernel with each support vector.
new = np.array([0.5, -1])
K = base.apply(
    base.as_matrix(radial.SV), 0, lambda v: np.exp(-0.5 * base.sum(base.subtract(v, new) ** 2))
)
print(base.sum(base.multiply(radial.coefs, K)) - radial.rho)
print(radial.predict(base.data_frame(x1=new[0], x2=new[1])))

# The boundary is where that sum is 0.
side = np.linspace(-2, 2, 40)
grid = base.expand_grid(x1=side, x2=side)
f = base.as_matrix(radial.predict(grid, decision_values=True).decision_values)
graphics.plot(x, xlab="x1", ylab="x2", asp=1, col=base.as_integer(y) + 1, pch=19)
graphics.contour(side, side, base.matrix(f, 40, 40), levels=[-1, 0, 1], add=True, lty=[2, 1, 2])

# Ridge regression can be kernelized too, but then every row has a coefficient.
u = np.sort(base.runif(50, 0, 6))
v = np.sin(u) + base.rnorm(50, sd=0.3)
gram = np.exp(-base.power(base.outer(u, u, base.subtract), 2))
alpha = base.solve(base.add(gram, 0.5 * np.eye(50)), v)
print(base.sum(base.not_equal(alpha, 0)))
graphics.plot(u, v, main="Kernel ridge regression", xlab="u", ylab="v")
graphics.lines(u, base.matmul(gram, alpha), col="blue", lwd=2)

graphics.show()
