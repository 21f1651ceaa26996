"""Assignment to the cells, rows and columns of data frames."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import (
    Atomic,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    Tibble,
    is_data_frame,
    is_list,
    split_list,
)
from ..._rlang.names import deduplicate_names
from ._components import build_frame, pad_values, recycle_values, split_components
from ._subscripts import NA_INDEX, Selection, resolve_subscript
from ._vector_replacement import assign_elements


def replace_in_frame(frame: pd.DataFrame, subscripts: Sequence[Any], value: Any) -> pd.DataFrame:
    """Return `frame` after R's `frame[subscripts] <- value`."""
    if len(subscripts) > 2:
        raise InputError(f"A data frame takes 1 or 2 subscripts, but received {len(subscripts)}.")
    if len(subscripts) == 1 and getattr(subscripts[0], "ndim", 1) == 2:
        return _replace_cells(frame, to_atomic(subscripts[0]), to_atomic(value))
    columns, names = split_components(frame)[0], list(map(str, frame.columns))
    chosen = resolve_subscript(subscripts[-1], len(columns), names)
    rows = None
    if len(subscripts) == 2 and subscripts[0] is not ...:
        rows = resolve_subscript(subscripts[0], len(frame), frame.index)
    if (chosen.indices == NA_INDEX).any() or (rows and (rows.indices == NA_INDEX).any()):
        raise InputError("A subscript in an assignment to a data frame cannot have NA.")
    if value is None and rows is None:
        return frame.take(np.setdiff1d(np.arange(len(columns)), chosen.indices), axis=1)
    new_indices = range(len(columns), chosen.length)
    if not set(new_indices) <= set(chosen.indices.tolist()):
        raise InputError("The new columns would leave a gap after the existing columns.")
    if len(set(chosen.indices.tolist())) < len(chosen.indices):
        raise InputError("A subscript in an assignment to a data frame has duplicate columns.")
    if len(chosen.indices) == 0:
        return frame.copy()
    parts = _split_value(value, len(rows.indices) if rows else len(frame), len(chosen.indices))
    value_names = split_list(value)[1] if is_list(value) or is_data_frame(value) else None
    name_prefix = "..." if isinstance(frame, Tibble) else "V"
    default_names = {
        index: value_names[number % len(value_names)]
        if value_names
        else f"{name_prefix}{index + 1}"
        for number, index in enumerate(chosen.indices.tolist())
    }
    names += chosen.new_names or [default_names[index] for index in new_indices]
    columns += [None] * len(new_indices)
    row_names = _extend_row_names(frame, rows) if rows else frame.index
    if len(row_names) > len(frame):
        for index in set(range(len(columns))) - set(chosen.indices.tolist()):
            columns[index] = _pad_column(columns[index], len(row_names))
    for index, part in zip(chosen.indices, parts, strict=True):
        if rows is None:
            columns[index] = part.to_python()
            continue
        if len(rows.indices) == 0 and columns[index] is not None:
            continue
        target = (
            replace(part, values=part.values[:0])
            if columns[index] is None
            else to_atomic(columns[index])
        )
        if isinstance(frame, Tibble):
            target, part = _cast_for_tibble(target, part)
        columns[index] = assign_elements(
            target, Selection(rows.indices, len(row_names)), part
        ).to_python()
    names = deduplicate_names(names) if new_indices else names
    return build_frame(columns, names, row_names, isinstance(frame, Tibble))


