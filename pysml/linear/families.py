"""Exponential families and their link functions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats
from ..io.storable import Storable

_ElementwiseFunction = Callable[[Floats], Floats]
_EPSILON = float(np.finfo(float).eps)


class Link(NamedTuple):
    """A link function eta(mu), its inverse mu(eta), and the derivative dmu/deta.

    If `requires_positive_eta`, a fit must keep eta above 0. A prediction may have any eta.
    """

    link: _ElementwiseFunction
    inverse_link: _ElementwiseFunction
    mean_derivative: _ElementwiseFunction
    requires_positive_eta: bool = False

    def compute_fitted_means(self, eta: Floats) -> Floats:
        """Apply the inverse link, with NaN where a fit must not have that `eta`."""
        mu = self.inverse_link(eta)
        return np.where(eta > 0, mu, np.nan) if self.requires_positive_eta else mu


def _clip_to_unit_interval(function: _ElementwiseFunction) -> _ElementwiseFunction:
    return lambda eta: np.clip(function(eta), _EPSILON, 1 - _EPSILON)


def _clip_to_positive(function: _ElementwiseFunction) -> _ElementwiseFunction:
    return lambda eta: np.maximum(function(eta), _EPSILON)


def _saturate_logits(eta: Floats) -> Floats:
    """Replace values of `eta` outside [-30, 30] by infinities, as R effectively does."""
    is_extreme = np.abs(eta) > 30
    return np.where(is_extreme, np.copysign(np.inf, eta), eta) if is_extreme.any() else eta


def _compute_logistic(eta: Floats) -> Floats:
    odds = np.exp(np.minimum(_saturate_logits(eta), 700))
    return odds / (1 + odds)


def _compute_logistic_derivative(eta: Floats) -> Floats:
    odds = np.exp(-np.abs(_saturate_logits(eta)))
    return odds / (1 + odds) ** 2


LINKS = {
    "identity": Link(np.array, np.array, np.ones_like),
    "log": Link(np.log, _clip_to_positive(np.exp), _clip_to_positive(np.exp)),
    "sqrt": Link(np.sqrt, np.square, lambda eta: 2 * eta, requires_positive_eta=True),
    "inverse": Link(np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2),
    "logit": Link(
        special.logit,
        _clip_to_unit_interval(_compute_logistic),
        _clip_to_positive(_compute_logistic_derivative),
    ),
    "probit": Link(
        special.ndtri,
        _clip_to_unit_interval(special.ndtr),
        _clip_to_positive(lambda eta: np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi)),
    ),
    "cloglog": Link(
        lambda mu: np.log(-np.log1p(-mu)),
        _clip_to_unit_interval(lambda eta: -np.expm1(-np.exp(eta))),
        _clip_to_positive(lambda eta: np.exp(eta - np.exp(eta))),
    ),
}
# The first link of each family is its canonical link and its default.
LINKS_BY_FAMILY = {
    "gaussian": ("identity", "log", "inverse"),
    "binomial": ("logit", "probit", "cloglog", "log"),
    "poisson": ("log", "sqrt", "identity"),
    "Gamma": ("inverse", "log", "identity"),
}


def _compute_relative_entropy(y: Floats, mu: Floats) -> Floats:
    """Compute y log(y / mu), which is 0 at y = 0."""
    return y * np.log((y + (y == 0)) / mu)


@dataclass(frozen=True)
class Family(Storable):
    """An exponential family with its link function.

    Attributes
    ----------
    family : {"gaussian", "binomial", "poisson", "Gamma"}
        The distribution of the response.
    link : str
        The name of the link function.
    """

    family: str
    link: str

    @classmethod
    def from_name(cls, family: str, link: str | None = None) -> "Family":
        """Create a family from names, which may be abbreviated.

        Parameters
        ----------
        family : {"gaussian", "binomial", "poisson", "Gamma"}
            The distribution of the response.
        link : str, optional
            The link function, by default the canonical one.

        Returns
        -------
        Family
            The family with that link.
        """
        name = input_validation.match_option("family", family, list(LINKS_BY_FAMILY))
        links = LINKS_BY_FAMILY[name]
        return cls(name, input_validation.match_option(f"{name} link", link or links[0], links))

    @property
    def has_dispersion(self) -> bool:
        """Whether the dispersion is estimated rather than fixed at 1."""
        return self.family in ("gaussian", "Gamma")

    @property
    def is_canonical(self) -> bool:
        """Whether `link` is the family's canonical link."""
        return self.link == LINKS_BY_FAMILY[self.family][0]

    @property
    def impossible_means(self) -> str:
        """The error message for fitted means outside the family's domain."""
        return (
            f"The {self.link} link gives means that {self.family} does not allow. Try another link."
        )

    def format_separation_message(self, term: str) -> str:
        """Format the warning for fitted probabilities of 0 or 1.

        Parameters
        ----------
        term : str
            The label of the term that contributes most to the separation.

        Returns
        -------
        str
            The warning message.
        """
        return (
            "Fitted probabilities of 0 or 1 occurred: the classes may be separated, "
            f"most of all by {term}."
        )

    def is_valid_mean(self, mu: Floats) -> bool:
        """Test whether the means lie in the family's domain.

        Parameters
        ----------
        mu : ndarray of shape (n,)
            The means.

        Returns
        -------
        bool
            Whether every mean is valid.
        """
        if self.family == "gaussian":
            return True
        return bool(mu.min() > 0 and (self.family != "binomial" or mu.max() < 1))

    def has_boundary_probabilities(self, mu: Floats) -> bool:
        """Test for fitted probabilities that are numerically 0 or 1.

        Parameters
        ----------
        mu : ndarray of shape (n,)
            The means.

        Returns
        -------
        bool
            Whether the family is binomial and any mean is within 10 machine epsilons of 0 or 1.
        """
        return self.family == "binomial" and bool((np.minimum(mu, 1 - mu) < 10 * _EPSILON).any())

    def compute_variance(self, mu: Floats) -> Floats:
        """Evaluate the variance function.

        Parameters
        ----------
        mu : ndarray of shape (n,)
            The means.

        Returns
        -------
        ndarray of shape (n,)
            The variance of the response at unit weight and unit dispersion.
        """
        if self.family == "binomial":
            return mu * (1 - mu)
        return mu ** {"gaussian": 0, "poisson": 1, "Gamma": 2}[self.family]

    def compute_unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        """Compute each row's deviance at unit weight.

        Parameters
        ----------
        y : ndarray of shape (n,)
            The response. For the binomial family, it is a proportion.
        mu : ndarray of shape (n,)
            The means.

        Returns
        -------
        ndarray of shape (n,)
            The deviances, which are NaN where `mu` is invalid.
        """
        if self.family == "binomial":
            # A 0/1 response needs only one logarithm.
            if not (y * (1 - y)).any() and self.is_valid_mean(mu):
                return 2 * np.log(1 / np.abs(1 - y - mu))
            return 2 * (_compute_relative_entropy(y, mu) + _compute_relative_entropy(1 - y, 1 - mu))
        if self.family == "poisson":
            return 2 * (_compute_relative_entropy(y, mu) - y + mu)
        return (y - mu) ** 2 if self.family == "gaussian" else 2 * (y / mu - 1 - np.log(y / mu))

    def compute_initial_mean(self, y: Floats, weights: Floats) -> Floats:
        """Validate the response, and compute R's initial means for IRLS.

        Parameters
        ----------
        y : ndarray of shape (n,)
            The response. For the binomial family, it is a proportion.
        weights : ndarray of shape (n,)
            The prior weights.

        Returns
        -------
        ndarray of shape (n,)
            The initial means.
        """
        is_valid, requirement = {
            "binomial": ((y >= 0) & (y <= 1), "from 0 to 1"),
            "poisson": (y >= 0, "that is not negative"),
        }.get(
            self.family,
            ((y > 0) | ((self.family, self.link) == ("gaussian", "identity")), "above 0"),
        )
        if not is_valid.all():
            raise InputError(
                f"{self.family} with the {self.link} link needs a response {requirement}, "
                f"but it has {y[~is_valid][0]:g}."
            )
        if self.family == "binomial":
            return (weights * y + 0.5) / (weights + 1)
        return y + 0.1 if self.family == "poisson" else y

    def compute_log_likelihood(
        self,
        y: Floats,
        mu: Floats,
        weights: Floats,
        trials: Floats,
        dispersion: float | None = None,
    ) -> float:
        """Compute the log-likelihood.

        Parameters
        ----------
        y : ndarray of shape (n,)
            The response. For the binomial family, it is a proportion.
        mu : ndarray of shape (n,)
            The means.
        weights : ndarray of shape (n,)
            The prior weights, which must be positive.
        trials : ndarray of shape (n,)
            The numbers of trials. Only the binomial family uses them.
        dispersion : float, optional
            The Gaussian or Gamma dispersion. By default it is estimated from the deviance.

        Returns
        -------
        float
            The sum over the rows.
        """
        if self.family == "poisson":
            return float(weights @ (special.xlogy(y, mu) - mu - special.gammaln(y + 1)))
        if self.family == "binomial":
            successes, trial_counts = np.rint(trials * y), np.rint(trials)
            failures = trial_counts - successes
            log_combinations = (
                0.0
                if (trial_counts == 1).all()
                else -np.log1p(trial_counts) - special.betaln(successes + 1, failures + 1)
            )
            log_probabilities = (
                log_combinations + special.xlogy(successes, mu) + special.xlog1py(failures, -mu)
            )
            return float(weights / trials @ log_probabilities)
        deviance, n = weights @ self.compute_unit_deviances(y, mu), len(y)
        if self.family == "gaussian":
            variance, scaled_deviance = (
                (dispersion, deviance / dispersion) if dispersion else (deviance / n, n)
            )
            log_normalizer = np.log(weights).sum() - n * np.log(2 * np.pi * variance)
            return float(log_normalizer - scaled_deviance) / 2
        shape = 1 / dispersion if dispersion else weights.sum() / deviance
        ratio = shape * y / mu
        return float(weights @ (shape * np.log(ratio) - ratio - np.log(y) - special.gammaln(shape)))
