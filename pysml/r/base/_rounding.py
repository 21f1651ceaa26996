"""Rounding to decimals and to significant digits."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..._core.number_format import PRINT_OPTIONS
from ..._core.types import Floats
from ..._rlang.containers import is_data_frame
from ..._rlang.vector_tools import to_number, to_numeric_vector
from ._elementwise import map_binary, map_columns

_MAX_DIGITS = 15
_MAX_EXPONENT = 308


def round(x: Any, digits: Any = 0) -> Any:
    """Round to a number of decimals, as R does.

    Of the two adjacent candidates, the result is the one that is nearer in double precision.
    `numpy.round` sometimes returns the other.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers. In a data frame, other columns remain unchanged.
    digits : int or array-like of int, default=0
        The number of decimals. A negative value rounds to a multiple of a power of ten.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    if isinstance(x, float) and isinstance(digits, (int, float)):
        if digits == 0:
            return np.rint(x)
        if digits in range(1, 9) and abs(x) < 1e6:
            return np.float64(math.copysign(_round_magnitude(abs(float(x)), 10.0**digits), x))
    if is_data_frame(x):
        return map_columns(x, lambda v: round(v, digits) if v.dtype.kind in "biuf" else v)
    result = map_binary(x, digits, _round_to_decimals)
    if isinstance(x, pd.Series) and isinstance(result, np.ndarray) and len(result) == len(x):
        return pd.Series(result, x.index, name=x.name)
    return result


def signif(x: Any, digits: Any = 6) -> Any:
    """Round to a number of significant digits.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The numbers.
    digits : int or array-like of int, default=6
        The number of significant digits. Values below 1 are treated as 1.

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    return map_binary(x, digits, _round_to_significant_digits)


def zapsmall(x: Any, digits: Any = None) -> Any:
    """Round numbers so that those that are negligible relative to the largest become 0.

    Parameters
    ----------
    x : scalar or array-like
        The numbers.
    digits : int, optional
        The number of significant digits of the largest number. The default is the option "digits".

    Returns
    -------
    float, ndarray, pandas.Series or pandas.DataFrame
        The results, with the names and dimensions of `x`.
    """
    decimals = PRINT_OPTIONS["digits"] if digits is None else to_number("digits", digits)
    largest = np.fmax.reduce(np.abs(to_numeric_vector("x", x).values), initial=0)
    return round(x, max(0, decimals - math.log10(largest)) if largest else decimals)


def _compute_powers_of_ten(exponents: Floats) -> Floats:
    """Return correctly rounded powers, which `numpy.power` does not guarantee."""
    indices = np.clip(np.nan_to_num(exponents), -_MAX_EXPONENT, _MAX_EXPONENT).astype(np.int64)
    return _POWERS_OF_TEN[indices + _MAX_EXPONENT]


_POWERS_OF_TEN = np.array([float(f"1e{k}") for k in range(-_MAX_EXPONENT, _MAX_EXPONENT + 1)])


def _round_magnitude(value: float, scale: float) -> float:
    """The scalar fast path of `_round_to_decimals`, for results of fewer than 15 digits."""
    floor = math.floor(value * scale)
    lower, upper = floor / scale, math.ceil(value * scale) / scale
    # The second element breaks a tie in favor of the even candidate.
    return lower if (value - lower, floor % 2) < (upper - value, 1) else upper


def _round_to_decimals(values: Floats, digits: Floats) -> Floats:
    digits, magnitudes = np.floor(digits + 0.5), np.abs(values)
    scale = _compute_powers_of_ten(digits)
    floor = np.floor(magnitudes * scale)
    lower, upper = floor / scale, np.ceil(magnitudes * scale) / scale
    lower_distance, upper_distance = magnitudes - lower, upper - magnitudes
    is_even_tie = (lower_distance == upper_distance) & (floor % 2 == 0)
    rounded = np.copysign(
        np.where((lower_distance < upper_distance) | is_even_tie, lower, upper), values
    )
    digit_counts = digits + (np.frexp(values)[1] - 0.5) * math.log10(2)
    is_unchanged = ((digit_counts > _MAX_DIGITS) & (digits != 0)) | ~np.isfinite(rounded)
    return np.where(np.isnan(digits), np.nan, np.where(is_unchanged, values, rounded))


def _round_to_significant_digits(values: Floats, digits: Floats) -> Floats:
    digits = np.maximum(np.floor(digits + 0.5), 1)
    exponents = digits - 1 - np.floor(np.log10(np.abs(values)))
    scale = _compute_powers_of_ten(np.abs(exponents))
    rounded = np.where(
        exponents > 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale
    )
    is_unchanged = (digits > 22) | ~np.isfinite(exponents)
    for index in np.flatnonzero((exponents > _MAX_EXPONENT) & ~is_unchanged):
        rounded[index] = float(f"{values[index]:.{digits[index]:.0f}g}")
    return np.where(np.isnan(digits), np.nan, np.where(is_unchanged, values, rounded))
