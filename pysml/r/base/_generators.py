"""The generators of `stats` that R scripts use most, which `base` exports too."""

from .._common.variates import rbinom, rexp, rnorm, runif

__all__ = ["rbinom", "rexp", "rnorm", "runif"]
