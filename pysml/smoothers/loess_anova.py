"""The approximate F tests between loess fits, by Cleveland and Devlin (1988)."""

from typing import NamedTuple

import numpy as np
from scipy import special

from .._core.types import Floats


class LoessComparison(NamedTuple):
    """The test of each fit against the previous one. The first statistic and p-value are NaN."""

    residual_sums: Floats
    f_statistics: Floats
    p_values: Floats
    denominator_df: float


def compute_f_tests(
    enp: Floats, residual_scales: Floats, one_delta: Floats, two_delta: Floats
) -> LoessComparison:
    """Test consecutive fits. The fit with the largest `enp` provides the denominator."""
    largest = np.argsort(enp, kind="stable")[-1]
    residual_sums = residual_scales**2 * one_delta
    rss_change, one_delta_change, two_delta_change = np.abs(
        np.diff([residual_sums, one_delta, two_delta], prepend=np.nan)
    )
    denominator_df = one_delta[largest] ** 2 / two_delta[largest]
    with np.errstate(all="ignore"):
        f_statistics = rss_change / one_delta_change / residual_scales[largest] ** 2
        numerator_df = one_delta_change**2 / two_delta_change
        p_values = special.fdtrc(numerator_df, denominator_df, f_statistics)
    return LoessComparison(residual_sums, f_statistics, p_values, denominator_df)
