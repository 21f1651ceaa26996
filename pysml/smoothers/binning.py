"""Linear binning, and kernel sums over the bins (Wand and Jones 1995, Kernel Smoothing, D)."""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.types import Floats


class Grid(NamedTuple):
    """`size` equally spaced points from `lower` to `upper`."""

    lower: float
    upper: float
    size: int

    @property
    def step(self) -> float:
        return (self.upper - self.lower) / (self.size - 1)

    @property
    def points(self) -> Floats:
        return np.linspace(self.lower, self.upper, self.size)

    def compute_offsets(self, bandwidth: float, radius: float) -> Floats:
        """Return the signed distances between points, in bandwidths, up to `radius` bandwidths."""
        count = int(min(radius * bandwidth / self.step, self.size - 1))
        return np.arange(-count, count + 1, dtype=np.float64) * (self.step / bandwidth)


@jit_entry
def _add_shares(
    x: Floats, y: Floats, limits: tuple[float, float], truncate: bool, omit: bool, bins: Floats
) -> None:
    (lower, upper), size = limits, len(bins)
    step = (upper - lower) / (size - 1)
    for row in range(len(x)):
        # The position is 1-based as in R, because its rounding decides what `omit` drops.
        position = size if x[row] == upper and not omit else (x[row] - lower) / step + 1
        if truncate and (position < 1 or (position >= size if omit else x[row] > upper)):
            continue
        position = min(max(position, 1.0), size)
        index = min(int(position), size - 1)
        share = position - index
        bins[index - 1, 0] += 1 - share
        bins[index - 1, 1] += (1 - share) * y[row]
        bins[index, 0] += share
        bins[index, 1] += share * y[row]


def bin_linearly(
    x: Floats, y: Floats, grid: Grid, truncate: bool, omit_endpoint: bool = False
) -> tuple[Floats, Floats]:
    """Divide each row between its two nearest points. Return their counts and sums of `y`.

    A row outside the grid is dropped if `truncate`, and otherwise moved to the nearer end.
    `omit_endpoint` treats `grid.upper` as outside.
    """
    bins, limits = np.zeros((grid.size, 2)), (float(grid.lower), float(grid.upper))
    x, y = to_jit_array(x, np.float64), to_jit_array(y, np.float64)
    _add_shares(x, y, limits, truncate, omit_endpoint, bins)
    counts, sums = bins.T.copy()
    return counts, sums


def sum_over_windows(values: Floats, weights: Floats) -> Floats:
    """Sum `values` around each point, with an odd number of centered `weights`."""
    radius = len(weights) // 2
    padded = np.zeros(len(values) + 2 * radius)
    padded[radius : radius + len(values)] = values
    return np.correlate(padded, weights)
