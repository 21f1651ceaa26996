"""Node values and split searches for a numeric response."""

import numpy as np

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.types import Array, Floats
from .levels import (
    LEVEL_ROWS,
    LEVEL_SUM,
    LEVEL_WEIGHT,
    assign_level_directions,
    clear_level_sums,
    sort_levels,
)
from .records import LEFT, RIGHT, Criterion, Scratch

# A cut is evaluated only if a test without divisions puts it within this factor of the best gain.
_SCREENING_FACTOR = 1 - 1e-9


@jit_inline
def get_weight(criterion: Criterion, row: int) -> float:
    return criterion.weights[row] if criterion.is_weighted else 1.0


@jit_inline
def _compute_mean(criterion: Criterion, rows: Array) -> tuple[float, float]:
    """Return the weighted mean of the response in `rows`, and their total weight."""
    total, total_weight = 0.0, 0.0
    for row in rows:
        weight = get_weight(criterion, row)
        total += criterion.y[row] * weight
        total_weight += weight
    return total / total_weight, total_weight


@jit_inline
def _compute_gain(centered_sum: float, left_weight: float, right_weight: float) -> float:
    square = centered_sum * centered_sum
    return square / left_weight + square / right_weight


@jit_helper
def evaluate_mean(criterion: Criterion, rows: Array) -> tuple[float, float, float]:
    """Return the mean, the sum of squared deviations and the weight of `rows`."""
    mean, total_weight = _compute_mean(criterion, rows)
    risk = 0.0
    for row in rows:
        deviation = criterion.y[row] - mean
        risk += deviation * deviation * get_weight(criterion, row)
    return mean, risk, total_weight


@jit_helper
def search_mean_cut(
    criterion: Criterion, column: Floats, rows: Array, min_leaf_size: int, min_gain: float
) -> tuple[float, int, int]:
    """Find the cut of the sorted `rows` that most reduces the sum of squares.

    Returns the gain, the index of the last row below the cut, and the direction of those rows:
    the lower mean goes left. Cuts with a gain below `min_gain` may be ignored.
    """
    mean, total_weight = _compute_mean(criterion, rows)
    left_sum, left_weight, right_weight = 0.0, 0.0, total_weight
    best_gain, best_index, direction = 0.0, 0, LEFT
    screen = min_gain * _SCREENING_FACTOR / total_weight
    for index in range(len(rows) - min_leaf_size):
        row = rows[np.uint64(index)]
        weight = get_weight(criterion, row)
        left_sum += (criterion.y[row] - mean) * weight
        left_weight += weight
        right_weight -= weight
        if left_sum * left_sum < screen * left_weight * right_weight:
            continue
        if index + 1 >= min_leaf_size and column[row] != column[rows[index + 1]]:
            gain = _compute_gain(left_sum, left_weight, right_weight)
            if gain > best_gain:
                best_gain, best_index, direction = gain, index, LEFT if left_sum < 0 else RIGHT
                screen = gain * _SCREENING_FACTOR / total_weight
    return best_gain, best_index, direction


@jit_helper
def search_mean_levels(
    criterion: Criterion,
    column: Floats,
    rows: Array,
    min_leaf_size: int,
    scratch: Scratch,
    directions: Array,
) -> float:
    """Return the gain of the best partition of the levels, and write it to `directions`."""
    mean, right_weight = _compute_mean(criterion, rows)
    sums = scratch.level_sums[: len(directions)]
    clear_level_sums(sums)
    for row in rows:
        level, weight = np.uint32(column[row]), get_weight(criterion, row)
        sums[level, LEVEL_ROWS] += 1
        sums[level, LEVEL_WEIGHT] += weight
        sums[level, LEVEL_SUM] += (criterion.y[row] - mean) * weight
    levels = scratch.level_order[: sort_levels(sums, scratch, 1.0)]
    left_sum, left_weight, left_count = 0.0, 0.0, 0.0
    best_gain, best_size, direction = 0.0, 0, LEFT
    for index in range(len(levels) - 1):
        level = levels[index]
        left_count += sums[level, LEVEL_ROWS]
        left_sum += sums[level, LEVEL_SUM]
        left_weight += sums[level, LEVEL_WEIGHT]
        right_weight -= sums[level, LEVEL_WEIGHT]
        gain = _compute_gain(left_sum, left_weight, right_weight)
        if min_leaf_size <= left_count <= len(rows) - min_leaf_size and gain > best_gain:
            best_gain, best_size, direction = gain, index + 1, RIGHT if left_sum > 0 else LEFT
    assign_level_directions(levels, best_size, direction, directions)
    return best_gain
