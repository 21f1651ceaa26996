"""Concatenation and quoting of strings."""

import re
from typing import Any

import numpy as np

from ..._rlang.containers import split_arguments
from ..._rlang.names import deduplicate_names
from ..._rlang.vector_tools import is_scalar, to_count, to_flag, to_string
from ._text_vectors import pack_strings, to_character_vector, to_labels, zip_recycled


def paste(*values: Any, sep: str = " ", collapse: str | None = None) -> Any:
    """Concatenate vectors elementwise as strings.

    Parameters
    ----------
    *values : scalar or array-like
        The vectors, recycled to the longest. An empty one counts as "" unless all are empty, and
        missing values become "NA".
    sep : str, default=" "
        The separator between the elements of different vectors.
    collapse : str, optional
        A separator with which to join the results into one string.

    Returns
    -------
    str or ndarray of str
        One string if all `values` are scalars or `collapse` is set, and otherwise an array.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.paste("x", [1, 2, 3], sep="", collapse=" + ")
    'x1 + x2 + x3'
    """
    arguments = split_arguments(values, {})[0]
    vectors = list(map(to_labels, arguments))
    rows = zip_recycled([vector or [""] for vector in vectors]) if any(vectors) else []
    strings = list(map(to_string("sep", sep).join, rows))
    if collapse is not None:
        return to_string("collapse", collapse).join(strings)
    return strings[0] if strings and all(map(is_scalar, arguments)) else np.array(strings, object)


def paste0(*values: Any, collapse: str | None = None) -> Any:
    """Concatenate vectors elementwise as strings, without a separator.

    Parameters
    ----------
    *values : scalar or array-like
        The vectors, as in `paste`.
    collapse : str, optional
        A separator with which to join the results into one string.

    Returns
    -------
    str or ndarray of str
        One string if all `values` are scalars or `collapse` is set, and otherwise an array.
    """
    return paste(*values, sep="", collapse=collapse)


def toString(x: Any, width: Any = None, collapse: str = ", ") -> str:
    """Join the elements of a vector into one string.

    Parameters
    ----------
    x : scalar or array-like
        The values.
    width : int, optional
        The maximum length, at least 6. A longer result is truncated and ends with "....".
    collapse : str, default=", "
        The separator.

    Returns
    -------
    str
        The joined elements.
    """
    text = paste(x, collapse=collapse)
    limit = 0 if width is None else to_count("width", width)
    return text[: max(limit, 6) - 4] + "...." if 0 < limit < len(text) else text


def make_unique(names: Any) -> Any:
    """Append ".1", ".2" and so on to repeated strings.

    Parameters
    ----------
    names : array-like of str
        The strings.

    Returns
    -------
    ndarray of str
        Distinct strings, in which each first occurrence is unchanged.
    """
    labels = to_labels(names)
    triples = zip(to_character_vector(names).values, labels, deduplicate_names(labels), strict=True)
    return np.array([text if new == label else new for text, label, new in triples], object)


def noquote(obj: Any) -> Any:
    """Return strings unchanged. In R, the function only marks them for printing without quotes.

    Parameters
    ----------
    obj : object
        The strings.

    Returns
    -------
    object
        The argument itself.
    """
    return obj


def sQuote(x: Any, q: bool = True) -> Any:
    """Enclose strings in single quotation marks.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    q : bool, default=True
        Whether to use typographic quotation marks instead of ASCII ones.

    Returns
    -------
    str or ndarray of str
        The quoted strings.
    """
    return _enclose(x, "\u2018\u2019" if to_flag("q", q) else "''")


def dQuote(x: Any, q: bool = True) -> Any:
    """Enclose strings in double quotation marks.

    Parameters
    ----------
    x : str or array-like
        The strings. Other values are converted with `as_character`.
    q : bool, default=True
        Whether to use typographic quotation marks instead of ASCII ones.

    Returns
    -------
    str or ndarray of str
        The quoted strings.
    """
    return _enclose(x, "\u201c\u201d" if to_flag("q", q) else '""')


def shQuote(string: Any) -> Any:
    """Quote strings for a POSIX shell.

    Parameters
    ----------
    string : str or array-like of str
        The strings.

    Returns
    -------
    str or ndarray of str
        The strings in single quotes or, if any contains one, in double quotes with escapes.
    """
    labels = to_labels(string)
    if not any("'" in text for text in labels):
        return _enclose(string, "''")
    return pack_strings(
        ('"' + re.sub(r'(["$`\\])', r"\\\1", text) + '"' for text in labels), [string]
    )


def _enclose(x: Any, marks: str) -> Any:
    return pack_strings((marks[0] + text + marks[1] for text in to_labels(x)), [x])
