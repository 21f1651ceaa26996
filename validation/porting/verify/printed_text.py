"""The numbers and words in printed text."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.package_spec import list_specs
from .snapshots import Snapshot

_COMPARED_LINES = {
    report: lines for spec in list_specs() for report, lines in spec.porting.compared_lines.items()
}
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_WORD = re.compile(r"[^\W_]+|[<>]")
_TOKEN = re.compile(f"(?P<number>{_NUMBER.pattern})|{_WORD.pattern}")
_CALL_HEADINGS = "|".join(
    f"(?<=^{re.escape(heading)}\n)"
    for spec in list_specs()
    for heading in spec.porting.call_headings
)
_ECHOED_CALL = rf"^Call:(?:.|\n)*?\n\s*\n|(?:{_CALL_HEADINGS})[\w.:]+\(.*(?:\n {{4}}.*)*"
_LAYOUT = re.compile(rf"^ *\[+\d+,?\]+|\[1\] |\[,\d+\]|{_ECHOED_CALL}", re.MULTILINE)
_R_SPELLINGS = {"nan": "na", "none": "null"}
_MIN_SIGNIFICANT_DIGITS = 3
_DEFAULT_SIGNIFICANT_DIGITS = 7


def parse_text(text: str, has_significant_words: bool) -> Snapshot:
    """Return the numbers in `text` as one row, with its words as the labels.

    The words are omitted unless `has_significant_words` is set or there is no number.
    """
    numbers = np.array(_list_number_tokens(text), float)
    words = _WORD.findall(_NUMBER.sub(" ", _LAYOUT.sub("", text)))
    if len(numbers) and not has_significant_words:
        words = []
    labels = tuple(map(normalize_word, words))
    return Snapshot("text", (1, len(numbers)), numbers, labels)


def select_result_lines(expected_text: str, actual_text: str) -> tuple[str, str]:
    """Reduce both texts to their results, if R's is a report that `compared_lines` describes."""
    for report_pattern, line_pattern in _COMPARED_LINES.items():
        if re.match(report_pattern, expected_text):
            result_line = re.compile(f"^(?:{line_pattern})", re.MULTILINE)
            expected, actual = map(result_line.findall, (expected_text, actual_text))
            return "\n".join(expected), "\n".join(actual)
    return expected_text, actual_text


def iterate_tokens(text: str) -> Iterator[re.Match[str]]:
    """Yield the words and numbers in `text`. A number is in the group "number"."""
    masked = _LAYOUT.sub(lambda layout: " " * len(layout[0]), text)
    return _TOKEN.finditer(masked)


def normalize_word(word: str) -> str:
    """Return `word` in lower case, with R's spelling of a missing value."""
    return _R_SPELLINGS.get(word.lower(), word.lower())


def remove_display_rounding(
    actual: Snapshot, expected_text: str, actual_text: str, is_layout: bool
) -> Snapshot:
    """Move each number of `actual` toward R's, by the rounding that the two texts allow.

    The port may print fewer digits than R, but at least three. It may print more digits if R
    prints its default seven, or if `is_layout` says that a print method selected the digits.
    """
    expected_tokens, actual_tokens = map(_list_number_tokens, (expected_text, actual_text))
    if len(expected_tokens) != len(actual_tokens):
        return actual
    r_digit_count = 1 if is_layout else _DEFAULT_SIGNIFICANT_DIGITS - 1
    resolutions = [
        max(
            _get_resolution(r_token, r_digit_count), _get_resolution(token, _MIN_SIGNIFICANT_DIGITS)
        )
        for r_token, token in zip(expected_tokens, actual_tokens, strict=True)
    ]
    margins = 0.51 * np.array(resolutions)
    expected = np.array(expected_tokens, float)
    numbers = np.clip(expected, actual.numbers - margins, actual.numbers + margins)
    return replace(actual, numbers=numbers)


def _list_number_tokens(text: str) -> list[str]:
    return _NUMBER.findall(_LAYOUT.sub("", text))


def _get_resolution(token: str, min_digit_count: int) -> float:
    """Return the value of the last digit, or zero for an integer or too few significant digits."""
    digits, _, exponent = token.lower().partition("e")
    decimal_count = len(digits.partition(".")[2])
    digit_count = max(len(digits.replace(".", "").lstrip("-0")), 1)
    if not decimal_count or digit_count < min_digit_count:
        return 0
    return 10.0 ** min(int(exponent or 0) - decimal_count, 300)
