"""R's rpart.plot package: plots of rpart models with a box per node, and their rules."""

from ._plot import prp, rpart_plot
from ._rules import rpart_rules

__all__ = ["prp", "rpart_plot", "rpart_rules"]
