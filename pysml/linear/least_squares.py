"""Weighted least squares. As in R, a column that depends on the preceding columns is dropped."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from .._core.jit.decorators import jit_entry, jit_fastmath
from .._core.types import Bools, Floats, Ints
from .compensated import sum_weighted_rows
from .gram_matrix import compute_weighted_grams

RANK_TOLERANCE = 1e-7  # the default of R's lm
_BLOCK_ENTRY_COUNT = 2**16
_ZERO_SCAN_COLUMN_COUNT = 100  # a wider matrix is scanned for zero columns before factorization
_NEAR_DEPENDENCE_RATIO = 1e-3  # residual norm / column norm
_MAX_CANCELLATION = 1e6  # magnitude of the terms of x @ coef / magnitude of their sum


@dataclass(frozen=True)
class LeastSquaresResult:
    """The solution of a weighted least-squares problem.

    Attributes
    ----------
    coef : ndarray
        One coefficient per column, with 0 for a dropped column.
    retained_columns : ndarray of int
        The indices of the linearly independent columns.
    r_factor : ndarray
        The R factor of the QR decomposition of the weighted retained columns.
    effects : ndarray
        The components of Q'y that correspond to the retained columns.
    """

    coef: Floats
    retained_columns: Ints
    r_factor: Floats
    effects: Floats

    def compute_covariance_root(self) -> Floats:
        """Compute L such that L L' is the inverse of X'WX, for the retained columns."""
        return solve_triangular(
            self.r_factor, np.eye(len(self.retained_columns)), check_finite=False
        )

    def expand_covariance_root(self) -> Floats:
        """Compute the covariance root with one row per column, and zeros for dropped columns."""
        root = np.zeros((len(self.coef), len(self.retained_columns)))
        root[self.retained_columns] = self.compute_covariance_root()
        return root


def _compute_r_factor(x: Floats, y: Floats, root_weights: Floats) -> Floats:
    """Compute the R factor of the weighted [x y] by QR, in row blocks that fit the CPU cache."""
    order = x.shape[1] + 1
    block_row_count = max(_BLOCK_ENTRY_COUNT // order, 8 * order)
    r_factor = np.zeros((order, order))
    for start in range(0, len(x), block_row_count):
        rows = slice(start, start + block_row_count)
        block = np.empty((order + len(y[rows]), order), order="F")
        block[:order], block[order:, -1] = r_factor, y[rows] * root_weights[rows]
        np.multiply(x[rows].T, root_weights[rows], out=block[order:, :-1].T)
        r_factor = np.triu(lapack.dgeqrf(block, 64 * order, overwrite_a=True)[0][:order])
    return r_factor


def factorize_gram(gram: Floats) -> Floats | None:
    """Return the Cholesky factor from the upper triangle, unless it loses over about six digits."""
    r_factor, error_code = lapack.dpotrf(gram)
    if error_code:
        return None
    inverse = lapack.dtrtri(r_factor / np.sqrt(gram.diagonal()))[0]
    return r_factor if np.abs(inverse).max() < 1e3 else None


def compute_fast_r_factor(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Compute the R factor of the weighted [x y] by Cholesky factorization of its Gram matrix.

    Fall back to QR if that would lose more than about six significant digits.
    """
    gram, weighted_y = np.empty((x.shape[1] + 1,) * 2), weights * y
    gram[:-1, :-1] = compute_weighted_grams(x, weights[None])[0]
    gram[:-1, -1], gram[-1, -1] = weighted_y @ x, weighted_y @ y
    r_factor = factorize_gram(gram)
    return _compute_r_factor(x, y, np.sqrt(weights)) if r_factor is None else r_factor


@jit_fastmath
def _apply_reflector(reflector: Floats, scale: float, column: Floats) -> None:
    product = 0.0
    for i in range(len(reflector)):
        product += reflector[i] * column[i]
    for i in range(len(reflector)):
        column[i] -= scale * product * reflector[i]


@jit_entry
def _drop_dependent_columns(
    columns: Floats, thresholds: Floats, max_rank: int, is_retained: Bools
) -> None:
    """Retriangularize an R factor without its dependent columns, by Householder reflections.

    `columns` is the transposed factor. A column is dropped if its residual norm is at most its
    entry in `thresholds`, or if `max_rank` columns are retained already. The result is written to
    `columns` and `is_retained`.
    """
    rank = 0
    for j in range(len(thresholds)):
        residual, norm = columns[j, rank : j + 1], 0.0
        for value in residual:
            norm = math.hypot(norm, value) if value else norm
        is_retained[j] = rank < max_rank and norm > thresholds[j]
        if is_retained[j] and rank < j:
            pivot = -math.copysign(norm, residual[0])
            leading_entry = residual[0] - pivot
            for i in range(1, len(residual)):
                residual[i] /= leading_entry
            residual[0] = 1.0
            for k in range(j + 1, len(columns)):
                _apply_reflector(residual, -leading_entry / pivot, columns[k, rank : j + 1])
            residual[0] = pivot
        rank += is_retained[j]


