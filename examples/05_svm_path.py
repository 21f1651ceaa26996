# Ported from '05_svm_path.R' by pysml.

import numpy as np

from pysml.r import base, graphics, svmpath

# The SVM path: every cost for about the price of one fit
#
# The SVM minimises sum(hinge loss) + lambda / 2 * ||beta||^2, where lambda = 1 / cost.
# Its coefficients are piecewise linear in lambda, so the breakpoints give the whole path.
base.set_seed(5)


def simulate(n):
    y = np.repeat([-1.0, 1.0], n // 2)
    x = base.matrix(base.rnorm(2 * n), ncol=2)
    x = base.set_items(x, y == 1, ..., value=base.get_items(x, y == 1, ...) + 1.5)
    return {"x": x, "y": y}


train = simulate(40)
test = simulate(400)

path = svmpath.svmpath(train["x"], train["y"])
steps = len(path.lambda_)
print(steps)
print(path.lambda_[:6])

# At each breakpoint a row reaches or leaves the elbow of the hinge, where y f(x) = 1.
print(path.Size_Elbow[:10])
graphics.matplot(
    path.lambda_,
    path.alpha.T,
    type="l",
    lty=1,
    col=np.where(train["y"] > 0, "blue", "red"),
    xlab="lambda",
    ylab="alpha",
    log="x",
)

# As lambda falls the margin narrows, and fewer rows lie inside it.
graphics.par(mfrow=[1, 2])
graphics.plot(path, step=5)
graphics.plot(path, step=steps)
graphics.par(mfrow=[1, 1])

# Any lambda in between costs only an interpolation.
lambdas = np.array([20.0, 10.0, 5.0, 2.0, 1.0])
f = np.asarray(path.predict(test["x"], lambda_=lambdas))
errors = base.colMeans(base.not_equal(np.sign(f), test["y"]))
print(errors)
print(base.get_items(lambdas, base.which_min(errors) + 1))
graphics.plot(lambdas, errors, type="b", log="x", xlab="lambda", ylab="test error")

# The same algorithm works with a kernel.
curved = svmpath.svmpath(
    train["x"], train["y"], kernel_function=svmpath.radial_kernel, param_kernel=0.5
)
print(
    base.mean(
        base.not_equal(np.sign(np.column_stack([curved.predict(test["x"], lambda_=1)])), test["y"])
    )
)

graphics.show()
