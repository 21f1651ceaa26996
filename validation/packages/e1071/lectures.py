"""The lectures that the report illustrates with e1071."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "02_margins.R",
        "Soft margins",
        "e1071/mixture-high-cost",
        "beta <- drop(t(m$coefs) %*% m$SV)\n"
        'plot(m$SV, xlab = "x1, scaled", ylab = "x2, scaled", pch = 19,\n'
        "     col = 2 + (m$coefs[, 1] < 0))\n"
        'legend("topright", m$levels[m$labels], col = 2:3, pch = 19, title = "class")\n'
        "for (side in -1:1)\n"
        "  abline((m$rho + side) / beta[2], -beta[1] / beta[2], lty = 1 + abs(side))",
        "coefs = np.ravel(m.coefs)\n"
        "beta = coefs @ m.SV.to_numpy()\n"
        'graphics.plot(m.SV.to_numpy(), xlab="x1, scaled", ylab="x2, scaled", pch=19,\n'
        "              col=2 + (coefs < 0))\n"
        'graphics.legend("topright", np.take(m.levels, m.labels - 1), col=[2, 3], pch=19,\n'
        '                title="class")\n'
        "for side in (-1, 0, 1):\n"
        "    graphics.abline((m.rho[0] + side) / beta[1], -beta[0] / beta[1], lty=1 + abs(side))",
        "c(m$tot.nSV, 2 / sqrt(sum(beta^2)))",
        "m.tot_nSV, 2 / np.linalg.norm(beta)",
        "The {0:.0f} support vectors shown determine a margin of width {1:.3f}.",
    ),
    Lecture(
        "03_kernels.R",
        "Kernels",
        "e1071/mixture",
        "plot(m, train)",
        "graphics.plot(m, train)",
        "c(sum(predict(m, test) != test$y), nrow(test))",
        '(m.predict(test) != test["y"]).sum(), len(test)',
        "A radial kernel gives a curved boundary, which misclassifies {0:.0f} of {1:.0f} test "
        "points.",
    ),
    Lecture(
        "04_cats.Rmd",
        "SVMs in practice",
        "e1071/cats",
        "plot(m, train)",
        "graphics.plot(m, train)",
        "c(m$tot.nSV, sum(fitted(m) != train$Sex), nrow(train))",
        'm.tot_nSV, (m.fitted != train["Sex"]).sum(), len(train)',
        "With {0:.0f} support vectors, the default SVM gives the wrong sex for {1:.0f} of "
        "{2:.0f} cats.",
    ),
    Lecture(
        "06_losses_and_regression.R",
        "Support vector regression",
        "e1071/eps-mcycle",
        'plot(accel ~ times, data = train, col = "gray60")\n'
        'points(train[m$index, ], pch = 4)\nlines(train$times, fitted(m), col = "blue", lwd = 2)',
        'graphics.plot("accel ~ times", data=train, col="gray60")\n'
        "graphics.points(train.iloc[m.index], pch=4)\n"
        'graphics.lines(train["times"], m.fitted, col="blue", lwd=2)',
        "c(m$tot.nSV, sqrt(mean((predict(m, test) - test$accel)^2)))",
        'm.tot_nSV, np.sqrt(np.mean((m.predict(test) - test["accel"]) ** 2))',
        "Only the {0:.0f} crossed points determine the curve, whose test RMSE is {1:.2f}.",
    ),
    Lecture(
        "07_multiple_classes.R",
        "More than two classes",
        "e1071/iris-petals",
        "plot(m, train, Petal.Width ~ Petal.Length)",
        'graphics.plot(m, train, "Petal.Width ~ Petal.Length")',
        "c(length(m$rho), sum(predict(m, test) != test$Species), nrow(test))",
        'len(m.rho), (m.predict(test) != test["Species"]).sum(), len(test)',
        "The vote of {0:.0f} pairwise SVMs misclassifies {1:.0f} of {2:.0f} test flowers.",
    ),
]
