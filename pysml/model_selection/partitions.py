"""Random partitions of the rows that preserve the proportions of strata.

`strata` are zero-based codes. Their order determines the order of the random draws.
"""

import math

import numpy as np

from .._core.random.random_state import RRandomState
from .._core.types import Ints


def _list_stratum_rows(strata: Ints) -> list[Ints]:
    order = np.argsort(strata, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(strata[order])) + 1)


def draw_stratified_sample(strata: Ints, fraction: float, rng: RRandomState) -> Ints:
    """Draw `fraction` of each stratum, rounded up, and return the rows in ascending order."""
    is_drawn = np.zeros(len(strata), bool)
    for rows in _list_stratum_rows(strata):
        if len(rows) > 1:
            rows = rows[rng.draw_sample(len(rows), math.ceil(len(rows) * fraction))]
        is_drawn[rows] = True
    return np.flatnonzero(is_drawn)


def draw_stratified_folds(strata: Ints, fold_count: int, rng: RRandomState) -> Ints:
    """Assign a zero-based fold to each row. Within a stratum, fold sizes differ by at most 1."""
    if fold_count >= len(strata):
        return np.arange(len(strata))
    folds = np.empty(len(strata), np.int64)
    for rows in _list_stratum_rows(strata):
        cycle_count, remainder = divmod(len(rows), fold_count)
        labels = np.arange(len(rows)) % fold_count
        labels[len(rows) - remainder :] = rng.draw_sample(fold_count, remainder)
        folds[rows] = labels[rng.draw_sample(len(rows), len(rows))] if cycle_count else labels
    return folds


def draw_bootstrap_sample(row_count: int, rng: RRandomState) -> Ints:
    """Draw `row_count` rows with replacement, in ascending order."""
    return np.sort(rng.draw_sample(row_count, row_count, replace=True))


def find_held_out_rows(training_rows: Ints, row_count: int) -> Ints:
    """Return the rows that are not among `training_rows`, in ascending order."""
    is_held_out = np.ones(row_count, bool)
    is_held_out[training_rows] = False
    return np.flatnonzero(is_held_out)
