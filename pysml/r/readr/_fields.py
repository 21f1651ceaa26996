"""The conversion of text fields to columns, by readr's rules."""

import datetime
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats, Ints
from ..._rlang.atomic import MAX_INTEGER, Atomic, AtomicType, to_atomic
from ..._rlang.vector_tools import to_strings
from ..base._factor_codes import rename_levels
from ._records import BLANKS

# The letters of readr's `col_types`.
TYPE_BY_LETTER: dict[str, AtomicType] = {
    "l": "logical",
    "i": "integer",
    "d": "double",
    "n": "double",
    "D": "Date",
    "c": "character",
    "f": "factor",
}
_LETTERS_BY_PYTHON_TYPE: dict[type, str] = {bool: "l", int: "dn", float: "dn"}
_LOGICAL_BY_TEXT = {
    **dict.fromkeys(("T", "t", "TRUE", "true", "True"), 1.0),
    **dict.fromkeys(("F", "f", "FALSE", "false", "False"), 0.0),
}
_INTEGER = re.compile(r"[-+]?\d+", re.ASCII)
_DOUBLE = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)|nan", re.ASCII | re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?(?!0[^.])\d+(?:\.\d*)?(?:e[-+]?\d+)?", re.ASCII)
_NUMBER_START = re.compile(r"[-.\d]", re.ASCII)
_NUMBER = re.compile(r"-?(\d[\d,]*\.?[\d,]*|\.\d[\d,]*)([eE][-+]?\d+)?", re.ASCII)
_GROUPED_NUMBER = re.compile(r"-?\d+(,\d{2,3})*,\d{3}(\.\d*)?", re.ASCII)
_DATE = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)", re.ASCII)
_EPOCH = datetime.date(1970, 1, 1)
_SWAPPED_MARKS = str.maketrans(",.", ".,")


class Fields(NamedTuple):
    """The distinct `texts` of a column, and for each row its index among them or -1 for NA."""

    name: str
    texts: list[str]
    codes: Ints
    line_numbers: Sequence[int]

    @classmethod
    def from_cells(
        cls, name: str, cells: Any, na: Any, trims: bool, line_numbers: Sequence[int] = ()
    ) -> "Fields":
        """`cells` are strings or None, and `na` has those that are missing after trimming."""
        codes, texts = pd.factorize(cells)
        if trims and any(blank in "".join(texts) for blank in BLANKS):
            new_codes, texts = pd.factorize(np.array([t.strip(BLANKS) for t in texts], object))
            codes = np.append(new_codes, -1)[codes]
        is_present = ~pd.Index(texts, object).isin(to_strings(na))
        new_codes = np.where(is_present, np.cumsum(is_present) - 1, -1)
        return cls(name, texts[is_present].tolist(), np.append(new_codes, -1)[codes], line_numbers)

    def describe(self, code: int) -> str:
        """Name the first field that has the text with the index `code`."""
        line_number = self.line_numbers[int(np.argmax(self.codes == code))]
        return f"The value {self.texts[code]!r} of the column {self.name!r} in line {line_number}"


