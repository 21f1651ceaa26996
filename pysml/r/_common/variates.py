"""Random variates from the shared generator, which reproduces R's sequence for a given seed."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Array, Bools, Floats
from .arguments import reject_unknown_arguments
from .numeric_arguments import recycle_parameters


@reject_unknown_arguments
def runif(n: Any, min: Any = 0, max: Any = 1) -> Floats:
    """Draw from a uniform distribution.

    Parameters
    ----------
    n : int or array-like
        The number of draws. An array of several values specifies its length.
    min : float or array-like, default=0
        The lower bound, recycled to length `n`.
    max : float or array-like, default=1
        The upper bound, recycled to length `n`.

    Returns
    -------
    ndarray of shape (n,)
        The values that R draws after the same seed.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> base.set_seed(1)
    >>> stats.runif(3).round(4)
    array([0.2655, 0.3721, 0.5729])
    """
    if _is_single_draw(n, min, max) and min < max:
        return min + (float(max) - min) * get_shared_rng().draw_uniform(1)
    (lower, upper), _ = _recycle_parameters(n, min=min, max=max)
    _reject_any(lower > upper, "min must not exceed max")
    return lower + (upper - lower) * _draw_where(get_shared_rng().draw_uniform, lower < upper)


@reject_unknown_arguments
def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> Floats:
    """Draw from a normal distribution.

    Parameters
    ----------
    n : int or array-like
        The number of draws. An array of several values specifies its length.
    mean : float or array-like, default=0
        The mean, recycled to length `n`.
    sd : float or array-like, default=1
        The standard deviation, recycled to length `n`. It must not be negative.

    Returns
    -------
    ndarray of shape (n,)
        The values that R draws after the same seed.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> base.set_seed(1)
    >>> stats.rnorm(3).round(4)
    array([-0.6265,  0.1836, -0.8356])
    """
    if _is_single_draw(n, mean, sd) and sd > 0:
        return mean + sd * get_shared_rng().draw_normal(1)
    means, scales = recycle_parameters(n, mean=mean, sd=sd)
    _reject_any(scales < 0, "sd must not be negative")
    _reject_any(np.isinf(scales), "sd must be finite")
    is_random = (scales > 0) & np.isfinite(means)
    return means + scales * _draw_where(get_shared_rng().draw_normal, is_random)


@reject_unknown_arguments
def rexp(n: Any, rate: Any = 1) -> Floats:
    """Draw from an exponential distribution.

    Parameters
    ----------
    n : int or array-like
        The number of draws. An array of several values specifies its length.
    rate : float or array-like, default=1
        The reciprocal of the mean, recycled to length `n`. It must be positive.

    Returns
    -------
    ndarray of shape (n,)
        The values that R draws after the same seed.
    """
    (rates,), is_missing = _recycle_parameters(n, rate=rate)
    _reject_any(rates <= 0, "rate must be positive")
    return (1 / rates) * _draw_where(get_shared_rng().draw_exponential, ~is_missing)


@reject_unknown_arguments
def rbinom(n: Any, size: Any, prob: Any) -> Array:
    """Draw from a binomial distribution.

    Parameters
    ----------
    n : int or array-like
        The number of draws. An array of several values specifies its length.
    size : int or array-like
        The number of trials, recycled to length `n`.
    prob : float or array-like
        The probability of success in each trial, recycled to length `n`.

    Returns
    -------
    ndarray of int of shape (n,)
        The numbers of successes that R draws after the same seed. If a parameter has missing
        values, they are floats with NaN.
    """
    (trials, probabilities), is_missing = _recycle_parameters(n, size=size, prob=prob)
    trials[is_missing] = probabilities[is_missing] = 0
    is_invalid_size = (trials != np.floor(trials)) | (trials < 0) | (trials >= 2**31 - 1)
    _reject_any(is_invalid_size, "size must be an integer from 0 to 2^31 - 2")
    _reject_any((probabilities < 0) | (probabilities > 1), "prob must lie between 0 and 1")
    counts = get_shared_rng().draw_binomial(trials.astype(np.int64), probabilities)
    return np.where(is_missing, np.nan, counts) if is_missing.any() else counts


def _is_single_draw(n: Any, *parameters: Any) -> bool:
    """Return whether `n` is 1 and all `parameters` are finite numbers, as in a sampler's loop."""
    are_finite = (isinstance(value, (float, int)) and math.isfinite(value) for value in parameters)
    return type(n) is int and n == 1 and all(are_finite)


def _recycle_parameters(n: Any, **parameters: Any) -> tuple[list[Floats], Bools]:
    """Return the recycled `parameters`, and the mask of the draws for which one of them is NA."""
    recycled = recycle_parameters(n, **parameters)
    is_missing = np.zeros(len(recycled[0]), bool)
    for name, values in zip(parameters, recycled, strict=True):
        if not np.isfinite(values).all():
            _reject_any(np.isinf(values), f"{name} must be finite")
            is_missing |= np.isnan(values)
    return recycled, is_missing


def _reject_any(is_invalid: Bools, message: str) -> None:
    if is_invalid.any():
        raise InputError(f"{message}.")


def _draw_where(draw_values: Callable[[int], Floats], is_random: Bools) -> Floats:
    """Draw where `is_random`, else return 0: R draws nothing for a degenerate distribution."""
    values = np.zeros(len(is_random))
    values[is_random] = draw_values(int(np.count_nonzero(is_random)))
    return values
