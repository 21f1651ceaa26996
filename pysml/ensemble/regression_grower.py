"""The growth of regression trees. A node's rows stay in the order in which they were drawn."""

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.random.mersenne_twister import draw_uniform, skip_draws
from .._core.types import Array, Floats, Ints
from .features import RankedFeatures, prefers_row_layout
from .growth import (
    VALUES_PER_CALL,
    GrowingTree,
    Tree,
    allocate_tree,
    can_split,
    partition_rows,
    reset_tree,
    run_grower,
    split_node,
)
from .parameters import ForestParameters
from .random_choice import draw_to_end, select_maximum
from .regression_groups import (
    RegressionWorkspace,
    allocate_workspace,
    compute_level_means,
    group_by_level_mean,
    group_by_rank,
    merge_repeated_rows,
)
from .regression_splits import (
    bound_best_gain,
    compute_exact_gain,
    compute_exact_gains,
    compute_running_mean,
)
from .sampling import RowSampler

_EXACT_SCAN_COST = 10  # relative to the fast scan


class RegressionGrower:
    """Grows one tree at a time on the centered response `y`."""

    def __init__(
        self, y: Floats, level_counts: Ints, sampler: RowSampler, parameters: ForestParameters
    ) -> None:
        self.tree = allocate_tree(parameters, level_counts, len(y))
        self.max_shared_count = len(y)  # tied rows always share a rank
        self._y, self._sampler = y, sampler
        self._workspace = allocate_workspace(y, sampler.sample_size)
        self._reproduces_empty_leaves = parameters.reproduces_empty_leaves

    def grow_tree(self, features: RankedFeatures) -> tuple[Tree, Ints]:
        """Return the next tree, and the rows that were drawn for it."""
        sample, rng_state = self._sampler.draw_rows(), self._sampler.rng.state
        arguments = features, self._y, sample, self._reproduces_empty_leaves, self._workspace
        return run_grower(_grow_nodes, self.tree, sample, *arguments, rng_state), sample


@jit_helper
def _fill_values(
    features: RankedFeatures,
    feature: int,
    y: Floats,
    rows: Array,
    level_means: Floats,
    level_sizes: Ints,
    values: Floats,
) -> None:
    """Fill `values` with the feature at `rows`. The value of a level is its mean response."""
    level_count = features.level_counts[feature]
    if level_count:
        codes = features.ranks[feature]
        compute_level_means(codes, y, rows, level_means[:level_count], level_sizes)
        for i in range(len(rows)):
            values[i] = level_means[codes[rows[i]]]
    else:
        column = features.x[feature]
        for i in range(len(rows)):
            values[i] = column[rows[i]]


@jit_inline
def _scan_exactly(
    features: RankedFeatures,
    feature: int,
    y: Floats,
    rows: Array,
    mean: float,
    work: RegressionWorkspace,
) -> float:
    _fill_values(features, feature, y, rows, work.level_means, work.level_sizes, work.values)
    return compute_exact_gains(y, rows, mean, work.values, work.order, work.stack, work.gains)


