"""Node classes and split searches for a categorical response, by Gini index or information."""

import math

import numpy as np

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.types import Array, Floats, Ints
from .levels import (
    LEVEL_ROWS,
    LEVEL_SUM,
    LEVEL_WEIGHT,
    assign_level_directions,
    clear_level_sums,
    sort_levels,
)
from .records import GINI, LEFT, RIGHT, UNDECIDED, Criterion, Scratch
from .squared_error import get_weight

# The rows of `Scratch.class_sums`: the class weights on each side, and the screening coefficients.
_LEFT_SUMS, _RIGHT_SUMS, _SUM_COEFFICIENTS, _WEIGHT_COEFFICIENTS = range(4)
CLASS_SUM_ROW_COUNT = 4
_SCREENING_MARGIN = 1e-9  # relative to the weight of the node


@jit_helper
def evaluate_class(
    criterion: Criterion, rows: Array, details: Floats
) -> tuple[float, float, float]:
    """Return the class with the least expected loss, that loss and the weight of `rows`.

    `details` receives the weight of each class, and then their total under the priors.
    """
    class_count, factors = len(criterion.loss), criterion.risk_factors
    for label in range(class_count):
        details[label] = 0.0
    total_weight, prior_weight = 0.0, 0.0
    for row in rows:
        code, weight = np.uint32(criterion.y[row]), get_weight(criterion, row)
        details[code] += weight
        total_weight += weight
        prior_weight += weight * factors[code]
    details[class_count] = prior_weight
    best_class, best_risk = 0, math.inf
    for predicted in range(class_count):
        risk = 0.0
        for actual in range(class_count):
            risk += details[actual] * criterion.loss[actual, predicted] * factors[actual]
        if risk < best_risk:
            best_class, best_risk = predicted, risk
    return float(best_class), best_risk, total_weight


@jit_inline
def _compute_impurity_term(code: int, probability: float) -> float:
    if code == GINI:
        return probability * (1.0 - probability)
    if probability < 0:  # a rounding error of the running sums, for which R discards the cut
        return math.nan
    return -probability * math.log(probability) if probability else 0.0


@jit_helper
def _start_search(criterion: Criterion, rows: Array, class_sums: Floats) -> tuple[float, float]:
    """Put all `rows` on the right side, and return their altered weight and their impurity."""
    factors, right_sums = criterion.split_factors, class_sums[_RIGHT_SUMS]
    for label in range(len(factors)):
        class_sums[_LEFT_SUMS, label] = right_sums[label] = 0.0
    total_weight, impurity = 0.0, 0.0
    for row in rows:
        code, weight = np.uint32(criterion.y[row]), get_weight(criterion, row)
        total_weight += factors[code] * weight
        right_sums[code] += weight
    for label in range(len(factors)):
        probability = factors[label] * right_sums[label] / total_weight
        impurity += total_weight * _compute_impurity_term(criterion.code, probability)
        scale = 1.0 if criterion.code == GINI or probability <= 0 else probability**-0.5
        class_sums[_SUM_COEFFICIENTS, label] = scale * factors[label]
        class_sums[_WEIGHT_COEFFICIENTS, label] = scale * probability
    return total_weight, impurity


@jit_inline
def _compute_separation(class_sums: Floats, left_weight: float) -> float:
    """Return a sum of squares that bounds the gain, without divisions or logarithms.

    Times 1 / left_weight + 1 / right_weight, it is the gain in Gini index, or else the chi-squared
    statistic, which is at least the gain in information.
    """
    separation = 0.0
    for label in range(class_sums.shape[1]):
        deviation = (
            class_sums[_SUM_COEFFICIENTS, label] * class_sums[_LEFT_SUMS, label]
            - class_sums[_WEIGHT_COEFFICIENTS, label] * left_weight
        )
        separation += deviation * deviation
    return separation


@jit_helper
def _evaluate_sides(
    code: int, factors: Floats, class_sums: Floats, left_weight: float, right_weight: float
) -> tuple[float, int]:
    """Return the impurity of both sides, and the direction that sends lower class codes left."""
    impurity, left_mean, right_mean = 0.0, 0.0, 0.0
    for label in range(len(factors)):
        left_share = factors[label] * class_sums[_LEFT_SUMS, label] / left_weight
        right_share = factors[label] * class_sums[_RIGHT_SUMS, label] / right_weight
        impurity += left_weight * _compute_impurity_term(code, left_share)
        impurity += right_weight * _compute_impurity_term(code, right_share)
        left_mean += left_share * label
        right_mean += right_share * label
    return impurity, LEFT if left_mean < right_mean else RIGHT


