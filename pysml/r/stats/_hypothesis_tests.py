"""The t test, the test of a correlation, and Pearson's chi-squared test."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import match_option, validate_float
from ..._core.types import Floats
from ..._rlang.atomic import to_atomic
from ..._rlang.vector_tools import compute_extended_mean, to_flag, to_numeric_vector
from ...linear.classical_tests import (
    ALTERNATIVES,
    Contrast,
    compute_chi_squared_test,
    compute_interval,
    compute_t_p_value,
    estimate_mean,
    estimate_mean_difference,
)
from .. import base
from .._common.formula_series import read_formula_series
from ..base._array_parts import get_grid
from ..base._factor_codes import drop_unused_levels, encode_factor
from ..base._linear_systems import to_numeric_matrix
from ._htest import HTest
from ._moments import cor

_PROBABILITY_TOLERANCE = np.finfo(float).eps ** 0.5


def t_test(
    x: Any,
    y: Any = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: Any = None,
    data_name: str | None = None,
) -> HTest:
    """Test a mean, or the difference of two means. Missing values are dropped.

    Parameters
    ----------
    x : array-like or str
        The first sample, or a formula such as "y ~ group" with two groups.
    y : array-like, optional
        The second sample.
    alternative : {"two.sided", "less", "greater"}, default="two.sided"
        The alternative hypothesis.
    mu : float, default=0
        The mean or difference under the null hypothesis.
    paired : bool, default=False
        Whether to test the differences of corresponding elements.
    var_equal : bool, default=False
        Whether to pool the variances, instead of using Welch's approximation.
    conf_level : float, default=0.95
        The coverage probability of the confidence interval.
    data : DataFrame, optional
        The variables of the formula.
    data_name : str, optional
        The description of the data in the printed result.

    Returns
    -------
    HTest
        The result.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> print(stats.t_test([1.2, 3, 2.5, 4, 7], mu=1).p_value.round(4))
    0.0598
    """
    side, level = _validate_options(alternative, conf_level)
    null_value, is_paired = validate_float("mu", mu), to_flag("paired", paired)
    names, null_name = ["mean of x", "mean of y"], "difference in means"
    if isinstance(x, str):
        if is_paired:
            raise InputError("paired must be False with a formula.")
        (x, y), groups, data_name = _split_response(x, y if data is None else data)
        names = [f"mean in group {group}" for group in groups]
        null_name += f" between group {groups[0]} and group {groups[1]}"
    if is_paired:
        samples = [np.subtract(*_select_complete_pairs(x, y))]
        contrast = estimate_mean(samples[0])
        method, names, null_name = "Paired t-test", ["mean difference"], "mean difference"
    elif y is None:
        samples = [_drop_missing("x", x)]
        contrast, method, null_name = estimate_mean(samples[0]), "One Sample t-test", "mean"
    else:
        samples = [_drop_missing("x", x), _drop_missing("y", y)]
        is_pooled = to_flag("var_equal", var_equal)
        contrast = estimate_mean_difference(samples[0], samples[1], is_pooled)
        method = " Two Sample t-test" if is_pooled else "Welch Two Sample t-test"
    statistic = np.divide(contrast.estimate - null_value, contrast.standard_error)
    return HTest(
        method,
        data_name or ("x" if y is None else "x and y"),
        pd.Series({"t": statistic}),
        pd.Series({"df": float(contrast.df)}),
        compute_t_p_value(statistic, contrast.df, side),
        side,
        pd.Series([compute_extended_mean(sample) for sample in samples], names[: len(samples)]),
        pd.Series({null_name: null_value}),
        compute_interval(contrast, level, side),
        level,
        contrast.standard_error,
    )


def cor_test(
    x: Any,
    y: Any,
    alternative: str = "two.sided",
    *,
    conf_level: float = 0.95,
    data_name: str | None = None,
) -> HTest:
    """Test whether Pearson's correlation is zero. Incomplete pairs are dropped.

    Parameters
    ----------
    x, y : array-like
        The paired values.
    alternative : {"two.sided", "less", "greater"}, default="two.sided"
        The alternative hypothesis.
    conf_level : float, default=0.95
        The coverage probability of the confidence interval.
    data_name : str, optional
        The description of the data in the printed result.

    Returns
    -------
    HTest
        The result. It has a confidence interval if there are at least 4 pairs.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> print(stats.cor_test([1.2, 3, 2.5, 4, 7], [2, 2.5, 5, 9, 8.1]).p_value.round(4))
    0.1397
    """
    side, level = _validate_options(alternative, conf_level)
    first, second = _select_complete_pairs(x, y)
    if (df := len(first) - 2) < 1:
        raise InputError(f"x and y must have at least 3 complete pairs, not {len(first)}.")
    correlation, interval = np.float64(cor(first, second)), None
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = np.sqrt(df) * correlation / np.sqrt(1 - correlation**2)
        if df > 1:
            fisher_z = Contrast(np.arctanh(correlation), 1 / np.sqrt(df - 1), np.inf)
            interval = np.tanh(compute_interval(fisher_z, level, side))
    return HTest(
        "Pearson's product-moment correlation",
        data_name or "x and y",
        pd.Series({"t": statistic}),
        pd.Series({"df": df}),
        compute_t_p_value(statistic, df, side),
        side,
        pd.Series({"cor": correlation}),
        pd.Series({"correlation": 0.0}),
        interval,
        level,
    )


def chisq_test(
    x: Any, y: Any = None, correct: bool = True, p: Any = None, *, data_name: str | None = None
) -> HTest:
    """Test the independence of two factors, or the fit of counts to probabilities.

    Parameters
    ----------
    x : array-like
        A two-way table, a vector of counts, or the first factor.
    y : array-like, optional
        The second factor.
    correct : bool, default=True
        Whether to apply Yates' continuity correction to a 2 x 2 table.
    p : array-like, optional
        The probability of each count in a vector. By default they are equal.
    data_name : str, optional
        The description of the data in the printed result.

    Returns
    -------
    HTest
        The result, with the asymptotic p-value.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> print(stats.chisq_test([10, 30, 2]).statistic.iloc[0].round(3))
    29.714
    """
    observed = get_grid(to_numeric_matrix("x", x if y is None else _cross_tabulate(x, y)))
    if not ((observed >= 0).all() and 0 < observed.sum() < np.inf):
        raise InputError("x must have finite, non-negative counts with a positive sum.")
    is_corrected = to_flag("correct", correct) and observed.shape == (2, 2)
    if min(observed.shape) > 1:
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
        df = (observed.shape[0] - 1) * (observed.shape[1] - 1)
        method = "Pearson's Chi-squared test" + " with Yates' continuity correction" * is_corrected
    else:
        observed, df = observed.ravel(), observed.size - 1
        expected = observed.sum() * _validate_probabilities(p, observed.size)
        method = "Chi-squared test for given probabilities"
    statistic, p_value = compute_chi_squared_test(observed, expected, df, is_corrected)
    description = data_name or ("x" if y is None else "x and y")
    return HTest(
        method, description, pd.Series({"X-squared": statistic}), pd.Series({"df": df}), p_value
    )


def _validate_options(alternative: Any, conf_level: Any) -> tuple[str, float]:
    level = validate_float("conf_level", conf_level, minimum=0, maximum=1)
    return match_option("alternative", alternative, ALTERNATIVES), level


def _validate_probabilities(p: Any, count: int) -> Floats:
    probabilities = np.full(count, 1 / count) if p is None else to_numeric_vector("p", p).values
    is_distribution = (probabilities >= 0).all() and abs(
        probabilities.sum() - 1
    ) <= _PROBABILITY_TOLERANCE
    if count < 2 or len(probabilities) != count or not is_distribution:
        raise InputError("x must have at least 2 counts, and p one for each, with the sum 1.")
    return probabilities


def _drop_missing(name: str, sample: Any) -> Floats:
    values = to_numeric_vector(name, sample).values
    return values[~np.isnan(values)]


def _select_complete_pairs(x: Any, y: Any) -> tuple[Floats, Floats]:
    first, second = to_numeric_vector("x", x).values, to_numeric_vector("y", y).values
    if len(first) != len(second):
        raise InputError(f"x and y must have one length, not {len(first)} and {len(second)}.")
    is_complete = ~(np.isnan(first) | np.isnan(second))
    return first[is_complete], second[is_complete]


def _split_response(formula: str, data: Any) -> tuple[list[Floats], tuple[str, ...], str]:
    """Return the response in each of two groups, their levels, and the description of the data."""
    response, predictors, _ = read_formula_series(formula, data)
    if response is None or len(predictors) != 1:
        raise InputError(f"The formula must have the form y ~ group, not {formula!r}.")
    groups = drop_unused_levels(encode_factor(to_atomic(predictors[0])))
    if len(groups.levels) != 2:
        raise InputError(f"The groups must have 2 levels, not {len(groups.levels)}.")
    values = to_numeric_vector("The response", response).values
    samples = [values[groups.values == code] for code in (1, 2)]
    return samples, groups.levels, f"{response.name} by {predictors[0].name}"


def _cross_tabulate(x: Any, y: Any) -> Floats:
    """Count the complete pairs, without the levels that do not occur among those."""
    counts = np.asarray(base.table(x, y), float)
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        raise InputError("x and y must each have at least 2 levels.")
    return counts
