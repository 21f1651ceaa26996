"""Proximities: the fraction of the trees in which two rows share a leaf.

Leaves have shape (row_count, tree_count), with -1 where a tree does not count for a row.
"""

import numpy as np

from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.types import Array, Floats, Ints

_PAIRS_PER_CALL = 2 * 10**8


def compute_proximity(leaves: Array, other_leaves: Array | None = None) -> Floats:
    """Return the proximity of the rows of `leaves` to themselves, then to those of `other_leaves`.

    A pair's denominator is the number of trees that count for both rows. The diagonal is 1.
    """
    row_count, tree_count = leaves.shape
    columns = leaves if other_leaves is None else np.concatenate([leaves, other_leaves])
    # Sorting by tree and leaf makes the rows of each leaf a range of `members`.
    leaf_ids = np.where(columns < 0, -1, columns + np.arange(tree_count) * (columns.max() + 1))
    leaf_ids = to_jit_array(leaf_ids, np.int64)
    ends = np.cumsum(np.bincount(leaf_ids.ravel() + 1))
    members = np.empty(leaf_ids.size, np.uint32)
    _list_members(leaf_ids, np.append(0, ends), members)
    proximity = np.zeros((row_count, len(columns)))
    is_counted = (columns >= 0).astype(np.float32) if ends[0] else None
    block_size = max(_PAIRS_PER_CALL // columns.size, 64)
    for first in range(0, row_count, block_size):
        block = slice(first, min(first + block_size, row_count))
        _count_shared_leaves(leaf_ids[block], ends, members, proximity[block])
        if is_counted is None:
            proximity[block] /= tree_count
        else:
            proximity[block] /= np.maximum(is_counted[block] @ is_counted.T, 1)
    np.fill_diagonal(proximity, 1.0)
    return proximity


@jit_entry
def _list_members(leaf_ids: Ints, next_slots: Ints, members: Array) -> None:
    for tree_index in range(leaf_ids.shape[1]):
        for row in range(len(leaf_ids)):
            group = leaf_ids[row, tree_index] + 1
            members[next_slots[group]] = row
            next_slots[group] += 1


@jit_entry
def _count_shared_leaves(leaf_ids: Ints, ends: Ints, members: Array, out: Floats) -> None:
    for row in range(len(leaf_ids)):
        for leaf_id in leaf_ids[row]:
            if leaf_id >= 0:
                for other_row in members[ends[leaf_id] : ends[leaf_id + 1]]:
                    out[row, other_row] += 1.0
