"""The alignment of several runs' curves, for averaging (Fawcett, 2006, section 8)."""

import numpy as np

from .._core.types import Floats


def interpolate_curve(x: Floats, y: Floats, positions: Floats) -> Floats:
    """Interpolate the finite points linearly, with the mean of `y` where `x` is tied."""
    is_finite = np.isfinite(x) & np.isfinite(y)
    distinct, codes, counts = np.unique(x[is_finite], return_inverse=True, return_counts=True)
    return np.interp(positions, distinct, np.bincount(codes, y[is_finite]) / counts)


def build_common_grid(runs: list[Floats], point_count: int | None = None) -> Floats:
    """Span the finite values of all runs, by default with as many points as the longest has."""
    values = np.concatenate(runs)
    values = values[np.isfinite(values)]
    return np.linspace(values.min(), values.max(), point_count or max(map(len, runs)))


def replace_infinite_cutoff(cutoffs: Floats) -> Floats:
    """Replace the leading infinity by the highest score plus the mean gap between scores."""
    scores = cutoffs[1:]
    mean_gap = (scores[0] - scores[-1]) / (len(scores) - 1) if len(scores) > 1 else 1
    return np.append(scores[0] + mean_gap, scores)
