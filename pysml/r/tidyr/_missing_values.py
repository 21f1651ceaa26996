"""The removal and replacement of missing values."""

from collections.abc import Mapping
from dataclasses import replace as replace_fields
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame
from ..dplyr._data_mask import DataMask
from ..dplyr._groups import sort_rowwise_keys
from ..dplyr._selectors import list_columns
from ..dplyr._tables import (
    convert_like,
    read_columns,
    rebuild_frame,
    select_rows,
    take_values,
)
from ._arguments import end_rowwise

_FILL_METHODS = {
    "down": ["ffill"],
    "up": ["bfill"],
    "downup": ["ffill", "bfill"],
    "updown": ["bfill", "ffill"],
}


def drop_na(data: pd.DataFrame, cols: Any = None) -> pd.DataFrame:
    """Drop the rows with a missing value.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    cols : str, sequence of str or selector, optional
        The columns to inspect. The default is all.

    Returns
    -------
    pandas.DataFrame
        The other rows, with the class of `data`.
    """
    data = end_rowwise(data)
    inspected = data if cols is None else data[list_columns(data, cols)]
    return select_rows(data, np.flatnonzero(inspected.notna().to_numpy(bool).all(axis=1)))


def replace_na(data: Any, replace: Any) -> Any:
    """Replace missing values, without changing any type.

    Parameters
    ----------
    data : pandas.DataFrame or array-like
        A data frame or a vector.
    replace : dict or scalar
        The replacement for each listed column of a data frame, or for a vector.

    Returns
    -------
    pandas.DataFrame or array-like
        A copy of `data`.
    """
    if not is_data_frame(data):
        return replace_missing(to_atomic(data), replace, "data").to_python()
    if not isinstance(replace, Mapping):
        raise InputError(f"replace must be a dict for a data frame, not {replace!r}.")
    columns = read_columns(data)
    for name in replace.keys() & columns.keys():
        columns[name] = replace_missing(columns[name], replace[name], name)
    return rebuild_frame(data, columns, data.index)


def replace_missing(vector: Atomic, value: Any, name: str, is_eligible: Any = True) -> Atomic:
    """Replace the missing elements of `vector` for which `is_eligible` holds."""
    if not (is_replaced := vector.find_missing() & is_eligible).any():
        return vector
    filler = convert_like(value, vector, name)
    return replace_fields(vector, values=np.where(is_replaced, filler.values, vector.values))


def fill(data: pd.DataFrame, cols: Any, _direction: str = "down") -> pd.DataFrame:
    """Replace each missing value with the previous or next value in its column and group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    cols : str, sequence of str or selector
        The columns to fill.
    _direction : {"down", "up", "downup", "updown"}, default="down"
        The directions in which values are copied, in order.

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data`.
    """
    if _direction not in _FILL_METHODS:
        raise InputError(f"_direction must be one of {list(_FILL_METHODS)}, not {_direction!r}.")
    columns = read_columns(data)
    mask, groups = DataMask(data), np.empty(len(data), np.int64)
    groups[mask.grouped_rows] = np.repeat(np.arange(len(mask.sizes)), mask.sizes)
    for name in list_columns(data, cols):
        sources = pd.Series(np.where(columns[name].find_missing(), np.nan, np.arange(len(data))))
        for method in _FILL_METHODS[_direction]:
            sources = sources.groupby(groups).transform(method)
        columns[name] = take_values(columns[name], sources.fillna(-1).to_numpy(np.int64))
    return sort_rowwise_keys(rebuild_frame(data, columns, data.index))
