"""The splitting of strings at a pattern."""

import itertools
import re
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.vector_tools import to_count, to_flag, to_number
from ._elements import map_matches, to_list, to_matrix, zip_patterns
from ._patterns import CHARACTER_REGEX


def str_split(string: Any, pattern: Any, n: float = np.inf, simplify: bool = False) -> Any:
    """Split each string at the matches.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    n : float, default=inf
        The maximum number of substrings.
    simplify : bool, default=False
        Whether to return a matrix, whose rows are padded with "".

    Returns
    -------
    list, dict or matrix
        The substrings of each string.
    """
    pairs, names = zip_patterns(string, pattern)
    max_count = None if n == np.inf else to_count("n", n)
    rows: list[list[Any]] = [
        [None] if text is None or regex is None else _split_string(text, regex, max_count)
        for text, regex in pairs
    ]
    if to_flag("simplify", simplify):
        return to_matrix(rows, names, max_count)
    return to_list(rows, names)


def str_split_fixed(string: Any, pattern: Any, n: int) -> Any:
    """Split each string into a fixed number of substrings.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    n : int
        The number of substrings.

    Returns
    -------
    ndarray or Matrix
        One row for each string, padded with "".
    """
    return str_split(string, pattern, n, simplify=True)


def str_split_i(string: Any, pattern: Any, i: int) -> Any:
    """Split each string, and return one of its substrings.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    i : int
        The 1-based position of the substring. A negative one counts from the end.

    Returns
    -------
    str or array-like of str
        The substrings, with NA where a string has too few.
    """
    if not (position := int(to_number("i", i))):
        raise InputError("i must not be 0.")

    def select_substring(text: str, regex: re.Pattern[str]) -> str | None:
        substrings = _split_string(text, regex, None)
        return substrings[position - (position > 0)] if abs(position) <= len(substrings) else None

    return map_matches("character", select_substring, string, pattern)


def _split_string(text: str, regex: re.Pattern[str], max_count: int | None) -> list[str]:
    if regex is CHARACTER_REGEX:
        characters = regex.findall(text)
        if max_count is None or len(characters) <= max_count:
            return characters
        return [*characters[: max_count - 1], "".join(characters[max_count - 1 :])]
    return split_at_matches(text, regex, max_count)


def split_at_matches(text: str, regex: re.Pattern[str], max_count: int | None) -> list[str]:
    """Return up to `max_count` substrings. Unlike `re.split`, this omits the capture groups."""
    matches = itertools.islice(regex.finditer(text), max_count and max_count - 1)
    bounds = [0, *(bound for match in matches for bound in match.span()), len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
