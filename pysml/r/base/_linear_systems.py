"""Linear systems, determinants and Cholesky factors, by the LAPACK routines that R calls."""

import math
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.atomic import Atomic, to_atomic
from ._array_parts import build_array, get_axes, get_grid, to_count, to_flag
from ._frame_parts import to_matrix

_EPSILON = float(np.finfo(float).eps)
_RANK_TOLERANCE = 1e-7


def to_numeric_matrix(name: str, value: Any, is_square: bool = False) -> Atomic:
    is_nested = isinstance(value, list) and len({*map(np.shape, value)}) == 1 and np.ndim(value[0])
    matrix = to_matrix(np.array(value) if is_nested else value)
    row_count, column_count = get_grid(matrix).shape
    if matrix.type == "character":
        raise InputError(f"{name} must be numeric, but has the type character.")
    if is_square and row_count != column_count:
        raise InputError(f"{name} must be square, but is {row_count} x {column_count}.")
    return matrix


def solve(a: Any, b: Any = None, tol: float = _EPSILON) -> Any:
    """Solve `a %*% x = b`, or invert a matrix.

    Parameters
    ----------
    a : array-like of shape (n, n)
        The coefficients.
    b : array-like of shape (n,) or (n, k), optional
        The right-hand sides. The default is the identity matrix.
    tol : float, default=2.220446049250313e-16
        The reciprocal condition number below which `a` is singular.

    Returns
    -------
    ndarray, pandas.Series or Matrix
        The solution, whose rows have the column names of `a`.

    Raises
    ------
    InputError
        If `a` is singular.
    """
    from scipy.linalg import lapack

    matrix = to_numeric_matrix("a", a, is_square=True)
    coefficients, (row_names, column_names) = get_grid(matrix), get_axes(matrix)
    if b is None:
        targets, target_names = np.eye(len(coefficients)), row_names
    else:
        right = to_numeric_matrix("b", b)
        targets, target_names = get_grid(right), get_axes(right)[1]
    if len(targets) != len(coefficients) or not targets.size:
        raise InputError(
            f"Cannot solve for a of shape {matrix.dim} and b of shape {targets.shape}."
        )
    factors, _, solution, status = lapack.dgesv(coefficients, targets)
    if status:
        raise InputError(f"a is exactly singular: pivot {status} is 0.")
    if np.isfinite(coefficients).all():
        condition = lapack.dgecon(factors, lapack.dlange("1", coefficients))[0]
        if condition < to_atomic(tol).values[0]:
            raise InputError(f"a is singular: its reciprocal condition number is {condition:g}.")
    return _label_solution(solution, (column_names, target_names), b)


def _label_solution(solution: Floats, names: tuple[Any, Any], b: Any) -> Any:
    axes = [axis if axis is None else axis.rename(None) for axis in names]
    if b is not None and np.ndim(b) < 2:
        return build_array("double", solution[:, 0], axes[:1]).to_python()
    return build_array("double", solution, axes).to_python()


def qr_solve(a: Any, b: Any = None) -> Any:
    """Solve `a %*% x = b` by least squares.

    Parameters
    ----------
    a : array-like of shape (n, p)
        The coefficients, with independent columns.
    b : array-like of shape (n,) or (n, k), optional
        The right-hand sides. The default is the identity matrix.

    Returns
    -------
    ndarray, pandas.Series or Matrix
        The solution, whose rows have the column names of `a`.

    Raises
    ------
    InputError
        If the columns of `a` are dependent, or a value is not finite.
    """
    matrix = to_numeric_matrix("a", a, is_square=b is None)
    coefficients = get_grid(matrix)
    right = to_numeric_matrix("b", np.eye(len(coefficients)) if b is None else b)
    if len(get_grid(right)) != len(coefficients):
        raise InputError(f"Cannot solve for a of shape {matrix.dim} and b of shape {right.dim}.")
    if not (np.isfinite(matrix.values).all() and np.isfinite(right.values).all()):
        raise InputError("a and b must be finite.")
    q, r = np.linalg.qr(coefficients)
    norms = np.linalg.norm(coefficients, axis=0)
    if len(r) < len(norms) or (np.abs(r.diagonal()) <= _RANK_TOLERANCE * norms).any():
        raise InputError("a is singular: its columns are dependent.")
    solution = np.linalg.solve(r, q.T @ get_grid(right))
    target_names = get_axes(matrix)[0] if b is None else get_axes(right)[1]
    return _label_solution(solution, (get_axes(matrix)[1], target_names), b)


