"""The tolerances of backfitting."""

from ...core.tolerances import Tolerance

BACKFITTING = Tolerance(
    "backfitting",
    5e-4,
    "Package gam rounds x to six digits and stops its search for each df within about 3e-4.",
)
