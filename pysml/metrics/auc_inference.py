"""The sampling variation of the area under a ROC curve: DeLong et al. (1988) and the bootstrap."""

from collections.abc import Callable, Sequence

import numpy as np

from .._core.random.random_state import RRandomState
from .._core.types import Bools, Floats
from .roc import RocCurve


def _compute_midranks(values: Floats, reference: Floats) -> Floats:
    """Return the fraction of `reference` below each value, with ties counting half."""
    order, ordered_reference = np.argsort(values), np.sort(reference)
    ordered, fractions = values[order], np.empty(len(values))
    # Sorted queries make the binary searches cache-friendly.
    below, not_above = (ordered_reference.searchsorted(ordered, s) for s in ("left", "right"))
    fractions[order] = (below + not_above) / (2 * len(reference))
    return fractions


def compute_placements(scores: Floats, is_positive: Bools) -> tuple[Floats, Floats]:
    """Return the area conditional on each positive row, and on each negative row."""
    positives, negatives = scores[is_positive], scores[~is_positive]
    return _compute_midranks(positives, negatives), 1 - _compute_midranks(negatives, positives)


def compute_delong_variance(placements: Sequence[Floats]) -> float:
    """Estimate the variance of an area, or of a paired difference from that of the placements."""
    if min(map(len, placements)) < 2:
        return np.nan
    return float(sum(values.var(ddof=1) / len(values) for values in placements))


def bootstrap_areas(
    score_sets: Sequence[Floats],
    is_positive: Bools,
    compute_area: Callable[[RocCurve], float],
    replicate_count: int,
    is_stratified: bool,
    rng: RRandomState,
) -> Floats:
    """Return the areas of resampled rows, with a row per replicate and a column per score set.

    All sets share each resample. A resample that lacks a class gives NaN.
    """
    # Each set is sorted once. A replicate only counts the rows at each distinct score.
    tables = [np.unique(-scores, return_inverse=True) for scores in score_sets]
    cutoff_sets = [np.append(np.inf, -distinct) for distinct, _ in tables]
    cell_sets = [2 * (codes + 1) + is_positive for _, codes in tables]
    strata = [np.arange(len(is_positive))]
    if is_stratified:
        strata = [np.flatnonzero(~is_positive), np.flatnonzero(is_positive)]
    areas = np.full((replicate_count, len(score_sets)), np.nan)
    for replicate in areas:
        rows = np.concatenate([s[rng.draw_sample(len(s), len(s), True)] for s in strata])
        for index, (cutoffs, cells) in enumerate(zip(cutoff_sets, cell_sets, strict=True)):
            frequencies = np.bincount(cells[rows], minlength=2 * len(cutoffs)).reshape(-1, 2)
            false_positives, true_positives = frequencies.cumsum(axis=0, dtype=float).T
            if false_positives[-1] and true_positives[-1]:
                replicate[index] = compute_area(RocCurve(cutoffs, true_positives, false_positives))
    return areas
