"""The construction of tibbles from vectors, rows and other containers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_arguments, split_list
from ..dplyr._tables import (
    Columns,
    build_text_column,
    build_tibble,
    collect_columns,
    insert_columns,
    read_columns,
    recycle_columns,
)
from ..dplyr._vector_types import combine_vectors, to_column_vector


def tibble(*values: Any, **named: Any) -> pd.DataFrame:
    """Build a tibble from columns, in order. Only a column of length 1 is recycled.

    Parameters
    ----------
    *values : pandas.DataFrame or base.Named
        Data frames, which contribute all their columns, and columns with their names.
    **named : array-like or callable
        Columns by name. As in `DataFrame.assign`, a callable receives the tibble of the
        preceding columns. None is skipped.

    Returns
    -------
    base.Tibble
        The data.

    Examples
    --------
    >>> from pysml.r import tibble
    >>> tibble.tibble(x=[1, 2], y=lambda d: d["x"] * 2, g="a").to_dict("list")
    {'x': [1.0, 2.0], 'y': [2.0, 4.0], 'g': ['a', 'a']}
    """
    columns: Columns = {}
    for value, name in zip(*split_arguments(values, named), strict=True):
        added = convert_argument(value(build_tibble(columns)) if callable(value) else value, name)
        columns = recycle_columns(insert_columns(columns, len(columns), added))
    return build_tibble(columns)


def convert_argument(value: Any, name: str) -> Columns:
    """Return the columns that a named vector or an unnamed data frame contributes."""
    if value is None:
        return {}
    return (
        {name: to_column_vector(name, value)}
        if name
        else read_columns(value, "An unnamed argument")
    )


def tribble(names: Sequence[str], *rows: Sequence[Any]) -> pd.DataFrame:
    """Build a tibble from rows.

    Parameters
    ----------
    names : sequence of str
        The column names, which R writes as `~name`.
    *rows : sequence
        One value for each column.

    Returns
    -------
    base.Tibble
        The data. Each column has the common type of its values.
    """
    cells = [[to_atomic(value) for value in row] for row in rows]
    for number, row in enumerate(cells, 1):
        if [len(cell) for cell in row] != [1] * len(names):
            raise InputError(f"Row {number} must have {len(names)} values of length 1.")
    columns = (combine_vectors([row[k] for row in cells], name) for k, name in enumerate(names))
    return build_tibble(collect_columns(zip(names, columns, strict=True)))


def as_tibble(x: Any, rownames: str | None = None) -> pd.DataFrame:
    """Convert a data frame, list, matrix, table or vector to an ungrouped tibble.

    Parameters
    ----------
    x : object
        The data. A matrix without column names gets "V1", "V2" and so on. A table gives one row
        for each cell, with the count in "n". A vector gives the column "value".
    rownames : str, optional
        The name of a new first column for the row names, which are otherwise dropped.

    Returns
    -------
    base.Tibble
        The data.
    """
    labels = None
    if is_data_frame(x):
        columns, labels = read_columns(x), x.index
    elif is_list(x):
        values, names = split_list(x)
        if values and not (names and all(names)):
            raise InputError("Each component of the list x must have a name.")
        columns = read_columns(tibble(**dict(zip(names or (), values, strict=True))))
    else:
        array = to_atomic(x)
        columns = _list_table_cells(array) if array.is_table else _split_array(array)
        labels = array.axes[0] if array.axes and not array.is_table else None
    result = build_tibble(columns, None if labels is None else len(labels))
    if rownames is None:
        return result
    row_names = build_text_column(format_names(result.index if labels is None else labels))
    return build_tibble(insert_columns(columns, 0, {rownames: row_names}))


def _split_array(array: Atomic) -> Columns:
    if array.dim is None:
        return {"value": array.drop_attributes()}
    if len(array.dim) != 2:
        raise InputError(f"x must be a matrix, but has the shape {array.dim}.")
    axis = array.axes[1] if array.axes else None
    names = [f"V{k + 1}" for k in range(array.dim[1])] if axis is None else format_names(axis)
    grid = array.values.reshape(array.dim, order="F")
    return collect_columns(zip(names, (Atomic(array.type, item) for item in grid.T), strict=True))


def _list_table_cells(table: Atomic) -> Columns:
    axes = [axis for axis in table.axes if axis is not None and axis.name]
    if len(axes) < len(table.axes):
        raise InputError("Each dimension of the table x must have a name.")
    indices = np.unravel_index(np.arange(len(table)), tuple(map(len, axes)), order="F")
    labels = [
        (str(axis.name), build_text_column(format_names(axis)[index]))
        for axis, index in zip(axes, indices, strict=True)
    ]
    return collect_columns([*labels, ("n", table.drop_attributes())])


def enframe(x: Any, name: str | None = "name", value: str = "value") -> pd.DataFrame:
    """Convert a vector to a tibble of its names and values.

    Parameters
    ----------
    x : array-like
        The vector. If it has no names, its elements are numbered from 1.
    name : str or None, default="name"
        The column for the names. None omits it.
    value : str, default="value"
        The column for the values.

    Returns
    -------
    base.Tibble
        One row for each element.
    """
    names, column = to_atomic(x).names, to_column_vector(value, to_atomic(x).to_python())
    labels = to_atomic(range(1, len(column) + 1))
    if names is not None:
        labels = build_text_column(label or "" for label in format_names(names))
    pairs = [] if name is None else [(name, labels)]
    return build_tibble(collect_columns([*pairs, (value, column)]))


def deframe(x: pd.DataFrame) -> Any:
    """Convert a data frame of names and values to a vector.

    Parameters
    ----------
    x : pandas.DataFrame
        The names and then the values, or only the values.

    Returns
    -------
    pandas.Series or array
        The values, as a Series if they have names.
    """
    columns = list(read_columns(x, "x").values())
    if not columns:
        raise InputError("x must have one or two columns, but has none.")
    if len(columns) == 1:
        return columns[0].to_python()
    values = columns[1].to_python()
    names = pd.Index(columns[0].coerce("character").values, dtype=object)
    return pd.Series(values, names, values.dtype)
