"""Random variates of further distributions, which reproduce R's sequence for a given seed."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.extended_array import ExtendedArray, compute_cumulative_sums, compute_sums
from ..._core.random import beta, gamma, hypergeometric, inversion, poisson, variates
from ..._core.random.random_state import get_shared_rng, lock_rng
from ..._core.types import Array, Bools, Floats
from ..._rlang.atomic import MAX_INTEGER, Atomic
from .._common.arguments import reject_unknown_arguments
from .._common.numeric_arguments import (
    read_count,
    read_numeric_vector,
    recycle_parameters,
    resolve_gamma_scale,
    validate_prob_or_mu,
)
from ._distribution_docs import document_distribution


@document_distribution
def rt(n: Any, df: Any) -> Floats:
    """Draw from Student's t distribution."""
    (dfs,) = recycle_parameters(n, df=df)
    return _draw_valid(gamma.fill_t, dfs > 0, dfs)


@document_distribution
def rchisq(n: Any, df: Any) -> Floats:
    """Draw from a chi-squared distribution."""
    dfs, scales = recycle_parameters(n, df=df, scale=2)
    return _draw_valid(gamma.fill_gamma, _is_finite_nonnegative(dfs), dfs / 2, scales)


@document_distribution
def rf(n: Any, df1: Any, df2: Any) -> Floats:
    """Draw from an F distribution."""
    first, second = recycle_parameters(n, df1=df1, df2=df2)
    return _draw_valid(gamma.fill_f, (first > 0) & (second > 0), first, second)


@document_distribution
def rgamma(n: Any, shape: Any, rate: Any = 1, scale: Any = None) -> Floats:
    """Draw from a gamma distribution."""
    shapes, scales = recycle_parameters(n, shape=shape, scale=resolve_gamma_scale(rate, scale))
    # In R, a parameter of 0 gives 0 even if the other one is negative.
    is_valid = (np.minimum(shapes, scales) >= 0) | (np.maximum(shapes, scales) == 0)
    return _draw_valid(gamma.fill_gamma, is_valid, shapes, scales)


@document_distribution
def rbeta(n: Any, shape1: Any, shape2: Any) -> Floats:
    """Draw from a beta distribution."""
    first, second = recycle_parameters(n, shape1=shape1, shape2=shape2)
    return _draw_valid(beta.fill_beta, (first >= 0) & (second >= 0), first, second)


@document_distribution
def rlnorm(n: Any, meanlog: Any = 0, sdlog: Any = 1) -> Floats:
    """Draw from a log-normal distribution."""
    means, scales = recycle_parameters(n, meanlog=meanlog, sdlog=sdlog)
    return _draw_valid(inversion.fill_log_normal, _is_finite_nonnegative(scales), means, scales)


@document_distribution
def rweibull(n: Any, shape: Any, scale: Any = 1) -> Floats:
    """Draw from a Weibull distribution."""
    shapes, scales = recycle_parameters(n, shape=shape, scale=scale)
    is_valid = (np.isfinite(shapes) & (shapes > 0) & _is_finite_nonnegative(scales)) | (scales == 0)
    return _draw_valid(inversion.fill_weibull, is_valid, shapes, scales)


@document_distribution
def rcauchy(n: Any, location: Any = 0, scale: Any = 1) -> Floats:
    """Draw from a Cauchy distribution."""
    locations, scales = recycle_parameters(n, location=location, scale=scale)
    return _draw_valid(inversion.fill_cauchy, _is_finite_nonnegative(scales), locations, scales)


@document_distribution
def rlogis(n: Any, location: Any = 0, scale: Any = 1) -> Floats:
    """Draw from a logistic distribution."""
    locations, scales = recycle_parameters(n, location=location, scale=scale)
    return _draw_valid(inversion.fill_logistic, np.isfinite(scales), locations, scales)


@document_distribution
def rpois(n: Any, lambda_: Any) -> Array:
    """Draw from a Poisson distribution."""
    (means,) = recycle_parameters(n, lambda_=lambda_)
    return _to_counts(_draw_valid(poisson.fill_poisson, means >= 0, means))


@document_distribution
def rgeom(n: Any, prob: Any) -> Array:
    """Draw from a geometric distribution, which counts the failures before a success."""
    (probabilities,) = recycle_parameters(n, prob=prob)
    means, is_valid = _compute_failure_odds(probabilities)
    return _to_counts(_draw_valid(poisson.fill_geometric, is_valid, means))


