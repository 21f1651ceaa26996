"""C-style formatting of vectors."""

import itertools
import math
import re
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import MAX_INTEGER, to_atomic
from ..._rlang.containers import is_data_frame, split_arguments, split_list
from ..._rlang.vector_tools import get_length, to_count, to_number
from ._text_vectors import pack_strings, to_labels

_SPECIFIER = re.compile(
    r"%(?:%|(?:(?P<index>[1-9]\d?)\$)?(?P<flags>[-+ #0]*)(?P<width>\*(?:\d+\$)?|\d*)"
    r"(?:\.(?P<precision>\*(?:\d+\$)?|\d*))?(?P<conversion>[disfeEgGxXo])|)"
)


def sprintf(fmt: Any, *values: Any) -> Any:
    """Format vectors elementwise with a C-style format string.

    Parameters
    ----------
    fmt : str or array-like of str
        The format, such as "%s: %.2f". "%s" converts a value as `paste` does, and "%d" accepts
        whole floats. "%2$s" selects an argument, and "*" reads a width or precision.
    *values : scalar or array-like
        One vector per conversion in `fmt`, recycled to the longest.

    Returns
    -------
    str or ndarray of str
        One string if all arguments are scalars, and otherwise an array.
    """
    values = tuple(split_arguments(values, {})[0])
    formats = to_labels(fmt)
    lengths = [len(formats), *map(get_length, values)]
    if not all(lengths):
        return np.zeros(0, object)
    if any(max(lengths) % length for length in lengths):
        raise InputError(f"Arguments with the lengths {lengths} cannot be recycled to one length.")
    arguments = _Arguments(values)
    strings = [
        arguments.format_row(formats[row % len(formats)], row) for row in range(max(lengths))
    ]
    return pack_strings(strings, (fmt, *values))


def format_c_number(
    value: float, flags: str, width: str, precision: str | None, conversion: str
) -> str:
    """Format one number as C's `printf` does, but with R's spellings of NA and infinity."""
    if not math.isfinite(value):
        sign = (
            "+"
            if "+" in flags and value > 0
            else " "
            if " " in flags and conversion in "feEgG"
            else ""
        )
        text = "-Inf" if value < 0 else sign + ("NA" if math.isnan(value) else "Inf")
        return _pad(text, flags, width)
    if conversion in "xXo":
        value, flags = int(value) % 2**32, flags.replace("+", "").replace(" ", "")
        if "#" in flags and (conversion == "o" or not value):
            # Python's prefix for octal numbers is "0o", and it adds a prefix to zero as well.
            flags = flags.replace("#", "")
            if value:
                digit_count = int(width or 0) if "0" in flags and "-" not in flags else 0
                precision = str(max(int(precision or digit_count), len(f"{value:o}") + 1))
    if conversion in "dixXo" and precision is not None:
        flags = flags.replace("0", "")
        if not value and not int(precision or 0):
            return _pad("+" if "+" in flags else " " if " " in flags else "", flags, width)
    return f"%{flags}{width}{'' if precision is None else '.' + precision}{conversion}" % value


def _pad(text: str, flags: str, width: str) -> str:
    return text.ljust(int(width or 0)) if "-" in flags else text.rjust(int(width or 0))


class _Arguments:
    """The vectors of one `sprintf` call, each converted once for each kind of conversion."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = values
        self.converted: dict[tuple[int, str], list[Any]] = {}

    def format_row(self, fmt: str, row: int) -> str:
        unused_indices = itertools.count()

        def get_element(number: str | None, conversion: str) -> Any:
            index = int(number) - 1 if number else next(unused_indices)
            if (index, conversion) not in self.converted:
                self.converted[index, conversion] = self._convert_argument(index, conversion)
            elements = self.converted[index, conversion]
            return elements[row % len(elements)]

        def format_specifier(match: re.Match[str]) -> str:
            if match[0] == "%%":
                return "%"
            if match[0] == "%":
                raise InputError(f"The format {fmt!r} has an unsupported conversion.")
            number, flags, width, precision, conversion = match.groups()
            if width.startswith("*"):
                count = int(to_number("The width", get_element(width[1:-1], "f")))
                flags, width = flags + "-" * (count < 0), str(abs(count) or "")
            if precision and precision.startswith("*"):
                precision = str(to_count("The precision", get_element(precision[1:-1], "f")))
            element = get_element(number, conversion)
            if conversion != "s":
                return format_c_number(element, flags, width, precision, conversion)
            return _pad(
                element if precision is None else element[: int(precision or 0)], flags, width
            )

        return _SPECIFIER.sub(format_specifier, fmt)

    def _convert_argument(self, index: int, conversion: str) -> list[Any]:
        if index >= len(self.values):
            raise InputError(f"The format needs {index + 1} values, but has {len(self.values)}.")
        value = self.values[index]
        if conversion == "s":
            return to_labels(value)
        vector = to_atomic(split_list(value)[0] if is_data_frame(value) else value)
        if vector.type == "character":
            raise InputError(f"The conversion %{conversion} does not apply to strings. Use %s.")
        numbers = vector.values
        if (
            conversion in "dixXo"
            and ((numbers > np.floor(numbers)) | (np.abs(numbers) > MAX_INTEGER)).any()
        ):
            raise InputError(f"The conversion %{conversion} needs 32-bit integers. Use %f or %g.")
        return numbers.tolist()
