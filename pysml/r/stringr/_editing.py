"""The string functions that take no pattern."""

import re
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._rlang.vector_tools import to_count, to_flag, to_string, to_strings
from ..base._text_vectors import compute_width
from ._elements import map_elements
from ._patterns import WHITESPACE

# An apostrophe or a period between letters does not end a word.
_WORD = re.compile(r"\w+(?:(?:(?<=[^\W\d_])['.\u2019](?=[^\W\d_])|(?<=\d)[.,'](?=\d))\w+)*")
_WHITESPACE_RUN = re.compile(f"[{WHITESPACE}]+")


def str_c(*strings: Any, sep: str = "", collapse: str | None = None) -> Any:
    """Concatenate the corresponding elements of vectors.

    Parameters
    ----------
    *strings : str or array-like
        The vectors, with one common length or length 1.
    sep : str, default=""
        The separator of the elements.
    collapse : str, optional
        The separator with which to join the results into one string.

    Returns
    -------
    str or array-like of str
        The results, with NA where an element is missing.
    """
    separator, operands = to_string("sep", sep), [item for item in strings if item is not None]
    results = np.zeros(0, object)
    if operands:
        results = map_elements(
            "character", lambda *texts: separator.join(texts), *operands, keeps_names=False
        )
    return results if collapse is None else str_flatten(results, collapse)


def str_flatten(
    string: Any, collapse: str = "", last: str | None = None, na_rm: bool = False
) -> Any:
    """Join strings into one.

    Parameters
    ----------
    string : str or array-like
        The strings.
    collapse : str, default=""
        The separator.
    last : str, optional
        The last separator, if it differs.
    na_rm : bool, default=False
        Whether to skip missing strings.

    Returns
    -------
    str or ndarray
        The string, or NA if any is missing.
    """
    texts = [text for text in to_strings(string) if text is not None or not to_flag("na_rm", na_rm)]
    if None in texts:
        return np.array([None], object)
    if last is not None and len(texts) > 1:
        texts[-2:] = [to_string("last", last).join(texts[-2:])]
    return to_string("collapse", collapse).join(texts)


def str_length(string: Any) -> Any:
    """Count the code points of each string.

    Parameters
    ----------
    string : str or array-like
        The strings.

    Returns
    -------
    int or array-like of int
        The results, with NA for a missing string.
    """
    return map_elements("integer", len, string)


def str_sub(string: Any, start: Any = 1, end: Any = -1) -> Any:
    """Extract a substring of each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    start : int or array-like of int, default=1
        The 1-based position of the first character. A negative one counts from the end.
    end : int or array-like of int, default=-1
        The position of the last character.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return map_elements("character", _slice_string, string, numbers=(start, end))


def str_to_lower(string: Any) -> Any:
    """Convert each string to lower case.

    Parameters
    ----------
    string : str or array-like
        The strings.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return map_elements("character", str.lower, string)


def str_to_upper(string: Any) -> Any:
    """Convert each string to upper case.

    Parameters
    ----------
    string : str or array-like
        The strings.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return map_elements("character", str.upper, string)


def str_to_title(string: Any) -> Any:
    """Capitalize each word, and convert its other letters to lower case.

    Parameters
    ----------
    string : str or array-like
        The strings.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return map_elements("character", lambda text: _WORD.sub(_capitalize_word, text), string)


def str_trim(string: Any, side: str = "both") -> Any:
    """Remove whitespace from the ends of each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    side : {"both", "left", "right"}, default="both"
        The ends to trim.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    methods = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    strip = methods[match_option("side", side, list(methods))]
    return map_elements("character", lambda text: strip(text, WHITESPACE), string)


def str_squish(string: Any) -> Any:
    """Trim each string, and replace each run of whitespace in it with one space.

    Parameters
    ----------
    string : str or array-like
        The strings.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return map_elements("character", lambda text: _WHITESPACE_RUN.sub(" ", text).strip(" "), string)


def str_pad(string: Any, width: Any, side: str = "left", pad: Any = " ") -> Any:
    """Pad each string to a minimum display width.

    Parameters
    ----------
    string : str or array-like
        The strings.
    width : int or array-like of int
        The minimum width.
    side : {"left", "right", "both"}, default="left"
        The side that receives the padding.
    pad : str or array-like of str, default=" "
        The padding character.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    left_shares = {"left": 1, "right": 0, "both": 0.5}
    left_share = left_shares[match_option("side", side, list(left_shares))]

    def pad_string(text: str, character: str, min_width: float) -> str:
        count = max(int(min_width) - compute_width(text), 0)
        left_count = int(count * left_share)
        return character * left_count + text + character * (count - left_count)

    return map_elements("character", pad_string, string, pad, numbers=(width,))


def str_trunc(string: Any, width: int, side: str = "right", ellipsis: str = "...") -> Any:
    """Shorten each string to a maximum length.

    Parameters
    ----------
    string : str or array-like
        The strings.
    width : int
        The maximum length, including `ellipsis`.
    side : {"right", "left", "center"}, default="right"
        The part to remove.
    ellipsis : str, default="..."
        The text that replaces the removed part.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    max_length, marker = to_count("width", width), to_string("ellipsis", ellipsis)
    if (kept_count := max_length - len(marker)) < 0:
        raise InputError(f"width must be at least the length {len(marker)} of ellipsis.")
    suffix_lengths = {"right": 0, "left": kept_count, "center": kept_count // 2}
    suffix_length = suffix_lengths[match_option("side", side, list(suffix_lengths))]

    def truncate_string(text: str) -> str:
        if len(text) <= max_length:
            return text
        return text[: kept_count - suffix_length] + marker + text[len(text) - suffix_length :]

    return map_elements("character", truncate_string, string)


def str_dup(string: Any, times: Any) -> Any:
    """Repeat each string.

    Parameters
    ----------
    string : str or array-like
        The strings.
    times : int or array-like of int
        The number of copies. A negative one gives NA.

    Returns
    -------
    str or array-like of str
        The results, with NA for a missing string.
    """
    return map_elements(
        "character",
        lambda text, count: None if count <= -1 else text * int(count),
        string,
        numbers=(times,),
    )


def str_replace_na(string: Any, replacement: str = "NA") -> Any:
    """Replace missing strings.

    Parameters
    ----------
    string : str or array-like
        The strings.
    replacement : str, default="NA"
        The new text.

    Returns
    -------
    str or array-like of str
        The strings.
    """
    label = to_string("replacement", replacement)
    return map_elements(
        "character", lambda text: label if text is None else text, string, skips_missing=False
    )


def _slice_string(text: str, start: float, end: float) -> str:
    first, last = (int(position) + (len(text) + 1) * (position <= -1) for position in (start, end))
    return text[max(first, 1) - 1 : max(last, 0)]


def _capitalize_word(match: re.Match[str]) -> str:
    word = match[0].lstrip("_")
    return match[0].removesuffix(word) + word.capitalize()
