"""Parsing and formatting of dates, with the English names of R's C locale."""

import datetime
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Array
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.vector_tools import to_flag, to_string, to_strings
from ._constants import month_name

_EPOCH = datetime.date(1970, 1, 1)
_WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DEFAULT_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
_FORMAT_ALIASES = {"%F": "%Y-%m-%d", "%D": "%m/%d/%y", "%T": "%H:%M:%S", "%R": "%H:%M", "%h": "%b"}
# The maximum number of digits, the minimum and the maximum of each numeric field.
_NUMERIC_FIELDS = {
    "Y": (4, 0, 9999),
    "y": (2, 0, 99),
    "m": (2, 1, 12),
    "d": (2, 1, 31),
    "e": (2, 1, 31),
    "j": (3, 1, 366),
    "H": (2, 0, 24),
    "I": (2, 1, 12),
    "M": (2, 0, 59),
    "S": (2, 0, 61),
}
_MONTH_BY_PREFIX = {name[:3].lower(): month for month, name in enumerate(month_name, 1)}


def Sys_Date() -> Any:
    """Return the current date.

    Returns
    -------
    ndarray of datetime64
        Today's date in the local time zone.
    """
    return as_Date(datetime.date.today().isoformat())


def as_Date(x: Any, format: Any = None, *, origin: Any = None) -> Any:
    """Convert strings or day numbers to dates.

    Parameters
    ----------
    x : scalar or array-like
        Strings, a factor, dates, or numbers of days since `origin`.
    format : str, optional
        The format of the strings, such as "%d/%m/%Y". By default it is "%Y-%m-%d" or "%Y/%m/%d",
        whichever matches the first string.
    origin : str or date, optional
        The date of day 0, for numbers. The default is 1970-01-01.

    Returns
    -------
    ndarray or pandas.Series of datetime64
        The dates, with NaT where a string does not match the format.
    """
    vector = to_atomic(x)
    if vector.type in ("character", "factor"):
        strings = vector.coerce("character").values
        format = _detect_format(strings) if format is None else to_string("format", format)
        codes, distinct = pd.factorize(strings)
        day_numbers = np.array([*(_parse_date(text, format) for text in distinct), np.nan])[codes]
        names = () if vector.names is None else vector.axes
        return Atomic("Date", day_numbers, axes=names).to_python()
    day_numbers = vector.values
    # R's method for numbers has `origin` as its second positional parameter.
    origin = format if origin is None and vector.type != "Date" else origin
    if origin is not None and vector.type != "Date":
        day_numbers = day_numbers + to_atomic(as_Date(origin)).values
    if np.isinf(day_numbers).any():
        raise InputError("x has an infinite day number, which datetime64 cannot represent.")
    return replace(vector, type="Date", values=day_numbers).to_python()


def weekdays(x: Any, abbreviate: bool = False) -> Any:
    """Return the English name of each date's day of the week.

    Parameters
    ----------
    x : array-like of datetime64
        The dates.
    abbreviate : bool, default=False
        Whether to return only the first three letters.

    Returns
    -------
    ndarray or pandas.Series of str
        The names, with None for a missing date.
    """
    return format_dates(
        to_atomic(x), "%a" if to_flag("abbreviate", abbreviate) else "%A"
    ).to_python()


def months(x: Any, abbreviate: bool = False) -> Any:
    """Return the English name of each date's month.

    Parameters
    ----------
    x : array-like of datetime64
        The dates.
    abbreviate : bool, default=False
        Whether to return only the first three letters.

    Returns
    -------
    ndarray or pandas.Series of str
        The names, with None for a missing date.
    """
    return format_dates(
        to_atomic(x), "%b" if to_flag("abbreviate", abbreviate) else "%B"
    ).to_python()


def days(x: Any, format: str = "%Y-%m-%d") -> Any:
    """Parse dates into R's numeric representation of a `Date`.

    Parameters
    ----------
    x : str or array-like of str
        The dates.
    format : str, default="%Y-%m-%d"
        The date format, with the codes of `datetime.strptime`.

    Returns
    -------
    ndarray of float
        The number of days since 1970-01-01, with NaN where a string does not match `format`.
    """
    dates = pd.to_datetime(to_strings(x), format=format, exact=False, errors="coerce")
    return np.array((dates - pd.Timestamp(0)).days, float)


