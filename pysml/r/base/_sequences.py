"""Arithmetic sequences."""

import math
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._core.types import Ints
from ..._rlang.atomic import MAX_INTEGER, Atomic, to_atomic
from ..._rlang.vector_tools import get_length, to_count, to_number, to_string

_EPSILON = float(np.finfo(float).eps)
_COLON_FUZZ = float(np.finfo(np.float32).eps)
_DAYS_BY_UNIT = {"day": 1, "week": 7}
_MONTHS_BY_UNIT = {"month": 1, "quarter": 3, "year": 12}


def seq(
    from_: Any = None,
    to: Any = None,
    by: Any = None,
    length_out: Any = None,
    along_with: Any = None,
) -> Any:
    """Generate an arithmetic sequence.

    Unlike `numpy.arange`, the sequence includes `to` if a step reaches it within rounding error.

    Parameters
    ----------
    from_ : float or date, optional
        The first value. It is 1 unless `to` and `length_out` determine it. As the only argument, a
        number n gives 1 to n, and a vector gives 1 to its length.
    to : float or date, optional
        The inclusive bound. It is 1 unless `length_out` determines it.
    by : float or str, optional
        The step, or a unit such as "2 weeks" for dates. The default is 1, or -1 if `to` is less
        than `from_`. It is ignored if `from_`, `to` and `length_out` are set.
    length_out : int, optional
        The number of values.
    along_with : array-like, optional
        A vector whose length replaces `length_out`.

    Returns
    -------
    ndarray
        The sequence. As in R, it has integers if it counts in default steps from a whole number to
        a bound, or if the arguments are numpy integers.

    Raises
    ------
    InputError
        If `by` is 0, has the wrong sign, or gives more than 2**31 values.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.seq(0, 0.3, by=0.1)
    array([0. , 0.1, 0.2, 0.3])
    """
    if along_with is not None:
        length_out = np.int64(get_length(along_with))
    if to is None and by is None:
        if from_ is None:
            return seq_len(1 if length_out is None else _to_length(length_out))
        if length_out is None:
            is_number = get_length(from_) == 1 and _get_type(from_) in ("integer", "double")
            return (
                _count_between(1.0, _to_finite("from_", from_)) if is_number else seq_along(from_)
            )
    if "Date" in (_get_type(from_), _get_type(to)):
        return _generate_dates(from_, to, by, length_out)
    if length_out is not None:
        return _generate_by_length(from_, to, by, length_out)
    start = 1.0 if from_ is None else _to_finite("from_", from_)
    end = 1.0 if to is None else _to_finite("to", to)
    if by is None:
        return _count_between(start, end)
    values = _generate_by_step(start, end, to_number("by", by))
    is_integer = _get_type(from_) == "integer" and (start == end or _are_integers(to, by))
    return values.astype(np.int64) if is_integer else values


def seq_int(
    from_: Any = None,
    to: Any = None,
    by: Any = None,
    length_out: Any = None,
    along_with: Any = None,
) -> Any:
    """Generate an arithmetic sequence as `seq` does, with the result types of R's `seq.int`.

    Parameters
    ----------
    from_ : float, optional
        The first value.
    to : float, optional
        The inclusive bound.
    by : float, optional
        The step.
    length_out : int, optional
        The number of values.
    along_with : array-like, optional
        A vector whose length replaces `length_out`.

    Returns
    -------
    ndarray
        The sequence. If its length is given, it has integers whenever all its values are whole.
    """
    values = seq(from_, to, by, length_out, along_with)
    if values.dtype.kind != "f" or not _fit_integer(values):
        return values
    has_length = length_out is not None or along_with is not None
    is_integer = has_length and (by is None or to_number("by", by).is_integer())
    is_integer = is_integer or (from_ is None and _are_integers(to, by))
    return values.astype(np.int64) if is_integer else values


def seq_len(length_out: Any) -> Ints:
    """Generate the integers from 1 to `length_out`.

    Parameters
    ----------
    length_out : int
        The number of values, which may be 0.

    Returns
    -------
    ndarray of int
        The sequence.
    """
    return np.arange(1, to_count("length_out", length_out) + 1)


def seq_along(along_with: Any) -> Ints:
    """Generate the integers from 1 to the length of a vector.

    Parameters
    ----------
    along_with : object
        A vector, list or data frame.

    Returns
    -------
    ndarray of int
        The sequence.
    """
    return np.arange(1, get_length(along_with) + 1)


