"""The lectures that the report illustrates with package gam."""

from ...core.lecture import Lecture

LECTURES = [
    Lecture(
        "10_backfitting.R",
        "Backfitting",
        "gam/islr",
        'plot(m, terms = "s(age, 5)", se = TRUE, col = "blue")',
        'graphics.plot(m, terms="s(age, 5)", se=True, col="blue")',
        "1 - m$deviance / m$null.deviance",
        "[1 - m.deviance / m.null_deviance]",
        "Wages peak in middle age, and the additive model explains {0:.1%} of their variance.",
    ),
]
