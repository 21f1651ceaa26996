"""The class with the most votes, sampled among ties as R's `sample` does."""

import numpy as np

from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.random.random_state import RRandomState, lock_rng
from .._core.random.sampling import draw_index
from .._core.types import Array, Ints


@jit_entry
def _fill_leading_classes(votes: Ints, state: Array, rounding: bool, classes: Ints) -> None:
    for row in range(len(votes)):
        maximum = tie_count = 0
        for count in votes[row]:
            tie_count = 1 if count > maximum else tie_count + (count == maximum)
            maximum = max(maximum, count)
        remaining_count = draw_index(state, tie_count, rounding) if tie_count > 1 else 0
        for code in range(votes.shape[1]):
            if votes[row, code] == maximum:
                if remaining_count == 0:
                    classes[row] = code
                remaining_count -= 1


def draw_leading_classes(votes: Ints, rng: RRandomState) -> Ints:
    """Return the column of each row's maximum. Only rows with a tie advance `rng`."""
    classes = np.empty(len(votes), np.int64)
    with lock_rng(rng):
        _fill_leading_classes(to_jit_array(votes, np.int64), rng.state, rng.rounding, classes)
    return classes
