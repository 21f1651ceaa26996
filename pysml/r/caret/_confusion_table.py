"""Conversion of two factors, or of a table, to a square table of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError, quote_names
from ..._core.factor import format_level
from ..._core.input_validation import to_float_array
from ..._core.types import Array
from ..._rlang.containers import Table
from ...metrics.confusion import count_confusions
from ._values import read_classes, validate_lengths

DIMENSION_NAMES = ("Prediction", "Reference")


def label_counts(counts: Array, levels: Sequence[str], dimension_names: Any) -> Table:
    """Return `counts` as a table whose rows and columns are `levels`."""
    if np.shape(dimension_names) != (2,):
        raise InputError("dnn must be two names.")
    return Table(counts, *(pd.Index(list(levels), name=name) for name in dimension_names))


def read_confusion_table(data: Any, reference: Any, dnn: Any = DIMENSION_NAMES) -> Table:
    """Return a row per predicted and a column per true class, in the order of the true levels."""
    if np.ndim(data) == 2:
        if reference is not None:
            raise InputError("data is a table, so reference must be omitted.")
        return _validate_table(pd.DataFrame(data))
    if reference is None:
        raise InputError("reference is required unless data is a table.")
    predicted, observed = read_classes(data, "data"), read_classes(reference, "reference")
    validate_lengths(data=predicted, reference=observed)
    if unknown := [v for v in predicted.drop_unused_levels().levels if v not in observed.levels]:
        raise InputError(f"data has the classes {quote_names(unknown)}, which reference lacks.")
    codes = predicted.recode_categories(observed.categories).codes
    counts = count_confusions(codes, observed.codes, len(observed.levels))
    return label_counts(counts, observed.levels, dnn)


def _validate_table(table: pd.DataFrame) -> Table:
    rows, columns = ([format_level(label) for label in axis] for axis in table.axes)
    if rows != columns:
        raise InputError(
            "The table must have the same classes in its rows and columns, in the same order, "
            f"not {quote_names(rows)} and {quote_names(columns)}."
        )
    counts = to_float_array("data", table)
    if not (np.isfinite(counts) & (counts >= 0) & (counts == counts.round())).all():
        raise InputError("The table must have non-negative integer counts.")
    return label_counts(counts.astype(np.int64), rows, [axis.name for axis in table.axes])