@jit_entry
def _grow_nodes(
    tree: GrowingTree,
    root_size: int,
    features: RankedFeatures,
    y: Floats,
    sample: Ints,
    reproduces_empty_leaves: bool,
    work: RegressionWorkspace,
    rng_state: Array,
) -> tuple[int, int]:
    """Start a tree, or continue it if `root_size` is 0.

    Return the numbers of its nodes and category directions, or zeros if it is unfinished.
    """
    if root_size:
        reset_tree(tree, root_size)
    status, pool, scanned_count = tree.status[0], tree.feature_pool, 0
    while status.next_node < status.node_count:
        if scanned_count > VALUES_PER_CALL:
            return 0, 0
        node_index = status.next_node
        status.next_node += 1
        node, start = tree.nodes[node_index], tree.node_starts[node_index]
        rows = tree.rows[start : start + node.row_count]
        is_splittable = can_split(tree, node_index)
        if node.weight < 0:  # an empty leaf, which has its value already
            skip_draws(rng_state, status.candidate_count * is_splittable)
            node.row_count, node.weight = 0, 0.0
            continue
        node.weight = len(rows)
        if not is_splittable:
            node.value = compute_running_mean(y, rows)
            continue
        scanned_count += len(rows) * status.candidate_count
        distinct_count, mean, sum_error = merge_repeated_rows(rows, work)
        node.value, has_running_mean = mean, False
        is_small = prefers_row_layout(features, distinct_count)
        ranks = features.ranks_by_row.T if is_small else features.ranks

        # R's best gain so far lies in [best_lower, best_upper].
        best_feature, best_point, best_lower, best_upper, tie_count = -1, 0.0, 0.0, 0.0, 1
        feature, split_point = 0, 0.0
        # The rows on both sides of the best cut, if the fast scan found it in a numeric feature.
        left_row = right_row = -1
        # The groups left of the best cut. There are none unless `compute_exact_gain` applies.
        best_groups, buffer_index = work.groups[1, :0], 0
        for k in range(len(pool)):
            pool[k] = k
        for remaining_count in range(len(pool), len(pool) - status.candidate_count, -1):
            draw_to_end(pool, remaining_count, rng_state)
            feature = pool[remaining_count - 1]
            level_count, left_index, right_index = features.level_counts[feature], -1, -1
            groups, left_group_count = work.groups[buffer_index], 0
            if level_count:
                means = work.level_means[:level_count]
                compute_level_means(features.ranks[feature], y, rows, means, work.level_sizes)
                group_count = group_by_level_mean(level_count, mean, work, groups)
            else:
                rank_limit = features.distinct_counts[feature]
                group_count = group_by_rank(
                    ranks[feature], rank_limit, distinct_count, work, groups
                )
            if group_count == 1:
                continue
            lower, upper, group_index, draw_count = bound_best_gain(
                groups[:group_count], work, len(rows), mean, sum_error, best_lower
            )
            if draw_count > 0 and upper < best_lower:
                skip_draws(rng_state, draw_count)
                continue
            if draw_count > 0 and group_count == distinct_count and not level_count:
                left_group_count = group_index + 1
            is_decided = draw_count > 0 and lower > best_upper
            if not is_decided:
                scanned_count += _EXACT_SCAN_COST * len(rows)
                if not has_running_mean:
                    node.value, has_running_mean = compute_running_mean(y, rows), True
                if best_lower < best_upper and lower <= best_upper and upper >= best_lower:
                    best_lower = best_upper = (
                        compute_exact_gain(y, best_groups, len(rows), node.value)
                        if len(best_groups)
                        else _scan_exactly(features, best_feature, y, rows, node.value, work)
                    )
            if is_decided or left_group_count:
                skip_draws(rng_state, draw_count)
                if not is_decided:
                    left_groups = groups[:left_group_count]
                    lower = upper = compute_exact_gain(y, left_groups, len(rows), node.value)
                left_index, right_index = groups[group_index].index, groups[group_index + 1].index
                if level_count:
                    split_point = (work.level_means[left_index] + work.level_means[right_index]) / 2
                    left_index = -1
            else:
                _scan_exactly(features, feature, y, rows, node.value, work)
                index, lower = select_maximum(work.gains[: len(rows) - 1], rng_state)
                upper = lower
                if index >= 0:  # otherwise R keeps the point of the previous feature, or 0
                    split_point = (work.values[index] + work.values[index + 1]) / 2
            if lower >= best_upper:
                tie_count = 2 if lower > best_upper else tie_count + 1
                if draw_uniform(rng_state) < 1 / tie_count or lower > best_upper:
                    best_feature, best_point = feature, split_point
                    best_lower, best_upper = lower, upper
                    left_row, right_row = left_index, right_index
                    best_groups, buffer_index = groups[:left_group_count], 1 - buffer_index
                    for level in range(level_count):
                        work.best_level_means[level] = work.level_means[level]
        if best_feature < 0:
            node.value = compute_running_mean(y, rows)
            continue

        keys, max_left_key = ranks[best_feature], -1
        level_count, column = features.level_counts[best_feature], features.x[best_feature]
        if left_row >= 0:
            best_point = (column[left_row] + column[right_row]) / 2
            if column[left_row] <= best_point < column[right_row]:
                max_left_key = keys[left_row]
        if max_left_key < 0:
            for i in range(len(rows)):
                row = rows[i]
                value = work.best_level_means[keys[row]] if level_count else column[row]
                tree.row_sides[row] = value > best_point
            keys, max_left_key = tree.row_sides, 0
        left_count = partition_rows(rows, keys, max_left_key, tree.spare_rows)
        if level_count:
            left_levels = 0
            for level in range(level_count):
                left_levels |= int(work.best_level_means[level] < best_point) << level
            best_point = float(left_levels)
        # If a side is empty, R separates the last row from the others.
        kept_count = min(max(left_count, 1), len(rows) - 1)
        gain = (best_lower + best_upper) / 2
        split_node(tree, node_index, best_feature, level_count, best_point, gain, kept_count)
        if left_count == 0:
            empty_leaf = tree.nodes[node.first_child]
            empty_leaf.weight, empty_leaf.value = -1.0, node.value
            status.empty_leaf_count += 1
            if reproduces_empty_leaves:  # R mistakes a position in the last sort for a row
                _scan_exactly(features, feature, y, rows, node.value, work)
                empty_leaf.value = y[sample[start + work.order[0]]]
            for i in range(len(rows) - 1, 0, -1):
                rows[i] = rows[i - 1]
    return status.node_count, status.direction_count
