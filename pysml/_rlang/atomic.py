"""R's atomic vectors in one normal form, and their conversion from and to Python values."""

import datetime
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._core.factor import format_level
from .._core.number_format import format_number
from .._core.types import Array, Bools
from .containers import Matrix, Table

AtomicType = Literal["logical", "integer", "double", "character", "factor", "Date"]
MAX_INTEGER = 2**31 - 1
TABLE_SERIES_NAME = "count"
_COERCION_ORDER: tuple[AtomicType, ...] = ("logical", "integer", "double", "character")
_TYPE_BY_DTYPE_KIND: dict[str, AtomicType] = {
    "b": "logical",
    "i": "integer",
    "u": "integer",
    "f": "double",
}
_LOGICAL_BY_TEXT = {
    **dict.fromkeys(("TRUE", "true", "True", "T"), 1.0),
    **dict.fromkeys(("FALSE", "false", "False", "F"), 0.0),
}


@dataclass(frozen=True)
class Atomic:
    """An atomic vector, matrix or array with its attributes.

    Attributes
    ----------
    type : str
        R's type, or the class "factor" or "Date".
    values : ndarray
        The elements in column-major order. Strings are objects, with None for NA. All other types
        are float64 with NaN for NA: a factor has its 1-based codes, and a date its day number.
        The array may share memory with the value that it came from.
    dim : tuple of int, optional
        The dimensions of a matrix or array.
    axes : tuple
        Empty, or for each axis its names or None. An integer index holds 0-based row numbers,
        whose names in R are "1", "2" and so on.
    levels : tuple of str
        The levels of a factor.
    is_ordered : bool
        Whether a factor is ordered.
    is_table : bool
        Whether it is a contingency table.
    """

    type: AtomicType
    values: Array
    dim: tuple[int, ...] | None = None
    axes: tuple[pd.Index | None, ...] = ()
    levels: tuple[str, ...] = ()
    is_ordered: bool = False
    is_table: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> pd.Index | None:
        """The names of a vector's elements."""
        return self.axes[0] if self.axes and self.dim is None else None

    def find_missing(self) -> Bools:
        """Return the mask of NA and NaN."""
        if self.type == "character":
            return pd.isna(self.values)
        return np.isnan(self.values)

    def drop_attributes(self) -> "Atomic":
        """Return the vector without names and dimensions. A factor keeps its levels."""
        return replace(self, dim=None, axes=(), is_table=False)

    def coerce(self, type: AtomicType) -> "Atomic":
        """Convert the elements as R's `as.character` and the like do, keeping names and `dim`."""
        if type == self.type:
            return self
        values = _format_values(self) if type == "character" else _convert_to_numbers(self, type)
        return replace(self, type=type, values=values, levels=(), is_ordered=False)

    def to_python(self, as_scalar: bool = False) -> Any:
        """Return the Python form. With `as_scalar`, one element without attributes is a scalar."""
        array = _to_array(self)
        has_names = any(axis is not None for axis in self.axes)
        if self.dim is None:
            if has_names:
                name = TABLE_SERIES_NAME if self.is_table else None
                return pd.Series(array, self.axes[0], _get_series_dtype(array), name)
            # No scalar stands for a missing string, because pd.NA is logical.
            is_scalar = as_scalar and len(array) == 1 and array[0] is not None
            return array[0] if is_scalar and self.type not in ("factor", "Date") else array
        array = np.asarray(array).reshape(self.dim, order="F")
        if has_names and len(self.dim) == 1:
            return replace(self, dim=None).to_python()
        if not has_names:
            return array
        if len(self.dim) != 2:
            raise InputError(f"An array with {len(self.dim)} dimensions cannot have names.")
        # In a `Matrix`, a `RangeIndex` means no names, so row numbers need an ordinary index.
        axes = (pd.Index(np.asarray(a)) if isinstance(a, pd.RangeIndex) else a for a in self.axes)
        return (Table if self.is_table else Matrix)(array, *axes, dtype=array.dtype)


