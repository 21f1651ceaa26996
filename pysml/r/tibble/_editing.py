"""The insertion of rows and columns, and the conversion between row names and columns."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import format_names, to_atomic
from ..._rlang.vector_tools import to_count
from ..base._frame_parts import parse_row_names
from ..dplyr._tables import (
    Columns,
    build_text_column,
    build_tibble,
    get_column,
    insert_columns,
    omit_columns,
    read_columns,
    rebuild_frame,
    stack_columns,
    take_table_rows,
)
from ..dplyr._vector_types import recycle_vector
from ._construction import tibble


def add_column(
    data: pd.DataFrame, /, *values: Any, _before: Any = None, _after: Any = None, **named: Any
) -> pd.DataFrame:
    """Insert new columns, by default at the end.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *values : pandas.DataFrame or base.Named
        New columns, as for `tibble`.
    _before, _after : str or int, optional
        The name or the 1-based number of the neighboring column.
    **named : array-like or callable
        New columns by name, as for `tibble`.

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data` and the new columns.
    """
    columns, added = read_columns(data), read_columns(tibble(*values, **named))
    added = {name: recycle_vector(column, len(data), name) for name, column in added.items()}
    _before, _after = (_find_column_number(columns, item) for item in (_before, _after))
    index = _find_insertion_index(len(columns), _before, _after)
    return rebuild_frame(data, insert_columns(columns, index, added), pd.RangeIndex(len(data)))


def add_row(
    data: pd.DataFrame, /, *values: Any, _before: Any = None, _after: Any = None, **named: Any
) -> pd.DataFrame:
    """Insert new rows, by default at the end.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *values : pandas.DataFrame or base.Named
        The new rows' columns, as for `tibble`.
    _before, _after : int, optional
        The 1-based number of the neighboring row.
    **named : array-like or callable
        The new rows' columns by name. The other columns are NA.

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data` and the new rows.
    """
    columns, rows = read_columns(data), tibble(*values, **named)
    added, added_count = read_columns(rows), len(rows) if rows.shape[1] else 1
    for name in added:
        get_column(columns, name)
    index = _find_insertion_index(len(data), _before, _after)
    order = np.insert(np.arange(len(data)), index, len(data) + np.arange(added_count))
    stacked = stack_columns([columns, added], [len(data), added_count])
    return rebuild_frame(data, take_table_rows(stacked, order))


def _find_column_number(columns: Columns, neighbor: Any) -> Any:
    if not isinstance(neighbor, str):
        return neighbor
    get_column(columns, neighbor)
    return list(columns).index(neighbor) + 1


def _find_insertion_index(count: int, _before: Any, _after: Any) -> int:
    if _before is not None and _after is not None:
        raise InputError("Pass _before or _after, not both.")
    if _before is not None:
        return min(max(to_count("_before", _before) - 1, 0), count)
    return count if _after is None else min(to_count("_after", _after), count)


def rownames_to_column(data: pd.DataFrame, var: str = "rowname") -> pd.DataFrame:
    """Move the row names to a new first column.

    Parameters
    ----------
    data : pandas.DataFrame
        The data. An integer index gives the strings "1", "2" and so on.
    var : str, default="rowname"
        The name of the new column.

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data`.
    """
    columns = read_columns(data)
    labels = build_text_column(format_names(data.index))
    return rebuild_frame(data, insert_columns(columns, 0, {var: labels}))


def rowid_to_column(data: pd.DataFrame, var: str = "rowid") -> pd.DataFrame:
    """Number the rows from 1 in a new first column, and drop the row names.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    var : str, default="rowid"
        The name of the new column.

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data`.
    """
    numbers = to_atomic(range(1, len(data) + 1))
    return rebuild_frame(data, insert_columns(read_columns(data), 0, {var: numbers}))


def column_to_rownames(data: pd.DataFrame, var: str = "rowname") -> pd.DataFrame:
    """Move a column to the row names.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    var : str, default="rowname"
        The column, whose values must be distinct and not missing.

    Returns
    -------
    pandas.DataFrame
        The other columns. The result is not a tibble.
    """
    columns = read_columns(data)
    index = parse_row_names(get_column(columns, var))
    return pd.DataFrame(build_tibble(omit_columns(columns, [var]), len(data))).set_axis(index)
