"""The tolerances of caret's results."""

from ...core.tolerances import Tolerance

RESAMPLING = Tolerance(
    "resampling",
    1e-8,
    "The resamples and seeds are R's, so only the rounding in the fits of each method remains.",
)
