"""Weighted medians, quantiles and the M-estimate of the t distribution.

Each function reorders or overwrites `keys`, and uses `indices` as scratch space.
"""

import numpy as np

from .._core.jit.decorators import jit_helper
from .._core.types import Array, Floats
from ..tree.sorting import select_order_statistic, sort_by_key

# gbm's results depend on these three constants.
_MAD_TO_SD = 1.4826
_EPSILON = 1e-8
_MAX_ITERATIONS = 50


@jit_helper
def _is_unweighted(weights: Floats) -> bool:
    non_unit_count = 0
    for weight in weights:
        non_unit_count += weight != 1
    return non_unit_count == 0


@jit_helper
def _sort_with_weights(keys: Floats, weights: Floats, indices: Array) -> float:
    """Sort `keys`, store the permutation in `indices`, and return the total weight."""
    total = 0.0
    for k in range(len(keys)):
        indices[k], total = k, total + weights[k]
    sort_by_key(keys, indices, True)
    return total


@jit_helper
def compute_median(keys: Floats, weights: Floats, indices: Array) -> float:
    """Return the weighted median, or the midpoint of two values that divide the weight equally."""
    n = len(keys)
    if _is_unweighted(weights):
        upper = select_order_statistic(keys, n // 2)
        if n % 2:
            return upper
        return 0.5 * (select_order_statistic(keys[: n // 2], n // 2 - 1) + upper)
    half_weight = 0.5 * _sort_with_weights(keys, weights, indices)
    cumulative_weight, middle = weights[indices[0]], 0
    while cumulative_weight < half_weight and middle < n - 1:
        middle += 1
        cumulative_weight += weights[indices[middle]]
    for k in range(middle + 1, n if cumulative_weight <= half_weight else 0):
        if weights[indices[k]] > 0:
            return 0.5 * (keys[middle] + keys[k])
    return keys[middle]


@jit_helper
def compute_quantile(keys: Floats, weights: Floats, indices: Array, alpha: float) -> float:
    """Return the first value at which the cumulative weight exceeds `alpha` times the total."""
    if _is_unweighted(weights):
        return select_order_statistic(keys, min(int(len(keys) * alpha), len(keys) - 1))
    target_weight = alpha * _sort_with_weights(keys, weights, indices)
    cumulative_weight, quantile = 0.0, keys[0]
    for k in range(len(keys)):
        cumulative_weight += weights[indices[k]]
        quantile = keys[k] if weights[indices[k]] > 0 else quantile
        if cumulative_weight > target_weight:
            break
    return quantile


@jit_helper
def estimate_t_location(
    values: Floats, weights: Floats, keys: Floats, indices: Array, df: float
) -> float:
    """Return the root m of sum(w psi((x - m) / s)), where psi(t) = t / (df + t²).

    The scale s is fixed at the normalized median absolute deviation. From the median, the root
    is found by iterating the weighted mean with weights w psi(t) / t (Holland and Welsch 1977).
    """
    location = _compute_median_about(values, weights, keys, indices, 0.0, False)
    deviation = _compute_median_about(values, weights, keys, indices, location, True)
    scale = max(_MAD_TO_SD * deviation, _EPSILON)
    iteration, has_converged = 0, False
    while not has_converged and iteration < _MAX_ITERATIONS:
        new_location = _compute_reweighted_mean(values, weights, keys, location, scale, df)
        step = abs(new_location - location)
        has_converged = step < _EPSILON * max(abs(location), 1.0)
        location, iteration = new_location, iteration + 1
    return location


@jit_helper
def _compute_median_about(
    values: Floats, weights: Floats, keys: Floats, indices: Array, origin: float, is_absolute: bool
) -> float:
    """Return the median of the signed or absolute differences from `origin`."""
    for k in range(len(values)):
        keys[k] = abs(values[k] - origin) if is_absolute else values[k] - origin
    return compute_median(keys, weights, indices)


@jit_helper
def _compute_reweighted_mean(
    values: Floats, weights: Floats, scratch: Floats, location: float, scale: float, df: float
) -> float:
    for k in range(len(values)):  # separate from the sums, so that the divisions vectorize
        # psi(t) / t is 1 / (df + t²), but R's trees depend on the rounding of the quotient.
        t = np.maximum(abs(values[k] - location) / scale, _EPSILON)
        scratch[k] = weights[k] * (t / (df + t * t)) / t
    numerator = denominator = 0.0
    for k in range(len(values)):
        numerator += scratch[k] * values[k]
        denominator += scratch[k]
    return numerator / denominator if denominator > 0 else location
