"""Concatenation and replacement of the rows of data frames."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import Tibble, is_data_frame, is_list, split_list
from ..._rlang.names import deduplicate_names
from ._array_parts import (
    build_axis,
    concatenate_elements,
    convert_to_basic_type,
    recycle_elements,
    take_elements,
)
from ._factor_codes import encode_factor, set_levels
from ._frame_parts import build_frame, list_column_names, list_columns
from ._frames import as_data_frame


def bind_frame_rows(values: list[Any], tags: list[str], encodes_strings: bool) -> pd.DataFrame:
    """Concatenate data frames, matrices, lists and vectors, as R's `rbind` does for data frames."""
    parts = [
        (
            tag,
            as_data_frame(value, stringsAsFactors=encodes_strings) if _is_matrix(value) else value,
        )
        for tag, value in zip(tags, values, strict=True)
    ]
    frames = [part for _, part in parts if is_data_frame(part)]
    parts = [(tag, part) for tag, part in parts if _has_cells(part)]
    if not parts:
        return next((frame for frame in frames if frame.shape[1]), frames[0]).copy()
    template = next((part for _, part in parts if is_data_frame(part)), None)
    if template is None:
        # R discards a data frame without rows, and takes the names from the first list.
        if not is_list(parts[0][1]):
            raise InputError("A vector cannot be bound to a data frame that has no rows.")
        template = as_data_frame(parts[0][1], stringsAsFactors=encodes_strings)
    names = list_column_names(template)
    blocks = [_match_columns(part, names) for _, part in parts]
    is_frame = [is_data_frame(part) for _, part in parts]
    columns = [
        concatenate_column(prototype, pieces, is_frame)
        for prototype, pieces in zip(list_columns(template), zip(*blocks, strict=True), strict=True)
    ]
    index = _combine_row_names(parts, [len(block[0]) for block in blocks])
    frame = build_frame(columns, names, index)
    return Tibble(frame.reset_index(drop=True)) if isinstance(template, Tibble) else frame


def _is_matrix(value: Any) -> bool:
    return getattr(value, "ndim", 0) == 2 and not is_data_frame(value)


def _has_cells(part: Any) -> bool:
    if is_data_frame(part):
        return part.size > 0
    return any(map(len, map(to_atomic, split_list(part)[0][:1] if is_list(part) else [part])))


def _match_columns(part: Any, names: list[str]) -> list[Atomic]:
    """Return the values of `part` for each of the columns `names`."""
    if is_data_frame(part):
        columns, labels = list_columns(part), list_column_names(part)
    elif is_list(part):
        components, list_names = split_list(part)
        columns, labels = [to_atomic(item) for item in components], list_names or names
        if len({len(column) for column in columns}) > 1:
            raise InputError("The components of a list of rows must have equal lengths.")
    else:
        row = recycle_elements(to_atomic(part), len(names))
        return [take_elements(row, np.array([index])) for index in range(len(names))]
    if len(columns) != len(names) or sorted(labels) != sorted(names):
        raise InputError(f"Cannot bind {len(columns)} columns named {labels} to {names}.")
    column_by_name = dict(zip(deduplicate_names(labels), columns, strict=True))
    return [column_by_name[name] for name in deduplicate_names(names)]


def concatenate_column(
    prototype: Atomic, pieces: Sequence[Atomic], adds_levels: Sequence[bool]
) -> Atomic:
    """Concatenate `pieces` into a column that has the class of `prototype`.

    The factors and strings among the pieces marked by `adds_levels` extend the levels of a factor.
    """
    if prototype.type == "factor":
        levels, is_ordered = list(prototype.levels), prototype.is_ordered
        for piece in itertools.compress(pieces, adds_levels):
            if piece.type == "factor":
                levels, is_ordered = levels + list(piece.levels), is_ordered and piece.is_ordered
            elif piece.type == "character":
                levels += piece.values[~piece.find_missing()].tolist()
        levels = list(dict.fromkeys(levels))
        codes = [set_levels(encode_factor(piece), levels).values for piece in pieces]
        return Atomic("factor", np.concatenate(codes), levels=tuple(levels), is_ordered=is_ordered)
    if prototype.type == "Date":
        if any(piece.type in ("character", "factor") for piece in pieces):
            raise InputError("Strings cannot be bound to a column of dates.")
        return replace(concatenate_elements(pieces), type="Date")
    # Each assignment promotes the column, so that TRUE becomes "1" if a number precedes a string.
    vectors = [
        convert_to_basic_type(piece) for piece in (take_elements(prototype, np.arange(0)), *pieces)
    ]
    first_text = next((k for k, v in enumerate(vectors) if v.type == "character"), len(vectors))
    return concatenate_elements([concatenate_elements(vectors[:first_text]), *vectors[first_text:]])


def _combine_row_names(parts: list[tuple[str, Any]], row_counts: list[int]) -> pd.Index | None:
    indexes: list[pd.Index] = []
    offset, is_automatic = 0, True
    for (tag, part), row_count in zip(parts, row_counts, strict=True):
        numbers = pd.RangeIndex(row_count)
        index = part.index if is_data_frame(part) else numbers
        if tag:
            labels = [f"{tag}.{label}" for label in format_names(index)]
            index = build_axis(labels if row_count > 1 else [tag])
        if is_data_frame(part) or is_list(part):
            # Row numbers continue those of the previous parts until a part has other row names.
            is_automatic = is_automatic and index.dtype.kind == "i" and index.equals(numbers)
            indexes.append(numbers + offset if is_automatic else index)
        else:  # The tag of a vector is discarded if all other row names are automatic.
            indexes.append(index if tag else numbers + offset)
        offset += row_count
    if is_automatic:
        return None
    if all(index.dtype.kind == "i" for index in indexes):
        combined = pd.Index(np.concatenate(indexes))
        if combined.is_unique:
            return combined
    return build_axis(deduplicate_names(np.concatenate(list(map(format_names, indexes))), ""))


def with_row(frame: pd.DataFrame, position: int, values: Any) -> pd.DataFrame:
    """Return a copy of a data frame with one row replaced or appended.

    Parameters
    ----------
    frame : pandas.DataFrame
        The original data.
    position : int
        The 0-based row index. An index past the end extends the data frame with missing values.
    values : array-like, dict or pandas.DataFrame
        The new row in column order, recycled over the columns.

    Returns
    -------
    pandas.DataFrame
        The copy. A column's type is promoted if the new value requires it.
    """
    if is_list(values) or isinstance(values, pd.DataFrame):
        cells = [to_atomic(value) for value in split_list(values)[0]]
    else:
        cells = _match_columns(values, list_column_names(frame))
    rows = np.arange(max(len(frame), position + 1))
    rows[len(frame) :], rows[position] = -1, len(frame)
    columns = [
        take_elements(concatenate_column(column, [column, cell], [True, False]), rows)
        for column, cell in zip(list_columns(frame), itertools.cycle(cells))
    ]
    index = frame.index if position < len(frame) else None
    return build_frame(columns, list_column_names(frame), index)
