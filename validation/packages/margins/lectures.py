"""The lectures that the report illustrates with the margin estimators."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "01_perceptron.R",
        "The perceptron",
        "margins/perceptron",
        'plot(x, col = as.integer(y) + 1, pch = 19, xlab = "sepal width, scaled",\n'
        '     ylab = "sepal length, scaled")\n'
        'legend("topleft", levels(y), col = 2:3, pch = 19)\n'
        "abline(-m$intercept / m$coef[2], -m$coef[1] / m$coef[2])",
        'graphics.plot(x, col=y.cat.codes + 2, pch=19, xlab="sepal width, scaled",\n'
        '              ylab="sepal length, scaled")\n'
        'graphics.legend("topleft", y.cat.categories, col=[2, 3], pch=19)\n'
        "intercept, (b1, b2) = np.ravel(m.intercept_)[0], np.ravel(m.coef_)\n"
        "graphics.abline(-intercept / b2, -b1 / b2)",
        "c(m$n_iter, sum((m$predict(x) > 0) != (y == levels(y)[2])), nrow(x))",
        "m.n_iter_, (m.predict(x) != y).sum(), len(x)",
        "After {0:.0f} passes, {1:.0f} of {2:.0f} training flowers are on the wrong side of the "
        "line.",
    ),
]
