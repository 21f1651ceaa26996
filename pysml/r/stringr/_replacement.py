"""The replacement of matches in strings."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import format_names, to_atomic
from ._elements import map_elements
from ._patterns import Pattern, to_pattern


def str_replace(string: Any, pattern: Any, replacement: Any) -> Any:
    """Replace the first match in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.
    replacement : str or array-like of str
        The new text. For a regular expression, a backslash and a digit insert that group.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return _replace_matches(string, to_pattern(pattern), replacement, max_count=1)


def str_replace_all(string: Any, pattern: Any, replacement: Any = None) -> Any:
    """Replace every match in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str, Pattern or dict
        A regular expression, or the result of `fixed` or `regex`. A dict or a named vector has
        the replacement by regular expression, and its entries apply in order.
    replacement : str or array-like of str, optional
        The new text. For a regular expression, a backslash and a digit insert that group.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    if replacement is not None:
        return _replace_matches(string, to_pattern(pattern), replacement, max_count=0)
    replacements = to_atomic(pattern) if isinstance(pattern, (Mapping, pd.Series)) else None
    if replacements is None or replacements.names is None:
        raise InputError("replacement is required unless pattern has names.")
    for source, text in zip(format_names(replacements.names), replacements.values, strict=True):
        string = _replace_matches(
            string, Pattern(source), pd.NA if text is None else text, max_count=0
        )
    return string


def str_remove(string: Any, pattern: Any) -> Any:
    """Remove the first match in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return str_replace(string, pattern, "")


def str_remove_all(string: Any, pattern: Any) -> Any:
    """Remove every match in each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    pattern : str, array-like of str or Pattern
        A regular expression, or the result of `fixed` or `regex`.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return str_replace_all(string, pattern, "")


def _replace_matches(string: Any, pattern: Pattern, replacement: Any, max_count: int) -> Any:
    """Replace up to `max_count` matches in each string, or all if it is 0."""

    def replace_in_string(text: str | None, source: str | None, template: str | None) -> str | None:
        if text is None or source is None:
            return None
        regex = pattern.compile(source)
        if template is None:
            return None if regex.search(text) else text
        if pattern.is_fixed or "\\" not in template:
            return regex.sub(lambda match: template, text, max_count)
        return regex.sub(lambda match: _expand_template(template, match), text, max_count)

    operands = (string, pattern.source, replacement)
    return map_elements("character", replace_in_string, *operands, skips_missing=False)


def _expand_template(template: str, match: re.Match[str]) -> str:
    def expand_escape(escape: re.Match[str]) -> str:
        if not escape[1].isdecimal():
            return escape[1]
        if int(escape[1]) > match.re.groups:
            raise InputError(f"The replacement {template!r} refers to a group that pattern lacks.")
        return match[int(escape[1])] or ""

    return re.sub(r"\\(.?)", expand_escape, template, flags=re.DOTALL)
