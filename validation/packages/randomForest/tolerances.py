"""The tolerances of random forests."""

from ...core.tolerances import Tolerance

FORESTS = Tolerance(
    "forests", 1e-10, "The trees are R's, so only the rounding of means over them remains."
)
