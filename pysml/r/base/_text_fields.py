"""Splitting of delimited text into fields, and inference of column types, by R's rules."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import MAX_INTEGER, Atomic

_LOGICAL_BY_TEXT = {"T": 1.0, "TRUE": 1.0, "F": 0.0, "FALSE": 0.0}
_INTEGER = re.compile(r"\s*[-+]?\d+", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_HEXADECIMAL = re.compile(r"[-+]?0x[\da-f]+\.?[\da-f]*(p[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_NON_FINITE = re.compile(r"[-+]?(inf|infinity|nan)", re.IGNORECASE)
_BLANKS = " \t"


@dataclass(frozen=True)
class Dialect:
    """The syntax of a text file. An empty `separator` means any run of spaces and tabs."""

    separator: str
    quotes: str
    comment: str

    def iterate_records(
        self, text: str, start: int, strips: bool
    ) -> Iterator[tuple[list[str], int]]:
        """Yield the fields of each record from the offset `start`, and the offset of the next one.

        `text` ends with a newline. With `strips`, unquoted spaces around a field are removed.
        """
        while start < len(text):
            end = text.index("\n", start)
            line = text[start:end]
            if any(character in line for character in self.quotes + self.comment):
                fields, end = self._scan_record(text, start, strips)
            elif not self.separator:
                fields = [field for field in line.replace("\t", " ").split(" ") if field]
            else:
                fields = line.split(self.separator)
                fields = [field.strip(_BLANKS) for field in fields] if strips else fields
            start = end + 1
            yield fields, start

    @cached_property
    def _quoted_pattern(self) -> re.Pattern[str]:
        # Between separators a quote is escaped by doubling it, and otherwise by a backslash.
        template = "{0}(?:[^{0}]|{0}{0})*+{0}" if self.separator else r"{0}(?:[^{0}\\]|\\.)*+{0}"
        options = [template.format(re.escape(quote)) for quote in self.quotes]
        return re.compile(f"({'|'.join(options) or '(?!)'})", re.DOTALL)

    @cached_property
    def _field_pattern(self) -> re.Pattern[str]:
        quoted, quotes = self._quoted_pattern.pattern, re.escape(self.quotes)
        ends = re.escape((self.separator or _BLANKS) + self.comment + "\n")
        if self.separator:
            return re.compile(f"((?:[^{ends}{quotes}]+|{quoted})*+)", re.DOTALL)
        return re.compile(f"[ \t]*({quoted}|[^{ends}{quotes}][^{ends}]*|)", re.DOTALL)

    def _scan_record(self, text: str, start: int, strips: bool) -> tuple[list[str], int]:
        """Return the fields of a record with quotes or a comment, and the offset of its newline."""
        fields = []
        while match := self._field_pattern.match(text, start):
            field, start = match[1], match.end()
            if field or self.separator:
                fields.append(self._unquote(field.strip(_BLANKS) if strips else field))
            if text[start] in ("\n", self.comment):
                break
            if self.separator or not field:
                if text[start] != self.separator:
                    line_number = text.count("\n", 0, start) + 1
                    raise InputError(
                        f"The quote {text[start]} in line {line_number} is not closed. "
                        'Use quote="" if it is part of the data.'
                    )
                start += 1
        return fields, text.index("\n", start)

    def _unquote(self, field: str) -> str:
        if self.separator:
            return self._quoted_pattern.sub(
                lambda m: m[0][1:-1].replace(m[0][0] * 2, m[0][0]), field
            )
        if field[0] not in self.quotes:
            return field
        return re.sub(r"\\(.)", lambda m: m[1] if m[1] == field[0] else m[0], field[1:-1])


def parse_number(text: str, decimal_mark: str) -> float | None:
    """Return the value of a numeric field, NaN for a blank one, and otherwise None."""
    text = text.strip()
    if decimal_mark != ".":
        text = text.translate({ord("."): "?", ord(decimal_mark): "."})
    if _DECIMAL.fullmatch(text):
        return _parse_decimal(text)
    if _HEXADECIMAL.fullmatch(text):
        return float.fromhex(text)
    if _NON_FINITE.fullmatch(text) and not text.startswith("NA"):
        return float(text)
    return None if text else np.nan


def _parse_decimal(text: str) -> float:
    """R rounds to a long double first, which changes the last bit of about 1 number in 4,000."""
    value = float(text)
    if not 1e-27 < abs(value) < 1e27:
        return value
    numerator, denominator = Decimal(text).as_integer_ratio()
    shift = 64 - math.frexp(value)[1]
    numerator, denominator = numerator << max(shift, 0), denominator << max(-shift, 0)
    return math.ldexp((2 * numerator + denominator) // (2 * denominator), -shift)


def infer_column(fields: Any, decimal_mark: str) -> Atomic:
    """Convert strings, with None for NA, to the first of logical, integer and double that fits."""
    codes, distinct_fields = pd.factorize(fields)
    texts: Sequence[str] = distinct_fields.tolist()
    if all(text in _LOGICAL_BY_TEXT or not text.strip() for text in texts):
        flags = [_LOGICAL_BY_TEXT.get(text, np.nan) for text in texts]
        return Atomic("logical", np.array([*flags, np.nan])[codes])
    numbers = []
    for text in texts:
        if (number := parse_number(text, decimal_mark)) is None:
            return Atomic("character", fields)
        numbers.append(number)
    values = np.array([*numbers, np.nan])
    is_integer = all(_INTEGER.fullmatch(text) or not text.strip() for text in texts)
    is_integer = is_integer and not (np.abs(values) > MAX_INTEGER).any()
    return Atomic("integer" if is_integer else "double", values[codes])
