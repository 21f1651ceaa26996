"""A k-d tree that splits each box at the midpoint of its widest side."""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.types import Floats, Ints
from .scan import compute_distance, insert_row

_LEAF_SIZE = 16
_START, _STOP, _FIRST_CHILD = range(3)


class KDTree(NamedTuple):
    """`points` are the training rows with the indices `rows`, ordered so that a node is a range.

    A row of `nodes` has that range and the first of two adjacent children, or 0 in a leaf.
    `boxes[node]` has the least and the greatest value of each column.
    """

    points: Floats
    rows: Ints
    nodes: Ints
    boxes: Floats


def build_tree(x: Floats) -> KDTree:
    """Build the tree of the finite, C-contiguous matrix `x`."""
    capacity = 2 * len(x)
    nodes, boxes = np.empty((capacity, 3), np.int64), np.empty((capacity, 2, x.shape[1]))
    points, rows = x.copy(), np.arange(len(x))
    node_count = _split_nodes(points, rows, nodes, boxes)
    return KDTree(points, rows, nodes[:node_count], boxes[:node_count])


@jit_helper
def _measure_box(points: Floats, box: Floats) -> int:
    """Set `box` to the bounds of `points`, and return its widest column."""
    widest = 0
    for column in range(points.shape[1]):
        lower = upper = points[0, column]
        for row in range(len(points)):
            lower, upper = min(lower, points[row, column]), max(upper, points[row, column])
        box[0, column], box[1, column] = lower, upper
        if upper - lower > box[1, widest] - box[0, widest]:
            widest = column
    return widest


@jit_helper
def _partition_points(points: Floats, rows: Ints, column: int, threshold: float) -> int:
    """Move the points below `threshold` to the front without branching. Return their number."""
    count = 0
    for row in range(len(points)):
        is_below = points[row, column] < threshold
        rows[row], rows[count] = rows[count], rows[row]
        for index in range(points.shape[1]):
            points[row, index], points[count, index] = points[count, index], points[row, index]
        count += is_below
    return count


@jit_entry
def _split_nodes(points: Floats, rows: Ints, nodes: Ints, boxes: Floats) -> int:
    nodes[0, _START], nodes[0, _STOP] = 0, len(points)
    node_count = 1
    for node in range(len(nodes)):
        if node == node_count:
            break
        start, stop = nodes[node, _START], nodes[node, _STOP]
        nodes[node, _FIRST_CHILD] = 0
        column = _measure_box(points[start:stop], boxes[node])
        midpoint = (boxes[node, 0, column] + boxes[node, 1, column]) / 2
        if stop - start > _LEAF_SIZE and boxes[node, 0, column] < midpoint:
            cut = start + _partition_points(points[start:stop], rows[start:stop], column, midpoint)
            nodes[node, _FIRST_CHILD] = node_count
            nodes[node_count, _START], nodes[node_count, _STOP] = start, cut
            nodes[node_count + 1, _START], nodes[node_count + 1, _STOP] = cut, stop
            node_count += 2
    return node_count


@jit_inline
def _compute_box_distance(boxes: Floats, node: int, queries: Floats, query: int) -> float:
    """Rounding is monotonic, so this never exceeds `compute_distance` of a point in the box."""
    total = 0.0
    for column in range(queries.shape[1]):
        value = queries[query, column]
        gap = value - min(max(value, boxes[node, 0, column]), boxes[node, 1, column])
        total += gap * gap
    return total


@jit_helper
def _list_neighbors(
    tree: KDTree,
    queries: Floats,
    query: int,
    excluded_row: int,
    k: int,
    stack: tuple[Ints, Floats],
    distances: Floats,
    rows: Ints,
) -> int:
    """Visit the nearer child first, and skip boxes beyond the list. Return the list's length."""
    points, point_rows, nodes, boxes = tree
    pending_nodes, pending_distances = stack
    pending_nodes[0], pending_distances[0] = 0, 0.0
    length, radius, top = 0, np.inf, 0
    for _ in range(len(nodes)):
        if top < 0:
            break
        node = pending_nodes[top]
        child = nodes[node, _FIRST_CHILD]
        if pending_distances[top] > radius:
            top -= 1
        elif child:
            first = _compute_box_distance(boxes, child, queries, query)
            second = _compute_box_distance(boxes, child + 1, queries, query)
            pending_nodes[top] = child + (first <= second)
            pending_distances[top] = max(first, second)
            top += 1
            pending_nodes[top] = child + (first > second)
            pending_distances[top] = min(first, second)
        else:
            top -= 1
            for point in range(nodes[node, _START], nodes[node, _STOP]):
                distance, row = compute_distance(points, point, queries, query), point_rows[point]
                if distance <= radius and row != excluded_row:
                    length, radius = insert_row(distances, rows, length, k, distance, row)
    return length


@jit_entry
def select_tree_rows(
    tree: KDTree,
    queries: Floats,
    excluded_rows: Ints,
    k: int,
    stack: tuple[Ints, Floats],
    distances: Floats,
    rows: Ints,
    starts: Ints,
) -> int:
    """Do the job of `scan.select_screened_rows`. `stack` has room for every node."""
    for query in range(len(queries)):
        start = starts[query]
        if start + len(tree.rows) > len(rows):
            return query
        starts[query + 1] = start + _list_neighbors(
            tree, queries, query, excluded_rows[query], k, stack, distances[start:], rows[start:]
        )
    return len(queries)
