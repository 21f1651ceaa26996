"""Interpolation, optimization and root finding equal R's."""

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import stats

X = np.array([3, 1, 2.5, 7, np.nan, 2.5, 9, 4, 10.5])
Y = np.array([1, -2, 4, 0.5, 3, 1, np.nan, 8, 2])
XOUT = np.array([-1, 1, 1.7, 2.5, 3, 6, 10.5, 12, np.nan])


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("approx(x, y, n = 7)", lambda: stats.approx(X, Y, n=7)),
        ("approx(y, n = 5)", lambda: stats.approx(Y, n=5)),
        ("approx(x, y, v, rule = 2:1)", lambda: stats.approx(X, Y, XOUT, rule=[2, 1])),
        (
            "approx(x, y, v, yleft = 0, ties = base::max)",
            lambda: stats.approx(X, Y, XOUT, yleft=0, ties=max),
        ),
        (
            "approx(x, y, v, 'constant', f = 0.3)",
            lambda: stats.approx(X, Y, XOUT, "constant", f=0.3),
        ),
        ("approx(x, y, c(a = 2))", lambda: stats.approx(X, Y, pd.Series({"a": 2.0}))),
        ("approx(x, y, matrix(v, 3))", lambda: stats.approx(X, Y, XOUT.reshape(3, 3, order="F"))),
        ("approxfun(list(x = x, y = y))(v)", lambda: stats.approxfun({"x": X, "y": Y})(XOUT)),
        ("approxfun(cbind(x, y))(2)", lambda: stats.approxfun(np.c_[X, Y])(2)),
        (
            "approxfun(sort(x, na.last = TRUE), y, ties = 'ordered')(v)",
            lambda: stats.approxfun(np.sort(X), Y, ties="ordered")(XOUT),
        ),
        ("spline(x, y)", lambda: stats.spline(X, Y)),
        ("spline(x, y, 6, 'natural', -1, 13)", lambda: stats.spline(X, Y, 6, "natural", -1, 13)),
        ("spline(x, y, xout = c(a = 2))", lambda: stats.spline(X, Y, xout=pd.Series({"a": 2.0}))),
        ("splinefun(x, y)(c(a = 2))", lambda: stats.splinefun(X, Y)(pd.Series({"a": 2.0}))),
        ("ecdf(x)(v)", lambda: stats.ecdf(X)(XOUT)),
        ("ecdf(3)(c(a = 3))", lambda: stats.ecdf(3)(pd.Series({"a": 3.0}))),
    ],
)
def test_interpolation_equals_r(assert_r, code, call):
    assert_r(code, call(), x=X, y=Y, v=XOUT)


@pytest.mark.parametrize("method", ["fmm", "natural"])
@pytest.mark.parametrize("point_count", [1, 2, 3, 4, 40])
def test_spline_derivatives_equal_r(interop_session, method, point_count):
    x, y, v = stats.runif(point_count), stats.rnorm(point_count), stats.runif(50, -0.3, 1.3)
    code = "sapply(0:3, function(k) splinefun(x, y, method)(v, k))"
    expected = interop_session.evaluate(code, x=x, y=y, v=v, method=method)
    for order in range(4):
        scale = max(1, np.abs(expected[:, order]).max())
        actual = stats.splinefun(x, y, method)(v, order)
        np.testing.assert_allclose(actual, expected[:, order], 0, 1e-12 * scale)


FUNCTIONS = {
    "(x - a)^2 - 1": lambda x, a: (x - a) * (x - a) - 1,
    "abs(x - a) - 0.5": lambda x, a: abs(x - a) - 0.5,
    "x * x * x - a * x - 1": lambda x, a: x * x * x - a * x - 1,
    "1 / (1 + x * x) - a / 9": lambda x, a: 1 / (1 + x * x) - a / 9,
    "x - a": lambda x, a: x - a,
    "if (x > 3) Inf else (x - a)^2 - 1": lambda x, a: np.inf if x > 3 else (x - a) * (x - a) - 1,
}


@pytest.mark.parametrize("body", FUNCTIONS)
@pytest.mark.parametrize("solver", ["optimize", "uniroot"])
def test_iterates_equal_r(assert_r, body, solver):
    options = [{}, {"tol": 1e-9}, {"maximum": True} if solver == "optimize" else {"tol": 0.1}]
    for a, named in zip([1.3, 1.1, 1.0] * 3, np.repeat(options, 3), strict=True):
        iterates = []

        def record_iterate(x, a, iterates=iterates):
            iterates.append(x)
            return FUNCTIONS[body](x, a)

        result = getattr(stats, solver)(record_iterate, [1, 6.5], a=a, **named)
        arguments = "".join(f", {key} = {key}" for key in named)
        code = f"""path <- c(); f <- function(x, a) {{ path <<- c(path, x); {body} }}
            list({solver}(f, c(1, 6.5), a = a{arguments}), path)"""
        assert_r(f"local({{{code}}})", [result, np.array(iterates)], a=a, **named)


def test_invalid_problems_are_rejected():
    with pytest.raises(InputError, match="opposite signs"):
        stats.uniroot(np.exp, [0, 1])
    with pytest.raises(InputError, match="did not converge"):
        stats.uniroot(np.cos, [0, 3], maxiter=1)
    with pytest.raises(InputError, match="lower < upper"):
        stats.optimize(np.exp, lower=1, upper=1)
    with pytest.raises(InputError, match="two distinct"):
        stats.approx([1, 1], [2, 3])
