"""Sorting and ranking of vectors, and the indices of true and extreme elements."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import split_arguments
from ..._rlang.vector_tools import (
    compute_ranks,
    compute_sort_key,
    select_elements,
    to_flag,
    to_string,
)
from ._array_parts import build_array, get_axes
from ._vectors import as_vector, convert_times

_TIES_METHODS = ("average", "first", "last", "random", "max", "min")


def order(*keys: Any, na_last: Any = True, decreasing: Any = False) -> Ints:
    """Return the stable permutation that sorts one or more vectors.

    Parameters
    ----------
    *keys : array-like
        Vectors of equal length. Each one breaks the ties of those before it.
    na_last : bool or NA, default=True
        Whether missing values come last or first. NA drops them.
    decreasing : bool or array-like of bool, default=False
        Whether to sort in decreasing order, for all keys or for each.

    Returns
    -------
    ndarray of int
        The 0-based indices in sorted order.
    """
    vectors = [to_atomic(convert_times(key)) for key in split_arguments(keys, {})[0]]
    if len(set(map(len, vectors))) != 1:
        raise InputError(f"The keys must have one length, not {list(map(len, vectors))}.")
    directions = to_atomic(decreasing).coerce("logical").values
    if not len(directions) or np.isnan(directions).any():
        raise InputError(f"decreasing must be True or False, not {decreasing!r}.")
    signs = 1 - 2 * np.resize(directions, len(vectors))
    sort_keys = [compute_sort_key(v) * sign for v, sign in zip(vectors, signs, strict=True)]
    return _order_keys(sort_keys, _parse_na_last(na_last))


def sort(x: Any, decreasing: bool = False, na_last: Any = np.nan) -> Any:
    """Sort a vector.

    Parameters
    ----------
    x : array-like
        The values. Strings sort as in R's UTF-8 locales (a, A, b, B), and a factor by its levels.
    decreasing : bool, default=False
        Whether to sort in decreasing order.
    na_last : bool or NA, default=nan
        Whether missing values come last or first. NA drops them.

    Returns
    -------
    ndarray, pandas.Categorical or pandas.Series
        The sorted values. A Series keeps its index labels.
    """
    if x is None:
        return None
    if isinstance(x, (list, tuple)):
        x = as_vector(x)
    indices = order(x, na_last=na_last, decreasing=to_flag("decreasing", decreasing))
    vector = to_atomic(convert_times(x))
    if isinstance(x, pd.Series) and not vector.is_table:
        return x.iloc[indices]
    if getattr(getattr(x, "dtype", None), "kind", "") in ("m", "M"):
        return x[indices]
    return select_elements(vector, indices).to_python()


def rank(x: Any, na_last: Any = True, ties_method: str = "average") -> Any:
    """Return the 1-based rank of each element.

    Parameters
    ----------
    x : array-like
        The values.
    na_last : bool, NA or "keep", default=True
        Whether missing values rank last or first. NA drops them, and "keep" gives them a missing
        rank.
    ties_method : {"average", "first", "last", "random", "max", "min"}, default="average"
        The rank of equal values. "random" draws from the global random number generator.

    Returns
    -------
    ndarray or pandas.Series
        The ranks, with the names of `x`.
    """
    method = match_option("ties_method", to_string("ties_method", ties_method), _TIES_METHODS)
    vector = to_atomic(x)
    key = compute_sort_key(vector)
    is_missing = np.isnan(key)
    observed = key[~is_missing]
    ranks = np.full(len(key), np.nan)
    if method in ("average", "max", "min"):
        ranks[~is_missing] = compute_ranks(observed, method)
    else:
        tie_breaker: Any = np.arange(len(observed)) * (-1 if method == "last" else 1)
        if method == "random":
            tie_breaker = get_shared_rng().draw_uniform(len(observed))
        ranks[~is_missing] = np.argsort(np.lexsort([tie_breaker, observed])) + 1
    result = Atomic("double" if method == "average" else "integer", ranks, axes=(vector.names,))
    if isinstance(na_last, str) and na_last == "keep":
        return result.to_python()
    is_last = _parse_na_last(na_last)
    if is_last is None:
        return select_elements(result, np.flatnonzero(~is_missing)).to_python()
    missing_count = len(key) - len(observed)
    ranks += 0 if is_last else missing_count
    ranks[is_missing] = np.arange(1, missing_count + 1) + (len(observed) if is_last else 0)
    return result.to_python()


def which(x: Any, arr_ind: bool = False) -> Any:
    """Return the indices of the true elements.

    Parameters
    ----------
    x : bool or array-like of bool
        The conditions. A missing value counts as false.
    arr_ind : bool, default=False
        Whether to return one index for each axis, if `x` is a matrix or an array.

    Returns
    -------
    ndarray, pandas.Series or Matrix of int
        The 0-based indices in column-major order, with the names of `x`. With `arr_ind`, they are
        the rows of a matrix.
    """
    vector = to_atomic(x)
    if vector.type != "logical" or x is None:
        raise InputError(f"x must be logical, not {'None' if x is None else vector.type}.")
    indices = np.flatnonzero(vector.values == 1)
    if not (to_flag("arr_ind", arr_ind) and vector.dim):
        return _name_indices(vector, indices)
    subscripts = np.unravel_index(indices, vector.dim, order="F")
    axis_names = ["row", "col"]
    if len(subscripts) != 2:
        axis_names = [f"dim{k + 1}" for k in range(len(subscripts))]
    row_names = get_axes(vector)[0]
    if row_names is not None:
        row_names = row_names[subscripts[0]].rename(None) if len(indices) else None
    grid = np.column_stack(subscripts).astype(float)
    return build_array("integer", grid, [row_names, pd.Index(axis_names)]).to_python()


def which_max(x: Any) -> Any:
    """Return the index of the first maximum, ignoring missing values.

    Parameters
    ----------
    x : array-like
        The numbers.

    Returns
    -------
    int, pandas.Series or ndarray
        The 0-based index, in a Series if `x` has names. It is an empty array if there is no
        maximum.
    """
    return _find_extreme(x, np.fmax)


def which_min(x: Any) -> Any:
    """Return the index of the first minimum, ignoring missing values.

    Parameters
    ----------
    x : array-like
        The numbers.

    Returns
    -------
    int, pandas.Series or ndarray
        The 0-based index, in a Series if `x` has names. It is an empty array if there is no
        minimum.
    """
    return _find_extreme(x, np.fmin)


def _parse_na_last(na_last: Any) -> bool | None:
    return None if to_atomic(na_last).find_missing().all() else to_flag("na_last", na_last)


def _order_keys(keys: list[Floats], is_missing_last: bool | None) -> Ints:
    if is_missing_last is False:
        keys = [part for key in keys for part in (~np.isnan(key), key)]
    indices = np.lexsort(keys[::-1])
    if is_missing_last is None:
        return indices[~np.isnan(keys).any(axis=0)[indices]]
    return indices


def _name_indices(vector: Atomic, indices: Ints) -> Any:
    return indices if vector.names is None else pd.Series(indices, vector.names[indices])


def _find_extreme(x: Any, function: np.ufunc) -> Any:
    vector = to_atomic(x).coerce("double")
    indices = np.flatnonzero(vector.values == function.reduce(vector.values, initial=np.nan))[:1]
    if not len(indices):
        return indices
    return indices[0] if vector.names is None else _name_indices(vector, indices)
