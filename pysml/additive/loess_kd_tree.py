"""The k-d tree of package gam's `lo`, and cubic interpolation between its vertices.

The method is that of Cleveland and Grosse (1991). Package gam splits a cell exactly at its median
point, and assigns the ties of that point by their order after selection. Its cells therefore differ
from those of `stats::loess`.
"""

import itertools
import math
from collections import deque

import numpy as np
from scipy import sparse

from .._core.jit.decorators import jit_entry
from .._core.types import Floats, Ints, Matrix

_MARGIN = 0.005  # the fraction of the range that is added to each side of the root cell


@jit_entry
def _select_order_statistic(values: Floats, order: Ints, k: int) -> None:
    """Partition `order` around index `k` by the algorithm of Floyd and Rivest (1975).

    The sequence of swaps determines on which side of `k` a tied value ends.
    """
    left, right = 0, len(order) - 1
    while left < right:
        pivot, i, j = values[order[k]], left, right
        order[left], order[k] = order[k], order[left]
        if pivot < values[order[right]]:
            order[left], order[right] = order[right], order[left]
        while i < j:
            order[i], order[j] = order[j], order[i]
            i, j = i + 1, j - 1
            while values[order[i]] < pivot:
                i += 1
            while pivot < values[order[j]]:
                j -= 1
        pivot_index = left if values[order[left]] == pivot else right
        j += pivot_index != left
        order[pivot_index], order[j] = order[j], order[pivot_index]
        left, right = j + 1 if j <= k else left, j - 1 if k <= j else right


