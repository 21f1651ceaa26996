"""The prediction errors of each side, on the rows whose response is known."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pysml._core.factor import format_level
from pysml._core.types import Array
from pysml.metrics import compute_auc

from ..core.comparison import Quantities

_SCORE_KINDS = ("decision_values", "probabilities", "predictions")  # by preference, for the AUC
_LOGICAL_CODES = {"FALSE": "0", "TRUE": "1"}


def compute_metrics(
    side: Quantities, part: str, observed: Array, classes: Sequence[str] | None, threshold: float
) -> dict[str, tuple[int, float]]:
    """Return the row count and the value of each metric for the predictions of `part`.

    Of two `classes`, the second one is predicted above `threshold`. Without `classes`, the model
    is a regression.
    """
    predictions = side.get(f"{part}_predictions")
    if predictions is None or len(predictions) != len(observed):
        return {}
    is_known = ~pd.isna(observed) & ~pd.isna(predictions).reshape(len(observed), -1).any(axis=1)
    if not (row_count := int(is_known.sum())):
        return {}
    observed, predictions = observed[is_known], predictions[is_known]
    if classes is not None:
        labels, class_labels = _format_labels(observed), _format_labels(np.asarray(classes))
        if predictions.dtype == object or np.isin(labels, class_labels).any():
            candidates = (side.get(f"{part}_{kind}") for kind in _SCORE_KINDS)
            scores = next(values for values in candidates if values is not None)[is_known]
            metrics = _classify_rows(predictions, scores, labels, class_labels, threshold)
            return {name: (row_count, value) for name, value in metrics.items()}
    if object in (observed.dtype, predictions.dtype) or predictions.ndim > 1:
        return {}
    return {"RMSE": (row_count, float(np.sqrt(np.mean((observed - predictions) ** 2))))}


def _classify_rows(
    predictions: Array, scores: Array, labels: Array, classes: Array, threshold: float
) -> dict[str, float]:
    if predictions.dtype == object:
        predicted = _format_labels(predictions)
    elif predictions.ndim > 1:
        predicted = classes[predictions.argmax(axis=1)]
    else:
        predicted = classes[(predictions > threshold).astype(int)]
    metrics = {"accuracy": float(np.mean(predicted == labels))}
    is_positive = labels == classes[-1]
    if len(classes) == 2 and 0 < is_positive.sum() < len(labels):
        scores = predicted == classes[-1] if scores.dtype == object else scores
        metrics["AUC"] = compute_auc(scores.reshape(len(labels), -1)[:, -1], is_positive)
    return metrics


def _format_labels(values: Array) -> Array:
    """Return labels as text, in which a logical and its numeric code are equal."""
    codes, distinct = pd.factorize(values)
    labels = [_LOGICAL_CODES.get(label, label) for label in map(format_level, distinct)]
    return np.array(labels, object)[codes]
