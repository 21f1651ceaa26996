"""The tolerances of rpart's trees."""

from ...core.tolerances import Tolerance

CART = Tolerance(
    "single tree", 1e-10, "The splits are R's, so only the rounding of the nodes' sums remains."
)
