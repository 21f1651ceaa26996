"""The tree under construction, and the steps that the two growers share.

Nodes are split in breadth-first order, because that is the order of R's random draws. Each node
owns a range of `rows`, which a split partitions in place.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.jit.simd_scalar import from_order_key, to_order_key
from .._core.types import Array, Floats, Ints
from ..tree.nodes import NODE_DTYPE, build_record_dtype
from .parameters import ForestParameters

# A grower returns to Python after scanning this many values, about half a second at most.
VALUES_PER_CALL = 10**7
_STATUS_DTYPE = build_record_dtype(
    "candidate_count node_size node_count next_node direction_count empty_leaf_count", ""
)


class GrowingTree(NamedTuple):
    """The buffers of one tree. The length of `nodes` limits the number of nodes."""

    status: Array  # one record, with the settings and the counters
    nodes: Array
    node_starts: Ints
    category_directions: Array
    rows: Array
    spare_rows: Array
    row_sides: Array  # workspace for `partition_rows`, indexed by row
    feature_pool: Ints
    gains_by_feature: Floats  # the totals over all trees so far


class Tree(NamedTuple):
    """A finished tree, whose factor splits refer to its own `category_directions`."""

    nodes: Array
    category_directions: Array


def allocate_tree(parameters: ForestParameters, level_counts: Ints, row_count: int) -> GrowingTree:
    """Allocate the buffers for trees on a sample of `row_count` rows, which is at most as large."""
    leaf_count = max(min(parameters.max_leaf_count or row_count, row_count), 1)
    status = np.zeros(1, _STATUS_DTYPE)
    status["candidate_count"] = parameters.candidate_count
    status["node_size"] = parameters.node_size
    return GrowingTree(
        status,
        np.zeros(2 * leaf_count - 1, NODE_DTYPE),
        np.zeros(2 * leaf_count - 1, np.int64),
        np.zeros(leaf_count * level_counts.max(), np.uint8),
        np.zeros(row_count, np.uint32),
        np.zeros(row_count, np.uint32),
        np.zeros(row_count, np.uint32),
        np.zeros(len(level_counts), np.int64),
        np.zeros(len(level_counts)),
    )


def run_grower(
    grow_nodes: Callable[..., tuple[int, int]], tree: GrowingTree, rows: Array, *arguments: Any
) -> Tree:
    """Grow `tree` on `rows`, and return views of its buffers, which the next tree overwrites."""
    tree.rows[: len(rows)] = rows
    root_size, node_count = len(rows), 0
    while not node_count:
        node_count, direction_count = grow_nodes(tree, root_size, *arguments)
        root_size = 0
    return Tree(tree.nodes[:node_count], tree.category_directions[:direction_count])


@jit_inline
def _append_leaf(tree: GrowingTree, start: int, row_count: int) -> None:
    status = tree.status[0]
    node = tree.nodes[status.node_count]
    node.feature, node.first_child, node.row_count = -1, 0, row_count
    node.threshold = node.gain = node.weight = node.value = 0.0
    tree.node_starts[status.node_count] = start
    status.node_count += 1


@jit_inline
def reset_tree(tree: GrowingTree, root_size: int) -> None:
    status = tree.status[0]
    status.node_count = status.next_node = status.direction_count = 0
    _append_leaf(tree, 0, root_size)


@jit_inline
def can_split(tree: GrowingTree, node_index: int) -> bool:
    """Return whether the size limits allow a split. As in R, `node_size` exempts the root."""
    status = tree.status[0]
    is_large = node_index == 0 or tree.nodes[node_index].row_count > status.node_size
    return is_large and status.node_count + 2 <= len(tree.nodes)


@jit_inline
def split_node(
    tree: GrowingTree,
    node_index: int,
    feature: int,
    level_count: int,
    split_point: float,
    gain: float,
    left_count: int,
) -> None:
    """Record a split, and append its children.

    Values up to `split_point` go left. For an unordered factor, its bits are the left levels.
    """
    status, node, start = tree.status[0], tree.nodes[node_index], tree.node_starts[node_index]
    node.feature, node.first_child, node.gain = feature, status.node_count, gain
    tree.gains_by_feature[feature] += gain
    if level_count:
        node.threshold = status.direction_count
        for level in range(level_count):
            direction = 1 - (int(split_point) >> level & 1)
            tree.category_directions[status.direction_count + level] = direction
        status.direction_count += level_count
    else:  # traversal tests `x < threshold`
        node.threshold = from_order_key(to_order_key(split_point) + 1)
    _append_leaf(tree, start, left_count)
    _append_leaf(tree, start + left_count, node.row_count - left_count)


@jit_helper
def partition_rows(rows: Array, keys: Array, max_left_key: int, spare_rows: Array) -> int:
    """Stably move the rows with a key up to `max_left_key` first, and return their number."""
    left_count = right_count = np.uint64(0)
    for i in range(len(rows)):
        row = rows[left_count] = spare_rows[right_count] = rows[i]
        is_left = np.uint64(keys[row] <= max_left_key)
        left_count, right_count = left_count + is_left, right_count + np.uint64(1) - is_left
    right_rows = rows[np.int64(left_count) :]
    for i in range(len(right_rows)):
        right_rows[i] = spare_rows[i]
    return np.int64(left_count)  # type: ignore[return-value]
