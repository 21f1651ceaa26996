"""The basic points, and an incrementally updated Cholesky factor of their linear system.

The system is K x + intercept = b with a fixed sum of x. Under that constraint, adding
`kernel_offset` to every entry of K does not change x, and makes K positive definite whenever the
solution is unique. `factor` is upper triangular, with factor' factor = K + kernel_offset on the
basic points.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._core.jit.decorators import jit_fastmath, jit_helper, jit_inline
from ..._core.types import Floats, Ints
from ..feature_storage import add_scaled

FourRows = tuple[Floats, Floats, Floats, Floats]
# Indices into `Basis.counters`.
BASIS_SIZE, HAS_CLAMPED_PIVOT, SWEEP_COUNT = range(3)
_MIN_SQUARED_PIVOT = 1e-15  # relative to the diagonal entry


class Basis(NamedTuple):
    gram: Floats
    kernel_offset: float
    points: Ints
    factor: Floats
    # The forward substitutions factor'^-1 1 and factor'^-1 target, on the basic points.
    forward_ones: Floats
    forward_targets: Floats
    workspace: Floats
    counters: Ints


@jit_fastmath
def compute_dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@jit_inline
def _get_four_rows(matrix: Floats, row: int, column: int) -> FourRows:
    block = matrix[row : row + 4]
    return block[0, column:], block[1, column:], block[2, column:], block[3, column:]


@jit_fastmath
def _compute_four_dots(x: Floats, rows: FourRows) -> tuple[float, float, float, float]:
    a = b = c = d = 0.0
    for k in range(len(x)):
        a, b = a + x[k] * rows[0][k], b + x[k] * rows[1][k]
        c, d = c + x[k] * rows[2][k], d + x[k] * rows[3][k]
    return a, b, c, d


@jit_fastmath
def _add_four_scaled_rows(total: Floats, weights: tuple[float, ...], rows: FourRows) -> None:
    a, b, c, d = rows
    for k in range(len(total)):
        total[k] += weights[0] * a[k] + weights[1] * b[k] + weights[2] * c[k] + weights[3] * d[k]


@jit_helper
def solve_lower(factor: Floats, x: Floats) -> None:
    """Overwrite `x` with factor'^-1 x by forward substitution."""
    # Process four rows per pass, because overhead dominates short loops.
    for start in range(0, len(x), 4):
        end = min(start + 4, len(x))
        for k in range(start, end):
            for j in range(start, k):
                x[k] -= factor[j, k] * x[j]
            x[k] /= factor[k, k]
        if end < len(x):
            rows = _get_four_rows(factor, start, end)
            _add_four_scaled_rows(
                x[end:], (-x[start], -x[start + 1], -x[start + 2], -x[start + 3]), rows
            )


