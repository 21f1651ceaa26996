"""The variables of a formula as Series, for functions that fit no model."""

from typing import Any

import pandas as pd

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Ints


def read_formula_series(
    formula: str, data: Any, subset: Any = None
) -> tuple[Any, list[pd.Series], Ints]:
    """Return the response of `formula` or None, its predictors, and the indices of their rows."""
    from ...formula import model_frame
    from ...formula.values import to_numeric

    if data is None:
        raise InputError(f"The formula {formula!r} needs data that contains its variables.")
    frame = model_frame(formula, Table(data), subset)
    names = frame.predictors.terms.variable_labels

    def to_series(index: int, value: Any) -> pd.Series:
        has_levels = isinstance(value, Factor) and value.kind != "logical"
        if time_scale := frame.predictors.get_time_scale(names[index].strip("`")):
            return pd.Series(time_scale.from_numbers(value), name=names[index])
        return pd.Series(value.to_pandas() if has_levels else to_numeric(value), name=names[index])

    response = None if frame.response is None else to_series(0, frame.response)
    predictors = [to_series(index, value) for index, value in frame.variables.items()]
    return response, predictors, frame.row_indices
