"""The binomial family, with variance function mu (1 - mu)."""

import numpy as np

from ...._core.types import Floats
from .family_type import FamilyType


class Binomial(FamilyType):
    """A proportion of successes, whose prior weight is the number of trials."""

    name = "binomial"

    def compute_variance_derivatives(self, mu: Floats) -> tuple[Floats, float]:
        return 1 - 2 * mu, -2.0

    def compute_quantiles(
        self, probabilities: Floats, mu: Floats, weights: Floats, scale: float
    ) -> Floats:
        from scipy import stats

        trials = np.maximum(np.rint(weights), 1)
        return stats.binom.ppf(probabilities, trials, mu) / trials


FAMILY_TYPE = Binomial()
