"""Approximate score tests of the nonlinear components of an additive model."""

import numpy as np
from scipy import special

from .._core.types import Floats


def compute_score_tests(
    scaled_scores: Floats, df: Floats, residual_df: float | None
) -> tuple[Floats, Floats]:
    """Return the test statistics and the p-values, which are NaN where `df` is not positive.

    `scaled_scores` are the score statistics divided by the dispersion. The tests are F tests with
    `residual_df`, or chi-square tests if it is None because the dispersion is known.
    """
    df, clipped_scores = np.where(df > 0, df, np.nan), np.maximum(scaled_scores, 0)
    if residual_df is None:
        return scaled_scores, special.chdtrc(df, clipped_scores)
    return scaled_scores / df, special.fdtrc(df, residual_df, clipped_scores / df)
