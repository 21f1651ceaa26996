"""The column of each row's maximum, with the random tie-breaking of R's `max.col`."""

import numpy as np

from ..jit.decorators import jit_entry, to_jit_array
from ..types import Array, Floats, Ints
from .mersenne_twister import draw_uniform
from .random_state import RRandomState, lock_rng

_TIE_TOLERANCE = 1e-5  # relative to the largest finite magnitude in the row


@jit_entry
def _fill_maximum_columns(rows: Floats, state: Array, columns: Ints) -> None:
    for row in range(len(rows)):
        magnitude, is_complete = 0.0, True
        for value in rows[row]:
            is_complete &= not np.isnan(value)
            magnitude = max(magnitude, abs(value)) if np.isfinite(value) else magnitude
        columns[row] = 0 if is_complete else -1
        maximum, tolerance, tie_count = rows[row, 0], _TIE_TOLERANCE * magnitude, 1
        for column in range(1, rows.shape[1] if is_complete else 0):
            if rows[row, column] > maximum + tolerance:
                columns[row], maximum, tie_count = column, rows[row, column], 1
            elif rows[row, column] >= maximum - tolerance:
                tie_count += 1
                if tie_count * draw_uniform(state) < 1:
                    columns[row] = column


def draw_maximum_columns(rows: Floats, rng: RRandomState) -> Ints:
    """Select among tied maxima by reservoir sampling. A row with a missing value gives -1."""
    columns = np.empty(len(rows), np.int64)
    with lock_rng(rng):
        _fill_maximum_columns(to_jit_array(rows, np.float64), rng.state, columns)
    return columns
