"""Robust locally weighted linear regression (Cleveland, 1979), equal to R's `lowess`."""

import numpy as np

from .._core.types import Floats


def fit_lowess(
    x: Floats, y: Floats, span: float, robustness_iterations: int, delta: float | None = None
) -> tuple[Floats, Floats]:
    """Smooth `y` against `x` with tricube-weighted local lines.

    Parameters
    ----------
    x, y : ndarray of shape (n,)
        Finite values in any order, with n >= 1.
    span : float
        The fraction of the points in each neighborhood.
    robustness_iterations : int
        The number of refits that downweight large residuals.
    delta : float, optional
        The maximum distance in `x` over which linear interpolation replaces local fits. The
        default is 1% of the range of `x`.

    Returns
    -------
    sorted_x : ndarray of shape (n,)
        `x` in increasing order.
    fitted_values : ndarray of shape (n,)
        The smooth at `sorted_x`.
    """
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    neighbor_count = min(max(int(span * len(x) + 1e-7), 2), len(x))
    knot_indices = _select_knots(x, 0.01 * np.ptp(x) if delta is None else delta)
    bandwidths = [
        np.partition(np.abs(x - x[index]), neighbor_count - 1)[neighbor_count - 1]
        for index in knot_indices
    ]
    robustness_weights = np.ones(len(x))
    for _ in range(robustness_iterations + 1):
        knot_values = [
            _fit_local_line(x, y, robustness_weights, index, bandwidth)
            for index, bandwidth in zip(knot_indices, bandwidths, strict=True)
        ]
        fitted_values = np.interp(x, x[knot_indices], knot_values)
        absolute_residuals = np.abs(y - fitted_values)
        cutoff = 6 * np.median(absolute_residuals)
        if cutoff <= 1e-7 * absolute_residuals.mean():
            break
        robustness_weights = _evaluate_kernel(absolute_residuals / cutoff, power=2)
    return x, fitted_values


def _select_knots(x: Floats, delta: float) -> list[int]:
    """Return the indices of the sorted `x` at which a local line is fitted.

    Each knot is the last point within `delta` of the previous knot, or else the next distinct one.
    """
    indices = [0]
    while x[indices[-1]] < x[-1]:
        bounds = x[indices[-1]] + np.array([0, delta])
        next_distinct, first_outside = np.searchsorted(x, bounds, side="right")
        indices.append(int(max(next_distinct, first_outside - 1)))
    return indices


def _compute_power(values: Floats, power: int) -> Floats:
    """Square or cube `values` by multiplication, which is much faster than `values**3`."""
    return values * values if power == 2 else values * values * values


def _evaluate_kernel(distances: Floats, power: int) -> Floats:
    """Evaluate the bisquare (`power=2`) or tricube (`power=3`) kernel.

    As in R, the weight is exactly 1 for `distances` up to 0.001 and exactly 0 above 0.999.
    """
    weights = _compute_power(1 - _compute_power(np.minimum(distances, 1), power), power)
    weights[distances > 0.999] = 0
    weights[distances <= 0.001] = 1
    return weights


def _fit_local_line(
    x: Floats, y: Floats, robustness_weights: Floats, index: int, bandwidth: float
) -> float:
    """Return the value at `x[index]` of the weighted least-squares line through its neighbors."""
    distances = np.abs(x - x[index])
    kernel_weights = (
        _evaluate_kernel(distances / bandwidth, power=3) if bandwidth else distances == 0
    )
    weights = robustness_weights * kernel_weights
    if not weights.any():
        return float(y[index])
    weights /= weights.sum()
    centered_x = x - weights @ x
    variance = weights @ centered_x**2
    has_slope = np.sqrt(variance) > 0.001 * (x[-1] - x[0])
    linear_term = centered_x[index] * (weights * centered_x) @ y / variance if has_slope else 0
    return float(weights @ y + linear_term)
