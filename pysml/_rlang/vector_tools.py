"""Scalar arguments, element selection and sort keys, shared by R's vector functions."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._core.factor import collate_values
from .._core.types import Array, Floats, Ints
from .atomic import Atomic, AtomicType, to_atomic
from .containers import build_list, is_data_frame, is_list, split_list

NUMERIC_TYPES = ("logical", "integer", "double")
_NUMERIC_DTYPES = (np.dtype(np.float64), np.dtype(np.int64))
_SCALAR_CLASSES = (float, int, str, np.generic, type(pd.NA))


def is_scalar(value: Any) -> bool:
    """Return whether `value` is a Python or numpy scalar, as opposed to a length-1 array."""
    return isinstance(value, _SCALAR_CLASSES)


def is_numeric_array(value: Any) -> bool:
    """Return whether `value` is a one-dimensional array of int64 or float64."""
    return type(value) is np.ndarray and value.ndim == 1 and value.dtype in _NUMERIC_DTYPES


def to_flag(name: str, value: Any) -> bool:
    """Return the argument `name` as a bool. It must be one logical value or number."""
    return value if value is True or value is False else to_number(name, value) != 0


def to_number(name: str, value: Any) -> float:
    """Return the argument `name` as a float. It must be one number other than NA."""
    if isinstance(value, (float, int)) and not math.isnan(value):
        return float(value)
    return float(_get_only_element(name, value, "double"))


def to_count(name: str, value: Any) -> int:
    """Return the argument `name` truncated to an int. It must be finite and non-negative."""
    number = to_number(name, value)
    if not -1 < number < 2**52:
        raise InputError(f"{name} must be a finite, non-negative number, not {number:g}.")
    return int(number)


def to_string(name: str, value: Any) -> str:
    """Return the argument `name` as a str. It must be one value other than NA."""
    return value if isinstance(value, str) else _get_only_element(name, value, "character")


def convert_nested_list(value: Any) -> Any:
    """Return a list of rows of equal length as a matrix, and any other `value` unchanged.

    Python callers write matrices this way. Use it only where R rejects a list of vectors.
    """
    is_nested = isinstance(value, list) and all(isinstance(r, (list, np.ndarray)) for r in value)
    return np.asarray(value) if is_nested and len(set(map(len, value))) == 1 else value


def to_numeric_vector(name: str, value: Any) -> Atomic:
    """Return the normal form of the argument `name`, which must be logical or numeric."""
    if value is None:
        raise InputError(f"{name} must be numeric, not None.")
    vector = to_atomic(convert_nested_list(value))
    if vector.type not in NUMERIC_TYPES:
        raise InputError(f"{name} must be numeric, not of the type {vector.type!r}.")
    return vector


def to_strings(value: Any) -> Array:
    """Return the elements of `value` as strings, with None for NA."""
    return to_atomic(value).coerce("character").values


def to_numeric_matrix(name: str, frame: pd.DataFrame) -> Atomic:
    """Return the data frame in the argument `name` as a double matrix with column names."""
    columns, names = split_list(frame)
    values = [to_numeric_vector(f"Each column of {name}", column).values for column in columns]
    axes = (None, pd.Index(names, object))
    return Atomic("double", np.concatenate([np.zeros(0), *values]), frame.shape, axes)


def make_scalar(type: AtomicType, value: Any) -> Any:
    """Return the Python scalar for one element of an `Atomic` of the given `type`."""
    if type == "double":
        return np.float64(value)
    values = np.array([value], object if type == "character" else float)
    return Atomic(type, values).to_python(as_scalar=True)


def get_length(value: Any) -> int:
    """Return R's `length` of a vector, matrix, list or data frame."""
    if is_data_frame(value):
        return value.shape[1]
    if is_list(value):
        return len(value)
    return value.size if isinstance(value, np.ndarray) else len(to_atomic(value))


def select_elements(vector: Atomic, indices: Ints) -> Atomic:
    """Return the elements of `vector` at the 0-based `indices`, with their names."""
    names = vector.names
    is_table = vector.is_table and names is not None and len(indices) > 1
    axes = () if names is None else (names[indices],)
    return replace(vector, values=vector.values[indices], dim=None, axes=axes, is_table=is_table)


def take_elements(x: Any, indices: Ints) -> Any:
    """Return the elements of a vector or list, or the columns of a data frame, at `indices`."""
    if x is None:
        return None
    if is_data_frame(x):
        return x.iloc[:, indices]
    if is_list(x):
        items, names = split_list(x)
        return build_list([items[i] for i in indices], names and [names[i] for i in indices])
    return select_elements(to_atomic(x), indices).to_python()


def compute_sort_key(vector: Atomic) -> Floats:
    """Return numbers that sort as `vector` does in R, with NaN for NA."""
    if vector.type != "character":
        return vector.values
    codes, strings = pd.factorize(vector.values)
    rank_by_string = {text: rank for rank, text in enumerate(collate_values(strings.tolist()))}
    return np.array([*map(rank_by_string.get, strings), np.nan], float)[codes]


def compute_ranks(key: Floats, ties_method: str = "average") -> Floats:
    """Return the 1-based ranks of `key`, which has no NaN. Ties get their average, min or max."""
    _, groups, counts = np.unique(key, return_inverse=True, return_counts=True)
    weight = {"max": 0.0, "average": 0.5, "min": 1.0}[ties_method]
    return (np.cumsum(counts) - weight * (counts - 1))[groups]


def compute_extended_sum(values: Array) -> Any:
    """Return R's `sum` of the vector `values`."""
    from .._core.extended_array import compute_sums

    return compute_sums(values).to_float()


def compute_extended_mean(values: Floats, is_corrected: bool = True) -> np.float64:
    """Return R's `mean` of the vector `values`. `is_corrected` adds the second pass for doubles."""
    from .._core.extended_sum import compute_column_means, compute_mean

    return np.float64(compute_mean(values) if is_corrected else compute_column_means(values))


def compute_median(vector: Atomic) -> Any:
    """Return R's `median` of `vector` as a Python value. It is NA if any element is."""
    if vector.type == "factor":
        raise InputError("The median of a factor is undefined.")
    count = len(vector)
    if not count or vector.find_missing().any():
        return make_scalar(vector.type, None if vector.type == "character" else np.nan)
    middle_indices = [(count - 1) // 2, count // 2]
    middle = vector.values[
        np.argpartition(compute_sort_key(vector), middle_indices)[middle_indices]
    ]
    if count % 2:
        return make_scalar(vector.type, middle[0])
    if vector.type == "character":
        return np.float64(np.nan)
    return make_scalar("Date" if vector.type == "Date" else "double", compute_extended_mean(middle))


def drop_missing(vector: Atomic) -> Atomic:
    """Return `vector` without its missing elements."""
    is_missing = vector.find_missing()
    if vector.dim is None and not vector.axes and not is_missing.any():
        return vector
    return select_elements(vector, (~is_missing).nonzero()[0])


def _get_only_element(name: str, value: Any, type: AtomicType) -> Any:
    vector = to_atomic(value).coerce(type)
    if len(vector) != 1 or vector.find_missing()[0]:
        raise InputError(f"{name} must be one {type} value other than NA, not {value!r}.")
    return vector.values[0]
