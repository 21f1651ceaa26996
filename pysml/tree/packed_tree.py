"""Fast traversal of a large tree, for many rows without missing values.

The tree is copied to nodes of 16 bytes, which stay in the cache. The rows of a block then take
turns to descend one level, without branches, so that their memory accesses overlap. A leaf is its
own child, where a row stays until the finished rows are removed from the block.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_inline
from .._core.jit.simd_scalar import prefetch_element
from .._core.types import Array, Floats, Ints

MAX_PACKED_LEVELS = 64
_BLOCK_SIZE = 256
_STEPS_PER_REMOVAL = 4
_MAX_PREFETCHED_FEATURES = 64
_SPLIT_DTYPE = np.dtype([("threshold", np.float64), ("feature", np.uint32), ("child", np.uint32)])
_CURSOR_DTYPE = np.dtype([("row", np.uint32), ("node", np.uint32)])


class PackedTree(NamedTuple):
    """The splits, and the levels that go right as bits. A leaf or factor has a NaN threshold.

    Without factors, `right_levels` is None, and numba omits the code for them.
    """

    splits: Array
    right_levels: Array | None
    cursors: Array  # workspace


def allocate_packed_tree(node_count: int, level_counts: Ints) -> PackedTree:
    right_levels = np.empty(node_count, np.int64) if level_counts.any() else None
    splits, cursors = np.empty(node_count, _SPLIT_DTYPE), np.empty(_BLOCK_SIZE, _CURSOR_DTYPE)
    return PackedTree(splits, right_levels, cursors)


@jit_entry
def pack_tree(
    nodes: Array,
    category_directions: Array,
    level_counts: Ints,
    splits: Array,
    right_levels: Array | None,
) -> None:
    """Fill the arrays of a `PackedTree` from `nodes`."""
    for k in range(len(nodes)):
        node, split = nodes[k], splits[k]
        leaf_mask = node.feature >> 63  # all bits for a leaf, which make the threshold NaN
        threshold_bits = np.float64(node.threshold).view(np.int64)
        split.threshold = np.int64(threshold_bits | leaf_mask).view(np.float64)
        split.feature = node.feature & ~leaf_mask
        split.child = (node.first_child & ~leaf_mask) | (k & leaf_mask)
        if right_levels is not None:
            bits = 0
            for level in range(level_counts[split.feature] & ~leaf_mask):
                bits |= category_directions[np.uint64(int(node.threshold) + level)] << level
                split.threshold = np.nan
            right_levels[k] = bits


@jit_inline
def _find_child(splits: Array, right_levels: Array | None, x: Floats, row: int, node: int) -> int:
    split = splits[node]
    value = x[split.feature, row]
    child = np.uint32(split.child + np.uint32(value >= split.threshold))
    if right_levels is not None:
        child = np.uint32(child + np.uint32(right_levels[node] >> (np.int64(value) & 63) & 1))
    return child  # type: ignore[return-value]


@jit_entry
def descend_packed_tree(
    splits: Array, right_levels: Array | None, cursors: Array, x: Floats, node_indices: Ints
) -> None:
    """Move each row from its entry in `node_indices` down to its leaf, unless that is negative."""
    row_count, next_row = x.shape[1], 0
    while next_row < row_count:
        first_row, count = next_row, np.uint64(0)
        while next_row < row_count and count < np.uint64(_BLOCK_SIZE):
            node = node_indices[np.uint64(next_row)]
            cursors[count].row, cursors[count].node = next_row, node
            count += np.uint64(node >= 0)
            next_row += 1
        if len(x) <= _MAX_PREFETCHED_FEATURES and next_row - first_row <= 4 * _BLOCK_SIZE:
            for feature in range(len(x)):
                for row in range(next_row, 2 * next_row - first_row, 8):
                    prefetch_element(x, feature * row_count + row)
        while count:
            active = cursors[: np.int64(count)]
            for _ in range(_STEPS_PER_REMOVAL):
                for i in range(len(active)):
                    cursor = active[i]
                    cursor.node = _find_child(splits, right_levels, x, cursor.row, cursor.node)
            count = np.uint64(0)
            for i in range(len(active)):
                row, node = active[i].row, active[i].node
                child = _find_child(splits, right_levels, x, row, node)
                node_indices[row] = child
                cursors[count].row, cursors[count].node = row, child
                count += np.uint64(child != node)
