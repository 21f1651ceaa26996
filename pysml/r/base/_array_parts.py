"""Conversions of arguments, and operations on `Atomic` that matrices, tables and frames share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Array, Ints
from ..._rlang.atomic import Atomic, AtomicType, find_common_type, format_names, to_atomic
from ..._rlang.containers import is_list, split_list

Axes = tuple[pd.Index | None, ...]


def to_count(name: str, value: Any) -> int:
    """Return the argument `name` as a non-negative integer, truncated as in R."""
    numbers = to_atomic(value).coerce("double").values
    if not len(numbers) or not 0 <= numbers[0] < 2**31:
        raise InputError(f"{name} must be a non-negative number, not {value!r}.")
    return int(numbers[0])


def to_integers(value: Any) -> list[int]:
    return [int(number) for number in to_atomic(value).coerce("double").values]


def to_flag(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    flags = to_atomic(value).coerce("logical").values
    if len(flags) != 1 or np.isnan(flags[0]):
        raise InputError(f"Expected TRUE or FALSE, but received {value!r}.")
    return bool(flags[0])


def to_strings(value: Any) -> list[Any]:
    """Return the elements of `value` as strings, with None for NA."""
    return to_atomic(value).coerce("character").values.tolist()


def to_string(value: Any) -> str:
    return value if isinstance(value, str) else to_strings(value)[0]


def validate_function(function: Any) -> Callable[..., Any]:
    if not callable(function):
        raise InputError(f"The function to apply must be a callable, not {function!r}.")
    return function


def is_scalar_sequence(value: Any) -> bool:
    """Return whether `value` is a Python spelling of a vector, such as `[1, 2]`."""
    return type(value) in (list, tuple) and all(pd.api.types.is_scalar(item) for item in value)


def build_axis(labels: Iterable[Any], name: str | None = None) -> pd.Index:
    return pd.Index(list(labels), dtype=object, name=name)


def get_axes(array: Atomic) -> Axes:
    """Return one entry per dimension: its names or None."""
    return array.axes or (None,) * len(get_shape(array))


def get_shape(array: Atomic) -> tuple[int, ...]:
    return array.dim or (len(array),)


def get_grid(array: Atomic) -> Array:
    """Return a view of the elements in the shape of `array`."""
    return array.values.reshape(get_shape(array), order="F")


def build_array(
    type: AtomicType, grid: Array, axes: Sequence[pd.Index | None] = (), is_table: bool = False
) -> Atomic:
    """Return a copy of `grid` as a vector, matrix or array with the names `axes`."""
    values = grid.flatten(order="F")
    if grid.ndim == 1:
        return Atomic(type, values, None, tuple(axes), is_table=is_table)
    # An axis of length 0 has no names in R.
    axes = [axis if axis is None or len(axis) or is_table else None for axis in axes]
    return Atomic(type, values, grid.shape, tuple(axes), is_table=is_table)


def have_equal_names(first: pd.Index | None, second: pd.Index | None) -> bool:
    if first is None or second is None:
        return first is second
    return first is second or np.array_equal(format_names(first), format_names(second))


def parse_dimnames(dimnames: Any, shape: Sequence[int]) -> Axes:
    """Convert R's `dimnames` argument for an array of `shape`."""
    if dimnames is None:
        return ()
    if not (is_list(dimnames) or isinstance(dimnames, tuple)) or len(dimnames) > len(shape):
        raise InputError(f"dimnames must be a list of at most {len(shape)} vectors.")
    components, titles = split_list(dimnames)
    axes: list[pd.Index | None] = [None] * len(shape)
    for index, labels in enumerate(map(to_strings, components)):
        if labels and len(labels) != shape[index]:
            raise InputError(f"dimnames has {len(labels)} names for an extent of {shape[index]}.")
        if labels:
            axes[index] = build_axis(labels, titles[index] if titles else None)
    return tuple(axes)


def take_elements(vector: Atomic, indices: Ints) -> Atomic:
    """Return the elements at `indices`, without names. The index -1 gives NA."""
    if len(indices) and indices.min() < 0:
        missing = np.array([None if vector.type == "character" else np.nan])
        vector = replace(vector, values=np.concatenate([vector.values, missing]))
    return replace(vector, values=vector.values[indices], dim=None, axes=(), is_table=False)


def recycle_elements(vector: Atomic, length: int) -> Atomic:
    """Repeat `vector` to `length` elements without names. An empty vector gives NA."""
    indices = np.arange(length) % len(vector) if len(vector) else np.full(length, -1)
    return take_elements(vector, indices)


def remove_class(vector: Atomic) -> Atomic:
    """Return the codes of a factor, the day numbers of dates, or else `vector`."""
    return vector.coerce(find_common_type([vector]))


def convert_to_basic_type(vector: Atomic) -> Atomic:
    """Return the labels of a factor, the day numbers of dates, or else `vector`."""
    return vector.coerce("character") if vector.type == "factor" else remove_class(vector)


def concatenate_elements(vectors: Sequence[Atomic]) -> Atomic:
    """Concatenate `vectors` in their common basic type, without attributes."""
    type = find_common_type(list(vectors))
    parts = [remove_class(vector).coerce(type).values for vector in vectors]
    return Atomic(type, np.concatenate(parts) if parts else np.zeros(0))
