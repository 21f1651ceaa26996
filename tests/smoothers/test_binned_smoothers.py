"""Properties and input checks of KernSmooth's interface."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import InputError
from pysml.r import kernsmooth

X = np.random.default_rng(1).uniform(size=300)
Y = np.sin(6 * X) + np.random.default_rng(2).normal(0, 0.3, 300)


@pytest.mark.parametrize("derivative", range(4))
def test_local_cubic_reproduces_a_cubic_and_its_derivatives(derivative):
    x, cubic = np.linspace(0, 2, 41), np.polynomial.Polynomial([1, -2, 3, 4])
    fit = kernsmooth.locpoly(x, cubic(x), derivative, 3, bandwidth=0.3, gridsize=41)
    assert_allclose(fit.y, cubic.deriv(derivative)(fit.x), atol=1e-7)


def test_bandwidths_follow_the_units_of_x():
    assert_allclose(kernsmooth.dpill(1e6 + 50 * X, 1e6 - Y), 50 * kernsmooth.dpill(X, Y), 1e-8)
    assert_allclose(kernsmooth.dpik(3 - 50 * X), 50 * kernsmooth.dpik(X), 1e-8)


@pytest.mark.parametrize("kernel", ["normal", "box", "epanech", "biweight", "triweight"])
def test_density_integrates_to_one(kernel):
    fit = kernsmooth.bkde(X, kernel, range_x=[-2, 3])
    assert_allclose(np.trapezoid(fit.y, fit.x), 1, 1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kernsmooth.locpoly(X, Y), "bandwidth is required"),
        (lambda: kernsmooth.locpoly(X, Y[1:], bandwidth=1), "but y has 299"),
        (lambda: kernsmooth.locpoly(X, Y, 2, 1, bandwidth=1), "degree must be at least 2"),
        (lambda: kernsmooth.locpoly(X, Y, kernel="box", bandwidth=1), "Unknown kernel"),
        (lambda: kernsmooth.locpoly(X, Y, bandwidth=1, binned=True), "requires"),
        (lambda: kernsmooth.locpoly(0 * X, Y, bandwidth=1), "x is constant"),
        (lambda: kernsmooth.bkde([]), "non-empty vector"),
        (lambda: kernsmooth.bkde([1]), "scale estimate is zero"),
        (lambda: kernsmooth.bkde(X, range_x=[1, 0]), "two increasing numbers"),
        (lambda: kernsmooth.dpik(X, range_x=[5, 6]), "No value of x"),
        (lambda: kernsmooth.dpill(X, Y, range_x=[5, 6]), "No value of x"),
        (lambda: kernsmooth.dpill(X[:5], Y[:5]), "too few"),
        (lambda: kernsmooth.dpill(X, 0 * Y), "no noise"),
        (lambda: kernsmooth.dpill(X > 0.5, Y), "too few distinct values"),
    ],
)
def test_invalid_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
