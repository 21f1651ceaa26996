"""The empirical ROC curve and the area under it (Fawcett, 2006)."""

from typing import Any, NamedTuple

import numpy as np

from .._core.errors import InputError
from .._core.extended_sum import compute_column_sums
from .._core.input_validation import to_float_array
from .._core.types import Floats
from .roc_counts import count_scores_above


class RocCurve(NamedTuple):
    """The confusion counts of the rule `score >= cutoff`, at every distinct score.

    Parameters
    ----------
    cutoffs : ndarray
        Infinity, at which no row is predicted positive, and then the scores in descending order.
    true_positives, false_positives : ndarray
        The numbers of positive and of negative rows that reach each cutoff, as floats.
    """

    cutoffs: Floats
    true_positives: Floats
    false_positives: Floats

    @property
    def true_negatives(self) -> Floats:
        """The number of negative rows below each cutoff."""
        return self.false_positives[-1] - self.false_positives

    @property
    def false_negatives(self) -> Floats:
        """The number of positive rows below each cutoff."""
        return self.true_positives[-1] - self.true_positives

    @property
    def sensitivities(self) -> Floats:
        """The true positive rate at each cutoff."""
        return self.true_positives / self.true_positives[-1]

    @property
    def specificities(self) -> Floats:
        """The true negative rate at each cutoff."""
        return self.true_negatives / self.false_positives[-1]


def compute_roc_curve(scores: Any, is_positive: Any) -> RocCurve:
    """Compute the empirical ROC curve.

    Parameters
    ----------
    scores : array-like of shape (n,)
        The scores, which are higher for the positive class. They must not be missing.
    is_positive : array-like of bool, of shape (n,)
        Whether each row is positive. Both classes must occur.

    Returns
    -------
    RocCurve
        The cutoffs and the counts at each.

    Examples
    --------
    >>> from pysml import metrics
    >>> curve = metrics.compute_roc_curve([0.1, 0.4, 0.35, 0.8], [False, False, True, True])
    >>> curve.sensitivities.tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    """
    values, mask = to_float_array("scores", scores), np.asarray(is_positive)
    if mask.dtype != bool:
        raise InputError(f"is_positive must be boolean, not of the type {mask.dtype}.")
    if values.ndim != 1 or mask.shape != values.shape:
        raise InputError(
            f"scores and is_positive must be vectors of one length, but have the shapes "
            f"{values.shape} and {mask.shape}."
        )
    return build_roc_curve(values.compress(mask), values.compress(~mask))


def build_roc_curve(positives: Floats, negatives: Floats) -> RocCurve:
    """Compute the ROC curve from the scores of each class."""
    if not (len(positives) and len(negatives)):
        raise InputError(
            f"A ROC curve needs both classes, but there are {len(positives)} positive and "
            f"{len(negatives)} negative rows."
        )
    # Sorting the values of each class is several times faster than an argsort of all scores.
    positives, negatives = np.sort(positives), np.sort(negatives)
    if np.isnan(positives[-1]) or np.isnan(negatives[-1]):
        raise InputError("The scores have missing values (NA). Remove those rows.")
    columns = np.empty((3, len(positives) + len(negatives) + 1))
    columns[:, 0] = np.inf, 0, 0
    size = count_scores_above(positives, negatives, *columns)
    return RocCurve(*(columns if size == columns.shape[1] else columns[:, :size].copy()))


def integrate_trapezoids(x: Floats, y: Floats) -> float:
    """Integrate the polyline from its first to its last point, with R's rounding of the sum."""
    return float(compute_column_sums((y[1:] + y[:-1]) / 2 * np.diff(x)))


def compute_auc(scores: Any, is_positive: Any) -> float:
    """Compute the area under the ROC curve.

    It is the probability that a positive row has a higher score than a negative one, with a tie
    counting half.

    Parameters
    ----------
    scores : array-like of shape (n,)
        The scores, which are higher for the positive class. They must not be missing.
    is_positive : array-like of bool, of shape (n,)
        Whether each row is positive. Both classes must occur.

    Returns
    -------
    float
        The area, rounded as that of `pysml.r.proc.auc` with ``direction="<"``.

    Examples
    --------
    >>> from pysml import metrics
    >>> metrics.compute_auc([0.1, 0.4, 0.35, 0.8], [False, False, True, True])
    0.75
    """
    curve = compute_roc_curve(scores, is_positive)
    return integrate_trapezoids(curve.specificities[::-1], curve.sensitivities[::-1])
