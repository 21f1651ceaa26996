"""The direction of a row at a split, and the partition of row orders between two children."""

import math
from typing import Any

import numpy as np

from ..._core.jit.decorators import jit_helper, jit_inline
from ..._core.jit.simd_partition import partition_prefix
from ..._core.types import Array, Floats
from .records import LEFT, RIGHT, UNDECIDED

_MISSING_ROW_STRIDE = 8


@jit_inline
def select_direction(split: Any, level_directions: Array, value: float) -> int:
    """Return the direction of `value`: UNDECIDED if it is missing, or a level not in the node."""
    if math.isnan(value):
        return UNDECIDED
    if split.direction == UNDECIDED:
        direction = level_directions[split.level_offset + int(value)]
        return np.int64(direction)  # type: ignore[return-value]
    return split.direction * (2 * (value < split.threshold) - 1)


@jit_inline
def count_observed_rows(rows: Array, column: Floats) -> int:
    """Return the number of `rows` before the missing values at the end of a feature's order."""
    count = len(rows)
    for step in (_MISSING_ROW_STRIDE, 1):
        while count >= step and math.isnan(column[rows[count - step]]):
            count -= step
    return count


@jit_helper
def partition_rows(rows: Array, row_directions: Array, buffer: Array) -> tuple[int, int]:
    """Move the left rows and then the right rows to the start of `rows`, and return their counts.

    The order within each side is preserved. Undecided rows are overwritten.
    """
    counts = partition_prefix(rows, row_directions, buffer)
    left_count, right_count = np.uint64(counts[0]), np.uint64(counts[1])
    for row in rows[counts[2] :]:  # writing to both sides avoids an unpredictable branch
        direction = row_directions[row]
        rows[left_count] = buffer[right_count] = row
        left_count += np.uint64(direction == LEFT)
        right_count += np.uint64(direction == RIGHT)
    right_rows = rows[np.int64(left_count) :]
    for index in range(right_count):
        right_rows[index] = buffer[index]
    return np.int64(left_count), np.int64(right_count)  # type: ignore[return-value]
