"""The distances between all pairs of rows, in the order of scipy's condensed form."""

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, to_jit_array
from .._core.types import Floats

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_EUCLIDEAN, _MAXIMUM, _MANHATTAN, _CANBERRA, _BINARY, _MINKOWSKI = range(len(METRICS))


def compute_distances(x: Floats, metric: str, power: float = 2) -> Floats:
    """Compute the distances of the rows (0, 1), (0, 2) and so on. `power` is Minkowski's.

    A pair skips the columns whose term is undefined, and its sum is scaled up to all the columns.
    """
    distances = np.empty(len(x) * (len(x) - 1) // 2)
    if metric == "euclidean" and x.shape[1] and np.isfinite(x).all():
        columns = np.zeros((x.shape[1] + x.shape[1] % 2, len(x)))  # They are summed in pairs.
        columns[: x.shape[1]] = x.T
        _fill_euclidean_distances(columns, distances)
    else:
        _fill_distances(to_jit_array(x, float), METRICS.index(metric), float(power), distances)
    return distances


@jit_entry
def _fill_euclidean_distances(columns: Floats, out: Floats) -> None:
    """The inner loops run over rows, so they are vectorized without reordering any sum."""
    row_count, start = columns.shape[1], 0
    for i in range(row_count - 1):
        totals = out[start : start + row_count - i - 1]
        for j in range(len(totals)):
            totals[j] = 0.0
        for k in range(0, len(columns), 2):
            first, second = columns[k, i + 1 :], columns[k + 1, i + 1 :]
            first_value, second_value = columns[k, i], columns[k + 1, i]
            for j in range(len(totals)):
                total = totals[j] + (first_value - first[j]) ** 2
                totals[j] = total + (second_value - second[j]) ** 2
        for j in range(len(totals)):
            totals[j] = np.sqrt(totals[j])
        start += len(totals)


@jit_helper
def _compute_term(first: float, second: float, metric: int, power: float) -> float:
    """Return one column's contribution, or NaN if it has none."""
    difference = abs(first - second)
    if metric == _EUCLIDEAN:
        return difference * difference
    if metric == _MINKOWSKI:
        return difference**power
    if metric == _CANBERRA:
        total = abs(first) + abs(second)
        return 1.0 if difference == np.inf else difference / total if total > 0 else np.nan
    return difference


@jit_helper
def _compute_binary_distance(first: Floats, second: Floats) -> float:
    finite_count = nonzero_count = mismatch_count = 0
    for k in range(len(first)):
        if np.isfinite(first[k]) and np.isfinite(second[k]):
            finite_count += 1
            nonzero_count += first[k] != 0 or second[k] != 0
            mismatch_count += (first[k] != 0) != (second[k] != 0)
    return mismatch_count / max(nonzero_count, 1) if finite_count else np.nan


@jit_helper
def _compute_distance(first: Floats, second: Floats, metric: int, power: float) -> float:
    if metric == _BINARY:
        return _compute_binary_distance(first, second)
    total, term_count = 0.0, 0
    for k in range(len(first)):
        term = _compute_term(first[k], second[k], metric, power)
        if not np.isnan(term):
            total = max(total, term) if metric == _MAXIMUM else total + term
            term_count += 1
    if not term_count:
        return np.nan
    if metric != _MAXIMUM:
        total /= term_count / len(first)
    if metric == _MINKOWSKI:
        return total ** (1 / power)
    return np.sqrt(total) if metric == _EUCLIDEAN else total


@jit_entry
def _fill_distances(x: Floats, metric: int, power: float, out: Floats) -> None:
    index = 0
    for i in range(len(x)):
        for j in range(i + 1, len(x)):
            out[index] = _compute_distance(x[i], x[j], metric, power)
            index += 1
