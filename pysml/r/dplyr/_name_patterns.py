"""The selection of columns by a pattern of their names."""

import re
from collections.abc import Callable
from typing import Any

from ..._rlang.atomic import to_atomic
from .. import base
from ._selectors import Selector, any_of


def _select_matches(
    patterns: Any, build_regex: Callable[[str], str], ignore_case: bool
) -> Selector:
    regexes = [build_regex(pattern) for pattern in to_atomic(patterns).values]
    flags = re.IGNORECASE if ignore_case else re.NOFLAG
    return Selector(
        lambda frame: [n for regex in regexes for n in frame.columns if re.search(regex, n, flags)]
    )


def starts_with(match: Any, ignore_case: bool = True) -> Selector:
    """Select the columns whose names begin with a text.

    Parameters
    ----------
    match : str or array-like of str
        The text, or several alternatives.
    ignore_case : bool, default=True
        Whether upper and lower case are equal.

    Returns
    -------
    Selector
        The selection.
    """
    return _select_matches(match, lambda text: f"^{re.escape(text)}", ignore_case)


def ends_with(match: Any, ignore_case: bool = True) -> Selector:
    """Select the columns whose names end with a text.

    Parameters
    ----------
    match : str or array-like of str
        The text, or several alternatives.
    ignore_case : bool, default=True
        Whether upper and lower case are equal.

    Returns
    -------
    Selector
        The selection.
    """
    return _select_matches(match, lambda text: f"{re.escape(text)}$", ignore_case)


def contains(match: Any, ignore_case: bool = True) -> Selector:
    """Select the columns whose names contain a text.

    Parameters
    ----------
    match : str or array-like of str
        The text, or several alternatives.
    ignore_case : bool, default=True
        Whether upper and lower case are equal.

    Returns
    -------
    Selector
        The selection.
    """
    return _select_matches(match, re.escape, ignore_case)


def matches(match: Any, ignore_case: bool = True) -> Selector:
    """Select the columns whose names match a regular expression.

    Parameters
    ----------
    match : str or array-like of str
        The regular expression in R's syntax, or several alternatives.
    ignore_case : bool, default=True
        Whether upper and lower case are equal.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(
        lambda frame: [
            name
            for pattern in to_atomic(match).values
            for name in frame.columns
            if base.grepl(pattern, name, ignore_case=ignore_case)
        ]
    )


def num_range(prefix: str, range: Any) -> Selector:
    """Select the existing columns whose names are a prefix and a number.

    Parameters
    ----------
    prefix : str
        The text before the number.
    range : array-like of int
        The numbers.

    Returns
    -------
    Selector
        The selection.
    """
    return any_of([f"{prefix}{int(number)}" for number in to_atomic(range).values])
