"""The verbs that take rows of each group by position or by rank."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Bools, Ints
from ..._rlang.grouping import compute_code_point_key
from ..._rlang.vector_tools import to_flag, to_number
from ._data_mask import DataMask, evaluate_argument
from ._groups import take_rows
from ._vector_types import recycle_vector, to_column_vector


def count_sliced_rows(sizes: Ints, n: Any, prop: Any, allows_excess: bool = False) -> Ints:
    """Return how many rows to take of groups with `sizes`. A negative `n` or `prop` omits rows."""
    if n is not None and prop is not None:
        raise InputError("Only one of n and prop may be given.")
    if prop is None:
        counts = np.full(len(sizes), to_number("n", 1 if n is None else n))
    else:
        counts = to_number("prop", prop) * sizes
    taken_counts = np.floor(counts if allows_excess else np.minimum(counts, sizes))
    return np.where(counts < 0, np.ceil(sizes + counts).clip(0), taken_counts).astype(np.int64)


def _list_positions(sizes: Ints) -> Ints:
    """Return the 0-based position of each row in its group, for consecutive groups of `sizes`."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def _rank_rows(mask: DataMask, order_by: Any, is_ascending: bool) -> tuple[Ints, Ints, Bools]:
    """Return the rows sorted within each group, their lowest 0-based ranks, and which are NA."""
    if isinstance(order_by, str):
        column = to_column_vector("order_by", mask.get_column(order_by))
        key = compute_code_point_key(column)[mask.grouped_rows]
    else:
        # The levels of a computed factor may differ between the groups.
        vectors = (to_column_vector("order_by", result) for result in mask.evaluate(order_by))
        pairs = zip(vectors, mask.sizes, strict=True)
        key = np.concatenate([compute_code_point_key(recycle_vector(*pair)) for pair in pairs])
    group_numbers = np.repeat(np.arange(len(mask.sizes)), mask.sizes)
    order = np.lexsort([key if is_ascending else -key, group_numbers])
    key, positions = key[order], _list_positions(mask.sizes)
    is_missing, indices = np.isnan(key), np.arange(len(key))
    is_tied = (positions > 0) & ((key == np.roll(key, 1)) | (is_missing & np.roll(is_missing, 1)))
    ranks = positions[np.maximum.accumulate(np.where(is_tied, 0, indices))]
    return mask.grouped_rows[order], ranks, is_missing


def _slice_extremes(
    data: pd.DataFrame,
    order_by: Any,
    is_ascending: bool,
    n: Any,
    prop: Any,
    by: Any,
    with_ties: bool,
    na_rm: bool,
) -> pd.DataFrame:
    mask = DataMask(data, by)
    rows, ranks, is_missing = _rank_rows(mask, order_by, is_ascending)
    ranks = ranks if to_flag("with_ties", with_ties) else _list_positions(mask.sizes)
    is_kept = ranks < np.repeat(count_sliced_rows(mask.sizes, n, prop), mask.sizes)
    return take_rows(data, rows[is_kept & ~(is_missing & to_flag("na_rm", na_rm))])


def _select_positions(values: list[Any], size: int) -> Ints:
    """Return the 0-based positions in a group of `size` that the arguments of `slice` choose."""
    vectors = [to_column_vector("positions", item).values for item in values]
    numbers = np.concatenate([np.zeros(0), *vectors])
    if not (numbers < 0).any():
        return numbers[(numbers > 0) & (numbers <= size)].astype(int) - 1
    if (numbers > 0).any():
        raise InputError(f"positions must not mix positive and negative numbers: {numbers}.")
    return np.flatnonzero(~np.isin(np.arange(1, size + 1), -numbers))


def slice(data: pd.DataFrame, /, *positions: Any, _by: Any = None) -> pd.DataFrame:
    """Take rows of each group by position.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    *positions : array-like or callable
        1-based positions, or negative ones to omit, or functions of a `Group` that return them.
        Zero, NA and positions beyond the group are ignored.
    _by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    mask = DataMask(data, _by)
    parts = [
        rows[_select_positions([evaluate_argument(group, item) for item in positions], len(rows))]
        for group, rows in zip(mask.groups, mask.indices, strict=True)
    ]
    return take_rows(data, np.concatenate(parts))


def slice_head(
    data: pd.DataFrame, /, *, n: Any = None, prop: Any = None, by: Any = None
) -> pd.DataFrame:
    """Take the first rows of each group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    n, prop : float, optional
        The number or the proportion of rows, or if negative of those to omit. The default is one.
    by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    mask = DataMask(data, by)
    stops = np.repeat(count_sliced_rows(mask.sizes, n, prop), mask.sizes)
    return take_rows(data, mask.grouped_rows[_list_positions(mask.sizes) < stops])


def slice_tail(
    data: pd.DataFrame, /, *, n: Any = None, prop: Any = None, by: Any = None
) -> pd.DataFrame:
    """Take the last rows of each group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    n, prop : float, optional
        The number or the proportion of rows, or if negative of those to omit. The default is one.
    by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    mask = DataMask(data, by)
    starts = np.repeat(mask.sizes - count_sliced_rows(mask.sizes, n, prop), mask.sizes)
    return take_rows(data, mask.grouped_rows[_list_positions(mask.sizes) >= starts])


def slice_min(
    data: pd.DataFrame,
    /,
    order_by: Any,
    *,
    n: Any = None,
    prop: Any = None,
    by: Any = None,
    with_ties: bool = True,
    na_rm: bool = False,
) -> pd.DataFrame:
    """Take the rows of each group with the smallest values, in that order.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    order_by : str or callable
        The values: a column's name, or a function of a `Group`.
    n, prop : float, optional
        The number or the proportion of rows, or if negative of those to omit. The default is one.
    by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.
    with_ties : bool, default=True
        Whether to add the rows that tie with the last one.
    na_rm : bool, default=False
        Whether to omit the rows with NA, which otherwise come last.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    return _slice_extremes(data, order_by, True, n, prop, by, with_ties, na_rm)


def slice_max(
    data: pd.DataFrame,
    /,
    order_by: Any,
    *,
    n: Any = None,
    prop: Any = None,
    by: Any = None,
    with_ties: bool = True,
    na_rm: bool = False,
) -> pd.DataFrame:
    """Take the rows of each group with the largest values, in that order.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    order_by : str or callable
        The values: a column's name, or a function of a `Group`.
    n, prop : float, optional
        The number or the proportion of rows, or if negative of those to omit. The default is one.
    by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.
    with_ties : bool, default=True
        Whether to add the rows that tie with the last one.
    na_rm : bool, default=False
        Whether to omit the rows with NA, which otherwise come last.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    return _slice_extremes(data, order_by, False, n, prop, by, with_ties, na_rm)


def top_n(data: pd.DataFrame, /, n: Any, wt: Any = None) -> pd.DataFrame:
    """Keep the rows of each group with the largest values, with all ties and without NA.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    n : float
        The number of rows. A negative number selects the smallest values.
    wt : str or callable, optional
        The values: a column's name, or a function of a `Group`. The default is the last column.

    Returns
    -------
    pandas.DataFrame
        The rows in their original order.
    """
    count, order_by = to_number("n", n), data.columns[-1] if wt is None else wt
    rows, ranks, is_missing = _rank_rows(DataMask(data), order_by, count <= 0)
    return take_rows(data, np.sort(rows[(ranks + 1 <= abs(count)) & ~is_missing]))
