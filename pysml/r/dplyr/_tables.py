"""Data frames as named vectors, with the tidyverse's rules for types, sizes and names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import Tibble, is_data_frame
from ..._rlang.grouping import encode_sorted_rows
from ..._rlang.vector_tools import compute_sort_key
from ..base._components import build_frame
from ._groups import copy_grouping
from ._vector_types import cast_vector, combine_vectors, find_common_length, recycle_vector

Columns: TypeAlias = dict[str, Atomic]
_POSITION_SUFFIX = re.compile(r"(\.\.\.\d+)+$")


def read_columns(frame: Any, parameter: str = "data") -> Columns:
    """Return the columns of the argument `parameter`, which must be a data frame."""
    if not is_data_frame(frame):
        raise InputError(f"{parameter} must be a data frame, not a {type(frame).__name__}.")
    return collect_columns((str(name), to_atomic(item.array)) for name, item in frame.items())


def collect_columns(pairs: Iterable[tuple[str, Atomic]]) -> Columns:
    """Return (name, column) pairs as a dict. The names must be distinct."""
    columns: Columns = {}
    for name, column in pairs:
        if name in columns:
            raise InputError(f"Column names must be distinct, but {name!r} is repeated.")
        columns[name] = column
    return columns


def build_text_column(strings: Iterable[str | None]) -> Atomic:
    return Atomic("character", np.fromiter(strings, object))


def count_rows(columns: Columns) -> int:
    return len(next(iter(columns.values()), ()))


def build_tibble(columns: Columns, row_count: int | None = None) -> pd.DataFrame:
    """Build a tibble. `row_count` is needed only if there may be no column."""
    index = pd.RangeIndex(count_rows(columns) if row_count is None else row_count)
    return build_frame([item.to_python() for item in columns.values()], list(columns), index, True)


def rebuild_frame(
    original: pd.DataFrame, columns: Columns, index: pd.Index | None = None
) -> pd.DataFrame:
    """Build a data frame with the class of `original`. A tibble ignores the row names `index`."""
    result = build_tibble(columns, None if index is None else len(index))
    if isinstance(original, Tibble):
        return copy_grouping(original, result)
    return pd.DataFrame(result if index is None else result.set_axis(index))


def get_row_labels(frame: pd.DataFrame) -> pd.Index:
    """Return row names that are strings. The tidyverse replaces row numbers with 1 to n."""
    return pd.RangeIndex(len(frame)) if frame.index.dtype.kind == "i" else frame.index


def select_rows(frame: pd.DataFrame, indices: Ints) -> pd.DataFrame:
    """Return the rows at the distinct `indices`."""
    index = get_row_labels(frame.iloc[indices, :0])
    return rebuild_frame(frame, take_table_rows(read_columns(frame), indices), index)


def take_values(column: Atomic, indices: Ints) -> Atomic:
    """Return the elements at `indices`, in which -1 gives NA."""
    if indices.min(initial=0) >= 0:
        return replace(column, values=column.values[indices])
    padding = np.array([None if column.type == "character" else np.nan])
    return replace(column, values=np.concatenate([column.values, padding])[indices])


def take_table_rows(columns: Columns, indices: Ints) -> Columns:
    return {name: take_values(column, indices) for name, column in columns.items()}


def build_missing_column(length: int) -> Atomic:
    return Atomic("logical", np.full(length, np.nan))


def convert_like(value: Any, column: Atomic, name: str) -> Atomic:
    """Convert the single `value` to the type of the column `name`, without loss."""
    vector = to_atomic(value).drop_attributes()
    if len(vector) != 1:
        raise InputError(f"The value for {name!r} must have length 1, not {len(vector)}.")
    return cast_vector(f"The value {value!r} for {name!r}", vector, column).drop_attributes()


def stack_columns(tables: Sequence[Columns], row_counts: Sequence[int]) -> Columns:
    """Concatenate columns by name. A table that lacks a column contributes NA."""
    names = dict.fromkeys(name for table in tables for name in table)
    pairs = list(zip(tables, map(build_missing_column, row_counts), strict=True))
    return {n: combine_vectors([table.get(n, gap) for table, gap in pairs], n) for n in names}


def recycle_columns(columns: Columns) -> Columns:
    length = find_common_length([len(column) for column in columns.values()])
    return {name: recycle_vector(column, length, name) for name, column in columns.items()}


def repair_names(names: Iterable[str]) -> list[str]:
    """Append "..." and the 1-based position to each empty or repeated name."""
    stems = [_POSITION_SUFFIX.sub("", name) for name in names]
    counts = Counter(stems)
    return [s if s and counts[s] == 1 else f"{s}...{k}" for k, s in enumerate(stems, 1)]


def encode_collated_rows(columns: Columns, row_count: int) -> tuple[Ints, Ints]:
    """Return the result of `encode_rows` with the codes in `base.sort`'s order, and NA last."""
    return encode_sorted_rows(list(columns.values()), row_count, compute_sort_key)


def insert_columns(columns: Columns, index: int, inserted: Columns) -> Columns:
    pairs = list(columns.items())
    return collect_columns([*pairs[:index], *inserted.items(), *pairs[index:]])


def omit_columns(columns: Columns, names: Iterable[str]) -> Columns:
    omitted = set(names)
    return {name: column for name, column in columns.items() if name not in omitted}


def get_column(columns: Columns, name: str) -> Atomic:
    if name not in columns:
        raise InputError(f"The column {name!r} is missing. The columns are {list(columns)}.")
    return columns[name]
