"""Sweeps that transfer single points between clusters to lower the total sum of squares.

Adding a point at the squared distance d to a cluster of n points raises the sum by d n / (n + 1),
and removing it lowers the sum by d n / (n - 1) (Hartigan and Wong, 1979).

Time counts the visits to points. A sweep compares two clusters for a point only if one has changed
since an earlier visit. That decides ties, and so which local optimum R's `kmeans` returns.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_inline
from .._core.types import Floats, Ints


class Assignment(NamedTuple):
    """Each point's cluster and second choice, and each cluster's mean, size and last change."""

    labels: Ints
    alternatives: Ints
    centers: Floats
    sizes: Floats
    change_times: Ints


@jit_inline
def _compute_squared_distance(x: Floats, row: int, centers: Floats, cluster: int) -> float:
    total = 0.0
    for column in range(x.shape[1]):
        total += (x[row, column] - centers[cluster, column]) ** 2
    return total


@jit_entry
def assign_nearest_centers(x: Floats, assignment: Assignment) -> None:
    """Set `labels` and `alternatives` to the two nearest centers. Ties go to the first."""
    labels, alternatives, centers, _, _ = assignment
    for row in range(len(x)):
        smallest = second_smallest = np.inf
        for cluster in range(len(centers)):
            distance = _compute_squared_distance(x, row, centers, cluster)
            if distance < smallest:
                alternatives[row], second_smallest = labels[row], smallest
                labels[row], smallest = cluster, distance
            elif distance < second_smallest:
                alternatives[row], second_smallest = cluster, distance


@jit_inline
def _transfer_point(x: Floats, row: int, assignment: Assignment, time: int) -> None:
    """Exchange the cluster and the alternative of the point `row`."""
    labels, alternatives, centers, sizes, change_times = assignment
    labels[row], alternatives[row] = alternatives[row], labels[row]
    for cluster, increment in ((labels[row], 1.0), (alternatives[row], -1.0)):
        for column in range(x.shape[1]):
            total = centers[cluster, column] * sizes[cluster] + increment * x[row, column]
            centers[cluster, column] = total / (sizes[cluster] + increment)
        sizes[cluster] += increment
        change_times[cluster] = time


@jit_entry
def sweep_all_clusters(x: Floats, assignment: Assignment, start: int, previous_start: int) -> None:
    """Visit each point once from the time `start`, update its alternative, and move it if better.

    The previous call of this function began at the time `previous_start`.
    """
    labels, alternatives, centers, sizes, change_times = assignment
    for row in range(len(x)):
        own, initial = labels[row], alternatives[row]
        if sizes[own] == 1:
            continue
        distance = _compute_squared_distance(x, row, centers, initial)
        increase = distance * (sizes[initial] / (sizes[initial] + 1))
        for other in range(len(centers)):
            is_changed = max(change_times[own], change_times[other]) > previous_start + row
            if is_changed and other != own and other != initial:
                weight = sizes[other] / (sizes[other] + 1)
                distance = _compute_squared_distance(x, row, centers, other)
                if distance < increase / weight:
                    alternatives[row], increase = other, distance * weight
        distance = _compute_squared_distance(x, row, centers, own)
        if increase < distance * (sizes[own] / (sizes[own] - 1)):
            _transfer_point(x, row, assignment, start + row)


@jit_entry
def sweep_alternatives(x: Floats, assignment: Assignment, start: int, row_count: int) -> None:
    """Visit the first `row_count` points from the time `start`, considering only alternatives.

    The previous sweep must have ended at `start`.
    """
    labels, alternatives, centers, sizes, change_times = assignment
    for row in range(row_count):
        own, other = labels[row], alternatives[row]
        if sizes[own] > 1 and max(change_times[own], change_times[other]) > start + row - len(x):
            distance = _compute_squared_distance(x, row, centers, own)
            decrease = distance * (sizes[own] / (sizes[own] - 1))
            weight = sizes[other] / (sizes[other] + 1)
            if _compute_squared_distance(x, row, centers, other) < decrease / weight:
                _transfer_point(x, row, assignment, start + row)


@jit_entry
def recompute_centers(x: Floats, assignment: Assignment) -> None:
    """Set `centers` to the means of their points, without the rounding errors of the transfers."""
    labels, _, centers, sizes, _ = assignment
    centers[:] = 0.0
    for row in range(len(x)):
        for column in range(x.shape[1]):
            centers[labels[row], column] += x[row, column]
    for cluster in range(len(centers)):
        for column in range(x.shape[1]):
            centers[cluster, column] /= sizes[cluster]


@jit_entry
def add_squared_deviations(x: Floats, assignment: Assignment, totals: Floats) -> None:
    """Add each cluster's sum of squares to `totals`, by columns as R does."""
    labels, _, centers, _, _ = assignment
    for column in range(x.shape[1]):
        for row in range(len(x)):
            totals[labels[row]] += (x[row, column] - centers[labels[row], column]) ** 2