def to_atomic(value: Any) -> Atomic:
    """Return the normal form of an atomic Python `value`. None is an empty logical vector."""
    if isinstance(value, np.ndarray):
        flat = _convert_array(value.ravel(order="F"))
        return replace(flat, dim=value.shape) if value.ndim > 1 else flat
    if isinstance(value, (bool, np.bool_)) or value is pd.NA:
        return Atomic("logical", np.array([np.nan if value is pd.NA else float(value)]))
    if isinstance(value, numbers.Real):
        # A Python int is the usual spelling of a whole double, as in `n = 20`.
        type: AtomicType = "integer" if isinstance(value, np.integer) else "double"
        return Atomic(type, np.array([value], float))
    if isinstance(value, str):
        return Atomic("character", np.array([value], object))
    if isinstance(value, pd.Series):
        has_name, is_numbered = isinstance(value.name, str), value.index.dtype.kind == "i"
        is_table = has_name and value.name == TABLE_SERIES_NAME and not is_numbered
        is_column = has_name and is_numbered
        axes = () if is_column else (value.index,)
        return replace(_convert_array(value.array), axes=axes, is_table=is_table)
    if isinstance(value, Matrix):
        names = (None if isinstance(axis, pd.RangeIndex) else axis for axis in value.axes)
        matrix = to_atomic(value.to_numpy())
        return replace(matrix, axes=tuple(names), is_table=isinstance(value, Table))
    if isinstance(value, (pd.Index, pd.api.extensions.ExtensionArray)):
        return _convert_array(value.array if isinstance(value, pd.Index) else value)
    if value is None:
        return Atomic("logical", np.zeros(0))
    if isinstance(value, (np.datetime64, datetime.date)):
        return _convert_array(pd.DatetimeIndex([value]).array)
    if isinstance(value, range):
        return Atomic("integer", np.arange(value.start, value.stop, value.step, dtype=float))
    if isinstance(value, (list, tuple, Mapping)):
        return _convert_list(value)
    raise InputError(f"Expected a vector or matrix, but received a {value.__class__.__name__}.")


def find_common_type(vectors: list[Atomic]) -> AtomicType:
    """Return the type to which R's `c` converts `vectors`. A factor counts as its codes."""
    types = ({"factor": "integer", "Date": "double"}.get(v.type, v.type) for v in vectors)
    return _COERCION_ORDER[max(map(_COERCION_ORDER.index, types), default=0)]


def format_names(axis: pd.Index) -> Array:
    """Return the names on `axis` as R's strings, in which row numbers count from 1."""
    if axis.dtype.kind == "i":
        return np.array([str(label + 1) for label in axis.tolist()], object)
    return np.array([None if pd.isna(label) else format_level(label) for label in axis], object)


def _convert_list(value: Any) -> Atomic:
    """R accepts a list of single values in most places where it expects a vector."""
    items = [to_atomic(item) for item in (value.values() if isinstance(value, Mapping) else value)]
    if any(len(item) != 1 for item in items):
        raise InputError("Expected a vector, but received a list whose components are not scalars.")
    type = find_common_type(items)
    values = np.concatenate([item.coerce(type).values for item in items]) if items else np.zeros(0)
    names = list(value) if isinstance(value, Mapping) else getattr(value, "names", None)
    return Atomic(type, values, axes=(pd.Index(names, dtype=object),) if names else ())


