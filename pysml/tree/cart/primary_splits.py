"""The search for the primary split of a node and its competitors."""

from typing import Any

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.types import Array, Floats
from .gain_bounds import bound_gain, bound_level_gain
from .impurity import search_class_cut, search_class_levels
from .poisson import search_rate_cut, search_rate_levels
from .ranking import commit_splits, rank_split
from .records import (
    POISSON,
    SQUARED_ERROR,
    UNDECIDED,
    Criterion,
    Features,
    GrowingTree,
    Limits,
    Scratch,
)
from .routing import count_observed_rows
from .squared_error import search_mean_cut, search_mean_levels

# An improvement below this fraction of the greatest one so far is a rounding error.
_MIN_RELATIVE_IMPROVEMENT = 1e-10
# The allowance for rounding in a bound, as a fraction of the risk of the node.
_BOUND_MARGIN = 1e-5
# If the variance is below this fraction of the squared mean, rounding can exceed the allowance.
_MIN_RELATIVE_VARIANCE = 1e-10
_MIN_BOUNDED_ROW_COUNT = 16


@jit_helper
def _select_weighted_rows(rows: Array, weights: Floats, out: Array) -> int:
    count = 0
    for row in rows:
        out[count] = row
        count += weights[row] > 0
    return count


@jit_inline
def _search_cut(
    criterion: Criterion, column: Floats, rows: Array, size: int, min_gain: float, scratch: Scratch
) -> tuple[float, int, int]:
    if criterion.code == SQUARED_ERROR:
        return search_mean_cut(criterion, column, rows, size, min_gain)
    if criterion.code == POISSON:
        return search_rate_cut(criterion, column, rows, size, min_gain)
    return search_class_cut(criterion, column, rows, size, min_gain, scratch.class_sums)


@jit_inline
def _search_levels(
    criterion: Criterion, column: Floats, rows: Array, size: int, scratch: Scratch, out: Array
) -> float:
    if criterion.code == SQUARED_ERROR:
        return search_mean_levels(criterion, column, rows, size, scratch, out)
    if criterion.code == POISSON:
        return search_rate_levels(criterion, column, rows, size, scratch, out)
    return search_class_levels(criterion, column, rows, size, scratch, out)


@jit_inline
def _can_bound_gains(node: Any, criterion: Criterion, limits: Limits) -> bool:
    """The best split does not depend on the order of the searches, but R's competitors do."""
    if limits.max_primary_count > 1 or limits.has_zero_weights:
        return False
    min_risk = _MIN_RELATIVE_VARIANCE * node.value * node.value * node.weight
    is_accurate = criterion.code != SQUARED_ERROR or node.risk > min_risk
    return is_accurate and node.row_count >= _MIN_BOUNDED_ROW_COUNT


@jit_helper
def _bound_features(
    orders: Array, node: Any, features: Features, criterion: Criterion, size: int, scratch: Scratch
) -> None:
    """Set `scratch.bounds` to an upper bound on each feature's gain per unit of cost."""
    center = node.value if criterion.code == SQUARED_ERROR else 0.0
    margin = _BOUND_MARGIN * (node.weight if len(criterion.loss) else abs(node.risk))
    for feature in range(len(features.x)):
        column, level_count = features.x[feature], features.level_counts[feature]
        rows = orders[features.order_indices[feature], node.begin : node.end]
        rows = rows[: count_observed_rows(rows, column)]
        if len(rows) < 2 * size:
            bound = 0.0
        elif level_count:
            sums = scratch.level_sums[:level_count]
            bound = bound_level_gain(criterion, column, rows, center, sums) + margin
        else:
            bound = bound_gain(criterion, column, rows, size, center, scratch.running_sums) + margin
        scratch.bounds[feature] = bound / features.costs[feature]


@jit_inline
def _select_greatest_bound(bounds: Floats) -> int:
    best = 0
    for feature in range(1, len(bounds)):
        best = feature if bounds[feature] > bounds[best] else best
    return best


@jit_helper
def find_primary_splits(
    tree: GrowingTree,
    node: Any,
    features: Features,
    criterion: Criterion,
    limits: Limits,
    scratch: Scratch,
) -> int:
    """Append the best splits of `node`, at most one per feature, to `tree`; return their count."""
    cursor, max_count, size = tree.cursor[0], limits.max_primary_count, limits.min_leaf_size
    ranked, count = tree.splits[cursor.split_count :], 0
    candidate, has_bounds = ranked[max_count], _can_bound_gains(node, criterion, limits)
    if has_bounds:
        _bound_features(tree.orders, node, features, criterion, size, scratch)
    # For squared error, the improvement is the gain as a fraction of the node's risk.
    gain_unit = node.risk if criterion.code == SQUARED_ERROR else 1.0
    # The feature with the greatest bound is searched first, so that it rules out most others.
    first_feature = _select_greatest_bound(scratch.bounds) if has_bounds else 0
    for step in range(len(features.x) if gain_unit > 0 else 0):
        feature = step - (step <= first_feature) if step else first_feature
        required = ranked[count - 1].improvement if count == max_count else 0.0
        if has_bounds and scratch.bounds[feature] < required * gain_unit:
            continue
        column, cost = features.x[feature], features.costs[feature]
        rows = tree.orders[features.order_indices[feature], node.begin : node.end]
        rows = rows[: count_observed_rows(rows, column)]
        if limits.has_zero_weights:
            rows = scratch.rows[: _select_weighted_rows(rows, criterion.weights, scratch.rows)]
        if len(rows) < 2 * size:
            continue
        if features.level_counts[feature]:
            directions = scratch.level_directions[feature, : features.level_counts[feature]]
            gain = _search_levels(criterion, column, rows, size, scratch, directions)
            candidate.direction, candidate.threshold = UNDECIDED, 0.0
        elif column[rows[0]] == column[rows[-1]]:
            continue
        else:
            min_gain = min(required * cost, cursor.max_improvement) * gain_unit
            gain, index, direction = _search_cut(criterion, column, rows, size, min_gain, scratch)
            candidate.direction = direction
            candidate.threshold = (column[rows[index]] + column[rows[index + 1]]) / 2
        improvement = gain / gain_unit
        if improvement > cursor.max_improvement:
            cursor.max_improvement = improvement
        if improvement > cursor.max_improvement * _MIN_RELATIVE_IMPROVEMENT:
            candidate.feature, candidate.row_count = feature, len(rows)
            candidate.improvement, candidate.adjusted_agreement = improvement / cost, 0.0
            count = rank_split(ranked, count, max_count)
    commit_splits(tree, features, scratch, count)
    return count
