"""Each generator gives R's draws, and leaves the shared generator in R's state."""

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base, stats

NA, INF = np.nan, np.inf
EDGE_VALUES = [NA, -1, 0, 0.5, 1, 3, INF]
EDGE_GRID = [np.repeat(EDGE_VALUES, 7**power) for power in range(3)]
REGIMES = {
    "rt": [{"df": [0.5, 1, 3, 30, INF]}],
    "rchisq": [{"df": [0.3, 2, 7, 100]}],
    "rf": [{"df1": [1, 5, INF], "df2": [2, 20, 0.7, INF]}],
    "rgamma": [
        *({"shape": shape, "rate": 3} for shape in (0.01, 0.9, 1, 1.2, 3.6, 5, 13.1, 1e4)),
        {"shape": [0.5, 2, 20], "scale": [0.3, 7]},
    ],
    "rbeta": [
        {"shape1": [1e-3, 0.5, 1, 2, 50], "shape2": [0.01, 0.5, 1, 1.1, 2, 300]},
        {"shape1": 2, "shape2": 5},
    ],
    "rlnorm": [{"meanlog": [0, 3], "sdlog": [1, 0.2, 4]}],
    "rweibull": [{"shape": [0.5, 2], "scale": [1, 0.2, 4]}],
    "rcauchy": [{"location": [0, 3], "scale": [1, 0.2, 4]}],
    "rlogis": [{"location": [0, 3], "scale": [1, 0.2, 4]}],
    "rpois": [
        *({"lambda_": mean} for mean in (0.1, 1, 9, 9.99, 10, 14.5, 100, 1e6, 1e10)),
        {"lambda_": [3, 3, 12, 12, 0.4, 50, 3]},
    ],
    "rhyper": [
        {"m": [5, 40, 12], "n": [7, 12, 300, 40], "k": [1, 6, 12, 9, 0]},
        {"m": [50, 70, 900], "n": [70, 50], "k": [25, 60, 90, 40, 100]},
        {"m": [5e3, 2e6], "n": [3e3, 1e5, 4e6], "k": [600, 4e3, 7e3, 1e3, 2e3]},
    ],
    "rgeom": [{"prob": [0.01, 0.3, 0.9, 1]}],
    "rnbinom": [
        {"size": [0.5, 3, 40], "prob": [0.05, 0.7]},
        {"size": [0.5, 3, INF], "mu": [0.2, 80]},
    ],
}


def assert_same_draws(session, name, seed, n, parameters):
    parameters = {key: np.asarray(value, float).ravel() for key, value in parameters.items()}
    arguments = ", ".join(f"{key.rstrip('_')} = {key}" for key in parameters)
    code = f"set.seed({seed}); list(suppressWarnings({name}({n}, {arguments})), runif(1))"
    expected, next_draw = session.evaluate(code, **parameters)
    base.set_seed(seed)
    actual = getattr(stats, name)(n, **parameters)
    np.testing.assert_allclose(actual, expected, rtol=1e-15, err_msg=str(parameters))
    assert actual.dtype == expected.dtype
    assert stats.runif(1) == next_draw


@pytest.mark.parametrize("name", REGIMES)
def test_draws_equal_r(interop_session, name):
    for parameters in REGIMES[name]:
        for seed in (1, 20, 300):
            assert_same_draws(interop_session, name, seed, 50_000, parameters)


@pytest.mark.parametrize("name", REGIMES)
def test_invalid_and_degenerate_parameters_equal_r(interop_session, name):
    for keys in dict.fromkeys(tuple(parameters) for parameters in REGIMES[name]):
        assert_same_draws(interop_session, name, 5, 343, dict(zip(keys, EDGE_GRID, strict=False)))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("rnorm", {"mean": [1, NA, 2], "sd": [1, 0, NA, 2]}),
        ("runif", {"min": [1, NA, 2], "max": [3, 2, NA, 2]}),
        ("rexp", {"rate": [1, NA, 2]}),
        ("rbinom", {"size": [1, NA, 200], "prob": [0.2, 0.5, NA, 1]}),
        ("rbinom", {"size": 3, "prob": 0.5}),
        ("rnorm", {"mean": []}),
    ],
)
def test_missing_parameters_give_nan_without_a_draw(interop_session, name, parameters):
    assert_same_draws(interop_session, name, 5, 24, parameters)


@pytest.mark.parametrize(
    ("n", "length"),
    [(0, 0), (3.0, 3), (2.7, 2), (np.array([4.0]), 4), (pd.Series([2]), 2), (np.ones(5), 5)],
)
def test_n_accepts_canonical_values(n, length):
    assert stats.runif(n).shape == stats.rnorm(n, pd.Series([1.0])).shape == (length,)
    for counts in (stats.rbinom(n, 2.0, np.array([0.5])), stats.rpois(n, 2)):
        assert (counts.shape, counts.dtype) == ((length,), np.int64)


@pytest.mark.parametrize(
    ("size", "prob"),
    [
        (1, [1, 2, 3]),
        (500, [0.1, 0, 0.25, 0.65, 0]),
        (0, [1, 1]),
        (7, pd.Series({"a": 1.0, "b": 2})),
    ],
)
def test_multinomial_draws_equal_r(assert_r, size, prob):
    base.set_seed(3)
    actual = [stats.rmultinom(10_000, size, prob), stats.runif(1)]
    code = "set.seed(3); list(rmultinom(10000, size, unlist(prob)), runif(1))"
    assert_r(code, actual, size=size, prob=prob)


def test_conflicting_parameters_are_rejected():
    with pytest.raises(InputError, match="rate or scale"):
        stats.rgamma(1, 2, rate=2, scale=2)
    with pytest.raises(InputError, match="prob or mu"):
        stats.rnbinom(1, 2)
    with pytest.raises(InputError, match="nonnegative"):
        stats.rmultinom(1, 2, [1, -1])
