"""Lookup, duplicates, set operations and binning of vectors."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.types import Bools, Ints
from ..._rlang.atomic import Atomic, find_common_type, to_atomic
from ..._rlang.containers import Tibble, is_data_frame, is_list, split_list
from ..._rlang.vector_tools import is_scalar, select_elements, to_flag
from ._array_parts import remove_class
from ._combine import concatenate_vectors
from ._deparse import deparse
from ._vectors import as_character, convert_scalar_sequence


def match(x: Any, table: Any, nomatch: Any = np.nan) -> Any:
    """Find the first occurrence of each value in a lookup vector.

    Parameters
    ----------
    x : scalar or array-like
        The values to look up.
    table : array-like
        The values to search. Both arguments are converted to a common type, and factors to their
        labels.
    nomatch : int, default=nan
        R's 1-based result for a value that does not occur. Like the indices, it is returned minus
        1.

    Returns
    -------
    ndarray
        For each element of `x`, its 0-based index in `table`. The dtype is float if any is NaN.
    """
    indices = _find_indices(_to_lookup_vector(x), _to_lookup_vector(table))
    default = to_atomic(nomatch).coerce("integer").values[0] - 1
    return Atomic("integer", np.where(indices < 0, default, indices)).to_python()


def is_in(x: Any, table: Any) -> Any:
    """Test whether each value occurs in a lookup vector, like R's `%in%`.

    Parameters
    ----------
    x : scalar or array-like
        The values to look up.
    table : array-like
        The values to search, which are compared as in `match`.

    Returns
    -------
    ndarray of bool
        One element per element of `x`.
    """
    return _find_indices(_to_lookup_vector(x), _to_lookup_vector(table)) >= 0


def is_element(el: Any, table: Any) -> Any:
    """Test whether each value occurs in a set, as `is_in` does.

    Parameters
    ----------
    el : scalar or array-like
        The values to look up.
    table : array-like
        The set.

    Returns
    -------
    ndarray of bool
        One element per element of `el`.
    """
    return is_in(el, table)


def duplicated(x: Any, *, fromLast: bool = False) -> Any:
    """Test whether each element or row equals an earlier one.

    Parameters
    ----------
    x : array-like, list or pandas.DataFrame
        The values. The rows of a matrix or data frame are compared.
    fromLast : bool, default=False
        Whether to compare with the later elements instead.

    Returns
    -------
    ndarray or pandas.Series of bool
        One element per element or row. A matrix contributes its row names.
    """
    mask = _find_duplicates(x, fromLast)
    if isinstance(x, pd.DataFrame) and not is_data_frame(x):
        return Atomic("logical", mask.astype(float), axes=to_atomic(x).axes[:1]).to_python()
    return mask


def anyDuplicated(x: Any, *, fromLast: bool = False) -> np.int64:
    """Return the number of the first element or row that equals an earlier one.

    Parameters
    ----------
    x : array-like, list or pandas.DataFrame
        The values.
    fromLast : bool, default=False
        Whether to search from the end.

    Returns
    -------
    int
        R's 1-based index, or 0 if there is no duplicate, so that it can serve as a condition.
    """
    indices = np.flatnonzero(_find_duplicates(x, fromLast))
    return indices[-1 if to_flag("fromLast", fromLast) else 0] + 1 if len(indices) else np.int64(0)


def unique(x: Any, *, fromLast: bool = False) -> Any:
    """Remove duplicate elements or rows, keeping the order of the others.

    Parameters
    ----------
    x : array-like, list or pandas.DataFrame
        The values. The rows of a matrix or data frame are compared.
    fromLast : bool, default=False
        Whether to keep the last occurrence instead of the first.

    Returns
    -------
    object
        The distinct elements without names, or the distinct rows with their names.
    """
    if x is None:
        return None
    indices = np.flatnonzero(~_find_duplicates(x, fromLast))
    if is_list(x):
        items = split_list(x)[0]
        return [items[index] for index in indices]
    if isinstance(x, pd.DataFrame):
        has_row_names = (
            not isinstance(x, Tibble) if is_data_frame(x) else to_atomic(x).axes[0] is not None
        )
        return x.iloc[indices] if has_row_names else x.iloc[indices].reset_index(drop=True)
    if getattr(x, "ndim", 1) > 1:
        return x[indices]
    return select_elements(to_atomic(x).drop_attributes(), indices).to_python()


def union(x: Any, y: Any) -> Any:
    """Return the distinct values of two vectors.

    Parameters
    ----------
    x, y : array-like
        The sets.

    Returns
    -------
    ndarray, pandas.Categorical or None
        The values in order of first appearance. Unlike numpy's, they are not sorted.
    """
    if x is None and y is None:
        return None
    first, second = _to_sets(x, y)
    if first.is_ordered and not second.is_ordered:
        # R gives the levels of the unordered factor precedence.
        first = concatenate_vectors([replace(second, values=second.values[:0]), first])
    return unique(concatenate_vectors([first, second]).to_python())


def intersect(x: Any, y: Any) -> Any:
    """Return the distinct values of `x` that also occur in `y`.

    Parameters
    ----------
    x, y : array-like
        The sets, whose elements are compared as in `match`.

    Returns
    -------
    ndarray, pandas.Categorical or None
        The values in order of first appearance in `x`. Unlike numpy's, they are not sorted.
    """
    if x is None or y is None:
        return None
    first, second = _to_sets(x, y)
    common = select_elements(first, np.flatnonzero(_find_indices(first, second) >= 0))
    return unique(
        concatenate_vectors([common, replace(second, values=second.values[:0])]).to_python()
    )


def setdiff(x: Any, y: Any) -> Any:
    """Return the distinct values of `x` that do not occur in `y`.

    Parameters
    ----------
    x, y : array-like
        The sets, whose elements are compared as in `match`.

    Returns
    -------
    ndarray, pandas.Categorical or None
        The values in order of first appearance in `x`. Unlike numpy's, they are not sorted.
    """
    if x is None:
        return None
    first, second = _to_sets(x, y)
    return unique(
        select_elements(first, np.flatnonzero(_find_indices(first, second) < 0)).to_python()
    )


def setequal(x: Any, y: Any) -> np.bool_:
    """Test whether two vectors have the same distinct values.

    Parameters
    ----------
    x, y : array-like
        The sets, whose elements are compared as in `match`.

    Returns
    -------
    bool
        Whether every element of each occurs in the other.
    """
    first, second = _to_sets(x, y)
    return (_find_indices(first, second) >= 0).all() & (_find_indices(second, first) >= 0).all()


def _to_lookup_vector(x: Any) -> Atomic:
    """R compares the components of a list as strings, unless they are all scalars."""
    has_vectors = is_list(x) and not all(map(is_scalar, split_list(x)[0]))
    return to_atomic(as_character(x) if has_vectors else x)


def _to_sets(x: Any, y: Any) -> list[Atomic]:
    """Return both vectors. They keep the class factor or Date only if they share it."""
    vectors = [to_atomic(convert_scalar_sequence(value)).drop_attributes() for value in (x, y)]
    if vectors[0].type == vectors[1].type:
        return vectors
    return [v.coerce("character") if v.type == "factor" else remove_class(v) for v in vectors]


def _find_indices(x: Atomic, table: Atomic) -> Ints:
    """Return the index in `table` of the first match of each element of `x`, or -1."""
    is_text = "factor" in (x.type, table.type) or find_common_type([x, table]) == "character"
    arrays = [v.coerce("character").values if is_text else v.values for v in (table, x)]
    # Codes follow the order of first appearance, so those of `table` come first. NA gets 0.
    codes = pd.factorize(np.concatenate(arrays))[0] + 1
    first_indices = np.full(len(codes) + 1, len(table))
    np.minimum.at(first_indices, codes[: len(table)], np.arange(len(table)))
    indices = first_indices[codes[len(table) :]]
    return np.where(indices < len(table), indices, -1)


def _find_duplicates(x: Any, from_last: Any) -> Bools:
    if is_list(x):
        keys = [
            (deparse(item), None if is_list(item) else to_atomic(item).type)
            for item in split_list(x)[0]
        ]
        columns = [pd.Series(keys, dtype=object).to_numpy()]
    elif is_data_frame(x):
        columns = [to_atomic(column).values for column in split_list(x)[0]]
    else:
        vector = to_atomic(x)
        is_matrix = vector.dim is not None and len(vector) > 0
        columns = list(vector.values.reshape(-1, len(x))) if is_matrix else [vector.values]
    codes = pd.DataFrame({index: pd.factorize(column)[0] for index, column in enumerate(columns)})
    keep = "last" if to_flag("fromLast", from_last) else "first"
    return codes.duplicated(keep=keep).to_numpy(bool, copy=True)
