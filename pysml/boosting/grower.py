"""The best-first grower of least-squares trees for a response z, which all ensembles use."""

import math
from typing import Any

import numpy as np

from .._core.jit.decorators import jit_entry, jit_inline
from .._core.jit.simd_scalar import allocate_aligned, pad_length
from .._core.types import Array, Floats, Ints
from .binning import BinnedFeatures
from .histogram import build_histogram, subtract_histogram
from .splits import (
    accumulate_level_totals,
    compute_gain_bounds,
    rank_levels,
    search_by_sorting,
    search_with_bounds,
)
from .tree_dtypes import GROWER_STATE_DTYPE, LEAF_DTYPE, GrowerWorkspace

_HISTOGRAM_BYTES = 2**26
_OPERATIONS_PER_INTERRUPT_CHECK = 10**8


def allocate_workspace(
    data: BinnedFeatures,
    weights: Floats,
    monotone_signs: Ints,
    max_splits: int | None,
    min_leaf_size: int,
) -> GrowerWorkspace:
    """Allocate the grower's arrays. If `max_splits` is None, every splittable leaf is split."""
    row_count, max_level_count = data.order.shape[1], int(data.level_counts.max())
    feature_count, cell_count = len(data.level_counts), len(data.has_distinct_values)
    feasible_splits = max(row_count // min_leaf_size, 1)
    state = np.zeros(1, GROWER_STATE_DTYPE)
    state["min_leaf_size"], state["is_unlimited"] = min_leaf_size, max_splits is None
    state["max_splits"] = split_count = min(max_splits or feasible_splits, feasible_splits)
    accumulator_size = 4 * cell_count + 4
    # About the size at which sorting a leaf costs as much as a histogram and a pass over all rows.
    state["min_histogram_size"] = (accumulator_size + row_count // 2) // (14 * feature_count)
    level_ends = 4 * np.cumsum(data.level_counts + 1)
    slot_count = min(2 * split_count, max(_HISTOGRAM_BYTES // (8 * accumulator_size), 2), 128) + 1
    return GrowerWorkspace(
        state=state,
        weights=weights,
        monotone_signs=monotone_signs,
        weighted_z=np.zeros(row_count),
        rows=np.empty(row_count + 1, np.int32),
        leaf_by_row=np.empty(row_count, np.int32),
        leaves=np.zeros(2 * split_count + 1, LEAF_DTYPE),
        candidates=np.empty(2 * split_count + 1, np.int64),
        accumulator=allocate_aligned((accumulator_size,)),
        histograms=allocate_aligned((slot_count, 4, pad_length(cell_count))),
        bin_gain_bounds=np.zeros((slot_count, cell_count)),
        feature_gain_bounds=np.zeros((slot_count, feature_count)),
        index_buffer=np.empty(2 * row_count + 2 + max_level_count, np.int32),
        sort_keys=np.empty(row_count + max_level_count),
        factor_indices=np.flatnonzero(data.level_counts),
        level_offsets=level_ends - 4 * (data.level_counts + 1),
        level_totals=allocate_aligned((int(level_ends[-1]),)),
    )


@jit_entry
def grow_tree(
    data: BinnedFeatures,
    workspace: GrowerWorkspace,
    z: Floats,
    bag: Array,
    nodes: Array,
    category_directions: Array,
) -> int:
    """Grow a tree on the rows in `bag`, with leaf means as values, and return its node count.

    The function periodically returns 0, so that Python can handle SIGINT. A call with the same
    arguments then resumes the tree.
    """
    state = workspace.state[0]
    if not state.is_growing:
        _initialize_root(workspace, z, bag, nodes)
    while state.work_count < _OPERATIONS_PER_INTERRUPT_CHECK:
        split_count, leaf_index = state.leaf_count // 2, -1
        if split_count < state.max_splits:  # the children of the last split need no search
            new_leaves = (
                (state.last_split_leaf, 2 * split_count - 1, 2 * split_count)
                if split_count
                else (0, -1, -1)
            )
            candidate_count = _add_candidates(data, workspace, new_leaves, state.candidate_count)
            leaf_index, state.candidate_count = _pop_best_leaf(data, workspace, candidate_count)
        if leaf_index < 0:
            state.is_growing = False
            state.work_count += 100 * len(z)  # accounts for the caller's processing of the tree
            return 3 * split_count + 1
        leaf_size = _get_leaf_size(workspace.leaves[leaf_index])
        state.work_count += (leaf_size + 100) * len(data.level_counts) * 4 + state.candidate_count
        children = leaf_index, 2 * split_count + 1, 2 * split_count + 2
        _split_leaf(data, workspace, children, nodes, 3 * split_count + 1, category_directions)
        state.leaf_count, state.last_split_leaf = 2 * split_count + 3, leaf_index
    state.work_count = 0
    return 0


@jit_inline
def _pop_best_leaf(
    data: BinnedFeatures, workspace: GrowerWorkspace, candidate_count: int
) -> tuple[int, int]:
    """Return the index of the leaf to split, or -1, and the number of remaining candidates.

    A leaf is searched exactly only when its bound is the largest among the candidates.
    """
    leaves, queue = workspace.leaves, workspace.candidates
    while candidate_count:
        best = candidate_count - 1
        for k in range(0 if workspace.state[0].is_unlimited else candidate_count - 1):
            a, b = leaves[queue[k]], leaves[queue[best]]
            difference = max(a.gain, a.gain_upper_bound) - max(b.gain, b.gain_upper_bound)
            best = k if difference > 0 or (difference == 0 and queue[k] < queue[best]) else best
        leaf_index = queue[best]
        if leaves[leaf_index].gain_upper_bound:
            search_with_bounds(data, workspace, leaf_index)
            continue
        candidate_count -= 1
        queue[best] = queue[candidate_count]
        if leaves[leaf_index].gain > 0:
            return leaf_index, candidate_count
    return -1, 0


@jit_inline
def _initialize_root(workspace: GrowerWorkspace, z: Floats, bag: Array, nodes: Array) -> None:
    state, weights, weighted_z = workspace.state[0], workspace.weights, workspace.weighted_z
    total, weight, min_weight, max_weight = 0.0, 0.0, np.inf, 0.0
    workspace.leaf_by_row[:] = -1
    for k in range(len(bag)):
        row = np.uint64(bag[k])
        workspace.rows[k], workspace.leaf_by_row[row] = row, 0
        weighted_z[row] = weights[row] * z[row]
        total, weight = total + weighted_z[row], weight + weights[row]
        min_weight, max_weight = min(min_weight, weights[row]), max(max_weight, weights[row])
    center, magnitude = total / weight, abs(total)
    for row in bag:
        magnitude += abs(weighted_z[np.uint64(row)] - center * weights[np.uint64(row)])
    relative_error = 8 * (len(bag) + 64) * 2.0**-52
    state.center = center
    state.sum_tolerance = relative_error * magnitude
    state.weight_tolerance = relative_error * weight
    state.min_leaf_weight, state.leaf_count = min_weight * state.min_leaf_size, 1
    state.uniform_weight = min_weight if min_weight == max_weight else 0.0
    state.is_growing, state.candidate_count = True, 0
    _initialize_leaf(workspace.leaves[0], nodes, 0, 0, len(bag), total, weight, len(bag))
    workspace.leaves[0].slot = workspace.leaves[0].has_histogram = 0


@jit_inline
def _initialize_leaf(
    leaf: Any,
    nodes: Array,
    node_index: int,
    begin: int,
    end: int,
    total: float,
    weight: float,
    row_count: int,
) -> None:
    leaf.node, leaf.begin, leaf.end, leaf.gain, leaf.feature = node_index, begin, end, 0.0, -1
    leaf.sum, leaf.weight, leaf.row_count, leaf.gain_upper_bound = total, weight, row_count, 0.0
    node = nodes[node_index]
    node.feature, node.first_child, node.threshold, node.gain = -1, -1, 0.0, 0.0
    node.value, node.weight, node.row_count = total / weight if weight else 0.0, weight, row_count


@jit_inline
def _add_candidates(
    data: BinnedFeatures,
    workspace: GrowerWorkspace,
    new_leaves: tuple[int, int, int],
    candidate_count: int,
) -> int:
    """Append the splittable `new_leaves` to the candidates, and return the candidate count.

    The histogram of the largest leaf is that of its parent minus those of its siblings.
    """
    leaves, min_split_size = workspace.leaves, 2 * workspace.state[0].min_leaf_size
    scratch_slot = len(workspace.histograms) - 1
    parent, largest = leaves[new_leaves[0]], new_leaves[0]
    for leaf_index in new_leaves[1:]:
        if leaf_index >= 0:
            leaves[leaf_index].slot = min(leaf_index, scratch_slot)
            is_larger = _get_leaf_size(leaves[leaf_index]) > _get_leaf_size(leaves[largest])
            largest = leaf_index if is_larger else largest
    min_histogram_size = workspace.state[0].min_histogram_size
    uses_subtraction = (
        parent.has_histogram
        and leaves[largest].row_count >= min_split_size
        and _get_leaf_size(leaves[largest]) >= min_histogram_size
    )
    parent.slot, leaves[largest].slot = leaves[largest].slot, parent.slot
    for step in range(4):  # the largest leaf is processed last
        leaf_index = new_leaves[step] if step < 3 else largest
        if leaf_index < 0 or (step < 3 and leaf_index == largest):
            continue
        leaf = leaves[leaf_index]
        is_splittable = leaf.row_count >= min_split_size
        uses_sorting = _get_leaf_size(leaf) < min_histogram_size
        histogram = workspace.histograms[leaf.slot]
        needs_histogram = _get_leaf_size(leaf) > 0 and (
            uses_subtraction or (is_splittable and not uses_sorting)
        )
        if needs_histogram and not (uses_subtraction and leaf_index == largest):
            build_histogram(data, workspace, workspace.rows[leaf.begin : leaf.end], histogram)
            if uses_subtraction:
                subtract_histogram(workspace.histograms[leaves[largest].slot], histogram)
        leaf.has_histogram = needs_histogram and leaf.slot < scratch_slot
        if is_splittable and uses_sorting:
            search_by_sorting(data, workspace, leaf_index)
        elif is_splittable:
            compute_gain_bounds(data, workspace, leaf_index)
            if leaf.gain_upper_bound and leaf.slot == scratch_slot:  # the next leaf overwrites it
                search_with_bounds(data, workspace, leaf_index)
        if leaf.gain > 0 or leaf.gain_upper_bound:
            workspace.candidates[candidate_count] = leaf_index
            candidate_count += 1
    return candidate_count


@jit_inline
def _get_leaf_size(leaf: Any) -> int:
    return leaf.end - leaf.begin


@jit_inline
def _split_leaf(
    data: BinnedFeatures,
    workspace: GrowerWorkspace,
    children: tuple[int, int, int],
    nodes: Array,
    first_child: int,
    category_directions: Array,
) -> None:
    """Split leaf `children[0]`. Its left child keeps that index, which resolves ties in gain."""
    leaf, state = workspace.leaves[children[0]], workspace.state[0]
    node, level_count = nodes[leaf.node], data.level_counts[leaf.feature]
    node.feature = leaf.feature
    node.first_child = first_child
    node.threshold = leaf.threshold
    node.gain = leaf.gain
    if level_count:
        index = 0
        while workspace.factor_indices[index] != leaf.feature:
            index += 1
        accumulate_level_totals(data, workspace, leaf, workspace.factor_indices[index : index + 1])
        rank_levels(data, workspace, leaf.feature)
        for rank in range(level_count):  # levels absent from the leaf rank last, and go right
            level = workspace.index_buffer[rank]
            category_directions[state.direction_count + level] = rank >= leaf.threshold
        node.threshold = state.direction_count
        state.direction_count += level_count
    column = data.x[leaf.feature]
    right_begin, missing_begin = _partition_rows(
        workspace, leaf, children, column, node.threshold, level_count, category_directions
    )
    _initialize_leaf(
        workspace.leaves[children[1]],
        nodes,
        first_child + 1,
        right_begin,
        missing_begin,
        leaf.right_sum,
        leaf.right_weight,
        leaf.right_count,
    )
    if not leaf.missing_count:  # R reports the parent's weight for an empty missing branch
        leaf.missing_sum, leaf.missing_weight = leaf.sum, leaf.weight
    _initialize_leaf(
        workspace.leaves[children[2]],
        nodes,
        first_child + 2,
        missing_begin,
        leaf.end,
        leaf.missing_sum,
        leaf.missing_weight,
        leaf.missing_count,
    )
    _initialize_leaf(
        leaf,
        nodes,
        first_child,
        leaf.begin,
        right_begin,
        leaf.left_sum,
        leaf.left_weight,
        leaf.left_count,
    )


@jit_inline
def _partition_rows(
    workspace: GrowerWorkspace,
    leaf: Any,
    children: tuple[int, int, int],
    column: Floats,
    threshold: float,
    level_count: int,
    category_directions: Array,
) -> tuple[int, int]:
    """Reorder a leaf's rows as left, right and missing, and return the last two groups' offsets."""
    rows, left_count, right_count, missing_count = workspace.rows[leaf.begin : leaf.end], 0, 0, 0
    right_rows, missing_rows = workspace.index_buffer, workspace.index_buffer[len(rows) + 1 :]
    for row in rows:
        x = column[np.uint64(row)]
        if math.isnan(x):
            missing_rows[missing_count] = row
            missing_count += 1
            continue
        is_right = (
            category_directions[int(threshold + x)] != 0 if level_count else not x < threshold
        )
        rows[np.uint64(left_count)] = right_rows[np.uint64(right_count)] = row
        left_count, right_count = left_count + (not is_right), right_count + is_right
    for k in range(right_count):
        rows[np.uint64(left_count + k)] = right_rows[k]
        workspace.leaf_by_row[np.uint64(right_rows[k])] = children[1]
    for k in range(missing_count):
        rows[left_count + right_count + k] = missing_rows[k]
        workspace.leaf_by_row[missing_rows[k]] = children[2]
    return leaf.begin + left_count, leaf.begin + left_count + right_count


@jit_entry
def propagate_node_values(nodes: Array, min_leaf_size: int) -> None:
    """Set the value of each split to the weighted mean of its children.

    A missing-value leaf with fewer than `min_leaf_size` rows gets the mean of its siblings.
    """
    for node_index in range(len(nodes) - 1, -1, -1):
        node = nodes[node_index]
        if node.feature >= 0:
            child = node.first_child
            left, right, missing = nodes[child], nodes[child + 1], nodes[child + 2]
            total = left.weight * left.value + right.weight * right.value
            weight = left.weight + right.weight
            if missing.feature < 0 and missing.row_count < min_leaf_size:
                node.value = missing.value = total / weight
            else:
                node.value = (total + missing.weight * missing.value) / (weight + missing.weight)
