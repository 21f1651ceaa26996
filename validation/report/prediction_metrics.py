"""Training and test errors, and confusion tables, for any method's predictions."""

from typing import Any

import numpy as np
import pandas as pd

from pysml._core.dataframes import Column
from pysml._core.factor import Factor
from pysml._core.types import Array

from ..core.report_blocks import Table

Predictions = dict[str, Any]  # By implementation.


def to_label_array(response: Column) -> Array:
    """Return a factor's labels, with None for NA, or numbers unchanged."""
    if isinstance(response, Factor):
        return np.array([*response.levels, None], dtype=object)[response.codes]
    return response


def build_error_table(
    parts: dict[str, tuple[Array, Predictions]], is_classification: bool
) -> Table:
    """Tabulate the errors. `parts` maps "training" and "test" to y_true and the predictions."""
    names = list(next(iter(parts.values()))[1])
    rows = [
        [part, *(_compute_error(y_true, predictions[name], is_classification) for name in names)]
        for part, (y_true, predictions) in parts.items()
    ]
    return Table(
        "Misclassified rows" if is_classification else "Mean squared error", ["", *names], rows
    )


def build_confusion_table(part: str, y_true: Array, predictions: Predictions) -> Table:
    """Tabulate the count of each pair of true and predicted labels."""
    aligned = {
        name: predicted
        for name, predicted in predictions.items()
        if np.shape(predicted) == y_true.shape
    }
    counts = pd.DataFrame(
        {
            name: pd.DataFrame({"true": y_true, "predicted": predicted}).value_counts(sort=False)
            for name, predicted in aligned.items()
        }
    )
    counts = counts.fillna(0).astype(int).sort_index()
    rows = [
        [*pair, *row] for pair, row in zip(counts.index, counts.to_numpy().tolist(), strict=True)
    ]
    return Table(f"Confusion, {part} rows", ["true", "predicted", *aligned], rows)


def _compute_error(y_true: Array, predicted: Any, is_classification: bool) -> Any:
    if np.shape(predicted) != y_true.shape:
        return "length mismatch"
    is_known = ~(pd.isna(y_true) | pd.isna(predicted))
    if not is_classification:
        return float(np.mean((y_true[is_known] - predicted[is_known]) ** 2))
    error_count, row_count = (
        np.count_nonzero(y_true[is_known] != predicted[is_known]),
        np.count_nonzero(is_known),
    )
    return f"{error_count} of {row_count} ({error_count / max(int(row_count), 1):.1%})"
