"""The application of a function to the elements of vectors and lists."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import build_list
from ..._rlang.names import to_python_name
from ..._rlang.vector_tools import take_elements
from ..base._components import split_components
from ..dplyr._vector_types import find_common_length


def map2(x: Any, y: Any, f: Callable[[Any, Any], Any]) -> Any:
    """Apply a function to the corresponding elements of two vectors or lists.

    Parameters
    ----------
    x, y : object
        The elements, with one common length or length 1.
    f : callable
        The function.

    Returns
    -------
    list or dict
        The results, with the names of `x`.
    """
    return _map_rows([x, y], f)


def imap(x: Any, f: Callable[[Any, Any], Any]) -> Any:
    """Apply a function to each element and its name, or else its 1-based position.

    Parameters
    ----------
    x : object
        A vector, list or data frame.
    f : callable
        The function.

    Returns
    -------
    list or dict
        The results, with the names of `x`.
    """
    elements, names = split_components(x)
    labels = np.arange(1, len(elements) + 1) if names is None else np.array(names, object)
    return _map_rows([x, labels], f)


def pmap(arguments: Any, f: Callable[..., Any]) -> Any:
    """Apply a function to the corresponding elements of several vectors or lists.

    Parameters
    ----------
    arguments : list, dict or DataFrame
        The vectors or lists. The elements of a named one are keyword arguments.
    f : callable
        The function.

    Returns
    -------
    list or dict
        The results, with the names of the first vector or list.
    """
    sources, names = split_components(arguments)
    keywords = [name and to_python_name(name) for name in names or [""] * len(sources)]

    def apply_function(*values: Any) -> Any:
        pairs = list(zip(keywords, values, strict=True))
        return f(*(v for key, v in pairs if not key), **{key: v for key, v in pairs if key})

    return _map_rows(sources, apply_function)


def keep(x: Any, p: Callable[[Any], Any]) -> Any:
    """Select the elements that satisfy a predicate.

    Parameters
    ----------
    x : object
        A vector, list or data frame.
    p : callable
        The predicate, which returns one logical value other than NA.

    Returns
    -------
    object
        The elements, in a container like `x`.
    """
    return _select_elements(x, p, expected=True)


def discard(x: Any, p: Callable[[Any], Any]) -> Any:
    """Remove the elements that satisfy a predicate.

    Parameters
    ----------
    x : object
        A vector, list or data frame.
    p : callable
        The predicate, which returns one logical value other than NA.

    Returns
    -------
    object
        The other elements, in a container like `x`.
    """
    return _select_elements(x, p, expected=False)


def reduce(x: Any, f: Callable[[Any, Any], Any], *, init: Any = None, dir: str = "forward") -> Any:
    """Combine the elements with a binary function.

    Parameters
    ----------
    x : object
        A vector, list or data frame.
    f : callable
        The function.
    init : object, optional
        The value that precedes the elements, or follows them if `dir` is "backward".
    dir : {"forward", "backward"}, default="forward"
        The end at which to start.

    Returns
    -------
    object
        The last result of `f`.
    """
    is_backward = match_option("dir", dir, ("forward", "backward")) == "backward"
    elements = split_components(x)[0][:: -1 if is_backward else 1]
    if not (values := elements if init is None else [init, *elements]):
        raise InputError("init is required if x is empty.")
    return functools.reduce((lambda result, item: f(item, result)) if is_backward else f, values)


def _map_rows(sources: Sequence[Any], function: Callable[..., Any]) -> Any:
    if not sources:
        return []
    columns = [split_components(source)[0] for source in sources]
    length = find_common_length([len(column) for column in columns])
    rows = zip(
        *(column * length if len(column) == 1 else column for column in columns), strict=True
    )
    names = split_components(sources[0])[1] if len(columns[0]) == length else None
    return build_list([function(*row) for row in rows], names)


def _select_elements(x: Any, predicate: Callable[[Any], Any], expected: bool) -> Any:
    results = [to_atomic(predicate(element)) for element in split_components(x)[0]]
    if any(r.type != "logical" or len(r) != 1 or r.find_missing()[0] for r in results):
        raise InputError("p must return one logical value other than NA.")
    return take_elements(x, np.flatnonzero([result.values[0] == expected for result in results]))
