"""Row numbers, column numbers and triangles of a matrix."""

from typing import Any

import numpy as np

from ._array_parts import get_shape, to_flag
from ._frame_parts import to_matrix


def _index_cells(x: Any) -> Any:
    """Return the 1-based row and column numbers of each cell."""
    shape = np.shape(x) if np.ndim(x) == 2 else get_shape(to_matrix(x))
    return np.indices(shape, np.int64) + 1


def row(x: Any) -> Any:
    """Return the row number of each cell.

    Parameters
    ----------
    x : array-like
        The matrix.

    Returns
    -------
    ndarray
        The 1-based numbers, in the shape of `x`.
    """
    return _index_cells(x)[0]


def col(x: Any) -> Any:
    """Return the column number of each cell.

    Parameters
    ----------
    x : array-like
        The matrix.

    Returns
    -------
    ndarray
        The 1-based numbers, in the shape of `x`.
    """
    return _index_cells(x)[1]


def upper_tri(x: Any, diag: bool = False) -> Any:
    """Return the mask of the upper triangle.

    Parameters
    ----------
    x : array-like
        The matrix.
    diag : bool, default=False
        Whether to include the diagonal.

    Returns
    -------
    ndarray of bool
        The mask, in the shape of `x`.
    """
    rows, columns = _index_cells(x)
    return rows <= columns if to_flag(diag) else rows < columns


def lower_tri(x: Any, diag: bool = False) -> Any:
    """Return the mask of the lower triangle.

    Parameters
    ----------
    x : array-like
        The matrix.
    diag : bool, default=False
        Whether to include the diagonal.

    Returns
    -------
    ndarray of bool
        The mask, in the shape of `x`.
    """
    rows, columns = _index_cells(x)
    return rows >= columns if to_flag(diag) else rows > columns
