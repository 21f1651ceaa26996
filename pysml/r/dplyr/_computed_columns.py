"""The verbs that compute columns from each group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import (
    RowwiseTibble,
    Tibble,
    is_data_frame,
    split_arguments,
)
from ..._rlang.grouping import is_grouped
from ..base._frame_parts import build_frame
from ._columns import relocate, select
from ._data_mask import DataMask
from ._groups import group_vars, set_groups, sort_rowwise_keys
from ._vector_types import combine_vectors, to_column_vector, validate_length


def _iterate_results(
    mask: DataMask, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> Iterator[tuple[str, list[Any]]]:
    """Yield each column's values by group. An unnamed argument gives a table of columns."""
    for expression, name in zip(*split_arguments(arguments, keywords), strict=True):
        results = mask.evaluate(expression)
        if name:
            yield name, results
            continue
        if not all(is_data_frame(result) or isinstance(result, Mapping) for result in results):
            raise InputError("An argument without a name must give a data frame or a dict.")
        for column in list(results[0]):
            yield column, [result[column] for result in results]


def collect_results(name: str, results: Sequence[Any]) -> tuple[Atomic, Ints]:
    """Return the concatenated results of all groups, and the length of each."""
    types = set(map(type, results))
    if types <= {np.float64, np.int64, np.bool_, float, bool}:
        return to_atomic(np.array(results)), np.ones(len(results), np.int64)
    if types == {str}:
        return to_atomic(np.array(results, object)), np.ones(len(results), np.int64)
    # numpy promotes logical values, integers and doubles as R does.
    if types == {np.ndarray} and all(r.ndim == 1 and r.dtype.kind in "bif" for r in results):
        return to_atomic(np.concatenate(results)), np.fromiter(map(len, results), np.int64)
    vectors = [to_column_vector(name, result) for result in results]
    return combine_vectors(vectors, name), np.fromiter(map(len, vectors), np.int64)


def _recycle_results(name: str, column: Atomic, lengths: Ints, sizes: Ints) -> Atomic:
    """Repeat each group's single value to that group's size."""
    for index in np.flatnonzero((lengths != 1) & (lengths != sizes))[:1]:
        validate_length(name, lengths[index], sizes[index])
    counts = np.repeat(np.where(lengths == 1, sizes, 1), lengths)
    return replace(column, values=np.repeat(column.values, counts))


def compute_column(mask: DataMask, name: str, results: Sequence[Any]) -> Atomic:
    """Return the column that has each group's result in that group's rows."""
    column = _recycle_results(name, *collect_results(name, results), mask.sizes)
    values = np.empty_like(column.values)
    values[mask.grouped_rows] = column.values
    return replace(column, values=values)


def assign_columns(
    mask: DataMask, expressions: Sequence[Any], columns: Mapping[str, Any]
) -> list[str]:
    """Add the columns to `mask`, and return their names."""
    names = []
    for name, results in _iterate_results(mask, expressions, columns):
        is_removed = all(result is None for result in results)
        mask.set_column(
            name, None if is_removed else compute_column(mask, name, results).to_python()
        )
        names.append(name)
    return [name for name in dict.fromkeys(names) if name in mask.frame.columns]


def mutate(
    data: pd.DataFrame,
    /,
    *expressions: Any,
    _by: Any = None,
    _keep: str = "all",
    _before: Any = None,
    _after: Any = None,
    **columns: Any,
) -> pd.DataFrame:
    """Add, replace or remove columns, one after the other and within each group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    *expressions : base.Named or callable
        Named columns as below, or functions of a `Group` that return a dict of columns.
    _by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.
    _keep : {"all", "used", "unused", "none"}, default="all"
        Which columns to keep besides the keys and the assigned ones. "used" are those that a
        function reads.
    _before, _after : str, int, list or Selector, optional
        The columns that follow or precede the new ones, which otherwise come last.
    **columns : object
        Each a value, or a function of a `Group`. A single value is repeated, and None removes
        the column.

    Returns
    -------
    pandas.DataFrame
        A copy with the same rows, class and grouping.
    """
    kept = match_option("_keep", _keep, ("all", "used", "unused", "none"))
    mask = DataMask(data, _by)
    names, result = assign_columns(mask, expressions, columns), sort_rowwise_keys(mask.frame)
    if _before is not None or _after is not None:
        added = [name for name in names if name not in data.columns]
        result = relocate(result, added, _before=_before, _after=_after)
    if kept == "all":
        return result
    is_used = result.columns.isin(mask.used_names)
    is_kept = {"used": is_used, "unused": ~is_used, "none": False}[kept]
    return result.loc[:, result.columns.isin([*mask.key_names, *names]) | is_kept]


