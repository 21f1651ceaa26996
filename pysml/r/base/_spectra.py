"""Singular values, eigenvalues and norms. R's LAPACK drivers give the vectors R's signs."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import S3Object
from ..._rlang.vector_tools import convert_nested_list
from ._array_parts import get_axes, get_grid, have_equal_names, to_count, to_flag, to_string
from ._linear_systems import to_numeric_matrix

_SYMMETRY_TOLERANCE = 100 * float(np.finfo(float).eps)
_NORM_TYPES = {"O": "1", "1": "1", "I": "I", "F": "F", "E": "F", "M": "M"}


def _to_finite_grid(x: Any, is_square: bool = False) -> Floats:
    grid = get_grid(to_numeric_matrix("x", convert_nested_list(x), is_square))
    if not grid.size or not np.isfinite(grid).all():
        raise InputError("x must not be empty or have missing or infinite values.")
    return grid


def svd(x: Any, nu: Any = None, nv: Any = None) -> dict[str, Any]:
    """Compute the singular value decomposition, `x = u @ diag(d) @ v.T`.

    Parameters
    ----------
    x : array-like of shape (n, p)
        The matrix.
    nu, nv : int, optional
        The numbers of left and right singular vectors. The default is `min(n, p)`.

    Returns
    -------
    dict
        The singular values "d" in decreasing order, and the matrices "u" and "v" whose columns
        are the left and right singular vectors. A matrix without columns is omitted.
    """
    grid = _to_finite_grid(x)
    left_count = min(grid.shape) if nu is None else to_count("nu", nu)
    right_count = min(grid.shape) if nv is None else to_count("nv", nv)
    if not left_count and not right_count:
        return {"d": np.linalg.svd(grid, compute_uv=False)}
    u, d, v_transposed = np.linalg.svd(grid, max(left_count, right_count) > min(grid.shape))
    result = {"d": d, "u": u[:, :left_count], "v": v_transposed.T[:, :right_count]}
    return {name: value for name, value in result.items() if value.size}


def eigen(x: Any, symmetric: bool | None = None, only_values: bool = False) -> dict[str, Any]:
    """Compute the eigenvalues and eigenvectors of a symmetric matrix.

    Parameters
    ----------
    x : array-like of shape (n, n)
        The matrix.
    symmetric : bool, optional
        True uses the lower triangle without checking that `x` is symmetric.
    only_values : bool, default=False
        Whether to omit the eigenvectors.

    Returns
    -------
    dict
        The "values" in decreasing order, and the matrix "vectors" with one column for each.

    Raises
    ------
    InputError
        If `x` is not symmetric.
    """
    from scipy.linalg import eigh

    grid = _to_finite_grid(x, is_square=True)
    if not (isSymmetric(grid) if symmetric is None else to_flag(symmetric)):
        raise InputError("eigen supports only symmetric matrices.")
    if to_flag(only_values):
        return {"values": eigh(grid, eigvals_only=True, driver="evr")[::-1], "vectors": None}
    values, vectors = eigh(grid, driver="evr")
    return S3Object({"values": values[::-1], "vectors": vectors[:, ::-1]}, "eigen")


def isSymmetric(object: Any, tol: float = _SYMMETRY_TOLERANCE) -> np.bool_:
    """Test whether a matrix equals its transpose, including its names.

    Parameters
    ----------
    object : array-like
        The matrix.
    tol : float, default=2.220446049250313e-14
        The tolerance for the mean relative difference of the unequal elements.

    Returns
    -------
    numpy.bool_
        Whether the matrix is symmetric.
    """
    if (matrix := to_atomic(object)).dim is None or len(matrix.dim) != 2:
        raise InputError("object must be a matrix.")
    grid, (rows, columns) = get_grid(matrix), get_axes(matrix)
    if len(set(grid.shape)) > 1 or not have_equal_names(rows, columns):
        return np.False_
    if rows is not None and columns is not None and (rows.name or "") != (columns.name or ""):
        return np.False_
    if matrix.type == "character":
        return (grid == grid.T).all()
    tolerance = to_atomic(tol).values[0]
    # R first compares the outermost rows with their columns, at 8 times the tolerance.
    outer_rows = {0, 1, len(grid) - 2, len(grid) - 1} if len(grid) > 1 else set()
    return np.bool_(
        all(_are_close(grid[k], grid[:, k], 8 * tolerance) for k in outer_rows)
        and _are_close(grid, grid.T, tolerance)
    )


def _are_close(target: Floats, current: Floats, tolerance: float) -> bool:
    if (np.isnan(target) != np.isnan(current)).any():
        return False
    if not (is_unequal := (target != current) & ~np.isnan(target)).any():
        return True
    with np.errstate(all="ignore"):
        difference = np.abs(target - current)[is_unequal].mean()
        size = np.abs(target[is_unequal]).mean()
        return bool(difference / (size if tolerance < size < np.inf else 1) <= tolerance)


def norm(x: Any, type: str = "O") -> np.float64:
    """Compute a matrix norm.

    Parameters
    ----------
    x : array-like
        The matrix.
    type : {"O", "I", "F", "M", "2"}, default="O"
        The largest absolute column sum, the largest absolute row sum, the Frobenius norm, the
        largest absolute element or the largest singular value. Case is ignored.

    Returns
    -------
    numpy.float64
        The norm.
    """
    from scipy.linalg import lapack

    grid, code = get_grid(to_numeric_matrix("x", x)), to_string(type).upper()
    if code == "2" and grid.size:
        return np.float64(np.nan if np.isnan(grid).any() else svd(grid, 0, 0)["d"][0])
    if code not in (*_NORM_TYPES, "2") or np.ndim(x) != 2:
        raise InputError(f"Cannot compute the norm of type {type!r} in {np.ndim(x)} dimensions.")
    return np.float64(lapack.dlange(_NORM_TYPES[code], grid) if grid.size else 0)
