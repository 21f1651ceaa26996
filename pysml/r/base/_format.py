"""Formatting of vectors to a common width and precision."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._core.number_format import PRINT_OPTIONS, format_numbers
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame
from ..._rlang.vector_tools import is_scalar, to_count, to_flag, to_number, to_string
from ._dates import format_dates
from ._elementwise import map_columns
from ._sprintf import format_c_number
from ._text_vectors import compute_escaped_width, compute_width, to_labels

_INTEGER_PART = re.compile(r"^(\D*)(\d+)")


def format(
    x: Any,
    digits: Any = None,
    nsmall: Any = 0,
    *,
    trim: Any = False,
    justify: str = "left",
    width: Any = None,
    scientific: Any = None,
    big_mark: str = "",
    format: str | None = None,
) -> Any:
    """Format values as strings of equal width.

    Parameters
    ----------
    x : scalar, array-like or pandas.DataFrame
        The values. All numbers get the same notation and number of decimals.
    digits : int, optional
        The number of significant digits. The default is the option "digits". For dates, a string
        here is `format`.
    nsmall : int, default=0
        The minimum number of decimals in fixed notation.
    trim : bool, default=False
        Whether to omit the padding of numbers and booleans. For dates, a string here is `format`.
    justify : {"left", "right", "centre", "none"}, default="left"
        The alignment of strings. Other values are right-justified.
    width : int, optional
        The minimum width.
    scientific : bool or int, optional
        Whether to use scientific notation, or a replacement for the option "scipen".
    big_mark : str, default=""
        The separator between groups of three digits.
    format : str, optional
        The format of dates. The default is "%Y-%m-%d".

    Returns
    -------
    str or array-like of str
        One string if `x` is a scalar, and otherwise strings with the names and dimensions of `x`.
    """
    if x is None:
        return "NULL"
    if is_data_frame(x):
        settings = {"trim": trim, "justify": justify, "width": width, "format": format}
        settings |= {"scientific": scientific, "big_mark": big_mark}
        return map_columns(
            x,
            lambda v: pd.Series(_format(v, digits, nsmall, **settings), x.index, object),
        )
    vector = to_atomic(x)
    if vector.type == "Date":
        # R's method for dates has `format` as its second parameter.
        date_format = next((v for v in (digits, trim) if isinstance(v, str)), format or "")
        date_format = to_string("format", date_format)
        return format_dates(vector, date_format).to_python()
    min_width = 0 if width is None else to_count("width", width)
    if vector.type in ("character", "factor"):
        strings = _justify_strings(to_labels(x), justify, min_width)
        return _replace_values(vector, strings).to_python(is_scalar(x))
    if vector.type == "double":
        strings = _format_doubles(vector.values, digits, to_count("nsmall", nsmall), scientific)
    else:
        strings = to_labels(x)
    is_padded = not to_flag("trim", trim)
    strings = (
        _pad_left(strings, min_width) if is_padded else [text.rjust(min_width) for text in strings]
    )
    if big_mark := to_string("big_mark", big_mark):
        marked = [_insert_marks(text, big_mark) for text in strings]
        strings = (
            _pad_left(marked, 0) if is_padded else [t.lstrip(" ").rjust(min_width) for t in marked]
        )
    return _replace_values(vector, strings).to_python(is_scalar(x))


# Inside `format`, the parameter of the same name hides the function.
_format = format


def formatC(
    x: Any,
    width: Any = 0,
    digits: Any = None,
    format: str | None = None,
    flag: str = "",
    *,
    big_mark: str = "",
) -> Any:
    """Format each value separately with a C-style conversion.

    Parameters
    ----------
    x : scalar or array-like
        Numbers or strings.
    width : int, default=0
        The minimum width. A negative value left-justifies.
    digits : int, optional
        The number of decimals for "f" and "e", and of significant digits for "g" and "fg".
    format : {"d", "f", "e", "E", "g", "G", "fg", "s"}, optional
        The conversion. The default is "d" for integers, "g" for floats and "s" for strings. "fg" is
        fixed notation with `digits` significant digits.
    flag : str, default=""
        C's flags, such as "0" to pad with zeros and "-" to left-justify.
    big_mark : str, default=""
        The separator between groups of three digits.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    vector, flag = to_atomic(x), to_string("flag", flag)
    min_width = int(to_number("width", width))
    if x is not None and vector.type not in ("integer", "double", "character"):
        raise InputError(f"x must hold numbers or strings, not the type {vector.type!r}.")
    flag, min_width = flag + "-" * (min_width < 0), abs(min_width)
    conversion = to_string(
        "format", format or {"integer": "d", "character": "s"}.get(vector.type, "g")
    )
    if conversion not in ("d", "f", "e", "E", "g", "G", "fg", "s") or set(flag) - set("-+ #0"):
        raise InputError(f"format={conversion!r} with flag={flag!r} is not supported.")
    if vector.type == "character" or conversion == "s":
        pad = str.ljust if "-" in flag else str.rjust
        labels = to_labels(x)
        min_width = max([min_width, *map(compute_width, labels)])
        strings = [pad(text, min_width + len(text) - compute_width(text)) for text in labels]
    else:
        values = (vector.coerce("integer") if conversion == "d" else vector).values
        strings = _format_c_numbers(values.tolist(), min_width, digits, conversion, flag)
    if big_mark := to_string("big_mark", big_mark):
        strings = [text.removesuffix(".") for text in strings] if "#" in flag else strings
        strings = [_insert_marks(text.lstrip(" "), big_mark).rjust(len(text)) for text in strings]
    return _replace_values(vector, strings).to_python(is_scalar(x))


