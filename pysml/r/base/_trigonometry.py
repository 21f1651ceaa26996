"""Elementwise trigonometric and hyperbolic functions."""

import math
from typing import Any

import numpy as np

from ._elementwise import apply_c_function, map_binary


def sin(x: Any) -> Any:
    """Compute the sine of angles in radians.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("sin", x)


def cos(x: Any) -> Any:
    """Compute the cosine of angles in radians.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("cos", x)


def tan(x: Any) -> Any:
    """Compute the tangent of angles in radians.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("tan", x)


def asin(x: Any) -> Any:
    """Compute the inverse sine in radians.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("asin", x)


def acos(x: Any) -> Any:
    """Compute the inverse cosine in radians.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("acos", x)


def atan(x: Any) -> Any:
    """Compute the inverse tangent in radians.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("atan", x)


def sinh(x: Any) -> Any:
    """Compute the hyperbolic sine.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("sinh", x)


def cosh(x: Any) -> Any:
    """Compute the hyperbolic cosine.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("cosh", x)


def tanh(x: Any) -> Any:
    """Compute the hyperbolic tangent.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return apply_c_function("tanh", x)


def atan2(y: Any, x: Any) -> Any:
    """Compute the angle between the positive x axis and the point (`x`, `y`).

    Parameters
    ----------
    y, x : scalar or array-like
        The coordinates, which are recycled.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The angles in radians, with the names and dimensions of the longer argument.
    """
    return map_binary(y, x, np.vectorize(math.atan2, [float]))
