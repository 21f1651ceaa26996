"""The gamma and beta functions, and binomial coefficients."""

import math
from typing import Any

import numpy as np

from ..._core.types import Floats
from ._elementwise import map_binary, map_unary

_MAX_PRODUCT_LENGTH = 30
_MAX_GAMMA_ARGUMENT = 171
_MIN_STIRLING_ARGUMENT = 10
_STIRLING_COEFFICIENTS = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def gamma(x: Any) -> Any:
    """Compute the gamma function, which is NaN at 0 and at negative integers.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return map_unary(x, _compute_gamma)


def lgamma(x: Any) -> Any:
    """Compute the logarithm of the absolute value of the gamma function.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    from scipy import special

    return map_unary(x, lambda values: np.where(np.isinf(values), np.inf, special.gammaln(values)))


def digamma(x: Any) -> Any:
    """Compute the derivative of `lgamma`.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    from scipy import special

    return map_unary(x, lambda values: np.where(values == 0, np.nan, special.digamma(values)))


def factorial(x: Any) -> Any:
    """Compute the factorial as `gamma(x + 1)`.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return map_unary(np.zeros(0) if x is None else x, lambda values: _compute_gamma(values + 1))


def beta(a: Any, b: Any) -> Any:
    """Compute the beta function.

    Parameters
    ----------
    a, b : scalar or array-like
        Non-negative numbers, which are recycled.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of the longer argument.
    """
    return map_binary(a, b, _compute_beta)


def lbeta(a: Any, b: Any) -> Any:
    """Compute the logarithm of the beta function.

    Parameters
    ----------
    a, b : scalar or array-like
        Non-negative numbers, which are recycled.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of the longer argument.
    """
    return map_binary(a, b, _compute_log_beta)


def choose(n: Any, k: Any) -> Any:
    """Compute binomial coefficients.

    Parameters
    ----------
    n : scalar or array-like
        Any real numbers.
    k : scalar or array-like
        The numbers of chosen elements, which are rounded to integers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of the longer argument.
    """
    return map_binary(n, k, np.vectorize(_compute_binomial, [float]))


def lchoose(n: Any, k: Any) -> Any:
    """Compute the logarithms of the absolute values of binomial coefficients.

    Parameters
    ----------
    n : scalar or array-like
        Any real numbers.
    k : scalar or array-like
        The numbers of chosen elements, which are rounded to integers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of the longer argument.
    """
    return map_binary(n, k, np.vectorize(_compute_log_binomial, [float]))


def _compute_gamma(values: Floats) -> Floats:
    from scipy import special

    is_pole = (values <= 0) & (values == np.floor(values))
    return np.where(is_pole, np.nan, special.gamma(values))


def _set_beta_limits(a: Any, b: Any, values: Any, value_at_infinity: float) -> Floats:
    smaller, larger = np.minimum(a, b), np.maximum(a, b)
    conditions = [~(smaller >= 0), smaller == 0, np.isinf(larger)]
    return np.select(conditions, [np.nan, np.inf, value_at_infinity], values)


def _compute_log_beta(a: Any, b: Any) -> Floats:
    from scipy import special

    # For a large argument, the difference of log-gamma values cancels. Stirling's series avoids it.
    p, q = np.minimum(a, b), np.maximum(a, b)
    share = p / (p + q)
    common = (
        _compute_stirling_error(q) - _compute_stirling_error(p + q) + (q - 0.5) * np.log1p(-share)
    )
    one_large = special.gammaln(p) + p - p * np.log(p + q)
    both_large = p * np.log(share) + 0.5 * np.log(2 * np.pi / p) + _compute_stirling_error(p)
    values = common + np.where(p < _MIN_STIRLING_ARGUMENT, one_large, both_large)
    values = np.where(q < _MIN_STIRLING_ARGUMENT, special.betaln(a, b), values)
    return _set_beta_limits(a, b, values, -np.inf)


def _compute_stirling_error(x: Any) -> Any:
    """Return `lgamma(x)` minus Stirling's approximation, for `x` of at least 10."""
    return np.polyval(_STIRLING_COEFFICIENTS, 1 / (x * x)) / x


def _compute_beta(a: Floats, b: Floats) -> Floats:
    from scipy import special

    values = np.where(
        a + b < _MAX_GAMMA_ARGUMENT, special.beta(a, b), np.exp(_compute_log_beta(a, b))
    )
    return _set_beta_limits(a, b, values, 0.0)


def _compute_binomial(n: float, k: float) -> float:
    from scipy import special

    if math.isnan(n) or not math.isfinite(k):
        return math.nan
    n, count = float(n), round(k)
    if count <= 0:
        return float(count == 0)
    if n < 0 and n.is_integer():
        return (-1) ** count * _compute_binomial(count - n - 1, count)
    if n.is_integer():
        if count > n:
            return 0.0
        count = min(count, int(n) - count)
    if _MAX_PRODUCT_LENGTH <= count < n < math.inf:
        product = float(np.exp(_compute_log_binomial(n, count)))
    elif count >= _MAX_PRODUCT_LENGTH:
        product = float(special.binom(n, count))
    else:
        product = math.prod((n - index) / (index + 1) for index in range(count))
    return float(np.rint(product)) if n.is_integer() else product


def _compute_log_binomial(n: float, k: float) -> float:
    if math.isnan(n) or not math.isfinite(k):
        return math.nan
    count = round(k)
    if count >= 2 and math.isinf(n):
        return math.nan
    if count < 2 or not count < n < math.inf:
        return float(np.log(abs(_compute_binomial(n, count))))
    return float(-math.log1p(n) - _compute_log_beta(n - count + 1, count + 1))
