"""The search for the least-squares split of one feature in one node.

R draws a random number whenever a gain reaches the running maximum, so every comparison of gains
must have R's outcome, even if rounding decides it. A fast scan over the distinct values encloses
each of R's gains in an interval. Only if intervals overlap does the exact scan repeat the search
with R's order of operations.
"""

import numpy as np

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.jit.simd_vector import select_by_mask, select_max
from .._core.types import Array, Floats, Ints
from .quicksort import sort_with_indices
from .regression_groups import RegressionWorkspace

# Bounds of R's largest gain, the index of its last left group, and the number of R's draws.
GainBounds = tuple[float, float, int, int]


@jit_helper
def compute_running_mean(y: Floats, rows: Array) -> float:
    """Return the mean of `y[rows]`, updated after each row and so rounded as in R."""
    mean = 0.0
    for i in range(len(rows)):
        mean = (i * mean + y[rows[i]]) / (i + 1)
    return mean


@jit_inline
def _bound_gain_error(mean_difference: float, mean: float, sum_error: float) -> float:
    """Bound the distance to R's gain, for a cut whose sides have `mean_difference`.

    R's sums are within 4 `sum_error` of the true sums, and the centered sums here within 3. A gain
    has derivatives of at most twice the means of the sides.
    """
    base_error = sum_error * (32 * abs(mean) + 64 * sum_error) + 1e-300
    return 16 * sum_error * mean_difference + base_error


@jit_inline
def bound_best_gain(
    groups: Array,
    work: RegressionWorkspace,
    row_count: int,
    mean: float,
    sum_error: float,
    min_gain: float,
) -> GainBounds:
    """Scan the cuts between two or more `groups`.

    The number of draws is -1 if rounding may change it. If R's gain is below `min_gain`, the
    bounds may be loose and the index -1. New maxima occur unpredictably, so this scan has no
    branches, and uses one error bound for all cuts.
    """
    reciprocals, gains, differences = work.reciprocals, work.gains, work.values
    left_total = max_gain = max_difference = 0.0
    min_margin, left_count, draw_count = np.inf, np.uint64(0), 0
    for k in range(len(groups) - 1):
        left_total, left_count = left_total + groups[k].total, left_count + groups[k].count
        factor = reciprocals[left_count] + reciprocals[np.uint64(row_count) - left_count]
        differences[k] = mean_difference = abs(left_total) * factor
        gains[k] = gain = mean_difference * abs(left_total)
        draw_count += gain > max_gain
        margin = abs(gain - max_gain)
        min_margin = select_by_mask(min_margin < margin, min_margin, margin)
        max_gain = select_max(max_gain, gain)
        max_difference = select_max(max_difference, mean_difference)
    error = _bound_gain_error(max_difference, mean, sum_error)
    if not min_margin > 3 * error:
        return _bound_each_gain(groups, reciprocals, row_count, mean, sum_error)
    best_index = -1
    if max_gain + error >= min_gain:
        for k in range(len(groups) - 1):
            best_index = max(best_index, k if gains[k] == max_gain else -1)
        error = _bound_gain_error(differences[best_index], mean, sum_error)
    return max_gain - error, max_gain + error, best_index, draw_count


@jit_helper
def _bound_each_gain(
    groups: Array, reciprocals: Floats, row_count: int, mean: float, sum_error: float
) -> GainBounds:
    """Repeat the scan of `bound_best_gain`, with a tighter error bound for each cut."""
    max_lower = max_upper = left_total = 0.0
    best_index = certain_count = possible_count = left_count = 0
    for k in range(len(groups) - 1):
        left_total, left_count = left_total + groups[k].total, left_count + groups[k].count
        factor = reciprocals[left_count] + reciprocals[row_count - left_count]
        mean_difference = abs(left_total) * factor
        gain = mean_difference * abs(left_total)
        error = _bound_gain_error(mean_difference, mean, sum_error)
        lower, upper = gain - error, gain + error
        if upper >= max_lower:
            possible_count += 1
            certain_count += lower > max_upper
            best_index = k
            max_lower, max_upper = max(max_lower, lower), max(max_upper, upper)
    draw_count = certain_count if certain_count == possible_count else -1
    return max_lower, max_upper, best_index, draw_count


@jit_inline
def _compute_gain(
    left_total: float, right_total: float, left_count: int, row_count: int, mean: float
) -> float:
    """Return the gain of one cut, with R's order of operations."""
    total = row_count * mean
    left_score = left_total * left_total / left_count
    right_score = right_total * right_total / (row_count - left_count)
    return left_score + right_score - total * total / row_count


@jit_inline
def compute_exact_gain(y: Floats, left_groups: Array, row_count: int, mean: float) -> float:
    """Return R's gain of the cut after `left_groups`, each of which repeats a single row.

    The order of R's sums then does not depend on how its sort orders ties.
    """
    left_total, right_total, left_count = 0.0, row_count * mean, 0
    for group in left_groups:
        response, group_end = y[group.index], left_count + group.count
        while left_count < group_end:
            left_total, right_total = left_total + response, right_total - response
            left_count += 1
    return _compute_gain(left_total, right_total, left_count, row_count, mean)


@jit_helper
def compute_exact_gains(
    y: Floats, rows: Array, mean: float, values: Floats, order: Array, stack: Ints, gains: Floats
) -> float:
    """Sort `values`, fill `gains` with R's gain after each of them, and return the maximum.

    `values` belong to `rows`, and `mean` is their running mean. `order` receives the permutation.
    """
    row_count = len(rows)
    for i in range(row_count):
        order[i] = i
    sort_with_indices(values[:row_count], order, stack)
    left_total, right_total, max_gain = 0.0, row_count * mean, 0.0
    for i in range(row_count - 1):
        response = y[rows[order[i]]]
        left_total, right_total = left_total + response, right_total - response
        gain = _compute_gain(left_total, right_total, i + 1, row_count, mean)
        gains[i] = gain if values[i] < values[i + 1] else -np.inf
        max_gain = max(max_gain, gains[i])
    return max_gain
