"""Statistics of the rows and columns of a matrix."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.random.maximum_columns import draw_maximum_columns
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Array, Floats
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import Matrix
from ..._rlang.vector_tools import convert_nested_list
from ._array_parts import build_array, get_axes, get_grid, to_flag, to_string
from ._frame_parts import to_matrix, to_numeric_array


def sum_over_axes(grid: Array, axes: Sequence[int]) -> Any:
    """Sum over `axes` as R does: sequentially, in column-major order and in long double."""
    from ..._core.extended_array import compute_sums

    moved = np.moveaxis(grid, list(axes), range(len(axes)))
    shape = moved.shape[len(axes) :]
    terms = moved.reshape((math.prod(moved.shape[: len(axes)]), *shape), order="F")
    return compute_sums(terms)


def _reduce_matrix(x: Any, na_rm: Any, by_row: bool, is_mean: bool) -> Any:
    array = to_numeric_array(x)
    if array.dim is None:
        raise InputError("x must have at least two dimensions.")
    grid, names = get_grid(array), get_axes(array)
    axes = range(1, grid.ndim) if by_row else range(1)
    is_used = ~np.isnan(grid) if to_flag(na_rm) else np.ones(grid.shape, bool)
    result = sum_over_axes(np.where(is_used, grid, 0), axes)
    result = (result / is_used.sum(tuple(axes)) if is_mean else result).to_float()
    return build_array("double", result, names[:1] if by_row else names[1:]).to_python()


def rowSums(x: Any, na_rm: bool = False) -> Any:
    """Compute the sum of each row.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers.
    na_rm : bool, default=False
        Whether to skip missing values.

    Returns
    -------
    ndarray or pandas.Series
        The sums, with the row names.
    """
    return _reduce_matrix(x, na_rm, by_row=True, is_mean=False)


def colSums(x: Any, na_rm: bool = False) -> Any:
    """Compute the sum of each column.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers.
    na_rm : bool, default=False
        Whether to skip missing values.

    Returns
    -------
    ndarray or pandas.Series
        The sums, with the column names.
    """
    return _reduce_matrix(x, na_rm, by_row=False, is_mean=False)


def rowMeans(x: Any, na_rm: bool = False) -> Any:
    """Compute the mean of each row.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers.
    na_rm : bool, default=False
        Whether to skip missing values.

    Returns
    -------
    ndarray or pandas.Series
        The means, with the row names.
    """
    return _reduce_matrix(x, na_rm, by_row=True, is_mean=True)


def colMeans(x: Any, na_rm: bool = False) -> Any:
    """Compute the mean of each column.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers.
    na_rm : bool, default=False
        Whether to skip missing values.

    Returns
    -------
    ndarray or pandas.Series
        The means, with the column names.
    """
    return _reduce_matrix(x, na_rm, by_row=False, is_mean=True)


def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """Center and scale the columns of a matrix, with R's floating-point rounding.

    Missing values are excluded from the means and scales.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The data. A vector is treated as one column.
    center : bool or array-like, default=True
        Whether to subtract the column means, or the value to subtract from each column.
    scale : bool or array-like, default=True
        Whether to divide each column, after centering, by its root mean square with denominator
        n - 1; or the divisor of each column. With `center=True` that is the standard deviation.

    Returns
    -------
    ndarray or Matrix
        The transformed matrix. If `x` has names, the result is a `Matrix` whose `attrs` hold the
        values used as "scaled_center" and "scaled_scale".

    Examples
    --------
    >>> from pysml.r import base
    >>> base.scale([2, 4, 6]).tolist()
    [[-1.0], [0.0], [1.0]]
    """
    from ..._core import extended_sum

    matrix = to_matrix(convert_nested_list(x))
    if matrix.type == "character":
        raise InputError("x must be numeric, but has the type character.")
    grid, attributes = get_grid(matrix), {}
    steps = (
        ("center", center, extended_sum.compute_column_means, np.subtract),
        ("scale", scale, extended_sum.compute_root_mean_squares, np.divide),
    )
    for name, argument, reduction, operation in steps:
        with np.errstate(all="ignore"):
            if (given := to_atomic(argument)).type != "logical":
                operands = given.coerce("double").values
            elif to_flag(argument):
                operands = _reduce_observed_values(reduction, grid)
            else:
                continue
            if len(operands) != grid.shape[1]:
                raise InputError(f"{name} has {len(operands)} values for {grid.shape[1]} columns.")
            grid, attributes[f"scaled_{name}"] = operation(grid, operands), operands.tolist()
    type = "double" if attributes else matrix.type
    result = build_array(type, grid, matrix.axes, matrix.is_table).to_python()
    if isinstance(x, pd.DataFrame) and not isinstance(result, pd.DataFrame):
        result = Matrix(result)
    if isinstance(result, pd.DataFrame):
        result.attrs = attributes
    return result


def _reduce_observed_values(reduction: Any, grid: Floats) -> Floats:
    """Apply `reduction` to each column's non-missing values, in one vectorized call if possible."""
    if not np.isnan(grid).any():
        return reduction(grid)
    return np.array([reduction(column[~np.isnan(column)]) for column in grid.T])


def max_col(m: Any, ties_method: str = "random") -> Any:
    """Find the column of the maximum of each row.

    Parameters
    ----------
    m : array-like
        The matrix.
    ties_method : {"random", "first", "last"}, default="random"
        The choice among tied columns. "random" draws from the shared generator, and treats values
        as tied if they differ by at most 1e-5 times the largest magnitude in the row.

    Returns
    -------
    ndarray
        The 0-based column indices, with NaN for a row that has a missing value.
    """
    methods = ["random", "first", "last"]
    method = input_validation.match_option("ties_method", to_string(ties_method), methods)
    grid = get_grid(to_matrix(m).coerce("double"))
    if not grid.shape[1]:
        raise InputError("m has no columns.")
    is_complete, indices = ~np.isnan(grid).any(axis=1), np.full(len(grid), np.nan)
    rows = grid[is_complete]
    if method == "random":
        indices[is_complete] = draw_maximum_columns(rows, get_shared_rng())
    elif method == "first":
        indices[is_complete] = rows.argmax(axis=1)
    else:
        indices[is_complete] = grid.shape[1] - 1 - rows[:, ::-1].argmax(axis=1)
    return Atomic("integer", indices).to_python()
