"""Lengths, substrings, case and other elementwise operations on strings."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_list
from ..._rlang.vector_tools import get_length, is_scalar, to_string
from ._array_parts import remove_class
from ._components import recycle_values
from ._regex import sub
from ._text_vectors import compute_width, map_strings, to_character_vector, zip_recycled


def nchar(x: Any, type: str = "chars") -> Any:
    """Count the characters in each string.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    type : {"chars", "bytes", "width"}, default="chars"
        Whether to count characters, UTF-8 bytes or terminal columns.

    Returns
    -------
    int or array-like
        The counts, with the names and dimensions of `x`. That of a missing value is NaN, except
        that its width is 2.
    """
    type = match_option("type", to_string("type", type), ("chars", "bytes", "width"))
    vector = to_character_vector(x) if is_list(x) else to_atomic(x)
    if vector.type == "factor":
        raise InputError("x must hold strings, not a factor.")
    vector = remove_class(vector)
    measures: dict[str, Any] = {"bytes": lambda text: len(text.encode()), "width": compute_width}
    measure, missing_count = measures.get(type, len), 2 if type == "width" else np.nan
    counts = [
        missing_count if text is None else measure(text)
        for text in vector.coerce("character").values
    ]
    return replace(vector, type="integer", values=np.array(counts, float)).to_python(is_scalar(x))


def nzchar(x: Any) -> Any:
    """Test whether each string is non-empty.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.

    Returns
    -------
    bool or ndarray of bool
        The results. A missing value counts as non-empty.
    """
    return Atomic("logical", (to_character_vector(x).values != "") * 1.0).to_python(is_scalar(x))


def substr(x: Any, start: Any, stop: Any) -> Any:
    """Extract a substring of each string.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    start, stop : int or array-like of int
        The 1-based numbers of the first and the last character, recycled to the length of `x`.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    vector = to_character_vector(x)
    bounds = [to_atomic(bound).coerce("integer").values for bound in (start, stop)]
    if len(vector) and not all(map(len, bounds)):
        raise InputError("start and stop must not be empty.")
    strings = [
        None
        if text is None or math.isnan(first + last)
        else text[max(int(first) - 1, 0) : max(int(last), 0)]
        for text, first, last in zip_recycled([vector.values, *bounds])[: len(vector)]
    ]
    return replace(vector, values=np.array(strings, object)).to_python(
        all(map(is_scalar, (x, start, stop)))
    )


def substring(text: Any, first: Any, last: Any = 1000000) -> Any:
    """Extract substrings, recycling the strings as well as the bounds.

    Parameters
    ----------
    text : str or array-like
        The strings.
    first : int or array-like of int
        The 1-based number of the first character.
    last : int or array-like of int, default=1000000
        The 1-based number of the last character.

    Returns
    -------
    str or array-like of str
        One substring per element of the longest argument.
    """
    length = max(get_length(first), get_length(last))
    if 0 < get_length(text) < length:
        text = recycle_values(to_character_vector(text).values, length)
    return substr(text, first, last)


def toupper(x: Any) -> Any:
    """Convert strings to upper case, character by character.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    return map_strings(x, lambda text: _convert_case(text, str.upper))


def tolower(x: Any) -> Any:
    """Convert strings to lower case, character by character.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    return map_strings(x, lambda text: _convert_case(text, str.lower))


def trimws(x: Any, which: str = "both", whitespace: str | None = None) -> Any:
    """Remove leading and trailing whitespace.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    which : {"both", "left", "right"}, default="both"
        The ends to trim.
    whitespace : str, optional
        A regular expression for one character. The default matches a space, tab or line terminator.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    which = match_option("which", to_string("which", which), ("both", "left", "right"))
    pattern = "[ \t\r\n]" if whitespace is None else to_string("whitespace", whitespace)
    x = x if which == "right" else sub(f"^{pattern}+", "", x, perl=True)
    return x if which == "left" else sub(f"{pattern}+$", "", x, perl=True)


def startsWith(x: Any, prefix: Any) -> Any:
    """Test whether each string starts with a prefix.

    Parameters
    ----------
    x, prefix : str or array-like of str
        The strings and the prefixes, which are recycled.

    Returns
    -------
    bool or array-like of bool
        The results, which are missing where either string is.
    """
    return _test_affixes(x, prefix, str.startswith)


def endsWith(x: Any, suffix: Any) -> Any:
    """Test whether each string ends with a suffix.

    Parameters
    ----------
    x, suffix : str or array-like of str
        The strings and the suffixes, which are recycled.

    Returns
    -------
    bool or array-like of bool
        The results, which are missing where either string is.
    """
    return _test_affixes(x, suffix, str.endswith)


def strrep(x: Any, times: Any) -> Any:
    """Repeat each string.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    times : int or array-like of int
        The numbers of copies. Both arguments are recycled.

    Returns
    -------
    str or array-like of str
        The concatenated copies, with the names of `x`.
    """
    vector, counts = to_character_vector(x), to_atomic(times).coerce("integer").values
    if len(vector) and (counts < 0).any():
        raise InputError(f"times must not be negative, but is {times!r}.")
    strings = [
        None if text is None or math.isnan(count) else text * int(count)
        for text, count in zip_recycled([vector.values, counts])
    ]
    axes = (vector.names,) if len(strings) == len(vector) else ()
    return Atomic("character", np.array(strings, object), axes=axes).to_python(
        is_scalar(x) and is_scalar(times)
    )


def chartr(old: Any, new: Any, x: Any) -> Any:
    """Replace each character of one set with the corresponding character of another.

    Parameters
    ----------
    old, new : str
        The characters, which may include ranges such as "a-c".
    x : str or array-like
        The strings. Other values are converted with `as_character`.

    Returns
    -------
    str or array-like of str
        The results, with the names and dimensions of `x`.
    """
    source, target = _expand_ranges(to_string("old", old)), _expand_ranges(to_string("new", new))
    if len(source) > len(target):
        raise InputError(f"old has {len(source)} characters, but new has only {len(target)}.")
    table = str.maketrans(source, target[: len(source)])
    return map_strings(x, lambda text: text.translate(table))


def _convert_case(text: str, convert: Any) -> str:
    """R maps one character to one, whereas Python expands some, such as the German sharp s."""
    if text.isascii():
        return convert(text)
    return "".join(new if len(new := convert(character)) == 1 else character for character in text)


def _test_affixes(x: Any, affix: Any, test: Any) -> Any:
    vectors = [to_atomic(x), to_atomic(affix)]
    if any(vector.type != "character" for vector in vectors):
        raise InputError(f"Both arguments must hold strings, not {[v.type for v in vectors]}.")
    results = [
        np.nan if None in pair else test(*pair)
        for pair in zip_recycled([v.values for v in vectors])
    ]
    return Atomic("logical", np.array(results, float)).to_python(is_scalar(x) and is_scalar(affix))


def _expand_ranges(characters: str) -> str:
    def expand_range(match: re.Match[str]) -> str:
        if match[1] > match[2]:
            raise InputError(f"The character range {match[0]!r} is decreasing.")
        return "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1)))

    return re.sub(r"(?s)(.)-(.)", expand_range, characters)
