"""The verbs that group rows, and those that apply a function to each group's data frame."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.containers import Named, RowwiseTibble, Tibble, is_data_frame, split_arguments
from ..._rlang.grouping import is_grouped
from ._binding import stack_frames
from ._computed_columns import assign_columns
from ._data_mask import DataMask
from ._groups import copy_grouping, group_vars, set_groups, take_rows, ungroup
from ._selectors import list_columns
from ._tables import build_tibble, omit_columns, read_columns, take_table_rows


def group_by(
    data: pd.DataFrame,
    /,
    *columns: Any,
    _add: bool = False,
    _drop: bool | None = None,
    **computed: Any,
) -> Tibble:
    """Mark a data frame as grouped, so that the other verbs apply to each group.

    Groups are sorted by their keys, with text by code point, and NA is a key that comes last.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *columns : str, Selector, base.Named or callable
        The keys. Names and selectors choose columns, and the others add columns as in `mutate`.
    _add : bool, default=False
        Whether to keep the present keys too.
    _drop : bool, optional
        Whether to omit the levels of a factor that no row has. The default is the setting of
        `data`, and otherwise True.
    **computed : object
        More keys, as in `mutate`. A function receives all the rows.

    Returns
    -------
    base.Tibble
        A `base.GroupedTibble` if there are keys.

    Examples
    --------
    >>> import pandas as pd
    >>> from pysml.r import base, dplyr
    >>> data = pd.DataFrame({"g": ["b", "a", "b"], "x": [1.0, 2.0, 4.0]})
    >>> dplyr.group_by(data, "g").pipe(dplyr.summarise, mean=lambda d: base.mean(d["x"]))
       g  mean
    0  a   2.0
    1  b   2.5
    """
    mask, names = DataMask(ungroup(data)), group_vars(data) if _add else []
    for value, name in zip(*split_arguments(columns, computed), strict=True):
        if name or callable(value):
            names += assign_columns(mask, [Named(name, value)], {})
        else:
            names += list_columns(mask.frame, value)
    keeps_empty = getattr(data, "keeps_empty_groups", False) if _drop is None else not _drop
    return set_groups(mask.frame, list(dict.fromkeys(names)), keeps_empty)


def rowwise(data: pd.DataFrame, /, *columns: Any) -> Tibble:
    """Mark each row of a data frame as a group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *columns : str or Selector
        The columns that `summarise` keeps. The default is the keys of `data`.

    Returns
    -------
    base.RowwiseTibble
        The same rows and columns.
    """
    return set_groups(data, list_columns(data, *(columns or group_vars(data))), is_rowwise=True)


def do(data: pd.DataFrame, /, function: Callable[[pd.DataFrame], Any]) -> pd.DataFrame:
    """Replace each group with the data frame that a function returns for it.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    function : callable
        A function of the group's rows, with all the columns.

    Returns
    -------
    pandas.DataFrame
        The keys that the results lack, and the results. It has the grouping of `data`.
    """
    return _apply_to_groups(data, lambda rows, _: function(rows), includes_keys=True)


def group_modify(
    data: pd.DataFrame, /, function: Callable[[pd.DataFrame, pd.DataFrame], Any]
) -> pd.DataFrame:
    """Replace the columns other than the keys in each group with a function's data frame.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    function : callable
        A function of the group's rows without the keys, and of the keys as one row.

    Returns
    -------
    pandas.DataFrame
        The keys and the results, with the grouping of `data`.
    """
    return _apply_to_groups(data, function, includes_keys=False)


def _apply_to_groups(
    data: pd.DataFrame, function: Callable[[pd.DataFrame, pd.DataFrame], Any], includes_keys: bool
) -> pd.DataFrame:
    if isinstance(data, RowwiseTibble):
        raise InputError("data must not come from rowwise.")
    if not is_grouped(data):
        return _validate_result(function(data, build_tibble({}, 1)))
    mask = DataMask(data)
    keys = dict(zip(mask.key_names, mask.partition.keys, strict=True))
    source, key_rows = ungroup(data), build_tibble(keys)
    source = source if includes_keys else source.drop(columns=mask.key_names)
    results = [
        _validate_result(
            function(take_rows(source, rows), key_rows[k : k + 1].reset_index(drop=True))
        )
        for k, rows in enumerate(mask.indices)
    ]
    if not mask.partition.indices:  # The evaluation only determined the columns.
        results = [results[0].iloc[:0]]
    columns = read_columns(stack_frames(results))
    if not includes_keys and (repeated := sorted(keys.keys() & columns.keys())):
        raise InputError(f"The result of function must not have the keys {repeated}.")
    group_numbers = np.repeat(np.arange(len(results)), list(map(len, results)))
    labels = take_table_rows(omit_columns(keys, columns), group_numbers)
    return copy_grouping(data, build_tibble(labels | columns))


def _validate_result(result: Any) -> pd.DataFrame:
    if not is_data_frame(result):
        raise InputError(f"function must return a data frame, not a {type(result).__name__}.")
    return result
