"""The tolerances of boosted trees."""

from ...core.tolerances import Tolerance

TREES = Tolerance(
    "trees", 1e-10, "The trees are R's, so only the rounding of sums over them remains."
)
