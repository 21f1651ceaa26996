"""Node rates and split searches for event counts with exposures."""

import math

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
from .squared_error import get_weight

_SCREENING_MARGIN = 1e-9  # relative to the events of the node


@jit_helper
def _sum_events(criterion: Criterion, rows: Array) -> tuple[float, float]:
    """Return the weighted events and exposure of `rows`."""
    events, exposure = 0.0, 0.0
    for row in rows:
        weight = get_weight(criterion, row)
        events += criterion.y[row] * weight
        exposure += criterion.exposure[row] * weight
    return events, exposure


@jit_inline
def _compute_likelihood(events: float, exposure: float) -> float:
    """Return the part of the maximum log-likelihood that depends on the partition."""
    rate = events / exposure
    return events * math.log(rate) if rate > 0 else 0.0


@jit_helper
def _evaluate_sides(
    left_events: float, left_exposure: float, right_events: float, right_exposure: float
) -> tuple[float, int]:
    """Return the log-likelihood of both sides, and the direction that sends the lower rate left."""
    is_lower = left_events / left_exposure < right_events / right_exposure
    left_term = _compute_likelihood(left_events, left_exposure)
    right_term = _compute_likelihood(right_events, right_exposure)
    return left_term + right_term, LEFT if is_lower else RIGHT


@jit_helper
def evaluate_rate(criterion: Criterion, rows: Array, details: Floats) -> tuple[float, float, float]:
    """Return the shrunken rate, deviance and weight of `rows`; `details` gets the events."""
    details[0], exposure = _sum_events(criterion, rows)
    rate = (details[0] + criterion.prior_events) / (exposure + criterion.prior_exposure)
    likelihood, total_weight = 0.0, 0.0
    for row in rows:
        count, weight = criterion.y[row], get_weight(criterion, row)
        expected = rate * criterion.exposure[row]
        total_weight += weight
        likelihood -= (expected - count) * weight
        if count > 0 and weight > 0:
            likelihood += count * math.log(expected / count) * weight
    return rate, -2 * likelihood, total_weight


@jit_helper
def search_rate_cut(
    criterion: Criterion, column: Floats, rows: Array, min_leaf_size: int, min_gain: float
) -> tuple[float, int, int]:
    """Find the cut of the sorted `rows` that most reduces the deviance; see `search_mean_cut`."""
    events, exposure = _sum_events(criterion, rows)
    rate, node_likelihood = events / exposure, _compute_likelihood(events, exposure)
    left_events, left_exposure, right_events, right_exposure = 0.0, 0.0, events, exposure
    best_likelihood, best_index, best_direction = node_likelihood, 0, LEFT
    # The gain is at most twice the chi-squared statistic, which needs no logarithm.
    screen_scale, margin = rate / (2 * exposure), events * _SCREENING_MARGIN
    screen = (min_gain - margin) * screen_scale
    for index in range(len(rows) - min_leaf_size if rate else 0):
        row = rows[np.uint64(index)]
        weight = get_weight(criterion, row)
        left_events += criterion.y[row] * weight
        right_events -= criterion.y[row] * weight
        left_exposure += criterion.exposure[row] * weight
        right_exposure -= criterion.exposure[row] * weight
        excess = left_events - rate * left_exposure
        if excess * excess < screen * left_exposure * right_exposure:
            continue
        if index + 1 >= min_leaf_size and column[row] != column[rows[index + 1]]:
            likelihood, direction = _evaluate_sides(
                left_events, left_exposure, right_events, right_exposure
            )
            if likelihood > best_likelihood:
                best_likelihood, best_index, best_direction = likelihood, index, direction
                gain = max(2 * (likelihood - node_likelihood), min_gain)
                screen = (gain - margin) * screen_scale
    return 2 * (best_likelihood - node_likelihood), best_index, best_direction


@jit_helper
def search_rate_levels(
    criterion: Criterion,
    column: Floats,
    rows: Array,
    min_leaf_size: int,
    scratch: Scratch,
    directions: Array,
) -> float:
    """Return the gain of the best partition of the levels, and write it to `directions`."""
    right_events, right_exposure = _sum_events(criterion, rows)
    node_likelihood = _compute_likelihood(right_events, right_exposure)
    sums = scratch.level_sums[: len(directions)]
    clear_level_sums(sums)
    for row in rows:
        level, weight = np.uint32(column[row]), get_weight(criterion, row)
        sums[level, LEVEL_ROWS] += 1
        sums[level, LEVEL_WEIGHT] += criterion.exposure[row] * weight
        sums[level, LEVEL_SUM] += criterion.y[row] * weight
    levels = scratch.level_order[: sort_levels(sums, scratch, -1.0)]
    left_events, left_exposure, left_count = 0.0, 0.0, 0.0
    best_likelihood, best_size, best_direction = node_likelihood, 0, LEFT
    for index in range(len(levels) - 1):
        moved = sums[levels[index]]
        left_count += moved[LEVEL_ROWS]
        left_events += moved[LEVEL_SUM]
        right_events -= moved[LEVEL_SUM]
        left_exposure += moved[LEVEL_WEIGHT]
        right_exposure -= moved[LEVEL_WEIGHT]
        if min_leaf_size <= left_count <= len(rows) - min_leaf_size:
            likelihood, direction = _evaluate_sides(
                left_events, left_exposure, right_events, right_exposure
            )
            if likelihood > best_likelihood:
                best_likelihood, best_size, best_direction = likelihood, index + 1, direction
    assign_level_directions(levels, best_size, best_direction, directions)
    return 2 * (best_likelihood - node_likelihood)
