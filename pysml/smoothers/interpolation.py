"""Interpolating cubic splines (Forsythe, Malcolm and Moler 1977, chapter 4)."""

import numpy as np
from scipy.linalg import solve_banded

from .._core.types import Floats


def compute_spline_coefficients(x: Floats, y: Floats, is_natural: bool) -> Floats:
    """Return the Taylor coefficients of the spline at each knot, as rows for the powers 0 to 3.

    `x` must be strictly increasing. Unless `is_natural`, the third derivative at each end is that
    of the cubic through the four nearest points.
    """
    widths, coefficients = np.diff(x), np.zeros((4, len(x)))
    slopes, coefficients[0] = np.diff(y) / widths, y
    if len(x) < 3:
        coefficients[1] = slopes[0] if len(slopes) else 0
        return coefficients
    # The unknowns are the second derivatives divided by 6.
    bands, right_side = np.zeros((3, len(x))), np.zeros(len(x))
    bands[0, 1:] = bands[2, :-1] = widths
    bands[1, 1:-1], right_side[1:-1] = 2 * (widths[:-1] + widths[1:]), np.diff(slopes)
    bands[1, [0, -1]] = -widths[[0, -1]]
    if is_natural:
        bands[0, 1] = bands[2, -2] = 0
    elif len(x) > 3:
        third_differences = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        right_side[[0, -1]] = third_differences[[0, -1]] * widths[[0, -1]] ** 2 * [1, -1]
    curvatures = solve_banded((1, 1), bands, right_side, check_finite=False)
    if is_natural:
        curvatures[[0, -1]] = 0  # pivoting leaves rounding errors
    coefficients[1, :-1] = slopes - widths * (curvatures[1:] + 2 * curvatures[:-1])
    coefficients[1, -1] = slopes[-1] + widths[-1] * (curvatures[-2] + 2 * curvatures[-1])
    coefficients[2], coefficients[3, :-1] = 3 * curvatures, np.diff(curvatures) / widths
    coefficients[3, -1] = 0 if is_natural else coefficients[3, -2]
    return coefficients


def evaluate_spline(
    knots: Floats, coefficients: Floats, x: Floats, is_natural: bool, derivative_order: int
) -> Floats:
    """Evaluate a derivative of the spline. A natural spline is linear beyond its `knots`."""
    intervals = np.maximum(np.searchsorted(knots, x, side="right") - 1, 0)
    local = coefficients[:, intervals]
    if is_natural:
        local[3, x < knots[0]] = 0
    polynomial = np.polynomial.polynomial
    with np.errstate(all="ignore"):
        derivative = polynomial.polyder(local, derivative_order)
        return np.asarray(polynomial.polyval(x - knots[intervals], derivative, tensor=False), float)
