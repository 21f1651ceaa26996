"""Sorting and binning of the training features, once per fit.

Bins never determine a split. Their histograms only bound the gain, so that the exact search can
skip most features and most rows of each feature.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, to_jit_array
from .._core.jit.simd_scalar import MIN_ORDER_KEY, to_order_key
from .._core.parallel import map_on_threads
from .._core.progress import track_progress
from .._core.types import Array, Floats, Ints
from ..tree.sorting import sort_by_key

_MAX_BINS = 512
_BINS_PER_SQRT_ROW_COUNT = 1.5
# Within each run of this many cells, one feature omits no cell, so that no delta overflows.
_MAX_OMITTED_RUN = 2**15
_ENTRIES_PER_BLOCK = 2**16


class BinnedFeatures(NamedTuple):
    """The features with their sort orders and histogram cells.

    Numeric feature j has the cells `first_cell[j]:first_cell[j + 1]`; a factor has none.
    Histograms are cumulative: a feature's first cell is zero, the cell after each bin includes
    that bin, and the last cell adds the missing values.
    """

    x: Floats  # shape (feature_count, row_count), with any validation rows last
    level_counts: Ints  # per feature: the number of levels of an unordered factor, otherwise 0
    order: Array  # per feature: the training rows, stably sorted with missing values first
    first_cell: Ints
    cell_start: Ints  # the offset of each bin in `order`
    has_distinct_values: Floats  # 1 if the bin contains more than one value
    omitted_cell: Ints  # per feature: the largest cell if it is computed by subtraction, or -1
    row_start: Ints  # the offset of each row in `cell_deltas`
    cell_deltas: Array  # each row's cell indices, delta-encoded to fit two bytes


def bin_features(x: Floats, level_counts: Ints, row_count: int) -> BinnedFeatures:
    """Sort and bin the first `row_count` values of each feature in `x`."""
    x = to_jit_array(x, np.float64)
    bin_count = min(int(_BINS_PER_SQRT_ROW_COUNT * math.sqrt(row_count)) + 2, _MAX_BINS)
    # Bins are narrower near the extremes, where a few rows change the gain most.
    fractions = np.sin(np.linspace(0, np.pi / 2, bin_count + 1)[1:]) ** 2
    target_ends = (row_count * fractions).astype(np.int64)
    cells = np.empty((len(x), row_count), np.uint16)
    max_cell_count = len(x) * (2 * bin_count + 4)
    data = BinnedFeatures(
        x=x,
        level_counts=level_counts,
        order=np.zeros((len(x), row_count), np.int32),
        first_cell=np.zeros(len(x) + 1, np.int64),
        cell_start=np.empty(max_cell_count, np.int64),
        has_distinct_values=np.zeros(max_cell_count),
        omitted_cell=np.full(len(x), -1),
        row_start=np.zeros(row_count + 1, np.int64),
        cell_deltas=np.empty(cells.size + 1, np.uint16),
    )
    values, row_mask, omitted_count = np.empty(row_count), 2 ** row_count.bit_length() - 1, 0
    with track_progress("Sorting") as report_progress:
        for first, keys in _iterate_sorted_keys(x, row_count, row_mask):
            omitted_count += _bin_block(data, first, keys, row_mask, target_ends, values, cells)
            report_progress(first / len(x))
    numeric_features = np.flatnonzero(level_counts == 0)
    # Rows of unequal length are slower to read, so cells are omitted only if that saves enough.
    if omitted_count < 0.4 * row_count * len(numeric_features):
        data.omitted_cell[:] = -1
    starts_run = np.diff(data.first_cell[numeric_features] // _MAX_OMITTED_RUN, prepend=0) > 0
    data.omitted_cell[numeric_features[starts_run]] = -1
    block_size = 256 * _ENTRIES_PER_BLOCK // len(x) + 1
    for first in range(0, row_count, block_size):
        _encode_cell_deltas(data, cells, first, min(first + block_size, row_count))
    used_cells = slice(data.first_cell[-1])
    return data._replace(
        cell_start=data.cell_start[used_cells],
        has_distinct_values=data.has_distinct_values[used_cells],
    )


def _iterate_sorted_keys(x: Floats, row_count: int, row_mask: int) -> Iterator[tuple[int, Ints]]:
    """Yield each block's first feature index and sorted keys. Other threads sort later blocks."""
    block_size = _ENTRIES_PER_BLOCK // row_count + 1

    def sort_block(first: int) -> tuple[int, Ints]:
        keys = np.empty((min(block_size, len(x) - first), row_count), np.int64)
        _fill_keys(x[first:], row_mask, keys)
        keys.sort()
        return first, keys

    starts = range(0, len(x), block_size)
    return map_on_threads(sort_block, starts) if len(starts) > 4 else map(sort_block, starts)


