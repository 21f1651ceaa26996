"""All combinations of values, and the completion of a data frame with them."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.containers import Named, is_data_frame, split_arguments
from ..._rlang.grouping import is_grouped, partition_groups
from ..dplyr._binding import stack_frames
from ..dplyr._groups import copy_grouping, group_vars
from ..dplyr._joins import full_join
from ..dplyr._tables import (
    Columns,
    build_tibble,
    collect_columns,
    count_rows,
    encode_collated_rows,
    get_column,
    omit_columns,
    read_columns,
    take_table_rows,
)
from ..tibble._construction import convert_argument
from ._arguments import end_rowwise
from ._missing_values import replace_missing


def expand_grid(*values: Any, **named: Any) -> pd.DataFrame:
    """Build all combinations of elements and rows. The last argument varies fastest.

    Parameters
    ----------
    *values : pandas.DataFrame or base.Named
        Data frames, whose rows stay together, and vectors with their names.
    **named : array-like
        Vectors by name.

    Returns
    -------
    base.Tibble
        The combinations.
    """
    return _cross_tables(_convert_arguments(values, named))


def crossing(*values: Any, **named: Any) -> pd.DataFrame:
    """Build all combinations of distinct elements and rows, sorted. A factor gives all its levels.

    Parameters
    ----------
    *values : pandas.DataFrame or base.Named
        Data frames, whose rows stay together, and vectors with their names.
    **named : array-like
        Vectors by name.

    Returns
    -------
    base.Tibble
        The combinations.
    """
    items, names = split_arguments(values, named)
    tables = [
        _list_distinct_rows(convert_argument(item, name), not is_data_frame(item))
        for item, name in zip(items, names, strict=True)
        if item is not None
    ]
    return _cross_tables(tables)


def expand(data: pd.DataFrame, /, *cols: Any, **named: Any) -> pd.DataFrame:
    """Build the `crossing` of columns, in each group.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *cols : str, list of str or base.Named
        The columns. A list is R's `nesting`: only its combinations in `data` count.
    **named : array-like or callable
        The values of further columns. A callable receives the rows of the group.

    Returns
    -------
    base.Tibble
        The grouping columns and the combinations.
    """
    data = end_rowwise(data)
    parts = [
        _cross_tables([key, read_columns(_expand_group(rows, cols, named))])
        for key, rows in _split_groups(data)
    ]
    return copy_grouping(data, stack_frames(parts))


def complete(
    data: pd.DataFrame, /, *cols: Any, fill: Any = None, explicit: bool = True, **named: Any
) -> pd.DataFrame:
    """Add a row for each combination from `expand` that `data` lacks.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    *cols : str, list of str or base.Named
        The columns, as for `expand`.
    fill : dict, optional
        The replacement of missing values for each listed column.
    explicit : bool, default=True
        Whether `fill` also replaces the missing values that `data` has.
    **named : array-like or callable
        The values of further columns, as for `expand`.

    Returns
    -------
    base.Tibble
        The rows in the order of the combinations, and then any other rows of `data`.
    """
    data = end_rowwise(data)
    parts = []
    for key, rows in _split_groups(data):
        grid = _expand_group(rows, cols, named)
        marker = "_" * (1 + max(map(len, [*rows, *grid])))  # A name that no column has.
        others = build_tibble(omit_columns(read_columns(rows), key)).assign(**{marker: True})
        columns = read_columns(full_join(grid, others, list(grid)))
        is_eligible = columns.pop(marker).find_missing() | explicit
        for name in columns.keys() & (fill or {}).keys():
            columns[name] = replace_missing(columns[name], fill[name], name, is_eligible)
        parts.append(_cross_tables([key, columns]))
    return copy_grouping(data, stack_frames(parts))


def _convert_arguments(values: Any, named: dict[str, Any]) -> list[Columns]:
    pairs = zip(*split_arguments(values, named), strict=True)
    return [convert_argument(item, name) for item, name in pairs if item is not None]


def _cross_tables(tables: list[Columns]) -> pd.DataFrame:
    tables = [table for table in tables if table]
    shape = [count_rows(table) for table in tables]
    if (row_count := math.prod(shape)) >= 2**31:
        raise InputError(f"There are {row_count} combinations, which is more than 2**31 - 1.")
    indices = np.indices(shape).reshape(len(shape), row_count)
    parts = (take_table_rows(table, rows) for table, rows in zip(tables, indices, strict=True))
    return build_tibble(collect_columns(p for part in parts for p in part.items()), row_count)


def _list_distinct_rows(table: Columns, adds_levels: bool) -> Columns:
    for name, column in table.items():
        if adds_levels and column.type == "factor":
            codes = np.arange(1.0, len(column.levels) + 1)
            table[name] = replace(column, values=np.append(column.values, codes))
    return take_table_rows(table, encode_collated_rows(table, count_rows(table))[1])


def _split_groups(data: pd.DataFrame) -> list[tuple[Columns, pd.DataFrame]]:
    """Return the key and the rows of each group in order. Without groups, the key is empty."""
    columns = read_columns(data)
    keys = {name: columns[name] for name in group_vars(data)}
    if not (is_grouped(data) and (partition := partition_groups(data)).indices):
        return [(keys, build_tibble(columns, len(data)))]
    keys = dict(zip(keys, partition.keys, strict=True))
    return [
        (take_table_rows(keys, np.array([k])), build_tibble(take_table_rows(columns, rows)))
        for k, rows in enumerate(partition.indices)
    ]


def _expand_group(rows: pd.DataFrame, cols: Any, named: dict[str, Any]) -> pd.DataFrame:
    columns, arguments = read_columns(rows), list[Any]()
    for value, name in zip(*split_arguments(cols, named), strict=True):
        if name:
            arguments.append(Named(name, value(rows) if callable(value) else value))
        elif isinstance(value, str):
            arguments.append(Named(value, get_column(columns, value).to_python()))
        else:
            arguments.append(build_tibble({item: get_column(columns, item) for item in value}))
    return crossing(*arguments)
