"""The interface of R's gbm package: gradient boosting with the same trees from the same seed."""

from ._effects import interact_gbm, relative_influence
from ._fit import gbm, gbm_fit, gbm_more
from ._model import GBM
from ._performance import gbm_perf
from ._pretty_tree import pretty_gbm_tree

__all__ = [
    "GBM",
    "gbm",
    "gbm_fit",
    "gbm_more",
    "gbm_perf",
    "interact_gbm",
    "pretty_gbm_tree",
    "relative_influence",
]
