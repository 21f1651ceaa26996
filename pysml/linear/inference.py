"""Covariances, confidence intervals and hypothesis tests for generalized linear models."""

import numpy as np
from scipy import special

from .._core import input_validation
from .._core.types import Array, Floats, Ints
from .least_squares import LeastSquaresResult


def compute_covariance(root: Floats, retained_columns: Ints, dispersion: float) -> Floats:
    """Compute `dispersion * root @ root.T`, with NaN in the rows and columns not retained."""
    retained_root = root[retained_columns]
    covariance = np.full((len(root),) * 2, np.nan)
    covariance[np.ix_(retained_columns, retained_columns)] = (
        dispersion * retained_root @ retained_root.T
    )
    return covariance


def compute_unscaled_variances(x: Floats, root: Floats) -> Floats:
    """Compute the variance of each row of `x @ coef` at unit dispersion, from a covariance root.

    Multiplied by the working weights, these are the leverages of the training rows.
    """
    return ((x @ root) ** 2).sum(axis=1)


def compute_t_critical_value(level: float, df: float) -> float:
    """Compute the t quantile for a two-sided interval with coverage `level`."""
    return special.stdtrit(
        df,
        (1 + input_validation.validate_float("level", level, exclusive_minimum=0, maximum=1)) / 2,
    )


def compute_wald_tests(
    estimates: Floats, standard_errors: Floats, df: float | None
) -> tuple[Floats, Floats]:
    """Compute t statistics and two-sided p-values, or z statistics if `df` is None."""
    with np.errstate(all="ignore"):
        statistics = estimates / standard_errors
    lower = -np.abs(statistics)
    return statistics, 2 * (special.ndtr(lower) if df is None else special.stdtr(df, lower))


def compute_sequential_sums(
    solution: LeastSquaresResult, column_terms: Ints
) -> tuple[Ints, Ints, Floats]:
    """Return the terms, their degrees of freedom and their sequential sums of squares.

    `column_terms` is the term of each column, counted from 1, with 0 for the intercept. The
    intercept and the terms without a retained column are omitted.
    """
    retained_terms = column_terms[solution.retained_columns]
    terms = np.unique(retained_terms[retained_terms > 0])
    sums = np.bincount(retained_terms, solution.effects**2)[terms]
    return terms, np.bincount(retained_terms)[terms], sums.astype(np.float64)


def compute_f_tests(sums_of_squares: Floats, df: Array) -> tuple[Floats, Floats, Floats]:
    """Compute mean squares, F statistics and p-values. The last entries are the residuals'."""
    mean_squares = sums_of_squares / np.where(df > 0, df, np.nan)
    with np.errstate(all="ignore"):
        f_values = np.append(mean_squares[:-1] / mean_squares[-1], np.nan)
    return mean_squares, f_values, special.fdtrc(df, df[-1], f_values)


def compute_deviance_tests(
    deviance_changes: Floats, df_changes: Floats, dispersion: float, denominator_df: float | None
) -> tuple[Floats, Floats]:
    """Compute F statistics and p-values for the changes in deviance between nested models.

    If `denominator_df` is None, the p-values come from the chi-squared distribution. Results are
    NaN where the degrees of freedom do not change, or the two changes have opposite signs.
    """
    df = np.where(df_changes != 0, df_changes, np.nan)
    f_values = deviance_changes / df / dispersion
    f_values = np.where(f_values >= 0, f_values, np.nan)
    if denominator_df is None:
        return f_values, special.chdtrc(np.abs(df), f_values * np.abs(df))
    return f_values, special.fdtrc(np.abs(df), denominator_df, f_values)
