"""The subspace of the coefficients that the data or a penalty determine."""

import numpy as np
from scipy import linalg

from ..._core.types import Bools, Floats

_RANK_TOLERANCE = 1e-10  # for the singular values of a matrix with unit columns
_NEGLIGIBLE_ENTRY = 1e-7  # of a unit null vector


def find_identifiable_subspace(
    r_factor: Floats, is_penalized: Bools, use_minimum_norm: bool
) -> tuple[Floats, Floats]:
    """Return an orthonormal basis of the identifiable directions, and a basis of the null space.

    `r_factor` is that of [X y]. The penalized directions come first. Each entry of a null vector is
    inversely proportional to its column's norm. mgcv's least-squares fit returns the minimum-norm
    solution (`use_minimum_norm`), and its other fits drop columns.
    """
    identity, unpenalized = np.eye(len(is_penalized)), r_factor[:, :-1][:, ~is_penalized]
    directions = identity[:, ~is_penalized]
    norms = np.hypot.reduce(unpenalized, axis=0)
    norms[norms == 0] = 1
    singular_values = np.linalg.svd(unpenalized / norms, compute_uv=False)
    null_space = directions[:, :0]
    if (rank := int(np.count_nonzero(singular_values > _RANK_TOLERANCE))) < len(singular_values):
        null_vectors = np.linalg.svd(unpenalized / norms)[2][rank:].T
        null_vectors[np.abs(null_vectors) < _NEGLIGIBLE_ENTRY] = 0
        null_space = directions @ (null_vectors / norms[:, None])
        find_directions = _find_row_space if use_minimum_norm else _drop_dependent_columns
        directions = directions @ find_directions(unpenalized, null_vectors)
    return np.hstack([identity[:, is_penalized], directions]), null_space


def _find_row_space(matrix: Floats, null_vectors: Floats) -> Floats:
    """Find an orthonormal basis of the row space of `matrix`.

    Only the dependent columns are rotated, so that a large column adds no error to a small one.
    """
    is_dependent, identity = null_vectors.any(axis=1), np.eye(matrix.shape[1])
    rank = int(is_dependent.sum()) - null_vectors.shape[1]
    rotated = identity[:, is_dependent] @ np.linalg.svd(matrix[:, is_dependent])[2][:rank].T
    return np.hstack([identity[:, ~is_dependent], rotated])


def _drop_dependent_columns(matrix: Floats, null_vectors: Floats) -> Floats:
    """Return the columns of the identity that select a full-rank subset of `matrix`."""
    dropped = list[int]()
    # Drop the last pivots, except those that are independent of the remaining columns.
    for column in linalg.qr(matrix, pivoting=True)[2][::-1]:
        if np.linalg.matrix_rank(null_vectors[[*dropped, column]], _NEGLIGIBLE_ENTRY) > len(
            dropped
        ):
            dropped.append(column)
    is_retained = np.ones(matrix.shape[1], dtype=bool)
    is_retained[dropped] = False
    return np.eye(matrix.shape[1])[:, is_retained]
