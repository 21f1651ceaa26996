"""The Poisson family, with variance function mu."""

from ...._core.types import Floats
from .family_type import FamilyType


class Poisson(FamilyType):
    """A count whose variance equals its mean."""

    name = "poisson"

    def compute_variance_derivatives(self, mu: Floats) -> tuple[float, float]:
        return 1.0, 0.0

    def compute_quantiles(
        self, probabilities: Floats, mu: Floats, weights: Floats, scale: float
    ) -> Floats:
        from scipy import stats

        return stats.poisson.ppf(probabilities, mu)


FAMILY_TYPE = Poisson()
