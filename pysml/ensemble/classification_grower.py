"""The growth of classification trees.

A node lists each of its rows once, weighted by its class and by how often it was drawn. The rows
are in the order of the last numeric split above the node, which is the order of R's sums.
"""

from typing import NamedTuple

import numpy as np

from .._core.errors import InputError
from .._core.jit.decorators import jit_entry
from .._core.types import Array, Floats, Ints
from .class_entries import (
    ENTRY_DTYPE,
    MAX_CELL_COUNT,
    MIN_MERGED_WEIGHT,
    OrderingWorkspace,
    allocate_ordering_workspace,
    bound_score_error,
    merge_entries,
    sort_entries,
    weigh_classes,
)
from .features import RankedFeatures, prefers_row_layout
from .gini_splits import (
    MAX_EXHAUSTIVE_LEVELS,
    SIDES_DTYPE,
    FactorWorkspace,
    allocate_factor_workspace,
    search_cuts,
    search_level_subsets,
    search_ordered_levels,
    search_two_class_cuts,
    tabulate_levels,
)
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
from .sampling import RowSampler

_MAX_SAMPLE_ATTEMPTS = 31  # as in R
_MAX_TREE_ATTEMPTS = 1000
_MIN_SCREENED_ROWS = 24
_NO_SCORE = -1e10


class _Workspace(NamedTuple):
    class_weights: Floats
    side_weights: Array
    entries: Array  # the rows of the node
    sorted_entries: Array  # two copies, in the order of the best feature and of the current one
    ordering: OrderingWorkspace
    scratch_rng_state: Array
    max_merged_count: int  # a feature with more distinct values is sorted
    min_weight: float
    has_unit_weights: bool


