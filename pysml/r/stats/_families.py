"""The family functions, which glm shares with both gam packages."""

from .._common.regression.families import Gamma, binomial, gaussian, poisson

__all__ = ["Gamma", "binomial", "gaussian", "poisson"]
