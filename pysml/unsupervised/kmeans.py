"""k-means clustering by transfers of single points (Hartigan and Wong, 1979)."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._core.jit.decorators import to_jit_array
from .._core.random.random_state import RRandomState
from .._core.types import Floats, Ints
from . import point_transfers
from .point_transfers import Assignment

_MAX_ALTERNATIVE_SWEEP_COUNT = 50  # R's limit for one iteration


class Partition(NamedTuple):
    """The 0-based cluster of each point, and each cluster's mean and sum of squares."""

    labels: Ints
    centers: Floats
    sums_of_squares: Floats
    iteration_count: int
    is_converged: bool


def fit_kmeans(
    x: Floats, cluster_count: int, start_count: int, max_iterations: int, rng: RRandomState
) -> Partition:
    """Return the best partition from `start_count` sets of randomly drawn, distinct rows."""
    x = to_jit_array(x, float)
    _validate_cluster_count(cluster_count, len(x))
    if start_count == 1:
        centers = x[rng.draw_sample(len(x), cluster_count)]
        if len(select_distinct_rows(centers)) == cluster_count:
            return refine_partition(x, centers, max_iterations)
    rows = select_distinct_rows(x)
    if cluster_count > len(rows):
        raise InputError(f"x has {len(rows)} distinct rows, fewer than {cluster_count} centers.")
    starts = [rows[rng.draw_sample(len(rows), cluster_count)] for _ in range(start_count)]
    partitions = (refine_partition(x, centers, max_iterations) for centers in starts)
    # An exact sum does not depend on the order of the clusters, so equal partitions tie.
    return min(partitions, key=lambda partition: math.fsum(partition.sums_of_squares))


def _validate_cluster_count(cluster_count: int, row_count: int) -> None:
    if cluster_count >= max(row_count, 2):
        raise InputError(f"centers must be below the row count {row_count}, not {cluster_count}.")


def select_distinct_rows(x: Floats) -> Floats:
    """Return the first occurrence of each row."""
    return x[~pd.DataFrame(x).duplicated().to_numpy()]


def refine_partition(x: Floats, centers: Floats, max_iterations: int) -> Partition:
    """Cluster the rows of `x`, starting from the nearest of `centers`."""
    x, cluster_count = to_jit_array(x, float), len(centers)
    _validate_cluster_count(cluster_count, len(x))
    assignment = Assignment(
        labels=np.zeros(len(x), np.int64),
        alternatives=np.zeros(len(x), np.int64),
        centers=np.array(centers, float, order="C"),
        sizes=np.zeros(cluster_count),
        change_times=np.full(cluster_count, -1),
    )
    point_transfers.assign_nearest_centers(x, assignment)
    assignment.sizes[:] = np.bincount(assignment.labels, minlength=cluster_count)
    if not assignment.sizes.all():
        raise InputError("An initial center is the nearest one of no row. Choose other centers.")
    point_transfers.recompute_centers(x, assignment)
    outcome = _transfer_points(x, assignment, max_iterations) if cluster_count > 1 else (1, True)
    point_transfers.recompute_centers(x, assignment)
    sums_of_squares = np.zeros(cluster_count)
    point_transfers.add_squared_deviations(x, assignment, sums_of_squares)
    return Partition(assignment.labels, assignment.centers, sums_of_squares, *outcome)


def _transfer_points(x: Floats, assignment: Assignment, max_iterations: int) -> tuple[int, bool]:
    """Return the number of iterations, as R counts them, and whether no transfer remains."""
    row_count, change_times = len(x), assignment.change_times
    time, previous_start = 0, -2 * row_count
    for iteration in range(1, max_iterations + 1):
        point_transfers.sweep_all_clusters(x, assignment, time, previous_start)
        if change_times.max() < time:
            return iteration, True
        previous_start, time = time, time + row_count
        # The limit excludes the last visit of the last sweep.
        deadline = time + _MAX_ALTERNATIVE_SWEEP_COUNT * row_count - 1
        while change_times.max() >= time - row_count:
            if time == deadline:
                return iteration, False
            visit_count = min(row_count, deadline - time)
            point_transfers.sweep_alternatives(x, assignment, time, visit_count)
            time += visit_count
        if len(change_times) == 2:  # The alternative is the only other cluster.
            return iteration, True
    return max_iterations + 1, False
