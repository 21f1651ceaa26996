"""Quantiles, moments and correlations, compared with R on edge cases."""

import numpy as np
import pytest

from pysml._core.errors import InputError
from pysml.r import stats

USES = "'everything'; 'all.obs'; 'complete.obs'; 'na.or.complete'; 'pairwise'"
METHODS = "'pearson'; 'spearman'; 'kendall'"
MATRIX = "cbind(a = c(1, NA, 3, 3, 8), b = c(2, 1, NA, 0, 5), c = 1, d = c(5, 3, 4, 1, 1))"


@pytest.mark.parametrize(
    "function", ["median", "var", "sd", "IQR", "mad", "fivenum", "quantile", "weighted.mean"]
)
def test_univariate_statistics(assert_calls, function):
    assert_calls(function, "NUMBERS; NULL; TABLE", na_rm="FLAGS")


def test_median_of_other_types(assert_calls):
    assert_calls("median", "STRINGS; FACTORS; DATES", na_rm="FLAGS")


def test_quantile_types(assert_calls):
    samples = "7; c(1, 5); (1:10)^2; sqrt(1:25); c(-Inf, 1, 1, Inf); numeric(0)"
    probabilities = "seq(0, 1, 0.05); c(1/3, NA, 0.001, 1e-7); numeric(0); (0:100) / 300; 2"
    assert_calls("quantile", samples, probabilities, type="1; 2; 3; 4; 5; 6; 7; 8; 9")
    assert_calls("quantile", "1:4", "0.5", names="FALSE", type="1; 2; 3; 7")


@pytest.mark.parametrize("function", ["cov", "cor"])
def test_associations(assert_calls, function):
    assert_calls(function, f"{MATRIX}; FRAME; cbind(1, 2); diag(2)", use=USES, method=METHODS)
    vectors = f"c(2, 4, 4, 1, 9); c(1, NA, 3, 2, 2); rep(1, 5); {MATRIX}"
    assert_calls(function, vectors, vectors, use=USES, method=METHODS)


def test_other_moments(assert_calls):
    assert_calls("var", f"{MATRIX}; FRAME", na_rm="FLAGS")
    assert_calls("cov2cor", "cov(iris[1:3]); matrix(c(4, 1, 1, 9), 2)")
    assert_calls(
        "weighted.mean", "c(1, NA, 4); 1:3", "c(1, 0, 2); c(1, NA, 1); c(0, 0, 0); 1", na_rm="FLAGS"
    )
    assert_calls("mad", "c(1, 4, 9, 20)", center="0", constant="1")
    assert_calls("ppoints", "0; 1; 10; 11; c(4, 5, 6)", "-; 0")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.quantile(np.array([1, np.nan])), "na_rm=True"),
        (lambda: stats.quantile(1, 1.5), "between 0 and 1"),
        (lambda: stats.cor(np.arange(3)), "both x and y"),
        (lambda: stats.cor(np.arange(3), np.arange(4)), "3 observations"),
        (lambda: stats.cor(np.array([1, np.nan]), np.arange(2), "all.obs"), "missing values"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(InputError, match=message):
        call()
