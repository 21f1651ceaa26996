"""A blocked Cholesky factorization that Ctrl-C can interrupt, unlike a single LAPACK call."""

import numpy as np
from scipy.linalg import blas, lapack

from .progress import track_progress
from .types import Floats

_MAX_UNBLOCKED_ROWS = 4000  # LAPACK factorizes this many rows in under a second
_PANEL_SIZE = 192
_MULTIPLICATIONS_PER_BLOCK = 4e9  # multiplications per block; takes a fraction of a second


def factorize_cholesky(matrix: Floats) -> Floats:
    """Compute the lower triangular L with L L' = `matrix`, overwriting `matrix`.

    The entries of the result above the diagonal are undefined. Raises LinAlgError if `matrix` is
    not positive definite.
    """
    n = len(matrix)
    if n <= _MAX_UNBLOCKED_ROWS:
        return _factorize_unblocked(matrix)
    with track_progress("Factorizing") as report_progress:
        for start in range(0, n, _PANEL_SIZE):
            rows = slice(start, start + _PANEL_SIZE)
            block_width = max(
                int(_MULTIPLICATIONS_PER_BLOCK / (_PANEL_SIZE * (start + _PANEL_SIZE))), _PANEL_SIZE
            )
            for column_start in range(start, n, block_width):
                columns = slice(column_start, column_start + block_width)
                block = matrix[rows, columns] - matrix[:start, rows].T @ matrix[:start, columns]
                if column_start == start:
                    diagonal_factor = _factorize_unblocked(block[:, :_PANEL_SIZE].copy())
                solved = blas.dtrsm(1.0, diagonal_factor, block.T, side=1, lower=True, trans_a=True)
                matrix[rows, columns] = solved.T
                report_progress(start / n)
    return matrix.T


def _factorize_unblocked(matrix: Floats) -> Floats:
    factor, status = lapack.dpotrf(matrix.T, lower=True, clean=False, overwrite_a=True)
    if status:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return factor


def solve_in_place(matrix: Floats, rhs: Floats) -> Floats:
    """Solve a positive definite system for `rhs`, overwriting `matrix` with its Cholesky factor."""
    return lapack.dpotrs(factorize_cholesky(matrix), rhs, lower=True)[0] if len(matrix) else rhs