def solve_least_squares(
    x: Floats,
    y: Floats,
    weights: Floats,
    tolerance: float = RANK_TOLERANCE,
    allows_cholesky: bool = False,
) -> LeastSquaresResult:
    """Minimize the weighted residual sum of squares.

    A column is dropped if its residual after projection on the preceding columns is at most
    `tolerance` times its norm.
    """
    retained = np.arange(x.shape[1])
    if x.shape[1] > _ZERO_SCAN_COLUMN_COUNT:  # an interaction's empty cells give zero columns
        retained = np.flatnonzero(x.any(axis=0))
    nonzero_x = x if len(retained) == x.shape[1] else x[:, retained]
    if allows_cholesky:
        augmented = compute_fast_r_factor(nonzero_x, y, weights)
    else:
        augmented = _compute_r_factor(nonzero_x, y, np.sqrt(weights))
    thresholds = tolerance * np.hypot.reduce(augmented[:, :-1], axis=0)
    # With extreme weights, rounding error can exceed the threshold of a surplus column.
    max_rank = int(np.count_nonzero(weights))
    if len(retained) > max_rank or (np.abs(np.diag(augmented)[:-1]) <= thresholds).any():
        columns, is_retained = np.array(augmented.T, order="C"), np.ones(len(augmented), dtype=bool)
        _drop_dependent_columns(columns, thresholds, max_rank, is_retained)
        augmented = np.triu(columns[is_retained, : is_retained.sum()].T)
        retained = retained[is_retained[:-1]]
    coef, r_factor, effects = np.zeros(x.shape[1]), augmented[:-1, :-1], augmented[:-1, -1]
    if len(retained):
        coef[retained] = lapack.dtrtrs(r_factor, effects)[0]
    return LeastSquaresResult(coef, retained, r_factor, effects)


def compute_fitted_values(
    solution: LeastSquaresResult, x: Floats, y: Floats, weights: Floats
) -> Floats:
    """Return `x @ coef`, or the projection of `y` if huge coefficients cancel in that product."""
    retained, fitted = solution.retained_columns, x @ solution.coef
    magnitudes = np.abs(solution.r_factor) @ np.abs(solution.coef[retained])
    if magnitudes.max(initial=0) > _MAX_CANCELLATION * np.abs(solution.effects).max(initial=0):
        rows = np.flatnonzero(weights)
        root_weights = np.sqrt(weights[rows])
        q_factor = np.linalg.qr(x[np.ix_(rows, retained)] * root_weights[:, None])[0]
        fitted[rows] = q_factor @ ((y[rows] * root_weights) @ q_factor) / root_weights
    return fitted


def refine_coefficients(
    solution: LeastSquaresResult, x: Floats, y: Floats, weights: Floats
) -> Floats:
    """Return the coefficients, with one step of iterative refinement if `x` is ill-conditioned.

    Under separation, the IRLS weights make the columns nearly dependent. The terms of the gradient
    then cancel, so they are summed in double-double arithmetic.
    """
    coef, retained, r_factor = solution.coef, solution.retained_columns, solution.r_factor
    column_norms = np.hypot.reduce(r_factor, axis=0)
    if (np.abs(r_factor.diagonal()) >= _NEAR_DEPENDENCE_RATIO * column_norms).all():
        return coef
    gradient = sum_weighted_rows(x, weights * (y - x @ coef))
    correction = np.zeros(len(coef))
    correction[retained] = lapack.dpotrs(r_factor, gradient[retained])[0]
    is_reliable = np.abs(correction).max() < 1e-3 * np.abs(coef).max()
    return coef + correction if is_reliable else coef


def multiply_linpack_qr(packed: Floats, leading_entries: Floats, rank: int) -> Floats:
    """Compute Q R from a QR decomposition in LINPACK's packed form. The columns stay pivoted.

    `leading_entries` is LINPACK's `qraux`: the first entry of each Householder vector to apply.
    """
    product = np.zeros(packed.shape, order="F")
    product[:rank] = np.triu(packed[:rank])
    if not len(leading_entries):
        return product
    reflectors = packed[:, : len(leading_entries)] / leading_entries
    return lapack.dormqr("L", "N", reflectors, leading_entries, product, 64 * packed.shape[1])[0]
