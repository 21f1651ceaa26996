"""Number formats in cells: decimal marks, thousands separators and units."""

import re
from typing import NamedTuple

from .._core.errors import InputError

NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)", re.I | re.A)
# Digits with any marks, a currency, a percent sign or accounting parentheses.
_FORMATTED_NUMBER = re.compile(
    r"[-+\u2212(<>'$€£¥\s]*[.,]?\d[\d.,'\u2019\s]*(e[+-]?\d+)?[-%$€£)\s]*", re.I
)
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.(\d{2}|\d{4})")
_DECIMAL_COMMA_NUMBER = re.compile(r"[+-]?\d*,\d+(e[+-]?\d+)?", re.I)
_DECIMAL_POINT_NUMBER = re.compile(r"[+-]?\d*\.\d+(e[+-]?\d+)?", re.I)
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


class NumberFormat(NamedTuple):
    """The decimal mark and the thousands separator of a file."""

    decimal: str
    thousands: str | None

    def normalize_cell(self, cell: str) -> str:
        """Return `cell` as a Python numeric literal, if it is a number in this format."""
        if self.thousands and self.thousands in cell:
            grouped = rf"[+-]?\d{{1,3}}({re.escape(self.thousands)}\d{{3}})+(?!\d)"
            if not re.match(grouped, cell):
                return "?"
            cell = cell.replace(self.thousands, "")
        if self.decimal == ",":
            cell = "?" if "." in cell else cell.replace(",", ".")
        return cell.replace("\u2212", "-")


def is_number_like(cell: str) -> bool:
    """Return whether `cell` is a number in any format, including currencies and percentages."""
    return bool(_FORMATTED_NUMBER.fullmatch(cell)) and not _DATE.fullmatch(cell)


def infer_number_format(
    columns: list[tuple[str, ...]],
    lines: list[int],
    sep: str | None,
    decimal: str | None,
    thousands: str | None,
) -> NumberFormat:
    """Return the number format. By default, the first unambiguous number sets the decimal mark."""
    if decimal or thousands in (".", ",") or sep is None:
        return NumberFormat(decimal or ("," if thousands == "." else "."), thousands)
    first_ambiguous = None
    for mark, pattern in ((".", _DECIMAL_POINT_NUMBER), (",", _DECIMAL_COMMA_NUMBER)):
        for column in columns:
            for line, cell in zip(lines, column, strict=True):
                if mark in cell and pattern.fullmatch(cell):
                    if not AMBIGUOUS_NUMBER.fullmatch(cell):
                        return NumberFormat(mark, thousands)
                    # The locales in which 1.234 is an integer separate fields by semicolons.
                    if mark == "," or sep == ";":
                        first_ambiguous = first_ambiguous or (line, cell, mark)
    if first_ambiguous:
        line, cell, mark = first_ambiguous
        raise InputError(
            f"In {cell!r} on line {line}, {mark!r} may mark decimals or thousands. "
            f'Pass decimal="{mark}" or thousands="{mark}".'
        )
    return NumberFormat(".", thousands)
