"""The weights of penalized IRLS, and their derivatives with respect to the linear predictor."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..._core.types import Floats
from ...linear.families import LINKS, Family
from ...linear.irls import Observations
from .families import get_family_type

# Beyond this, mu and its derivative are clipped, so a growing ratio would give a spurious weight.
_MAX_CLOGLOG = float(np.log(-np.log(np.finfo(float).eps)))
# By link, the second to fourth derivatives of mu with respect to eta, each divided by the first.
_MEAN_DERIVATIVE_RATIOS: dict[str, Callable[[Floats, Floats], tuple[Any, Any, Any]]] = {
    "identity": lambda eta, mu: (0.0, 0.0, 0.0),
    "log": lambda eta, mu: (1.0, 1.0, 1.0),
    "sqrt": lambda eta, mu: (1 / eta, 0.0, 0.0),
    "inverse": lambda eta, mu: (-2 * mu, 6 * mu**2, -24 * mu**3),
    "logit": lambda eta, mu: (
        1 - 2 * mu,
        1 - 6 * (v := mu * (1 - mu)),
        (1 - 2 * mu) * (1 - 12 * v),
    ),
    "probit": lambda eta, mu: (-eta, eta**2 - 1, eta * (3 - eta**2)),
    "cloglog": lambda eta, mu: (
        1 - (e := np.exp(np.minimum(eta, _MAX_CLOGLOG))),
        1 + e * (e - 3),
        1 - e * (7 + e * (e - 6)),
    ),
}


class WeightDerivatives(NamedTuple):
    """The first and second derivatives of the IRLS weights with respect to eta."""

    first: Floats
    second: Floats


def compute_working_weights(family: Family, weights: Floats, eta: Floats, mu: Floats) -> Floats:
    """Compute the Fisher weights of a completed fit from its prior `weights`."""
    return weights * LINKS[family.link].mean_derivative(eta) ** 2 / family.compute_variance(mu)


class IRLSWeights:
    """Each row's derivatives of half the deviance with respect to `eta`.

    `scores` is the negative first derivative. `newton` is the observed second derivative, and
    `fisher` its expectation.
    """

    def __init__(self, data: Observations, family: Family, eta: Floats, mu: Floats) -> None:
        self._data, self._family, self.eta, self.mu = data, family, eta, mu
        self._mean_derivative, self._variance = (
            LINKS[family.link].mean_derivative(eta),
            family.compute_variance(mu),
        )
        score_factors = data.weights * self._mean_derivative / self._variance
        self.fisher = score_factors * self._mean_derivative
        self.scores = score_factors * (data.y - mu)

    @cached_property
    def _mean_derivative_ratios(self) -> tuple[Any, Any, Any]:
        return _MEAN_DERIVATIVE_RATIOS[self._family.link](self.eta, self.mu)

    @cached_property
    def _score_factor_ratios(self) -> tuple[Any, Any, Any]:
        """The first three derivatives of mu' / V, each divided by mu' / V, by Leibniz's rule."""
        m2, m3, m4 = self._mean_derivative_ratios
        first, second = get_family_type(self._family).compute_variance_derivatives(self.mu)
        # v1, v2 and v3 are the derivatives of V with respect to eta, each divided by V.
        v1 = first * self._mean_derivative / self._variance
        quadratic_term = second * self._mean_derivative**2 / self._variance
        v2, v3 = v1 * m2 + quadratic_term, v1 * m3 + 3 * quadratic_term * m2
        a1 = m2 - v1
        a2 = m3 - v2 - 2 * a1 * v1
        return a1, a2, m4 - v3 - 3 * a1 * v2 - 3 * a2 * v1

    @cached_property
    def newton(self) -> Floats:
        if self._family.is_canonical:
            return self.fisher
        return self.fisher - self.scores * self._score_factor_ratios[0]

    def compute_derivatives(self, is_observed: bool) -> WeightDerivatives:
        """Differentiate `newton` if `is_observed`, and otherwise `fisher`."""
        (m2, m3, _), fisher = self._mean_derivative_ratios, self.fisher
        if self._family.is_canonical:
            return WeightDerivatives(fisher * m2, fisher * m3)
        a1, a2, a3 = self._score_factor_ratios
        if not is_observed:
            return WeightDerivatives(fisher * (m2 + a1), fisher * (m3 + 2 * m2 * a1 + a2))
        first = fisher * (m2 + 2 * a1) - self.scores * a2
        return WeightDerivatives(first, fisher * (m3 + 3 * m2 * a1 + 3 * a2) - self.scores * a3)

    def estimate_dispersion(self, residual_df: float) -> float:
        """Compute Pearson's estimate with Fletcher's (2012) correction."""
        scaled_residuals = (self._data.y - self.mu) / self._variance
        variance_derivative = get_family_type(self._family).compute_variance_derivatives(self.mu)[0]
        correction = np.mean(variance_derivative * scaled_residuals)
        pearson = self._data.weights @ (scaled_residuals * (self._data.y - self.mu))
        return float(pearson / residual_df / (1 + max(correction, -0.9)))
