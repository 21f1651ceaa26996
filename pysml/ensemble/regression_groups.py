"""The rows of a node, merged into one group per value of a feature and put in ascending order."""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.types import Array, Floats, Ints
from .buckets import allocate_bucket_buffers, assign_buckets
from .parameters import MAX_LEVELS
from .quicksort import STACK_SIZE

_UNIT_ROUNDOFF = 2.0**-53
# The centered sum and the number of the responses at one value of a feature, and an index from
# which to look that value up: one of its rows, or one of its levels.
_GROUP_DTYPE = np.dtype([("total", np.float64), ("count", np.uint32), ("index", np.uint32)])


class RegressionWorkspace(NamedTuple):
    """The buffers of the search."""

    row_tallies: Array  # for each row, its response and a count that is zero between uses
    distinct_rows: Array
    row_groups: Array
    groups: Array  # two rows, so that the groups of the best feature outlast the next search
    keys: Array
    buckets: Array
    bitmap: Array
    reciprocals: Floats
    level_means: Floats
    best_level_means: Floats
    level_sizes: Ints
    values: Floats
    order: Array
    gains: Floats
    stack: Ints


def allocate_workspace(y: Floats, sample_size: int) -> RegressionWorkspace:
    row_tallies = np.zeros(len(y), _GROUP_DTYPE)
    row_tallies["total"] = y
    length = max(sample_size + 1, MAX_LEVELS)
    return RegressionWorkspace(
        row_tallies,
        np.zeros(length, np.uint32),
        np.zeros(length, _GROUP_DTYPE),
        np.zeros((2, length), _GROUP_DTYPE),
        *allocate_bucket_buffers(len(y)),
        1 / np.maximum(np.arange(length), 1),
        np.zeros(MAX_LEVELS),
        np.zeros(MAX_LEVELS),
        np.zeros(MAX_LEVELS, np.int64),
        np.zeros(length),
        np.zeros(length, np.uint32),
        np.zeros(length),
        np.zeros(STACK_SIZE, np.int64),
    )


@jit_inline
def merge_repeated_rows(rows: Array, work: RegressionWorkspace) -> tuple[int, float, float]:
    """Fill `distinct_rows` and `row_groups`, and return their number, the mean and `sum_error`.

    `sum_error` bounds the rounding error of one sum over the responses of `rows`, in any order.
    """
    distinct_count, total, absolute_total = np.uint64(0), 0.0, 0.0
    for i in range(len(rows)):
        tally = work.row_tallies[rows[i]]
        work.distinct_rows[distinct_count] = rows[i]
        distinct_count += np.uint64(tally.count == 0)
        tally.count += 1
        total, absolute_total = total + tally.total, absolute_total + abs(tally.total)
    mean = total / len(rows)
    for i in range(np.int64(distinct_count)):
        row, group = work.distinct_rows[i], work.row_groups[i]
        tally = work.row_tallies[row]
        group.total, group.count, group.index = tally.count * (tally.total - mean), tally.count, row
        tally.count = 0
    sum_error = (len(rows) + 4) * _UNIT_ROUNDOFF * absolute_total
    return np.int64(distinct_count), mean, sum_error  # type: ignore[return-value]


@jit_inline
def _remove_empty_groups(groups: Array) -> int:
    """Move the groups that have rows to the front, and return their number."""
    group_count = np.uint64(0)
    for k in range(len(groups)):
        source, target = groups[k], groups[group_count]
        group_count += np.uint64(source.count != 0)
        target.total, target.count, target.index = source.total, source.count, source.index
    return np.int64(group_count)  # type: ignore[return-value]


@jit_inline
def group_by_rank(
    ranks: Array, rank_limit: int, distinct_count: int, work: RegressionWorkspace, groups: Array
) -> int:
    """Merge the `row_groups` of equal rank into ascending `groups`, and return their number."""
    rows = work.distinct_rows[:distinct_count]
    bucket_count = assign_buckets(ranks, rank_limit, rows, work.keys, work.buckets, work.bitmap)
    if rank_limit == len(ranks):  # without ties, the buckets are a permutation
        for i in range(distinct_count):
            source, group = work.row_groups[i], groups[work.buckets[i]]
            group.total, group.count, group.index = source.total, source.count, source.index
        return distinct_count
    for k in range(bucket_count):
        group = groups[k]
        group.total, group.count, group.index = 0.0, 0, 0
    for i in range(distinct_count):
        source, group = work.row_groups[i], groups[work.buckets[i]]
        group.total += source.total
        group.count += source.count
        group.index = source.index
    return _remove_empty_groups(groups[:bucket_count])


@jit_helper
def compute_level_means(
    codes: Array, y: Floats, rows: Array, means: Floats, level_sizes: Ints
) -> None:
    """Fill `means` with the mean response of each level, or 0 if the level has no rows."""
    for level in range(len(means)):
        means[level], level_sizes[level] = 0.0, 0
    for i in range(len(rows)):
        level, response = codes[rows[i]], y[rows[i]]
        means[level] += response
        level_sizes[level] += 1
    for level in range(len(means)):
        means[level] /= max(level_sizes[level], 1)


@jit_inline
def group_by_level_mean(
    level_count: int, mean: float, work: RegressionWorkspace, groups: Array
) -> int:
    """Merge the levels of equal `level_means` into ascending `groups`, and return their number.

    A level's group is the number of smaller means. Unlike a sort, counting has no branches.
    """
    means, sizes = work.level_means, work.level_sizes
    for level in range(level_count):
        groups[level].total, groups[level].count = 0.0, 0
    for level in range(level_count):
        smaller_count = np.uint64(0)
        for other_level in range(level_count):
            smaller_count += np.uint64(means[other_level] < means[level])
        group = groups[smaller_count]
        group.total += sizes[level] * (means[level] - mean)
        group.count += sizes[level]
        group.index = level
    return _remove_empty_groups(groups[:level_count])
