"""Standardized residuals and influence measures of the rows of a generalized linear model."""

import numpy as np

from .._core.types import Floats


def compute_variance_factors(leverages: Floats) -> Floats:
    """Compute each residual's variance relative to the dispersion. A leverage of 1 gives NaN."""
    return np.where(leverages < 1 - 1e-10, 1 - leverages, np.nan)


def standardize_residuals(residuals: Floats, leverages: Floats, dispersion: float) -> Floats:
    """Divide Pearson or deviance `residuals` by their standard errors."""
    with np.errstate(all="ignore"):
        return residuals / np.sqrt(dispersion * compute_variance_factors(leverages))


def compute_cooks_distances(standardized_residuals: Floats, leverages: Floats, rank: int) -> Floats:
    """Compute Cook's distance of each row from its standardized Pearson residual."""
    with np.errstate(all="ignore"):
        return standardized_residuals**2 * leverages / (compute_variance_factors(leverages) * rank)


def studentize_residuals(
    deviance_residuals: Floats,
    pearson_residuals: Floats,
    leverages: Floats,
    residual_df: float | None,
) -> Floats:
    """Compute the deletion residuals. `residual_df` is None if the dispersion is known to be 1."""
    factors, squares = compute_variance_factors(leverages), deviance_residuals**2
    with np.errstate(all="ignore"):
        deviance_changes = squares + leverages * pearson_residuals**2 / factors
        if residual_df is not None:
            deviance_changes /= (squares.sum() - squares / factors) / (residual_df - 1)
        return np.sign(deviance_residuals) * np.sqrt(deviance_changes)


def compute_deletion_scales(residuals: Floats, leverages: Floats, residual_df: float) -> Floats:
    """Compute the residual standard deviation of the fit without each row."""
    squares = residuals**2
    with np.errstate(all="ignore"):
        changes = np.nan_to_num(squares / compute_variance_factors(leverages))
        return np.sqrt((squares.sum() - changes) / (residual_df - 1))
