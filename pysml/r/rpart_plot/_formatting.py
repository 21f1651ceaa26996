"""The numbers and names in the labels of rpart.plot."""

import math
import string
from collections.abc import Iterable, Sequence
from typing import Any

from ..._core import input_validation
from ..._core.number_format import PRINT_OPTIONS, format_number
from .._common.abbreviation import abbreviate_names

_FIXED_RANGE = (0.001, 9999)
_MAX_DIGITS = 22


def resolve_digits(digits: Any) -> int:
    """Validate `digits`, and replace 0 with R's option."""
    count = input_validation.validate_integer("digits", digits, -_MAX_DIGITS, _MAX_DIGITS)
    return count or PRINT_OPTIONS["digits"]


def format_value(value: float, digits: int) -> str:
    """Format `value`, with an exponent that is a multiple of 3 if it is small or large.

    Negative `digits` select R's standard format.
    """
    is_moderate = not value or _FIXED_RANGE[0] <= abs(value) <= _FIXED_RANGE[1]
    if digits < 0 or is_moderate or not math.isfinite(value):
        return format_number(value, abs(digits))
    exponent = 3 * math.floor(math.log(abs(value), 10) / 3)
    return f"{format_number(value / 10.0**exponent, digits)}e{exponent:+d}"


def format_probabilities(probabilities: Iterable[float], decimals: int) -> list[str]:
    """Format `probabilities` without the zero before the decimal point."""
    return [f"{value:.{decimals}f}".removeprefix("0") for value in probabilities]


def shorten_names(names: Sequence[str], length: int) -> list[str]:
    """Abbreviate `names` for a positive `length`, and truncate them for a negative one.

    Distinct names stay distinct, and a `length` of 0 keeps them whole.
    """
    if length >= 0:
        return abbreviate_names(names, length) if length else list(names)
    length, distinct_count = -length, len(set(names))
    while len({name[:length] for name in names}) < distinct_count:
        length += 1
    return [name[:length] for name in names]


def shorten_levels(levels: Sequence[str], length: int) -> list[str]:
    """Shorten `levels` like names, except that a `length` of 1 gives one letter per level."""
    if length != 1:
        return shorten_names(levels, length)
    return [string.ascii_letters[min(index, 51)] for index in range(len(levels))]
