"""The verbs that count the rows of each group."""

from collections.abc import Container
from typing import Any

import pandas as pd

from ..._rlang.containers import Named, Tibble
from .. import base
from ._computed_columns import mutate, summarise
from ._data_mask import evaluate_argument, n
from ._grouping_verbs import group_by
from ._groups import copy_grouping, group_vars, ungroup
from ._rows import arrange


def count(
    data: pd.DataFrame,
    /,
    *columns: Any,
    wt: Any = None,
    sort: bool = False,
    name: str | None = None,
    _drop: bool | None = None,
    **computed: Any,
) -> pd.DataFrame:
    """Count the rows that have each combination of values.

    Parameters
    ----------
    data : pandas.DataFrame
        The data. The keys of its grouping are always counted.
    *columns : str, Selector, base.Named or callable
        The counted columns, as for `group_by`.
    wt : str or callable, optional
        The weights to sum without NA: a column's name, or a function of a `Group`.
    sort : bool, default=False
        Whether the largest counts come first.
    name : str, optional
        The name of the new column. The default is "n", or "nn" and so on if that is in use.
    _drop : bool, optional
        Whether to omit the levels of a factor that no row has, as for `group_by`.
    **computed : object
        More counted columns, as for `group_by`.

    Returns
    -------
    pandas.DataFrame
        The sorted combinations and their counts, with the class and grouping of `data`.
    """
    has_keys = bool(columns or computed)
    grouped = group_by(data, *columns, _add=True, _drop=_drop, **computed) if has_keys else data
    return _restore_class(data, tally(grouped, wt, sort, name))


def add_count(
    data: pd.DataFrame,
    /,
    *columns: Any,
    wt: Any = None,
    sort: bool = False,
    name: str | None = None,
    **computed: Any,
) -> pd.DataFrame:
    """Add a column with the number of rows that have each row's combination of values.

    Parameters
    ----------
    data : pandas.DataFrame
        The data. The keys of its grouping are always counted.
    *columns : str, Selector, base.Named or callable
        The counted columns, as for `group_by`.
    wt : str or callable, optional
        The weights to sum without NA: a column's name, or a function of a `Group`.
    sort : bool, default=False
        Whether the largest counts come first.
    name : str, optional
        The name of the new column. The default is "n", or "nn" and so on if that is in use.
    **computed : object
        More counted columns, as for `group_by`.

    Returns
    -------
    pandas.DataFrame
        The rows, with the class and grouping of `data`.
    """
    grouped = group_by(data, *columns, _add=True, **computed) if columns or computed else data
    name = name or find_count_name(grouped.columns)
    result = mutate(grouped, _build_count(name, wt))
    return _restore_class(data, arrange(result, name, ascending=[False]) if sort else result)


def tally(
    data: pd.DataFrame, /, wt: Any = None, sort: bool = False, name: str | None = None
) -> pd.DataFrame:
    """Count the rows of each group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    wt : str or callable, optional
        The weights to sum without NA: a column's name, or a function of a `Group`.
    sort : bool, default=False
        Whether the largest counts come first.
    name : str, optional
        The name of the new column. The default is "n", or "nn" and so on if that is in use.

    Returns
    -------
    pandas.DataFrame
        The keys and the counts, grouped as by `summarise`.
    """
    name = name or find_count_name(group_vars(data))
    result = summarise(data, _build_count(name, wt))
    return arrange(result, name, ascending=[False]) if sort else result


def find_count_name(used_names: Container[str]) -> str:
    """Return the default name of a column of counts."""
    name = "n"
    while name in used_names:
        name += "n"
    return name


def _build_count(name: str, weights: Any) -> Named:
    if weights is None:
        return Named(name, n)
    return Named(name, lambda group: base.sum(evaluate_argument(group, weights), na_rm=True))


def _restore_class(source: pd.DataFrame, result: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(source, Tibble):
        return pd.DataFrame(result)
    return copy_grouping(source, ungroup(result))
