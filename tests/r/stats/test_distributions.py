"""The d, p and q functions equal R's on a grid of regular, degenerate and invalid arguments."""

import contextlib
import itertools

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base, stats

NA, INF = np.nan, np.inf
PARAMETERS = {
    "norm": {"mean": [0, 2.5, NA], "sd": [1, 3, 0, -1]},
    "t": {"df": [1, 2.5, 30, INF, 0, NA]},
    "chisq": {"df": [1, 2, 7.5, 0, -1]},
    "f": {"df1": [1, 2, 6, 0], "df2": [3, 40, -1]},
    "beta": {"shape1": [0.5, 1, 4, -1], "shape2": [0.7, 1, 9]},
    "gamma": {"shape": [0.5, 1, 12, 0, -1], "rate": [1, 0.2, -1]},
    "exp": {"rate": [1, 0.2, -1]},
    "unif": {"min": [0, -2, 1], "max": [1, 0.5]},
    "logis": {"location": [0, 2], "scale": [1, 3, -1]},
    "lnorm": {"meanlog": [0, 2], "sdlog": [1, 0.5, 0, -1]},
    "weibull": {"shape": [0.5, 1, 1.5, 0], "scale": [1, 4, -1]},
    "cauchy": {"location": [0, 2], "scale": [1, 3, -1]},
    "binom": {"size": [0, 1, 10, 200, 2.5, -1], "prob": [0, 0.3, 0.5, 1, 2]},
    "pois": {"lambda_": [0, 0.3, 4, 150, -1]},
    "geom": {"prob": [0, 0.02, 0.5, 1, 2]},
    "nbinom": {"size": [0, 0.5, 6, -1], "prob": [0.1, 0.5, 1, 2]},
    "nbinom by mean": {"size": [0.5, 6], "mu": [0, 0.4, 20]},
}
POINTS = [-INF, -3, 0, 0.2, 1, 2.5, 3, 10, 25, INF, NA]
PROBABILITIES = [0, 1e-12, 0.025, 0.5, 0.77, 0.999, 1, 1.5, NA]


@pytest.mark.parametrize("prefix", "dpq")
@pytest.mark.parametrize("family", PARAMETERS)
def test_values_equal_r(interop_session, prefix, family):
    name, keys = prefix + family.split()[0], list(PARAMETERS[family])
    points = PROBABILITIES if prefix == "q" else POINTS
    grid = np.array(list(itertools.product(points, *PARAMETERS[family].values()))).T
    parameters = dict(zip(keys, grid[1:], strict=True))
    flag_names = ["log"] if prefix == "d" else ["lower_tail", "log_p"]
    for flag_values in itertools.product([False, True], repeat=len(flag_names)):
        flags = dict(zip(flag_names, flag_values, strict=True))
        with np.errstate(divide="ignore"):
            x = np.log(grid[0]) if prefix == "q" and flags["log_p"] else grid[0]
        named = parameters | flags
        arguments = ", ".join(f"{key.rstrip('_').replace('_', '.')} = {key}" for key in named)
        expected = interop_session.evaluate(
            f"suppressWarnings({name}(x, {arguments}))", x=x, **named
        )
        actual = getattr(stats, name)(x, **named)
        # A quantile near 0 has an absolute error from its probability's rounding.
        is_close = np.isclose(actual, expected, 1e-11, 1e-15 * (prefix == "q"), equal_nan=True)
        assert np.vstack([grid, actual, expected]).T[~is_close].tolist() == [], flags


@pytest.mark.parametrize("name", ["dnorm", "pnorm", "qnorm", "plogis"])
def test_scalar_fast_path_equals_the_general_path(name):
    function = getattr(stats, name)
    for x, *flags in itertools.product([-30.0, 0.3, 1], *[[False, True]] * (1 + (name != "dnorm"))):
        actual = function(x, 1, 2.0, *flags)
        assert isinstance(actual, np.float64)
        np.testing.assert_allclose(actual, function(np.array([x]), 1, 2.0, *flags)[0], 1e-14)


def test_attributes_come_from_the_longest_argument(assert_r):
    named = pd.Series({"a": 0.1, "b": 0.7})
    matrix = base.Matrix([[1.0, 2], [3, 4]], ["r", "s"], ["u", "v"])
    actual = [
        stats.qt(named, 3),
        stats.pnorm(1, named),
        stats.dpois(matrix, named),
        stats.dgamma(1, 2, named),
        stats.pexp(named, np.arange(1, 4)),
        stats.pt(np.zeros(0), 2),
    ]
    code = """list(qt(v, 3), pnorm(1, v), dpois(m, v), dgamma(1, 2, v), pexp(v, 1:3),
        pt(numeric(), 2))"""
    assert_r(code, actual, v=named, m=matrix)


def test_discrete_quantiles_invert_probabilities():
    counts = np.arange(25)
    for is_lower in (True, False):
        p = stats.pbinom(counts, 30, 0.45, is_lower)
        np.testing.assert_array_equal(stats.qbinom(p, 30, 0.45, is_lower), counts)


def test_extreme_t_quantile_is_correct_or_rejected():
    with contextlib.suppress(InputError):  # whether scipy computes it depends on its version
        assert stats.qt(1e-300, 3) == pytest.approx(-1.0331108439132092e100, rel=1e-7)


def test_unsupported_limits_are_rejected():
    with pytest.raises(InputError, match="0 or infinity"):
        stats.qf(0.9, 3, INF)
    with pytest.raises(InputError, match="0 or infinity"):
        stats.pbeta(0.5, 0, 1)
    with pytest.raises(InputError, match="below 1e-308"):
        stats.ppois(1000, 1, False, True)
