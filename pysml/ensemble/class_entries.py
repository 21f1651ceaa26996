"""The weighted rows of a classification node, and their order by one feature.

Merging the entries of a discrete feature reorders their sums. The resulting scores equal R's if
the weights are integers, and are otherwise within `bound_score_error` of them.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.types import Array, Floats
from .buckets import allocate_bucket_buffers, assign_buckets

ENTRY_DTYPE = np.dtype([("weight", np.float64), ("row", np.uint32), ("label", np.uint32)])
MAX_CELL_COUNT = 1024  # the distinct values of a merged feature, times the classes
MIN_MERGED_WEIGHT = 1e-3  # smaller row weights could be mistaken for rounding errors


class OrderingWorkspace(NamedTuple):
    """The buffers of `sort_entries` and `merge_entries`."""

    keys: Array
    buckets: Array
    bitmap: Array
    cells: Array  # the weights are zero between uses
    minority_weights: Floats
    reduced_entries: Array
    reduced_rows: Array


def allocate_ordering_workspace(row_count: int, class_count: int) -> OrderingWorkspace:
    return OrderingWorkspace(
        *allocate_bucket_buffers(row_count),
        np.zeros(MAX_CELL_COUNT, ENTRY_DTYPE),
        np.zeros(class_count),
        np.zeros(row_count + 1, ENTRY_DTYPE),
        np.zeros(row_count + 1, np.uint32),
    )


class NodeWeights(NamedTuple):
    """The weight of each class in a node, their sum and their sum of squares."""

    by_class: Floats
    total: float
    squares: float


@jit_helper
def _sum_class_weights(entries: Array, out: Floats) -> None:
    if len(out) == 2:  # sums in registers are faster than sums in memory
        first = second = 0.0
        for i in range(len(entries)):
            weight = entries[i].weight * entries[i].label
            first, second = first + (entries[i].weight - weight), second + weight
        out[0], out[1] = first, second
        return
    for k in range(len(out)):
        out[k] = 0.0
    for i in range(len(entries)):
        out[entries[i].label] += entries[i].weight


@jit_inline
def weigh_classes(entries: Array, known_weights: Floats, out: Floats) -> NodeWeights:
    """Fill `out` with `known_weights` or, if that is empty, with the class weights of `entries`."""
    for k in range(len(known_weights)):
        out[k] = known_weights[k]
    if not len(known_weights):
        _sum_class_weights(entries, out)
    total = squares = 0.0
    for k in range(len(out)):
        total, squares = total + out[k], squares + out[k] * out[k]
    return NodeWeights(out, total, squares)


@jit_inline
def sort_entries(
    entries: Array, rows: Array, ranks: Array, work: OrderingWorkspace, out: Array
) -> None:
    """Fill `out` with the `entries` of `rows`, in the order of their distinct `ranks`."""
    assign_buckets(ranks, len(ranks), rows, work.keys, work.buckets, work.bitmap)
    for i in range(len(rows)):
        out[work.buckets[i]] = entries[i]


@jit_inline
def _merge_majority(
    entries: Array, ranks: Array, majority_row: int, class_weights: Floats, work: OrderingWorkspace
) -> int:
    """Fill `reduced_entries` and `reduced_rows`, and return their number.

    The entries that tie with `majority_row` become one per class, so few remain to be sorted.
    """
    out, out_rows, count = work.reduced_entries, work.reduced_rows, np.uint64(0)
    majority_rank = ranks[majority_row]
    for i in range(len(entries)):
        out_rows[count] = i
        count += np.uint64(ranks[entries[i].row] != majority_rank)
    for i in range(np.int64(count)):
        out[i] = entries[out_rows[i]]
        out_rows[i] = out[i].row
    _sum_class_weights(out[: np.int64(count)], work.minority_weights)
    for k in range(len(class_weights)):
        entry = out[count]
        entry.weight, entry.label = class_weights[k] - work.minority_weights[k], k
        entry.row = out_rows[count] = majority_row
        count += np.uint64(entry.weight > MIN_MERGED_WEIGHT / 2)
    return np.int64(count)  # type: ignore[return-value]


@jit_inline
def merge_entries(
    entries: Array,
    rows: Array,
    ranks: Array,
    rank_limit: int,
    majority_row: int,
    class_weights: Floats,
    work: OrderingWorkspace,
    out: Array,
) -> int:
    """Fill `out` with one entry per rank and class, in order, and return their number."""
    if majority_row >= 0:
        count = _merge_majority(entries, ranks, majority_row, class_weights, work)
        entries, rows = work.reduced_entries[:count], work.reduced_rows[:count]
    bucket_count = assign_buckets(ranks, rank_limit, rows, work.keys, work.buckets, work.bitmap)
    cells, class_count, merged_count = work.cells, len(class_weights), np.uint64(0)
    for i in range(len(entries)):
        entry = entries[i]
        cell = cells[np.uint64(work.buckets[i] * class_count + entry.label)]
        cell.weight += entry.weight
        cell.row, cell.label = entry.row, entry.label
    for k in range(bucket_count * class_count):
        out[merged_count] = cells[k]
        merged_count += np.uint64(cells[k].weight > 0)
        cells[k].weight = 0.0
    return np.int64(merged_count)  # type: ignore[return-value]


@jit_inline
def bound_score_error(entry_count: int, total: float, min_weight: float) -> float:
    """Bound the difference between two scores of one cut whose sums have different orders.

    Each entry adds a few rounding errors of size `total` squared to a sum of squares, and a score
    divides that sum by the weight of a side, which is at least `min_weight`.
    """
    return 32 * 2.0**-53 * entry_count * total * total / min_weight