@jit_helper
def search_class_cut(
    criterion: Criterion,
    column: Floats,
    rows: Array,
    min_leaf_size: int,
    min_gain: float,
    class_sums: Floats,
) -> tuple[float, int, int]:
    """Find the cut of the sorted `rows` that most reduces the impurity; see `search_mean_cut`."""
    total_weight, node_impurity = _start_search(criterion, rows, class_sums)
    factors, left_weight, right_weight = criterion.split_factors, 0.0, total_weight
    best_impurity, best_index, best_direction = node_impurity, 0, LEFT
    screen = min_gain / total_weight - _SCREENING_MARGIN
    for index in range(len(rows) - min_leaf_size):
        row = rows[np.uint64(index)]
        label, weight = np.uint32(criterion.y[row]), get_weight(criterion, row)
        left_weight += factors[label] * weight
        right_weight -= factors[label] * weight
        class_sums[_LEFT_SUMS, label] += weight
        class_sums[_RIGHT_SUMS, label] -= weight
        if _compute_separation(class_sums, left_weight) < screen * left_weight * right_weight:
            continue
        if index + 1 >= min_leaf_size and column[row] != column[rows[index + 1]]:
            impurity, direction = _evaluate_sides(
                criterion.code, factors, class_sums, left_weight, right_weight
            )
            if impurity < best_impurity:
                best_impurity, best_index, best_direction = impurity, index, direction
                gain = max(node_impurity - impurity, min_gain)
                screen = gain / total_weight - _SCREENING_MARGIN
    return node_impurity - best_impurity, best_index, best_direction


@jit_inline
def _select_gray_move(step: int) -> tuple[int, float]:
    """Return the bit that changes at `step` of the Gray code, and 1 if it is set or else -1."""
    index = 0
    while not (step >> index) & 1:
        index += 1
    return index, -1.0 if (step >> (index + 1)) & 1 else 1.0


@jit_helper
def _assign_subset_directions(
    sums: Floats, levels: Ints, step: int, direction: int, out: Array
) -> None:
    """Send the `levels` in the Gray code of `step` in `direction`, and the others opposite."""
    assign_level_directions(levels, len(levels), -direction, out)
    for index in range(len(levels)):
        if ((step ^ (step >> 1)) >> index) & 1:
            out[levels[index]] = direction
        elif not (step >> index or sums[levels[index], LEVEL_WEIGHT]):
            out[levels[index]] = UNDECIDED  # the level has only classes whose prior is 0


@jit_helper
def search_class_levels(
    criterion: Criterion,
    column: Floats,
    rows: Array,
    min_leaf_size: int,
    scratch: Scratch,
    directions: Array,
) -> float:
    """Return the gain of the best partition of the levels, and write it to `directions`.

    For two classes, it is a cut of the levels in order of their class proportions. For more,
    all subsets are visited, in an order that moves one level at a time.
    """
    factors, class_sums = criterion.split_factors, scratch.class_sums
    total_weight, node_impurity = _start_search(criterion, rows, class_sums)
    sums = scratch.level_sums[: len(directions)]
    clear_level_sums(sums)
    for row in rows:
        level, code = np.uint32(column[row]), np.uint32(criterion.y[row])
        weight = get_weight(criterion, row)
        sums[level, LEVEL_ROWS] += 1
        sums[level, LEVEL_WEIGHT] += factors[code] * weight
        sums[level, LEVEL_SUM + code] += weight
    is_binary = len(factors) == 2
    levels = scratch.level_order[: sort_levels(sums, scratch, 1.0 * is_binary)]
    # The last level of the factor stays on the right, whether or not the node has it.
    movable_count = len(levels) - (levels[-1] == len(directions) - 1)
    left_weight, right_weight, left_count = 0.0, total_weight, 0.0
    best_impurity, best_step, best_direction = node_impurity, 0, LEFT
    screen = -_SCREENING_MARGIN
    for step in range(1, len(levels) if is_binary else 1 << movable_count):
        index, sign = (step - 1, 1.0) if is_binary else _select_gray_move(step)
        moved = sums[levels[index]]
        left_count += sign * moved[LEVEL_ROWS]
        left_weight += sign * moved[LEVEL_WEIGHT]
        right_weight -= sign * moved[LEVEL_WEIGHT]
        for label in range(len(factors)):
            class_sums[_LEFT_SUMS, label] += sign * moved[LEVEL_SUM + label]
            class_sums[_RIGHT_SUMS, label] -= sign * moved[LEVEL_SUM + label]
        if _compute_separation(class_sums, left_weight) < screen * left_weight * right_weight:
            continue
        if min_leaf_size <= left_count <= len(rows) - min_leaf_size:
            impurity, direction = _evaluate_sides(
                criterion.code, factors, class_sums, left_weight, right_weight
            )
            if impurity < best_impurity:
                best_impurity, best_step, best_direction = impurity, step, direction
                screen = (node_impurity - impurity) / total_weight - _SCREENING_MARGIN
    if is_binary:
        assign_level_directions(levels, best_step, best_direction, directions)
    else:
        _assign_subset_directions(sums, levels, best_step, best_direction, directions)
    return node_impurity - best_impurity
