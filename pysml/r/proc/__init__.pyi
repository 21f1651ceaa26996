from ._area import Auc
from ._coordinates import coords
from ._curve import Roc
from ._fit import auc, ci, ci_auc, roc, var
from ._ggplot import ggroc
from ._plot_functions import lines_roc, plot_roc
from ._test import RocTest, roc_test

__all__ = [
    "Auc",
    "Roc",
    "RocTest",
    "auc",
    "ci",
    "ci_auc",
    "coords",
    "ggroc",
    "lines_roc",
    "plot_roc",
    "roc",
    "roc_test",
    "var",
]
