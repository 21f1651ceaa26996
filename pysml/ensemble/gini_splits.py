"""The search for the Gini split of one feature in one node.

The score of a split is the sum, over both sides, of the squared class weights divided by the
side's weight. Row weights are rarely exact in binary, and scores are often tied, so all sums follow
R's order.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_helper
from .._core.random.mersenne_twister import fill_uniform, skip_draws
from .._core.types import Array, Floats, Ints
from .class_entries import NodeWeights
from .parameters import MAX_LEVELS
from .quicksort import STACK_SIZE, sort_with_indices
from .random_choice import break_tie

_MIN_SIDE_WEIGHT = 1e-5
_MIN_SUBSET_WEIGHT = 1e-8
_SCORE_TOLERANCE = 1e-12  # relative to a node's weight, and far above the rounding error
MAX_EXHAUSTIVE_LEVELS = 10
SUBSET_COUNT = 512
SIDES_DTYPE = np.dtype([("left", np.float64), ("right", np.float64)])


class FactorWorkspace(NamedTuple):
    """The buffers of the search over the levels of a factor."""

    table: Floats  # the weight of each level and class
    level_weights: Floats
    levels: Array  # those present in the node, or all levels in the order of `proportions`
    proportions: Floats
    stack: Ints
    uniforms: Floats
    memberships: Floats  # for each present level and subset, 1 if the level is in the subset
    subset_sums: Floats


def allocate_factor_workspace(class_count: int) -> FactorWorkspace:
    return FactorWorkspace(
        np.zeros((MAX_LEVELS, class_count)),
        np.zeros(MAX_LEVELS),
        np.zeros(MAX_LEVELS, np.uint32),
        np.zeros(MAX_LEVELS),
        np.zeros(STACK_SIZE, np.int64),
        np.zeros(SUBSET_COUNT * MAX_LEVELS),
        np.zeros((MAX_LEVELS, SUBSET_COUNT)),
        np.zeros((4, SUBSET_COUNT)),
    )


@jit_helper
def search_cuts(
    entries: Array,
    values: Floats,
    node: NodeWeights,
    best_score: float,
    side_weights: Array,
    rng_state: Array,
) -> tuple[int, float]:
    """Return the last left one of the sorted `entries` and its score, or -1 and `best_score`.

    `values` is the feature by row, or is empty if the feature has no ties.
    """
    for k in range(len(node.by_class)):
        side_weights[k].left, side_weights[k].right = 0.0, node.by_class[k]
    left_squares, left_total, right_squares, right_total = 0.0, 0.0, node.squares, node.total
    best_index, tie_count, pending_draw_count = -1, 1, 0
    for i in range(len(entries) - 1):
        weight, sides = entries[i].weight, side_weights[entries[i].label]
        left, right = sides.left, sides.right
        sides.left, sides.right = left + weight, right - weight
        left_squares += weight * (2 * left + weight)
        right_squares += weight * (weight - 2 * right)
        left_total, right_total = left_total + weight, right_total - weight
        score = left_squares / left_total + right_squares / right_total
        if not score >= best_score or min(left_total, right_total) <= _MIN_SIDE_WEIGHT:
            continue
        if len(values) and values[entries[i].row] == values[entries[i + 1].row]:
            continue
        if score > best_score:
            best_index, best_score, tie_count = i, score, 2
            pending_draw_count += 1
        else:
            tie_count += 1
            if break_tie(tie_count, pending_draw_count, rng_state):
                best_index = i
            pending_draw_count = 0
    skip_draws(rng_state, pending_draw_count)
    return best_index, best_score


@jit_helper
def search_two_class_cuts(
    entries: Array, values: Floats, node: NodeWeights, best_score: float, rng_state: Array
) -> tuple[int, float]:
    """Do `search_cuts` for two classes and integer weights, whose sums are exact in any order.

    The gain of a cut is 2 total excess^2 / (left_total right_total), where `excess` is the left
    weight of class 1 minus its expectation. That rejects most cuts without a division.
    """
    proportion, scale = node.by_class[1] / node.total, 0.5 / node.total
    offset = node.squares / node.total + _SCORE_TOLERANCE * node.total
    min_ratio = (best_score - offset) * scale
    left_second = left_total = 0.0
    best_index, tie_count, pending_draw_count = -1, 1, 0
    for i in range(len(entries) - 1):
        weight = entries[i].weight
        left_second, left_total = left_second + weight * entries[i].label, left_total + weight
        excess, right_total = left_second - proportion * left_total, node.total - left_total
        if excess * excess < min_ratio * left_total * right_total:
            continue
        if len(values) and values[entries[i].row] == values[entries[i + 1].row]:
            continue
        left_first, right_second = left_total - left_second, node.by_class[1] - left_second
        right_first = right_total - right_second
        score = (left_first * left_first + left_second * left_second) / left_total
        score += (right_first * right_first + right_second * right_second) / right_total
        if score > best_score:
            best_index, best_score, tie_count = i, score, 2
            min_ratio, pending_draw_count = (score - offset) * scale, pending_draw_count + 1
        elif score == best_score:
            tie_count += 1
            if break_tie(tie_count, pending_draw_count, rng_state):
                best_index = i
            pending_draw_count = 0
    skip_draws(rng_state, pending_draw_count)
    return best_index, best_score


@jit_helper
def tabulate_levels(codes: Array, level_count: int, entries: Array, work: FactorWorkspace) -> int:
    """Fill `table`, `level_weights` and `levels`, and return the number of levels present."""
    table, present_count = work.table, 0
    for level in range(level_count):
        for k in range(table.shape[1]):
            table[level, k] = 0.0
    for i in range(len(entries)):
        table[codes[entries[i].row], entries[i].label] += entries[i].weight
    for level in range(level_count):
        total = 0.0
        for k in range(table.shape[1]):
            total += table[level, k]
        work.level_weights[level], work.levels[present_count] = total, level
        present_count += total > 0
    return present_count


@jit_helper
def search_ordered_levels(
    level_count: int, node: NodeWeights, work: FactorWorkspace
) -> tuple[float, int]:
    """For two classes, cut the levels in the order of their proportion of the first class.

    Return the first best score and its left levels as bits. An absent level has proportion 0.
    """
    proportions, levels = work.proportions[:level_count], work.levels
    for level in range(level_count):
        weight = work.level_weights[level]
        proportions[level], levels[level] = work.table[level, 0] / weight if weight else 0.0, level
    sort_with_indices(proportions, levels, work.stack)
    left_first = left_second = left_total = 0.0
    right_first, right_second, right_total = node.by_class[0], node.by_class[1], node.total
    best_score, cut = -np.inf, 0.0
    for k in range(level_count - 1):
        first, second = work.table[levels[k], 0], work.table[levels[k], 1]
        left_first, right_first = left_first + first, right_first - first
        left_second, right_second = left_second + second, right_second - second
        weight = work.level_weights[levels[k]]
        left_total, right_total = left_total + weight, right_total - weight
        if proportions[k] < proportions[k + 1] and min(left_total, right_total) > _MIN_SIDE_WEIGHT:
            score = (left_first * left_first + left_second * left_second) / left_total
            score += (right_first * right_first + right_second * right_second) / right_total
            if score > best_score:
                best_score, cut = score, (proportions[k] + proportions[k + 1]) / 2
    left_levels = 0
    for k in range(level_count):
        left_levels |= int(proportions[k] < cut) << int(levels[k])
    return best_score, left_levels


@jit_helper
def search_level_subsets(
    level_count: int, present_count: int, node: NodeWeights, work: FactorWorkspace, rng_state: Array
) -> tuple[float, int]:
    """Return the first best score over subsets of the levels, and that subset as bits.

    Up to `MAX_EXHAUSTIVE_LEVELS` levels, the subsets are all those without the last level, in the
    order of their bits. Absent levels do not change a score, so the first best subset has none.
    With more levels, the subsets are `SUBSET_COUNT` random ones.
    """
    is_random, levels = level_count > MAX_EXHAUSTIVE_LEVELS, work.levels
    if is_random:
        subset_count = SUBSET_COUNT
        fill_uniform(rng_state, work.uniforms[: subset_count * level_count])
        for k in range(present_count):
            uniforms = work.uniforms[levels[k] :]
            for s in range(subset_count):
                work.memberships[k, s] = uniforms[np.uint64(s * level_count)] > 0.5
    else:
        present_count -= levels[present_count - 1] == level_count - 1
        subset_count = 1 << present_count
    # The loops over the subsets are innermost, so they are vectorized without reordering a sum.
    sums = work.subset_sums
    left, left_totals, left_squares, right_squares = sums[0], sums[1], sums[2], sums[3]
    for s in range(subset_count):
        left_totals[s] = left_squares[s] = right_squares[s] = 0.0
    for label in range(len(node.by_class)):
        class_weight = node.by_class[label]
        if class_weight == 0:
            continue
        for s in range(subset_count if is_random else 1):
            left[s] = 0.0
        for k in range(present_count):
            weight = work.table[levels[k], label]
            if not is_random:
                supersets = left[1 << k :]
                for s in range(1 << k):
                    supersets[s] = left[s] + weight
            elif weight:
                for s in range(subset_count):
                    left[s] += weight * work.memberships[k, s]
        for s in range(subset_count):
            left_totals[s] += left[s]
            left_squares[s] += left[s] * left[s]
            right_squares[s] += (class_weight - left[s]) * (class_weight - left[s])
    scores = left
    for s in range(subset_count):
        right_total = node.total - left_totals[s]
        score = left_squares[s] / left_totals[s] + right_squares[s] / right_total
        is_valid = (left_totals[s] > _MIN_SUBSET_WEIGHT) & (right_total > _MIN_SIDE_WEIGHT)
        scores[s] = score if is_valid else -np.inf
    best_score, best_subset, left_levels = -np.inf, 0, 0
    for s in range(subset_count):
        if scores[s] > best_score:
            best_score, best_subset = scores[s], s
    if is_random:
        for level in range(level_count):
            left_levels |= int(work.uniforms[best_subset * level_count + level] > 0.5) << level
    else:
        for k in range(present_count):
            left_levels |= (best_subset >> k & 1) << int(levels[k])
    return best_score, left_levels
