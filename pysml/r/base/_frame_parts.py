"""Conversions between data frames, their columns and matrices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.number_format import format_numbers
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame
from . import _components
from ._array_parts import build_array, build_axis, concatenate_elements, convert_to_basic_type
from ._components import has_automatic_row_names
from ._extraction import take_rows


def list_columns(frame: pd.DataFrame) -> list[Atomic]:
    return [to_atomic(column.array) for _, column in frame.items()]


def list_column_names(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name in frame.columns]


def get_row_names(frame: pd.DataFrame) -> pd.Index | None:
    """Return the index, or None if the row names are automatic."""
    return None if has_automatic_row_names(frame) else frame.index


def build_frame(
    columns: Sequence[Any], names: Sequence[str], index: pd.Index | None = None
) -> pd.DataFrame:
    """Build a data frame of `columns`, each an `Atomic` or an array, without aligning them."""
    arrays = [c.drop_attributes().to_python() if isinstance(c, Atomic) else c for c in columns]
    index = pd.RangeIndex(len(arrays[0]) if arrays else 0) if index is None else index.rename(None)
    return _components.build_frame(arrays, names, index)


def select_rows(frame: pd.DataFrame, indices: Ints) -> pd.DataFrame:
    """Return the rows at `indices`, in which a logical column without NA has the dtype bool."""
    return unmask_logical_columns(take_rows(frame, indices))


def unmask_logical_columns(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each logical column without NA the dtype bool in place, and return `rows`."""
    for index, dtype in enumerate(rows.dtypes):
        if isinstance(dtype, pd.BooleanDtype) and not (column := rows.iloc[:, index]).hasnans:
            rows.isetitem(index, column.to_numpy(bool))
    return rows


def to_array(x: Any) -> Atomic:
    """Return the normal form of `x`, converting a data frame as R's `as.matrix` does."""
    if not is_data_frame(x):
        return to_atomic(x)
    axes = get_row_names(x), None if isinstance(x.columns, pd.RangeIndex) else x.columns
    if not x.size:
        return build_array("logical", np.zeros(x.shape), axes)
    if all(dtype == np.float64 for dtype in x.dtypes):
        return build_array("double", x.to_numpy(), axes)
    columns = list_columns(x)
    if any(column.type in ("character", "factor", "Date") for column in columns):
        columns = [_format_column(column) for column in columns]
    cells = concatenate_elements(columns)
    return build_array(cells.type, cells.values.reshape(x.shape, order="F"), axes)


def to_matrix(x: Any) -> Atomic:
    """Return `x` as R's `as.matrix` does: anything but a matrix becomes one column."""
    array = to_array(x)
    if array.dim is not None and len(array.dim) == 2:
        return array
    if x is None:
        raise InputError("Expected a vector or matrix, but received None.")
    array = convert_to_basic_type(array)
    names = None if array.names is None else array.names.rename(None)
    return build_array(array.type, array.values[:, None], (names, None))


def to_numeric_array(x: Any, name: str = "x") -> Atomic:
    array = to_array(x)
    if array.type in ("character", "factor"):
        raise InputError(f"{name} must be numeric, but has the type {array.type}.")
    return array


def list_matrix_columns(matrix: Atomic) -> list[Atomic]:
    assert matrix.dim is not None
    plain, grid = matrix.drop_attributes(), matrix.values.reshape(matrix.dim, order="F")
    return [replace(plain, values=column) for column in grid.T]


def parse_row_names(vector: Atomic) -> pd.Index:
    """Return the index for the row names `vector`. Integers become 0-based row numbers."""
    if vector.find_missing().any():
        raise InputError("Row names cannot be missing.")
    if vector.type == "integer":
        index = pd.Index(vector.values.astype(np.int64) - 1)
    else:
        index = build_axis(vector.coerce("character").values)
    if index.has_duplicates:
        duplicate = vector.coerce("character").values[index.duplicated()][0]
        raise InputError(f"Row names must be distinct, but {duplicate!r} is repeated.")
    return index


def _format_column(column: Atomic) -> Atomic:
    """Convert to strings. Numbers get a common format and width."""
    if column.type not in ("integer", "double"):
        return column.coerce("character")
    is_missing = column.find_missing()
    if column.type == "integer":
        texts = [text or "NA" for text in column.coerce("character").values]
    else:
        texts = format_numbers(column.values)
    width = max(map(len, texts))
    padded = np.array([text.rjust(width) for text in texts], object)
    padded[is_missing] = None
    return Atomic("character", padded)
