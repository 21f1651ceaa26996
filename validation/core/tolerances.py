"""The tolerances that several packages share. Widening one to pass a case is a defect.

A difference is measured in the quantity's natural unit, such as the standard deviation of the
response. By default the unit is the largest magnitude among R's values. An absolute tolerance is
for quantities whose natural unit is 1, such as degrees of freedom.
"""

from typing import NamedTuple


class Tolerance(NamedTuple):
    """The largest difference that passes, and the reason for that limit."""

    name: str
    limit: float
    reason: str
    is_absolute: bool = False


EXACT = Tolerance(
    "exact", 0, "Indices, labels, counts, printed text and uniform draws involve no rounding."
)
ROUNDING = Tolerance(
    "rounding",
    1e-12,
    "The same formula with another summation order, or another platform's log and exp.",
)
LINEAR_ALGEBRA = Tolerance(
    "linear algebra",
    1e-8,
    "The same optimum through other factorizations, whose error grows with the condition number.",
)
OPTIMALITY = Tolerance(
    "optimality",
    1e-8,
    "A duality gap, gradient or constraint, recomputed with numpy. Kernel entries up to 1e4, "
    "divided by a lambda of 1e-3, lose about eight digits.",
)
PORT = Tolerance(
    "port", 1e-6, "Each value of a port. Differences in summation order propagate through its fits."
)
