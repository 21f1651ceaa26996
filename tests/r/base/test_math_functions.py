"""Elementwise mathematics and reductions, compared with R on edge cases and random numbers."""

import numpy as np
import pytest

from pysml._core.errors import InputError
from pysml.r import base, stats

UNARY_FUNCTIONS = (
    "abs sign sqrt exp expm1 log log2 log10 log1p floor ceiling trunc round signif sin cos tan "
    "asin acos atan sinh cosh tanh gamma lgamma digamma factorial cumsum cumprod cummax cummin"
)


@pytest.mark.parametrize("function", UNARY_FUNCTIONS.split())
def test_unary_functions(assert_calls, function):
    assert_calls(
        function, "NUMBERS; FRAME; TABLE; NULL; 0; -1; 1000; TRUE; c(0.3, -0.5, 20, 150.5, 1e-20)"
    )


@pytest.mark.parametrize(
    "function", ["log", "atan2", "beta", "lbeta", "choose", "lchoose", "round", "signif"]
)
def test_binary_functions(assert_calls, function):
    assert_calls(
        function,
        "NUMBERS; c(50, 100, 0.5, -2.5)",
        "0; 2; 10; -1; NA; c(u = 1, v = 3); 35; numeric(0)",
    )


@pytest.mark.parametrize("function", ["beta", "lbeta", "choose", "lchoose"])
def test_large_arguments_do_not_cancel(assert_calls, function):
    assert_calls(function, "c(1000, 1e6, 1e9)", "0.5; 3; 30")


@pytest.mark.parametrize("function", ["round", "signif"])
def test_rounding_is_bitwise_equal(interop_session, function):
    rng = np.random.default_rng(1)
    ties = (rng.integers(-(10**5), 10**5, 5000) * 10 + 5) / 10.0 ** rng.integers(0, 8, 5000)
    x = np.concatenate([ties, rng.normal(size=5000) * 10.0 ** rng.integers(-12, 18, 5000)])
    digits = rng.integers(-4, 18, len(x))
    expected = interop_session.evaluate(f"{function}(x, digits)", x=x, digits=digits)
    np.testing.assert_array_equal(getattr(base, function)(x, digits), expected)
    scalars = map(getattr(base, function), x[::4].tolist(), digits[::4].tolist())
    np.testing.assert_array_equal(list(scalars), expected[::4])


@pytest.mark.parametrize(
    "function", [base.sum, base.mean, base.cumsum, base.prod, stats.var, stats.sd, stats.median]
)
def test_accumulation_is_bitwise_equal(interop_session, function):
    x = np.random.default_rng(2).normal(1, 1, (101, 200)).round(1)
    expected = interop_session.evaluate(f"c(apply(x, 2, {function.__name__}))", x=x)
    np.testing.assert_array_equal(np.hstack(list(map(function, x.T))), expected)


@pytest.mark.parametrize("function", ["sum", "prod", "min", "max", "range", "any", "all"])
def test_reductions(assert_calls, function):
    assert_calls(
        function, "VECTORS; FRAME; TABLE; .Machine$integer.max", "-; NULL; 2L; NA", na_rm="FLAGS"
    )


def test_mean_and_ranges(assert_calls):
    assert_calls(
        "mean",
        "NULL; NUMBERS; STRINGS; FACTORS; .Date(c(1, NA, 5)); FRAME; list(1, 2)",
        trim="-; 0.25; 0.5",
        na_rm="FLAGS",
    )
    assert_calls("range", "NUMBERS; list(1, 2:5)", finite="TRUE")
    assert_calls("extendrange", "c(1, NA, 4); 2L", f="-; c(0.1, 0.2)")
    assert_calls(
        "zapsmall", "c(1, 1e-9, 1.23456789); c(a = 500, b = 1.23456789, c = NA); 0", "-; 3"
    )
    assert_calls("diff", "NUMBERS; NULL; c(-2147483647L, 5L)", "1; 2", "1; 2")


@pytest.mark.parametrize("function", ["pmin", "pmax"])
def test_parallel_extremes(assert_calls, function):
    assert_calls(function, "NUMBERS; STRINGS", "2; 1L; c(0, NA, 3); NULL; FALSE", na_rm="FLAGS")
    assert_calls(function, "DATES", "as.Date('2010-01-01')")


@pytest.mark.parametrize(
    "call",
    [
        lambda: base.sum("a"),
        lambda: base.sqrt("a"),
        lambda: base.sqrt(None),
        lambda: base.max(base.factor(np.array([1, 2]))),
        lambda: base.diff(np.arange(3), 0),
    ],
)
def test_non_numeric_arguments_are_rejected(call):
    with pytest.raises(InputError):
        call()
