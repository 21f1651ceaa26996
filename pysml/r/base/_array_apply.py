"""Application of a function along the axes of an array. Axes are 0-based."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import build_list
from ..._rlang.vector_tools import convert_nested_list
from ._apply import concatenate_results
from ._arithmetic import subtract
from ._array_parts import (
    Axes,
    build_array,
    convert_to_basic_type,
    get_axes,
    get_grid,
    get_shape,
    have_equal_names,
    recycle_elements,
    to_flag,
    to_integers,
    validate_function,
)
from ._components import is_atomic_value
from ._frame_parts import to_array


def _resolve_axes(name: str, margin: Any, rank: int) -> list[int]:
    axes = to_integers(margin)
    if not axes or len(set(axes)) < len(axes) or not set(axes) <= set(range(rank)):
        raise InputError(f"{name} must be distinct axes from 0 to {rank - 1}, not {axes}.")
    return axes


def apply(
    x: Any,
    axes: Any,
    function: Callable[..., Any],
    *args: Any,
    simplify: bool = True,
    **kwargs: Any,
) -> Any:
    """Apply a function to each slice of an array.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The array. A data frame is converted with `as_matrix`.
    axes : int or sequence of int
        The 0-based axes to iterate over: 0 for the rows of a matrix and 1 for its columns.
    function : callable
        A function of one slice, which keeps its names.
    *args
        More arguments for `function`.
    simplify : bool, default=True
        Whether to combine vectors of equal length into an array.
    **kwargs
        More arguments for `function`.

    Returns
    -------
    object
        The results, with one dimension per element of `axes`. If `function` returns vectors, their
        elements form an additional first dimension. Other results give a list.
    """
    function, array = validate_function(function), to_array(convert_nested_list(x))
    if array.dim is None and not array.is_table:
        raise InputError("x must be a matrix, array or data frame.")
    grid, names = get_grid(array), get_axes(array)
    outer_axes = _resolve_axes("axes", axes, grid.ndim)
    inner_names = [axis for k, axis in enumerate(names) if k not in outer_axes]
    if len(inner_names) == 1 and inner_names[0] is not None:
        inner_names = [inner_names[0].rename(None)]
    outer_names = tuple(names[k] for k in outer_axes)
    slices = np.moveaxis(grid, outer_axes, range(len(outer_axes)))
    shape = slices.shape[: len(outer_axes)]

    def evaluate_slice(cells: Any) -> Any:
        value = build_array(array.type, np.atleast_1d(np.asarray(cells, grid.dtype)), inner_names)
        return function(value.to_python(), *args, **kwargs)

    if not math.prod(shape):  # R determines the type of the empty result from a slice of zeros.
        zeros = np.full(
            slices.shape[len(shape) :], "" if array.type == "character" else 0, grid.dtype
        )
        result = evaluate_slice(zeros)
        if not is_atomic_value(result):
            return None if result is None else []
        vector = convert_to_basic_type(to_atomic(result))
        return build_array(
            vector.type, vector.values[:0].reshape(shape), outer_names if len(shape) > 1 else ()
        ).to_python()
    results = [evaluate_slice(slices[index[::-1]]) for index in np.ndindex(shape[::-1])]
    if to_flag(simplify) and all(item is None or is_atomic_value(item) for item in results):
        if all(item is None for item in results):
            return None
        vectors = [to_atomic(item) for item in results]
        if len({len(vector) for vector in vectors}) == 1:
            return _arrange_results(vectors, shape, outer_names, names, outer_axes).to_python()
    if len(shape) > 1:
        raise InputError("The results form an array of lists, which is not supported.")
    return build_list(results, None if outer_names[0] is None else format_names(outer_names[0]))


def _arrange_results(
    vectors: list[Atomic], shape: tuple[int, ...], outer_names: Axes, names: Axes, axes: list[int]
) -> Atomic:
    cells, first = concatenate_results(vectors), vectors[0]
    if not len(first):
        return cells
    if len(first) == 1:
        if len(shape) == 1 and outer_names[0] is not None:
            outer_names = (outer_names[0].rename(None),)
        return build_array(cells.type, cells.values.reshape(shape, order="F"), outer_names)
    labels: pd.Index | None = None
    if first.names is not None and all(have_equal_names(first.names, v.names) for v in vectors):
        inner = [axis for k, axis in enumerate(names) if k not in axes and axis is not None]
        has_title = len(inner) == 1 and len(inner[0]) == len(first)
        labels = first.names.rename(inner[0].name if has_title else None)
    grid = cells.values.reshape((len(first), *shape), order="F")
    return build_array(cells.type, grid, (labels, *outer_names))


def sweep(
    x: Any,
    MARGIN: Any,
    STATS: Any,
    FUN: Callable[..., Any] | None = None,
    check_margin: bool = True,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """Combine each row or column of an array with a statistic.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The array.
    MARGIN : int or sequence of int
        The 0-based axes along which `STATS` varies: 0 for one value per row, 1 for one per column.
    STATS : array-like
        The statistics, recycled to the size of `x`.
    FUN : callable, optional
        A function of `x` and an array of the same shape. The default is subtraction.
    check_margin : bool, default=True
        Ignored. In R it enables a warning.
    *args, **kwargs
        More arguments for `FUN`.

    Returns
    -------
    object
        The result of `FUN`.
    """
    shape = x.shape if isinstance(x, pd.DataFrame) else get_shape(to_atomic(x))
    axes = _resolve_axes("MARGIN", MARGIN, len(shape))
    order = [*axes, *(axis for axis in range(len(shape)) if axis not in axes)]
    cells = recycle_elements(convert_to_basic_type(to_atomic(STATS)), math.prod(shape))
    grid = cells.values.reshape([shape[axis] for axis in order], order="F")
    operand = build_array(cells.type, grid.transpose(np.argsort(order))).to_python()
    return validate_function(subtract if FUN is None else FUN)(x, operand, *args, **kwargs)
