"""The tolerances of the margin methods."""

from ...core.tolerances import Tolerance

ITERATIVE = Tolerance(
    "iterative",
    1e-3,
    "One side is SMO, which stops at a tolerance and rounds its kernel to float32.",
)
