"""R's matrix product."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import (
    Atomic,
    to_atomic,
)
from ..._rlang.containers import (
    is_list,
)


def matmul(a: Any, b: Any) -> Any:
    """Multiply matrices, like R's `a %*% b`.

    Parameters
    ----------
    a, b : array-like
        The factors. A vector becomes a row or a column, whichever conforms.

    Returns
    -------
    ndarray or Matrix
        The 2-D product, with the row names of `a` and the column names of `b`.
    """
    if is_list(a) or is_list(b) or a is None or b is None:
        raise InputError("A matrix product requires numeric vectors or matrices.")
    left, right = to_atomic(a), to_atomic(b)
    if {left.type, right.type} & {"character", "factor"}:
        raise InputError("A matrix product requires numeric vectors or matrices.")
    left_shapes, right_shapes = _list_matrix_shapes(left), _list_matrix_shapes(right)[::-1]
    if len(left_shapes) == len(right_shapes) == 2:
        left_shapes.pop()
    shapes = [(p, q) for p in left_shapes for q in right_shapes if p[1] == q[0]]
    if not shapes:
        raise InputError(
            f"Matrices of dimensions {left_shapes[0]} and {right_shapes[0]} do not conform."
        )
    with np.errstate(all="ignore"):
        product = left.values.reshape(shapes[0][0], order="F") @ right.values.reshape(
            shapes[0][1], order="F"
        )
    axes = (_get_axis(left, 0, product.shape[0]), _get_axis(right, 1, product.shape[1]))
    return Atomic("double", product.ravel(order="F"), product.shape, axes).to_python()


def _list_matrix_shapes(x: Atomic) -> list[tuple[int, ...]]:
    return [x.dim] if x.dim is not None and len(x.dim) == 2 else [(1, len(x)), (len(x), 1)]


def _get_axis(x: Atomic, axis: int, extent: int) -> pd.Index | None:
    if len(x.axes) == 2:
        return x.axes[axis]
    return x.names if x.is_table and len(x) == extent else None
