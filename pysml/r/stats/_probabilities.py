"""Cumulative distribution functions of R's distributions."""

from typing import Any

from .._common.numeric_arguments import resolve_gamma_scale
from . import _distribution_table as table
from ._distribution_docs import document_distribution
from ._distribution_evaluation import compute_probability


@document_distribution
def pnorm(q: Any, mean: Any = 0, sd: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the normal distribution."""
    return compute_probability(table.NORMAL, (q, mean, sd), lower_tail, log_p)


@document_distribution
def pt(q: Any, df: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the t distribution."""
    return compute_probability(table.STUDENT_T, (q, df), lower_tail, log_p)


@document_distribution
def pchisq(q: Any, df: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the chi-squared distribution."""
    return compute_probability(table.CHI_SQUARED, (q, df), lower_tail, log_p)


@document_distribution
def pf(q: Any, df1: Any, df2: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the F distribution."""
    return compute_probability(table.FISHER_F, (q, df1, df2), lower_tail, log_p)


@document_distribution
def pbeta(q: Any, shape1: Any, shape2: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the beta distribution."""
    return compute_probability(table.BETA, (q, shape1, shape2), lower_tail, log_p)


@document_distribution
def pgamma(
    q: Any,
    shape: Any,
    rate: Any = 1,
    scale: Any = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """Compute the distribution function of the gamma distribution."""
    scale = resolve_gamma_scale(rate, scale)
    return compute_probability(table.GAMMA, (q, shape, scale), lower_tail, log_p)


@document_distribution
def pexp(q: Any, rate: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the exponential distribution."""
    return compute_probability(table.EXPONENTIAL, (q, rate), lower_tail, log_p)


@document_distribution
def punif(q: Any, min: Any = 0, max: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the uniform distribution."""
    return compute_probability(table.UNIFORM, (q, min, max), lower_tail, log_p)


@document_distribution
def plogis(
    q: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the distribution function of the logistic distribution."""
    return compute_probability(table.LOGISTIC, (q, location, scale), lower_tail, log_p)


@document_distribution
def plnorm(
    q: Any, meanlog: Any = 0, sdlog: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the distribution function of the log-normal distribution."""
    return compute_probability(table.LOG_NORMAL, (q, meanlog, sdlog), lower_tail, log_p)


@document_distribution
def pweibull(
    q: Any, shape: Any, scale: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the distribution function of the Weibull distribution."""
    return compute_probability(table.WEIBULL, (q, shape, scale), lower_tail, log_p)


@document_distribution
def pcauchy(
    q: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the distribution function of the Cauchy distribution."""
    return compute_probability(table.CAUCHY, (q, location, scale), lower_tail, log_p)


@document_distribution
def pbinom(q: Any, size: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the binomial distribution."""
    return compute_probability(table.BINOMIAL, (q, size, prob), lower_tail, log_p)


@document_distribution
def ppois(q: Any, lambda_: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the Poisson distribution."""
    return compute_probability(table.POISSON, (q, lambda_), lower_tail, log_p)


@document_distribution
def pgeom(q: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the distribution function of the geometric distribution."""
    return compute_probability(table.GEOMETRIC, (q, prob), lower_tail, log_p)


@document_distribution
def pnbinom(
    q: Any,
    size: Any,
    prob: Any = None,
    mu: Any = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """Compute the distribution function of the negative binomial distribution."""
    distribution, parameter = table.select_negative_binomial(prob, mu)
    return compute_probability(distribution, (q, size, parameter), lower_tail, log_p)
