"""String search and replacement with R's regular expression syntax."""

import itertools
import re
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Bools
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import build_list, is_list
from ..._rlang.vector_tools import select_elements, to_flag
from ._regex_syntax import Pattern, compile_pattern
from ._text_vectors import map_strings, to_character_vector


def sub(
    pattern: Any,
    replacement: Any,
    x: Any,
    ignore_case: bool = False,
    fixed: bool = False,
    *,
    perl: bool = False,
) -> Any:
    """Replace the first match of a pattern in each string.

    Parameters
    ----------
    pattern : str
        A regular expression, which may use POSIX classes such as "[[:digit:]]".
    replacement : str
        The new text, in which a backslash and a digit insert that capture group. With `perl`, a
        backslash and U, L or E start upper case, start lower case, or end either.
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    ignore_case : bool, default=False
        Whether matching is case-insensitive. It has no effect if `fixed` is True.
    fixed : bool, default=False
        Whether `pattern` and `replacement` are literal strings.
    perl : bool, default=False
        Whether the pattern has PCRE syntax instead of POSIX extended syntax.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    return _replace_matches(
        _compile(pattern, ignore_case, perl, fixed), replacement, x, perl, fixed, 1
    )


def gsub(
    pattern: Any,
    replacement: Any,
    x: Any,
    ignore_case: bool = False,
    fixed: bool = False,
    *,
    perl: bool = False,
) -> Any:
    """Replace every match of a pattern in each string.

    Parameters
    ----------
    pattern : str
        A regular expression, which may use POSIX classes such as "[[:digit:]]".
    replacement : str
        The new text, as in `sub`.
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    ignore_case : bool, default=False
        Whether matching is case-insensitive. It has no effect if `fixed` is True.
    fixed : bool, default=False
        Whether `pattern` and `replacement` are literal strings.
    perl : bool, default=False
        Whether the pattern has PCRE syntax instead of POSIX extended syntax.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    return _replace_matches(
        _compile(pattern, ignore_case, perl, fixed), replacement, x, perl, fixed, None
    )


def grepl(
    pattern: Any,
    x: Any,
    ignore_case: bool = False,
    fixed: bool = False,
    *,
    perl: bool = False,
) -> Bools:
    """Test whether each string contains a match of a pattern.

    Parameters
    ----------
    pattern : str
        A regular expression, which may use POSIX classes such as "[[:digit:]]".
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    ignore_case : bool, default=False
        Whether matching is case-insensitive. It has no effect if `fixed` is True.
    fixed : bool, default=False
        Whether the pattern is a literal string.
    perl : bool, default=False
        Whether the pattern has PCRE syntax instead of POSIX extended syntax.

    Returns
    -------
    ndarray of bool
        One element per string, which is False for a missing value.
    """
    regex, strings = (
        _compile(pattern, ignore_case, perl, fixed).regex,
        to_character_vector(x).values,
    )
    return np.array([text is not None and bool(regex.search(text)) for text in strings], bool)


