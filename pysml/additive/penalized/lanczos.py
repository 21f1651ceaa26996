"""The eigenpairs of largest magnitude, by the Lanczos method with full reorthogonalization.

The start vector and the interval between convergence tests are mgcv's, so that the eigenvectors
have R's signs.
"""

import math
from functools import cache

import numpy as np
from scipy.linalg import lapack

from ..._core.jit.decorators import jit_entry, jit_fastmath, jit_helper
from ..._core.types import Floats

_TOLERANCE = float(np.finfo(float).eps) ** 0.7
_GENERATOR_PERIOD = 6075


@cache
def _generate_start_values() -> Floats:
    """Generate one period of the linear congruential generator 106 x + 1283, centered on 0."""
    states = [1]
    for _ in range(_GENERATOR_PERIOD):
        states.append((106 * states[-1] + 1283) % _GENERATOR_PERIOD)
    return np.array(states[1:]) / _GENERATOR_PERIOD - 0.5


@jit_fastmath
def _compute_dot_product(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@jit_fastmath
def _subtract_multiple(target: Floats, multiplier: float, vector: Floats) -> None:
    for i in range(len(target)):
        target[i] -= multiplier * vector[i]


@jit_helper
def _multiply_cubed_distances(knots: Floats, vector: Floats, out: Floats) -> None:
    """Multiply `vector` by the matrix |knots[i] - knots[j]|^3 / 12 in linear time.

    `knots` must be ascending. `left0` to `left3` are the moments of `vector` to the left of the
    current knot, and `right0` to `right3` those to the right.
    """
    last = len(knots) - 1
    for i in range(last + 1):
        out[i] = 0.0
    left0 = left1 = left2 = left3 = right0 = right1 = right2 = right3 = 0.0
    for i in range(1, last + 1):
        h, left0 = knots[i] - knots[i - 1], left0 + vector[i - 1]
        left3 += h * (3 * left2 + h * (3 * left1 + h * left0))
        left2 += h * (2 * left1 + h * left0)
        left1 += h * left0
        out[i] += left3 / 12
        j = last - i
        h, right0 = knots[j + 1] - knots[j], right0 + vector[j + 1]
        right3 += h * (3 * right2 + h * (3 * right1 + h * right0))
        right2 += h * (2 * right1 + h * right0)
        right1 += h * right0
        out[j] += right3 / 12


@jit_helper
def _multiply_symmetric(matrix: Floats, vector: Floats, out: Floats) -> None:
    """Multiply using only the lower triangle, because memory bandwidth limits the speed."""
    for i in range(len(out)):
        out[i] = _compute_dot_product(matrix[i, : i + 1], vector)
        _subtract_multiple(out[:i], -vector[i], matrix[i])


@jit_entry
def _run_lanczos_steps(
    matrix: Floats, vectors: Floats, bands: Floats, start: int, stop: int
) -> None:
    """Extend the Lanczos `vectors`, and the diagonal and subdiagonal in `bands`, to step `stop`."""
    for step in range(start, stop):
        residual = vectors[step + 1]
        if len(matrix) == 1:
            _multiply_cubed_distances(matrix[0], vectors[step], residual)
        else:
            _multiply_symmetric(matrix, vectors[step], residual)
        bands[0, step] = _compute_dot_product(vectors[step], residual)
        _subtract_multiple(residual, bands[0, step], vectors[step])
        if step:
            _subtract_multiple(residual, bands[1, step - 1], vectors[step - 1])
        norm = math.sqrt(_compute_dot_product(residual, residual))
        for _ in range(3):  # repeated only if the residual was mostly rounding error
            for j in range(step + 1):
                _subtract_multiple(residual, _compute_dot_product(vectors[j], residual), vectors[j])
            previous_norm, norm = norm, math.sqrt(_compute_dot_product(residual, residual))
            if norm > 0.7 * previous_norm:
                break
        bands[1, step], inverse_norm = norm, 1 / norm if norm else 0.0
        for i in range(len(residual)):
            residual[i] *= inverse_norm


def compute_leading_eigenpairs(matrix: Floats, pair_count: int) -> tuple[Floats, Floats]:
    """Compute the eigenvalues of largest magnitude in descending order, and eigenvectors as rows.

    A `matrix` with the single ascending row t represents the matrix |t[i] - t[j]|^3 / 12.
    """
    n = matrix.shape[1]
    vectors, bands = np.empty((min(n, 4 * pair_count) + 1, n)), np.empty((2, n))
    start_values = _generate_start_values()
    start = start_values[:n] if n <= _GENERATOR_PERIOD else np.resize(start_values, n)
    vectors[0] = start / math.sqrt(start @ start)
    test_interval, step_count = min(max(pair_count // 2, 10), max(n // 10, 1)), 0
    while True:
        stop = min(math.ceil(max(pair_count, step_count) / test_interval) * test_interval + 1, n)
        if stop >= len(vectors):
            vectors = np.vstack([vectors, np.empty((stop, n))])
        _run_lanczos_steps(matrix, vectors, bands, step_count, stop)
        step_count, tridiagonal = stop, np.zeros((stop, stop), order="F")
        tridiagonal.flat[:: stop + 1] = bands[0, :stop]
        tridiagonal.flat[1 :: stop + 1] = bands[1, : stop - 1]
        eigenvalues, rotation, _ = lapack.dsyevd(tridiagonal, overwrite_a=True)
        magnitudes = np.abs(eigenvalues)
        leading = np.sort(magnitudes.argsort(kind="stable")[-pair_count:])[::-1]
        residual = bands[1, step_count - 1] * np.abs(rotation[-1, leading]).max()
        if step_count == n or residual <= _TOLERANCE * magnitudes.max():
            return eigenvalues[leading], rotation[:, leading].T @ vectors[:step_count]
