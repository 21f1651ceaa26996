"""Conversion from long to wide format."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.grouping import encode_rows, list_group_indices
from ..dplyr._groups import copy_grouping
from ..dplyr._selectors import list_columns
from ..dplyr._tables import (
    build_tibble,
    collect_columns,
    convert_like,
    encode_collated_rows,
    omit_columns,
    read_columns,
    rebuild_frame,
    take_table_rows,
    take_values,
)
from ..dplyr._vector_types import combine_vectors
from ._arguments import end_rowwise, infer_type, select_name


def pivot_wider(
    data: pd.DataFrame,
    *,
    id_cols: Any = None,
    names_from: Any = "name",
    values_from: Any = "value",
    names_prefix: str = "",
    names_sep: str = "_",
    names_sort: bool = False,
    values_fill: Any = None,
    values_fn: Callable[[Any], Any] | None = None,
) -> pd.DataFrame:
    """Spread columns of values into one column for each name, in order of appearance.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    id_cols : str, sequence of str or selector, optional
        The columns that identify a row of the result. The default is all the others.
    names_from : str, sequence of str or selector, default="name"
        The columns with the new names.
    values_from : str, sequence of str or selector, default="value"
        The columns with the values. If there are several, their names start the new names.
    names_prefix : str, default=""
        A prefix for the new names.
    names_sep : str, default="_"
        The separator between the parts of a name.
    names_sort : bool, default=False
        Whether to sort the new columns.
    values_fill : scalar or dict, optional
        The value of a cell without a row in `data`, or such a value for each of `values_from`.
    values_fn : callable, optional
        A function that reduces the values of a cell to one. Without it, a cell with several
        values is an error, where R returns columns of lists.

    Returns
    -------
    base.Tibble
        The identifiers and the new columns.
    """
    data = end_rowwise(data)
    columns = read_columns(data)
    key_names, value_names = list_columns(data, names_from), list_columns(data, values_from)
    if not (key_names and value_names):
        raise InputError("names_from and values_from must each select at least one column.")
    identifiers = omit_columns(columns, [*key_names, *value_names])
    if id_cols is not None:
        identifiers = {
            name: columns[name] for name in list_columns(data[list(identifiers)], id_cols)
        }
    keys = {name: columns[name] for name in key_names}
    row_codes, first_rows = encode_rows(identifiers.values(), len(data))
    key_codes, first_keys = encode_rows(keys.values(), len(data))
    if names_sort:
        key_codes, first_keys = encode_collated_rows(keys, len(data))
    labels = [_format_labels(key, "NA") for key in take_table_rows(keys, first_keys).values()]
    names = [names_prefix + names_sep.join(parts) for parts in zip(*labels, strict=True)]
    cells = key_codes * len(first_rows) + row_codes
    pairs = list(take_table_rows(identifiers, first_rows).items())
    for value_name in value_names:
        values, value_cells = _reduce_cells(columns[value_name], cells, values_fn, value_name)
        fill = values_fill.get(value_name) if isinstance(values_fill, Mapping) else values_fill
        if fill is not None:
            values = combine_vectors([values, convert_like(fill, values, value_name)], value_name)
        padding_index = -1 if fill is None else len(value_cells)
        new_columns = _arrange_cells(
            values, value_cells, len(names), len(first_rows), padding_index
        )
        prefix = value_name + names_sep if len(value_names) > 1 else ""
        pairs += zip((prefix + name for name in names), new_columns, strict=True)
    return copy_grouping(data, build_tibble(collect_columns(pairs), len(first_rows)))


def spread(
    data: pd.DataFrame,
    key: Any,
    value: Any,
    fill: Any = None,
    convert: bool = False,
    sep: str | None = None,
) -> pd.DataFrame:
    """Spread a column of values into one column for each key, and sort the rows and columns.

    Parameters
    ----------
    data : pandas.DataFrame
        The data. Its other columns identify a row of the result.
    key, value : str or selector
        The columns with the new names and with the values.
    fill : scalar, optional
        The replacement of absent and missing values.
    convert : bool, default=False
        Whether to convert each new column to numbers or logical values if possible.
    sep : str, optional
        If given, each new name starts with the name of `key` and this separator.

    Returns
    -------
    pandas.DataFrame
        The identifiers and the new columns, with the class of `data`.
    """
    data = end_rowwise(data)
    columns = read_columns(data)
    key, value = select_name(data, key, "key"), select_name(data, value, "value")
    identifiers = omit_columns(columns, [key, value])
    row_codes, first_rows = encode_collated_rows(identifiers, len(data))
    key_codes, first_keys = encode_collated_rows({key: columns[key]}, len(data))
    names = _format_labels(take_values(columns[key], first_keys), "<NA>" if sep is None else "NA")
    names = names if sep is None else [key + sep + name for name in names]
    values, cells = _reduce_cells(
        columns[value], key_codes * len(first_rows) + row_codes, None, value
    )
    new_columns = list(_arrange_cells(values, cells, len(names), len(first_rows), -1))
    if fill is not None and not to_atomic(fill).find_missing().all():
        new_columns = [_fill_missing(column, fill, value) for column in new_columns]
    new_columns = list(map(infer_type, new_columns)) if convert else new_columns
    pairs = take_table_rows(identifiers, first_rows).items()
    result = collect_columns([*pairs, *zip(names, new_columns, strict=True)])
    return rebuild_frame(data, result, pd.RangeIndex(len(first_rows)))


def _fill_missing(column: Atomic, fill: Any, name: str) -> Atomic:
    """Assign as R's `[<-` does, which widens the type even if no value is missing."""
    filler = convert_like(fill, column, name) if column.type == "factor" else to_atomic(fill)
    if "character" in (column.type, filler.type):
        column, filler = column.coerce("character"), filler.coerce("character")
    indices = np.where(column.find_missing(), len(column), np.arange(len(column)))
    return take_values(combine_vectors([column, filler], name), indices)


def _format_labels(column: Atomic, missing_label: str) -> list[str]:
    return [missing_label if text is None else text for text in column.coerce("character").values]


def _reduce_cells(
    values: Atomic, cells: Ints, function: Callable[[Any], Any] | None, name: str
) -> tuple[Atomic, Ints]:
    """Return one value for each distinct cell, and those cells."""
    codes, distinct_cells = pd.factorize(cells)
    if function is None:
        if len(distinct_cells) < len(cells):
            rows = np.flatnonzero(codes == np.argmax(np.bincount(codes) > 1))[:2] + 1
            raise InputError(f"Rows {rows[0]} and {rows[1]} have values of {name!r} for one cell.")
        return values, cells
    groups = list_group_indices(codes, len(distinct_cells))
    parts = (replace(values, values=values.values[indices]).to_python() for indices in groups)
    results = [to_atomic(function(part)) for part in parts]
    if any(len(result) != 1 for result in results):
        raise InputError(f"values_fn must return one value for each cell of {name!r}.")
    return combine_vectors(results, name), distinct_cells


def _arrange_cells(
    values: Atomic, cells: Ints, column_count: int, row_count: int, padding_index: int
) -> Iterator[Atomic]:
    """Yield the columns of the table with `values` at the column-major indices `cells`."""
    indices = np.full(column_count * row_count, padding_index)
    indices[cells] = np.arange(len(cells))
    for column in take_values(values, indices).values.reshape(column_count, row_count):
        yield replace(values, values=column)
