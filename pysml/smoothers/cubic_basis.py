"""The cubic B-spline basis and its roughness penalty, in the row format of `banded`."""

import math

from .._core.jit.decorators import jit_entry, jit_helper
from .._core.types import Floats, Ints
from .banded import WEIGHT

_ONE_THIRD = 0.333  # R's penalty uses this truncated value


def compute_default_knot_count(unique_count: int) -> int:
    """Return R's number of knots for `unique_count` distinct values of x.

    Below 50 every value is a knot. Up to 3200 the count is interpolated geometrically between
    fixed breakpoints, and R's truncation gives 49 knots for 50 values.
    """
    for (start, start_knots), (stop, stop_knots) in (
        ((50, 50), (200, 100)),
        ((200, 100), (800, 140)),
        ((800, 140), (3200, 200)),
    ):
        if start <= unique_count < stop:
            log_ratio = math.log2(stop_knots) - math.log2(start_knots)
            increment = log_ratio * (unique_count - start) / (stop - start)
            return int(2 ** (math.log2(start_knots) + increment))
    return unique_count if unique_count < 50 else int(200 + (unique_count - 3200) ** 0.2)


@jit_entry
def fill_cubic_basis(knots: Floats, x: Floats, rows: Floats, first_columns: Ints) -> None:
    """Evaluate the four nonzero B-splines at each value of sorted `x`, by de Boor's recurrence."""
    interval = 3
    for k in range(len(x)):
        while interval < len(knots) - 5 and knots[interval + 1] <= x[k]:
            interval += 1
        row, first_columns[k] = rows[k], interval - 3
        row[0] = 1.0
        for degree in range(1, 4):
            carry = 0.0
            for j in range(degree):
                lower, upper = knots[interval + 1 + j - degree], knots[interval + 1 + j]
                ratio = row[j] / (upper - lower)
                row[j], carry = carry + (upper - x[k]) * ratio, (x[k] - lower) * ratio
            row[degree] = carry


@jit_helper
def _compute_second_derivatives(knots: Floats, k: int) -> tuple[float, float, float]:
    """Return the second derivatives of B-splines k, k + 1 and k + 2 at the k-th distinct knot."""
    scale = 6 / (knots[k + 4] - knots[k + 2])
    left, right = scale / (knots[k + 4] - knots[k + 1]), scale / (knots[k + 5] - knots[k + 2])
    return left, -left - right, right


@jit_entry
def fill_penalty(knots: Floats, rows: Floats) -> None:
    """Write a row per distinct knot, whose weighted squares sum to the integral of f'' squared.

    The integral is a tridiagonal quadratic form in the values of f'' at the knots, and `rows` is
    its LDL' factorization.
    """
    carry = 0.0
    for k in range(len(rows)):
        row, spacing = rows[k], knots[k + 4] - knots[k + 3]
        row[0], row[1], row[2] = _compute_second_derivatives(knots, k)
        row[WEIGHT], off_diagonal = carry + _ONE_THIRD * spacing, (0.5 - _ONE_THIRD) * spacing
        if k + 1 < len(rows):
            multiplier = off_diagonal / row[WEIGHT]
            next_derivatives = _compute_second_derivatives(knots, k + 1)
            for j in range(3):
                row[j + 1] += multiplier * next_derivatives[j]
            carry = _ONE_THIRD * spacing - multiplier * off_diagonal
