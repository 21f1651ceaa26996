"""Weighted means of the responses within a radius, and the choice of it by leave-one-out."""

import math
import sys

import numpy as np
from scipy.spatial import KDTree

from .._core.jit.decorators import jit_entry, jit_fastmath, jit_helper, to_jit_array
from .._core.jit.simd_exp import compute_exp
from .._core.types import Floats
from .kd_tree import FlatKDTree, build_tree, compute_distance_bounds, skip_subtree

# By weighting, the distance beyond which the weight is 0, in units of the radius. exp(-30) = 1e-13.
CUTOFF_BY_WEIGHTING = {"box": 1.0, "exponential": 30.0}
_RADIUS_GROWTH = 2**0.25  # the ratio of consecutive radii in the search
_MAX_RADIUS_RATIO = 4  # the search stops at this multiple of the best radius
_COVERED_FRACTION = 0.9  # of the rows, which have a neighbor within the covering radius


class NeighborAverage:
    """A local average over the training rows, which it stores in the order of a k-d tree."""

    def __init__(self, x: Floats, y: Floats, weights: Floats, weighting: str) -> None:
        self._tree, self._weighting = build_tree(x), weighting
        self._x, self._y, self._weights = (array[self._tree.order] for array in (x, y, weights))
        self._summands = np.array([self._weights, self._weights * self._y])

    def compute_means(self, x: Floats, radius: float, leave_one_out: bool = False) -> Floats:
        """Return the local mean at each row of `x`, or NaN where the neighborhood is empty.

        With `leave_one_out`, `x` must be the stored rows, and each is excluded from its own mean.
        """
        means, buffer = np.empty(len(x)), np.empty(len(self._y))
        cutoff = radius * CUTOFF_BY_WEIGHTING[self._weighting]
        decay_rate = 0.0 if self._weighting == "box" else 1 / radius
        # An excluded row has an infinite distance, so the cutoff must stay finite.
        squared_cutoff = min(cutoff * cutoff, sys.float_info.max)
        queries = to_jit_array(x, np.float64)
        tree, summands = self._tree, self._summands
        _fill_means(
            tree, summands, queries, squared_cutoff, decay_rate, leave_one_out, buffer, means
        )
        return means

    def compute_loo_error(self, radius: float) -> float:
        """Return the weighted mean squared leave-one-out error.

        A row without neighbors is predicted by the weighted mean of all other rows.
        """
        y, weights = self._y, self._weights
        local_means = self.compute_means(self._x, radius, leave_one_out=True)
        global_means = (weights @ y - weights * y) / (weights.sum() - weights)
        predictions = np.where(np.isnan(local_means), global_means, local_means)
        return float(weights @ (y - predictions) ** 2 / weights.sum())

    def search_radius(self) -> dict[float, float]:
        """Return the leave-one-out error by radius, for radii that grow until it stops improving.

        The first radius is a fraction of the median nearest-neighbor distance. With box weights
        the error is noisy while many rows have no neighbor, so a minimum below the covering radius
        does not end the search.
        """
        unique_x, diameter = np.unique(self._x, axis=0), np.linalg.norm(np.ptp(self._x, axis=0))
        distances = KDTree(unique_x).query(unique_x, [2])[0] if diameter else np.ones(1)
        median_distance, covering_radius = np.quantile(distances, [0.5, _COVERED_FRACTION])
        is_box = self._weighting == "box"
        radius = float(median_distance) * (0.7 if is_box else 0.1)
        errors: dict[float, float] = {}
        while True:
            errors[radius] = self.compute_loo_error(radius)
            best_radius = min(errors, key=errors.__getitem__)
            max_radius = max(best_radius, covering_radius * is_box) * _MAX_RADIUS_RATIO
            if radius >= diameter or radius > max_radius:
                return errors
            radius *= _RADIUS_GROWTH


@jit_entry
def _fill_means(
    tree: FlatKDTree,
    summands: Floats,
    queries: Floats,
    squared_cutoff: float,
    decay_rate: float,
    leave_one_out: bool,
    buffer: Floats,
    out: Floats,
) -> None:
    """Write the local mean at each of `queries` to `out`. A `decay_rate` of 0 gives box weights.

    Adjacent nodes are summed as one contiguous range of rows, so that the loops vectorize.
    """
    for k in range(len(queries)):
        point, node, weight_sum, response_sum = queries[k], 1, 0.0, 0.0
        while node:
            start, stop, node = _find_next_range(tree, node, point, squared_cutoff)
            squared_distances = buffer[: stop - start]
            _fill_squared_distances(tree.columns, start, point, squared_distances)
            if leave_one_out and start <= k < stop:
                squared_distances[k - start] = np.inf
            weights, weighted_y = summands[0, start:stop], summands[1, start:stop]
            sums = _sum_range(squared_distances, weights, weighted_y, squared_cutoff, decay_rate)
            weight_sum, response_sum = weight_sum + sums[0], response_sum + sums[1]
        out[k] = response_sum / weight_sum


@jit_helper
def _find_next_range(
    tree: FlatKDTree, node: int, point: Floats, squared_cutoff: float
) -> tuple[int, int, int]:
    """Find the next contiguous range of rows that may lie within the cutoff of `point`.

    Returns its start and stop, and the node at which to resume, which is 0 after the last range.
    """
    start = stop = 0
    while node:
        minimum, maximum = compute_distance_bounds(tree, node, point)
        if minimum > squared_cutoff:
            if stop:
                return start, stop, skip_subtree(node)
        elif maximum > squared_cutoff and 2 * node < len(tree.row_ranges):
            node *= 2
            continue
        else:
            start, stop = start if stop else tree.row_ranges[node, 0], tree.row_ranges[node, 1]
        node = skip_subtree(node)
    return start, stop, 0


@jit_helper
def _fill_squared_distances(columns: Floats, start: int, point: Floats, out: Floats) -> None:
    for j in range(len(point)):
        column, center = columns[j, start:], point[j]
        for i in range(len(out)):
            out[i] = (out[i] if j else 0.0) + (column[i] - center) ** 2


@jit_fastmath
def _sum_range(
    squared_distances: Floats,
    weights: Floats,
    weighted_y: Floats,
    squared_cutoff: float,
    decay_rate: float,
) -> tuple[float, float]:
    """Return the kernel-weighted sums of `weights` and of `weighted_y`."""
    weight_sum = response_sum = 0.0
    if decay_rate:
        for i in range(len(squared_distances)):
            kernel_weight = (
                compute_exp(-decay_rate * math.sqrt(squared_distances[i]))
                if squared_distances[i] <= squared_cutoff
                else 0.0
            )
            weight_sum += kernel_weight * weights[i]
            response_sum += kernel_weight * weighted_y[i]
    else:
        for i in range(len(squared_distances)):
            kernel_weight = 1.0 if squared_distances[i] <= squared_cutoff else 0.0
            weight_sum += kernel_weight * weights[i]
            response_sum += kernel_weight * weighted_y[i]
    return weight_sum, response_sum
