"""Compiled selection of the nearest training rows.

All distances are squared, and summed in column order as in R. Approximate distances only exclude
rows, so they never change a result.
"""

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.types import Floats, Floats32, Ints

TIE_TOLERANCE = 1e-4  # the relative difference up to which R ties two squared distances
_CHUNK_SIZE = 32
_ESTIMATE_MARGIN = 1e-3  # relative; covers the ties and the rounding of the bounds in most queries


@jit_inline
def compute_distance(x: Floats, row: int, queries: Floats, query: int) -> float:
    total = 0.0
    for column in range(x.shape[1]):
        difference = queries[query, column] - x[row, column]
        total += difference * difference
    return total


@jit_inline
def insert_row(
    distances: Floats, rows: Ints, length: int, k: int, distance: float, row: int
) -> tuple[int, float]:
    """Insert `row` into a list that is sorted by distance and then by row.

    Return the list's new length, and the greatest distance that can still enter it.
    """
    index = length
    while index and (
        distances[index - 1] > distance
        or (distances[index - 1] == distance and rows[index - 1] > row)
    ):
        distances[index], rows[index] = distances[index - 1], rows[index - 1]
        index -= 1
    distances[index], rows[index] = distance, row
    if length + 1 < k:
        return length + 1, np.inf
    radius = distances[k - 1] * (1 + TIE_TOLERANCE)
    while distances[length] > radius:
        length -= 1
    return length + 1, radius


@jit_inline
def _has_value_below(values: Floats32, limit: np.float32) -> bool:
    is_below = False
    for index in range(len(values)):
        is_below |= values[index] <= limit
    return is_below


@jit_inline
def _estimate_kth_bound(bounds: Floats32, rank: int, lanes: Floats32) -> float:
    """Return a value that at least `rank` of `bounds` do not exceed, and few more.

    It is the one of that rank among the minima of interleaved subsets, which needs no branches.
    """
    width = len(lanes)
    if len(bounds) < 2 * width:
        return np.inf
    lanes[:] = np.inf
    for first in range(0, len(bounds), width):
        chunk = bounds[first : first + width]
        for lane in range(len(chunk)):
            lanes[lane] = chunk[lane] if chunk[lane] < lanes[lane] else lanes[lane]
    estimate = np.inf
    for value in lanes:
        count = np.int32(0)
        for lane in range(width):
            count = np.int32(count + (lanes[lane] <= value))
        estimate = min(estimate, value if count >= rank else np.inf)
    return estimate


@jit_entry
def select_screened_rows(
    x: Floats,
    queries: Floats,
    excluded_rows: Ints,
    k: int,
    screening: tuple[Floats32, Floats, float, Floats32],
    distances: Floats,
    rows: Ints,
    starts: Ints,
) -> int:
    """List the `k` nearest rows of each query and their ties. Return the number of queries done.

    `screening` has `bounds`, `offsets`, `scale` and a workspace of more than `k` values, where
    `bounds[query, row] + offsets[query]` is at most `scale` times the distance. The lists are
    concatenated in `distances` and `rows`, until the next one might not fit.
    """
    bounds, offsets, scale, lanes = screening
    for query in range(len(queries)):
        if starts[query] + len(x) > len(rows):
            return query
        list_distances, list_rows = distances[starts[query] :], rows[starts[query] :]
        estimate = _estimate_kth_bound(bounds[query], k + (excluded_rows[query] >= 0), lanes)
        margin = _ESTIMATE_MARGIN * (abs(estimate + offsets[query]) + 0.1 * abs(offsets[query]))
        for first_limit in (estimate + margin, np.inf):
            length, radius, limit = 0, np.inf, np.float32(first_limit)
            for first_row in range(0, len(x), _CHUNK_SIZE):
                chunk = bounds[query, first_row : first_row + _CHUNK_SIZE]
                for index in range(len(chunk) if _has_value_below(chunk, limit) else 0):
                    row = first_row + index
                    if chunk[index] > limit or row == excluded_rows[query]:
                        continue
                    distance = compute_distance(x, row, queries, query)
                    if distance <= radius:
                        length, radius = insert_row(
                            list_distances, list_rows, length, k, distance, row
                        )
                        limit = np.float32(min(radius * scale - offsets[query], first_limit))
            if radius * scale - offsets[query] <= first_limit:  # the estimate excluded no neighbour
                break
        starts[query + 1] = starts[query] + length
    return len(queries)


@jit_helper
def _count_peak_ties(
    x: Floats, queries: Floats, query: int, excluded_row: int, k: int, nearest: Floats
) -> int:
    """Count the most rows that lie within the running k-th distance during a scan in row order."""
    nearest[:k] = np.inf
    extra_count = peak_count = 0
    for row in range(len(x)):
        distance, previous_kth = compute_distance(x, row, queries, query), nearest[k - 1]
        if distance > previous_kth or row == excluded_row:
            continue
        index = k - 1
        while index and nearest[index - 1] > distance:
            nearest[index] = nearest[index - 1]
            index -= 1
        nearest[index] = distance
        extra_count = extra_count + 1 if nearest[k - 1] == previous_kth < np.inf else 0
        peak_count = max(peak_count, extra_count)
    return k + peak_count


@jit_entry
def count_voters(
    x: Floats,
    queries: Floats,
    excluded_rows: Ints,
    ks: Ints,
    distances: Floats,
    starts: Ints,
    workspace: Floats,
    counts: Ints,
) -> None:
    """Set `counts[i, query]` to the number of leading rows of the list that R uses for `ks[i]`.

    R uses every exact tie with the k-th distance. It uses inexact ties only up to a total of
    2k - 1 rows, or of the most rows that were exactly tied at some point of its scan.
    """
    for query in range(len(queries)):
        nearest = distances[starts[query] : starts[query + 1]]
        for index in range(len(ks)):
            count = k = ks[index]
            while count < len(nearest) and nearest[count] <= nearest[k - 1] * (1 + TIE_TOLERANCE):
                count += 1
            if count >= 2 * k and nearest[count - 1] > nearest[k - 1]:
                peak = _count_peak_ties(x, queries, query, excluded_rows[query], k, workspace)
                count = min(count, max(2 * k - 1, peak))
            counts[index, query] = count
