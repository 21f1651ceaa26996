"""Construction and rearrangement of matrices and arrays."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import Matrix, is_data_frame
from ._array_parts import (
    build_array,
    concatenate_elements,
    convert_to_basic_type,
    get_axes,
    get_grid,
    get_shape,
    have_equal_names,
    parse_dimnames,
    recycle_elements,
    to_count,
    to_flag,
    to_integers,
)
from ._components import get_frame_axes
from ._factor_codes import encode_factor
from ._frame_parts import list_columns, to_array, to_matrix


def matrix(
    data: Any = np.nan,
    nrow: Any = None,
    ncol: Any = None,
    byrow: bool = False,
    dimnames: Any = None,
) -> Any:
    """Arrange values in a matrix.

    Parameters
    ----------
    data : scalar or array-like, default=nan
        The values, recycled to fill the matrix. A factor contributes its labels. R's default is
        the logical NA, `pandas.NA`.
    nrow, ncol : int, optional
        The numbers of rows and columns. An omitted one is inferred from the length of `data`.
        If both are omitted, the matrix has one column.
    byrow : bool, default=False
        Whether to fill in row-major instead of column-major order.
    dimnames : list or dict, optional
        The row names and the column names, either of which may be None.

    Returns
    -------
    ndarray or Matrix
        The matrix, which is a `Matrix` if it has names.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.matrix([1, 2, 3, 4, 5, 6], nrow=2).tolist()
    [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]]
    """
    vector = _to_cells(data)
    if nrow is None:
        column_count = 1 if ncol is None else to_count("ncol", ncol)
        row_count = _infer_extent(len(vector), column_count)
    else:
        row_count = to_count("nrow", nrow)
        column_count = (
            _infer_extent(len(vector), row_count) if ncol is None else to_count("ncol", ncol)
        )
    shape = row_count, column_count
    cells = recycle_elements(vector, row_count * column_count).values
    grid = cells.reshape(shape, order="C" if to_flag(byrow) else "F")
    return build_array(vector.type, grid, parse_dimnames(dimnames, shape)).to_python()


def _to_cells(data: Any) -> Atomic:
    if data is None:
        raise InputError("data must be a vector, not None.")
    # A plain DataFrame may be a matrix that a model returned.
    return convert_to_basic_type(to_array(data))


def _infer_extent(length: int, other_extent: int) -> int:
    if length and not other_extent:
        raise InputError(f"A matrix with an extent of 0 cannot hold {length} values.")
    return math.ceil(length / (other_extent or 1))


def array(data: Any = pd.NA, dim: Any = None, dimnames: Any = None) -> Any:
    """Arrange values in an array, in column-major order.

    Parameters
    ----------
    data : scalar or array-like, default=pandas.NA
        The values, recycled to fill the array.
    dim : array-like of int, optional
        The extents. The default is the length of `data`.
    dimnames : list or dict, optional
        The names along each axis, for at most two axes.

    Returns
    -------
    ndarray, pandas.Series or Matrix
        The array.
    """
    vector = _to_cells(data)
    shape = [len(vector)] if dim is None else to_integers(dim)
    if not shape or min(shape) < 0:
        raise InputError(f"dim must be one or more non-negative numbers, not {shape}.")
    grid = recycle_elements(vector, math.prod(shape)).values.reshape(shape, order="F")
    return build_array(vector.type, grid, parse_dimnames(dimnames, shape)).to_python()


def as_matrix(x: Any) -> Any:
    """Convert a data frame or vector to a matrix.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The data. A vector becomes one column.

    Returns
    -------
    ndarray or Matrix
        The matrix. A data frame keeps its column names, its `attrs` and any row names other than
        1, 2 and so on. If one of its columns is not numeric or logical, all become strings.
    """
    if isinstance(x, Matrix) or (isinstance(x, np.ndarray) and x.ndim == 2):
        return x
    result = to_matrix(x).to_python()
    if isinstance(x, pd.DataFrame) and isinstance(result, Matrix):
        result.attrs = x.attrs
    return result


def data_matrix(frame: Any) -> Any:
    """Convert a data frame to a numeric matrix.

    Parameters
    ----------
    frame : pandas.DataFrame
        The data. Factors and strings contribute their 1-based codes.

    Returns
    -------
    Matrix
        The matrix.
    """
    if not is_data_frame(frame):
        return as_matrix(frame)
    columns = [encode_factor(c) if c.type == "character" else c for c in list_columns(frame)]
    cells = concatenate_elements([Atomic("integer", np.zeros(0)), *columns])
    grid = cells.values.reshape(frame.shape, order="F")
    return build_array(cells.type, grid, get_frame_axes(frame)).to_python()


def t(x: Any) -> Any:
    """Transpose a matrix.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The matrix. A vector becomes one row, and a data frame is converted with `as_matrix`.

    Returns
    -------
    ndarray or Matrix
        The transpose.
    """
    source = to_array(x)
    if x is None or len(get_shape(source)) > 2:
        raise InputError("x must be a vector or a matrix.")
    source = convert_to_basic_type(source)
    grid, axes = np.atleast_2d(get_grid(source).T), (None, *get_axes(source)[::-1])[-2:]
    return build_array(source.type, grid, axes, source.is_table).to_python()


def aperm(a: Any, perm: Any = None) -> Any:
    """Permute the axes of an array.

    Parameters
    ----------
    a : array-like
        The array.
    perm : array-like of int, optional
        The 1-based axes in their new order. The default reverses them.

    Returns
    -------
    ndarray or Matrix
        The permuted array.
    """
    source = to_atomic(a)
    grid = get_grid(source)
    order = list(range(grid.ndim))[::-1] if perm is None else [k - 1 for k in to_integers(perm)]
    if sorted(order) != list(range(grid.ndim)):
        raise InputError(f"perm must be a permutation of 1 to {grid.ndim}.")
    axes = [get_axes(source)[axis] for axis in order]
    return build_array(source.type, grid.transpose(order), axes, source.is_table).to_python()


def drop(x: Any) -> Any:
    """Remove the axes of length 1.

    Parameters
    ----------
    x : object
        The array. Any other value is returned unchanged.

    Returns
    -------
    object
        The array, matrix or vector of the other axes.
    """
    if not isinstance(x, (np.ndarray, Matrix)) or x.ndim < 2 or 1 not in x.shape:
        return x
    source = to_atomic(x)
    axes = [axis for axis, extent in zip(get_axes(source), x.shape, strict=True) if extent != 1]
    if not axes:  # A single element keeps its name only if that is unambiguous.
        named_axes = [axis for axis in source.axes if axis is not None]
        axes = named_axes if len(named_axes) == 1 else []
    axes = [axis if axis is None or len(axes) > 1 else axis.rename(None) for axis in axes]
    return build_array(source.type, np.atleast_1d(get_grid(source).squeeze()), axes).to_python()


def diag(x: Any = None, nrow: Any = None, ncol: Any = None, names: bool = True) -> Any:
    """Extract the diagonal of a matrix, or build a diagonal matrix.

    Parameters
    ----------
    x : scalar or array-like, optional
        A matrix, the diagonal elements or, if it is one number and the only argument, the size of
        an identity matrix. The default diagonal is 1.
    nrow, ncol : int, optional
        The shape of the new matrix. The default is square, with one row per element of `x`.
    names : bool, default=True
        Whether an extracted diagonal has names.

    Returns
    -------
    ndarray, pandas.Series or Matrix
        The diagonal, which has names if those of the rows and columns agree, or the matrix.
    """
    source = to_array(1 if x is None else x)
    if source.dim is not None:
        if len(source.dim) != 2 or nrow is not None or ncol is not None:
            raise InputError("x must be a vector, or a matrix without nrow and ncol.")
        diagonal = get_grid(source).diagonal()
        rows, columns = (
            a if a is None else a[: len(diagonal)].rename(None) for a in get_axes(source)
        )
        axes = [rows] if to_flag(names) and have_equal_names(rows, columns) else []
        return build_array(source.type, diagonal, axes).to_python()
    if len(source) == 1 and nrow is None and ncol is None:
        source, nrow = to_atomic(1), x
    row_count = len(source) if nrow is None else to_count("nrow", nrow)
    grid = np.zeros((row_count, row_count if ncol is None else to_count("ncol", ncol)))
    if source.type not in ("logical", "integer"):
        source = source.coerce("double")
    np.fill_diagonal(grid, recycle_elements(source, min(grid.shape)).values)
    return build_array(source.type, grid).to_python()
