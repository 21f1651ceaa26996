"""Agglomerative clustering by the Lance-Williams updates and a list of nearest neighbors.

A cluster has the index of its first point. Among equally distant pairs the first is merged, which
gives R's tree where scipy's algorithms give another.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.types import Floats, Ints

LINKAGES = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
_WARD, _SQUARED_WARD, _SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _MEDIAN, _ = range(len(LINKAGES))


class _Clusters(NamedTuple):
    """Each cluster's size, its node in the merges, its nearest later neighbor and that distance.

    `active` starts with the ascending indices of the clusters that remain.
    """

    active: Ints
    sizes: Floats
    nodes: Ints
    neighbors: Ints
    neighbor_distances: Floats


def build_tree(distances: Floats, point_count: int, linkage: str) -> tuple[Ints, Floats]:
    """Return the merges and their heights, for the condensed `distances`.

    In the merges, -i is the point i and +i is the result of the merge i, both counted from 1.
    """
    is_squared = linkage == "ward.D2"
    merges, heights = np.empty((point_count - 1, 2), np.int64), np.empty(point_count - 1)
    workspace = np.square(distances, dtype=float) if is_squared else np.array(distances, float)
    clusters = _Clusters(
        active=np.arange(point_count),
        sizes=np.ones(point_count),
        nodes=-1 - np.arange(point_count),
        neighbors=np.empty(point_count, np.int64),
        neighbor_distances=np.empty(point_count),
    )
    _agglomerate(workspace, LINKAGES.index(linkage), clusters, merges, heights)
    return merges, np.sqrt(heights) if is_squared else heights


def list_leaves(merges: Ints) -> Ints:
    """Return the 0-based points from left to right."""
    children, leaves, pending = merges[:, ::-1].tolist(), [], [len(merges)]
    while pending:
        if (node := pending.pop()) < 0:
            leaves.append(-node - 1)
        else:
            pending += children[node - 1]
    return np.array(leaves)


def cut_tree(merges: Ints, cluster_count: int) -> Ints:
    """Return each point's 0-based cluster. Clusters are numbered by their first point."""
    point_count = len(merges) + 1
    # The points come first, and then the merges. A node that is not merged is its own root.
    children = np.where(merges < 0, -merges - 1, merges + point_count - 1)
    roots = np.arange(2 * point_count - 1)
    for step in reversed(range(point_count - cluster_count)):
        roots[children[step]] = roots[point_count + step]
    return pd.factorize(roots[:point_count])[0]


@jit_inline
def _locate_row(point_count: int, i: int) -> int:
    """Return the offset to which j > i is added for the index of the pair (i, j)."""
    return (i * (2 * point_count - i - 3) >> 1) - 1


@jit_inline
def _find_later_neighbor(distances: Floats, offset: int, candidates: Ints) -> tuple[int, float]:
    """Return the first of the nearest `candidates` in the row at `offset`, and its distance."""
    neighbor, smallest = -1, np.inf
    for j in candidates:
        distance = distances[np.uint64(offset + j)]  # Unsigned indices need no sign check.
        if distance < smallest:
            neighbor, smallest = j, distance
    return neighbor, smallest


@jit_inline
def _update_distance(
    linkage: int,
    to_first: float,
    to_second: float,
    height: float,
    sizes: tuple[float, float, float],
) -> float:
    """Return the distance to the union of two clusters. `sizes` ends with the other cluster's."""
    first, second, other = sizes
    if linkage == _SINGLE:
        return min(to_first, to_second)
    if linkage == _COMPLETE:
        return max(to_first, to_second)
    if linkage == _MCQUITTY:
        return (to_first + to_second) / 2
    if linkage == _MEDIAN:
        return (to_first + to_second - height / 2) / 2
    if linkage in (_WARD, _SQUARED_WARD):
        total = (first + other) * to_first + (second + other) * to_second - other * height
        return total / (first + second + other)
    total = first * to_first + second * to_second
    if linkage != _AVERAGE:
        total -= first * second * height / (first + second)
    return total / (first + second)


@jit_helper
def _merge_clusters(
    distances: Floats, linkage: int, clusters: _Clusters, active_count: int, first: int
) -> None:
    """Merge the cluster `first` with its neighbor, and update the distances to the union."""
    active, sizes, _, neighbors, neighbor_distances = clusters
    count, second, height = len(sizes), neighbors[first], neighbor_distances[first]
    first_row, second_row = _locate_row(count, first), _locate_row(count, second)
    retained_count = 0
    for k in active[:active_count]:
        active[retained_count] = k
        retained_count += k != second
        if k != first and k != second:
            row = _locate_row(count, k)
            index = np.uint64(row + first if k < first else first_row + k)
            to_second = distances[np.uint64(row + second if k < second else second_row + k)]
            weights = sizes[first], sizes[second], sizes[k]
            distance = _update_distance(linkage, distances[index], to_second, height, weights)
            distances[index] = distance
            if k < first and distance < neighbor_distances[k]:
                neighbors[k], neighbor_distances[k] = first, distance
    sizes[first] += sizes[second]


@jit_entry
def _agglomerate(
    distances: Floats, linkage: int, clusters: _Clusters, merges: Ints, heights: Floats
) -> None:
    active, _, nodes, neighbors, neighbor_distances = clusters
    count, first, second = len(active), -1, -1
    neighbors[:] = -1  # This makes the first step search for every neighbor.
    for step in range(count - 1):
        remaining, nearest, height = active[: count - step], -1, np.inf
        for index, k in enumerate(remaining):
            if neighbors[k] == first or neighbors[k] == second:
                neighbors[k], neighbor_distances[k] = _find_later_neighbor(
                    distances, _locate_row(count, k), remaining[index + 1 :]
                )
            if neighbor_distances[k] < height:
                nearest, height = k, neighbor_distances[k]
        first, second = nearest, neighbors[nearest]
        left, right = nodes[first], nodes[second]
        # A point precedes a merge, and otherwise the lower number comes first.
        if left > 0 and right < left:
            left, right = right, left
        merges[step, 0], merges[step, 1], heights[step] = left, right, height
        nodes[first] = step + 1
        _merge_clusters(distances, linkage, clusters, count - step, first)
