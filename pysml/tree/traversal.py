"""Compiled tree traversal, for predictions and partial dependence.

`x` has shape (feature_count, row_count), and `out` has shape (output_count, row_count).
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.types import Array, Floats, Ints

BLOCK_SIZE = 1024
# In a tree with fewer nodes, evaluating every split on every row is faster than descending.
_MIN_NODES_FOR_DESCENT = 120
_GROUP_SIZE = 32


@jit_inline
def _select_numeric_branch(x: float, threshold: float) -> int:
    return 2 if math.isnan(x) else int(not x < threshold)


@jit_inline
def _select_branch(x: float, threshold: float, level_count: int, category_directions: Array) -> int:
    """Return 0 for the left branch, 1 for the right branch and 2 for the missing branch."""
    return (
        category_directions[int(threshold + x)]
        if level_count and not math.isnan(x)
        else _select_numeric_branch(x, threshold)
    )


@jit_helper
def _descend_tree(
    nodes: Array,
    category_directions: Array,
    level_counts: Ints,
    x: Floats,
    first_row: int,
    node_indices: Ints,
) -> None:
    """Move the rows from the root to their leaves. `packed_tree` is faster for many rows.

    The rows of a group take turns to descend one level, so that their memory accesses overlap.
    """
    for start in range(0, len(node_indices), _GROUP_SIZE):
        group = node_indices[start : start + _GROUP_SIZE]
        active_lanes = (1 << len(group)) - 1
        while active_lanes:
            pending_lanes = active_lanes
            while pending_lanes:
                lane = np.uint64(trailing_zeros(pending_lanes))
                pending_lanes &= pending_lanes - 1
                node = nodes[np.uint64(group[lane])]
                feature = np.uint64(node.feature)
                value = x[feature, np.uint64(first_row + start) + lane]
                child = node.first_child + _select_branch(
                    value, node.threshold, level_counts[feature], category_directions
                )
                group[lane] = child
                active_lanes ^= (nodes[np.uint64(child)].feature < 0) << np.int64(lane)


@jit_helper
def find_leaves(
    nodes: Array,
    category_directions: Array,
    level_counts: Ints,
    x: Floats,
    first_row: int,
    node_indices: Ints,
) -> None:
    """Fill `node_indices` with the leaves of the consecutive rows from `first_row`."""
    node_indices[:] = 0
    if len(nodes) >= _MIN_NODES_FOR_DESCENT:
        _descend_tree(nodes, category_directions, level_counts, x, first_row, node_indices)
        return
    for k in range(len(nodes)):  # a child's index is always greater than its parent's
        j, first_child, threshold = nodes[k].feature, nodes[k].first_child, nodes[k].threshold
        if j < 0:
            continue
        column = x[j, first_row:]
        if level_counts[j]:
            for i in range(len(node_indices)):
                branch = _select_branch(column[i], threshold, 1, category_directions)
                node_indices[i] += (first_child + branch - k) * (node_indices[i] == k)
        else:
            for i in range(len(node_indices)):
                branch = _select_numeric_branch(column[i], threshold)
                node_indices[i] += (first_child + branch - k) * (node_indices[i] == k)


@jit_entry
def add_leaf_values(nodes: Array, node_indices: Ints, out: Floats) -> None:
    for i in range(len(node_indices)):
        out[i] += nodes[np.uint64(node_indices[i])].value


@jit_entry
def fill_leaves(
    nodes: Array,
    tree_offsets: Ints,
    category_directions: Array,
    level_counts: Ints,
    x: Floats,
    out: Ints,
) -> None:
    """Fill each row of `out` with the leaves in one of the trees at `tree_offsets[:-1]`."""
    for first_row in range(0, x.shape[1], BLOCK_SIZE):
        for tree_index in range(len(out)):
            tree = nodes[tree_offsets[tree_index] : tree_offsets[tree_index + 1]]
            node_indices = out[tree_index, first_row : first_row + BLOCK_SIZE]
            find_leaves(tree, category_directions, level_counts, x, first_row, node_indices)


@jit_entry
def add_tree_predictions(
    nodes: Array,
    tree_offsets: Ints,
    category_directions: Array,
    level_counts: Ints,
    x: Floats,
    index_buffer: Ints,
    out: Floats,
) -> None:
    """Add the predictions of the trees at `tree_offsets[:-1]` to `out`, cycling over outputs."""
    for first_row in range(0, x.shape[1], BLOCK_SIZE):
        node_indices = index_buffer[: min(BLOCK_SIZE, x.shape[1] - first_row)]
        for tree_index in range(len(tree_offsets) - 1):
            tree = nodes[tree_offsets[tree_index] : tree_offsets[tree_index + 1]]
            find_leaves(tree, category_directions, level_counts, x, first_row, node_indices)
            add_leaf_values(tree, node_indices, out[tree_index % len(out), first_row:])


@jit_entry
def add_partial_dependence(
    nodes: Array,
    tree_offsets: Ints,
    category_directions: Array,
    level_counts: Ints,
    grid_index_by_feature: Ints,
    grid: Floats,
    node_fractions: Floats,
    out: Floats,
) -> None:
    """Add the partial dependence at the points of `grid` to `out` by Friedman's weighted traversal.

    Features whose entry in `grid_index_by_feature` is -1 are averaged over.
    """
    for tree_index in range(len(tree_offsets) - 1):
        tree = nodes[tree_offsets[tree_index] : tree_offsets[tree_index + 1]]
        total = out[tree_index % len(out)]
        node_fractions[0, :] = 1.0
        for k in range(len(tree)):
            node, fractions = tree[k], node_fractions[k]
            if node.feature < 0:
                for i in range(len(total)):
                    total[i] += fractions[i] * node.value
                continue
            left_weight = tree[node.first_child].weight
            right_weight = tree[node.first_child + 1].weight
            for branch in range(3):
                child_fractions = node_fractions[node.first_child + branch]
                if grid_index_by_feature[node.feature] < 0:
                    ratio = (left_weight, right_weight, 0.0)[branch] / (left_weight + right_weight)
                    for i in range(len(total)):
                        child_fractions[i] = fractions[i] * ratio
                else:
                    column = grid[grid_index_by_feature[node.feature]]
                    level_count = level_counts[node.feature]
                    for i in range(len(total)):
                        selected_branch = _select_branch(
                            column[i], node.threshold, level_count, category_directions
                        )
                        child_fractions[i] = fractions[i] * (selected_branch == branch)