@dataclass(frozen=True)
class FieldParser:
    """The parsers for one `decimal_mark`. Each returns None for an invalid field."""

    decimal_mark: str = "."

    def __post_init__(self) -> None:
        if self.decimal_mark not in (".", ","):
            raise InputError(f'decimal_mark must be "." or ",", not {self.decimal_mark!r}.')

    def convert_column(
        self, fields: Fields, specification: Any = "?", required_type: type | None = None
    ) -> Atomic:
        """Convert `fields` by a letter of `col_types` or a factor's levels."""
        letter = specification if isinstance(specification, str) else "f"
        if letter == "?":
            letter = self._select_letter(fields, required_type)
        if letter not in TYPE_BY_LETTER:
            raise InputError(f"The type {letter!r} of the column {fields.name!r} is not supported.")
        codes, texts = fields.codes, fields.texts
        if letter == "c":
            return Atomic("character", np.array([*texts, None], object)[codes])
        if letter == "f":
            levels = texts if isinstance(specification, str) else list(to_strings(specification))
            return rename_levels(Atomic("integer", codes + 1.0), texts, levels)
        return Atomic(
            TYPE_BY_LETTER[letter], np.append(self.parse_texts(texts, letter), np.nan)[codes]
        )

    def parse_texts(self, texts: Sequence[str], letter: str) -> Floats:
        """Return the number that each of `texts` has for `letter`, or NaN."""
        is_plain = letter in "dn" and self._are_plain_numbers(texts)
        return np.array(list(map(float if is_plain else self._parsers[letter], texts)), float)

    def describe_problem(self, fields: Fields, specification: Any, column: Atomic) -> str | None:
        """Describe the first field that keeps `column` from being numeric, or that it lost."""
        if not isinstance(specification, str) or specification in "cfn":
            return None
        if specification != "?":
            invalid = [self._parsers[specification](text) is None for text in fields.texts]
            problem = f"is NA, because it does not have the type {specification!r}."
        elif column.type == "character":
            invalid = [not _DOUBLE.fullmatch(self._normalize_marks(text)) for text in fields.texts]
            present_codes = fields.codes[fields.codes >= 0]
            if 2 * np.count_nonzero(np.array(invalid, bool)[present_codes]) > len(present_codes):
                return None
            problem = "is not a number, so the column has strings. Set na, skip or n_max."
        else:
            return None
        return f"{fields.describe(invalid.index(True))} {problem}" if any(invalid) else None

    def _are_plain_numbers(self, texts: Sequence[str]) -> bool:
        """This test of the most common column makes no Python call for each field."""
        return self.decimal_mark == "." and all(map(_PLAIN_NUMBER.fullmatch, texts))

    def _select_letter(self, fields: Fields, required_type: type | None) -> str:
        if required_type is str:
            return "c"
        if required_type is not None and required_type not in _LETTERS_BY_PYTHON_TYPE:
            raise InputError(f"The type of {fields.name!r} must be float, int, str or bool.")
        letters = "ldnD" if required_type is None else _LETTERS_BY_PYTHON_TYPE[required_type]
        for letter in letters:
            if letter == "d" and self._are_plain_numbers(fields.texts):
                return letter
            pairs = enumerate(fields.texts)
            invalid = next((k for k, text in pairs if not self._suggests(letter, text)), None)
            if invalid is None:
                return letter
        if required_type is None:
            return "c"
        expected = "logical" if required_type is bool else "numeric"
        raise InputError(f"{fields.describe(invalid or 0)} is not {expected}.")

    def _suggests(self, letter: str, text: str) -> bool:
        """Return whether `text` allows the guess that its column has the type `letter`."""
        if not text:
            return True
        if letter == "l":
            return text in _LOGICAL_BY_TEXT
        if letter == "D":
            return _parse_date(text) is not None
        text = self._normalize_marks(text)
        if text[0] == "0" and text[1:2] not in ("", "."):  # A leading zero marks an identifier.
            return False
        return bool(_DOUBLE.fullmatch(text) or (letter == "n" and _GROUPED_NUMBER.fullmatch(text)))

    @cached_property
    def _parsers(self) -> dict[str, Callable[[str], float | None]]:
        return {
            "l": (_LOGICAL_BY_TEXT | {"1": 1.0, "0": 0.0}).get,
            "i": _parse_integer,
            "d": self._parse_double,
            "n": self._find_number,
            "D": _parse_date,
        }

    def _normalize_marks(self, text: str) -> str:
        return text if self.decimal_mark == "." else text.translate(_SWAPPED_MARKS)

    def _parse_double(self, text: str) -> float | None:
        text = self._normalize_marks(text)
        return float(text) if _DOUBLE.fullmatch(text) else None

    def _find_number(self, text: str) -> float | None:
        text = self._normalize_marks(text)
        if _DOUBLE.fullmatch(text) and not text[-1].isalpha():
            return float(text)
        start = _NUMBER_START.search(text)
        match = start and _NUMBER.match(text, start.start())
        return float(match[0].replace(",", "")) if match else None


def _parse_integer(text: str) -> float | None:
    return float(text) if _INTEGER.fullmatch(text) and abs(float(text)) <= MAX_INTEGER else None


def _parse_date(text: str) -> float | None:
    if not (match := _DATE.fullmatch(text)):
        return None
    try:
        return float((datetime.date(*map(int, match.groups())) - _EPOCH).days)
    except ValueError:
        return None


def parse_number(x: Any, na: Any = ("", "NA"), *, decimal_mark: str = ".") -> Any:
    """Extract the first number of each string, ignoring the text around it and grouping marks.

    Parameters
    ----------
    x : str or array-like of str
        The strings.
    na : str or sequence of str, default=("", "NA")
        The strings to read as missing.
    decimal_mark : {".", ","}, default="."
        The decimal separator. The other character is the grouping mark.

    Returns
    -------
    ndarray
        The numbers, with NaN for a string that has none.

    Examples
    --------
    >>> from pysml.r import readr
    >>> readr.parse_number(["$1,234.50", "12%", "none"]).tolist()
    [1234.5, 12.0, nan]
    """
    if (strings := to_atomic(x)).type != "character":
        raise InputError(f"x must have strings, not the type {strings.type!r}.")
    fields = Fields.from_cells("x", strings.values, na, trims=True)
    return FieldParser(decimal_mark).convert_column(fields, "n").values
