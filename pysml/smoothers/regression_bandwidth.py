"""The direct plug-in bandwidth of local linear regression (Ruppert, Sheather and Wand 1995)."""

import math
from typing import NamedTuple

import numpy as np

from .._core.errors import InputError
from .._core.types import Floats
from .binned_polynomial import LocalPolynomial
from .binning import Grid, bin_linearly

_QUARTIC_SIZE = 5
_MIN_RELATIVE_EIGENVALUE = 1e-13
_ROOT_PI = math.sqrt(math.pi)
# The constant of the optimal bandwidth for the residual variance, for the normal kernel.
_VARIANCE_CONSTANT = (2 + 8 * math.sqrt(2) - 16 / math.sqrt(3)) / math.sqrt(2 * math.pi)


class _PilotFit(NamedTuple):
    """Sums over the rows: of squared residuals, and of second times fourth derivatives."""

    residual_sum: float
    derivative_sum: float


def select_regression_bandwidth(
    x: Floats, y: Floats, grid: Grid, truncate: bool, max_block_count: int, margin: float
) -> float:
    """Select the bandwidth for a sorted `x`.

    The curvature is estimated without the proportion `margin` of the grid at each end.
    """
    width, centered = grid.upper - grid.lower, y - y.mean()
    pilot_variance, derivative_sum = _fit_pilot(x, centered, max_block_count)
    # As in R, the residual of a truncated row is its uncentered response.
    y = np.where(truncate & ((x < grid.lower) | (x > grid.upper)), y, centered)
    counts, sums = bin_linearly(x, y, grid, truncate)

    constant = (3 / 8 if derivative_sum < 0 else 15 / 16) / _ROOT_PI
    bandwidth = (constant * pilot_variance * width / abs(derivative_sum)) ** (1 / 7)
    curvatures = LocalPolynomial(counts, grid, bandwidth, 3, 2).smooth(sums)
    interior = slice(int(margin * grid.size), grid.size - int(margin * grid.size))
    roughness = _sum_over_rows(curvatures[interior] ** 2, counts[interior])

    if not roughness:
        raise InputError("No value of x lies within the interior of range_x.")

    bandwidth = (_VARIANCE_CONSTANT * pilot_variance**2 * width / roughness**2) ** (1 / 9)
    variance = _estimate_variance(LocalPolynomial(counts, grid, bandwidth, 1), y, counts, sums)
    if not variance > 0:
        raise InputError("The bandwidth is undefined: the residual variance is not positive.")
    return (variance * width / (2 * _ROOT_PI * roughness)) ** (1 / 5)


def _estimate_variance(smoother: LocalPolynomial, y: Floats, counts: Floats, sums: Floats) -> float:
    fitted = smoother.smooth(sums)
    residual_sum = y @ y - 2 * _sum_over_rows(fitted, sums) + _sum_over_rows(fitted**2, counts)
    used_degrees = 2 * smoother.compute_leverages() - smoother.compute_variances()
    return float(residual_sum / (len(y) - _sum_over_rows(used_degrees, counts)))


def _sum_over_rows(values: Floats, weights: Floats) -> float:
    """Sum over the occupied bins. The others may lie in a gap, where `values` are undefined."""
    is_occupied = weights != 0
    if math.isnan(total := float(values[is_occupied] @ weights[is_occupied])):
        raise InputError(
            "The bandwidth is undefined: some values of x are too isolated for the pilot fits. "
            "Increase trim, or transform x."
        )
    return total


def _fit_pilot(x: Floats, y: Floats, max_block_count: int) -> tuple[float, float]:
    """Return the variance and derivative sum of the blockwise quartic with least Mallows' Cp."""
    block_counts = np.arange(1, max_block_count + 1)
    degrees_of_freedom = len(x) - _QUARTIC_SIZE * block_counts
    if degrees_of_freedom[-1] <= 0:
        raise InputError(f"{len(x)} rows are too few for {max_block_count} quartic pilot fits.")
    residual_sums, derivative_sums = np.transpose(
        [_fit_blocks(x, y, n) for n in block_counts.tolist()]
    )
    variances = residual_sums / degrees_of_freedom
    best = np.argmin(residual_sums - 2 * degrees_of_freedom * variances[-1])
    if math.isnan(derivative_sums[best]):
        raise InputError(
            "A block of x has too few distinct values for a quartic pilot fit. Reduce blockmax."
        )
    if not (variances[best] and derivative_sums[best]):
        raise InputError("The bandwidth is undefined: y has no noise or no curvature.")
    return float(variances[best]), float(derivative_sums[best])


def _fit_blocks(x: Floats, y: Floats, block_count: int) -> Floats:
    """Add up the fits of blocks of equal size. The last block takes the remaining rows."""
    edges = [*(len(x) // block_count * np.arange(block_count)), len(x)]
    blocks = map(slice, edges, edges[1:])
    return np.sum([_fit_quartic(x[block], y[block]) for block in blocks], axis=0)


def _fit_quartic(x: Floats, y: Floats) -> _PilotFit:
    radius = (x[-1] - x[0]) / 2 or 1.0
    powers = np.ones((_QUARTIC_SIZE, len(x)))
    powers[1] = (x - x[0]) / radius - 1
    for power in range(2, _QUARTIC_SIZE):
        np.multiply(powers[power - 1], powers[1], out=powers[power])
    cross_product = powers @ powers.T
    eigenvalues, eigenvectors = np.linalg.eigh(cross_product)
    is_regular = eigenvalues > _MIN_RELATIVE_EIGENVALUE * eigenvalues[-1]
    inverse = eigenvectors / np.where(is_regular, eigenvalues, np.inf) @ eigenvectors.T
    coefficients = inverse @ (powers @ y)
    residuals = y - coefficients @ powers
    coefficients += inverse @ (powers @ residuals)  # recovers the accuracy of a QR decomposition
    residual_sum = float(residuals @ residuals)
    if not is_regular[0]:
        return _PilotFit(residual_sum, math.nan)
    second_derivative_sum = (coefficients[2:] * [2, 6, 12]) @ cross_product[0, :3]
    return _PilotFit(residual_sum, second_derivative_sum * 24 * coefficients[4] / radius**6)
