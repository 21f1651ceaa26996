"""The Gamma family, with variance function mu^2."""

import math

import numpy as np
from scipy import special

from ...._core.types import Floats
from ....linear.families import Family
from .family_type import FamilyType, SaturatedLikelihood


class Gamma(FamilyType):
    """A positive response whose scale is its squared coefficient of variation."""

    name = "Gamma"
    is_bam_aic_different = True

    def compute_variance_derivatives(self, mu: Floats) -> tuple[Floats, float]:
        return 2 * mu, 2.0

    def build_saturated_likelihood(
        self, family: Family, y: Floats, weights: Floats, trials: Floats
    ) -> SaturatedLikelihood:
        constant = -np.log(y).sum()
        # The special functions are evaluated once per distinct weight, not once per row.
        distinct_weights, counts = np.unique(weights, return_counts=True)

        def evaluate_likelihood(log_scale: float) -> tuple[float, float, float]:
            shape = distinct_weights * math.exp(-log_scale)
            first = shape * (special.digamma(shape) - np.log(shape))
            second = shape - first - shape**2 * special.polygamma(1, shape)
            value = shape * (np.log(shape) - 1) - special.gammaln(shape)
            return constant + counts @ value, counts @ first, counts @ second

        return evaluate_likelihood

    def compute_quantiles(
        self, probabilities: Floats, mu: Floats, weights: Floats, scale: float
    ) -> Floats:
        from scipy import stats

        return stats.gamma.ppf(probabilities, 1 / scale, scale=mu * scale)


FAMILY_TYPE = Gamma()
