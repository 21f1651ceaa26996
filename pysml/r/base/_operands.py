"""Recycling and attribute propagation for R's binary operators."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import (
    Atomic,
    to_atomic,
)
from ..._rlang.containers import (
    is_data_frame,
    is_list,
)
from ..._rlang.vector_tools import is_scalar
from ._components import (
    build_frame,
    has_automatic_row_names,
    join_columns,
    recycle_values,
    split_components,
)

# A kernel takes operands of equal length, or of length 1, and returns a vector without attributes.
Kernel = Callable[[Atomic, Atomic], Atomic]
DOUBLE_SCALARS = frozenset({float, int, np.float64})
NUMERIC_SCALARS = DOUBLE_SCALARS | {np.int64}
LOGICAL_SCALARS = frozenset({bool, np.bool_})


def apply_operator(kernel: Kernel, a: Any, b: Any, is_arithmetic: bool = False) -> Any:
    """Apply `kernel` to two R values. Only arithmetic keeps a table's or data frame's class."""
    if is_data_frame(a) or is_data_frame(b):
        return _apply_to_frame(kernel, a, b, is_arithmetic)
    if is_arithmetic and (is_list(a) or is_list(b)):
        raise InputError("An operand of an arithmetic operator is a list.")
    result = _apply_to_vectors(kernel, to_atomic(a), to_atomic(b))
    if result.is_table and not is_arithmetic:
        result = replace(result, is_table=False)
    return result.to_python(is_scalar(a) and is_scalar(b))


def _apply_to_vectors(kernel: Kernel, a: Atomic, b: Atomic) -> Atomic:
    length = max(len(a), len(b)) if len(a) and len(b) else 0
    with np.errstate(all="ignore"):
        result = kernel(_recycle_operand(a, length), _recycle_operand(b, length))
    if "factor" in (a.type, b.type) and result.find_missing().all():
        return result
    a, b = (x.drop_attributes() if x.type == "factor" else x for x in (a, b))
    arrays = [operand for operand in (a, b) if operand.dim is not None or operand.is_table]
    if len(arrays) == 2 and (a.dim or len(a)) != (b.dim or len(b)):
        raise InputError(
            f"Arrays of dimensions {a.dim or len(a)} and {b.dim or len(b)} do not conform."
        )
    if arrays and len(arrays[0]) == length:
        axes = next((x.axes for x in arrays if any(axis is not None for axis in x.axes)), ())
        return replace(result, dim=arrays[0].dim, axes=axes, is_table=a.is_table or b.is_table)
    if arrays and length and len(arrays[0]) > 1:
        raise InputError(f"A vector of length {length} is longer than the array operand.")
    if a.dim is not None:
        return result
    named = (x.axes for x in (a, b) if x.names is not None and len(x) == length)
    return replace(result, axes=next(named, ()))


def _recycle_operand(operand: Atomic, length: int) -> Atomic:
    if len(operand) == length or (len(operand) == 1 and length):
        return operand
    return replace(operand, values=recycle_values(operand.values, length))


def _apply_to_frame(kernel: Kernel, a: Any, b: Any, is_arithmetic: bool) -> Any:
    frame = a if is_data_frame(a) else b
    pairs = zip(_split_operand(a, frame), _split_operand(b, frame), strict=True)
    columns = [_apply_to_vectors(kernel, left, right) for left, right in pairs]
    if not is_arithmetic:
        return join_columns(columns, frame).to_python()
    if is_data_frame(b) and has_automatic_row_names(frame):
        frame = frame.set_axis(b.index)
    arrays = [column.drop_attributes().to_python() for column in columns]
    return build_frame(arrays, frame.columns, frame.index)


def _split_operand(operand: Any, frame: pd.DataFrame) -> list[Atomic]:
    """Return the part of `operand` that applies to each column of `frame`."""
    row_count, column_count = frame.shape
    if is_data_frame(operand) and operand.shape != frame.shape:
        raise InputError(f"Data frames of shapes {frame.shape} and {operand.shape} do not conform.")
    if is_data_frame(operand) or is_list(operand):
        parts = [to_atomic(component) for component in split_components(operand)[0]]
        if len(parts) not in (1, column_count):
            raise InputError(f"A list of length {len(parts)} does not fit {column_count} columns.")
        return parts * column_count if len(parts) == 1 else parts
    vector = to_atomic(operand).drop_attributes()
    if len(vector) == 0:
        raise InputError("The operand that is combined with a data frame has length 0.")
    values = recycle_values(vector.values, frame.size).reshape(column_count, row_count)
    return [replace(vector, values=column) for column in values]