def _convert_array(array: Any) -> Atomic:
    if isinstance(array, pd.Categorical):
        codes = np.where(array.codes < 0, np.nan, array.codes + 1.0)
        levels = tuple(map(format_level, array.categories))
        return Atomic("factor", codes, levels=levels, is_ordered=bool(array.ordered))
    kind = array.dtype.kind
    if kind in _TYPE_BY_DTYPE_KIND:
        if not isinstance(array, np.ndarray):
            array = array.to_numpy(float, na_value=np.nan)
        return Atomic(_TYPE_BY_DTYPE_KIND[kind], np.asarray(array, float))
    if kind == "M":
        times = np.asarray(array, "datetime64[s]")
        days = np.where(np.isnat(times), np.nan, times.astype(np.int64) / 86400)
        if getattr(array, "tz", None) or (days % 1 > 0).any():
            raise InputError("Expected dates, but received times of day.")
        return Atomic("Date", days)
    if kind not in "OUT":
        raise InputError(f"Values of dtype {array.dtype} have no R type.")
    objects = np.asarray(array, object)
    if len(objects) and pd.api.types.infer_dtype(objects, skipna=False) == "string":
        return Atomic("character", objects.copy())
    is_missing = pd.isna(objects)
    inferred_type = pd.api.types.infer_dtype(objects[~is_missing])
    if inferred_type == "empty":
        is_logical = len(objects) and objects[0] is pd.NA and isinstance(array, np.ndarray)
        inferred_type = "boolean" if is_logical else "string"
    if inferred_type == "string":
        return Atomic("character", np.where(is_missing, np.array(None), objects))
    if inferred_type not in ("boolean", "integer", "floating", "mixed-integer-float"):
        raise InputError(f"Values of the type {inferred_type!r} have no R type.")
    numeric = np.where(is_missing, np.nan, objects).astype(float)
    return Atomic("logical" if inferred_type == "boolean" else "double", numeric)


def _to_array(vector: Atomic) -> Any:
    values = vector.values
    if vector.type in ("double", "character"):
        return values
    is_missing = np.isnan(values)
    if vector.type == "factor":
        if vector.dim is not None:
            return _format_values(vector)
        codes = np.where(is_missing, 0, values).astype(np.int64) - 1
        return pd.Categorical.from_codes(codes, list(vector.levels), vector.is_ordered)
    if vector.type == "Date":
        seconds = np.where(is_missing, 0, values * 86400).astype("datetime64[s]")
        return np.where(is_missing, np.datetime64("NaT", "s"), seconds)
    if not is_missing.any():
        return values.astype(bool if vector.type == "logical" else np.int64)
    if vector.type == "integer":
        return values
    return pd.arrays.BooleanArray(values == 1, is_missing)


def _get_series_dtype(array: Any) -> Any:
    """pandas 3 would convert strings to its own dtype, and None to NaN."""
    return object if array.dtype == object else None


def _format_values(vector: Atomic) -> Array:
    is_missing = np.isnan(vector.values)
    if vector.type in ("factor", "logical"):
        labels = (None, *vector.levels) if vector.type == "factor" else (None, "FALSE", "TRUE")
        codes = np.where(is_missing, 0, vector.values + (vector.type == "logical"))
        return np.array(labels, object)[codes.astype(np.int64)]
    distinct_values, indices = np.unique(vector.values[~is_missing], return_inverse=True)
    if vector.type == "Date":
        texts = list(map(str, np.floor(distinct_values).astype("datetime64[D]")))
    elif vector.type == "integer":
        texts = [str(int(value)) for value in distinct_values]
    else:
        texts = [format_number(value, 15) for value in distinct_values.tolist()]
    strings = np.full(len(vector), None, object)
    strings[~is_missing] = np.array(texts, object)[indices]
    return strings


def _convert_to_numbers(vector: Atomic, type: AtomicType) -> Array:
    if type == "logical" and vector.type in ("character", "factor"):
        texts = vector.coerce("character").values
        return np.array([_LOGICAL_BY_TEXT.get(text, np.nan) for text in texts], float)
    values = vector.values
    if vector.type == "character":
        values = np.array([_parse_number(text) for text in values], float)
    if type == "logical":
        return np.where(np.isnan(values), np.nan, values != 0)
    if type == "integer":
        return np.where(np.abs(values) < MAX_INTEGER + 1, np.trunc(values), np.nan) + 0.0
    return values


def _parse_number(text: str | None) -> float:
    if text is None or "_" in text:
        return np.nan
    try:
        return float.fromhex(text) if "x" in text.lower() else float(text)
    except ValueError:
        return np.nan
