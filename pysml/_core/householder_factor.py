"""The triangular factor of a tall matrix, with the signs that Householder reflections give."""

import numpy as np

from .types import Floats

_MIN_COMPRESSED_SIZE = 2000  # below this number of entries, compression saves no time
_MAX_NORM = 1e100  # keeps the cross-product clear of overflow and underflow
_MIN_RECIPROCAL_CONDITION = 1e-3  # the Cholesky factor loses the square of the condition number


def compress_rows(x: Floats) -> Floats:
    """Return a matrix of at most as many rows as `x` that has the same Householder factor.

    With p columns, the reflections depend on the first p rows and on the cross-product of the
    others. So the others can be replaced by their Cholesky factor, which is much cheaper than QR.
    """
    from scipy.linalg import lapack

    row_count, column_count = x.shape
    if x.size < _MIN_COMPRESSED_SIZE or row_count < 4 * column_count:
        return x
    tail = x[column_count:]
    with np.errstate(over="ignore", invalid="ignore"):
        cross_product = tail.T @ tail
    norms = np.sqrt(cross_product.diagonal())
    if not 1 / _MAX_NORM < norms.min() <= norms.max() < _MAX_NORM:
        return x
    factor, status = lapack.dpotrf(cross_product / np.outer(norms, norms))
    if (
        status
        or np.abs(lapack.dtrtri(factor)[0]).max() * _MIN_RECIPROCAL_CONDITION * column_count > 1
    ):
        return x
    return np.vstack([x[:column_count], factor * norms])


def compute_triangular_factor(x: Floats) -> Floats:
    """Compute R of the QR decomposition of `x`, with the signs of R's `qr`."""
    from scipy.linalg import lapack

    packed, reflector_scales = lapack.dgeqrf(compress_rows(x))[:2]
    # LAPACK skips the reflection of a column that is already triangular, and LINPACK does not.
    signs = np.where(reflector_scales == 0, -1.0, 1.0)
    return np.triu(packed[: x.shape[1]]) * signs[:, None]
