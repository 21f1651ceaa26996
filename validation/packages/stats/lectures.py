"""The lectures that the report illustrates with the smoothers of package stats."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "09_local_averaging.R",
        "Local averaging",
        "stats/ksmooth-normal",
        'plot(x, y, col = "gray60", xlab = "times", ylab = "accel")\n'
        'lines(m, col = "blue", lwd = 2)',
        'graphics.plot(x, y, col="gray60", xlab="times", ylab="accel")\n'
        'graphics.lines(m, col="blue", lwd=2)',
        "c(min(m$y, na.rm = TRUE), m$x[which.min(m$y)])",
        "np.nanmin(m.y), m.x[np.nanargmin(m.y)]",
        "With Gaussian weights, the average acceleration falls to {0:.2f} g at {1:.1f} ms.",
    ),
    Lecture(
        "11_smoothers.Rmd",
        "Smoothing splines",
        "stats/smooth.spline-gcv",
        'plot(x, y, col = "gray60", xlab = "times", ylab = "accel")\n'
        'lines(m, col = "red", lwd = 2)',
        'graphics.plot(x, y, col="gray60", xlab="times", ylab="accel")\n'
        'graphics.lines(m, col="red", lwd=2)',
        "m$df",
        "[m.df]",
        "Generalized cross-validation selects a spline with {0:.2f} degrees of freedom.",
    ),
]