@jit_entry
def _fill_keys(x: Floats, row_mask: int, keys: Ints) -> None:
    """Pack each value's leading bits with its row index, which sorts much faster than argsort."""
    for j in range(len(keys)):
        for row in range(keys.shape[1]):
            key = MIN_ORDER_KEY if math.isnan(x[j, row]) else to_order_key(x[j, row])
            keys[j, row] = key & ~row_mask | row


@jit_entry
def _bin_block(
    data: BinnedFeatures,
    first: int,
    keys: Ints,
    row_mask: int,
    target_ends: Ints,
    values: Floats,
    cells: Array,
) -> int:
    """Bin the features from index `first`, and return the total size of their largest bins."""
    omitted_count = 0
    for j in range(first, first + len(keys)):
        data.first_cell[j + 1] = begin = data.first_cell[j]
        if data.level_counts[j]:
            continue
        _complete_sort(data.x[j], keys[j - first], row_mask, values, data.order[j])
        starts, max_size = data.cell_start[begin:], -1
        cell_count = _find_bin_starts(
            keys[j - first], target_ends, starts, data.has_distinct_values[begin:]
        )
        data.first_cell[j + 1] = begin + cell_count
        for cell in range(cell_count - 2):
            if starts[cell + 1] - starts[cell] > max_size:
                max_size, data.omitted_cell[j] = starts[cell + 1] - starts[cell], begin + cell + 1
            for row in data.order[j, starts[cell] : starts[cell + 1]]:
                cells[j, np.uint64(row)] = cell + 1
        for row in data.order[j, : starts[0]]:
            cells[j, row] = cell_count - 1
        omitted_count += max_size
    return omitted_count


@jit_helper
def _complete_sort(column: Floats, keys: Ints, row_mask: int, values: Floats, order: Array) -> None:
    """Fill `order`, and replace each key with the end index of its tie group, or -1 if missing."""
    for k in range(len(keys)):
        order[k] = keys[k] & row_mask
    begin = 0
    while begin < len(keys):
        end = begin + 1
        while end < len(keys) and not (keys[end] ^ keys[begin]) & ~row_mask:
            end += 1
        if keys[begin] <= MIN_ORDER_KEY + row_mask:
            keys[begin:end] = -1
        elif end == begin + 1:
            keys[begin] = end
        else:  # these values have the same leading bits
            is_sorted, tie_end = True, end
            for k in range(begin, end):
                values[k] = column[np.uint64(order[k])]
                is_sorted &= values[k] >= values[max(k - 1, begin)]
            if not is_sorted:
                sort_by_key(values[begin:end], order[begin:end], True)
            for k in range(end - 1, begin - 1, -1):
                tie_end = tie_end if values[k] == values[tie_end - 1] else k + 1
                keys[k] = tie_end
        begin = end


@jit_helper
def _find_bin_starts(
    tie_ends: Ints, target_ends: Ints, starts: Ints, has_distinct_values: Floats
) -> int:
    """Fill `starts` with bins that end near `target_ends`, and return the number of cells.

    A bin never divides a tie group, and a large tie group has its own bin.
    """
    index = cell = target = 0
    while index < len(tie_ends) and tie_ends[index] < 0:
        index += 1
    starts[0] = begin = index
    for index in range(starts[0], len(tie_ends)):
        if index == begin or tie_ends[index - 1] != index:
            continue
        while target < len(target_ends) - 1 and target_ends[target] <= begin:
            target += 1
        if tie_ends[index] > target_ends[target]:
            cell += 1
            starts[cell] = begin = index
        else:
            has_distinct_values[cell] = 1.0
    starts[cell + 1] = starts[cell + 2] = len(tie_ends)
    return cell + 3


@jit_entry
def _encode_cell_deltas(data: BinnedFeatures, cells: Array, begin: int, end: int) -> None:
    offset = data.row_start[begin]
    for row in range(begin, end):
        previous_cell = 0
        for j in range(len(cells)):
            cell = data.first_cell[j] + cells[j, row]
            data.cell_deltas[np.uint64(offset)] = cell - previous_cell
            is_stored = (data.level_counts[j] == 0) & (cell != data.omitted_cell[j])
            offset, previous_cell = offset + is_stored, cell if is_stored else previous_cell
        data.row_start[row + 1] = offset
