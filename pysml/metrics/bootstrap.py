"""The ordinary bootstrap and its confidence limits (Davison and Hinkley, 1997, chapter 5)."""

from collections.abc import Iterator

import numpy as np

from .._core.errors import InputError
from .._core.random.random_state import RRandomState
from .._core.types import Floats, Ints

_REPLICATES_PER_BLOCK = 16  # two cache lines of each row's draws


def draw_resamples(strata: Ints, replicate_count: int, rng: RRandomState) -> Ints:
    """Draw the row indices of each replicate, within the strata that are coded 0, 1 and so on.

    As in R, the draws of one position in all replicates are consecutive.
    """
    row_count = len(strata)
    if not strata.any():
        draws = rng.draw_sample(row_count, row_count * replicate_count, True)
        return draws.reshape(row_count, replicate_count).T
    indices = np.empty((row_count, replicate_count), np.int64)
    for stratum in range(strata.max() + 1):
        rows = np.flatnonzero(strata == stratum)
        if len(rows) == 1:  # R uses no random numbers for such a stratum.
            indices[rows] = rows
            continue
        draws = rng.draw_sample(len(rows), len(rows) * replicate_count, True)
        indices[rows] = rows[draws].reshape(len(rows), replicate_count)
    return indices.T


def iterate_resamples(resamples: Ints) -> Iterator[Ints]:
    """Yield a contiguous copy of each row of `resamples`, which are stored by column."""
    for start in range(0, len(resamples), _REPLICATES_PER_BLOCK):
        # Copying in the stored order first reads each cache line once.
        block = resamples[start : start + _REPLICATES_PER_BLOCK].copy(order="F")
        yield from block.copy(order="C")


def interpolate_quantiles(replicates: Floats, probabilities: Floats) -> tuple[Floats, Floats]:
    """Return the ranks (R + 1) p and the order statistics, interpolated on the normal scale."""
    from scipy.special import ndtri

    ordered = np.sort(replicates[np.isfinite(replicates)])
    if not len(ordered):
        raise InputError("No bootstrap replicate is finite, so there is no confidence interval.")
    count = len(ordered)
    ranks = (count + 1) * probabilities
    below = np.clip(ranks.astype(np.int64), 1, count)
    above = np.minimum(below + 1, count)
    low, high = ndtri(below / (count + 1)), ndtri(above / (count + 1))
    is_between = (ranks > below) & (above > below)
    with np.errstate(divide="ignore", invalid="ignore"):
        fractions = np.where(is_between, (ndtri(probabilities) - low) / (high - low), 0)
    return ranks, ordered[below - 1] + fractions * (ordered[above - 1] - ordered[below - 1])


def estimate_influences(replicates: Floats, resamples: Ints, strata: Ints) -> Floats:
    """Estimate each row's influence by regressing the replicates on its relative frequency."""
    row_count, sizes = len(strata), np.bincount(strata)
    if len(replicates) <= row_count - len(sizes):
        raise InputError(
            f"A BCa interval needs more replicates than rows, but R is {len(replicates)} for "
            f"{row_count} rows. Increase R, or choose another type."
        )
    frequencies = np.array([np.bincount(rows, minlength=row_count) for rows in resamples])
    # The frequencies of a stratum have a constant sum, so its first row is the baseline.
    is_free = np.ones(row_count, bool)
    is_free[np.unique(strata, return_index=True)[1]] = False
    x = (frequencies / sizes[strata])[:, is_free]
    influences = np.zeros(row_count)
    influences[is_free] = np.linalg.lstsq(x - x.mean(axis=0), replicates - replicates.mean())[0]
    return influences - (np.bincount(strata, influences) / sizes)[strata]


def adjust_probabilities(
    replicates: Floats, estimate: float, influences: Floats, probabilities: Floats
) -> Floats:
    """Return the probabilities of the bias-corrected and accelerated (BCa) limits."""
    from scipy.special import ndtr, ndtri

    bias = ndtri(np.mean(replicates < estimate))
    if not np.isfinite(bias):
        raise InputError(
            "A BCa interval needs replicates on both sides of the estimate. Choose another type."
        )
    acceleration = np.sum(influences**3) / (6 * np.sum(influences**2) ** 1.5)
    shifted = bias + ndtri(probabilities)
    return ndtr(bias + shifted / (1 - acceleration * shifted))
