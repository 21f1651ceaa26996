"""The interface of R's randomForest package, with the same trees from the same seed."""

from ._combine import combine, grow
from ._dependence import partialPlot
from ._diagnostics import MDSplot, margin, plot_margin
from ._fit import randomForest
from ._importance import importance, varImpPlot
from ._imputation import na_roughfix
from ._model import RandomForest
from ._trees import getTree, treesize, varUsed
from ._tuning import rfcv, tuneRF

__all__ = [
    "MDSplot",
    "RandomForest",
    "combine",
    "getTree",
    "grow",
    "importance",
    "margin",
    "na_roughfix",
    "partialPlot",
    "plot_margin",
    "randomForest",
    "rfcv",
    "treesize",
    "tuneRF",
    "varImpPlot",
    "varUsed",
]
