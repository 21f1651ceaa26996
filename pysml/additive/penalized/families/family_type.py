"""The interface that each entry of the family registry implements."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from ...._core.types import Floats
from ....linear.families import Family

# Maps the log scale to the saturated log likelihood and its first and second derivatives.
SaturatedLikelihood = Callable[[float], tuple[float, float, float]]


class FamilyType(ABC):
    """The derivatives, saturated likelihood and quantiles of one exponential family.

    Attributes
    ----------
    name : str
        R's name of the family.
    least_squares_link : str or None
        The link under which the fit is weighted least squares and needs no iteration.
    is_deviance_unit_dependent : bool
        Whether the deviance changes with the unit of the response.
    is_aic_scale_profiled : bool
        Whether the AIC uses the maximum likelihood estimate of an unknown scale, and not the fit's.
    is_bam_aic_different : bool
        Whether R's `bam` defines the AIC differently from `gam`, so that its stored value is used.
    """

    name: ClassVar[str]
    least_squares_link: ClassVar[str | None] = None
    is_deviance_unit_dependent: ClassVar[bool] = False
    is_aic_scale_profiled: ClassVar[bool] = False
    is_bam_aic_different: ClassVar[bool] = False

    @abstractmethod
    def compute_variance_derivatives(self, mu: Floats) -> tuple[Floats | float, Floats | float]:
        """Compute the first and second derivatives of the variance function at `mu`."""

    def build_saturated_likelihood(
        self, family: Family, y: Floats, weights: Floats, trials: Floats
    ) -> SaturatedLikelihood:
        """Build the log likelihood at mu = `y` as a function of the log scale.

        All `weights` are positive. A family with a dispersion parameter must override this.
        """
        value = family.compute_log_likelihood(y, y, weights, trials)
        return lambda log_scale: (value, 0.0, 0.0)

    @abstractmethod
    def compute_quantiles(
        self, probabilities: Floats, mu: Floats, weights: Floats, scale: float
    ) -> Floats:
        """Compute each row's quantile of the response, given its mean and prior weight."""
