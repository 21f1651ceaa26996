"""The `family` argument of `glm` and both `gam` functions."""

from typing import Any

from ...._core.dataframes import is_frame
from ....linear.families import Family


def gaussian(link: str = "identity") -> Family:
    """Create the Gaussian family, for a continuous response with constant variance.

    Parameters
    ----------
    link : {"identity", "log", "inverse"}, default="identity"
        The function that maps the mean to the linear predictor. "log" and "inverse" require a
        positive response.

    Returns
    -------
    Family
        The value for the `family` argument of `glm` or `gam`.
    """
    return Family.from_name("gaussian", link)


def binomial(link: str = "logit") -> Family:
    """Create the binomial family, for a binary response or a proportion of successes.

    Parameters
    ----------
    link : {"logit", "probit", "cloglog", "log"}, default="logit"
        The function that maps the probability of success to the linear predictor.

    Returns
    -------
    Family
        The value for the `family` argument of `glm` or `gam`.
    """
    return Family.from_name("binomial", link)


def poisson(link: str = "log") -> Family:
    """Create the Poisson family, for counts whose variance equals their mean.

    Parameters
    ----------
    link : {"log", "sqrt", "identity"}, default="log"
        The function that maps the mean to the linear predictor.

    Returns
    -------
    Family
        The value for the `family` argument of `glm` or `gam`.
    """
    return Family.from_name("poisson", link)


def Gamma(link: str = "inverse") -> Family:
    """Create the gamma family, for a positive response with a constant coefficient of variation.

    Parameters
    ----------
    link : {"inverse", "log", "identity"}, default="inverse"
        The function that maps the mean to the linear predictor.

    Returns
    -------
    Family
        The value for the `family` argument of `glm` or `gam`.
    """
    return Family.from_name("Gamma", link)


def resolve_family(family: Any) -> Family:
    """Convert a family name, a family function or a `Family` to a `Family`."""
    family = family() if callable(family) else family
    return family if isinstance(family, Family) else Family.from_name(family)


def resolve_family_and_data(family: Any, data: Any) -> tuple[Any, Any]:
    """Return `family, data`. A data frame passed as `family` is the data of a Gaussian model."""
    return (gaussian, family) if data is None and is_frame(family) else (family, data)