class ClassificationGrower:
    """Grows one tree at a time on the class codes `y`."""

    def __init__(
        self, y: Ints, level_counts: Ints, sampler: RowSampler, parameters: ForestParameters
    ) -> None:
        row_count, class_sizes = len(y), np.bincount(y)
        class_count = len(class_sizes)
        weights = parameters.class_weights
        priors = class_sizes / row_count if weights is None else weights / np.cumsum(weights)[-1]
        self.row_weights_by_class = priors * row_count / class_sizes
        self.tree = allocate_tree(parameters, level_counts, row_count)
        self._y, self._sampler = y.astype(np.uint32), sampler
        self._row_weights, self._root_weights = np.zeros(row_count), np.zeros(class_count)
        self._rows = np.zeros(row_count, np.uint32)
        min_weight = float(self.row_weights_by_class.min())
        has_unit_weights = bool((self.row_weights_by_class == 1).all())
        max_merged_count = min(MAX_CELL_COUNT // class_count, row_count // 4)
        self.max_shared_count = max_merged_count if has_unit_weights else 0
        self._workspace = _Workspace(
            np.zeros(class_count),
            np.zeros(class_count, SIDES_DTYPE),
            np.zeros(row_count, ENTRY_DTYPE),
            np.zeros((2, row_count + 1), ENTRY_DTYPE),
            allocate_ordering_workspace(row_count, class_count),
            sampler.rng.state.copy(),
            max_merged_count if min_weight >= MIN_MERGED_WEIGHT else 0,
            min_weight,
            has_unit_weights,
        )
        # With None, numba omits the search over levels, which shortens the compilation.
        self._factor_workspace = (
            allocate_factor_workspace(class_count) if level_counts.any() else None
        )

    def grow_tree(self, features: RankedFeatures) -> tuple[Tree, Ints]:
        """Return the next tree that has a split, and the rows that were drawn for it."""
        # Few candidates among many constant features can need many attempts.
        for _ in range(_MAX_TREE_ATTEMPTS + 50 * len(features.x)):
            sample, distinct_count = self._draw_sample()
            tree = run_grower(
                _grow_nodes,
                self.tree,
                self._rows[:distinct_count],
                features,
                self._y,
                self._row_weights,
                self._root_weights,
                self._workspace,
                self._factor_workspace,
                self._sampler.rng.state,
            )
            if len(tree.nodes) > 1:
                return tree, sample
            if not np.ptp(features.x, axis=1).any():
                break
        raise InputError(
            "No tree can be split: the predictors are constant in the sampled rows, or classwt "
            "leaves all but one class without weight."
        )

    def _draw_sample(self) -> tuple[Ints, int]:
        """Draw and weigh a sample, and return it with its number of distinct rows."""
        buffers = self._row_weights, self._root_weights, self._rows
        for _ in range(_MAX_SAMPLE_ATTEMPTS):
            sample = self._sampler.draw_rows()
            distinct_count = _weigh_sample(sample, self._y, self.row_weights_by_class, *buffers)
            if self._sampler.is_stratified or np.count_nonzero(self._root_weights) > 1:
                return sample, distinct_count
        raise InputError(
            f"{_MAX_SAMPLE_ATTEMPTS} samples in a row had fewer than two classes. Increase "
            "sampsize, or give one sampsize per class."
        )


@jit_entry
def _weigh_sample(
    sample: Ints,
    y: Array,
    row_weights_by_class: Floats,
    row_weights: Floats,
    class_weights: Floats,
    rows: Array,
) -> int:
    """Fill the weights of the rows and classes and the distinct `rows`, and return their number."""
    for k in range(len(class_weights)):
        class_weights[k] = 0.0
    for row in range(len(y)):
        row_weights[row] = 0.0
    for i in range(len(sample)):
        label = y[np.uint64(sample[i])]
        row_weights[np.uint64(sample[i])] += row_weights_by_class[label]
        class_weights[label] += row_weights_by_class[label]
    distinct_count = 0
    for row in range(len(y)):
        rows[np.uint64(distinct_count)] = row
        distinct_count += row_weights[row] > 0
    return distinct_count


@jit_entry
def _grow_nodes(
    tree: GrowingTree,
    root_size: int,
    features: RankedFeatures,
    y: Array,
    row_weights: Floats,
    root_weights: Floats,
    work: _Workspace,
    factor_work: FactorWorkspace | None,
    rng_state: Array,
) -> tuple[int, int]:
    """Start a tree, or continue it if `root_size` is 0.

    Return the numbers of its nodes and category directions, or zeros if it is unfinished.
    """
    if root_size:
        reset_tree(tree, root_size)
    status, pool, scanned_count = tree.status[0], tree.feature_pool, 0
    class_count = len(root_weights)
    # A second pass over the nodes labels the leaves, because R draws for their ties last.
    while status.next_node < 2 * status.node_count:
        if scanned_count > VALUES_PER_CALL:
            return 0, 0
        is_labeling = status.next_node >= status.node_count
        node_index = status.next_node - status.node_count * is_labeling
        status.next_node += 1
        node, start = tree.nodes[node_index], tree.node_starts[node_index]
        if node.feature >= 0 or not (is_labeling or can_split(tree, node_index)):
            continue
        rows, is_root = tree.rows[start : start + node.row_count], node_index == 0
        entries = work.entries[: len(rows)]
        for i in range(len(rows)):
            entry = entries[i]
            entry.weight, entry.row, entry.label = row_weights[rows[i]], rows[i], y[rows[i]]
        # R sums the root's weights by draw and not by row, which rounds differently.
        weights = weigh_classes(entries, root_weights[: class_count * is_root], work.class_weights)
        node.weight = weights.total
        if is_labeling:
            node.value = select_maximum(weights.by_class, rng_state)[0]
            continue
        is_pure = False
        for k in range(class_count):
            is_pure |= weights.by_class[k] == weights.total
        if is_pure and not is_root:
            continue

        is_small = prefers_row_layout(features, len(rows))
        all_ranks = features.ranks_by_row.T if is_small else features.ranks
        best_feature, best_score, best_cut, spare_index = -1, _NO_SCORE, 0, 0
        for k in range(len(pool)):
            pool[k] = k
        for remaining_count in range(len(pool), len(pool) - status.candidate_count, -1):
            draw_to_end(pool, remaining_count, rng_state)
            feature = pool[remaining_count - 1]
            ranks, level_count = all_ranks[feature], features.level_counts[feature]
            scanned_count += len(rows) + class_count * (1 + 10 * level_count)
            if factor_work is not None and level_count:
                present_count = tabulate_levels(ranks, level_count, entries, factor_work)
                if present_count < 2:
                    continue
                if class_count == 2 and level_count > MAX_EXHAUSTIVE_LEVELS:
                    score, left_levels = search_ordered_levels(level_count, weights, factor_work)
                else:
                    score, left_levels = search_level_subsets(
                        level_count, present_count, weights, factor_work, rng_state
                    )
                if score > best_score:
                    best_feature, best_score, best_cut = feature, score, left_levels
                continue
            distinct_count = features.distinct_counts[feature]
            values = features.x[feature][: len(ranks) * (distinct_count < len(ranks))]
            sorted_entries, entry_count = work.sorted_entries[spare_index], -1
            is_screened = best_feature >= 0 and len(rows) >= _MIN_SCREENED_ROWS
            if distinct_count <= work.max_merged_count and (work.has_unit_weights or is_screened):
                entry_count = merge_entries(
                    entries,
                    rows,
                    ranks if work.has_unit_weights else features.dense_ranks[feature],
                    distinct_count,
                    features.majority_rows[feature],
                    weights.by_class,
                    work.ordering,
                    sorted_entries,
                )
                if not work.has_unit_weights:  # R draws nothing unless a cut reaches `best_score`
                    index, _ = search_cuts(
                        sorted_entries[:entry_count],
                        values,
                        weights,
                        best_score - bound_score_error(len(rows), weights.total, work.min_weight),
                        work.side_weights,
                        work.scratch_rng_state,
                    )
                    if index < 0:
                        continue
                    entry_count = -1
            if entry_count < 0:
                sort_entries(entries, rows, ranks, work.ordering, sorted_entries)
                entry_count = len(rows)
            sorted_entries = sorted_entries[:entry_count]
            if class_count == 2 and work.has_unit_weights:
                index, best_score = search_two_class_cuts(
                    sorted_entries, values, weights, best_score, rng_state
                )
            else:
                index, best_score = search_cuts(
                    sorted_entries, values, weights, best_score, work.side_weights, rng_state
                )
            if index >= 0:
                best_feature, best_cut, spare_index = feature, index, 1 - spare_index
        if best_feature < 0:
            continue

        level_count = features.level_counts[best_feature]
        if factor_work is not None and level_count:
            codes = features.ranks[best_feature]
            for i in range(len(rows)):
                tree.row_sides[rows[i]] = ~best_cut >> codes[rows[i]] & 1
            left_count = partition_rows(rows, tree.row_sides, 0, tree.spare_rows)
            split_point = float(best_cut)
        else:
            sorted_entries, column = work.sorted_entries[1 - spare_index], features.x[best_feature]
            left_row, right_row = sorted_entries[best_cut].row, sorted_entries[best_cut + 1].row
            split_point, left_count = (column[left_row] + column[right_row]) / 2, best_cut + 1
            if (
                work.has_unit_weights
                and features.distinct_counts[best_feature] <= work.max_merged_count
            ):
                ranks = all_ranks[best_feature]
                left_count = partition_rows(rows, ranks, ranks[left_row], tree.spare_rows)
            else:
                for i in range(len(rows)):
                    rows[i] = sorted_entries[i].row
        gain = max(best_score - weights.squares / weights.total, 0.0)
        split_node(tree, node_index, best_feature, level_count, split_point, gain, left_count)
    return status.node_count, status.direction_count
