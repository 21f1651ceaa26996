"""The interface of R's rpart package: classification and regression trees with R's splits."""

from ._control import rpart_control
from ._data import na_rpart
from ._fit import rpart, xpred_rpart
from ._inspection import path_rpart, print_rpart, printcp, prune, snip_rpart, summary_rpart
from ._model import RPart, RPartSummary
from ._plotting import plotcp
from ._r_squared import rsq_rpart

__all__ = [
    "RPart",
    "RPartSummary",
    "na_rpart",
    "path_rpart",
    "plotcp",
    "print_rpart",
    "printcp",
    "prune",
    "rpart",
    "rpart_control",
    "rsq_rpart",
    "snip_rpart",
    "summary_rpart",
    "xpred_rpart",
]
