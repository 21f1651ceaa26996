"""Set operations on the rows of data frames, and on vectors."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.containers import is_data_frame
from ..._rlang.grouping import encode_rows
from .. import base
from ._binding import stack_frames
from ._tables import (
    get_row_labels,
    read_columns,
    rebuild_frame,
    repair_names,
    select_rows,
    take_table_rows,
)


def union(x: Any, y: Any) -> Any:
    """Return the distinct rows or elements that are in `x` or in `y`.

    Parameters
    ----------
    x, y : pandas.DataFrame or array-like
        Two data frames with the same column names, or two vectors.

    Returns
    -------
    pandas.DataFrame or array
        The result in order of appearance, with the common type of each column.
    """
    if not is_data_frame(x):
        return base.union(x, y)
    rows = _stack_operands(x, y)
    result = select_rows(rows, encode_rows(read_columns(rows).values(), len(rows))[1])
    return result if result.index.dtype.kind == "i" else result.set_axis(repair_names(result.index))


def intersect(x: Any, y: Any) -> Any:
    """Return the distinct rows or elements of `x` that are in `y`.

    Parameters
    ----------
    x, y : pandas.DataFrame or array-like
        Two data frames with the same column names, or two vectors.

    Returns
    -------
    pandas.DataFrame or array
        The result in order of appearance, with the common type of each column.
    """
    if not is_data_frame(x):
        return base.intersect(x, y)
    return _filter_distinct_rows(x, y, is_in_y=True)


def setdiff(x: Any, y: Any) -> Any:
    """Return the distinct rows or elements of `x` that are not in `y`.

    Parameters
    ----------
    x, y : pandas.DataFrame or array-like
        Two data frames with the same column names, or two vectors.

    Returns
    -------
    pandas.DataFrame or array
        The result in order of appearance, with the common type of each column.
    """
    if not is_data_frame(x):
        return base.setdiff(x, y)
    return _filter_distinct_rows(x, y, is_in_y=False)


def union_all(x: Any, y: Any) -> Any:
    """Return the rows or elements of `x` and then those of `y`, with duplicates.

    Parameters
    ----------
    x, y : pandas.DataFrame or array-like
        Two data frames with the same column names, or two vectors.

    Returns
    -------
    pandas.DataFrame or array
        The result in order of appearance, with the common type of each column.
    """
    if not is_data_frame(x):
        return base.combine(x, y)
    return _stack_operands(x, y)


def setequal(x: Any, y: Any) -> Any:
    """Test whether `x` and `y` have the same distinct rows or elements.

    Parameters
    ----------
    x, y : pandas.DataFrame or array-like
        Two data frames with the same column names, or two vectors.

    Returns
    -------
    bool
        Whether the sets are equal.
    """
    if not is_data_frame(x):
        return base.setequal(x, y)
    rows = _stack_operands(x, y)
    codes, _ = encode_rows(read_columns(rows).values(), len(rows))
    return np.bool_(set(codes[: len(x)]) == set(codes[len(x) :]))


def _stack_operands(x: pd.DataFrame, y: Any) -> pd.DataFrame:
    if different := read_columns(x, "x").keys() ^ read_columns(y, "y").keys():
        raise InputError(f"x and y must have the same columns, but one lacks {sorted(different)}.")
    return stack_frames([x, y])


def _filter_distinct_rows(x: pd.DataFrame, y: Any, is_in_y: bool) -> pd.DataFrame:
    rows = _stack_operands(x, y)
    codes, first_rows = encode_rows(read_columns(rows).values(), len(rows))
    first_rows = first_rows[first_rows < len(x)]
    selected = first_rows[np.isin(codes[first_rows], codes[len(x) :]) == is_in_y]
    labels = get_row_labels(x.iloc[selected, :0])
    return rebuild_frame(x, take_table_rows(read_columns(rows), selected), labels)
