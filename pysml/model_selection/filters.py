"""Filters for predictors that are nearly constant or highly correlated."""

from typing import Any, NamedTuple

import numpy as np

from .._core.extended_sum import compute_column_means, compute_mean
from .._core.types import Array, Floats, Ints


class ValueFrequencies(NamedTuple):
    """The number of distinct values of a column, and the ratio of the two largest frequencies."""

    distinct_count: int
    frequency_ratio: float


def measure_frequencies(values: Array) -> ValueFrequencies:
    """Summarize `values`, which have no missing entry. A constant column has the ratio 0."""
    counts = np.sort(np.unique(values, return_counts=True)[1])
    return ValueFrequencies(len(counts), counts[-1] / counts[-2] if len(counts) > 1 else 0.0)


def find_redundant_columns(correlations: Floats, cutoff: float) -> Ints:
    """From each pair above `cutoff`, select the column with the larger mean absolute correlation.

    The means are computed once, so more columns may be selected than necessary. Those that are the
    later column of a pair are listed first.
    """
    magnitudes = np.abs(correlations)
    # Means that agree in 15 digits are ties, which select the earlier column.
    means = np.array([float(f"{mean:.15g}") for mean in compute_column_means(magnitudes)])
    selections: dict[bool, list[int]] = {True: [], False: []}
    for later, earlier in np.argwhere(np.tril(cutoff < magnitudes.T, -1)).tolist():
        selects_later = bool(means[later] > means[earlier])
        selections[selects_later].append(later if selects_later else earlier)
    return np.array(list(dict.fromkeys(selections[True] + selections[False])), np.int64)


def eliminate_correlated_columns(correlations: Floats, cutoff: float) -> Ints:
    """Remove columns one at a time until no absolute correlation exceeds `cutoff`.

    Columns rank by descending mean absolute correlation, and each step resolves the first remaining
    pair. As in R, the mean of its first column is compared with that of all but its second column.
    """
    magnitudes = np.abs(correlations)
    order = np.argsort(
        [-_average_entries(magnitudes.T, [k]) for k in range(len(magnitudes))], kind="stable"
    )
    remaining, block = order, magnitudes[np.ix_(order, order)]
    while len(pairs := np.argwhere(np.triu(block > cutoff, 1))):
        first, second = pairs[0]
        others = np.delete(np.arange(len(block)), second)
        index = (
            first if _average_entries(block, [first]) > _average_entries(block, others) else second
        )
        remaining, block = (
            np.delete(remaining, index),
            np.delete(np.delete(block, index, 0), index, 1),
        )
    return order[~np.isin(order, remaining)]


def _average_entries(matrix: Floats, rows: Any) -> float:
    """Return the mean of `rows` without the diagonal entries, summed by column."""
    is_off_diagonal = np.arange(len(matrix))[:, None] != rows
    return compute_mean(matrix[rows].T[is_off_diagonal])
