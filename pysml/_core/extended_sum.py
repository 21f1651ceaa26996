"""Sums and moments accumulated as in R: sequentially and in extended precision.

The last bit matters, because it breaks ties in the solvers and in the split search of trees.
"""

import math
from typing import Any

import numpy as np

from .extended_precision import compute_moment, sum_columns
from .jit.decorators import to_jit_array
from .types import Floats


def sum_sequentially(values: Floats, divisor: int) -> Floats:
    """Return the high and low parts of each column's sum divided by `divisor`."""
    matrix = to_jit_array(values if values.ndim == 2 else values[:, None], np.float64)
    parts = np.zeros((2, matrix.shape[1]))
    sum_columns(matrix, divisor, parts[0], parts[1])
    if not (is_finite := np.isfinite(parts[0])).all():
        # The emulation turns infinity into NaN. Dividing first avoids a spurious overflow.
        with np.errstate(invalid="ignore", over="ignore"):
            totals = (matrix[:, ~is_finite] / divisor).sum(axis=0) if divisor else np.nan
        parts[0, ~is_finite], parts[1, ~is_finite] = totals, 0.0
    return parts if values.ndim == 2 else parts[:, 0]


def compute_column_sums(values: Floats) -> Any:
    """Compute R's `colSums` of a matrix, or `sum` of a vector."""
    high, low = sum_sequentially(values, 1)
    return high + low


def compute_column_means(values: Floats) -> Any:
    """Compute R's `colMeans`, which takes a single pass."""
    high, low = sum_sequentially(values, len(values))
    return high + low


def compute_mean(values: Floats) -> float:
    """Compute R's `mean`, which adds a second-pass correction to the first estimate."""
    vector = to_jit_array(values, np.float64)
    high, low = sum_sequentially(vector, len(vector)).tolist()
    corrected = compute_moment(vector, (high, low), False)
    return corrected if math.isfinite(corrected) else high + low


def compute_variance(values: Floats) -> float:
    """Compute R's `var`, with divisor n - 1."""
    if len(values) < 2 or not math.isfinite(center := compute_mean(values)):
        return np.nan
    result = compute_moment(to_jit_array(values, np.float64), (center, 0.0), True)
    return result if math.isfinite(result) else math.inf


def compute_sd(values: Floats) -> float:
    """Compute R's `sd`, with divisor n - 1."""
    return float(np.sqrt(compute_variance(values)))


def compute_root_mean_squares(values: Floats) -> Any:
    """Compute the divisors of R's `scale`: the standard deviations, for centered columns."""
    return np.sqrt(compute_column_sums(values * values) / max(len(values) - 1, 1))
