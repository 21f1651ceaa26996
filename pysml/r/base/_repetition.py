"""Repetition, reversal and truncation of vectors, and their combinations."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import Tibble, build_list, is_data_frame, is_list, split_list
from ..._rlang.vector_tools import (
    get_length,
    select_elements,
    take_elements,
    to_count,
    to_flag,
    to_number,
)
from ._combine import concatenate_vectors
from ._vectors import convert_scalar_sequence


def rep(
    x: Any, times: Any = 1, length_out: Any = None, each: Any = 1, *, keep_list: bool = False
) -> Any:
    """Repeat a vector or its elements.

    Parameters
    ----------
    x : scalar, array-like, list or dict
        The values.
    times : int or array-like of int, default=1
        The number of copies of the vector, or one count per element.
    length_out : int, optional
        The length to which the result is recycled or truncated. It overrides `times`.
    each : int, default=1
        The number of consecutive copies of each element, applied first.
    keep_list : bool, default=False
        Whether a list of scalars is an R list, which gives a list, instead of a vector.

    Returns
    -------
    ndarray, pandas.Series, pandas.Categorical or list
        The repeated values, with their names.
    """
    x = x if keep_list else convert_scalar_sequence(x)
    if is_data_frame(x):
        x = build_list(*split_list(x))
    length = get_length(x)
    indices = np.arange(length).repeat(to_count("each", each))
    if length_out is not None and not to_atomic(length_out).find_missing().all():
        count = to_count("length_out", length_out)
        if length == 0 and count and x is not None:
            return _make_missing(x, count)
        if length and count and not len(indices):
            raise InputError("each must be positive if length_out is.")
        indices = np.resize(indices, count)
    elif length:
        counts = to_atomic(times).coerce("integer").values
        if len(counts) not in (1, len(indices)) or not (counts >= 0).all():
            raise InputError(f"times must be one count or {len(indices)} counts, not {times!r}.")
        counts = counts.astype(np.int64)
        indices = np.tile(indices, counts[0]) if len(counts) == 1 else indices.repeat(counts)
    if x is None or is_list(x):
        return take_elements(x, indices)
    return replace(select_elements(to_atomic(x), indices), is_table=False).to_python()


def rep_len(x: Any, length_out: Any) -> Any:
    """Recycle a vector to a given length, without its names.

    Parameters
    ----------
    x : scalar, array-like, list or dict
        The values.
    length_out : int
        The length of the result.

    Returns
    -------
    ndarray, pandas.Categorical or list
        The recycled values.
    """
    if x is not None:
        is_recursive = is_list(x) or is_data_frame(x)
        x = split_list(x)[0] if is_recursive else to_atomic(x).drop_attributes().to_python()
    return rep(x, length_out=to_count("length_out", length_out), keep_list=True)


def rev(x: Any) -> Any:
    """Reverse the elements of a vector or list, or the columns of a data frame.

    Parameters
    ----------
    x : scalar, array-like, list, dict or pandas.DataFrame
        The values. A matrix is flattened in column-major order.

    Returns
    -------
    object
        The reversed values, with their names.
    """
    return take_elements(x, np.arange(get_length(x))[::-1])


def head(x: Any, n: Any = 6) -> Any:
    """Return the first elements of a vector or list, or the first rows of a matrix or data frame.

    Parameters
    ----------
    x : array-like, list, dict or pandas.DataFrame
        The values.
    n : int or array-like of int, default=6
        The number to keep or, if negative, the number to drop from the end. A second value applies
        to the columns.

    Returns
    -------
    object
        The selected part of `x`.
    """
    return _truncate(x, n, is_tail=False)


def tail(x: Any, n: Any = 6) -> Any:
    """Return the last elements of a vector or list, or the last rows of a matrix or data frame.

    Parameters
    ----------
    x : array-like, list, dict or pandas.DataFrame
        The values.
    n : int or array-like of int, default=6
        The number to keep or, if negative, the number to drop from the start. A second value
        applies to the columns.

    Returns
    -------
    object
        The selected part of `x`. As in R, a matrix without row names gets names such as "[5,]".
    """
    return _truncate(x, n, is_tail=True)


def combn(x: Any, m: Any, FUN: Callable[..., Any] | None = None, simplify: bool = True) -> Any:
    """Generate all combinations of `m` elements, in lexicographic order.

    Parameters
    ----------
    x : int or array-like
        The elements. A single whole number n means the integers 1 to n.
    m : int
        The number of elements in each combination.
    FUN : callable, optional
        A function to apply to each combination.
    simplify : bool, default=True
        Whether to return an array with one column per combination instead of a list.

    Returns
    -------
    ndarray or list
        The combinations, or the results of `FUN`.
    """
    if get_length(x) == 1 and not is_list(x) and to_atomic(x).type in ("integer", "double"):
        number = to_atomic(x).values[0]
        x = np.arange(1, int(number) + 1) if number > 0 and number.is_integer() else x
    length, size = get_length(x), to_count("m", m)
    if size > length:
        raise InputError(f"Cannot choose m={size} of {length} elements.")
    combinations = np.array(list(itertools.combinations(range(length), size)), np.int64)
    simplify = to_flag("simplify", simplify)
    if simplify and FUN is None and not is_list(x):
        vector = select_elements(to_atomic(x).drop_attributes(), combinations.ravel())
        return replace(vector, dim=(size, len(combinations))).to_python()
    results = [take_elements(x, indices) for indices in combinations]
    results = results if FUN is None else list(map(FUN, results))
    if not simplify:
        return results
    if any(map(is_list, results)) or len(set(map(get_length, results))) > 1:
        raise InputError("The results are lists or differ in length. Pass simplify=False.")
    vectors = list(map(to_atomic, results))
    shape = vectors[0].dim or (len(vectors[0]),)
    dim = None if shape == (1,) else (*shape, len(vectors))
    return replace(concatenate_vectors(vectors), dim=dim).to_python()


def _make_missing(x: Any, count: int) -> Any:
    if is_list(x):
        return [None] * count
    vector = to_atomic(x).drop_attributes()
    values = np.full(count, None if vector.type == "character" else np.nan)
    return replace(vector, values=values).to_python()


def _select_end(length: int, count: float, is_tail: bool) -> Ints:
    if math.isnan(count):
        return np.arange(length)
    kept = min(count, length) if count >= 0 else max(length + count, 0)
    return np.arange(length - math.ceil(kept), length) if is_tail else np.arange(int(kept))


def _truncate(x: Any, n: Any, is_tail: bool) -> Any:
    if getattr(x, "ndim", 1) < 2:
        indices = _select_end(get_length(x), to_number("n", n), is_tail)
        # Unlike a subscript, `head` and `tail` keep a table with one element a table.
        is_table = isinstance(x, pd.Series) and to_atomic(x).is_table
        return x.iloc[indices] if is_table else take_elements(x, indices)
    counts = to_atomic(n).coerce("double").values.tolist()
    if not 1 <= len(counts) <= x.ndim or x.ndim > 2:
        raise InputError(f"n has {len(counts)} values for {x.ndim} dimensions. At most 2 work.")
    rows, columns = map(_select_end, x.shape, [*counts, math.nan], [is_tail] * 2)
    if is_data_frame(x):
        result = x.iloc[rows, columns]
        return result.reset_index(drop=True) if isinstance(x, Tibble) else result
    matrix = to_atomic(x)
    axes: list[pd.Index | None] = []
    for indices, names, label, count in zip(
        (rows, columns),
        matrix.axes or (None, None),
        ("[{},]", "[,{}]"),
        [*counts, math.nan],
        strict=False,
    ):
        if names is None and is_tail and not math.isnan(count):
            labels = [label.format(index + 1) for index in indices]
            width = 0 if axes else max(map(len, labels), default=0)
            axes.append(
                pd.Index([text.rjust(width) for text in labels], object) if labels else None
            )
        else:
            axes.append(None if names is None or not len(indices) else names[indices])
    values = matrix.values.reshape(x.shape, order="F")[np.ix_(rows, columns)]
    return replace(matrix, values=values.ravel("F"), dim=values.shape, axes=tuple(axes)).to_python()
