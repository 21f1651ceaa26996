"""Densities and probability masses of R's distributions."""

from typing import Any

from .._common.numeric_arguments import resolve_gamma_scale
from . import _distribution_table as table
from ._distribution_docs import document_distribution
from ._distribution_evaluation import compute_density


@document_distribution
def dnorm(x: Any, mean: Any = 0, sd: Any = 1, log: bool = False) -> Any:
    """Compute the density of the normal distribution."""
    return compute_density(table.NORMAL, (x, mean, sd), log)


@document_distribution
def dt(x: Any, df: Any, *, log: bool = False) -> Any:
    """Compute the density of the t distribution."""
    return compute_density(table.STUDENT_T, (x, df), log)


@document_distribution
def dchisq(x: Any, df: Any, *, log: bool = False) -> Any:
    """Compute the density of the chi-squared distribution."""
    return compute_density(table.CHI_SQUARED, (x, df), log)


@document_distribution
def df(x: Any, df1: Any, df2: Any, *, log: bool = False) -> Any:
    """Compute the density of the F distribution."""
    return compute_density(table.FISHER_F, (x, df1, df2), log)


@document_distribution
def dbeta(x: Any, shape1: Any, shape2: Any, *, log: bool = False) -> Any:
    """Compute the density of the beta distribution."""
    return compute_density(table.BETA, (x, shape1, shape2), log)


@document_distribution
def dgamma(x: Any, shape: Any, rate: Any = 1, scale: Any = None, log: bool = False) -> Any:
    """Compute the density of the gamma distribution."""
    scale = resolve_gamma_scale(rate, scale)
    return compute_density(table.GAMMA, (x, shape, scale), log)


@document_distribution
def dexp(x: Any, rate: Any = 1, log: bool = False) -> Any:
    """Compute the density of the exponential distribution."""
    return compute_density(table.EXPONENTIAL, (x, rate), log)


@document_distribution
def dunif(x: Any, min: Any = 0, max: Any = 1, log: bool = False) -> Any:
    """Compute the density of the uniform distribution."""
    return compute_density(table.UNIFORM, (x, min, max), log)


@document_distribution
def dlogis(x: Any, location: Any = 0, scale: Any = 1, log: bool = False) -> Any:
    """Compute the density of the logistic distribution."""
    return compute_density(table.LOGISTIC, (x, location, scale), log)


@document_distribution
def dlnorm(x: Any, meanlog: Any = 0, sdlog: Any = 1, log: bool = False) -> Any:
    """Compute the density of the log-normal distribution."""
    return compute_density(table.LOG_NORMAL, (x, meanlog, sdlog), log)


@document_distribution
def dweibull(x: Any, shape: Any, scale: Any = 1, log: bool = False) -> Any:
    """Compute the density of the Weibull distribution."""
    return compute_density(table.WEIBULL, (x, shape, scale), log)


@document_distribution
def dcauchy(x: Any, location: Any = 0, scale: Any = 1, log: bool = False) -> Any:
    """Compute the density of the Cauchy distribution."""
    return compute_density(table.CAUCHY, (x, location, scale), log)


@document_distribution
def dbinom(x: Any, size: Any, prob: Any, log: bool = False) -> Any:
    """Compute the probability mass of the binomial distribution."""
    return compute_density(table.BINOMIAL, (x, size, prob), log)


@document_distribution
def dpois(x: Any, lambda_: Any, log: bool = False) -> Any:
    """Compute the probability mass of the Poisson distribution."""
    return compute_density(table.POISSON, (x, lambda_), log)


@document_distribution
def dgeom(x: Any, prob: Any, log: bool = False) -> Any:
    """Compute the probability mass of the geometric distribution."""
    return compute_density(table.GEOMETRIC, (x, prob), log)


@document_distribution
def dnbinom(x: Any, size: Any, prob: Any = None, mu: Any = None, log: bool = False) -> Any:
    """Compute the probability mass of the negative binomial distribution."""
    distribution, parameter = table.select_negative_binomial(prob, mu)
    return compute_density(distribution, (x, size, parameter), log)