def _get_type(value: Any) -> str:
    if value is None or isinstance(value, (list, dict)) or getattr(value, "ndim", 1) > 1:
        return ""
    return "double" if type(value) in (float, int) else to_atomic(value).type


def _are_integers(*values: Any) -> bool:
    return all(_get_type(value) == "integer" for value in values)


def _fit_integer(values: Any) -> bool:
    return bool(((values == np.trunc(values)) & (np.abs(values) <= MAX_INTEGER)).all())


def _to_finite(name: str, value: Any) -> float:
    if not math.isfinite(number := to_number(name, value)):
        raise InputError(f"{name} must be finite, not {number}.")
    return number


def _to_length(length_out: Any) -> int:
    if (length := _to_finite("length_out", length_out)) < 0 or length > MAX_INTEGER + 1:
        raise InputError(f"length_out must be between 0 and 2**31, not {length:g}.")
    return math.ceil(length)


def _count_between(start: float, end: float) -> Any:
    offsets = np.arange(_to_length(int(abs(end - start) + 1 + _COLON_FUZZ)))
    is_integer = start.is_integer() and max(abs(start), abs(end)) <= MAX_INTEGER
    return (int(start) if is_integer else start) + (offsets if end >= start else -offsets)


def _generate_by_step(start: float, end: float, step: float) -> Any:
    if start == end:
        return np.array([start])
    step_count = (end - start) / step if step else math.nan
    if not 0 <= step_count <= MAX_INTEGER:
        raise InputError(f"Cannot generate a sequence from {start:g} to {end:g} with by={step:g}.")
    if abs(end - start) / max(abs(start), abs(end)) < 100 * _EPSILON or math.isinf(step):
        return np.array([start])
    values = start + np.arange(int(step_count + 1e-10) + 1) * step
    return np.minimum(values, end) if step > 0 else np.maximum(values, end)


def _generate_by_length(from_: Any, to: Any, by: Any, length_out: Any) -> Any:
    length = _to_length(length_out)
    if length == 0:
        return np.zeros(0, np.int64)
    if from_ is not None and to is not None:
        start, end = _to_finite("from_", from_), _to_finite("to", to)
        values = start + np.arange(length) * ((end - start) / max(length - 1, 1))
        values[-1] = end if length > 1 else start
        is_integer = _are_integers(from_, to) and _fit_integer(values)
        is_integer = is_integer and (length <= 2 or _are_integers(length_out))
        return values.astype(np.int64) if is_integer else values
    offsets = np.arange(length) * (1.0 if by is None else _to_finite("by", by))
    if to is None:
        values = (1.0 if from_ is None else _to_finite("from_", from_)) + offsets
    else:
        values = _to_finite("to", to) - offsets[::-1]
    anchor = from_ if to is None else to
    is_integer = _are_integers(anchor, length_out if by is None else by) and _fit_integer(values)
    return values.astype(np.int64) if is_integer else values


def _generate_dates(from_: Any, to: Any, by: Any, length_out: Any) -> Any:
    if from_ is None or all(value is not None for value in (to, by, length_out)):
        raise InputError("A sequence of dates needs from_ and two of to, by and length_out.")
    if _get_type(by) == "character":
        count, _, unit = to_string("by", by).rpartition(" ")
        unit = match_option("by", unit.removesuffix("s"), [*_DAYS_BY_UNIT, *_MONTHS_BY_UNIT])
        if unit in _MONTHS_BY_UNIT:
            return _generate_months(from_, to, int(count or 1) * _MONTHS_BY_UNIT[unit], length_out)
        by = int(count or 1) * _DAYS_BY_UNIT[unit]
    end = None if to is None else to_number("to", to)
    day_numbers = seq(to_number("from_", from_), end, by, length_out)
    return Atomic("Date", day_numbers.astype(float)).to_python()


def _generate_months(from_: Any, to: Any, step: int, length_out: Any) -> Any:
    """Step by months. As in R, a day beyond the end of a month carries over into the next."""
    start = np.datetime64(int(to_number("from_", from_)), "D")
    first_month = start.astype("datetime64[M]")
    end = None if to is None else np.datetime64(int(to_number("to", to)), "D")
    last_offset = None if end is None else (end.astype("datetime64[M]") - first_month).astype(float)
    offsets = seq(0, last_offset, step, length_out).astype("timedelta64[M]")
    dates = (first_month + offsets) + (start - first_month)
    if end is not None:
        dates = dates[dates <= end if step > 0 else dates >= end]
    return dates.astype("datetime64[s]")
