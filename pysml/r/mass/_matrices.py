"""Generalized inverses and multivariate normal variates."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats
from .. import base
from .._common.arguments import reject_unknown_arguments


def ginv(X: Any, tol: float = 2.0**-26) -> Floats:
    """Compute the Moore-Penrose generalized inverse.

    Parameters
    ----------
    X : array-like of shape (n, p)
        The matrix.
    tol : float, default=1.4901161193847656e-08
        The ratio to the largest singular value up to which a singular value is treated as zero.

    Returns
    -------
    ndarray of shape (p, n)
        The generalized inverse.
    """
    d, u, v = base.svd(X).values()
    is_positive = d > max(base.as_scalar(tol) * d[0], 0)
    return v[:, is_positive] @ ((1 / d[is_positive])[:, None] * u[:, is_positive].T)


@reject_unknown_arguments
def mvrnorm(n: int = 1, mu: Any = 0, Sigma: Any = 1, tol: float = 1e-6) -> Floats:
    """Draw from a multivariate normal distribution, with the shared generator.

    Parameters
    ----------
    n : int, default=1
        The number of draws.
    mu : array-like of shape (p,), default=0
        The mean vector.
    Sigma : array-like of shape (p, p), default=1
        The covariance matrix. Only its lower triangle is used.
    tol : float, default=1e-6
        The magnitude, relative to the largest eigenvalue of `Sigma`, up to which a negative
        eigenvalue is treated as zero.

    Returns
    -------
    ndarray of shape (n, p)
        One row per draw. If `n` is 1, the shape is (p,).

    Raises
    ------
    InputError
        If `Sigma` has the wrong shape or is not positive semi-definite.

    Examples
    --------
    >>> from pysml.r import base, mass
    >>> base.set_seed(1)
    >>> mass.mvrnorm(2, mu=[0, 10], Sigma=[[2, 1], [1, 1]]).round(2)
    array([[ 0.59, 10.97],
           [ 0.27,  9.01]])
    """
    from scipy.linalg import eigh

    mean = np.ravel(input_validation.to_float_array("mu", mu))
    draw_count, dimension = input_validation.validate_integer("n", n, maximum=2**31), len(mean)
    covariance = np.atleast_2d(input_validation.to_float_array("Sigma", Sigma))
    if covariance.shape != (dimension, dimension) or not np.isfinite(covariance).all():
        raise InputError(f"Sigma must be a finite {dimension} x {dimension} matrix, to match mu.")
    # The draws depend on the signs of the eigenvectors, so this uses the same LAPACK routine as R.
    eigenvalues, eigenvectors = eigh(covariance, driver="evr")
    if eigenvalues[0] < -tol * abs(eigenvalues[-1]):
        raise InputError("Sigma is not positive definite.")
    normals = get_shared_rng().draw_normal(draw_count * dimension).reshape(dimension, draw_count)
    draws = mean + ((eigenvectors * np.sqrt(np.maximum(eigenvalues, 0)))[:, ::-1] @ normals).T
    return draws[0] if draw_count == 1 else draws
