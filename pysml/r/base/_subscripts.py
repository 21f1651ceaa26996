"""Conversion of R's subscripts to 0-based indices."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Array, Ints
from ..._rlang.atomic import (
    Atomic,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    is_data_frame,
)
from ._components import recycle_values
from ._operands import NUMERIC_SCALARS

NA_INDEX = -1


class Selection(NamedTuple):
    """The elements that a subscript selects on one axis.

    Attributes
    ----------
    indices : ndarray of int
        The 0-based indices, with `NA_INDEX` for NA. They may be beyond the end of the axis.
    length : int
        The length to which an assignment extends the axis.
    new_names : tuple of str
        The names in the subscript that the axis lacks. Their indices follow the end of the axis.
    """

    indices: Ints
    length: int
    new_names: tuple[str, ...] = ()


def resolve_subscript(subscript: Any, length: int, names: Any = None) -> Selection:
    """Resolve `subscript` on an axis of `length` whose `names` are an index, a list or None."""
    if subscript is ...:
        return Selection(np.arange(length), length)
    if isinstance(subscript, Mapping) or is_data_frame(subscript):
        raise InputError("A subscript cannot be a list.")
    vector = to_atomic(subscript)
    values = vector.values
    if vector.type == "character":
        return _resolve_names(values, length, names)
    if vector.type == "logical":
        length = max(length, len(values))
        mask = recycle_values(values, length) if len(values) else values
        indices = np.flatnonzero(mask)
        return Selection(np.where(np.isnan(mask[indices]), NA_INDEX, indices), length)
    is_missing = ~np.isfinite(values)
    integers = np.where(is_missing, 1, values).clip(-(2**62), 2**62).astype(np.int64)
    if (integers < 0).any():
        if (integers > 0).any():
            raise InputError(
                "A subscript cannot mix positive and negative values, or negative values and NA."
            )
        is_kept = np.ones(length, bool)
        is_kept[-integers[(integers < 0) & (integers >= -length)] - 1] = False
        return Selection(np.flatnonzero(is_kept), length)
    indices = np.where(is_missing, NA_INDEX, integers - 1)[integers != 0]
    return Selection(indices, max(length, int(indices.max(initial=-1)) + 1))


def resolve_axes(subscripts: Sequence[Any], x: Atomic) -> list[Ints]:
    """Return the indices on each axis of the array `x`, which must be within its bounds."""
    if x.dim is None or len(x.dim) != len(subscripts):
        raise InputError(
            f"The value does not have {len(subscripts)} dimensions, one for each subscript."
        )
    axes = x.axes or (None,) * len(x.dim)
    selections = list(map(resolve_subscript, subscripts, x.dim, axes))
    if tuple(selection.length for selection in selections) != x.dim:
        raise InputError(f"A subscript is out of bounds for the dimensions {x.dim}.")
    return [selection.indices for selection in selections]


def flatten_indices(indices: Sequence[Ints], dim: tuple[int, ...]) -> Ints:
    """Return the column-major indices of all combinations of the `indices` on each axis."""
    flat, stride = indices[0], dim[0]
    for axis_indices, extent in zip(indices[1:], dim[1:], strict=True):
        column = axis_indices[:, None]
        flat = np.where((column < 0) | (flat < 0), NA_INDEX, flat + stride * column).ravel()
        stride *= extent
    return flat


def resolve_single_subscript(subscript: Any, x: Atomic) -> Selection:
    """Resolve the subscript in `x[subscript]`, which may be a matrix with a column per axis."""
    if x.dim is None or getattr(subscript, "shape", ())[1:] != (len(x.dim),):
        return resolve_subscript(subscript, len(x), x.names)
    matrix = to_atomic(subscript)
    if matrix.type == "logical":
        return resolve_subscript(subscript, len(x))
    flat = np.zeros(len(subscript), np.int64)
    is_pending, is_kept = np.ones((2, len(subscript)), bool)
    for axis, column in enumerate(matrix.values.reshape(len(x.dim), -1)):
        if matrix.type == "character":
            found = _resolve_names(column, x.dim[axis], x.axes[axis] if x.axes else None)
            column = np.where(pd.isna(column), np.nan, found.indices + 1)
        # The first NA or 0 in a row decides its result.
        column = np.trunc(column)
        if (is_pending & ((column < 0) | (column > x.dim[axis]))).any():
            raise InputError(f"A matrix subscript is out of bounds for the dimensions {x.dim}.")
        flat[is_pending & np.isnan(column)] = NA_INDEX
        is_kept &= ~is_pending | (column != 0)
        is_pending &= column > 0
        flat[is_pending] += (column[is_pending].astype(np.int64) - 1) * math.prod(x.dim[:axis])
    return Selection(flat[is_kept], len(x))


def resolve_element(subscript: Any, length: int, names: Any = None) -> Selection:
    """Resolve the subscript of `[[`, which must select exactly one element."""
    vector = None if subscript is ... else to_atomic(subscript)
    if vector is None or len(vector) != 1:
        raise InputError("The subscript of [[ must have length 1.")
    selection = resolve_subscript(vector.values, length, names)
    if len(selection.indices) != 1:
        raise InputError(
            f"The subscript of [[ selects {len(selection.indices)} elements instead of 1."
        )
    return selection


def find_basic_index(x: Any, subscripts: Sequence[Any]) -> tuple[Any, ...] | None:
    """Return numpy's index if `x` is an array and each subscript is empty or one valid number.

    Such a subscript takes time in proportion to the selection, whatever the size of `x`.
    """
    if type(x) is not np.ndarray or x.ndim != len(subscripts) or x.size == 0:
        return None
    if x.dtype.char not in "dl?" and (x.dtype.char != "O" or type(x.flat[0]) is not str):
        return None
    if x.ndim == 1 and type(first := subscripts[0]) in NUMERIC_SCALARS:
        return (int(first) - 1,) if 1 <= first <= len(x) else None
    index: list[int | slice] = []
    for subscript, extent in zip(subscripts, x.shape, strict=True):
        if type(subscript) in NUMERIC_SCALARS and 1 <= subscript <= extent:
            index.append(int(subscript) - 1)
        elif subscript is ... and extent > 1:
            index.append(slice(None))
        else:
            return None
    return tuple(index)


def extend_names(names: Any, length: int, selection: Selection) -> list[str] | None:
    """Return the names of an axis of `length` after an assignment to `selection`."""
    if names is None and not selection.new_names:
        return None
    result = [""] * length if names is None else list(_get_strings(names))
    return result + (list(selection.new_names) or [""] * (selection.length - length))


def _get_strings(names: Any) -> Any:
    return format_names(names) if isinstance(names, pd.Index) else names


def _resolve_names(subscript: Array, length: int, names: Any) -> Selection:
    index_by_name: dict[str, int] = {}
    for index, name in enumerate(() if names is None else _get_strings(names)):
        if name:
            index_by_name.setdefault(name, index)
    indices, new_names = [], list[str]()
    for name in subscript:
        index = index_by_name.get(name, length + len(new_names))
        if index == length + len(new_names):
            new_names.append(name)
            if name:
                index_by_name[name] = index
        indices.append(index)
    return Selection(np.array(indices, np.int64), length + len(new_names), tuple(new_names))
