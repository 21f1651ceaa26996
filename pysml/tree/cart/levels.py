"""The steps of a search over the levels of an unordered factor that all criteria share."""

from ..._core.jit.decorators import jit_helper
from ..._core.types import Array, Floats, Ints
from ..sorting import sort_by_key
from .records import UNDECIDED, Scratch

# The columns of `Scratch.level_sums`. A classification has one sum per class from LEVEL_SUM.
LEVEL_ROWS, LEVEL_WEIGHT, LEVEL_SUM = range(3)


@jit_helper
def clear_level_sums(sums: Floats) -> None:
    for level in range(len(sums)):
        for column in range(sums.shape[1]):
            sums[level, column] = 0.0


@jit_helper
def sort_levels(sums: Floats, scratch: Scratch, sign: float) -> int:
    """Write the levels with rows to `scratch.level_order`, and return their count.

    They are in ascending order of `sign` times their mean, and then of their code.
    """
    count = 0
    for level in range(len(sums)):
        if sums[level, LEVEL_ROWS]:
            mean = sums[level, LEVEL_SUM] / sums[level, LEVEL_WEIGHT]
            scratch.level_order[count] = level
            scratch.level_keys[count] = sign * mean if sign else 0.0
            count += 1
    sort_by_key(scratch.level_keys[:count], scratch.level_order[:count], True)
    return count


@jit_helper
def assign_level_directions(levels: Ints, prefix_size: int, direction: int, out: Array) -> None:
    """Send the first `prefix_size` of `levels` in `direction`, and the others the opposite way."""
    for level in range(len(out)):
        out[level] = UNDECIDED
    for index in range(len(levels)):
        out[levels[index]] = direction if index < prefix_size else -direction
