"""The compiled search for the best partition of the levels of each factor in one node.

A set of levels is an integer whose bit k stands for level k. A level table has a row for each
level in the node: its weight, and then its weighted response total or its class weights.
"""

import math

from ..._core.jit.decorators import jit_entry, jit_helper
from ..._core.types import Array, Bools, Floats, Ints
from .impurity import (
    ENTROPY,
    GINI,
    SQUARED_ERROR,
    compute_class_deviance,
    compute_purity,
    compute_squared_error,
    compute_xlogx,
)

# The columns of a factor's result: its impurity, the left and right levels, and the impurity
# without the rows that have a missing value. A float holds a set of 32 levels exactly.
BEST, OBSERVED_IMPURITY, LEFT_LEVELS, RIGHT_LEVELS = range(4)


@jit_entry
def search_level_sets(
    x: Floats,
    y: Floats,
    weights: Floats,
    row_deviances: Floats,
    rows: Array,
    factors: Ints,
    level_counts: Ints,
    is_ordered: Bools,
    criterion: int,
    min_child_weight: int,
    tie_tolerance: float,
    first_candidate: int,
    candidate_limit: int,
    xlogx_table: Floats,
    level_table: Floats,
    keys: Floats,
    sides: Floats,
    results: Floats,
) -> bool:
    """Update the rows of `results` for `factors`, and return whether candidates remain.

    One call evaluates the candidates from `first_candidate` to below `candidate_limit`, because an
    unordered factor with k levels has 2**(k - 1) - 1 of them if there are three or more classes.
    """
    has_more = False
    for feature in factors:
        result, table = results[feature], level_table[: level_counts[feature]]
        levels, level_count, sums = _tabulate_levels(
            x[feature], y, weights, row_deviances, rows, criterion, table
        )
        table = table[:level_count]
        if first_candidate == 0:
            result[BEST] = result[OBSERVED_IMPURITY] = math.inf
        if level_count < 2:
            continue
        is_exhaustive = level_count == 2 or (table.shape[1] > 3 and not is_ordered[feature])
        candidate_count = (1 << (level_count - 1)) - 1 if is_exhaustive else level_count - 1
        has_more |= candidate_count > candidate_limit
        for k in range(level_count):  # the best partition is a cut in the order of these keys
            keys[k] = k if is_ordered[feature] else table[k, -1] / table[k, 0]
        previous_set, key = 0, -math.inf
        for candidate in range(first_candidate, min(candidate_count, candidate_limit)):
            left_set = 2 * candidate + 1
            if not is_exhaustive:
                left_set, key = _extend_level_set(keys[:level_count], key)
            _sum_sides(table, left_set, previous_set, sides)
            previous_set = left_set if len(xlogx_table) else 0
            if min(sides[0, 0], sides[1, 0]) < min_child_weight:
                continue
            score = _score_sides(sides, sums, criterion, level_count, xlogx_table)
            if score < result[OBSERVED_IMPURITY] - tie_tolerance:
                left_levels = _select_levels(levels, left_set)
                result[BEST], result[OBSERVED_IMPURITY] = score + sums[3], score
                result[LEFT_LEVELS], result[RIGHT_LEVELS] = left_levels, levels - left_levels
    return has_more


@jit_helper
def _tabulate_levels(
    column: Floats,
    y: Floats,
    weights: Floats,
    row_deviances: Floats,
    rows: Array,
    criterion: int,
    table: Floats,
) -> tuple[int, int, tuple[float, float, float, float]]:
    """Fill the first rows of `table`, and return the set and the number of the levels with weight.

    The last result has the weight, total and sum of squares of the rows with a level, and the
    deviance of the others.
    """
    for level in range(len(table)):
        for k in range(table.shape[1]):
            table[level, k] = 0.0
    weight = total = square_sum = missing_deviance = 0.0
    for row in rows:
        if math.isnan(column[row]):
            missing_deviance += row_deviances[row]
            continue
        level = int(column[row])
        weight += weights[row]
        table[level, 0] += weights[row]
        if criterion == SQUARED_ERROR:
            table[level, 1] += weights[row] * y[row]
            total += weights[row] * y[row]
            square_sum += weights[row] * y[row] * y[row]
        else:
            table[level, 1 + int(y[row])] += weights[row]
    levels = level_count = 0
    for level in range(len(table)):
        if table[level, 0] > 0:
            for k in range(table.shape[1]):
                table[level_count, k] = table[level, k]
            levels, level_count = levels | (1 << level), level_count + 1
    return levels, level_count, (weight, total, square_sum, missing_deviance)


@jit_helper
def _extend_level_set(keys: Floats, previous_key: float) -> tuple[int, float]:
    """Return the set of the levels up to the next key above `previous_key`, and that key."""
    next_key = math.inf
    for key in keys:
        if previous_key < key < next_key:
            next_key = key
    level_set = 0
    for k in range(len(keys)):
        level_set |= int(keys[k] <= next_key) << k
    return level_set, next_key


@jit_helper
def _sum_sides(table: Floats, left_set: int, previous_set: int, sides: Floats) -> None:
    """Sum the rows of `table` on each side. If `sides` holds `previous_set`, it is updated."""
    if previous_set:  # counts have no rounding, so moving the changed levels is exact
        level, changed = 0, left_set ^ previous_set
        while changed >> level:
            if (changed >> level) & 1:
                sign = 2 * ((left_set >> level) & 1) - 1
                for k in range(table.shape[1]):
                    sides[0, k] += sign * table[level, k]
                    sides[1, k] -= sign * table[level, k]
            level += 1
        return
    for k in range(table.shape[1]):
        sides[0, k] = sides[1, k] = 0.0
        for level in range(len(table)):
            sides[1 - ((left_set >> level) & 1), k] += table[level, k]


@jit_helper
def _score_sides(
    sides: Floats,
    sums: tuple[float, float, float, float],
    criterion: int,
    level_count: int,
    xlogx_table: Floats,
) -> float:
    """Return the impurity of both sides. Two levels use other formulas, for R's rounding."""
    weight, total, square_sum, _ = sums
    left, right, left_weight, right_weight = sides[0, 1:], sides[1, 1:], sides[0, 0], sides[1, 0]
    if level_count > 2:
        if criterion == SQUARED_ERROR:
            return compute_squared_error(square_sum, total, left[0], left_weight, right_weight)
        if criterion == ENTROPY:
            return compute_class_deviance(left, right, left_weight, right_weight, xlogx_table)
        for k in range(len(left)):
            weight -= left[k] * left[k] / left_weight + right[k] * right[k] / right_weight
        return 2 * weight
    score = 0.0
    for side in range(2):
        side_weight, totals = sides[side, 0], sides[side, 1:]
        if criterion == SQUARED_ERROR:
            score += totals[0] * totals[0] / side_weight
        elif criterion == GINI:
            score += side_weight * (1 - compute_purity(totals, side_weight))
        else:
            for class_weight in totals:
                score -= compute_xlogx(class_weight, xlogx_table)
            score += compute_xlogx(side_weight, xlogx_table)
    return square_sum - score if criterion == SQUARED_ERROR else 2 * score


@jit_helper
def _select_levels(levels: int, selection: int) -> int:
    """Return those of `levels` whose ranks are in the set `selection`."""
    selected = 0
    while levels:
        lowest = levels & -levels
        selected |= lowest * (selection & 1)
        levels, selection = levels - lowest, selection >> 1
    return selected
