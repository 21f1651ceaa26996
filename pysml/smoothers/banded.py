"""Weighted least squares with four consecutive nonzero entries per row, as in a cubic spline basis.

Each row of a banded matrix, or of its triangular factor, stores the four entries, the response and
the weight. Givens rotations avoid the cancellation that the normal equations suffer under a large
penalty. Keeping the inverse in factored form avoids it in the leverages under a small penalty.
"""

from .._core.jit.decorators import jit_entry, jit_inline
from .._core.types import Floats, Ints

# The columns of the response and the weight in a stored row, and its length.
RESPONSE, WEIGHT, ROW_LENGTH = 4, 5, 6


@jit_inline
def _compute_rotation(diagonal: float, weight: float, entry: float) -> tuple[float, float, float]:
    """Return the updated `diagonal`, cosine and sine of Gentleman's square-root-free rotation."""
    total = diagonal + weight * entry * entry
    return (total, diagonal / total, weight * entry / total) if total else (0.0, 1.0, 0.0)


@jit_inline
def _add_row(factor: Floats, first_column: int, row: Floats, weight_scale: float) -> float:
    """Rotate `row` into `factor`, and return its weighted squared residual.

    `first_column` must not decrease between calls.
    """
    a, b, c, d = row[0], row[1], row[2], row[3]
    y, weight = row[RESPONSE], weight_scale * row[WEIGHT]
    for k in range(first_column, min(first_column + 4, len(factor))):
        if not weight:
            break
        pivot_row = factor[k]
        pivot_row[WEIGHT], cosine, sine = _compute_rotation(pivot_row[WEIGHT], weight, a)
        pivot_row[0], weight = 1.0, weight * cosine
        response = pivot_row[RESPONSE]
        pivot_row[RESPONSE], y = cosine * response + sine * y, y - a * response
        pivot_row[1], b = cosine * pivot_row[1] + sine * b, b - a * pivot_row[1]
        pivot_row[2], c = cosine * pivot_row[2] + sine * c, c - a * pivot_row[2]
        pivot_row[3], d = cosine * pivot_row[3] + sine * d, d - a * pivot_row[3]
        a, b, c, d = b, c, d, 0.0
    return weight * y * y


@jit_entry
def factorize_rows(rows: Floats, first_columns: Ints, factor: Floats) -> float:
    """Rotate `rows` into `factor`, and return the unpenalized residual sum of squares."""
    residual_sum = 0.0
    for k in range(len(rows)):
        residual_sum += _add_row(factor, first_columns[k], rows[k], 1.0)
    return residual_sum


@jit_entry
def compute_partial_trace(rows: Floats, start: int, stop: int) -> float:
    """Return the trace of X'WX over the columns `start:stop`. `rows[k]` starts at column k."""
    trace = 0.0
    for k in range(len(rows)):
        for j in range(max(start - k, 0), min(stop - k, 4)):
            trace += rows[k, WEIGHT] * rows[k, j] ** 2
    return trace


@jit_entry
def solve_penalized(
    data: Floats, penalty: Floats, lambda_: float, factor: Floats, coef: Floats, inverse: Floats
) -> None:
    """Solve the penalized least-squares problem, and write `factor`, `coef` and `inverse`.

    Row k of `data` and of `penalty` starts at column k. `coef` is padded with three zeros.
    `inverse[k]` receives the 4 x 4 diagonal block of the inverse Gram matrix that starts at k,
    factored as U D U', with D on the diagonal and the unit upper triangular U above it.
    """
    for k in range(len(factor)):
        for j in range(ROW_LENGTH):
            factor[k, j] = 0.0
    for k in range(len(data)):
        _add_row(factor, k, data[k], 1.0)
        if k < len(penalty):
            _add_row(factor, k, penalty[k], lambda_)
    d1 = d2 = d3 = u12 = u13 = u23 = 0.0
    for k in range(len(data) - 1, -1, -1):
        row, block = factor[k], inverse[k]
        solved_sum = row[1] * coef[k + 1] + row[2] * coef[k + 2] + row[3] * coef[k + 3]
        coef[k], d0 = row[RESPONSE] - solved_sum, 1 / row[WEIGHT]
        u01, u02 = -row[1], -row[1] * u12 - row[2]
        u03 = -row[1] * u13 - row[2] * u23 - row[3]
        block[0, 0], block[0, 1], block[0, 2], block[0, 3] = d0, u01, u02, u03
        block[1, 1], block[1, 2], block[1, 3] = d1, u12, u13
        block[2, 2], block[2, 3], block[3, 3] = d2, u23, d3
        # The next block drops the last coefficient, so its column of U is rotated into the others.
        diagonal, cosine, sine = _compute_rotation(d2, d3, u23)
        weight, v0, v1 = d3 * cosine, u03 - u23 * u02, u13 - u23 * u12
        d3, u13, u23 = diagonal, cosine * u02 + sine * u03, cosine * u12 + sine * u13
        d2, cosine, sine = _compute_rotation(d1, weight, v1)
        d1, u12 = d0 + weight * cosine * (v0 - v1 * u01) ** 2, cosine * u01 + sine * v0


@jit_entry
def evaluate_rows(
    rows: Floats, first_columns: Ints, coef: Floats, inverse: Floats, out: Floats
) -> tuple[float, float]:
    """Write the fitted values to `out[0]` and the leverages to `out[1]`.

    Returns the weighted residual sum of squares and the sum of the leverages.
    """
    residual_sum = trace = 0.0
    for k in range(len(rows)):
        row, block, fitted, variance = rows[k], inverse[first_columns[k]], 0.0, 0.0
        for j in range(4):
            fitted += row[j] * coef[first_columns[k] + j]
            projection = row[j]
            for i in range(j):
                projection += row[i] * block[i, j]
            variance += block[j, j] * projection * projection
        out[0, k], out[1, k] = fitted, row[WEIGHT] * variance
        residual_sum += row[WEIGHT] * (row[RESPONSE] - fitted) ** 2
        trace += out[1, k]
    return residual_sum, trace
