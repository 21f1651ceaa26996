"""`na_roughfix`: imputation by medians and modes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table, is_frame
from ..._core.errors import InputError
from ..._core.factor import Factor
from ...formula.values import Value, find_missing_rows, to_numeric
from .._common.arguments import reject_unknown_arguments


@reject_unknown_arguments
def na_roughfix(object: Any) -> Any:
    """Replace the missing values in each column by its median or its most frequent level.

    Of equally frequent levels, the first is used. The function is also a valid `na_action` of
    `randomForest`.

    Parameters
    ----------
    object : DataFrame or array-like
        A data frame, or a numeric vector or matrix.

    Returns
    -------
    DataFrame, Series or ndarray
        A copy without missing values.

    Raises
    ------
    InputError
        If a column has only missing values.

    Examples
    --------
    >>> from pysml.r import randomforest
    >>> randomforest.na_roughfix([1, None, 2, 9]).tolist()
    [1.0, 2.0, 2.0, 9.0]
    """
    if isinstance(object, pd.Series):
        return na_roughfix(object.to_frame()).iloc[:, 0].rename(object.name)
    if is_frame(object):
        return _impute_frame(Table(object, "object"))
    values = input_validation.to_float_array("object", object)
    if values.ndim not in (1, 2):
        raise InputError(f"object must be a vector or a matrix, not of shape {values.shape}.")
    frame = _impute_frame(Table(pd.DataFrame(values), "object"))
    return frame.to_numpy(copy=True).reshape(values.shape)


def _impute_frame(table: Table) -> pd.DataFrame:
    frame = table.frame.copy()
    for label, name in zip(frame.columns, table.names, strict=True):
        if not (series := table.get_series(name)).isna().any():
            continue
        if series.dtype.kind in "mM":
            frame[label] = series.fillna(series.median())
        elif isinstance(column := impute_variable(table[name], name), Factor):
            frame[label] = series.fillna(column.categories[column.codes[series.isna().argmax()]])
        else:
            frame[label] = column
    return frame


def impute_variable(value: Value, name: str) -> Value:
    """Return `value` with its median or mode in place of missing values."""
    is_missing = find_missing_rows(value)
    if not is_missing.any():
        return value
    if is_missing.all():
        raise InputError(f"{name!r} has only missing values, so it has no median or mode.")
    if isinstance(value, Factor):
        mode = np.bincount(value.codes[~is_missing]).argmax()
        return replace(value, codes=np.where(is_missing, mode, value.codes))
    numbers = to_numeric(value)
    return np.where(is_missing, np.median(numbers[~is_missing]), numbers)
