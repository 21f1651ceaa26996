"""Piecewise polynomials with common breakpoints, which represent univariate spline bases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_inline, to_jit_array
from ..._core.types import Floats
from ...formula.values import Value, to_numeric


@dataclass(frozen=True)
class PiecewisePolynomial:
    """Several piecewise polynomials in x - `shift`, with the breakpoints `breaks`.

    `coefficients[i, power, j]` is function j's Taylor coefficient at the left end of piece i.
    Piece 0 lies left of the first breakpoint and is expanded about it. The last piece lies right
    of the last breakpoint.
    """

    breaks: Floats
    coefficients: Floats
    shift: float = 0.0
    is_periodic: bool = False

    @classmethod
    def from_interior_pieces(
        cls, breaks: Floats, interior: Floats, is_periodic: bool = False
    ) -> "PiecewisePolynomial":
        """Build from the coefficients between the breakpoints, with linear extrapolation."""
        coefficients = np.zeros((len(interior) + 2, *interior.shape[1:]))
        powers = np.arange(interior.shape[1])
        end_monomials = (breaks[-1] - breaks[-2]) ** powers
        coefficients[0, :2], coefficients[1:-1] = interior[0, :2], interior
        coefficients[-1, 0] = end_monomials @ interior[-1]
        coefficients[-1, 1] = (powers[1:] * end_monomials[:-1]) @ interior[-1, 1:]
        return cls(breaks, coefficients, is_periodic=is_periodic)

    def __call__(self, variables: Sequence[Value]) -> Floats:
        x, (start, end) = to_numeric(variables[0]), self.breaks[[0, -1]]
        if self.is_periodic:
            x = np.where((x < start) | (x > end), start + (x - start) % (end - start), x)
        out = np.empty((len(x), self.coefficients.shape[2]))
        x = to_jit_array(x, np.float64)
        _evaluate_pieces(self.breaks, self.coefficients, x, self.shift, out)
        return out


@jit_inline
def _find_interval(breaks: Floats, x: float) -> int:
    """Return the index of the last breakpoint that is at most `x`, or 0 if there is none.

    The binary search is branchless, because unsorted `x` would cause branch mispredictions.
    """
    index, length = 0, len(breaks)
    while length > 1:
        half = length >> 1
        index += half * (breaks[np.uint64(index + half)] <= x)
        length -= half
    return index


@jit_entry
def _evaluate_pieces(
    breaks: Floats, coefficients: Floats, x: Floats, shift: float, out: Floats
) -> None:
    for i in range(len(x)):
        index = _find_interval(breaks, x[i] - shift)
        h = x[i] - shift - breaks[index]
        piece, row = coefficients[index + (h >= 0)], out[i]
        if len(piece) == 4:
            for j in range(len(row)):
                row[j] = piece[0, j] + h * (piece[1, j] + h * (piece[2, j] + h * piece[3, j]))
            continue
        for j in range(len(row)):
            value = 0.0
            for power in range(len(piece) - 1, -1, -1):
                value = value * h + piece[power, j]
            row[j] = value
