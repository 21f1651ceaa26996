"""Formatting of numbers as R prints them."""

import math
from collections.abc import Iterable
from typing import Any

# R's process-wide options. "scipen" is the number of characters by which fixed notation may be
# wider than scientific notation, and "digits" is the default precision of `cat` and `format`.
PRINT_OPTIONS = {"digits": 7, "scipen": 0}


def format_numbers(values: Iterable[Any], digits: int = 7, scipen: int | None = None) -> list[str]:
    """Format `values` as R's `format` does, with a common notation and precision but no padding.

    The precision is the lowest that shows every value to `digits` significant digits. The notation
    is fixed unless scientific notation is narrower by more than `scipen` characters, which
    defaults to the option.
    """
    numbers = [float(value) + 0.0 for value in values]  # adding 0.0 turns -0.0 into 0.0
    finite_numbers = [value for value in numbers if math.isfinite(value)]
    penalty = PRINT_OPTIONS["scipen"] if scipen is None else scipen
    format_spec = _select_format_spec(finite_numbers, digits, penalty) if finite_numbers else ""
    return [
        format(value, format_spec) if math.isfinite(value) else _format_non_finite(value)
        for value in numbers
    ]


def format_number(value: Any, digits: int = 7) -> str:
    return format_numbers([value], digits)[0]


def _select_format_spec(numbers: list[float], digits: int, scipen: int) -> str:
    """Return the narrower of the fixed and the scientific format for the finite `numbers`."""
    parts = [_decompose_number(value, digits) for value in numbers]
    decimals = max(max(digit_count - exponent - 1, 0) for digit_count, exponent, _ in parts)
    integer_width = max(
        _count_integer_digits(value, exponent, digits) + is_negative
        for value, (_, exponent, is_negative) in zip(numbers, parts, strict=True)
    )
    mantissa_decimals = max(digit_count for digit_count, _, _ in parts) - 1
    fixed_width = integer_width + (decimals + 1 if decimals else 0)
    scientific_width = (
        any(is_negative for _, _, is_negative in parts)
        + (mantissa_decimals + 2 if mantissa_decimals else 1)
        + (5 if any(abs(exponent) >= 100 for _, exponent, _ in parts) else 4)
    )
    return f".{decimals}f" if fixed_width <= scientific_width + scipen else f".{mantissa_decimals}e"


def _count_integer_digits(value: float, exponent: int, digits: int) -> int:
    """Fixed notation shows 99999 in full, although with `digits` = 2 its `exponent` is 5."""
    if exponent <= 0 or exponent > 22:
        return max(exponent + 1, 1)
    return exponent + (abs(value) >= 10.0**exponent - 0.5 / 10 ** max(digits - exponent, 0))


def _decompose_number(value: float, digits: int) -> tuple[int, int, bool]:
    """Return the number of significant digits, the decimal exponent and whether `value` < 0."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return max(len(mantissa.replace(".", "").rstrip("0")), 1), int(exponent), value < 0


def _format_non_finite(value: float) -> str:
    return "NA" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
