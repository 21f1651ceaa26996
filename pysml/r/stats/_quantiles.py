"""Sample quantiles, and the measures of location and spread that derive from them."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.number_format import format_numbers
from ..._core.types import Floats
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.vector_tools import (
    compute_median,
    drop_missing,
    get_length,
    select_elements,
    to_count,
    to_flag,
    to_number,
    to_numeric_vector,
)

_FUZZ = 4 * np.finfo(float).eps
# The plotting positions (k - a) / (n + 1 - a - b) of Hyndman and Fan (1996), as (a, b) by type.
_PLOTTING_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def median(x: Any, na_rm: bool = False) -> Any:
    """Compute the sample median.

    Parameters
    ----------
    x : array-like
        The values.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    scalar
        The middle value, or the mean of the two middle values.
    """
    if x is None:
        return None
    vector = to_atomic(x)
    return compute_median(drop_missing(vector) if to_flag("na_rm", na_rm) else vector)


def quantile(
    x: Any,
    probs: Any = (0, 0.25, 0.5, 0.75, 1),
    na_rm: bool = False,
    names: bool = True,
    type: Any = 7,
) -> Any:
    """Compute sample quantiles.

    Parameters
    ----------
    x : array-like
        The numbers.
    probs : float or array-like, default=(0, 0.25, 0.5, 0.75, 1)
        The probabilities.
    na_rm : bool, default=False
        Whether to drop missing values, which are otherwise an error.
    names : bool, default=True
        Whether the result has names such as "25%".
    type : int, default=7
        The definition, from 1 to 9, as numbered by Hyndman and Fan (1996).

    Returns
    -------
    pandas.Series or ndarray
        One quantile per probability.
    """
    vector = to_atomic(None) if x is None else to_numeric_vector("x", x)
    observed = np.sort(drop_missing(vector).values)
    if len(observed) < len(vector) and not to_flag("na_rm", na_rm):
        raise InputError("x has missing values. To drop them, pass na_rm=True.")
    probabilities = to_atomic(probs).coerce("double").values
    if ((probabilities < -25 * _FUZZ) | (probabilities > 1 + 25 * _FUZZ)).any():
        raise InputError(f"probs must be between 0 and 1, not {probs!r}.")
    if not 1 <= (type := to_count("type", type)) <= 9:
        raise InputError(f"type must be between 1 and 9, not {type}.")
    probabilities = np.clip(probabilities, 0, 1)
    values, is_known = np.full(len(probabilities), np.nan), ~np.isnan(probabilities)
    if len(observed):
        values[is_known] = _compute_quantiles(observed, probabilities[is_known], type)
    if not to_flag("names", names) or not len(values):
        return values
    axes = (pd.Index(_format_percentages(100 * probabilities), object),)
    return Atomic(
        "double", values, axes=axes, is_table=vector.is_table and len(values) > 1
    ).to_python()


def IQR(x: Any, na_rm: bool = False, type: Any = 7) -> np.float64:
    """Compute the interquartile range.

    Parameters
    ----------
    x : array-like
        The numbers.
    na_rm : bool, default=False
        Whether to drop missing values, which are otherwise an error.
    type : int, default=7
        The definition of the quartiles, as in `quantile`.

    Returns
    -------
    float
        The upper quartile minus the lower.
    """
    values = to_atomic(x).coerce("double").values
    lower, upper = quantile(values, (0.25, 0.75), na_rm, False, type).tolist()
    return np.float64(upper - lower)


def mad(x: Any, center: Any = None, constant: Any = 1.4826, na_rm: bool = False) -> np.float64:
    """Compute the scaled median absolute deviation.

    Parameters
    ----------
    x : array-like
        The numbers.
    center : float, optional
        The center. The default is the median.
    constant : float, default=1.4826
        The scale factor. The default estimates the standard deviation of normal data.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    float
        The median absolute deviation from `center`, times `constant`.
    """
    vector = to_numeric_vector("x", () if x is None else x).coerce("double")
    vector = drop_missing(vector) if to_flag("na_rm", na_rm) else vector
    centers = to_numeric_vector("center", compute_median(vector) if center is None else center)
    if len(centers) != 1:
        raise InputError(f"center must be one number, but has {len(centers)} elements.")
    with np.errstate(all="ignore"):
        deviations = Atomic("double", np.abs(vector.values - centers.values))
        return to_number("constant", constant) * compute_median(deviations)


def fivenum(x: Any, na_rm: bool = True) -> Any:
    """Compute Tukey's five-number summary.

    Parameters
    ----------
    x : array-like
        The numbers.
    na_rm : bool, default=True
        Whether to drop missing values first.

    Returns
    -------
    ndarray or pandas.Series
        The minimum, lower hinge, median, upper hinge and maximum.
    """
    vector = to_atomic(None) if x is None else to_numeric_vector("x", x)
    observed = drop_missing(vector)
    count = len(observed)
    if not count or (count < len(vector) and not to_flag("na_rm", na_rm)):
        return Atomic("logical", np.full(5, np.nan)).to_python()
    hinge = ((count + 3) // 2) / 2 - 1
    ranks = np.array([0, hinge, (count - 1) / 2, count - 1 - hinge, count - 1])
    indices = np.argsort(observed.values, kind="stable")
    lower = select_elements(observed, indices[np.floor(ranks).astype(np.int64)])
    with np.errstate(all="ignore"):
        values = 0.5 * (lower.values + observed.values[indices[np.ceil(ranks).astype(np.int64)]])
    return replace(lower, type="double", values=values).to_python()


def ppoints(n: Any, a: Any = None) -> Floats:
    """Generate the probabilities for a quantile-quantile plot.

    Parameters
    ----------
    n : int or array-like
        The number of points, or a vector of that length.
    a : float, optional
        The offset. The default is 3/8 for at most 10 points, and otherwise 1/2.

    Returns
    -------
    ndarray
        The values (k - a) / (n + 1 - 2a) for k from 1 to n.
    """
    count = get_length(n) if get_length(n) > 1 else to_number("n", n)
    offset = (3 / 8 if count <= 10 else 1 / 2) if a is None else to_number("a", a)
    with np.errstate(all="ignore"):
        return (np.arange(1, math.floor(count) + 1) - offset) / (count + 1 - 2 * offset)


def _compute_quantiles(ordered: Floats, probabilities: Floats, type: int) -> Floats:
    """Interpolate between the order statistics with the 1-based ranks `rank` and `rank + 1`."""
    count = len(ordered)
    if type == 7:
        weight, rank = np.modf(1 + (count - 1) * probabilities)
    elif type <= 3:
        position = count * probabilities - (0.5 if type == 3 else 0)
        rank = np.floor(position * (1 + _FUZZ))
        weight = np.where(position > rank, 1.0, rank % 2 if type == 3 else (type - 1) / 2)
    else:
        a, b = _PLOTTING_POSITIONS[type]
        position = a + probabilities * (count + 1 - a - b)
        rank = np.floor(position + _FUZZ)
        weight = np.where(np.abs(position - rank) < _FUZZ, 0, position - rank)
    lower, upper = (ordered[np.clip(k, 0, count - 1).astype(np.int64)] for k in (rank - 1, rank))
    with np.errstate(all="ignore"):
        interpolated = (1 - weight) * lower + weight * upper
    return np.where(
        (weight <= 0) | (lower == upper), lower, np.where(weight == 1, upper, interpolated)
    )


def _format_percentages(percentages: Floats) -> list[str]:
    if len(percentages) < 100:
        texts = [np.format_float_positional(p, 7, False, False, "-") for p in percentages]
    else:
        texts = format_numbers(percentages, 7)
    return ["" if math.isnan(p) else f"{text}%" for p, text in zip(percentages, texts, strict=True)]
