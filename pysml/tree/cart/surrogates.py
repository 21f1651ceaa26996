"""Surrogate splits, which predict the direction of the primary split from another feature.

Each search takes the primary direction of every row in `row_directions`. It returns the weight on
which the surrogate agrees, or 0 if there is none, and the weights that go left and right among
the rows that have both features.
"""

from typing import Any

import numpy as np

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.types import Array, Floats
from .levels import clear_level_sums
from .ranking import commit_splits, rank_split
from .records import LEFT, RIGHT, UNDECIDED, Criterion, Features, GrowingTree, Limits, Scratch
from .routing import count_observed_rows
from .squared_error import get_weight

_MIN_ADJUSTED_AGREEMENT = 1e-10
_MIN_SIDE_SIZE = 2
_BLOCK_SIZE = 8
# The columns of `Scratch.level_sums`. The unnamed ones receive the undecided rows.
_LEFT_ROWS, _, _RIGHT_ROWS, _LEFT_WEIGHT, _, _RIGHT_WEIGHT = range(6)
LEVEL_COLUMN_COUNT = 6


@jit_inline
def _count_end_rows(criterion: Criterion, rows: Array, row_directions: Array) -> int:
    """Return the length of the shortest prefix of `rows` that can be one side of a surrogate."""
    length, side_size = 0, 0
    while side_size < _MIN_SIDE_SIZE and length < len(rows):
        row = rows[length]
        side_size += row_directions[row] != UNDECIDED and get_weight(criterion, row) > 0
        length += 1
    return length


@jit_helper
def _search_weighted_cut(
    weights: Floats, column: Floats, rows: Array, cuts: tuple[int, int], row_directions: Array
) -> tuple[float, float, float, int, int]:
    """Also return the best index in the range `cuts`, and the direction of the rows up to it."""
    left_above, right_above = 0.0, 0.0
    for row in rows[::-1]:  # R sums in descending order
        left_above += weights[row] * (row_directions[row] == LEFT)
        right_above += weights[row] * (row_directions[row] == RIGHT)
    left_total, right_total, left_below, right_below = left_above, right_above, 0.0, 0.0
    best_agreement, best_index, direction = max(left_total, right_total), 0, UNDECIDED
    for index in range(cuts[1]):
        row = rows[np.uint64(index)]
        left = weights[row] * (row_directions[row] == LEFT)
        right = weights[row] * (row_directions[row] == RIGHT)
        left_above, right_above = left_above - left, right_above - right
        left_below, right_below = left_below + left, right_below + right
        reversed_agreement, agreement = left_above + right_below, left_below + right_above
        is_better = max(reversed_agreement, agreement) > best_agreement
        if is_better and index >= cuts[0] and column[row] != column[rows[index + 1]]:
            direction = RIGHT if reversed_agreement > best_agreement else LEFT
            best_agreement = reversed_agreement if direction == RIGHT else agreement
            best_index = index
    return best_agreement, left_total, right_total, best_index, direction


@jit_helper
def _count_directions(rows: Array, row_directions: Array) -> tuple[float, float]:
    """Return the number of `rows` that go left, and the number that go right."""
    decided_count, balance = 0, 0
    for row in rows:
        decided_count += row_directions[row] & 1
        balance += row_directions[row]
    return (decided_count - balance) / 2, (decided_count + balance) / 2


@jit_helper
def _search_unweighted_cut(
    counts: tuple[float, float],
    column: Floats,
    rows: Array,
    cuts: tuple[int, int],
    row_directions: Array,
) -> tuple[float, float, float, int, int]:
    """Do the work of `_search_weighted_cut` for weights of 1, given the `counts` of both sides."""
    # `balance` is the agreeing less the disagreeing rows, if the rows so far go right.
    balance = int(counts[0] - counts[1])
    best_margin, best_index, direction = abs(balance), 0, UNDECIDED
    for first in range(0, cuts[1], _BLOCK_SIZE):
        if first + _BLOCK_SIZE <= cuts[1]:
            end_balance = balance
            for offset in range(_BLOCK_SIZE):
                end_balance += 2 * row_directions[rows[np.uint64(first + offset)]]
            # The balance changes by at most 2 per row, which bounds it between the two ends.
            if abs(balance + end_balance) // 2 + _BLOCK_SIZE <= best_margin:
                balance = end_balance
                continue
        for index in range(first, min(first + _BLOCK_SIZE, cuts[1])):
            row = rows[np.uint64(index)]
            balance += 2 * row_directions[row]
            is_better = abs(balance) > best_margin
            if is_better and index >= cuts[0] and column[row] != column[rows[index + 1]]:
                best_margin, best_index = abs(balance), index
                direction = RIGHT if balance > 0 else LEFT
    return (counts[0] + counts[1] + best_margin) / 2, counts[0], counts[1], best_index, direction


