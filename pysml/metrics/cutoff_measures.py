"""The measures of a binary classifier that depend only on its confusion counts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._core.types import Floats
from .roc import RocCurve


class Counts(NamedTuple):
    """The true and false positives and negatives at each cutoff."""

    tp: Floats
    fp: Floats
    tn: Floats
    fn: Floats

    @classmethod
    def from_curve(cls, curve: RocCurve) -> "Counts":
        return cls(
            curve.true_positives, curve.false_positives, curve.true_negatives, curve.false_negatives
        )

    @property
    def total(self) -> Floats:
        return self.tp + self.fp + self.tn + self.fn


def _compute_correlation(c: Counts) -> Floats:
    margins = (c.tp + c.fn) * (c.tn + c.fp) * (c.tp + c.fp) * (c.tn + c.fn)
    return (c.tp * c.tn - c.fp * c.fn) / np.sqrt(margins)


def _compute_mutual_information(c: Counts) -> Floats:
    """Compute it in bits. It is undefined where every row has the same prediction."""
    total, positives, predicted = c.total, c.tp + c.fn, c.tp + c.fp
    cells = (
        (c.tp, positives * predicted),
        (c.fp, (total - positives) * predicted),
        (c.fn, positives * (total - predicted)),
        (c.tn, (total - positives) * (total - predicted)),
    )
    terms = [
        np.where(count > 0, count * np.log2(count * total / margins), 0) for count, margins in cells
    ]
    return np.where((predicted > 0) & (predicted < total), np.sum(terms, axis=0) / total, np.nan)


_MEASURES: dict[str, Callable[[Counts], Floats]] = {
    "accuracy": lambda c: (c.tp + c.tn) / c.total,
    "error_rate": lambda c: (c.fp + c.fn) / c.total,
    "true_positive_rate": lambda c: c.tp / (c.tp + c.fn),
    "false_negative_rate": lambda c: c.fn / (c.tp + c.fn),
    "true_negative_rate": lambda c: c.tn / (c.tn + c.fp),
    "false_positive_rate": lambda c: c.fp / (c.tn + c.fp),
    "precision": lambda c: c.tp / (c.tp + c.fp),
    "false_discovery_rate": lambda c: c.fp / (c.tp + c.fp),
    "negative_predictive_value": lambda c: c.tn / (c.tn + c.fn),
    "false_omission_rate": lambda c: c.fn / (c.tn + c.fn),
    "positive_prediction_rate": lambda c: (c.tp + c.fp) / c.total,
    "negative_prediction_rate": lambda c: (c.tn + c.fn) / c.total,
    "lift": lambda c: (c.tp / (c.tp + c.fn)) / ((c.tp + c.fp) / c.total),
    "odds_ratio": lambda c: c.tp * c.tn / (c.fp * c.fn),
    "correlation": _compute_correlation,
    "chi_square": lambda c: c.total * _compute_correlation(c) ** 2,
    "mutual_information": _compute_mutual_information,
}


@np.errstate(divide="ignore", invalid="ignore")
def compute_measure(name: str, counts: Counts) -> Floats:
    """Compute the measure `name` at each cutoff. It is NaN where it is 0 / 0."""
    return _MEASURES[name](counts)


@np.errstate(divide="ignore", invalid="ignore")
def compute_f_measure(counts: Counts, precision_weight: float) -> Floats:
    """Compute the weighted harmonic mean of the precision and the recall."""
    precision, recall = (compute_measure(n, counts) for n in ("precision", "true_positive_rate"))
    return 1 / (precision_weight * (1 / precision) + (1 - precision_weight) * (1 / recall))


def compute_calibration_errors(
    scores: Floats, outcomes: Floats, window_size: int
) -> tuple[Floats, Floats]:
    """Return the median score and the absolute bias of each window of the descending scores."""
    order = np.argsort(scores, kind="stable")[::-1]
    ordered, window_count = scores[order], len(scores) - window_size + 1
    middles = (ordered[k:][:window_count] for k in ((window_size - 1) // 2, window_size // 2))
    totals = np.append(0, np.cumsum(outcomes[order] - ordered))
    biases = (totals[window_size:] - totals[:window_count]) / window_size
    return np.add(*middles) / 2, np.abs(biases)