@document_distribution
def rnbinom(n: Any, size: Any, prob: Any = None, mu: Any = None) -> Array:
    """Draw from a negative binomial distribution."""
    validate_prob_or_mu(prob, mu)
    sizes, values = recycle_parameters(n, size=size, **{"prob": prob} if mu is None else {"mu": mu})
    shapes = np.minimum(sizes, sys.float_info.max / 2)  # the Poisson limit of an infinite size
    if mu is None:
        scales, is_valid = _compute_failure_odds(values)
    else:
        with np.errstate(all="ignore"):
            scales, is_valid = values / shapes, _is_finite_nonnegative(values)
    is_valid &= shapes > 0
    counts = _draw_valid(poisson.fill_negative_binomial, is_valid, shapes, scales)
    return _to_counts(counts) if mu is None else counts  # R's type depends on the parameterization


@reject_unknown_arguments
def rhyper(nn: Any, m: Any, n: Any, k: Any) -> Array:
    """Draw from a hypergeometric distribution.

    Parameters
    ----------
    nn : int or array-like
        The number of draws. An array of several values specifies its length.
    m, n : int or array-like
        The numbers of successes and of failures in the population.
    k : int or array-like
        The size of the sample, which is taken without replacement.

    Returns
    -------
    ndarray of shape (nn,)
        The numbers of sampled successes that R draws after the same seed.
        Parameters are recycled, and invalid ones give NaN.
    """
    counts = np.rint(recycle_parameters(nn, m=m, n=n, k=k))
    counts[:, ~_is_finite_nonnegative(counts).all(axis=0)] = np.nan
    if (counts[0] + counts[1] >= MAX_INTEGER).any():
        raise InputError(f"m + n must be less than {MAX_INTEGER}.")
    is_valid = counts[2] <= counts[0] + counts[1]
    return _to_counts(_draw_valid(hypergeometric.fill_hypergeometric, is_valid, *counts))


@reject_unknown_arguments
def rmultinom(n: Any, size: Any, prob: Any) -> Any:
    """Draw from a multinomial distribution.

    Parameters
    ----------
    n : int
        The number of draws.
    size : int
        The number of trials in each draw.
    prob : array-like
        The nonnegative weight of each category.

    Returns
    -------
    ndarray or Matrix
        The counts, with one column per draw. The row names are the names of `prob`.
    """
    weights = read_numeric_vector("prob", prob)
    if not (_is_finite_nonnegative(weights.values).all() and weights.values.any()):
        raise InputError("prob must be finite and nonnegative, with at least one positive value.")
    # R subtracts each probability from their total in long double precision.
    probabilities = weights.values / np.cumsum(weights.values)[-1]
    totals = compute_cumulative_sums(np.append(0, -probabilities[:-1]), compute_sums(probabilities))
    ratios = (ExtendedArray(probabilities) / totals).to_float()
    conditionals = np.where(probabilities > 0, ratios, 0)
    conditionals = np.append(np.clip(conditionals[:-1], 0, 1), 1.0)
    counts, rng = np.empty((read_count("n", n), len(weights)), np.int64), get_shared_rng()
    with lock_rng(rng):
        variates.fill_multinomial(rng.state, read_count("size", size), conditionals, counts)
    values = counts.ravel().astype(float)
    return Atomic("integer", values, counts.shape[::-1], (weights.names, None)).to_python()


def _draw_valid(fill: Callable[..., None], is_valid: Bools, *parameters: Floats) -> Floats:
    """Draw with the kernel `fill` where `is_valid`. Other elements are NaN and use no draws."""
    rng, draws = get_shared_rng(), np.empty(np.count_nonzero(is_valid))
    with lock_rng(rng):
        fill(rng.state, *(values[is_valid] for values in parameters), draws)
    result = np.full(len(is_valid), np.nan)
    result[is_valid] = draws
    return result


def _is_finite_nonnegative(values: Floats) -> Bools:
    return np.isfinite(values) & (values >= 0)


def _compute_failure_odds(probabilities: Floats) -> tuple[Floats, Bools]:
    """Return the odds against success, and the mask of valid `probabilities`."""
    with np.errstate(all="ignore"):
        return (1 - probabilities) / probabilities, (probabilities > 0) & (probabilities <= 1)


def _to_counts(values: Floats) -> Array:
    """Convert `values` to integers, unless one is NaN or exceeds R's integer range."""
    return values.astype(np.int64) if (values <= MAX_INTEGER).all() else values
