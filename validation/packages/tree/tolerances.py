"""The tolerances of the tree package."""

from ...core.tolerances import Tolerance

NODE_SUMS = Tolerance(
    "node sums", 1e-10, "The splits are R's, so only the rounding of sums over nodes remains."
)
