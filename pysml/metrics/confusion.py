"""Statistics of a confusion matrix, which has a row per predicted and a column per true class."""

from typing import NamedTuple

import numpy as np

from .._core.types import Array, Floats, Ints


class ClassRates(NamedTuple):
    """The statistics of each class against all others. A rate without a denominator is NaN."""

    sensitivity: Floats
    specificity: Floats
    positive_predictive_value: Floats
    negative_predictive_value: Floats
    precision: Floats
    f1: Floats
    prevalence: Floats
    detection_rate: Floats
    detection_prevalence: Floats
    balanced_accuracy: Floats


def count_confusions(predicted: Ints, observed: Ints, class_count: int) -> Ints:
    """Cross-tabulate zero-based codes. Rows with a negative code are skipped."""
    cells = (predicted * class_count + observed)[(predicted >= 0) & (observed >= 0)]
    return np.bincount(cells, minlength=class_count**2).reshape(class_count, class_count)


def compute_agreement(counts: Array) -> tuple[float, float]:
    """Return the accuracy and Cohen's kappa."""
    if not (total := counts.sum()):
        return np.nan, np.nan
    accuracy = float(counts.trace() / total)
    chance = float(((counts.sum(axis=0) / total) * (counts.sum(axis=1) / total)).sum())
    return accuracy, (accuracy - chance) / (1 - chance) if chance != 1 else np.nan


def compute_accuracy_interval(counts: Array) -> tuple[float, float]:
    """Return the 95% Clopper-Pearson interval of the accuracy."""
    from scipy.special import betaincinv

    correct, wrong = counts.trace(), counts.sum() - counts.trace()
    lower = betaincinv(correct, wrong + 1, 0.025) if correct else 0.0
    return lower, betaincinv(correct + 1, wrong, 0.975) if wrong else 1.0


def compare_with_majority(counts: Array) -> tuple[float, float]:
    """Return the share of the largest class, and the p-value that the accuracy exceeds it."""
    from scipy.special import betainc

    correct, total = counts.trace(), counts.sum()
    majority_share = counts.sum(axis=0).max() / total
    return majority_share, betainc(correct, total - correct + 1, majority_share) if correct else 1.0


def compute_symmetry_p_value(counts: Array) -> float:
    """Return the p-value of McNemar's test, with continuity correction, or of Bowker's test."""
    from scipy.special import chdtrc

    upper = np.triu_indices(len(counts), 1)
    differences, sums = np.abs(counts - counts.T)[upper], (counts + counts.T)[upper]
    if not sums.all():
        return np.nan
    if len(counts) == 2 and differences.any():
        differences = differences - 1
    return float(chdtrc(len(sums), (differences**2 / sums).sum()))


def compute_class_rates(counts: Array, prevalence: Floats | None = None) -> ClassRates:
    """Compute the rates. `prevalence` replaces the observed shares in the predictive values."""
    total, hits = counts.sum(), counts.diagonal()
    observed, predicted = counts.sum(axis=0), counts.sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = observed / total if prevalence is None else prevalence
        sensitivity, precision = hits / observed, hits / predicted
        specificity = (total - observed - predicted + hits) / (total - observed)
        true_positive, true_negative = sensitivity * share, specificity * (1 - share)
        return ClassRates(
            sensitivity,
            specificity,
            true_positive / (true_positive + (1 - specificity) * (1 - share)),
            true_negative / ((1 - sensitivity) * share + true_negative),
            precision,
            2 * precision * sensitivity / (precision + sensitivity),
            share,
            hits / total,
            predicted / total,
            (sensitivity + specificity) / 2,
        )
