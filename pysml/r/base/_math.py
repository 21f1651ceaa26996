"""Elementwise elementary functions, which keep names and dimensions."""

import builtins
from typing import Any

import numpy as np

from ..._core.types import Floats
from ._elementwise import apply_c_function, evaluate_c_function, map_binary, map_unary


def abs(x: Any) -> Any:
    """Compute the absolute value.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    scalar, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`. Integers remain integers.
    """
    if type(x) in (float, int, np.float64):
        return np.float64(builtins.abs(x))
    if isinstance(x, np.int64):
        return np.abs(x)
    return map_unary(x, np.abs, keeps_integers=True)


def sign(x: Any) -> Any:
    """Compute the sign as -1, 0 or 1.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return np.sign(x) if isinstance(x, float) else map_unary(x, np.sign)


def sqrt(x: Any) -> Any:
    """Compute the square root.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("sqrt", x)


def floor(x: Any) -> Any:
    """Compute the largest whole number that is not greater.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return np.floor(x) if isinstance(x, float) else map_unary(x, np.floor)


def ceiling(x: Any) -> Any:
    """Compute the smallest whole number that is not less.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return np.ceil(x) if isinstance(x, float) else map_unary(x, np.ceil)


def trunc(x: Any) -> Any:
    """Compute the nearest whole number toward 0.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return np.trunc(x) if isinstance(x, float) else map_unary(x, np.trunc)


def exp(x: Any) -> Any:
    """Compute the exponential function.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("exp", x)


def expm1(x: Any) -> Any:
    """Compute `exp(x) - 1`, accurately for small `x`.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("expm1", x)


def log2(x: Any) -> Any:
    """Compute the logarithm to base 2.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("log2", x)


def log10(x: Any) -> Any:
    """Compute the logarithm to base 10.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("log10", x)


def log1p(x: Any) -> Any:
    """Compute `log(1 + x)`, accurately for small `x`.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("log1p", x)


def log(x: Any, base: Any = None) -> Any:
    """Compute the logarithm.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.
    base : float or array-like, optional
        The base. The default is e.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    if base is None:
        return apply_c_function("log", x)
    return map_binary(x, base, _compute_logarithm)


def _compute_logarithm(values: Floats, bases: Floats) -> Floats:
    results = evaluate_c_function("log", values) / evaluate_c_function("log", bases)
    for base in (2, 10):
        results[bases == base] = evaluate_c_function(f"log{base}", values[bases == base])
    return results
