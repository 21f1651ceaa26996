"""Singleton's quicksort (1969, CACM algorithm 347), which orders ties as R's `method = "quick"`.

The order of ties determines the order of summation in a split search, and so its rounding errors.
That order fixes every comparison and exchange. The pivot positions are those of the public-domain
SLATEC routine DSORT.
"""

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.types import Array, Floats, Ints

STACK_SIZE = 128  # two bounds for each halving of the range
_MAX_INSERTION_LENGTH = 11


@jit_helper
def _swap_entries(keys: Floats, indices: Array, i: int, j: int) -> None:
    keys[i], keys[j] = keys[j], keys[i]
    indices[i], indices[j] = indices[j], indices[i]


@jit_inline
def _sort_by_insertion(keys: Floats, indices: Array, low: int, high: int) -> None:
    """Sort the inclusive range stably. `keys[low - 1]` must not exceed any of its keys."""
    for k in range(low + 1, high + 1):
        key, index, i = keys[k], indices[k], k
        while keys[i - 1] > key:
            keys[i], indices[i] = keys[i - 1], indices[i - 1]
            i -= 1
        keys[i], indices[i] = key, index


@jit_inline
def _partition_range(
    keys: Floats, indices: Array, low: int, middle: int, high: int
) -> tuple[int, int]:
    """Partition around the median of three keys, and return the inner bounds of the two parts."""
    for i, j in ((low, middle), (middle, high), (low, middle)):
        if keys[i] > keys[j]:
            _swap_entries(keys, indices, i, j)
    pivot, i, j = keys[middle], low + 1, high - 1
    while True:
        while keys[j] > pivot:
            j -= 1
        while keys[i] < pivot:
            i += 1
        if i > j:
            return j, i
        _swap_entries(keys, indices, i, j)
        i, j = i + 1, j - 1


@jit_entry
def sort_with_indices(keys: Floats, indices: Array, stack: Ints) -> None:
    """Sort `keys` in place and permute `indices` with them. `stack` has `STACK_SIZE` entries."""
    stack[0], stack[1], depth = 0, len(keys) - 1, 2
    pivot_position = 48  # in 128ths of a range
    while depth:
        depth -= 2
        low, high = stack[depth], stack[depth + 1]
        is_short = high - low < _MAX_INSERTION_LENGTH
        if low >= high or (is_short and low > 0):
            _sort_by_insertion(keys, indices, low, high)
            continue
        if is_short or high - low + 1 == len(keys):
            pivot_position += 5 if pivot_position <= 75 else -28
        middle = low + (high - low) * pivot_position // 128
        left_end, right_start = _partition_range(keys, indices, low, middle, high)
        shorter, longer = (low, left_end), (right_start, high)
        if left_end - low > high - right_start:
            shorter, longer = longer, shorter
        stack[depth], stack[depth + 1] = longer
        stack[depth + 2], stack[depth + 3] = shorter
        depth += 4
