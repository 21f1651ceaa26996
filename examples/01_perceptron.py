# Ported from '01_perceptron.R' by pysml.

import numpy as np

from pysml.r import base, graphics, mass

# Separating hyperplanes and the perceptron
#
# With classes coded -1 and +1, a hyperplane b0 + x'b = 0 classifies a point by its side.
base.set_seed(1)

# Two clouds far enough apart for a line to separate them.
n = 20
Sigma = base.matrix([1, 0.3, 0.3, 1], nrow=2)
x = np.vstack([mass.mvrnorm(n, [-2, -1], Sigma), mass.mvrnorm(n, [2, 3], Sigma)])
y = np.repeat([-1.0, 1.0], n)


# Visit the rows in the given order, and step towards each one that is on the wrong side.
def perceptron(x, y, visits, rho=1, max_passes=100):
    beta = np.array([0.0, 0.0])
    beta0 = 0
    for pass_ in range(1, max_passes + 1):
        mistakes = 0
        for i in visits:
            if y[i - 1] * (np.sum(x[i - 1] * beta) + beta0) <= 0:
                beta = beta + rho * y[i - 1] * x[i - 1]
                beta0 += rho * y[i - 1]
                mistakes += 1
        if mistakes == 0:
            break
    return {"beta": beta, "beta0": beta0, "passes": pass_}


fit = perceptron(x, y, np.arange(1, len(x) + 1))
print(fit["beta"])
print(fit["beta0"])
print(fit["passes"])

# f(x) / ||beta|| is the signed distance to the plane. All are on their own side.
f = x @ fit["beta"] + fit["beta0"]
print(base.table(predicted=np.sign(f), truth=y))
print(np.min(y * f) / np.sqrt(np.sum(fit["beta"] ** 2)))

# If one plane separates the classes, many do: the order of the visits picks one.
graphics.plot(
    x,
    main="Five runs of the perceptron",
    xlab="x1",
    ylab="x2",
    col=np.where(y > 0, "blue", "red"),
    pch=19,
)
for run in range(1, 6):
    other = perceptron(x, y, base.sample(len(x)))
    graphics.abline(
        -other["beta0"] / other["beta"][1], -other["beta"][0] / other["beta"][1], lty=run
    )
    gap = np.min(y * (x @ other["beta"] + other["beta0"])) / np.sqrt(np.sum(other["beta"] ** 2))
    print(f"run {run} leaves a gap of {base.format(base.round(gap, 3))}")

# One wrong label, and no plane separates them: the algorithm cycles until it is stopped.
y_noisy = y.copy()
y_noisy[np.argmin(x[:, 0])] = 1
stuck = perceptron(x, y_noisy, np.arange(1, len(x) + 1))
print(stuck["passes"])

# The perceptron criterion adds up how far the misclassified rows are on the wrong side.
margins = y_noisy * (x @ stuck["beta"] + stuck["beta0"])
print(-np.sum(margins[margins < 0]))

graphics.show()
