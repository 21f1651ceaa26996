"""In-place sorting and selection, for compiled code that cannot allocate."""

from .._core.jit.decorators import jit_helper
from .._core.types import Array, Floats


@jit_helper
def sort_by_key(keys: Floats, indices: Array, is_stable: bool) -> None:
    """Sort `keys` and `indices` together by Shell sort, with gaps ..., 13, 4, 1.

    Ties are ordered by index if `is_stable`, and otherwise have the same order as in R.
    """
    gap = 1
    while gap <= len(keys) // 9:
        gap = 3 * gap + 1
    while gap:
        for k in range(gap, len(keys)):
            key, index, i = keys[k], indices[k], k
            while i >= gap:
                other = keys[i - gap]
                if not (other > key or (is_stable and other == key and indices[i - gap] > index)):
                    break
                keys[i], indices[i] = other, indices[i - gap]
                i -= gap
            keys[i], indices[i] = key, index
        gap //= 3


@jit_helper
def select_order_statistic(values: Floats, rank: int) -> float:
    """Return the value with the zero-based `rank`, and partition `values` around it."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, i, j = values[rank], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        low, high = (i if j < rank else low), (j if rank < i else high)
    return values[rank]
