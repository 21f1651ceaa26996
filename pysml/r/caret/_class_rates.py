"""`sensitivity`, `specificity`, `precision`, `recall` and `F_meas`."""

from typing import Any

import numpy as np

from ..._core.errors import InputError, suggest_name
from ..._core.factor import format_level
from ..._core.input_validation import validate_float
from ...metrics.confusion import compute_class_rates
from .._common.arguments import reject_unknown_arguments
from ._confusion_table import read_confusion_table


def _compute_recall(data: Any, reference: Any, name: str, classes: Any, is_first: bool) -> float:
    """Return the share of the rows of `classes` that are predicted as one of `classes`."""
    table = read_confusion_table(data, reference)
    levels = list(table.columns)
    if classes is None:
        selected = levels[:1] if is_first else levels[1:]
    else:
        selected = [format_level(level) for level in np.ravel(classes).tolist()]
    for level in selected:
        if level not in levels:
            raise InputError(f"{name} has {level!r}, not a class. {suggest_name(level, levels)}")
    mask = np.isin(levels, selected)
    counts = table.to_numpy()[:, mask]
    return float(counts[mask].sum() / counts.sum()) if counts.any() else np.nan


@reject_unknown_arguments
def sensitivity(data: Any, reference: Any = None, positive: Any = None) -> float:
    """Compute the share of the positive rows that are predicted as positive.

    Parameters
    ----------
    data : array-like or DataFrame
        The predicted classes, or a table with a row per predicted and a column per true class.
    reference : array-like, optional
        The true classes, unless `data` is a table. Incomplete pairs are skipped.
    positive : str, optional
        The positive class. The default is the first level.

    Returns
    -------
    float
        The sensitivity, or NaN without positive rows.
    """
    if np.ndim(data) == 2 and positive is None:  # R's second parameter for a table
        reference, positive = None, reference
    return _compute_recall(data, reference, "positive", positive, is_first=True)


@reject_unknown_arguments
def specificity(data: Any, reference: Any = None, negative: Any = None) -> float:
    """Compute the share of the negative rows that are predicted as negative.

    Parameters
    ----------
    data : array-like or DataFrame
        The predicted classes, or a table with a row per predicted and a column per true class.
    reference : array-like, optional
        The true classes, unless `data` is a table. Incomplete pairs are skipped.
    negative : str or sequence of str, optional
        The negative classes. The default is all levels but the first.

    Returns
    -------
    float
        The specificity, or NaN without negative rows.
    """
    if np.ndim(data) == 2 and negative is None:  # R's second parameter for a table
        reference, negative = None, reference
    return _compute_recall(data, reference, "negative", negative, is_first=False)


def _measure_retrieval(data: Any, reference: Any, relevant: Any) -> tuple[float, float]:
    """Return the precision and the recall of the class `relevant`."""
    if np.ndim(data) == 2 and relevant is None:  # R's second parameter for a table
        reference, relevant = None, reference
    table = read_confusion_table(data, reference)
    if len(levels := list(table.columns)) != 2:
        raise InputError(f"There must be 2 classes, not {len(levels)}. Use confusionMatrix.")
    level = levels[0] if relevant is None else format_level(relevant)
    if level not in levels:
        raise InputError(f"relevant has {level!r}, not a class. {suggest_name(level, levels)}")
    rates, index = compute_class_rates(table.to_numpy()), levels.index(level)
    return float(rates.precision[index]), float(rates.sensitivity[index])


@reject_unknown_arguments
def precision(data: Any, reference: Any = None, relevant: Any = None) -> float:
    """Compute the share of the rows predicted as relevant that are relevant.

    Parameters
    ----------
    data : array-like or DataFrame
        The predicted classes, or a table with a row per predicted and a column per true class.
    reference : array-like, optional
        The true classes, unless `data` is a table. Incomplete pairs are skipped.
    relevant : str, optional
        The relevant one of the two classes. The default is the first level.

    Returns
    -------
    float
        The precision, or NaN if no row is predicted as relevant.
    """
    return _measure_retrieval(data, reference, relevant)[0]


@reject_unknown_arguments
def recall(data: Any, reference: Any = None, relevant: Any = None) -> float:
    """Compute the share of the relevant rows that are predicted as relevant.

    Parameters
    ----------
    data : array-like or DataFrame
        The predicted classes, or a table with a row per predicted and a column per true class.
    reference : array-like, optional
        The true classes, unless `data` is a table. Incomplete pairs are skipped.
    relevant : str, optional
        The relevant one of the two classes. The default is the first level.

    Returns
    -------
    float
        The recall, or NaN without relevant rows.
    """
    return _measure_retrieval(data, reference, relevant)[1]


@reject_unknown_arguments
def F_meas(data: Any, reference: Any = None, relevant: Any = None, beta: float = 1) -> float:
    """Compute the weighted harmonic mean of precision and recall.

    Parameters
    ----------
    data : array-like or DataFrame
        The predicted classes, or a table with a row per predicted and a column per true class.
    reference : array-like, optional
        The true classes, unless `data` is a table. Incomplete pairs are skipped.
    relevant : str, optional
        The relevant one of the two classes. The default is the first level.
    beta : float, default=1
        The square root of the weight of recall, relative to that of precision.

    Returns
    -------
    float
        The F-measure, or NaN if a rate is undefined or both are 0.
    """
    weight = validate_float("beta", beta) ** 2
    precision_value, recall_value = _measure_retrieval(data, reference, relevant)
    denominator = weight * precision_value + recall_value
    return (1 + weight) * precision_value * recall_value / denominator if denominator else np.nan
