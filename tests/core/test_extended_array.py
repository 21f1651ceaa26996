"""The emulation of x87 arithmetic, against exact rational arithmetic and against R."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pysml._core.extended_array import ExtendedArray
from pysml.r import base, stats


def to_fractions(array):
    return [Fraction(high) + Fraction(low) for high, low in zip(array.high, array.low, strict=True)]


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_error_is_at_most_half_an_ulp_of_64_bits(operation):
    rng = np.random.default_rng(1)
    a, b = (ExtendedArray(rng.normal(size=2000)) / rng.normal(size=2000) for _ in range(2))
    exact_values = map(operation, to_fractions(a), to_fractions(b))
    for actual, exact in zip(to_fractions(operation(a, b)), exact_values, strict=True):
        unit = Fraction(2) ** (int(np.frexp(float(exact))[1]) - 64)
        assert abs(actual - exact) <= unit / 2
        assert (actual / unit).denominator == 1


@pytest.mark.parametrize(
    ("code", "compute"),
    [
        ("c(x) %% 0.1", lambda x: base.modulo(x.ravel("F"), 0.1)),
        ("c(x) %/% 0.1", lambda x: base.floor_divide(x.ravel("F"), 0.1)),
        ("(c(x) * 1e17) %% 3", lambda x: base.modulo(x.ravel("F") * 1e17, 3)),
        ("cumprod(x[, 1])", lambda x: base.cumprod(x[:, 0])),
        ("rowMeans(x)", base.rowMeans),
        ("cov(x)", stats.cov),
        ("cor(x)", stats.cor),
        ("cor(x, x[, 1:9])", lambda x: stats.cor(x, x[:, :9])),
    ],
)
def test_result_equals_r_bit_for_bit(r, code, compute):
    x = np.random.default_rng(2).normal(1, 2, (300, 40)).round(2)
    assert_array_equal(compute(x), r(code, x=x))


@pytest.mark.parametrize(
    "values",
    [
        [1e200, 1e200, 1e-300],
        [1e-200, -1e-200, 1e300],
        [1e308, 1e308, -1e308],
        [2, -np.inf, 3, 0, 1],
        [2, 0, np.inf],
    ],
)
def test_partial_results_may_exceed_the_range_of_float64(r, values):
    x = np.array(values, float)
    actual = np.hstack([base.cumsum(x), base.cumprod(x), base.sum(x), base.prod(x)])
    assert_array_equal(actual, r("c(cumsum(x), cumprod(x), sum(x), prod(x))", x=x))
