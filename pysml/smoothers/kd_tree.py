"""A balanced k-d tree in flat arrays. Compiled code cannot traverse scipy's."""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline, to_jit_array
from .._core.types import Floats, Ints

_MAX_LEAF_SIZE = 32


class FlatKDTree(NamedTuple):
    """A k-d tree in which the root is node 1, and node k has the children 2k and 2k + 1.

    Attributes
    ----------
    order : ndarray
        The permutation of the rows of x that makes each node's rows contiguous.
    columns : ndarray
        The transpose of `x[order]`.
    row_ranges : ndarray
        By node, the start and stop of its rows in `order`.
    lower_bounds, upper_bounds : ndarray
        By node, the corners of its bounding box.
    """

    order: Ints
    columns: Floats
    row_ranges: Ints
    lower_bounds: Floats
    upper_bounds: Floats


def build_tree(x: Floats) -> FlatKDTree:
    node_count = 2 << ((len(x) - 1) // _MAX_LEAF_SIZE).bit_length()
    lower_bounds, upper_bounds = np.zeros((2, node_count, x.shape[1]))
    order, row_ranges = np.arange(len(x)), np.zeros((node_count, 2), np.int64)
    _fill_nodes(to_jit_array(x, np.float64), order, row_ranges, lower_bounds, upper_bounds)
    columns = np.ascontiguousarray(x[order].T)
    return FlatKDTree(order, columns, row_ranges, lower_bounds, upper_bounds)


@jit_entry
def _fill_nodes(
    x: Floats, order: Ints, row_ranges: Ints, lower_bounds: Floats, upper_bounds: Floats
) -> None:
    """Compute each node's bounding box, and split it at the median of its widest column."""
    row_ranges[1, 1] = len(x)
    for node in range(1, len(row_ranges)):
        start, stop, split_column = row_ranges[node, 0], row_ranges[node, 1], 0
        for j in range(x.shape[1]):
            lower, upper = np.inf, -np.inf
            for row in order[start:stop]:
                lower, upper = min(lower, x[row, j]), max(upper, x[row, j])
            lower_bounds[node, j], upper_bounds[node, j] = lower, upper
            if upper - lower > upper_bounds[node, split_column] - lower_bounds[node, split_column]:
                split_column = j
        if 2 * node < len(row_ranges):
            middle = (start + stop) // 2
            _partition_rows(x[:, split_column], order, start, middle, stop - 1)
            row_ranges[2 * node, 0], row_ranges[2 * node, 1] = start, middle
            row_ranges[2 * node + 1, 0], row_ranges[2 * node + 1, 1] = middle, stop


@jit_helper
def _partition_rows(values: Floats, order: Ints, first: int, middle: int, last: int) -> None:
    """Permute `order` by Hoare's selection, so that no value before `middle` exceeds one after."""
    while first < last:
        pivot, i, j = values[order[middle]], first, last
        while i <= j:
            while values[order[i]] < pivot:
                i += 1
            while values[order[j]] > pivot:
                j -= 1
            if i <= j:
                order[i], order[j] = order[j], order[i]
                i, j = i + 1, j - 1
        first, last = i if j < middle else first, j if middle < i else last


@jit_inline
def compute_distance_bounds(tree: FlatKDTree, node: int, point: Floats) -> tuple[float, float]:
    """Return the minimum and maximum squared distance from `point` to the box of `node`."""
    minimum = maximum = 0.0
    for j in range(len(point)):
        below = tree.lower_bounds[node, j] - point[j]
        above = point[j] - tree.upper_bounds[node, j]
        minimum, maximum = minimum + max(below, above, 0.0) ** 2, maximum + min(below, above) ** 2
    return minimum, maximum


@jit_inline
def skip_subtree(node: int) -> int:
    """Return the node that follows the subtree of `node` in preorder, or 0 if there is none."""
    while node % 2:
        node //= 2
    return node + 1 if node else 0
