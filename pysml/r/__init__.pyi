from . import base, e1071, gam, gbm, graphics, mass, mgcv, splines, stats, svmpath
from ._common.generics import coef, fitted, plot, predict, residuals, summary

__all__ = [
    "base",
    "coef",
    "e1071",
    "fitted",
    "gam",
    "gbm",
    "graphics",
    "mass",
    "mgcv",
    "plot",
    "predict",
    "residuals",
    "splines",
    "stats",
    "summary",
    "svmpath",
]
