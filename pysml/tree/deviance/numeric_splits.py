"""The compiled search for the best cut of each numeric feature in one node."""

import math

from ..._core.jit.decorators import jit_entry, jit_helper
from ..._core.types import Array, Floats, Ints
from ..sorting import sort_by_key
from .impurity import (
    ENTROPY,
    SQUARED_ERROR,
    compute_class_deviance,
    compute_purity,
    compute_squared_error,
)

# The columns of a feature's result: its two lowest impurities, and the values around the best cut.
BEST, RUNNER_UP, LOWER, UPPER = range(4)


@jit_entry
def search_cuts(
    x: Floats,
    y: Floats,
    weights: Floats,
    row_deviances: Floats,
    order: Array,
    start: int,
    stop: int,
    numeric_features: Ints,
    selection: Ints,
    uses_r_order: bool,
    criterion: int,
    min_child_size: int,
    tie_tolerance: float,
    r_weights: Floats,
    xlogx_table: Floats,
    buffers: Floats,
    row_buffer: Array,
    class_weights: Floats,
    results: Floats,
) -> None:
    """Fill the rows of `results` for `numeric_features[selection]`.

    Rows with a missing value keep their deviance in the node. With `uses_r_order`, the rows are
    sorted again, so that sums have R's rounding. `r_weights` is empty, or else has the training
    weights, with which the search reproduces R's defects.
    """
    values, responses, sorted_weights = buffers[0], buffers[1], buffers[2]
    for index in selection:
        column, result = x[numeric_features[index]], results[numeric_features[index]]
        count, weight, missing_deviance = 0, 0.0, 0.0
        for row in order[len(order) - 1 if uses_r_order else index, start:stop]:
            if math.isnan(column[row]):
                missing_deviance += row_deviances[row]
            else:
                values[count], row_buffer[count] = column[row], row
                weight += weights[row]
                count += 1
        if uses_r_order:
            sort_by_key(values[:count], row_buffer[:count], False)
        total = square_sum = 0.0
        for i in range(count):
            responses[i], sorted_weights[i] = y[row_buffer[i]], weights[row_buffer[i]]
            total += sorted_weights[i] * responses[i]
            square_sum += sorted_weights[i] * responses[i] * responses[i]
        _scan_sorted_rows(
            values[:count],
            responses,
            sorted_weights,
            (weight, total, square_sum),
            criterion,
            min_child_size,
            tie_tolerance,
            r_weights,
            xlogx_table,
            class_weights,
            result,
        )
        result[BEST] += missing_deviance
        result[RUNNER_UP] += missing_deviance


@jit_helper
def _scan_sorted_rows(
    values: Floats,
    responses: Floats,
    weights: Floats,
    sums: tuple[float, float, float],
    criterion: int,
    min_child_size: int,
    tie_tolerance: float,
    r_weights: Floats,
    xlogx_table: Floats,
    class_weights: Floats,
    result: Floats,
) -> None:
    """Evaluate the cut after each distinct value, and keep the first of the best in `result`."""
    weight, total, square_sum = sums
    result[BEST] = result[RUNNER_UP] = math.inf
    first, end = min_child_size - 1, len(values) - min_child_size
    while first < end and values[first] == values[first + 1]:
        first += 1
    if first >= end or weight <= 0:
        return
    as_in_r, left, right = len(r_weights) > 0, class_weights[0], class_weights[1]
    # Between adjacent floats, the midpoint can equal the lower one, which R then counts as right.
    boundary = 0.5 * values[first] + 0.5 * values[first + 1] if as_in_r else values[first + 1]
    for k in range(len(left)):
        left[k] = right[k] = 0.0
    left_weight = left_total = 0.0
    for i in range(first + 1 if criterion == SQUARED_ERROR else len(values)):
        if values[i] < boundary:
            left_weight += weights[i]
            left_total += weights[i] * responses[i]
        if criterion != SQUARED_ERROR:
            class_weights[int(values[i] >= boundary), int(responses[i])] += weights[i]
    # R takes the weight of the row that has this position in the unsorted training data.
    increments = r_weights if as_in_r else weights
    best, runner_up, best_index = math.inf, math.inf, first
    for i in range(first, end):
        if i > first:
            left_weight += increments[i]
            left_total += weights[i] * responses[i]
            if criterion != SQUARED_ERROR:
                left[int(responses[i])] += weights[i]
                right[int(responses[i])] -= weights[i]
            if values[i] == values[i + 1]:
                continue
        right_weight = weight - left_weight
        if criterion == SQUARED_ERROR:
            score = compute_squared_error(square_sum, total, left_total, left_weight, right_weight)
        elif criterion == ENTROPY:
            score = compute_class_deviance(left, right, left_weight, right_weight, xlogx_table)
        else:
            right_term = right_weight * compute_purity(right, right_weight)
            score = 2 * (weight - left_weight * compute_purity(left, left_weight) - right_term)
            if as_in_r and i == first:
                score = 2 * right_term
        if right_weight <= 0 and not as_in_r:  # the remaining weights are below rounding
            break
        if i == first or score < best - tie_tolerance:
            best, runner_up, best_index = score, best, i
        elif score < runner_up:
            runner_up = score
    result[BEST], result[RUNNER_UP] = best, runner_up
    result[LOWER], result[UPPER] = values[best_index], values[best_index + 1]
