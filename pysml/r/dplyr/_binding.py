"""The concatenation of data frames by rows and by columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import Tibble, is_data_frame, is_list, split_arguments, split_list
from ..base._components import split_components
from ..base._frame_parts import list_matrix_columns
from ._tables import (
    build_text_column,
    build_tibble,
    collect_columns,
    insert_columns,
    read_columns,
    rebuild_frame,
    recycle_columns,
    repair_names,
    stack_columns,
)
from ._vector_types import find_common_length, recycle_vector, to_column_vector


def bind_rows(*values: Any, _id: str | None = None, **named: Any) -> pd.DataFrame:
    """Concatenate data frames by rows, matching their columns by name.

    A column gets the common type of its parts, and NA where a data frame lacks it. Factors get
    the union of their levels.

    Parameters
    ----------
    *values : pandas.DataFrame, list, dict or pandas.Series
        Data frames, lists of them, dicts of columns, or named vectors that are one row each.
        None is skipped.
    _id : str, optional
        The name of a new first column with each data frame's name, or its number from 1.
    **named : object
        More data frames, with their names.

    Returns
    -------
    pandas.DataFrame
        The rows, with the class of the first data frame.
    """
    items, names = _flatten_lists(*split_arguments(values, named), keeps_records=True)
    if items and all(names) and not any(is_data_frame(v) or _is_named(v) for v in items):
        items, names = [dict(zip(names, items, strict=True))], [""]
    frames = [_convert_to_rows(item) for item in items]
    result = stack_frames(frames)
    if _id is None:
        return result
    labels = build_text_column(name or str(number) for number, name in enumerate(names, 1))
    sources = Atomic("character", np.repeat(labels.values, [len(frame) for frame in frames]))
    columns = read_columns(result)
    # As in R, the new column replaces the values of an existing one.
    columns = (
        columns | {_id: sources} if _id in columns else insert_columns(columns, 0, {_id: sources})
    )
    return rebuild_frame(result, columns, result.index)


def stack_frames(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate `frames`, and keep any row names that are strings."""
    row_counts = [len(frame) for frame in frames]
    columns = stack_columns([read_columns(frame) for frame in frames], row_counts)
    index: pd.Index = pd.RangeIndex(sum(row_counts))
    if any(frame.index.dtype.kind != "i" and len(frame) for frame in frames):
        labels = (str(k) * (f.index.dtype.kind != "i") for f in frames for k in f.index)
        index = pd.Index(repair_names(labels), dtype=object)
    return rebuild_frame(frames[0] if frames else Tibble(), columns, index)


def bind_cols(*values: Any, **named: Any) -> pd.DataFrame:
    """Concatenate data frames and vectors by columns, matching their rows by position.

    An empty or repeated name gets the suffix "..." and the column's number from 1.

    Parameters
    ----------
    *values : pandas.DataFrame, array-like, list or dict
        Data frames, matrices, vectors, or lists of them. One row is recycled, and None is skipped.
    **named : object
        More of them, by name.

    Returns
    -------
    pandas.DataFrame
        The columns, with the class of the first data frame, or else as a tibble.
    """
    items, names = _flatten_lists(*split_arguments(values, named), keeps_records=False)
    pairs = [
        pair for item, name in zip(items, names, strict=True) for pair in _list_columns(item, name)
    ]
    frames = [item for item in items if is_data_frame(item)]
    lengths = [*(len(column) for _, column in pairs), *map(len, frames)]
    row_count = find_common_length(lengths) if lengths else 0
    columns = (recycle_vector(column, row_count) for _, column in pairs)
    repaired = dict(zip(repair_names(name for name, _ in pairs), columns, strict=True))
    index: pd.Index = pd.RangeIndex(row_count)
    if labeled := [frame.index for frame in frames if frame.index.dtype.kind != "i"]:
        index = pd.Index(repair_names(np.resize(labeled[0], row_count)), dtype=object)
    return rebuild_frame(frames[0] if frames else Tibble(), repaired, index)


def _flatten_lists(
    values: list[Any], names: list[str], keeps_records: bool
) -> tuple[list[Any], list[str]]:
    """Replace each list with its components. A record is a list of vectors with names."""
    pairs: list[tuple[Any, str]] = []
    for value, name in zip(values, names, strict=True):
        components, labels = split_list(value) if is_list(value) else ([value], [name])
        is_record = is_list(value) and labels and all(labels) and len(values) > 1
        if keeps_records and is_record and not any(map(is_data_frame, components)):
            components, labels = [value], [name]
        pairs += zip(components, labels or [""] * len(components), strict=True)
    pairs = [pair for pair in pairs if pair[0] is not None]
    return [value for value, _ in pairs], [name for _, name in pairs]


def _is_named(value: Any) -> bool:
    return bool(split_list(value)[1]) if is_list(value) else to_atomic(value).names is not None


def _convert_to_rows(value: Any) -> pd.DataFrame:
    if is_data_frame(value):
        return value
    components, names = split_components(value)
    if components and not (names and all(names)):
        raise InputError("Each argument must be a data frame, or a vector or list with names.")
    pairs = zip(names or (), components, strict=True)
    columns = collect_columns(
        (name, to_column_vector(name, v)) for name, v in pairs if v is not None
    )
    return build_tibble(recycle_columns(columns))


def _list_columns(value: Any, name: str) -> list[tuple[str, Atomic]]:
    """Return the columns of one argument of `bind_cols`, with their names."""
    if is_data_frame(value):
        return [(str(label), to_atomic(column.array)) for label, column in value.items()]
    array = to_atomic(value)
    if array.dim is None or len(array.dim) != 2:
        return [(name, to_column_vector(name or "An argument", value))]
    axis = array.axes[1] if array.axes else None
    labels = [""] * array.dim[1] if axis is None else format_names(axis)
    return list(zip(labels, list_matrix_columns(array), strict=True))
