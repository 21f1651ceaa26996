"""Tests that a term is zero: Wood (2013a) for smooths, and Wood (2013b) if fully penalized."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.linalg import lapack

from ..._core.types import Floats, Ints
from .chi_square_mixture import compute_upper_tail
from .posterior import PenalizedFit

_EPS = float(np.finfo(float).eps)


class TermTest(NamedTuple):
    """The reference degrees of freedom, statistic and p-value of one term."""

    df: float
    chi_square: float
    p_value: float


def _compute_integer_df_p_value(fit: PenalizedFit, statistic: float, df: float) -> float:
    if fit.scale_is_estimated:
        return float(special.fdtrc(df, fit.residual_df, statistic / df))
    return float(special.chdtrc(df, statistic))


def _compute_mixture_p_value(
    fit: PenalizedFit, statistic: float, weights: list[float], df: list[float]
) -> float:
    """Compute the tail probability of a weighted sum of chi-squared variables.

    An estimated scale adds one more variable, with a negative weight.
    """
    if not math.isfinite(statistic):
        return math.nan
    if fit.scale_is_estimated:
        residual_df = max(1, round(fit.residual_df))
        weights, df, statistic = [*weights, -statistic / residual_df], [*df, residual_df], 0.0
    return compute_upper_tail(np.array(weights, dtype=float), np.array(df, dtype=float), statistic)


def compute_wald_test(fit: PenalizedFit, columns: Ints) -> TermTest:
    """Test that the parametric coefficients at `columns` are all zero."""
    eigenvalues, eigenvectors = np.linalg.eigh(fit.covariance[np.ix_(columns, columns)])
    is_positive = eigenvalues > _EPS**0.5 * eigenvalues[-1]
    if not is_positive.any():
        return TermTest(1, math.nan, math.nan)
    projections, rank = fit.coef[columns] @ eigenvectors[:, is_positive], int(is_positive.sum())
    statistic = float(np.sum(projections**2 / eigenvalues[is_positive]))
    return TermTest(rank, statistic, _compute_integer_df_p_value(fit, statistic, rank))


def compute_smooth_test(fit: PenalizedFit, smooth_index: int) -> TermTest:
    """Test that a smooth is zero, by a Wald test with a covariance of fractional rank."""
    columns = fit.design.smooth_slices[smooth_index]
    if not fit.design.smooths[smooth_index].basis.null_space_dimension:
        return _compute_variance_component_test(fit, smooth_index)
    r_factor = np.triu(lapack.dgeqrf(fit.r_factor[:, columns])[0][: columns.stop - columns.start])
    root = r_factor @ fit.inverse_root[columns]
    eigenvalues, eigenvectors, _ = lapack.dsyevd(fit.scale * (root @ root.T))
    numerical_rank = int(np.count_nonzero(eigenvalues > eigenvalues[-1] * _EPS**0.9))
    if not numerical_rank:
        return TermTest(math.nan, math.nan, math.nan)
    rank = min(float(fit.reference_df[columns].sum()), numerical_rank)
    integer_rank, fraction = int(rank), rank % 1
    leading = slice(-1, -max(math.ceil(rank), 1) - 1, -1)
    eigenvectors, variances = eigenvectors[:, leading], eigenvalues[leading]
    signs = np.where(eigenvectors[0] < 0, -1, 1)
    projections = (r_factor @ fit.coef[columns]) @ eigenvectors * signs
    if not (integer_rank and fraction):
        statistic = float(projections**2 @ (1 / variances))
        p_value = _compute_integer_df_p_value(fit, statistic, max(integer_rank, 1))
        return TermTest(rank, statistic, p_value)
    fractional_terms = _compute_fractional_terms(projections[-2:], variances[-2:], fraction)
    statistics = np.sum(projections[:-2] ** 2 / variances[:-2]) + fractional_terms
    larger_weight = (1 + fraction + math.sqrt(1 - fraction**2)) / 2
    weights, df = [1.0, larger_weight, 1 + fraction - larger_weight], [integer_rank - 1.0, 1.0, 1.0]
    p_values = [_compute_mixture_p_value(fit, float(value), weights, df) for value in statistics]
    return TermTest(rank, float(statistics[0]), sum(p_values) / 2)


def _compute_fractional_terms(projections: Floats, variances: Floats, fraction: float) -> Floats:
    """Compute the last two eigenvectors' term of the statistic, for each relative sign."""
    first, second = (projections / np.sqrt(variances)).tolist()
    cross = 2 * math.sqrt(fraction * (1 - fraction) / 2) * first * second
    return first**2 + fraction * second**2 + np.array([cross, -cross])


def _compute_variance_component_test(fit: PenalizedFit, smooth_index: int) -> TermTest:
    """Test for zero variance by the likelihood ratio, with other random effects marginalized."""
    columns = fit.design.smooth_slices[smooth_index]
    is_tested, is_random = np.zeros((2, len(fit.coef)), dtype=bool)
    for smooth, other_columns in zip(fit.design.smooths, fit.design.smooth_slices, strict=True):
        is_random[other_columns] = smooth.is_random_effect and other_columns != columns
    is_tested[columns] = True
    noise = fit.r_factor[:, is_random] / np.linalg.norm(fit.penalty_root[:, is_random], axis=0)
    r_factor = np.linalg.cholesky(np.eye(len(noise)) + noise @ noise.T).T @ fit.r_factor
    order = np.append(np.flatnonzero(~is_tested & ~is_random), np.flatnonzero(is_tested))
    augmented = np.vstack([fit.penalty_root, r_factor])[:, order]
    precision_root = np.linalg.qr(augmented, "r")[-is_tested.sum() :, -is_tested.sum() :]
    statistic = float(np.sum((precision_root @ fit.coef[columns]) ** 2)) / fit.scale
    root = precision_root @ fit.inverse_root[columns] @ (r_factor @ fit.inverse_root).T
    weights = np.linalg.svd(root, compute_uv=False) ** 2
    df = int(np.count_nonzero(weights > weights[0] * _EPS**0.8))
    if not df:
        return TermTest(0, statistic, 1.0)
    p_value = _compute_mixture_p_value(
        fit, statistic / weights[0], list(weights / weights[0]), [1.0] * len(weights)
    )
    return TermTest(df, statistic, p_value)
