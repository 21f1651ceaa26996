"""The verbs that select or reorder rows by their values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.grouping import compute_code_point_key, encode_rows
from ._computed_columns import compute_column
from ._data_mask import DataMask, evaluate_argument
from ._groups import group_vars, take_rows, ungroup
from ._selectors import list_columns


def filter(data: pd.DataFrame, /, *conditions: Any, _by: Any = None) -> pd.DataFrame:
    """Keep the rows for which all conditions are true. A condition that is NA drops its row.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    *conditions : array-like or callable
        Each a logical vector, or a function of a `Group` that returns one.
    _by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.

    Returns
    -------
    pandas.DataFrame
        The rows in their original order.
    """
    mask, is_kept = DataMask(data, _by), np.ones(len(data), bool)
    # Each group evaluates all its conditions before the next group does.
    results = [[c(group) if callable(c) else c for c in conditions] for group in mask.groups]
    for number, values in enumerate(zip(*results, strict=True), 1):
        column = compute_column(mask, f"Condition {number}", values)
        if column.type != "logical" and len(column):
            raise InputError(f"Condition {number} must be logical, but is {column.type}.")
        is_kept &= column.values == 1
    return take_rows(data, np.flatnonzero(is_kept))


def arrange(
    data: pd.DataFrame,
    /,
    *keys: Any,
    ascending: Sequence[bool] | None = None,
    _by_group: bool = False,
) -> pd.DataFrame:
    """Sort the rows. Ties keep their order, text sorts by code point, and NA comes last.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *keys : str or callable
        Each a column's name, or a function of a `Group` with all the rows.
    ascending : sequence of bool, optional
        The direction of each key. The default is ascending.
    _by_group : bool, default=False
        Whether to sort first by the keys of the grouping.

    Returns
    -------
    pandas.DataFrame
        The sorted rows.
    """
    mask = DataMask(ungroup(data))
    pairs = [(name, True) for name in group_vars(data) if _by_group]
    pairs += zip(keys, ascending or [True] * len(keys), strict=True)
    sort_keys: list[Any] = [np.arange(len(data))]
    for key, is_ascending in pairs:
        column = compute_column(mask, "A key", [evaluate_argument(mask.groups[0], key)])
        sort_keys.insert(1, compute_code_point_key(column) * (1 if is_ascending else -1))
    return take_rows(data, np.lexsort(sort_keys))


def distinct(data: pd.DataFrame, /, *columns: Any, _keep_all: bool = False) -> pd.DataFrame:
    """Keep the first row of each combination of values.

    Parameters
    ----------
    data : pandas.DataFrame
        The data. The keys of its grouping are always compared.
    *columns : str or Selector
        The compared columns. The default is all of them.
    _keep_all : bool, default=False
        Whether to keep the other columns too.

    Returns
    -------
    pandas.DataFrame
        The rows in their original order.
    """
    names = list_columns(data, *columns) if columns else list(data.columns)
    names = [name for name in group_vars(data) if name not in names] + names
    _, rows = encode_rows((to_atomic(data[name].array) for name in names), len(data))
    return take_rows(data if _keep_all else data[names], rows)


def pull(data: pd.DataFrame, /, var: Any = -1) -> Any:
    """Extract one column as a vector.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    var : str or int, default=-1
        The column's name, or its position from the left (1, 2, ...) or the right (-1, -2, ...).

    Returns
    -------
    ndarray or pandas.Categorical
        The values.
    """
    vector = to_atomic(var)
    is_from_right = vector.type in ("integer", "double") and vector.values[0] < 0
    (name,) = list_columns(data, vector.values[0] + data.shape[1] + 1 if is_from_right else var)
    return to_atomic(data[name].array).to_python()
