"""The search for patterns in strings."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.vector_tools import select_elements, to_count, to_flag
from .. import base
from ._elements import map_matches, to_list, to_matrix, zip_patterns


def str_detect(string: Any, pattern: Any, negate: bool = False) -> Any:
    """Test whether each string contains a match.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    negate : bool, default=False
        Whether to invert the test.

    Returns
    -------
    bool or array-like of bool
        The results, with NA for a missing string.
    """
    return _test_strings(string, pattern, negate, lambda text, regex: regex.search(text))


def str_starts(string: Any, pattern: Any, negate: bool = False) -> Any:
    """Test whether each string starts with a match.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    negate : bool, default=False
        Whether to invert the test.

    Returns
    -------
    bool or array-like of bool
        The results, with NA for a missing string.
    """
    return _test_strings(string, pattern, negate, lambda text, regex: regex.match(text))


def str_ends(string: Any, pattern: Any, negate: bool = False) -> Any:
    """Test whether each string ends with a match.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    negate : bool, default=False
        Whether to invert the test.

    Returns
    -------
    bool or array-like of bool
        The results, with NA for a missing string.
    """
    return _test_strings(string, pattern, negate, _match_suffix)


def str_which(string: Any, pattern: Any, negate: bool = False) -> Any:
    """Find the strings that contain a match.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    negate : bool, default=False
        Whether to invert the test.

    Returns
    -------
    array-like of int
        The 0-based indices, with the names of the strings.
    """
    return base.which(str_detect(string, pattern, negate))


def str_subset(string: Any, pattern: Any, negate: bool = False) -> Any:
    """Select the strings that contain a match.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    negate : bool, default=False
        Whether to invert the test.

    Returns
    -------
    array-like of str
        The selected strings.
    """
    indices = np.flatnonzero(to_atomic(str_detect(string, pattern, negate)).values == 1)
    return select_elements(to_atomic(string).coerce("character"), indices).to_python()


def str_count(string: Any, pattern: Any = "") -> Any:
    """Count the matches in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern, default=""
        A regular expression, or the result of `fixed` or `regex`. "" matches each character.

    Returns
    -------
    int or array-like of int
        The results, with NA for a missing string.
    """
    return map_matches("integer", lambda text, regex: len(regex.findall(text)), string, pattern)


def str_extract(string: Any, pattern: Any, group: int = 0) -> Any:
    """Extract the first match in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    group : int, default=0
        The capture group to extract. 0 is the whole match.

    Returns
    -------
    str or array-like of str
        The matches, with NA where there is none.
    """
    index = to_count("group", group)

    def extract_match(text: str, regex: re.Pattern[str]) -> str | None:
        if index > regex.groups:
            raise InputError(f"group must be at most {regex.groups}, not {index}.")
        return match[index] if (match := regex.search(text)) else None

    return map_matches("character", extract_match, string, pattern)


def str_extract_all(string: Any, pattern: Any, simplify: bool = False) -> Any:
    """Extract all the matches in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    simplify : bool, default=False
        Whether to return a matrix, whose rows are padded with "".

    Returns
    -------
    list, dict or matrix
        The matches of each string.
    """
    pairs, names = zip_patterns(string, pattern)
    rows: list[list[Any]] = [
        [None] if text is None or regex is None else [match[0] for match in regex.finditer(text)]
        for text, regex in pairs
    ]
    return to_matrix(rows, names) if to_flag("simplify", simplify) else to_list(rows, names)


def str_match(string: Any, pattern: Any) -> Any:
    """Extract the first match in each string, and its capture groups.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str or Pattern
        One regular expression.

    Returns
    -------
    ndarray or Matrix
        One row for each string, with NA where nothing matches.
    """
    pairs, names = zip_patterns(string, pattern)
    [(_, regex)], _ = zip_patterns("", pattern)
    if regex is None or regex.groupindex:
        raise InputError("pattern must not be NA or have named groups.")
    matches = (None if text is None else regex.search(text) for text, _ in pairs)
    rows = [[match[0], *match.groups()] if match else [] for match in matches]
    return to_matrix(rows, names, regex.groups + 1, padding=None)


def _test_strings(
    string: Any, pattern: Any, negate: Any, test: Callable[[str, re.Pattern[str]], object]
) -> Any:
    is_negated = to_flag("negate", negate)
    return map_matches(
        "logical", lambda text, regex: bool(test(text, regex)) != is_negated, string, pattern
    )


def _match_suffix(text: str, regex: re.Pattern[str]) -> re.Match[str] | None:
    return re.search(f"(?:{regex.pattern})\\Z", text, regex.flags)
