"""The application of functions to a selection of columns."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import pandas as pd

from .. import base
from ._computed_columns import collect_results
from ._data_mask import DataMask, Group, n, select_group_columns
from ._selectors import everything


def across(
    group: Group,
    columns: Any,
    functions: Callable[[Any], Any] | Mapping[str, Callable[[Any], Any]],
    names: str | None = None,
    is_scoped: bool = False,
) -> dict[str, Any]:
    """Apply functions to several columns of a group.

    Parameters
    ----------
    group : Group
        The group that a verb passed.
    columns : str, list or Selector
        The columns, which exclude the keys.
    functions : callable or dict of callable
        The function of a column's array, or several by name.
    names : str, optional
        The template of the new names, with "{.col}" and "{.fn}". The default is "{.col}" for one
        function and "{.col}_{.fn}" for a dict.
    is_scoped : bool, default=False
        Whether to follow R's `summarise_if` and the like: the results are ordered by function,
        and those of an only column are named "{.fn}".

    Returns
    -------
    dict
        The results by name.
    """
    template = names or ("{.col}" if callable(functions) else "{.col}_{.fn}")
    functions = {"1": functions} if callable(functions) else functions
    selected = tuple(select_group_columns(group, columns))
    results = list_across_results(template, selected, tuple(functions), is_scoped)
    return {name: functions[label](group[column]) for name, column, label in results}


def c_across(group: Group, columns: Any = None) -> Any:
    """Concatenate several columns of a group, which after `rowwise` is one row.

    Parameters
    ----------
    group : Group
        The group that a verb passed.
    columns : str, list or Selector, optional
        The columns, which exclude the keys. The default is all.

    Returns
    -------
    array-like or None
        The values in their common type, or None without any column.
    """
    names = select_group_columns(group, everything() if columns is None else columns)
    if not names:
        return None
    return collect_results("c_across", [group[name] for name in names])[0].to_python()


@lru_cache(maxsize=16)
def list_across_results(
    template: str, columns: tuple[str, ...], labels: tuple[str, ...], is_scoped: bool
) -> tuple[tuple[str, str, str], ...]:
    """Return the name, the column and the function's label of each result of `across`."""
    pairs = [(column, label) for column in columns for label in labels]
    if is_scoped:
        pairs = [(column, label) for label in labels for column in columns]
        template = "{.fn}" if len(columns) == 1 else template
    return tuple((format_across_name(template, *pair), *pair) for pair in pairs)


def format_across_name(template: str, column: str, label: str) -> str:
    """Fill in the `template` of `across` for one `column` and the function with `label`."""
    return re.sub(r"\{\.?(col|fn)\}", lambda m: column if m[1] == "col" else label, template)


def _reduce_tests(
    data: Group | pd.DataFrame,
    columns: Any,
    function: Callable[[Any], Any],
    combine: Callable[[Any, Any], Any],
    initial: bool,
) -> Any:
    group = data if isinstance(data, Group) else DataMask(data).groups[0]
    return reduce(combine, across(group, columns, function).values(), np.full(n(group), initial))


def if_any(group: Group | pd.DataFrame, columns: Any, function: Callable[[Any], Any]) -> Any:
    """Test for each row whether a predicate holds in any of some columns.

    Parameters
    ----------
    group : Group or pandas.DataFrame
        The group that a verb passed, or ungrouped data.
    columns : str, list or Selector
        The columns.
    function : callable
        The predicate, a function of a column's array.

    Returns
    -------
    array-like of bool
        One value for each row, which is NA if missing values leave it undecided.
    """
    return _reduce_tests(group, columns, function, base.logical_or, False)


def if_all(group: Group | pd.DataFrame, columns: Any, function: Callable[[Any], Any]) -> Any:
    """Test for each row whether a predicate holds in all of some columns.

    Parameters
    ----------
    group : Group or pandas.DataFrame
        The group that a verb passed, or ungrouped data.
    columns : str, list or Selector
        The columns.
    function : callable
        The predicate, a function of a column's array.

    Returns
    -------
    array-like of bool
        One value for each row, which is NA if missing values leave it undecided.
    """
    return _reduce_tests(group, columns, function, base.logical_and, True)
