"""The generators that `stats` shares with `base`."""

from .._common.variates import rbinom, rexp, rnorm, runif

__all__ = ["rbinom", "rexp", "rnorm", "runif"]