def transmute(data: pd.DataFrame, /, *expressions: Any, **columns: Any) -> pd.DataFrame:
    """Compute columns as `mutate` does, and keep only those and the keys of the grouping.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    *expressions : base.Named or callable
        Named columns, or functions of a `Group` that return a dict of columns.
    **columns : object
        Each a value, or a function of a `Group`.

    Returns
    -------
    pandas.DataFrame
        The keys, and then the columns in the order of the arguments.
    """
    mask = DataMask(data)
    names = assign_columns(mask, expressions, columns)
    return select(mask.frame, names)


def _build_summary(
    mask: DataMask, results: Iterator[tuple[str, list[Any]]], has_one_row: bool
) -> pd.DataFrame:
    summaries: dict[str, tuple[Atomic, Ints]] = {}
    for name, values in results:
        if any(value is not None for value in values):
            column, lengths = summaries[name] = collect_results(name, values)
            mask.set_summary(name, column.to_python(), lengths)
    sizes = np.ones(len(mask.indices), np.int64)
    for _, lengths in () if has_one_row else summaries.values():
        sizes = np.where(sizes == 1, lengths, sizes)
    columns = {name: _recycle_results(name, *pair, sizes) for name, pair in summaries.items()}
    if not mask.partition.indices:  # The evaluation only determined the types.
        sizes = sizes[:0]
        columns = {name: replace(item, values=item.values[:0]) for name, item in columns.items()}
    keys = zip(mask.key_names, mask.partition.keys, strict=True)
    columns = {
        name: replace(key, values=np.repeat(key.values, sizes)) for name, key in keys
    } | columns
    frame = build_frame(list(columns.values()), list(columns), pd.RangeIndex(sizes.sum()))
    return Tibble(frame) if isinstance(mask.frame, Tibble) else frame


def summarise(
    data: pd.DataFrame,
    /,
    *expressions: Any,
    _by: Any = None,
    _groups: str = "drop_last",
    **columns: Any,
) -> pd.DataFrame:
    """Reduce each group to one row.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    *expressions : base.Named or callable
        Named columns as below, or functions of a `Group` that return a dict of columns.
    _by : str, list or Selector, optional
        The keys of the groups, for ungrouped data. They keep the order of their first rows.
    _groups : {"drop_last", "drop", "keep"}, default="drop_last"
        Which of the keys of grouped data also group the result. After `rowwise`, the default
        keeps all.
    **columns : object
        Each a single value, or a function of a `Group` that returns one. It sees the earlier ones.

    Returns
    -------
    pandas.DataFrame
        The keys and the new columns.
    """
    _groups = match_option("_groups", _groups, ("drop_last", "drop", "keep"))
    mask = DataMask(data, _by)
    summary = _build_summary(mask, _iterate_results(mask, expressions, columns), True)
    if not is_grouped(data):
        return summary
    names = group_vars(data)
    outer_names = names if isinstance(data, RowwiseTibble) else names[:-1]
    kept_names = {"drop_last": outer_names, "drop": [], "keep": names}[_groups]
    return set_groups(summary, kept_names, data.keeps_empty_groups)


def reframe(
    data: pd.DataFrame, /, *expressions: Any, _by: Any = None, **columns: Any
) -> pd.DataFrame:
    """Compute any number of rows from each group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    *expressions : base.Named or callable
        Named columns as below, or functions of a `Group` that return a dict of columns.
    _by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.
    **columns : object
        Each a vector, or a function of a `Group` that returns one.

    Returns
    -------
    pandas.DataFrame
        The keys and the new columns, without a grouping.
    """
    mask = DataMask(data, _by)
    return _build_summary(mask, _iterate_results(mask, expressions, columns), False)
