"""The verbs that select, rename or reorder columns."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ._groups import copy_grouping, group_vars, sort_rowwise_keys
from ._selectors import everything, list_columns, locate_columns


def _select_and_rename(frame: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """`columns` has by new name the present one."""
    result = frame[list(columns.values())].set_axis(list(columns), axis=1)
    new_names = {old: new for new, old in reversed(list(columns.items()))}
    keys = [new_names[key] for key in group_vars(frame) if key in new_names]
    return copy_grouping(frame, result, keys)


def add_missing_keys(columns: Mapping[str, str], keys: list[str]) -> dict[str, str]:
    """Prepend the `keys` of a grouping that the selection `columns` omits."""
    missing = (key for key in keys if key not in columns.values() and key not in columns)
    return {key: key for key in missing} | dict(columns)


def apply_new_names(names: list[str], columns: Mapping[str, str]) -> dict[str, str]:
    """Return all `names` by their new name, which only `columns` changes."""
    new_names = {old: new for new, old in columns.items()}
    result = {new_names.get(name, name): name for name in names}
    if len(result) < len(names):
        raise InputError(f"The new names {list(columns)} give two columns the same name.")
    return result


def move_columns(
    names: list[str], columns: Mapping[str, str], before: list[str], after: list[str]
) -> dict[str, str]:
    """Return all `names` by their new name, with `columns` before or after the given others."""
    position = (
        max(map(names.index, after)) + 1 if after else min(map(names.index, before), default=0)
    )
    left, right = (
        {n: n for n in part if n not in columns.values()}
        for part in (names[:position], names[position:])
    )
    return left | dict(columns) | right


def select(data: pd.DataFrame, /, *columns: Any, **renamed: Any) -> pd.DataFrame:
    """Select columns. The keys of a grouping are always kept.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *columns : str, int, list or Selector
        The columns, in order.
    **renamed : str, int or Selector
        More columns, by their new names.

    Returns
    -------
    pandas.DataFrame
        The selected columns.
    """
    selected = add_missing_keys(locate_columns(data, *columns, **renamed), group_vars(data))
    return sort_rowwise_keys(_select_and_rename(data, selected))


def rename(data: pd.DataFrame, /, *columns: Any, **renamed: Any) -> pd.DataFrame:
    """Rename columns.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *columns : base.Named
        Columns with their new names.
    **renamed : str, int or Selector
        Columns by their new names.

    Returns
    -------
    pandas.DataFrame
        All the columns, in their order.
    """
    return _select_and_rename(
        data, apply_new_names(list(data.columns), locate_columns(data, *columns, **renamed))
    )


def rename_with(
    data: pd.DataFrame, /, function: Callable[[Any], Any], columns: Any = None
) -> pd.DataFrame:
    """Rename columns with a function.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    function : callable
        Returns the new names for an array of names.
    columns : str, list or Selector, optional
        The columns. The default is all of them.

    Returns
    -------
    pandas.DataFrame
        All the columns, in their order.
    """
    names = list_columns(data, everything() if columns is None else columns)
    new_names = to_atomic(function(pd.Index(names, object).to_numpy())).values
    if len(set(new_names)) != len(names):
        raise InputError(f"function must return {len(names)} distinct names, not {new_names}.")
    return _select_and_rename(
        data, apply_new_names(list(data.columns), dict(zip(new_names, names, strict=True)))
    )


def relocate(
    data: pd.DataFrame, /, *columns: Any, _before: Any = None, _after: Any = None, **renamed: Any
) -> pd.DataFrame:
    """Move columns, by default to the front.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *columns : str, int, list or Selector
        The moved columns, in order.
    _before, _after : str, int, list or Selector, optional
        The columns that follow or precede them.
    **renamed : str, int or Selector
        More moved columns, by their new names.

    Returns
    -------
    pandas.DataFrame
        All the columns.
    """
    moved = locate_columns(data, *columns, **renamed)
    before, after = list_columns(data, _before), list_columns(data, _after)
    if _after is not None and not after:
        after = list(data.columns[-1:])
    columns_in_order = move_columns(list(data.columns), moved, before, after)
    return sort_rowwise_keys(_select_and_rename(data, columns_in_order))