@jit_helper
def _search_surrogate_cut(
    criterion: Criterion,
    counts: tuple[float, float],
    column: Floats,
    rows: Array,
    row_directions: Array,
    split: Any,
) -> tuple[float, float, float]:
    """Search the cuts of the sorted `rows`, and write the best one to `split`.

    Without weights, `counts` has the number of `rows` that go left and right.
    """
    first = _count_end_rows(criterion, rows, row_directions) - 1
    cuts = first, len(rows) - _count_end_rows(criterion, rows[::-1], row_directions)
    agreement, left_total, right_total, index, split.direction = (
        _search_weighted_cut(criterion.weights, column, rows, cuts, row_directions)
        if criterion.is_weighted
        else _search_unweighted_cut(counts, column, rows, cuts, row_directions)
    )
    if split.direction == UNDECIDED:
        return 0.0, left_total, right_total
    split.threshold = (column[rows[index]] + column[rows[index + 1]]) / 2
    return agreement, left_total, right_total


@jit_helper
def _search_surrogate_levels(
    criterion: Criterion, column: Floats, rows: Array, scratch: Scratch, directions: Array
) -> tuple[float, float, float]:
    """Send each level in the direction of most of its weight, and write that to `directions`."""
    sums = scratch.level_sums[: len(directions)]
    clear_level_sums(sums)
    for row in rows:
        code, side = np.uint32(column[row]), np.uint32(scratch.row_directions[row] - LEFT)
        sums[code, _LEFT_WEIGHT + side] += get_weight(criterion, row)
        if criterion.is_weighted:
            sums[code, side] += criterion.weights[row] > 0
    left_total, right_total = 0.0, 0.0
    for level in range(len(sums)):
        if not criterion.is_weighted:
            sums[level, _LEFT_ROWS] = sums[level, _LEFT_WEIGHT]
            sums[level, _RIGHT_ROWS] = sums[level, _RIGHT_WEIGHT]
        left_total += sums[level, _LEFT_WEIGHT]
        right_total += sums[level, _RIGHT_WEIGHT]
    agreement, agreeing_count, disagreeing_count = 0.0, 0.0, 0.0
    for level in range(len(sums)):
        left, right = sums[level, _LEFT_WEIGHT], sums[level, _RIGHT_WEIGHT]
        is_left = left > right or (left == right and left_total > right_total)
        directions[level] = UNDECIDED if left + right == 0 else LEFT if is_left else RIGHT
        agreement += max(left, right)
        agreeing_count += sums[level, _LEFT_ROWS if is_left else _RIGHT_ROWS]
        disagreeing_count += sums[level, _RIGHT_ROWS if is_left else _LEFT_ROWS]
    # For a factor, R applies the minimum size to these two counts instead of the two sides.
    is_valid = min(agreeing_count, disagreeing_count) >= _MIN_SIDE_SIZE
    return agreement if is_valid else 0.0, left_total, right_total


@jit_helper
def find_surrogates(
    tree: GrowingTree,
    node: Any,
    features: Features,
    criterion: Criterion,
    limits: Limits,
    scratch: Scratch,
) -> int:
    """Append the surrogates of `node` to `tree`, and return the direction with more weight."""
    primary, row_directions = tree.splits[node.first_split].feature, scratch.row_directions
    rows = tree.orders[features.order_indices[primary], node.begin : node.end]
    if criterion.is_weighted:
        left_total, right_total = 0.0, 0.0
        for row in rows:
            left_total += criterion.weights[row] * (row_directions[row] == LEFT)
            right_total += criterion.weights[row] * (row_directions[row] == RIGHT)
    else:
        left_total, right_total = _count_directions(rows, row_directions)
    ranked, max_count = tree.splits[tree.cursor[0].split_count :], limits.max_surrogate_count
    candidate = ranked[max_count]
    for feature in range(len(features.x)):
        if feature == primary:
            continue
        column = features.x[feature]
        rows = tree.orders[features.order_indices[feature], node.begin : node.end]
        observed_count = count_observed_rows(rows, column)
        rows, missing_rows = rows[:observed_count], rows[observed_count:]
        candidate.direction, candidate.threshold = UNDECIDED, 0.0
        if features.level_counts[feature]:
            directions = scratch.level_directions[feature, : features.level_counts[feature]]
            result = _search_surrogate_levels(criterion, column, rows, scratch, directions)
        else:
            missing_left, missing_right = _count_directions(missing_rows, row_directions)
            counts = left_total - missing_left, right_total - missing_right
            result = _search_surrogate_cut(
                criterion, counts, column, rows, row_directions, candidate
            )
        left, right = result[1:] if limits.has_relative_agreement else (left_total, right_total)
        agreement, baseline = result[0] / (left + right), max(left, right) / (left + right)
        adjusted_agreement = (agreement - baseline) / (1 - baseline)
        if result[0] and adjusted_agreement > _MIN_ADJUSTED_AGREEMENT:
            candidate.feature, candidate.row_count = feature, 0
            candidate.improvement, candidate.adjusted_agreement = agreement, adjusted_agreement
            node.surrogate_count = rank_split(ranked, node.surrogate_count, max_count)
    commit_splits(tree, features, scratch, node.surrogate_count)
    return UNDECIDED if left_total == right_total else LEFT if left_total > right_total else RIGHT
