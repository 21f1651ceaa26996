"""Square roots of a covariance matrix, and the multivariate normal's density and draws."""

import numpy as np

from ..mahalanobis import compute_squared_distances
from ..types import Floats
from .random_state import RRandomState

_BLOCK_LENGTH = 1024


def compute_covariance_root(covariance: Floats, method: str) -> Floats:
    """Return a matrix whose cross-product is `covariance`, by "eigen", "svd" or "chol"."""
    from scipy import linalg

    if method == "eigen":
        eigenvalues, vectors = linalg.eigh(covariance, driver="evr", check_finite=False)
        return (vectors * np.sqrt(np.maximum(eigenvalues, 0))) @ vectors.T
    if method == "svd":
        left, singular_values, right = np.linalg.svd(covariance)
        return (left * np.sqrt(singular_values)) @ right
    factor, pivots, rank, _ = linalg.lapack.dpstrf(covariance)
    factor[rank:] = 0
    return np.triu(factor)[:, np.argsort(pivots)]


def compute_log_densities(x: Floats, mean: Floats, lower_root: Floats) -> Floats:
    """Evaluate the density at the rows of `x`, given the Cholesky factor of the covariance."""
    from scipy.linalg import lapack

    # A product with the inverse is several times faster than a solve for each row.
    whitening = lapack.dtrtri(lower_root, lower=True)[0].T
    constant = np.log(np.diag(lower_root)).sum() + len(lower_root) / 2 * np.log(2 * np.pi)
    return -constant - compute_squared_distances(x, mean[None], whitening[None])[0] / 2


def draw_multivariate_normal(
    rng: RRandomState, row_count: int, mean: Floats, root: Floats, is_by_column: bool
) -> Floats:
    """Draw rows with the covariance `root.T @ root`, from normals in row or in column order."""
    draws = rng.draw_normal(row_count * len(mean))
    draws = draws.reshape((row_count, len(mean)), order="F" if is_by_column else "C")
    # Transforming blocks in place avoids a second array, and the tiled mean avoids short loops.
    means = np.tile(mean, (min(row_count, _BLOCK_LENGTH), 1))
    for start in range(0, row_count, _BLOCK_LENGTH):
        block = draws[start : start + _BLOCK_LENGTH]
        np.add(block @ root, means[: len(block)], out=block)
    return draws
