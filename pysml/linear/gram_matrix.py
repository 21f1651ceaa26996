"""Gram matrices and quadratic forms of a tall matrix. Column-major input is fastest."""

import numpy as np

from .._core.jit.decorators import jit_entry, jit_fastmath, jit_inline, to_jit_array
from .._core.types import Floats

_BLOCK_ROW_COUNT, _TILE_WIDTH, _GRAM_TILE_HEIGHT = 1024, 4, 3
MAX_TILED_COLUMN_COUNT = 200  # above it BLAS is faster, although it computes both triangles


@jit_inline
def _slice_four_columns(
    columns: Floats, first: int, last: int, rows: slice
) -> tuple[Floats, Floats, Floats, Floats]:
    """Slice four consecutive columns from index `first`. Indices are clamped to `last`."""
    second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
    return columns[first, rows], columns[second, rows], columns[third, rows], columns[fourth, rows]


@jit_fastmath
def _accumulate_gram_tile(
    columns: Floats, weights: Floats, start: int, i: int, j: int, out: Floats
) -> None:
    """Add one block of rows to the 3 x 4 tile at `out[i, j]`. The 12 sums stay in registers."""
    rows, last = slice(start, start + _BLOCK_ROW_COUNT), len(columns) - 1
    a0, a1, a2, _ = _slice_four_columns(columns, i, last, rows)
    b0, b1, b2, b3 = _slice_four_columns(columns, j, last, rows)
    s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = s20 = s21 = s22 = s23 = 0.0
    block_weights = weights[rows]
    for k in range(len(block_weights)):
        u0, u1, u2 = block_weights[k] * a0[k], block_weights[k] * a1[k], block_weights[k] * a2[k]
        s00, s10, s20 = s00 + u0 * b0[k], s10 + u1 * b0[k], s20 + u2 * b0[k]
        s01, s11, s21 = s01 + u0 * b1[k], s11 + u1 * b1[k], s21 + u2 * b1[k]
        s02, s12, s22 = s02 + u0 * b2[k], s12 + u1 * b2[k], s22 + u2 * b2[k]
        s03, s13, s23 = s03 + u0 * b3[k], s13 + u1 * b3[k], s23 + u2 * b3[k]
    sums = (s00, s01, s02, s03, s10, s11, s12, s13, s20, s21, s22, s23)
    for row in range(min(_GRAM_TILE_HEIGHT, last + 1 - i)):
        for column in range(min(_TILE_WIDTH, last + 1 - j)):
            out[i + row, j + column] += sums[_TILE_WIDTH * row + column]


@jit_inline
def accumulate_upper_gram(columns: Floats, weights: Floats, start: int, out: Floats) -> None:
    """Add the block of rows from `start` to the upper triangle of `out`, and some entries below."""
    for i in range(0, len(columns), _GRAM_TILE_HEIGHT):
        for j in range(i, len(columns), _TILE_WIDTH):
            _accumulate_gram_tile(columns, weights, start, i, j, out)


@jit_entry
def _fill_grams(columns: Floats, weights: Floats, grams: Floats) -> None:
    for start in range(0, columns.shape[1], _BLOCK_ROW_COUNT):
        for index in range(len(weights)):
            accumulate_upper_gram(columns, weights[index], start, grams[index])
    for index in range(len(weights)):
        for i in range(len(columns)):
            for j in range(i):
                grams[index, i, j] = grams[index, j, i]


def compute_weighted_grams(x: Floats, weights: Floats) -> Floats:
    """Compute X' diag(w) X for each row w of `weights`. Weights may be negative."""
    grams = np.zeros((len(weights), x.shape[1], x.shape[1]))
    if x.shape[1] <= MAX_TILED_COLUMN_COUNT:
        _fill_grams(to_jit_array(x.T, np.float64), to_jit_array(weights, np.float64), grams)
        return grams
    for start in range(0, len(x), _BLOCK_ROW_COUNT):
        rows = slice(start, start + _BLOCK_ROW_COUNT)
        for gram, row_weights in zip(grams, weights, strict=True):
            gram += (x[rows].T * row_weights[rows]) @ x[rows]
    return grams


@jit_fastmath
def _accumulate_quadratic_form_tile(
    columns: Floats, start: int, i: int, j: int, matrix: Floats, out: Floats
) -> None:
    """Add the terms of x'Mx from the 4 x 4 tile at `matrix[i, j]`. `matrix` is zero-padded."""
    rows, last = slice(start, start + _BLOCK_ROW_COUNT), len(columns) - 1
    a0, a1, a2, a3 = _slice_four_columns(columns, i, last, rows)
    b0, b1, b2, b3 = _slice_four_columns(columns, j, last, rows)
    j1, j2, j3 = j + 1, j + 2, j + 3
    m00, m01, m02, m03 = matrix[i, j], matrix[i, j1], matrix[i, j2], matrix[i, j3]
    m10, m11, m12, m13 = matrix[i + 1, j], matrix[i + 1, j1], matrix[i + 1, j2], matrix[i + 1, j3]
    m20, m21, m22, m23 = matrix[i + 2, j], matrix[i + 2, j1], matrix[i + 2, j2], matrix[i + 2, j3]
    m30, m31, m32, m33 = matrix[i + 3, j], matrix[i + 3, j1], matrix[i + 3, j2], matrix[i + 3, j3]
    block_out = out[rows]
    for k in range(len(block_out)):
        v0, v1, v2, v3 = b0[k], b1[k], b2[k], b3[k]
        block_out[k] += (
            a0[k] * (m00 * v0 + m01 * v1 + m02 * v2 + m03 * v3)
            + a1[k] * (m10 * v0 + m11 * v1 + m12 * v2 + m13 * v3)
            + a2[k] * (m20 * v0 + m21 * v1 + m22 * v2 + m23 * v3)
            + a3[k] * (m30 * v0 + m31 * v1 + m32 * v2 + m33 * v3)
        )


@jit_entry
def _fill_quadratic_forms(columns: Floats, upper: Floats, out: Floats) -> None:
    for start in range(0, columns.shape[1], _BLOCK_ROW_COUNT):
        for i in range(0, len(columns), _TILE_WIDTH):
            for j in range(i, len(columns), _TILE_WIDTH):
                _accumulate_quadratic_form_tile(columns, start, i, j, upper, out)


def compute_row_quadratic_forms(x: Floats, matrix: Floats) -> Floats:
    """Compute the diagonal of X M X' for a symmetric `matrix` M."""
    column_count, out = len(matrix), np.zeros(len(x))
    upper = np.zeros((column_count + _TILE_WIDTH, column_count + _TILE_WIDTH))
    upper[:column_count, :column_count] = np.triu(matrix) + np.triu(matrix, 1)
    _fill_quadratic_forms(to_jit_array(x.T, np.float64), upper, out)
    return out