def grep(
    pattern: Any,
    x: Any,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Any:
    """Find the strings that contain a match of a pattern.

    Parameters
    ----------
    pattern : str
        A regular expression, which may use POSIX classes such as "[[:digit:]]".
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    ignore_case : bool, default=False
        Whether matching is case-insensitive. It has no effect if `fixed` is True.
    perl : bool, default=False
        Whether the pattern has PCRE syntax instead of POSIX extended syntax.
    value : bool, default=False
        Whether to return the strings instead of their indices.
    fixed : bool, default=False
        Whether the pattern is a literal string.
    invert : bool, default=False
        Whether to find the strings without a match instead.

    Returns
    -------
    ndarray or pandas.Series
        The 0-based indices, or the strings with their names.
    """
    indices = np.flatnonzero(
        grepl(pattern, x, ignore_case, fixed=fixed, perl=perl) != to_flag("invert", invert)
    )
    if not to_flag("value", value):
        return indices
    vector = to_character_vector(x) if is_list(x) else to_atomic(x).coerce("character")
    return select_elements(vector, indices).to_python()


def strsplit(x: Any, split: Any, fixed: bool = False, perl: bool = False) -> Any:
    """Split each string at the matches of a pattern.

    Parameters
    ----------
    x : str or array-like of str
        The strings to split.
    split : str or array-like of str
        Regular expressions for the separator, recycled along `x`. The empty string splits into
        characters.
    fixed : bool, default=False
        Whether the pattern is a literal string.
    perl : bool, default=False
        Whether the pattern has PCRE syntax instead of POSIX extended syntax.

    Returns
    -------
    list or dict of ndarray
        The substrings of each string, with the names of `x`. As in R, a final empty substring is
        dropped.
    """
    vector = to_atomic(x)
    if vector.type != "character":
        raise InputError(f"x must hold strings, not values of the type {vector.type!r}.")
    patterns = to_character_vector(split).values.tolist() or [""]
    is_posix = not (to_flag("perl", perl) or to_flag("fixed", fixed))
    if is_posix and not all(text.isascii() for text in filter(None, vector.values)):
        for pattern in filter(None, patterns):
            if _compile(pattern, False, False, False).find_match(""):
                raise InputError(
                    f"split={pattern!r} can match no characters, for which R's result on "
                    "non-ASCII text is not reproduced."
                )
    separators = itertools.cycle(patterns)
    results = [
        np.array(_split_string(text, separator, perl, fixed), object)
        for text, separator in zip(vector.values, separators, strict=False)
    ]
    return build_list(results, None if vector.names is None else format_names(vector.names))


def _get_first_string(name: str, value: Any) -> str | None:
    strings = [value] if isinstance(value, str) else to_character_vector(value).values
    if not len(strings):
        raise InputError(f"{name} must not be empty.")
    return strings[0]


def _compile(pattern: Any, ignore_case: Any, perl: Any, fixed: Any) -> Pattern:
    if (text := _get_first_string("pattern", pattern)) is None:
        raise InputError("pattern must not be NA.")
    flags = to_flag("ignore_case", ignore_case), to_flag("perl", perl), to_flag("fixed", fixed)
    return compile_pattern(text, *flags)


def _split_string(text: str | None, separator: str | None, perl: Any, fixed: Any) -> list[Any]:
    if text is None or separator is None:
        return [text]
    if not separator:
        return list(text)
    if to_flag("fixed", fixed) or re.escape(separator) == separator or separator == " ":
        substrings = text.split(separator)
        return substrings if substrings[-1] else substrings[:-1]
    pattern, substrings = _compile(separator, False, perl, False), []
    # R searches the remainder as a new string, so that "^" matches after each separator.
    while text and (match := pattern.find_match(text)):
        substrings.append(text[: match.start() if match.end() else 1])
        text = text[max(match.end(), 1) :]
    return [*substrings, text] if text else substrings


def _expand_replacement(tokens: list[str], match: re.Match[str], is_perl: bool) -> str:
    parts, case = [], "E"
    for token in tokens:
        if token[0] != "\\":
            parts.append(token)
        elif token[1:] and token[1] in "123456789":
            group = (match[int(token[1])] or "") if int(token[1]) <= match.re.groups else ""
            parts.append(group.upper() if case == "U" else group.lower() if case == "L" else group)
        elif is_perl and token[1:] in ("U", "L", "E"):
            case = token[1]
        else:
            parts.append(token[1:])
    return "".join(parts)


def _replace_matches(
    pattern: Pattern, replacement: Any, x: Any, perl: Any, fixed: Any, max_count: int | None
) -> Any:
    """Replace up to `max_count` matches in each string of `x`, or all if it is None."""
    template = _get_first_string("replacement", replacement)
    tokens = re.findall(r"\\.?|[^\\]+", template or "", re.DOTALL)
    is_literal, is_perl = (
        to_flag("fixed", fixed) or "\\" not in (template or ""),
        to_flag("perl", perl),
    )
    if pattern.has_ambiguous_groups and any(re.fullmatch(r"\\[1-9]", token) for token in tokens):
        raise InputError("R's capture groups for repeated alternatives need perl=True.")

    def replace_in_string(text: str) -> str | None:
        parts, end = [], 0
        for match in itertools.islice(pattern.iterate_matches(text), max_count):
            if template is None:
                return None
            new_text = template if is_literal else _expand_replacement(tokens, match, is_perl)
            parts += [text[end : match.start()], new_text]
            end = match.end()
        return "".join(parts) + text[end:]

    return map_strings(x, replace_in_string)


def regexpr(
    pattern: Any, text: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Any:
    """Locate the first match of a pattern in each string.

    Parameters
    ----------
    pattern : str
        A regular expression, which may use POSIX classes such as "[[:digit:]]".
    text : str or array-like
        The strings.
    ignore_case : bool, default=False
        Whether matching is case-insensitive.
    perl : bool, default=False
        Whether the pattern has PCRE syntax instead of POSIX extended syntax.
    fixed : bool, default=False
        Whether the pattern is a literal string.

    Returns
    -------
    ndarray
        The 1-based positions, as `substring` takes them, with -1 where nothing matches.
    """
    regex, strings = (
        _compile(pattern, ignore_case, perl, fixed).regex,
        to_character_vector(text).values,
    )
    positions = [
        np.nan if string is None else match.start() + 1 if (match := regex.search(string)) else -1
        for string in strings
    ]
    return Atomic("integer", np.array(positions, float)).to_python()
