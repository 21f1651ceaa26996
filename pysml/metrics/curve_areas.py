"""Partial areas, the convex hull and the precision-recall area of a ROC curve."""

import numpy as np

from .._core.deviations import report_deviation
from .._core.types import Floats, Ints
from .roc import RocCurve, integrate_trapezoids

_MAX_UNINTERPOLATED_STEP = 2


def integrate_between(x: Floats, y: Floats, low: float, high: float) -> float:
    """Integrate the polyline from `low` to `high`. `x` must not decrease."""
    starts, stops = np.maximum(x[:-1], low), np.minimum(x[1:], high)
    segments = np.flatnonzero(stops > starts)
    starts, stops = starts[segments], stops[segments]
    slopes = (y[segments + 1] - y[segments]) / (x[segments + 1] - x[segments])
    heights = y[segments] + slopes * ((starts + stops) / 2 - x[segments])
    return float(heights @ (stops - starts))


def standardize_partial_area(area: float, low: float, high: float) -> float:
    """Rescale a partial area so that the diagonal gives 0.5 and a perfect curve 1 (McClish, 1989).

    `low` and `high` bound the specificity or the sensitivity.
    """
    perfect_area = high - low
    diagonal_area = perfect_area - (high**2 - low**2) / 2
    return (1 + (area - diagonal_area) / (perfect_area - diagonal_area)) / 2


def find_hull_vertices(curve: RocCurve) -> Ints:
    """Return the indices of the vertices of the curve's upper convex hull."""
    x, y = curve.false_positives.tolist(), curve.true_positives.tolist()
    vertices = [0]
    for index in range(1, len(x)):
        while len(vertices) > 1:
            first, middle = vertices[-2:]
            # The counts are whole numbers, so the comparison of the slopes is exact.
            middle_rise = (y[middle] - y[first]) * (x[index] - x[first])
            if middle_rise > (y[index] - y[first]) * (x[middle] - x[first]):
                break
            vertices.pop()
        vertices.append(index)
    return np.array(vertices)


def compute_precision_recall_area(curve: RocCurve, sort_recall: bool = True) -> float:
    """Integrate the best precision at each recall, interpolated as by Davis and Goadrich (2006).

    Without `sort_recall`, the interpolated points are displaced as they are in ROCR.
    """
    true_counts, first_indices = np.unique(curve.true_positives, return_index=True)
    false_counts, steps = curve.false_positives[first_indices], np.diff(true_counts)
    positions, new_true_counts, new_false_counts = [], [], []
    gaps = np.flatnonzero(steps > _MAX_UNINTERPOLATED_STEP)
    for gap in gaps:
        offsets = np.arange(1, steps[gap] + 1)
        slope = (false_counts[gap + 1] - false_counts[gap]) / steps[gap]
        positions += [gap + 1] * len(offsets)
        new_true_counts.append(true_counts[gap] + offsets)
        new_false_counts.append(false_counts[gap] + slope * offsets)
    if sort_recall and len(gaps) > 1:
        report_deviation("R integrates points that are out of order.", sort_recall=False)
    if sort_recall and len(gaps):
        true_counts = np.insert(true_counts, positions, np.concatenate(new_true_counts))
        false_counts = np.insert(false_counts, positions, np.concatenate(new_false_counts))
    elif not sort_recall:
        for gap, gap_true_counts, gap_false_counts in zip(
            gaps, new_true_counts, new_false_counts, strict=True
        ):
            true_counts = np.insert(true_counts, gap + 1, gap_true_counts)
            false_counts = np.insert(false_counts, gap + 1, gap_false_counts)
    precisions = np.append(1, true_counts[1:] / (true_counts[1:] + false_counts[1:]))
    return integrate_trapezoids(true_counts / curve.true_positives[-1], precisions)
