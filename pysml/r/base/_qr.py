"""The QR decomposition, and least squares by means of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import S3Object
from ..._rlang.vector_tools import to_count, to_flag, to_number
from ...linear.pivoted_qr import PackedQR, decompose_qr
from ._array_parts import build_array, get_axes, get_grid
from ._linear_systems import to_numeric_matrix


def qr(x: Any, tol: float = 1e-7) -> S3Object:
    """Compute the QR decomposition, and move dependent columns to the end.

    Parameters
    ----------
    x : array-like of shape (n, p)
        The matrix.
    tol : float, default=1e-07
        The fraction of a column's norm below which its residual counts as zero.

    Returns
    -------
    S3Object
        R's components "qr", "rank", "qraux" and "pivot", whose values count from 1.
    """
    matrix = to_numeric_matrix("x", x)
    if not np.isfinite(matrix.values).all():
        raise InputError("x must be finite.")
    result, (row_names, names) = (
        decompose_qr(get_grid(matrix), to_number("tol", tol)),
        get_axes(matrix),
    )
    axes = row_names, None if names is None else names[result.pivots]
    fields = {
        "qr": build_array("double", result.packed, axes).to_python(),
        "rank": np.int64(result.rank),
        "qraux": result.leading_entries,
        "pivot": result.pivots + 1,
    }
    return S3Object(fields, "qr")


def qr_Q(qr: Any, complete: bool = False) -> Floats:
    """Return the orthogonal factor of a QR decomposition.

    Parameters
    ----------
    qr : S3Object
        The result of `qr`.
    complete : bool, default=False
        Whether Q is square, instead of having `min(n, p)` columns.

    Returns
    -------
    ndarray
        The matrix Q.
    """
    decomposition = _unpack(qr)
    shape = decomposition.packed.shape
    return decomposition.apply_q(
        np.eye(shape[0], shape[0] if to_flag("complete", complete) else min(shape))
    )


def qr_R(qr: Any, complete: bool = False) -> Any:
    """Return the upper triangular factor of a QR decomposition.

    Parameters
    ----------
    qr : S3Object
        The result of `qr`.
    complete : bool, default=False
        Whether Q is square, instead of having `min(n, p)` columns.

    Returns
    -------
    ndarray or Matrix
        The matrix R, with pivoted columns.
    """
    packed, (row_names, names) = _unpack(qr).packed, get_axes(to_atomic(qr["qr"]))
    count = len(packed) if to_flag("complete", complete) else min(packed.shape)
    axes = None if row_names is None else row_names[:count], names
    return build_array("double", np.triu(packed[:count]), axes).to_python()


def qr_coef(qr: Any, y: Any) -> Any:
    """Compute the least-squares coefficients.

    Parameters
    ----------
    qr : S3Object
        The result of `qr`.
    y : array-like
        The response, or a matrix of responses.

    Returns
    -------
    array-like
        The coefficients, with NaN for a dependent column.
    """
    from scipy.linalg import solve_triangular

    decomposition, effects = _compute_effects(qr, y)
    rank, pivots = decomposition.rank, decomposition.pivots
    coefficients = np.full((len(pivots), effects.shape[1]), np.nan)
    coefficients[pivots[:rank]] = solve_triangular(
        decomposition.packed[:rank, :rank], effects[:rank]
    )
    names = get_axes(to_atomic(qr["qr"]))[1]
    names = None if names is None else names[np.argsort(pivots)]
    if (response := to_atomic(y)).dim is None:
        return build_array("double", coefficients[:, 0], [names]).to_python()
    return build_array("double", coefficients, [names, get_axes(response)[1]]).to_python()


def qr_fitted(qr: Any, y: Any) -> Any:
    """Project a response on the columns.

    Parameters
    ----------
    qr : S3Object
        The result of `qr`.
    y : array-like
        The response, or a matrix of responses.

    Returns
    -------
    array-like
        The fitted values, with the shape and names of `y`.
    """
    return _project(qr, y, is_residual=False)


def qr_resid(qr: Any, y: Any) -> Any:
    """Compute the least-squares residuals.

    Parameters
    ----------
    qr : S3Object
        The result of `qr`.
    y : array-like
        The response, or a matrix of responses.

    Returns
    -------
    array-like
        The residuals, with the shape and names of `y`.
    """
    return _project(qr, y, is_residual=True)


def _unpack(qr: Any) -> PackedQR:
    if not (isinstance(qr, S3Object) and "qr" in qr.r_class):
        raise InputError("qr must be a result of the function qr.")
    pivots = to_atomic(qr["pivot"]).values.astype(np.int64) - 1
    packed, leading_entries = get_grid(to_atomic(qr["qr"])), to_atomic(qr["qraux"]).values
    return PackedQR(packed, leading_entries, pivots, to_count("rank", qr["rank"]))


def _compute_effects(qr: Any, y: Any) -> tuple[PackedQR, Floats]:
    decomposition, responses = _unpack(qr), get_grid(to_numeric_matrix("y", y))
    if len(responses) != len(decomposition.packed) or not np.isfinite(responses).all():
        raise InputError(f"y must be finite and have {len(decomposition.packed)} rows.")
    return decomposition, decomposition.apply_q(responses, is_transposed=True)


def _project(qr: Any, y: Any, is_residual: bool) -> Any:
    decomposition, effects = _compute_effects(qr, y)
    effects[(np.arange(len(effects)) < decomposition.rank) == is_residual] = 0
    values = decomposition.apply_q(effects).ravel("F")
    return replace(to_atomic(y), type="double", values=values).to_python()
