"""Double-double arithmetic: each value is a `high` part plus its rounding error, `low`."""

import numpy as np

from .._core.extended_precision import add_exactly, multiply_exactly
from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.types import Floats


@jit_entry
def add_columns(high: Floats, low: Floats, target: int, multipliers: Floats) -> None:
    """Add `multipliers` times the leading columns to column `target`, in place.

    `high` and `low` are transposed: each array row holds one matrix column.
    """
    target_high, target_low = high[target], low[target]
    for source in range(len(multipliers)):
        multiplier = multipliers[source]
        if multiplier == 0:
            continue
        for i in range(len(target_high)):
            product, product_error = multiply_exactly(high[source, i], multiplier)
            total, error = add_exactly(target_high[i], product)
            error += target_low[i] + (product_error + low[source, i] * multiplier)
            target_high[i], target_low[i] = add_exactly(total, error)


@jit_entry
def _accumulate_rows(x: Floats, weights: Floats, totals: Floats, errors: Floats) -> None:
    for i in range(len(x)):
        for j in range(len(totals)):
            product, product_error = multiply_exactly(x[i, j], weights[i])
            totals[j], error = add_exactly(totals[j], product)
            errors[j] += error + product_error


def sum_weighted_rows(x: Floats, weights: Floats) -> Floats:
    """Compute `weights @ x` in twice the working precision (Ogita, Rump and Oishi 2005)."""
    totals, errors = np.zeros((2, x.shape[1]))
    _accumulate_rows(to_jit_array(x, np.float64), to_jit_array(weights, np.float64), totals, errors)
    return totals + errors
