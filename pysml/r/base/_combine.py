"""Concatenation of vectors and lists, as by R's `c`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._rlang.atomic import Atomic, find_common_type, format_names, to_atomic
from ..._rlang.containers import (
    build_list,
    is_data_frame,
    is_list,
    split_arguments,
    split_list,
)
from ..._rlang.vector_tools import get_length, is_scalar, take_elements, to_count, to_flag
from ._array_parts import remove_class
from ._dates import as_Date
from ._lists import unlist

_VECTOR_CLASSES = (
    np.ndarray,
    pd.Series,
    pd.DataFrame,
    pd.Index,
    pd.api.extensions.ExtensionArray,
    range,
    tuple,
)


def combine(*values: Any, use_names: bool = True, recursive: bool = False, **named: Any) -> Any:
    """Concatenate values into one vector or list, as R's `c` does.

    Parameters
    ----------
    *values : object
        The vectors and lists. A `Named` item names its elements, and None is skipped.
    use_names : bool, default=True
        Whether the result keeps the names.
    recursive : bool, default=False
        Whether to flatten lists into a vector.
    **named : object
        More values, whose keywords name their elements.

    Returns
    -------
    ndarray, pandas.Series, pandas.Categorical, list, dict or None
        A list if any value is one, None if all are None, and otherwise a vector of the common type.
        It is a Series if it has names.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.combine(a=1, b=base.combine(2, 3)).to_dict()
    {'a': 1.0, 'b1': 2.0, 'b2': 3.0}
    """
    use_names, recursive = to_flag("use_names", use_names), to_flag("recursive", recursive)
    if values and not named and all(type(value) in (float, int, np.float64) for value in values):
        return np.array(values, float)
    arguments, tags = split_arguments(values, named)
    is_factor_first = bool(arguments) and isinstance(
        getattr(arguments[0], "dtype", None), pd.CategoricalDtype
    )
    if (recursive or is_factor_first) and any(is_list(v) or is_data_frame(v) for v in arguments):
        return unlist(build_list(arguments, tags), use_names=use_names)
    # R dispatches on the first argument, even if that is NULL.
    is_dispatched = bool(arguments) and arguments[0] is not None
    tags = [tag for tag, value in zip(tags, arguments, strict=True) if value is not None]
    parts = [_to_part(value) for value in arguments if value is not None]
    if not parts:
        return None
    names = _combine_names(parts, tags) if use_names else None
    vectors = [part for part in parts if isinstance(part, Atomic)]
    if len(vectors) < len(parts):
        items = [item for part in parts for item in _split_part(part)]
        return build_list(items, None if names is None else format_names(names))
    result = concatenate_vectors(vectors if is_dispatched else list(map(remove_class, vectors)))
    return replace(result, axes=() if names is None else (names,)).to_python()


def append(x: Any, values: Any, after: Any = None) -> Any:
    """Insert elements into a vector or list.

    Parameters
    ----------
    x : array-like, list or dict
        The vector or list.
    values : object
        The elements to insert.
    after : int, optional
        The number of elements of `x` that precede `values`. The default is all of them.

    Returns
    -------
    ndarray, pandas.Series, pandas.Categorical, list, dict or None
        The result of `combine` on the three parts.
    """
    length = get_length(x)
    count = length if after is None else to_count("after", after)
    if count == 0:
        return combine(values, x)
    if count >= length:
        return combine(x, values)
    indices = np.arange(length)
    return combine(take_elements(x, indices[:count]), values, take_elements(x, indices[count:]))


def concatenate_vectors(vectors: list[Atomic]) -> Atomic:
    """Concatenate one or more `vectors` without their names. The first determines the class."""
    first = vectors[0]
    if first.type == "Date":
        dates = [to_atomic(as_Date(vector.to_python())).values for vector in vectors]
        return Atomic("Date", np.concatenate(dates))
    if all(vector.type == "factor" for vector in vectors):
        levels = tuple(dict.fromkeys(level for vector in vectors for level in vector.levels))
        code_by_level = {level: code for code, level in enumerate(levels, 1)}
        codes = [
            np.array([np.nan, *map(code_by_level.get, vector.levels)], float)[
                np.nan_to_num(vector.values).astype(np.int64)
            ]
            for vector in vectors
        ]
        is_ordered = all(vector.is_ordered and vector.levels == levels for vector in vectors)
        return Atomic("factor", np.concatenate(codes), levels=levels, is_ordered=is_ordered)
    type = find_common_type(vectors)
    return Atomic(type, np.concatenate([remove_class(v).coerce(type).values for v in vectors]))


def _to_part(value: Any) -> Any:
    """Return an `Atomic` for a vector, and otherwise a list or data frame."""
    if is_list(value) or is_data_frame(value):
        return value
    return to_atomic(value) if is_scalar(value) or isinstance(value, _VECTOR_CLASSES) else [value]


def _split_part(part: Any) -> list[Any]:
    if not isinstance(part, Atomic):
        return split_list(part)[0]
    vector = remove_class(part.drop_attributes())
    return [
        replace(vector, values=vector.values[index : index + 1]).to_python(as_scalar=True)
        for index in range(len(vector))
    ]


def _combine_names(parts: list[Any], tags: list[str]) -> pd.Index | None:
    """Return the names of the concatenated `parts`, whose argument names are `tags`."""
    inner_names = [
        part.names if isinstance(part, Atomic) else split_list(part)[1] for part in parts
    ]
    if not any(tags) and all(names is None for names in inner_names):
        return None
    result: list[Any] = []
    for part, tag, names in zip(parts, tags, inner_names, strict=True):
        length = len(part) if isinstance(part, Atomic) else get_length(part)
        labels = format_names(names) if isinstance(names, pd.Index) else names or [""] * length
        if not tag:
            result.extend(labels)
            continue
        for number, label in enumerate(labels, 1):
            suffix = f".{label or 'NA'}" if label != "" else str(number) if length > 1 else ""
            result.append(tag + suffix)
    return pd.Index(result, object) if result else None
