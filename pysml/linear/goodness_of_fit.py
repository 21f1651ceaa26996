"""Residuals, null deviance, dispersion and R-squared of a generalized linear model."""

import numpy as np

from .._core.types import Floats
from .families import LINKS, Family
from .irls import R_EPSILON, R_MAX_ITERATIONS, Observations, fit_glm

RESIDUAL_TYPES = ("deviance", "pearson", "working", "response")


def compute_residuals(
    family: Family, y: Floats, weights: Floats, eta: Floats, mu: Floats, residual_type: str
) -> Floats:
    """Compute the residuals of `residual_type`, one of `RESIDUAL_TYPES`."""
    if residual_type == "deviance":
        return np.sign(y - mu) * np.sqrt(
            weights * np.maximum(family.compute_unit_deviances(y, mu), 0)
        )
    if residual_type == "pearson":
        return (y - mu) * np.sqrt(weights / family.compute_variance(mu))
    return (y - mu) / (LINKS[family.link].mean_derivative(eta) if residual_type == "working" else 1)


def compute_null_deviance(observations: Observations, family: Family, has_intercept: bool) -> float:
    """Compute the deviance of the model with only the offset and, optionally, an intercept."""
    y, weights, offset = observations.y, observations.weights, observations.offset
    if has_intercept and offset.any():
        ones = np.ones((len(y), 1))
        return fit_glm(ones, observations, family, R_EPSILON, R_MAX_ITERATIONS).deviance
    with np.errstate(all="ignore"):
        mu = (
            np.full(len(y), np.average(y, weights=weights))
            if has_intercept
            else LINKS[family.link].compute_fitted_means(offset)
        )
        deviance = float(weights @ np.where(y == mu, 0, family.compute_unit_deviances(y, mu)))
    if np.isfinite(deviance) or (mu < 0).any():
        return deviance
    # Without an intercept the mean can be zero or infinite. These are R's values for that case.
    return np.nan if family.family == "Gamma" else np.inf


def estimate_dispersion(
    working_residuals: Floats, working_weights: Floats, residual_df: float
) -> float:
    """Compute the Pearson estimate of the dispersion, or NaN if `residual_df` is not positive."""
    pearson_statistic = float(working_weights @ working_residuals**2)
    return pearson_statistic / (residual_df if residual_df > 0 else np.nan)


def compute_r_squared(
    explained_sum: float, residual_sum: float, null_df: float, residual_df: float
) -> tuple[float, float]:
    """Compute R-squared and adjusted R-squared from sums of squares. Undefined values are NaN."""
    with np.errstate(all="ignore"):
        r_squared = float(np.divide(explained_sum, explained_sum + residual_sum))
    return r_squared, 1 - (1 - r_squared) * null_df / (residual_df or np.nan)