def _compute_hermite_basis(z: Floats, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
    """Return the cubic Hermite weights at `z` of the two endpoint values and of the two slopes."""
    u, width = (z - lower) / (upper - lower), upper - lower
    value_weights = np.array([(1 - u) ** 2 * (1 + 2 * u), u**2 * (3 - 2 * u)])
    return value_weights, np.array([u * (1 - u) ** 2, u**2 * (u - 1)]) * width


class LoessKDTree:
    """A k-d tree whose leaf cells have at most `leaf_size` points.

    Splitting stops when the number of cells or vertices would exceed `max_size`. `vertices` has a
    row for each distinct corner of a cell.
    """

    def __init__(self, points: Floats, leaf_size: int, max_size: int) -> None:
        n, d = points.shape
        coordinates, order = np.array(points.T, order="C"), np.arange(n)
        margin = _MARGIN * np.ptp(coordinates, axis=1)
        boxes = [np.array([coordinates.min(axis=1) - margin, coordinates.max(axis=1) + margin])]
        self._index_by_vertex: dict[tuple[float, ...], int] = {}
        corners, pending_ranges = [self._register_corners(boxes[0])], deque([(0, n)])
        # By cell: the split axis, the threshold and the lower child. They are zeros for a leaf.
        splits: list[tuple[int, float, int]] = []
        while pending_ranges:
            (start, stop), box = pending_ranges.popleft(), boxes[len(splits)]
            rows = order[start:stop]
            splits.append((0, 0.0, 0))
            size_after_split = max(len(boxes) + 2, len(self._index_by_vertex) + 2**d / 2)
            if len(rows) <= leaf_size or size_after_split > max_size:
                continue
            axis, middle = int(np.ptp(coordinates[:, rows], axis=1).argmax()), (len(rows) - 1) // 2
            _select_order_statistic(coordinates[axis], rows, middle)
            threshold = coordinates[axis, rows[middle]]
            # Ties that directly precede the median go to the upper cell, even from an earlier cell.
            untied = np.flatnonzero(coordinates[axis, order[: start + middle]] != threshold)
            split_index = untied[-1] + 2 if len(untied) else 1
            if threshold in box[:, axis]:
                continue
            splits[-1] = axis, threshold, len(boxes)
            pending_ranges += [(start, split_index), (split_index, stop)]
            for side in (1, 0):
                boxes.append(box.copy())
                boxes[-1][side, axis] = threshold
                corners.append(self._register_corners(boxes[-1]))
        self._axes, self._thresholds, self._lower_children = map(
            np.array, zip(*splits, strict=True)
        )
        self._boxes, self._corners = np.array(boxes), np.reshape(corners, (-1, *[2] * d))
        self.vertices = np.array(list(self._index_by_vertex))

    def _register_corners(self, box: Floats) -> list[int]:
        """Return the vertex index of each corner of `box`. New corners become vertices."""
        indices, corners = self._index_by_vertex, itertools.product(*box.T.tolist())
        return [indices.setdefault(corner, len(indices)) for corner in corners]

    def _find_leaves(self, z: Floats) -> Ints:
        cells, rows = np.zeros(len(z), np.int64), np.arange(len(z))
        while (lower_children := self._lower_children[cells]).any():
            is_above = z[rows, self._axes[cells]] >= self._thresholds[cells]
            cells = np.where(lower_children > 0, lower_children + is_above, cells)
        return cells

    def build_interpolation_matrix(self, z: Floats) -> Matrix:
        """Build the sparse map from the vertex fits to the surface at the rows of `z`.

        Each vertex has d + 1 consecutive columns: its value, then its gradient. As in R, the cubic
        of the outermost cell is extrapolated outside the range of the data.
        """
        (n, d), cells = z.shape, self._find_leaves(z)
        box = self._boxes[cells]
        bases = [
            _compute_hermite_basis(z[:, axis], box[:, 0, axis], box[:, 1, axis])
            for axis in range(d)
        ]
        entries = []
        for sides in itertools.product((0, 1), repeat=d):
            value_column = self._corners[(cells, *sides)] * (d + 1)
            for component in range(d + 1):
                factors = [bases[axis][component == axis + 1][sides[axis]] for axis in range(d)]
                entries.append((value_column + component, math.prod(factors)))
        if d == 2:
            # The surface is the sum of the two blends of opposite edges, minus the tensor product.
            entries = [(column, -weight) for column, weight in entries]
            for axis, side in itertools.product((0, 1), repeat=2):
                value_blend, slope_blend = (basis[side] for basis in bases[axis])
                endpoints = self._interpolate_edge(z, cells, axis, side)
                for value_column, value_weight, slope_weight in endpoints:
                    entries += [
                        (value_column, value_blend * value_weight),
                        (value_column + 2 - axis, value_blend * slope_weight),
                        (value_column + 1 + axis, slope_blend * value_weight),
                    ]
        columns, weights = (np.column_stack(field).ravel() for field in zip(*entries, strict=True))
        row_starts = np.arange(n + 1) * len(entries)
        return sparse.csr_array((weights, columns, row_starts), (n, len(self.vertices) * (d + 1)))

    def _interpolate_edge(
        self, z: Floats, cells: Ints, axis: int, side: int
    ) -> list[tuple[Ints, Floats, Floats]]:
        """Compute Hermite weights along the edge of each cell that bounds `axis` on `side`.

        A smaller adjacent cell shortens the edge. Returns, for both endpoints, the column of the
        vertex's value and the weights of that value and of the slope along the edge.
        """
        edge_axis, edge_points = 1 - axis, z.copy()
        edge_points[:, axis] = self._boxes[cells, side, axis]
        if not side:
            edge_points[:, axis] = np.nextafter(edge_points[:, axis], -np.inf)
        neighbors, bounds, vertices = self._find_leaves(edge_points), [], []
        corners = self._corners if axis == 0 else self._corners.transpose(0, 2, 1)
        for end in (0, 1):
            cell_bound = self._boxes[cells, end, edge_axis]
            neighbor_bound = self._boxes[neighbors, end, edge_axis]
            is_shortened = neighbor_bound < cell_bound if end else neighbor_bound > cell_bound
            bounds.append(np.where(is_shortened, neighbor_bound, cell_bound))
            vertices.append(
                np.where(is_shortened, corners[neighbors, 1 - side, end], corners[cells, side, end])
            )
        value_weights, slope_weights = _compute_hermite_basis(z[:, edge_axis], *bounds)
        return [(3 * vertices[end], value_weights[end], slope_weights[end]) for end in (0, 1)]