def prettyNum(
    x: Any, big_mark: str = "", *, digits: Any = None, nsmall: Any = 0, scientific: Any = None
) -> Any:
    """Format each number separately, and group its digits.

    Parameters
    ----------
    x : scalar or array-like
        Numbers, or strings that hold them.
    big_mark : str, default=""
        The separator between groups of three digits.
    digits : int, optional
        The number of significant digits. The default is the option "digits".
    nsmall : int, default=0
        The minimum number of decimals in fixed notation.
    scientific : bool or int, optional
        Whether to use scientific notation, or a replacement for the option "scipen".

    Returns
    -------
    str or array-like of str
        The strings, with the names of `x`.
    """
    vector, strings = to_atomic(x), to_labels(x)
    if vector.type == "double":
        min_decimals = to_count("nsmall", nsmall)
        strings = [_format_doubles([v], digits, min_decimals, scientific)[0] for v in vector.values]
    strings = [_insert_marks(text, to_string("big_mark", big_mark)) for text in strings]
    return Atomic("character", np.array(strings, object), axes=(vector.names,)).to_python(
        is_scalar(x)
    )


def fields(x: Any) -> Any:
    """Return the component names of a model or dict, like R's `names` for a list.

    Parameters
    ----------
    x : object
        A dict, or any other object.

    Returns
    -------
    collections.abc.KeysView
        The keys of a dict, or the names of an object's public attributes and methods.
    """
    names = x if isinstance(x, dict) else (name for name in dir(x) if not name.startswith("_"))
    return dict.fromkeys(names).keys()


def _replace_values(vector: Atomic, strings: list[str]) -> Atomic:
    """Return a character vector of `strings` with the names and dimensions of `vector`."""
    return Atomic("character", np.array(strings, object), vector.dim, vector.axes)


def _format_doubles(values: Any, digits: Any, min_decimals: int, scientific: Any) -> list[str]:
    digit_count = PRINT_OPTIONS["digits"] if digits is None else to_count("digits", digits)
    if not 1 <= digit_count <= 22:
        raise InputError(f"digits must be between 1 and 22, not {digit_count}.")
    penalty = None
    if scientific is not None and not (setting := to_atomic(scientific)).find_missing().all():
        number = int(to_number("scientific", scientific))
        penalty = number if setting.type != "logical" else -100 if number else 999
    strings = format_numbers(values, digit_count, penalty)
    return [
        f"{value + 0.0:.{min_decimals}f}"
        if math.isfinite(value) and "e" not in text and len(text.partition(".")[2]) < min_decimals
        else text
        for value, text in zip(values, strings, strict=True)
    ]


def _format_c_numbers(
    values: list[float], width: int, digits: Any, conversion: str, flag: str
) -> list[str]:
    precision = (
        None if digits is None or to_number("digits", digits) < 0 else to_count("digits", digits)
    )
    if digits is None:
        precision = 4
    width = width or (0 if digits is None or precision is None else precision + 1)
    special_texts = format_numbers(value for value in values if not math.isfinite(value))
    special_width = max([width, *map(len, special_texts)])
    strings = []
    for value in values:
        if not math.isfinite(value):
            strings.append(
                format_c_number(value, "-" * ("-" in flag), str(special_width), None, "f")
            )
        elif conversion == "fg":
            strings.append(
                _format_significant(value, width, 6 if precision is None else precision, flag)
            )
        else:
            text = None if precision is None or conversion == "d" else str(precision)
            strings.append(format_c_number(value, flag, str(width or ""), text, conversion))
    return strings


def _format_significant(value: float, width: int, digits: int, flag: str) -> str:
    """Format `value` in fixed notation with `digits` significant digits, but all integer digits."""
    if value == 0:
        return "0"
    if digits == 0:
        raise InputError('format="fg" needs digits of at least 1, not 0.')
    text = format_c_number(value, flag, str(width or ""), str(digits), "g")
    if "e" not in text:
        return text
    exponent = int(text.partition("e")[2])
    if exponent >= 0:
        # A value that rounds up to a power of ten is shown as that power.
        value = value if abs(value) >= 10.0**exponent else float(text)
        return format_c_number(value, flag.replace("#", ""), str(width or ""), "0", "f")
    text = format_c_number(value, flag, "", str(digits - 1 - exponent), "f")
    return text if "#" in flag else text.rstrip("0")


def _pad_left(strings: list[str], min_width: int) -> list[str]:
    width = max([min_width, *map(len, strings)])
    return [text.rjust(width) for text in strings]


def _justify_strings(strings: list[str], justify: str, min_width: int) -> list[str]:
    justify = match_option(
        "justify", to_string("justify", justify), ("left", "right", "centre", "none")
    )
    if justify == "none":
        return strings
    widths = list(map(compute_escaped_width, strings))
    width, results = max([min_width, *widths]), []
    for text, text_width in zip(strings, widths, strict=True):
        padding = width - text_width
        left = {"left": 0, "right": padding, "centre": padding // 2}[justify]
        results.append(" " * left + text + " " * (padding - left))
    return results


def _insert_marks(text: str, mark: str) -> str:
    def group_digits(match: re.Match[str]) -> str:
        return match[1] + re.sub(r"\B(?=(\d{3})+$)", lambda _: mark, match[2])

    return _INTEGER_PART.sub(group_digits, text) if mark else text