@jit_helper
def solve_system(basis: Basis, forward_rhs: Floats, total: float, out: Floats) -> float:
    """Solve K out + intercept = b with sum(out) = `total`, and return the intercept.

    `forward_rhs` is factor'^-1 b.
    """
    basis_size = len(out)
    ones = basis.forward_ones[:basis_size]
    shift = (compute_dot(ones, forward_rhs) - total) / compute_dot(ones, ones)
    for start in range((basis_size - 1) // 4 * 4, -1, -4):
        end, solved_terms = min(start + 4, basis_size), (0.0, 0.0, 0.0, 0.0)
        if end < basis_size:
            solved_terms = _compute_four_dots(out[end:], _get_four_rows(basis.factor, start, end))
        for k in range(end - 1, start - 1, -1):
            remainder = forward_rhs[k] - shift * ones[k] - solved_terms[k - start]
            for j in range(k + 1, end):
                remainder -= basis.factor[k, j] * out[j]
            out[k] = remainder / basis.factor[k, k]
    return shift + basis.kernel_offset * total


@jit_helper
def append_point(basis: Basis, point: int, target: float, force: bool) -> bool:
    """Append `point` to the basis, and return whether it was accepted.

    The pivot of a linearly dependent point is clamped to a small value, so that the next step
    exchanges it for another point. Two clamped pivots amplify each other's rounding error, so a
    second one is rejected unless `force` is true.
    """
    basis_size, row = basis.counters[BASIS_SIZE], basis.gram[point]
    column = basis.workspace[:basis_size]
    for k in range(basis_size):
        column[k] = row[basis.points[k]] + basis.kernel_offset
    solve_lower(basis.factor, column)
    diagonal = row[point] + basis.kernel_offset
    squared_pivot = diagonal - compute_dot(column, column)
    if not squared_pivot > _MIN_SQUARED_PIVOT * diagonal:
        if basis.counters[HAS_CLAMPED_PIVOT] and not force:
            return False
        squared_pivot, basis.counters[HAS_CLAMPED_PIVOT] = _MIN_SQUARED_PIVOT * diagonal, 1
    for k in range(basis_size):
        basis.factor[k, basis_size] = column[k]
    basis.factor[basis_size, basis_size] = pivot = math.sqrt(squared_pivot)
    basis.forward_ones[basis_size] = (1 - compute_dot(column, basis.forward_ones)) / pivot
    basis.forward_targets[basis_size] = (
        target - compute_dot(column, basis.forward_targets)
    ) / pivot
    basis.points[basis_size], basis.counters[BASIS_SIZE] = point, basis_size + 1
    return True


@jit_helper
def remove_point(basis: Basis, index: int, targets: Floats) -> None:
    """Remove the basic point at `index`, and downdate the factor."""
    basis_size, factor = basis.counters[BASIS_SIZE] - 1, basis.factor
    for k in range(index, basis_size):
        basis.points[k] = basis.points[k + 1]
    if basis.counters[HAS_CLAMPED_PIVOT]:  # a clamped factor is inexact, so recompute it
        basis.counters[BASIS_SIZE] = basis.counters[HAS_CLAMPED_PIVOT] = 0
        for k in range(basis_size):
            append_point(basis, basis.points[k], targets[basis.points[k]], True)
        return
    for k in range(index + 1):
        _shift_left(factor[k, index : basis_size + 1])
    for k in range(index, basis_size):  # Givens rotations eliminate the subdiagonal entries
        radius = math.hypot(factor[k, k], factor[k + 1, k + 1])
        c, s = factor[k, k] / radius, factor[k + 1, k + 1] / radius
        _shift_left(factor[k + 1, k : basis_size + 1])
        _rotate_rows(factor[k, k:basis_size], factor[k + 1, k:basis_size], c, s)
        for vector in (basis.forward_ones, basis.forward_targets):
            vector[k], vector[k + 1] = (
                c * vector[k] + s * vector[k + 1],
                c * vector[k + 1] - s * vector[k],
            )
    basis.counters[BASIS_SIZE] = basis_size


@jit_helper
def _shift_left(values: Floats) -> None:
    for k in range(len(values) - 1):
        values[np.uint64(k)] = values[np.uint64(k + 1)]


@jit_fastmath
def _rotate_rows(upper: Floats, lower: Floats, c: float, s: float) -> None:
    for k in range(len(upper)):
        upper[k], lower[k] = c * upper[k] + s * lower[k], c * lower[k] - s * upper[k]


@jit_helper
def fill_row_combination(basis: Basis, weights: Floats, out: Floats) -> None:
    """Write the weighted sum of the basic points' rows of K to `out`."""
    out[:] = 0.0
    gram, points, basis_size = basis.gram, basis.points, len(weights)
    basis.counters[SWEEP_COUNT] += 1
    for block in range(basis_size // 4):
        # Alternate the direction, so that each sweep starts with the rows that are still in the CPU
        # cache.
        k = 4 * (block if basis.counters[SWEEP_COUNT] & 1 else basis_size // 4 - 1 - block)
        rows = gram[points[k]], gram[points[k + 1]], gram[points[k + 2]], gram[points[k + 3]]
        _add_four_scaled_rows(
            out, (weights[k], weights[k + 1], weights[k + 2], weights[k + 3]), rows
        )
    for k in range(basis_size - basis_size % 4, basis_size):
        add_scaled(out, weights[k], gram[points[k]])
