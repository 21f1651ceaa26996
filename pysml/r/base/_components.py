"""Conversions between vectors, lists and the columns of data frames, for the language core."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Array
from ..._rlang.atomic import (
    Atomic,
    find_common_type,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    Matrix,
    S3Object,
    Tibble,
    build_list,
    is_data_frame,
    is_list,
    split_list,
)

_ATOMIC_CLASSES = (
    int,
    float,
    str,
    tuple,
    range,
    np.generic,
    np.ndarray,
    pd.Series,
    pd.Index,
    pd.Timestamp,
    Matrix,
    pd.api.extensions.ExtensionArray,
    type(pd.NA),
)


def is_atomic_value(x: Any) -> bool:
    """Return whether `x` is a vector, factor, matrix or array."""
    return isinstance(x, _ATOMIC_CLASSES)


def get_column(frame: pd.DataFrame, index: int) -> Any:
    """Return a column as an array or Categorical through which `frame` cannot be modified."""
    column = frame.iloc[:, index]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.copy()
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return column.to_numpy(copy=True)
    is_mixed = column.dtype == object and pd.api.types.infer_dtype(column).startswith("mixed")
    if is_mixed and not all(map(pd.api.types.is_scalar, column)):
        return column.tolist()
    return to_atomic(column.array.copy()).to_python()


def split_components(x: Any) -> tuple[list[Any], list[str] | None]:
    """Return the components and the names that R's `as.list(x)` has."""
    if is_data_frame(x):
        return [get_column(x, index) for index in range(x.shape[1])], list(map(str, x.columns))
    if is_list(x):
        components, names = split_list(x)
        return components, None if names is None else list(names)
    vector = to_atomic(x)
    array = vector.drop_attributes().to_python()
    if vector.type in ("factor", "Date"):
        elements = [array[index : index + 1] for index in range(len(array))]
    else:
        elements = [np.array([None]) if element is None else element for element in array]
    return elements, None if vector.names is None else list(format_names(vector.names))


def rebuild_list(original: Any, components: list[Any], names: list[str] | None) -> Any:
    """Return a list of `components` with the class of the list `original`."""
    result = build_list(components, names)
    return attach_class(result, original.r_class) if isinstance(original, S3Object) else result


def attach_class(fields: Any, r_class: Iterable[str]) -> S3Object:
    """Return the list `fields` with a class attribute."""
    if not is_list(fields) or (len(fields) and not isinstance(fields, Mapping)):
        raise InputError("Only a list whose components have distinct names can have a class.")
    return S3Object(fields or {}, r_class)


def build_frame(
    columns: Sequence[Any], names: Sequence[str], index: pd.Index, is_tibble: bool = False
) -> pd.DataFrame:
    """Return a data frame of `columns`, which have no names. `names` may have duplicates."""
    series = {}
    for number, column in enumerate(columns):
        dtype = object if is_list(column) or column.dtype == object else None
        series[number] = pd.Series(column, dtype=dtype)
    frame = (Tibble if is_tibble else pd.DataFrame)(series, index=pd.RangeIndex(len(index)))
    frame.index, frame.columns = index, pd.Index(list(names))
    return frame


def build_names(names: Iterable[str | None]) -> pd.Index:
    """Return `names` as an axis, with None for NA."""
    return pd.Index(list(names), dtype=object)


def has_automatic_row_names(frame: pd.DataFrame) -> bool:
    """Return whether the row names of `frame` are 1, 2 and so on."""
    return frame.index.dtype.kind == "i" and frame.index.equals(pd.RangeIndex(len(frame)))


def get_frame_axes(frame: pd.DataFrame) -> tuple[pd.Index | None, pd.Index]:
    """Return the axes of R's `as.matrix(frame)`."""
    return None if has_automatic_row_names(frame) else frame.index, build_names(
        map(str, frame.columns)
    )


def join_columns(columns: list[Atomic], frame: pd.DataFrame) -> Atomic:
    """Return the matrix of `columns` with the shape and names of `frame`."""
    type = find_common_type(columns)
    values = np.concatenate([c.coerce(type).values for c in columns]) if columns else np.zeros(0)
    return Atomic(type, values, frame.shape, get_frame_axes(frame))


def convert_frame_to_matrix(frame: pd.DataFrame) -> Atomic:
    """Return R's `as.matrix(frame)` if that does not need to format numbers."""
    columns = [to_atomic(column) for column in split_components(frame)[0]]
    is_text = [column.type in ("character", "factor", "Date") for column in columns]
    if any(is_text) and not all(is_text):
        raise InputError("A data frame with both numbers and strings cannot be used as a matrix.")
    return join_columns(
        [c.coerce("character") for c in columns] if any(is_text) else columns, frame
    )


def recycle_values(values: Array, length: int) -> Array:
    """Repeat or truncate `values` to `length`. No values give NA."""
    if len(values) == length:
        return values
    if len(values) == 0:
        return pad_values(values, length)
    return np.tile(values, -(-length // len(values)))[:length]


def pad_values(values: Array, length: int) -> Array:
    """Return a copy of `values` that is truncated or extended with NA to `length`."""
    result = np.full(length, None if values.dtype == object else np.nan, values.dtype)
    result[: len(values)] = values[:length]
    return result


def convert_to_dates(vector: Atomic) -> Atomic:
    """Convert day numbers, or strings such as "2020-01-31", to dates."""
    if vector.type not in ("character", "factor"):
        return replace(vector, type="Date")
    texts = pd.Series(vector.coerce("character").values, dtype=object).str.replace("/", "-")
    try:
        days = to_atomic(pd.to_datetime(texts, format="%Y-%m-%d").array).values
    except ValueError as error:
        raise InputError("A string is not a date in the format 2020-01-31.") from error
    return Atomic("Date", days, vector.dim, vector.axes)
