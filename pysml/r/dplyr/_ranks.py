"""Ranks, distinct counts and cumulative aggregates. A missing element has a missing rank."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.atomic import Atomic
from ..._rlang.containers import is_data_frame, split_list
from ..._rlang.grouping import compute_code_point_key, encode_rows
from ..._rlang.vector_tools import compute_sort_key, to_count, to_flag, to_numeric_vector
from ._vector_types import find_common_length, recycle_vector, to_vector

_TiesMethod = Literal["first", "min", "max", "dense"]


def desc(x: Any) -> Any:
    """Return numbers that sort in the reverse order of a vector.

    Parameters
    ----------
    x : array-like
        The vector. Strings have the order of `base.sort`.

    Returns
    -------
    array-like
        The negated numbers, codes or ranks.
    """
    vector = to_vector("x", x)
    if vector.type in ("logical", "character"):
        return Atomic("integer", -_rank_key(compute_sort_key(vector), "min")).to_python()
    if vector.type in ("factor", "Date"):
        return Atomic(
            "integer" if vector.type == "factor" else "double", -vector.values
        ).to_python()
    return replace(vector, values=-vector.values).to_python()


def row_number(x: Any) -> Any:
    """Rank the elements, and break ties by position.

    Parameters
    ----------
    x : array-like
        The vector. Strings are compared by code point.

    Returns
    -------
    ndarray
        The 1-based ranks, with NaN for a missing element.
    """
    return Atomic("integer", _rank_vector(x, "first")).to_python()


def min_rank(x: Any) -> Any:
    """Rank the elements, and give ties their lowest rank.

    Parameters
    ----------
    x : array-like
        The vector. Strings are compared by code point.

    Returns
    -------
    ndarray
        The 1-based ranks, with NaN for a missing element.
    """
    return Atomic("integer", _rank_vector(x, "min")).to_python()


def dense_rank(x: Any) -> Any:
    """Rank the distinct values, so that ties leave no gaps.

    Parameters
    ----------
    x : array-like
        The vector. Strings are compared by code point.

    Returns
    -------
    ndarray
        The 1-based ranks, with NaN for a missing element.
    """
    return Atomic("integer", _rank_vector(x, "dense")).to_python()


def percent_rank(x: Any) -> Any:
    """Return the proportion of the other elements that are smaller than each element.

    Parameters
    ----------
    x : array-like
        The vector. Strings are compared by code point.

    Returns
    -------
    ndarray
        The proportions. That of the only element is NaN.
    """
    ranks = _rank_vector(x, "min")
    with np.errstate(invalid="ignore"):
        return (ranks - 1) / (_count_present(ranks) - 1)


def cume_dist(x: Any) -> Any:
    """Return the proportion of the elements that do not exceed each element.

    Parameters
    ----------
    x : array-like
        The vector. Strings are compared by code point.

    Returns
    -------
    ndarray
        The proportions.
    """
    ranks = _rank_vector(x, "max")
    return ranks / _count_present(ranks)


def ntile(x: Any, n: int) -> Any:
    """Divide the sorted elements into buckets whose sizes differ by at most 1.

    Parameters
    ----------
    x : array-like
        The vector.
    n : int
        The number of buckets. The larger ones come first.

    Returns
    -------
    ndarray
        The 1-based bucket of each element.
    """
    bucket_count, ranks = to_count("n", n), _rank_vector(x, "first")
    if not bucket_count:
        raise InputError("n must be positive, not 0.")
    element_count = _count_present(ranks)
    size, larger_count = divmod(element_count, bucket_count)
    sizes = size + (np.arange(min(bucket_count, element_count)) < larger_count)
    buckets = np.searchsorted(np.cumsum(sizes), ranks) + 1.0
    return Atomic("integer", np.where(np.isnan(ranks), np.nan, buckets)).to_python()


def n_distinct(*values: Any, na_rm: bool = False) -> np.int64:
    """Count the distinct combinations of the elements of vectors.

    Parameters
    ----------
    *values : array-like or DataFrame
        The vectors. A data frame stands for its columns.
    na_rm : bool, default=False
        Whether to ignore the combinations that have NA.

    Returns
    -------
    int
        The count.
    """
    columns = [
        c for item in values for c in (split_list(item)[0] if is_data_frame(item) else [item])
    ]
    vectors = [to_vector("Each argument", column) for column in columns]
    length = find_common_length([len(vector) for vector in vectors])
    drops_missing = to_flag("na_rm", na_rm)
    if len(vectors) == 1:
        is_missing = vectors[0].find_missing()
        present_count = len(pd.unique(vectors[0].values[~is_missing]))
        return np.int64(present_count + (not drops_missing and is_missing.any()))
    vectors = [recycle_vector(vector, length) for vector in vectors]
    _, first_rows = encode_rows(vectors, length)
    is_missing = np.any([vector.find_missing()[first_rows] for vector in vectors], axis=0)
    return np.int64(np.count_nonzero(~(is_missing & drops_missing)))


def cummean(x: Any) -> Floats:
    """Return the cumulative means.

    Parameters
    ----------
    x : array-like
        The numbers.

    Returns
    -------
    ndarray
        The mean of the elements up to each position.
    """
    values = to_numeric_vector("x", x).values
    with np.errstate(invalid="ignore", over="ignore"):
        return np.cumsum(values) / np.arange(1, len(values) + 1)


def cumall(x: Any) -> Any:
    """Test whether all the elements up to each position are true.

    Parameters
    ----------
    x : array-like of bool
        The conditions.

    Returns
    -------
    array-like of bool
        The results, with NA where a missing condition leaves one undecided.
    """
    return _accumulate_conditions(x, deciding_value=False)


def cumany(x: Any) -> Any:
    """Test whether any element up to each position is true.

    Parameters
    ----------
    x : array-like of bool
        The conditions.

    Returns
    -------
    array-like of bool
        The results, with NA where a missing condition leaves one undecided.
    """
    return _accumulate_conditions(x, deciding_value=True)


def _accumulate_conditions(x: Any, deciding_value: bool) -> Any:
    flags = to_vector("x", x).coerce("logical").values
    is_decided = np.logical_or.accumulate(flags == deciding_value)
    is_unknown = np.logical_or.accumulate(np.isnan(flags))
    results = np.select([is_decided, is_unknown], [deciding_value, np.nan], not deciding_value)
    return Atomic("logical", results).to_python()


def _rank_key(key: Floats, ties_method: _TiesMethod) -> Floats:
    order = key.argsort(kind="stable")
    sorted_key, ranks = key[order], np.empty(len(key))
    if ties_method == "first":
        ranks[order] = np.arange(1, len(key) + 1)
    elif ties_method == "dense":
        ranks[order] = np.append(1, 1 + np.cumsum(sorted_key[1:] != sorted_key[:-1]))
    elif ties_method == "min":
        ranks[order] = sorted_key.searchsorted(sorted_key) + 1
    else:
        ranks[order] = sorted_key.searchsorted(sorted_key, side="right")
    ranks[np.isnan(key)] = np.nan
    return ranks


def _rank_vector(x: Any, ties_method: _TiesMethod) -> Floats:
    return _rank_key(compute_code_point_key(to_vector("x", x)), ties_method)


def _count_present(ranks: Floats) -> int:
    return int(np.count_nonzero(~np.isnan(ranks)))
