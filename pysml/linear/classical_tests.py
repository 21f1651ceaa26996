"""The t tests of means and of a correlation, and Pearson's chi-squared test."""

from typing import NamedTuple

import numpy as np
from scipy import special

from .._core.errors import InputError
from .._core.types import Floats

ALTERNATIVES = ("two.sided", "less", "greater")
_CONSTANT_DATA_RATIO = 10 * np.finfo(float).eps


class Contrast(NamedTuple):
    """An estimate with its standard error and degrees of freedom."""

    estimate: float
    standard_error: float
    df: float


def estimate_mean(x: Floats) -> Contrast:
    """Estimate the mean of one sample."""
    if len(x) < 2:
        raise InputError(f"x must have at least 2 values, not {len(x)}.")
    contrast = Contrast(x.mean(), np.sqrt(x.var(ddof=1) / len(x)), len(x) - 1)
    return _reject_constant_data(contrast, abs(contrast.estimate))


def estimate_mean_difference(x: Floats, y: Floats, is_pooled: bool) -> Contrast:
    """Estimate the difference of two means, with a pooled variance or by Welch's method."""
    counts, means = np.array([len(x), len(y)]), np.zeros(2)
    if counts.min() < 2 - is_pooled or counts.sum() < 3:
        raise InputError(f"x and y have too few values: {len(x)} and {len(y)}.")
    means[:] = x.mean(), y.mean()
    sums_of_squares = np.array([((x - means[0]) ** 2).sum(), ((y - means[1]) ** 2).sum()])
    if is_pooled:
        df = counts.sum() - 2
        variance = sums_of_squares.sum() / df * (1 / counts).sum()
    else:
        mean_variances = sums_of_squares / (counts - 1) / counts
        variance = mean_variances.sum()
        df = variance**2 / (mean_variances**2 / (counts - 1)).sum() if variance else np.nan
    contrast = Contrast(means[0] - means[1], np.sqrt(variance), df)
    return _reject_constant_data(contrast, np.abs(means).max())


def compute_t_p_value(statistic: float, df: float, alternative: str) -> float:
    """Return the p-value of a t statistic against one of `ALTERNATIVES`.

    An infinite `df` gives the normal distribution.
    """
    bound = {"two.sided": -abs(statistic), "less": statistic, "greater": -statistic}[alternative]
    probability = special.ndtr(bound) if np.isinf(df) else special.stdtr(df, bound)
    return 2 * probability if alternative == "two.sided" else probability


def compute_interval(contrast: Contrast, level: float, alternative: str) -> Floats:
    """Return a confidence interval. An infinite `df` gives the normal distribution."""
    probability = (1 + level) / 2 if alternative == "two.sided" else level
    is_normal = np.isinf(contrast.df)
    quantile = (
        special.ndtri(probability) if is_normal else special.stdtrit(contrast.df, probability)
    )
    low = -np.inf if alternative == "less" else -quantile
    high = np.inf if alternative == "greater" else quantile
    return contrast.estimate + np.array([low, high]) * contrast.standard_error


def compute_chi_squared_test(
    observed: Floats, expected: Floats, df: int, is_corrected: bool
) -> tuple[float, float]:
    """Return the statistic and the p-value. `is_corrected` applies Yates' correction."""
    deviations = np.abs(observed - expected)
    correction = min(0.5, deviations.min()) if is_corrected else 0
    with np.errstate(invalid="ignore", divide="ignore"):
        statistic = ((deviations - correction) ** 2 / expected).sum()
    return statistic, special.chdtrc(df, statistic)


def _reject_constant_data(contrast: Contrast, magnitude: float) -> Contrast:
    if contrast.standard_error < _CONSTANT_DATA_RATIO * magnitude:
        raise InputError("The data are constant, so the standard error is 0.")
    return contrast
