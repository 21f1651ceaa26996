"""The lectures that the report illustrates with mgcv."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "12_mgcv.R",
        "Penalized additive models",
        "mgcv/tp-reml",
        "plot(m, residuals = TRUE, scheme = 1)",
        "graphics.plot(m, residuals=True, scheme=1)",
        "c(summary(m)$edf, summary(m)$dev.expl)",
        "np.sum(m.summary().edf), m.summary().dev_expl",
        "REML selects {0:.2f} degrees of freedom, which explain {1:.1%} of the deviance.",
    ),
]
