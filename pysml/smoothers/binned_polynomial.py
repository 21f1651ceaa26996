"""Local polynomial regression with a normal kernel, on binned data."""

import math

import numpy as np

from .._core.errors import InputError
from .._core.types import Floats
from .binning import Grid, sum_over_windows

_KERNEL_RADIUS = 4  # in bandwidths
# A smaller pivot, relative to its diagonal entry, leaves fewer than about four correct digits.
_MIN_RELATIVE_PIVOT = 1e-12


class LocalPolynomial:
    """The linear smoother that estimates a `derivative` at each point of `grid`.

    Its results are NaN at a point whose window has too few occupied bins for the `degree`.
    """

    def __init__(
        self, counts: Floats, grid: Grid, bandwidth: float, degree: int, derivative: int = 0
    ) -> None:
        offsets = grid.compute_offsets(bandwidth, _KERNEL_RADIUS)
        if len(offsets) == 1:
            raise InputError(
                f"The grid is too coarse: its step {grid.step:g} is more than {_KERNEL_RADIUS} "
                f"times the bandwidth {bandwidth:g}. Increase gridsize."
            )
        self._counts, self._kernel = counts, np.exp(-0.5 * offsets**2)
        self._weights = np.vander(offsets, 2 * degree + 1, increasing=True).T * self._kernel
        self._coefficients = _invert_column(self._sum_moments(self._weights), derivative)
        self._coefficients *= math.factorial(derivative) / bandwidth**derivative

    def _sum_moments(self, weights: Floats) -> Floats:
        """Return the matrix of weighted cross-products of each point, along the last axis."""
        moments = np.array([sum_over_windows(self._counts, row) for row in weights])
        powers = np.arange(len(weights) // 2 + 1)
        return moments[powers[:, None] + powers]

    def smooth(self, sums: Floats) -> Floats:
        """Compute the estimates from each bin's sum of responses."""
        weights = self._weights[: len(self._coefficients)]
        moments = np.array([sum_over_windows(sums, row) for row in weights])
        return (self._coefficients * moments).sum(axis=0)

    def compute_leverages(self) -> Floats:
        """Compute the weight that a row at each point has in that point's estimate."""
        return self._coefficients[0]

    def compute_variances(self) -> Floats:
        """Compute the variance of each estimate, for responses of unit variance."""
        moments = self._sum_moments(self._weights * self._kernel)
        return np.einsum("ip,ijp,jp->p", self._coefficients, moments, self._coefficients)


def _invert_column(matrices: Floats, column: int) -> Floats:
    """Return one column of the inverse of each positive semi-definite matrix, or NaN."""
    size, _, point_count = matrices.shape
    system = np.zeros((size, size + 1, point_count))
    system[:, :size], system[column, size] = matrices, 1
    for index in range(size):
        pivots = system[index, index]
        is_regular = pivots > _MIN_RELATIVE_PIVOT * matrices[index, index]
        row = system[index] / np.where(is_regular, pivots, np.nan)
        system -= system[:, index, None] * row
        system[index] = row
    return system[:, size]


def smooth_with_bandwidths(
    counts: Floats, sums: Floats, grid: Grid, bandwidths: Floats, degree: int, derivative: int
) -> Floats:
    """Compute the estimates, with one smoother for each distinct value of `bandwidths`.

    There is one bandwidth in all, or one for each point.
    """
    estimates = np.empty(grid.size)
    for bandwidth in set(bandwidths.tolist()):
        smoother = LocalPolynomial(counts, grid, bandwidth, degree, derivative)
        np.copyto(estimates, smoother.smooth(sums), where=bandwidths == bandwidth)
    return estimates


def round_bandwidths(bandwidths: Floats, level_count: int) -> Floats:
    """Round to `level_count` values that are equally spaced on the logarithmic scale."""
    logarithms = np.log(bandwidths)
    levels = np.linspace(logarithms.min(), logarithms.max(), level_count)
    spacing = (levels[-1] - levels[0]) / max(level_count - 1, 1) or math.inf
    return np.exp(levels)[np.rint((logarithms - levels[0]) / spacing + 1).astype(np.int64) - 1]