def replace_column(frame: pd.DataFrame, selection: Selection, value: Any) -> pd.DataFrame:
    """Return `frame` after R's `frame[[j]] <- value`, where `selection` is the resolved `j`."""
    index, column_count = int(selection.indices[0]), frame.shape[1]
    if index < 0 or (index > column_count and value is not None):
        raise InputError(f"A data frame of {column_count} columns cannot get a column {index + 1}.")
    if value is None:
        return frame.take(np.flatnonzero(np.arange(column_count) != index), axis=1)
    if is_data_frame(value) or math.prod(getattr(value, "shape", ())[1:]) != 1:
        raise InputError("A column of a data frame cannot be a matrix or a data frame.")
    vector = None if is_list(value) else to_atomic(value).drop_attributes()
    length = len(value if vector is None else vector)
    is_tibble = isinstance(frame, Tibble)
    if (
        length != len(frame)
        and not (is_tibble and length == 1)
        and (is_tibble or not 0 < length < len(frame) or len(frame) % length)
    ):
        raise InputError(f"The replacement has {length} rows, but the data frame has {len(frame)}.")
    if vector is None:
        column = split_list(value)[0] * (len(frame) // max(length, 1))
    else:
        column = replace(vector, values=recycle_values(vector.values, len(frame))).to_python()
    series = build_frame([column], [""], frame.index).iloc[:, 0]
    result = frame.copy()
    if index < column_count:
        result.isetitem(index, series)
    else:
        result.insert(
            index, (*selection.new_names, f"V{index + 1}")[0], series, allow_duplicates=True
        )
    return result


def _split_value(value: Any, row_count: int, column_count: int) -> list[Atomic]:
    """Return the `row_count` new values for each of `column_count` columns."""
    if is_list(value) or is_data_frame(value):
        parts = [to_atomic(part).drop_attributes() for part in split_components(value)[0]]
        if not parts or any(
            len(part) == 0 or (len(part) < row_count and row_count % len(part))
            for part in parts
            if row_count
        ):
            raise InputError(
                f"The replacement's components cannot be recycled to {row_count} rows."
            )
        parts = [replace(part, values=recycle_values(part.values, row_count)) for part in parts]
        return [parts[index % len(parts)] for index in range(column_count)]
    vector, size = to_atomic(value).drop_attributes(), row_count * column_count
    is_recyclable = len(vector) and (
        size % len(vector) == 0 or (len(vector) > size and column_count > 1)
    )
    if size and not is_recyclable:
        raise InputError(f"The replacement has {len(vector)} values, but the selection has {size}.")
    if vector.type == "factor" and column_count > 1:
        vector = vector.coerce("character")
    values = recycle_values(vector.values, size).reshape(column_count, row_count)
    return [replace(vector, values=column) for column in values]


def _cast_for_tibble(column: Atomic, value: Atomic) -> tuple[Atomic, Atomic]:
    """Convert `value` to the type of `column`, which an assignment to a tibble's rows keeps."""
    if column.type == "integer" and value.type == "double" and not (value.values % 1 > 0).any():
        return column, value.coerce("integer")
    return column, value


def _pad_column(column: Any, length: int) -> Any:
    if is_list(column):
        return column + [None] * (length - len(column))
    vector = to_atomic(column)
    return replace(vector, values=pad_values(vector.values, length)).to_python()


def _extend_row_names(frame: pd.DataFrame, rows: Selection) -> pd.Index:
    if rows.length == len(frame):
        return frame.index
    numbers = pd.RangeIndex(len(frame), rows.length)
    if not rows.new_names and (frame.index.dtype.kind == "i" or len(frame) == 0):
        index = frame.index.append(numbers) if len(frame) else numbers
        if index.is_unique:
            return index
    return pd.Index(
        deduplicate_names([*format_names(frame.index), *(rows.new_names or format_names(numbers))])
    )


def _replace_cells(frame: pd.DataFrame, subscript: Atomic, value: Atomic) -> pd.DataFrame:
    if subscript.type != "logical" or subscript.dim != frame.shape:
        raise InputError(
            "A matrix subscript in an assignment must be logical, in the data frame's shape."
        )
    mask = (subscript.values == 1).reshape(frame.shape[::-1])
    count = int(mask.sum())
    if count and (len(value) == 0 or count % len(value)):
        raise InputError(f"The replacement has {len(value)} values, but the selection has {count}.")
    parts = np.split(recycle_values(value.values, count), np.cumsum(mask.sum(axis=1)))
    columns, names = split_components(frame)
    for index in np.flatnonzero(mask.any(axis=1)):
        column, part = to_atomic(columns[index]), replace(value, values=parts[index])
        if isinstance(frame, Tibble):
            column, part = _cast_for_tibble(column, part)
        columns[index] = assign_elements(
            column, Selection(np.flatnonzero(mask[index]), len(frame)), part
        ).to_python()
    return build_frame(columns, names or [], frame.index, isinstance(frame, Tibble))
