"""Assignment of numbers to intervals, and counts of integers."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.vector_tools import is_scalar, to_count, to_flag


def findInterval(
    x: Any,
    vec: Any,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
) -> Any:
    """Count the breakpoints that are less than or equal to each value.

    Parameters
    ----------
    x : scalar or array-like
        The numbers.
    vec : array-like
        The breakpoints, in non-decreasing order.
    rightmost_closed : bool, default=False
        Whether the last interval (the first, with `left_open`) is closed at both ends.
    all_inside : bool, default=False
        Whether values outside the breakpoints belong to the nearest interval.
    left_open : bool, default=False
        Whether the intervals include their right end instead of their left.

    Returns
    -------
    int or ndarray
        R's interval numbers, from 0 to `len(vec)`, with NaN for a missing value.
    """
    values, breaks = (to_atomic(value).coerce("double").values for value in (x, vec))
    if np.isnan(breaks).any() or (breaks[1:] < breaks[:-1]).any():
        raise InputError("vec must be in non-decreasing order, without missing values.")
    left_open = to_flag("left_open", left_open)
    counts = np.searchsorted(breaks, values, "left" if left_open else "right")
    if len(breaks) and to_flag("rightmost_closed", rightmost_closed):
        counts[values == breaks[0 if left_open else -1]] = 1 if left_open else len(breaks) - 1
    if len(breaks) and to_flag("all_inside", all_inside):
        counts = np.where(counts == 0, 1, np.minimum(counts, len(breaks) - 1))
    return Atomic("integer", np.where(np.isnan(values), np.nan, counts)).to_python(is_scalar(x))


def tabulate(bin: Any, nbins: Any = None) -> Ints:
    """Count the occurrences of each integer from 1 to `nbins`.

    Parameters
    ----------
    bin : array-like
        Numbers, which are truncated, or a factor. Values outside the range are ignored.
    nbins : int, optional
        The number of bins. The default is the largest value, or 1 if that is greater.

    Returns
    -------
    ndarray of int
        The counts.
    """
    vector = to_atomic(bin)
    if vector.type not in ("integer", "double", "factor") or bin is None:
        raise InputError(f"bin must be numeric or a factor, not of the type {vector.type!r}.")
    codes = vector.coerce("integer").values
    count = int(np.fmax.reduce(codes, initial=1)) if nbins is None else to_count("nbins", nbins)
    return np.bincount(codes[(codes >= 1) & (codes <= count)].astype(np.int64) - 1, minlength=count)
