"""Cross, outer and Kronecker products."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ._arithmetic import multiply
from ._array_parts import (
    build_array,
    convert_to_basic_type,
    get_axes,
    get_shape,
    take_elements,
    validate_function,
)
from ._frame_parts import to_array
from ._matrices import as_matrix, t
from ._matrix_product import matmul


def crossprod(x: Any, y: Any = None) -> Any:
    """Compute `t(x) %*% y`.

    Parameters
    ----------
    x : array-like
        A matrix or vector.
    y : array-like, optional
        A matrix or vector. The default is `x`.

    Returns
    -------
    ndarray or Matrix
        The product, with the column names of `x` and `y`.
    """
    left = _to_operand(x)
    right = left if y is None else _to_operand(y)
    if left.ndim == 1 and len(left) != len(right) == 1:
        return matmul(as_matrix(left), t(right) if right.ndim == 1 else right)
    return matmul(t(left), right)


def tcrossprod(x: Any, y: Any = None) -> Any:
    """Compute `x %*% t(y)`.

    Parameters
    ----------
    x : array-like
        A matrix or vector.
    y : array-like, optional
        A matrix or vector. The default is `x`.

    Returns
    -------
    ndarray or Matrix
        The product, with the row names of `x` and `y`.
    """
    left = _to_operand(x)
    right = left if y is None else _to_operand(y)
    if right.ndim == 2:
        return matmul(left, t(right))
    return matmul(as_matrix(left), t(right)) if left.ndim == 1 else matmul(left, right)


def _to_operand(x: Any) -> Any:
    return as_matrix(x) if np.ndim(x) == 2 else to_atomic(x).coerce("double").values


def outer(
    x: Any, y: Any, function: Callable[..., Any] | None = None, *args: Any, **kwargs: Any
) -> Any:
    """Evaluate a function at every pair of elements of two vectors or arrays.

    Parameters
    ----------
    x, y : array-like
        The operands.
    function : callable, optional
        A vectorized function. It is called once, with two vectors that hold all pairs. The default
        is the product.
    *args, **kwargs
        More arguments for `function`.

    Returns
    -------
    ndarray or Matrix
        The array whose element [i, j] is the value for `x[i]` and `y[j]`, with their names.
    """
    left, right = to_array(x), to_array(y)
    if function is None:
        if "character" in (left.type, right.type):
            raise InputError("x and y must be numeric.")
        function, left, right = multiply, left.coerce("double"), right.coerce("double")
    right_indices, left_indices = np.indices((len(right), len(left))).reshape(2, -1)
    pairs = take_elements(left, left_indices), take_elements(right, right_indices)
    values = validate_function(function)(*(vector.to_python() for vector in pairs), *args, **kwargs)
    if len(cells := convert_to_basic_type(to_atomic(values))) != len(left_indices):
        raise InputError(f"function returned {len(cells)} values for {len(left_indices)} pairs.")
    grid = cells.values.reshape(get_shape(left) + get_shape(right), order="F")
    return build_array(cells.type, grid, get_axes(left) + get_axes(right)).to_python()


def kronecker(X: Any, Y: Any, FUN: Callable[..., Any] | None = None) -> Any:
    """Compute the Kronecker product.

    Parameters
    ----------
    X, Y : array-like
        The matrices. A vector is one column, unless both are vectors.
    FUN : callable, optional
        A vectorized function that replaces the product.

    Returns
    -------
    ndarray
        The matrix with one block of the shape of `Y` for each element of `X`.
    """
    arrays = to_array(X), to_array(Y)
    rank = max(len(get_shape(array)) for array in arrays)
    x_shape, y_shape = ((get_shape(array) + (1,) * rank)[:rank] for array in arrays)
    cells = to_atomic(outer(*(array.drop_attributes().to_python() for array in arrays), FUN))
    axes = [axis for k in range(rank) for axis in (rank + k, k)]
    blocks = cells.values.reshape(x_shape + y_shape, order="F").transpose(axes)
    grid = blocks.reshape(np.multiply(x_shape, y_shape), order="F")
    return build_array(cells.type, grid).to_python()
