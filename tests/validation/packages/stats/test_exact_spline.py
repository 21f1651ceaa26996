"""The 80-digit smoothing spline, against closed forms."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

from pysml_validation.packages.stats.exact_spline import ExactSpline

X = np.array([0, 0.1, 0.1001, 0.35, 0.6, 0.9, 1])
Y, WEIGHTS = np.array([1, 3, 3.01, 2, 5, 4, 6]), np.array([1, 2, 1, 3, 1, 1, 2.0])
SPLINE = ExactSpline(np.pad(X, 3, "edge"), X, Y, WEIGHTS)


def test_a_huge_lambda_gives_the_least_squares_line():
    fit, line = SPLINE.solve_at_lambda(1e20, False), np.polyfit(X, Y, 1, w=np.sqrt(WEIGHTS))
    points = np.array([-1, 0.5, 2])
    assert_allclose(SPLINE.evaluate_curve(fit, points, 0), np.polyval(line, points), rtol=1e-13)
    assert_allclose(fit.leverages.sum(), 2, rtol=1e-14)


def test_a_tiny_lambda_gives_the_natural_interpolant():
    fit, points = SPLINE.solve_at_lambda(1e-30, False), np.array([0.05, 0.5, 0.8])
    expected = CubicSpline(X, Y, bc_type="natural")
    for derivative in range(3):
        actual = SPLINE.evaluate_curve(fit, points, derivative)
        assert_allclose(actual, expected(points, derivative), rtol=2e-2)  # R's 1/3 is 0.333.
    assert (fit.complements > 0).all()
    assert fit.complements.max() < 1e-16
