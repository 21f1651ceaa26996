"""The gaussian family, with variance function 1."""

import math

import numpy as np

from ...._core.types import Floats
from ....linear.families import Family
from .family_type import FamilyType, SaturatedLikelihood


class Gaussian(FamilyType):
    """A normal response whose variance is the scale divided by the prior weight."""

    name = "gaussian"
    least_squares_link = "identity"
    is_deviance_unit_dependent = True
    is_aic_scale_profiled = True

    def compute_variance_derivatives(self, mu: Floats) -> tuple[float, float]:
        return 0.0, 0.0

    def build_saturated_likelihood(
        self, family: Family, y: Floats, weights: Floats, trials: Floats
    ) -> SaturatedLikelihood:
        row_count = len(y)
        constant = (np.log(weights).sum() - row_count * math.log(2 * math.pi)) / 2
        return lambda log_scale: (constant - row_count * log_scale / 2, -row_count / 2, 0.0)

    def compute_quantiles(
        self, probabilities: Floats, mu: Floats, weights: Floats, scale: float
    ) -> Floats:
        from scipy import stats

        standard_deviations = np.sqrt(scale / np.where(weights > 0, weights, 1))
        return mu + standard_deviations * stats.norm.ppf(probabilities)


FAMILY_TYPE = Gaussian()