def format_dates(vector: Atomic, format: str) -> Atomic:
    """Return the dates in `vector` as strings in the `strftime` format `format`."""
    if vector.type != "Date":
        raise InputError(f"x must hold dates, not values of the type {vector.type!r}.")
    format = _expand_aliases(format or _DEFAULT_FORMATS[0])
    codes, day_numbers = pd.factorize(np.floor(vector.values))
    strings = [_format_date(_EPOCH + datetime.timedelta(day), format) for day in day_numbers]
    return replace(vector, type="character", values=np.array([*strings, None], object)[codes])


def _expand_aliases(format: str) -> str:
    return re.sub("%.", lambda code: _FORMAT_ALIASES.get(code[0], code[0]), format)


def _format_date(date: datetime.date, format: str) -> str:
    weekday, month = _WEEKDAY_NAMES[date.weekday()], month_name[date.month - 1]
    fields = {"A": weekday, "a": weekday[:3], "B": month, "b": month[:3], "p": "AM"}
    fields |= {"Y": str(date.year), "e": f"{date.day:2}"}

    def format_field(code: re.Match[str]) -> str:
        if code[1] not in fields and code[1] not in "dmyjHIMSUWwuVG%":
            raise InputError(f"The date format code {code[0]!r} is not supported.")
        return fields.get(code[1]) or date.strftime(code[0])

    return re.sub("%(.)", format_field, format)


def _detect_format(strings: Array) -> str:
    first = next(filter(None, strings), None)
    for format in _DEFAULT_FORMATS:
        if first is None or not np.isnan(_parse_date(first, format)):
            return format
    raise InputError(f"The date {first!r} is not in a standard format. Pass format.")


@lru_cache
def _compile_format(format: str) -> tuple[re.Pattern[str], list[str]]:
    """Return a regular expression for the date `format`, and the field code of each group."""
    parts, codes = [], []
    for token in re.findall(r"%.|.", _expand_aliases(format), re.DOTALL):
        code = token[1:]
        if code in ("", "%"):
            parts.append(r"\s*" if token.isspace() else re.escape(token[0]))
            continue
        if code in _NUMERIC_FIELDS:
            parts.append(f" *([0-9]{{1,{_NUMERIC_FIELDS[code][0]}}}+)")
        elif code in "bBaAp":
            names = month_name if code in "bB" else _WEEKDAY_NAMES if code != "p" else ("AM", "PM")
            parts.append(f"((?i:{'|'.join(f'{name}|{name[:3]}' for name in names)}))")
        else:
            raise InputError(f"The date format code {token!r} is not supported.")
        codes.append(code)
    return re.compile("".join(parts)), codes


def _parse_date(text: str, format: str) -> float:
    """Return the day number of `text`, or NaN. As in R, trailing characters are ignored."""
    regex, codes = _compile_format(format)
    if not (match := regex.match(text)):
        return np.nan
    fields: dict[str, int] = {}
    for code, field in zip(codes, match.groups(), strict=True):
        if code in "bB":
            fields["m"] = _MONTH_BY_PREFIX[field[:3].lower()]
        elif code in _NUMERIC_FIELDS:
            _, minimum, maximum = _NUMERIC_FIELDS[code]
            if not minimum <= int(field) <= maximum:
                return np.nan
            fields["d" if code == "e" else code] = int(field)
    today = datetime.date.today()
    if "y" in fields:
        fields["Y"] = fields["y"] + (2000 if fields["y"] < 69 else 1900)
    year = np.datetime64(fields.get("Y", today.year) - 1970, "Y")
    period: Any
    if "j" in fields:
        period, day = year, fields["j"]
    elif "m" in fields and "d" not in fields:
        return np.nan
    else:
        period = year + np.timedelta64(fields.get("m", today.month) - 1, "M")
        day = fields.get("d", today.day)
    date = period + np.timedelta64(day - 1, "D")
    if date.astype(period.dtype) != period:
        return np.nan
    return float(date.astype(np.int64)) + (fields.get("H") == 24)
