"""The lectures that the report illustrates with caret."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "15_tidyverse.Rmd",
        "Tuning by cross-validation",
        "caret/svmRadial-regression",
        'plot(m$results$C, m$results$RMSE, type = "b", xlab = "cost C",\n'
        '     ylab = "cross-validated RMSE")\n'
        "abline(v = m$bestTune$C, lty = 2)",
        'graphics.plot(m.results["C"], m.results["RMSE"], type="b", xlab="cost C",\n'
        '              ylab="cross-validated RMSE")\n'
        'graphics.abline(v=m.bestTune["C"], lty=2)',
        "c(m$bestTune$C, min(m$results$RMSE))",
        'm.bestTune["C"].item(), m.results["RMSE"].min()',
        "Cross-validation selects the cost {0:g}, whose root mean squared error is {1:.3f}.",
    ),
]
