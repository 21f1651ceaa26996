"""Minima and maxima, overall and elementwise."""

import builtins
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_list, split_arguments
from ..._rlang.vector_tools import (
    compute_sort_key,
    drop_missing,
    is_numeric_array,
    is_scalar,
    select_elements,
    to_flag,
    to_numeric_vector,
)
from ._combine import concatenate_vectors
from ._components import recycle_values
from ._lists import unlist
from ._reductions import collect_vectors


def max(*values: Any, na_rm: bool = False) -> Any:
    """Return the largest of all elements.

    Parameters
    ----------
    *values : scalar, array-like or pandas.DataFrame
        Numbers, strings, dates or ordered factors.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    scalar
        The maximum, which is -inf if there are no numbers. A date or factor has length 1.
    """
    if convert := _select_scalar_type(values):
        return convert(builtins.max(values))
    if _is_complete_array(values):
        return values[0][values[0].argmax()]
    return _find_extremes(_pool_values(values), [np.argmax], na_rm).to_python(as_scalar=True)


def min(*values: Any, na_rm: bool = False) -> Any:
    """Return the smallest of all elements.

    Parameters
    ----------
    *values : scalar, array-like or pandas.DataFrame
        Numbers, strings, dates or ordered factors.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    scalar
        The minimum, which is inf if there are no numbers. A date or factor has length 1.
    """
    if convert := _select_scalar_type(values):
        return convert(builtins.min(values))
    if _is_complete_array(values):
        return values[0][values[0].argmin()]
    return _find_extremes(_pool_values(values), [np.argmin], na_rm).to_python(as_scalar=True)


def range(*values: Any, na_rm: bool = False, finite: bool = False) -> Any:
    """Return the smallest and the largest of all elements.

    Parameters
    ----------
    *values : scalar, array-like, list or pandas.DataFrame
        Numbers, strings, dates or ordered factors.
    na_rm : bool, default=False
        Whether to drop missing values first.
    finite : bool, default=False
        Whether to drop missing and infinite values first.

    Returns
    -------
    ndarray or pandas.Categorical
        The minimum and the maximum.
    """
    vector = _pool_values(tuple(unlist(v) if is_list(v) else v for v in values))
    if (finite := to_flag("finite", finite)) and vector.type != "character":
        vector = select_elements(vector, np.flatnonzero(np.isfinite(vector.values)))
    return _find_extremes(vector, [np.argmin, np.argmax], finite or na_rm).to_python()


def extendrange(x: Any = None, r: Any = None, f: Any = 0.05) -> Any:
    """Extend the range of numbers by a fraction of its width.

    Parameters
    ----------
    x : array-like, optional
        The numbers. Missing values are ignored.
    r : array-like of shape (2,), optional
        The range, which replaces that of `x`.
    f : float or array-like of shape (2,), default=0.05
        The fraction, or one for each end.

    Returns
    -------
    ndarray of shape (2,)
        The extended range.
    """
    limits = to_numeric_vector("r", range(x, na_rm=True) if r is None else r)
    if len(limits) != 2:
        raise InputError(f"r must have 2 elements, not {len(limits)}.")
    fractions = recycle_values(to_numeric_vector("f", f).values, 2) * [-1, 1]
    with np.errstate(all="ignore"):
        values = limits.values + fractions * np.diff(limits.values)
    return replace(limits, type="double", values=values).to_python()


def pmax(*values: Any, na_rm: bool = False) -> Any:
    """Return the elementwise maximum of vectors.

    Parameters
    ----------
    *values : scalar or array-like
        The vectors, which are recycled to the longest.
    na_rm : bool, default=False
        Whether to ignore missing values.

    Returns
    -------
    scalar or array-like
        The maxima, with the names and dimensions of the first vector.
    """
    return _find_parallel_extremes(values, np.greater, na_rm)


def pmin(*values: Any, na_rm: bool = False) -> Any:
    """Return the elementwise minimum of vectors.

    Parameters
    ----------
    *values : scalar or array-like
        The vectors, which are recycled to the longest.
    na_rm : bool, default=False
        Whether to ignore missing values.

    Returns
    -------
    scalar or array-like
        The minima, with the names and dimensions of the first vector.
    """
    return _find_parallel_extremes(values, np.less, na_rm)


def _select_scalar_type(values: tuple[Any, ...]) -> Any:
    """Return the result type if all `values` are numeric scalars other than NaN, or else None."""
    types = set(map(type, values))
    if not types or not types <= {float, int, np.float64, np.int64} or any(v != v for v in values):
        return None
    return np.int64 if types == {np.int64} else np.float64


def _is_complete_array(values: tuple[Any, ...]) -> bool:
    """Return whether `values` are one vector with some numbers and without NA."""
    is_array = len(values) == 1 and is_numeric_array(values[0]) and len(values[0]) > 0
    return is_array and not np.isnan(values[0]).any()


def _pool_values(values: tuple[Any, ...]) -> Atomic:
    return _concatenate_ordered(collect_vectors(values) or [Atomic("double", np.zeros(0))])


def _concatenate_ordered(vectors: list[Atomic]) -> Atomic:
    vector = concatenate_vectors(vectors)
    if any(part.type == "factor" for part in vectors) and not vector.is_ordered:
        raise InputError("Factors have a minimum and maximum only if ordered, with equal levels.")
    return vector.coerce("integer") if vector.type == "logical" else vector


def _find_extremes(vector: Atomic, searches: list[Any], na_rm: Any) -> Atomic:
    """Return one element of `vector` for each of `searches`, which are `argmin` or `argmax`."""
    vector = drop_missing(vector) if to_flag("na_rm", na_rm) else vector
    if len(vector):
        # Both searches return the index of a NaN if there is one.
        key = compute_sort_key(vector)
        return select_elements(vector, np.array([search(key) for search in searches]))
    if vector.type in ("integer", "double"):
        return Atomic("double", np.array([np.inf if s is np.argmin else -np.inf for s in searches]))
    return replace(
        vector, values=np.full(len(searches), None if vector.type == "character" else np.nan)
    )


def _find_parallel_extremes(values: tuple[Any, ...], is_beyond: np.ufunc, na_rm: Any) -> Any:
    vectors = list(map(to_atomic, split_arguments(values, {})[0]))
    if not vectors:
        raise InputError("At least one vector is required.")
    pooled = _concatenate_ordered(vectors)
    lengths = list(map(len, vectors))
    length = builtins.max(lengths) if all(lengths) else 0
    key, na_rm = compute_sort_key(pooled), to_flag("na_rm", na_rm)
    offsets = np.arange(length)
    indices = offsets % (lengths[0] or 1)
    for start, count in zip(np.cumsum(lengths), lengths[1:], strict=False):
        candidates = start + offsets % (count or 1)
        current, other = key[indices], key[candidates]
        is_replaced = is_beyond(other, current) | np.isnan(current if na_rm else other)
        indices = np.where(is_replaced, candidates, indices)
    result = select_elements(pooled, indices)
    if (first := vectors[0]).values.size == length:
        result = replace(result, dim=first.dim, axes=first.axes, is_table=first.is_table)
    return result.to_python(all(map(is_scalar, values)))
