"""Columns whose cells are data frames."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.containers import is_data_frame
from ..._rlang.grouping import partition_rows
from ..dplyr._binding import stack_frames
from ..dplyr._groups import copy_grouping, group_vars, set_groups, take_rows
from ..dplyr._selectors import list_columns
from ..dplyr._tables import build_tibble
from ..dplyr._vector_types import to_column_vector
from ._arguments import end_rowwise, select_name


def nest(
    data: pd.DataFrame, /, _by: Any = None, _key: str = "data", **columns: Any
) -> pd.DataFrame:
    """Replace the rows that agree in the other columns with one row that holds their data frame.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    _by : str, list or Selector, optional
        The columns that are not nested. The default is the keys of the grouping.
    _key : str, default="data"
        The name of the new column.
    **columns : str, list or Selector
        In place of `_by` and `_key`, the nested columns by the name of the new one.

    Returns
    -------
    base.Tibble
        The distinct rows of the other columns in order of appearance, and a column of tibbles.

    Examples
    --------
    >>> import pandas as pd
    >>> from pysml.r import tidyr
    >>> nested = tidyr.nest(pd.DataFrame({"g": ["b", "a", "b"], "x": [1, 2, 3]}), "g")
    >>> nested["data"].map(len).tolist()
    [2, 1]
    """
    data = end_rowwise(data)
    if len(columns) + (_by is not None) > 1:
        raise InputError("Pass either _by or one selection of nested columns.")
    if columns:
        ((_key, selection),) = columns.items()
        inner_names = list_columns(data, selection)
    else:
        keys = group_vars(data) if _by is None else list_columns(data, _by)
        inner_names = [name for name in data.columns if name not in keys]
    inner, outer = set_groups(data[inner_names], ()), set_groups(data.drop(columns=inner_names), ())
    if _key in outer.columns:
        raise InputError(f"The name {_key!r} of the new column is in use.")
    groups = (
        partition_rows(outer, list(outer.columns), is_sorted=False).indices if len(data) else []
    )
    result = take_rows(outer, np.array([rows[0] for rows in groups], np.int64))
    result[_key] = np.fromiter((take_rows(inner, rows) for rows in groups), object)
    return copy_grouping(data, result)


def unnest(data: pd.DataFrame, cols: Any) -> pd.DataFrame:
    """Replace a column of data frames or vectors with their rows or elements.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    cols : str or Selector
        The column. A row whose cell is None or empty is dropped.

    Returns
    -------
    base.Tibble
        The other columns, repeated, with the new ones at the position of `cols`.
    """
    data, name = end_rowwise(data), select_name(data, cols, "cols")
    tables = [_to_table(name, cell) for cell in data[name]]
    inner, outer = set_groups(stack_frames(tables), ()), set_groups(data.drop(columns=name), ())
    if repeated := [column for column in inner.columns if column in outer.columns]:
        raise InputError(f"The columns {repeated} are both inside and outside of {name!r}.")
    outer = take_rows(outer, np.repeat(np.arange(len(data)), list(map(len, tables))))
    index = list(data.columns).index(name)
    parts = [outer.iloc[:, :index], inner, outer.iloc[:, index:]]
    return copy_grouping(data, pd.concat(parts, axis=1))


def _to_table(name: str, cell: Any) -> pd.DataFrame:
    if is_data_frame(cell):
        return cell
    return build_tibble({} if cell is None else {name: to_column_vector(name, cell)})
