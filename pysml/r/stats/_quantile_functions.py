"""Quantile functions of R's distributions."""

from typing import Any

from .._common.numeric_arguments import resolve_gamma_scale
from . import _distribution_table as table
from ._distribution_docs import document_distribution
from ._distribution_evaluation import compute_quantile


@document_distribution
def qnorm(p: Any, mean: Any = 0, sd: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the normal distribution."""
    return compute_quantile(table.NORMAL, (p, mean, sd), lower_tail, log_p)


@document_distribution
def qt(p: Any, df: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the t distribution."""
    return compute_quantile(table.STUDENT_T, (p, df), lower_tail, log_p)


@document_distribution
def qchisq(p: Any, df: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the chi-squared distribution."""
    return compute_quantile(table.CHI_SQUARED, (p, df), lower_tail, log_p)


@document_distribution
def qf(p: Any, df1: Any, df2: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the F distribution."""
    return compute_quantile(table.FISHER_F, (p, df1, df2), lower_tail, log_p)


@document_distribution
def qbeta(p: Any, shape1: Any, shape2: Any, *, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the beta distribution."""
    return compute_quantile(table.BETA, (p, shape1, shape2), lower_tail, log_p)


@document_distribution
def qgamma(
    p: Any,
    shape: Any,
    rate: Any = 1,
    scale: Any = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """Compute the quantile function of the gamma distribution."""
    scale = resolve_gamma_scale(rate, scale)
    return compute_quantile(table.GAMMA, (p, shape, scale), lower_tail, log_p)


@document_distribution
def qexp(p: Any, rate: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the exponential distribution."""
    return compute_quantile(table.EXPONENTIAL, (p, rate), lower_tail, log_p)


@document_distribution
def qunif(p: Any, min: Any = 0, max: Any = 1, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the uniform distribution."""
    return compute_quantile(table.UNIFORM, (p, min, max), lower_tail, log_p)


@document_distribution
def qlogis(
    p: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the quantile function of the logistic distribution."""
    return compute_quantile(table.LOGISTIC, (p, location, scale), lower_tail, log_p)


@document_distribution
def qlnorm(
    p: Any, meanlog: Any = 0, sdlog: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the quantile function of the log-normal distribution."""
    return compute_quantile(table.LOG_NORMAL, (p, meanlog, sdlog), lower_tail, log_p)


@document_distribution
def qweibull(
    p: Any, shape: Any, scale: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the quantile function of the Weibull distribution."""
    return compute_quantile(table.WEIBULL, (p, shape, scale), lower_tail, log_p)


@document_distribution
def qcauchy(
    p: Any, location: Any = 0, scale: Any = 1, lower_tail: bool = True, log_p: bool = False
) -> Any:
    """Compute the quantile function of the Cauchy distribution."""
    return compute_quantile(table.CAUCHY, (p, location, scale), lower_tail, log_p)


@document_distribution
def qbinom(p: Any, size: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the binomial distribution."""
    return compute_quantile(table.ROUNDED_BINOMIAL, (p, size, prob), lower_tail, log_p)


@document_distribution
def qpois(p: Any, lambda_: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the Poisson distribution."""
    return compute_quantile(table.POISSON, (p, lambda_), lower_tail, log_p)


@document_distribution
def qgeom(p: Any, prob: Any, lower_tail: bool = True, log_p: bool = False) -> Any:
    """Compute the quantile function of the geometric distribution."""
    return compute_quantile(table.GEOMETRIC, (p, prob), lower_tail, log_p)


@document_distribution
def qnbinom(
    p: Any,
    size: Any,
    prob: Any = None,
    mu: Any = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Any:
    """Compute the quantile function of the negative binomial distribution."""
    distribution, parameter = table.select_negative_binomial(prob, mu)
    return compute_quantile(distribution, (p, size, parameter), lower_tail, log_p)