def det(x: Any) -> np.float64:
    """Compute the determinant.

    Parameters
    ----------
    x : array-like of shape (n, n)
        The matrix.

    Returns
    -------
    numpy.float64
        The determinant. As in R, it is the exponential of a sum of logarithms.
    """
    from scipy.linalg import lapack

    if not (grid := get_grid(to_numeric_matrix("x", x, is_square=True))).size:
        return np.float64(1)
    factors, pivots, status = lapack.dgetrf(grid)
    if status:
        return np.float64(0)
    diagonal, log_modulus = factors.diagonal(), 0.0
    for value in diagonal.tolist():
        log_modulus += math.log(abs(value))
    sign_changes = (pivots != np.arange(len(grid))).sum() + (diagonal < 0).sum()
    modulus = math.inf if log_modulus > math.log(np.finfo(float).max) else math.exp(log_modulus)
    return np.float64(-modulus if sign_changes % 2 else modulus)


def chol(x: Any) -> Any:
    """Compute the Cholesky factor.

    Parameters
    ----------
    x : array-like of shape (n, n)
        A positive definite matrix. Only its upper triangle is used.

    Returns
    -------
    ndarray or Matrix
        The upper triangular `r` for which `t(r) %*% r` is `x`.
    """
    from scipy.linalg import lapack

    matrix = to_numeric_matrix("x", x, is_square=True)
    factor, status = lapack.dpotrf(get_grid(matrix))
    if status or not len(matrix):
        raise InputError(f"The leading minor of order {status} of x is not positive.")
    return build_array("double", factor, matrix.axes).to_python()


def chol2inv(x: Any) -> Floats:
    """Invert a matrix from its Cholesky factor.

    Parameters
    ----------
    x : array-like of shape (m, n)
        The factor, in the upper triangle of the first n rows.

    Returns
    -------
    ndarray of shape (n, n)
        The inverse of `t(x) %*% x`.
    """
    from scipy.linalg import lapack

    grid = get_grid(to_numeric_matrix("x", x))
    inverse, _ = lapack.dpotri(_select_triangle(grid, grid.shape[1]))
    return np.triu(inverse) + np.triu(inverse, 1).T


def _select_triangle(grid: Floats, size: int) -> Floats:
    if not 0 < size <= min(grid.shape):
        raise InputError(f"A matrix of shape {grid.shape} has no triangle of size {size}.")
    if not grid.diagonal()[:size].all():
        raise InputError("The triangular matrix is singular: its diagonal contains 0.")
    return grid[:size, :size]


def backsolve(
    r: Any, x: Any, k: Any = None, upper_tri: bool = True, transpose: bool = False
) -> Floats:
    """Solve an upper triangular system.

    Parameters
    ----------
    r : array-like
        The triangular coefficients.
    x : array-like
        The right-hand sides.
    k : int, optional
        The number of columns of `r` and rows of `x` to use. The default is all columns of `r`.
    upper_tri : bool, default=True
        Whether to use the upper instead of the lower triangle.
    transpose : bool, default=False
        Whether to solve for the transpose of `r`.

    Returns
    -------
    ndarray
        The solution, which is a vector if `x` is one.
    """
    from scipy.linalg import blas

    grid, targets = get_grid(to_numeric_matrix("r", r)), get_grid(to_numeric_matrix("x", x))
    triangle = _select_triangle(grid, grid.shape[1] if k is None else to_count("k", k))
    if len(targets) < len(triangle):
        raise InputError(f"x has {len(targets)} rows for {len(triangle)} equations.")
    options = {"lower": not to_flag(upper_tri), "trans_a": to_flag(transpose)}
    solution = blas.dtrsm(1.0, triangle, targets[: len(triangle)], **options)
    return solution if np.ndim(x) == 2 else solution[:, 0]


def forwardsolve(
    l: Any,  # noqa: E741 (R's parameter name)
    x: Any,
    k: Any = None,
    upper_tri: bool = False,
    transpose: bool = False,
) -> Floats:
    """Solve a lower triangular system.

    Parameters
    ----------
    l, x : array-like
        The triangular coefficients and the right-hand sides.
    k : int, optional
        The number of columns of `l` and rows of `x` to use. The default is all columns of `l`.
    upper_tri, transpose : bool, default=False
        As for `backsolve`.

    Returns
    -------
    ndarray
        The solution, which is a vector if `x` is one.
    """
    return backsolve(l, x, k, upper_tri, transpose)
