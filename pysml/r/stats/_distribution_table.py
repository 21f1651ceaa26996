"""R's distributions as reparameterizations of scipy's, with their degenerate cases."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._common.numeric_arguments import validate_prob_or_mu


class Distribution(NamedTuple):
    """The definition of a distribution. Each function takes R's parameters as arrays.

    Attributes
    ----------
    scipy_name : str
        The name in `scipy.stats`.
    convert_parameters : callable
        Returns scipy's positional arguments: the shapes, the location and the scale.
    is_valid : callable
        Returns the mask of the parameters for which R's result is not NaN.
    find_point_mass : callable, optional
        Returns the only value of a degenerate distribution, and NaN for any other.
    is_discrete : bool
        Whether the values are nonnegative integers.
    allows_infinity : bool
        Whether scipy's results for infinite parameters equal R's.
    find_bounds : callable, optional
        Returns the quantiles 0 and 1, if R returns them even for invalid or degenerate parameters.
    """

    scipy_name: str
    convert_parameters: Callable[..., tuple[Any, ...]]
    is_valid: Callable[..., Any]
    find_point_mass: Callable[..., Any] | None = None
    is_discrete: bool = False
    allows_infinity: bool = False
    find_bounds: Callable[..., tuple[Any, Any]] | None = None


def is_near_integer(values: Any) -> Any:
    """Return the mask of the `values` that R accepts as counts."""
    return np.abs(values - np.rint(values)) <= 1e-9 * np.maximum(1, np.abs(values))


def _select_where(condition: Any, value: Any) -> Any:
    return np.where(condition, value, np.nan)


def _keep_parameters(*parameters: Any) -> tuple[Any, ...]:
    return parameters


def _get_real_bounds(*_: Any) -> tuple[float, float]:
    return -np.inf, np.inf


def _get_positive_bounds(*_: Any) -> tuple[float, float]:
    return 0, np.inf


def _are_positive(first: Any, second: Any) -> Any:
    return (first > 0) & (second > 0)


NORMAL = Distribution(
    "norm",
    _keep_parameters,
    lambda _, sd: sd >= 0,
    lambda mean, sd: _select_where(sd == 0, mean),
    find_bounds=_get_real_bounds,
)
LOG_NORMAL = Distribution(
    "lognorm",
    lambda mean, sd: (sd, 0, np.exp(mean)),
    lambda _, sd: sd >= 0,
    lambda mean, sd: _select_where(sd == 0, np.exp(mean)),
    find_bounds=_get_positive_bounds,
)
STUDENT_T = Distribution(
    "t", _keep_parameters, lambda df: df > 0, allows_infinity=True, find_bounds=_get_real_bounds
)
CHI_SQUARED = Distribution(
    "chi2",
    _keep_parameters,
    lambda df: df >= 0,
    lambda df: _select_where(df == 0, 0),
    find_bounds=_get_positive_bounds,
)
FISHER_F = Distribution("f", _keep_parameters, _are_positive)
BETA = Distribution("beta", _keep_parameters, lambda first, second: (first >= 0) & (second >= 0))
GAMMA = Distribution(
    "gamma",
    lambda shape, scale: (shape, 0, scale),
    lambda shape, scale: (shape >= 0) & (scale > 0),
    lambda shape, _: _select_where(shape == 0, 0),
    find_bounds=_get_positive_bounds,
)
EXPONENTIAL = Distribution("expon", lambda rate: (0, 1 / rate), lambda rate: rate >= 0)
UNIFORM = Distribution(
    "uniform",
    lambda lower, upper: (lower, upper - lower),
    lambda lower, upper: lower <= upper,
    lambda lower, upper: _select_where(lower == upper, lower),
)
LOGISTIC = Distribution(
    "logistic", _keep_parameters, lambda _, scale: scale >= 0, find_bounds=_get_real_bounds
)
CAUCHY = Distribution("cauchy", _keep_parameters, lambda _, scale: scale >= 0)
WEIBULL = Distribution("weibull_min", lambda shape, scale: (shape, 0, scale), _are_positive)
BINOMIAL = Distribution(
    "binom",
    lambda size, prob: (np.rint(size), prob),
    lambda size, prob: (size >= 0) & is_near_integer(size) & (prob >= 0) & (prob <= 1),
    lambda size, prob: _select_where((size == 0) | (prob == 0) | (prob == 1), size * prob),
    is_discrete=True,
)
# Only R's quantile function rounds a fractional size.
ROUNDED_BINOMIAL = BINOMIAL._replace(
    is_valid=lambda size, prob: BINOMIAL.is_valid(np.rint(size), prob),
    find_point_mass=lambda size, prob: _select_where(
        (np.rint(size) == 0) | (prob == 0) | (prob == 1), np.rint(size) * prob
    ),
    find_bounds=lambda size, prob: tuple(
        _select_where(BINOMIAL.is_valid(np.rint(size), prob), bound) for bound in (0, np.rint(size))
    ),
)
POISSON = Distribution(
    "poisson",
    _keep_parameters,
    lambda mean: mean >= 0,
    lambda mean: _select_where(mean == 0, 0),
    is_discrete=True,
)
GEOMETRIC = Distribution(
    "geom",
    lambda prob: (prob, -1),
    lambda prob: (prob > 0) & (prob <= 1),
    lambda prob: _select_where(prob == 1, 0),
    is_discrete=True,
)
_NEGATIVE_BINOMIAL = Distribution(
    "nbinom",
    _keep_parameters,
    lambda size, prob: (size >= 0) & (prob > 0) & (prob <= 1),
    lambda size, prob: _select_where((size == 0) | (prob == 1), 0),
    is_discrete=True,
)
_NEGATIVE_BINOMIAL_BY_MEAN = Distribution(
    "nbinom",
    lambda size, mean: (size, size / (size + mean)),
    lambda size, mean: (size >= 0) & (mean >= 0),
    lambda size, mean: _select_where((size == 0) | (mean == 0), 0),
    is_discrete=True,
)


def select_negative_binomial(prob: Any, mu: Any) -> tuple[Distribution, Any]:
    """Return the parameterization by `prob` or by `mu`, whichever is given, and its value."""
    validate_prob_or_mu(prob, mu)
    return (_NEGATIVE_BINOMIAL, prob) if mu is None else (_NEGATIVE_BINOMIAL_BY_MEAN, mu)
