"""The row orders of the features, which are computed once for a tree and all its folds."""

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_helper, jit_inline
from ..._core.types import Array, Bools, Floats, Ints
from .records import ROW_DTYPE, Features

_MAX_INSERTION_SORT_SIZE = 11
_TIE_SAMPLE_SIZE = 100
_STACK_SIZE = 64  # the smaller part is sorted first, so the depth is below log2(row_count)


def assign_row_orders(level_counts: Ints, has_missing: Bools) -> Ints:
    """Return the index of each feature's row order. The complete unordered factors share one."""
    is_shared = (level_counts > 0) & ~has_missing
    representatives = np.where(is_shared, is_shared.argmax(), np.arange(len(level_counts)))
    is_distinct = representatives == np.arange(len(level_counts))
    return is_distinct.cumsum()[representatives] - 1 + has_missing[0]


def sort_rows(features: Features, ordered_level_counts: Ints) -> Array:
    """Return the row orders: ascending for numeric features, and by row number for factors."""
    orders = np.empty((features.order_indices.max() + 1, features.x.shape[1]), ROW_DTYPE)
    for feature, column in enumerate(features.x):
        is_missing = np.isnan(column)
        has_missing = is_missing.any()
        if features.level_counts[feature]:
            order = np.arange(len(column))
        else:
            keys = column + 1 if ordered_level_counts[feature] else column  # R's codes start at 1
            # R sorts a missing value as 0, which affects the order of the ties.
            order = _sort_keys(np.where(is_missing, 0.0, keys) if has_missing else keys)
        if feature == 0:
            orders[0] = order
        if has_missing:
            is_last = is_missing.take(order)
            order = np.concatenate([order[~is_last], order[is_last]])
        orders[features.order_indices[feature]] = order
    return orders


def _sort_keys(keys: Floats) -> Array:
    sample = np.sort(keys[:_TIE_SAMPLE_SIZE])
    if (sample[1:] != sample[:-1]).all():
        order = keys.argsort()  # vectorized, and equal to R's order if there are no ties
        sorted_keys = keys.take(order)
        if (sorted_keys[1:] != sorted_keys[:-1]).all():
            return order
    rows = np.arange(len(keys), dtype=ROW_DTYPE)
    _quicksort_rows(keys.copy(), rows, np.empty((_STACK_SIZE, 2), np.int64))
    return rows


@jit_inline
def _swap_entries(keys: Floats, rows: Array, first: int, second: int) -> None:
    keys[first], keys[second] = keys[second], keys[first]
    rows[first], rows[second] = rows[second], rows[first]


@jit_helper
def _partition_keys(keys: Floats, rows: Array) -> tuple[int, int]:
    """Apply Hoare's partition around the median of three keys, without swapping equal keys.

    Returns the end of the lower part and the start of the upper part that remain to be sorted.
    """
    last = len(keys) - 1
    first_key, middle_key, last_key = keys[0], keys[last // 2], keys[last]
    pivot = max(min(first_key, middle_key), min(max(first_key, middle_key), last_key))
    low, high = 0, last
    while low < high:
        while keys[low] < pivot:
            low += 1
        while keys[high] > pivot:
            high -= 1
        if low < high:
            if keys[low] != keys[high]:
                _swap_entries(keys, rows, low, high)
            low, high = low + 1, high - 1
    while low > 0 and keys[low] >= pivot:
        low -= 1
    while high < last and keys[high] <= pivot:
        high += 1
    return low + 1, high


@jit_entry
def _quicksort_rows(keys: Floats, rows: Array, stack: Ints) -> None:
    """Sort `rows` by `keys`. The sort is not stable, and leaves ties in the same order as R's."""
    stack[0, 0], stack[0, 1], depth = 0, len(keys), 1
    while depth:
        depth -= 1
        begin, end = stack[depth, 0], stack[depth, 1]
        if end - begin <= _MAX_INSERTION_SORT_SIZE:
            for index in range(begin + 1, end):
                while index > begin and keys[index - 1] > keys[index]:
                    _swap_entries(keys, rows, index - 1, index)
                    index -= 1
            continue
        lower_end, upper_begin = _partition_keys(keys[begin:end], rows[begin:end])
        is_lower_smaller = int(lower_end < end - begin - upper_begin)
        lower, upper = depth + is_lower_smaller, depth + 1 - is_lower_smaller
        stack[lower, 0], stack[lower, 1] = begin, begin + lower_end
        stack[upper, 0], stack[upper, 1] = begin + upper_begin, end
        depth += 2
