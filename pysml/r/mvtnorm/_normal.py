"""`rmvnorm` and `dmvnorm`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.random.multivariate_normal import (
    compute_covariance_root,
    compute_log_densities,
    draw_multivariate_normal,
)
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import Matrix, is_data_frame
from .._common.arguments import reject_unknown_arguments
from .._common.numeric_arguments import read_count, read_numbers

_TOLERANCE = float(np.sqrt(np.finfo(float).eps))


def _read_parameters(
    mean: Any, sigma: Any, default_size: int | None, check_symmetry: bool
) -> tuple[Floats, Floats]:
    """Return the mean and the covariance, which default to zeros and the identity."""
    means = None if mean is None else read_numbers("mean", mean)
    size = default_size if means is None else len(means)
    if sigma is not None:
        covariance = np.atleast_2d(input_validation.to_float_array("sigma", sigma))
    elif size is None:
        raise InputError("Pass mean or sigma, which give the dimension.")
    else:
        covariance = np.eye(size)
    size = len(covariance) if size is None else size
    if covariance.shape != (size, size) or not size:
        raise InputError(f"sigma must have the shape {size, size}, not {covariance.shape}.")
    if not np.isfinite(covariance).all():
        raise InputError("sigma has missing or infinite values.")
    asymmetry = np.abs(covariance - covariance.T).max()
    if check_symmetry and asymmetry > _TOLERANCE * np.abs(covariance).max():
        raise InputError(
            f"sigma is not symmetric: it differs from its transpose by {asymmetry:.3g}."
        )
    return np.zeros(size) if means is None else means, covariance


@reject_unknown_arguments
@limit_blas_threads()
def rmvnorm(
    n: int,
    mean: Any = None,
    sigma: Any = None,
    method: str = "eigen",
    pre0_9_9994: bool = False,
    checkSymmetry: bool = True,
    check_definite: bool = True,
) -> Floats | pd.DataFrame:
    """Draw from a multivariate normal distribution, on R's random stream.

    Parameters
    ----------
    n : int
        The number of draws.
    mean : array-like, optional
        The mean. The default is zeros. The names of a Series become the column names.
    sigma : array-like, optional
        The covariance matrix. The default is the identity.
    method : {"eigen", "svd", "chol"}, default="eigen"
        The decomposition that gives the square root of `sigma`.
    pre0_9_9994 : bool, default=False
        Whether to use the standard normal draws by column, as old versions of mvtnorm did.
    checkSymmetry : bool, default=True
        Whether to reject an asymmetric `sigma`.
    check_definite : bool, default=True
        Whether to reject a `sigma` with a negative eigenvalue. False gives R's draws, which have
        another covariance.

    Returns
    -------
    ndarray or DataFrame
        A row for each draw.

    Examples
    --------
    >>> from pysml.r import base, mvtnorm
    >>> base.set_seed(1)
    >>> mvtnorm.rmvnorm(1, [0, 10], [[4, 0], [0, 1]]).round(4)
    array([[-1.2529, 10.1836]])
    """
    method = input_validation.match_option("method", method, ("eigen", "svd", "chol"))
    row_count = read_count("n", n)
    means, covariance = _read_parameters(mean, sigma, None, checkSymmetry)
    eigenvalues = np.linalg.eigvalsh(covariance)
    if check_definite and eigenvalues[0] < -_TOLERANCE * abs(eigenvalues[-1]):
        report_deviation("R draws from another covariance than sigma.", check_definite=False)
        raise InputError(
            f"sigma has the eigenvalue {eigenvalues[0]:.3g}, so it is not a covariance matrix."
        )
    root = compute_covariance_root(covariance, method)
    draws = draw_multivariate_normal(get_shared_rng(), row_count, means, root, pre0_9_9994)
    names = to_atomic(mean).names
    return draws if names is None else Matrix(draws, columns=pd.Index(names.to_numpy()))


@reject_unknown_arguments
@limit_blas_threads()
def dmvnorm(
    x: Any,
    mean: Any = None,
    sigma: Any = None,
    log: bool = False,
    checkSymmetry: bool = True,
    check_definite: bool = True,
) -> Floats | pd.Series:
    """Evaluate the density of a multivariate normal distribution.

    Parameters
    ----------
    x : array-like or data frame
        One point, or a row for each.
    mean : array-like, optional
        The mean. The default is zeros.
    sigma : array-like, optional
        The covariance matrix. The default is the identity.
    log : bool, default=False
        Whether to return the logarithm.
    checkSymmetry : bool, default=True
        Whether to reject an asymmetric `sigma`.
    check_definite : bool, default=True
        Whether to reject a `sigma` that is not positive definite. False gives R's values for it:
        infinity at the mean, and 0 elsewhere.

    Returns
    -------
    ndarray or Series
        The density at each point, with the row names of `x` if it has any.

    Examples
    --------
    >>> from pysml.r import mvtnorm
    >>> mvtnorm.dmvnorm([[0, 0], [1, 2]], sigma=[[2, 1], [1, 2]]).round(4)
    array([0.0919, 0.0338])
    """
    points = np.atleast_2d(input_validation.to_float_array("x", x))
    means, covariance = _read_parameters(mean, sigma, points.shape[1], checkSymmetry)
    if points.shape[1:] != means.shape:
        raise InputError(f"x has {points.shape[1]} columns, but mean has {len(means)} values.")
    try:
        values = compute_log_densities(points, means, np.linalg.cholesky(covariance.T))
    except np.linalg.LinAlgError:
        if check_definite:
            report_deviation("R returns 0 for a sigma without a density.", check_definite=False)
            raise InputError("sigma is not positive definite, so there is no density.") from None
        values = np.where((points == means).all(axis=1), np.inf, -np.inf)
    values = values if input_validation.validate_boolean("log", log) else np.exp(values)
    if not isinstance(x, pd.DataFrame):
        return values
    has_default_rows = is_data_frame(x) and x.index.equals(pd.RangeIndex(len(x)))
    has_names = not (
        has_default_rows or (isinstance(x, Matrix) and isinstance(x.index, pd.RangeIndex))
    )
    return pd.Series(values, x.index) if has_names else values
