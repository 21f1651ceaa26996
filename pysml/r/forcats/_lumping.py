"""The merging of rare or listed levels into one."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._core.types import Bools
from ..._rlang.atomic import Atomic
from ..._rlang.vector_tools import to_number, to_string, to_strings
from .. import base
from ._level_order import count_levels, to_factor
from ._level_values import merge_levels

_TIES_METHODS = ("min", "average", "first", "last", "max")


def fct_other(f: Any, keep: Any = None, drop: Any = None, other_level: str = "Other") -> Any:
    """Merge the levels that are listed, or those that are not.

    Parameters
    ----------
    f : array-like
        The factor.
    keep, drop : str or array-like of str, optional
        The levels to keep, or those to merge. Exactly one is required.
    other_level : str, default="Other"
        The merged level, which comes last.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    if (keep is None) == (drop is None):
        raise InputError("Exactly one of keep and drop is required.")
    factor, listed_levels = to_factor(f), set(to_strings(drop if keep is None else keep))
    is_listed = np.array([level in listed_levels for level in factor.levels], bool)
    return _lump_levels(factor, ~is_listed if keep is None else is_listed, other_level)


def fct_lump_n(
    f: Any, n: int, w: Any = None, other_level: str = "Other", ties_method: str = "min"
) -> Any:
    """Merge all levels except for the most frequent ones.

    Parameters
    ----------
    f : array-like
        The factor.
    n : int
        The number of levels to keep. A negative number keeps the least frequent ones.
    w : array-like, optional
        The weight of each element.
    other_level : str, default="Other"
        The merged level, which comes last.
    ties_method : {"min", "average", "first", "last", "max"}, default="min"
        The rank of equally frequent levels, as in `base.rank`.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor, kept_count = to_factor(f), to_number("n", n)
    counts, method = (
        count_levels(factor, w),
        match_option("ties_method", ties_method, _TIES_METHODS),
    )
    ranks = base.rank(counts if kept_count < 0 else -counts, ties_method=method)
    return _lump_levels(factor, ranks <= abs(kept_count), other_level)


def fct_lump_min(f: Any, min: float, w: Any = None, other_level: str = "Other") -> Any:
    """Merge the levels that occur fewer than a number of times.

    Parameters
    ----------
    f : array-like
        The factor.
    min : float
        The lowest count of a level that is kept.
    w : array-like, optional
        The weight of each element.
    other_level : str, default="Other"
        The merged level, which comes last.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor = to_factor(f)
    return _lump_levels(factor, count_levels(factor, w) >= to_number("min", min), other_level)


def fct_lump_prop(f: Any, prop: float, w: Any = None, other_level: str = "Other") -> Any:
    """Merge the levels that have at most a proportion of the elements.

    Parameters
    ----------
    f : array-like
        The factor.
    prop : float
        The proportion. A negative one merges the levels above its absolute value instead.
    w : array-like, optional
        The weight of each element.
    other_level : str, default="Other"
        The merged level, which comes last.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor, threshold = to_factor(f), to_number("prop", prop)
    with np.errstate(invalid="ignore"):
        proportions = count_levels(factor, w) / (len(factor) if w is None else base.sum(w))
    is_kept = proportions <= -threshold if threshold < 0 else proportions > threshold
    return _lump_levels(factor, is_kept, other_level)


def fct_lump_lowfreq(f: Any, w: Any = None, other_level: str = "Other") -> Any:
    """Merge as many rare levels as leave the merged level the least frequent one.

    Parameters
    ----------
    f : array-like
        The factor.
    w : array-like, optional
        The weight of each element.
    other_level : str, default="Other"
        The merged level, which comes last.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor = to_factor(f)
    counts = count_levels(factor, w)
    descending_counts = np.sort(counts)[::-1]
    exceeds_rest = descending_counts > counts.sum() - np.cumsum(descending_counts)
    threshold = descending_counts[exceeds_rest].max(initial=0)
    return _lump_levels(factor, counts >= threshold, other_level)


def fct_lump(
    f: Any,
    n: int | None = None,
    prop: float | None = None,
    w: Any = None,
    other_level: str = "Other",
    ties_method: str = "min",
) -> Any:
    """Merge rare levels with `fct_lump_n`, `fct_lump_prop` or `fct_lump_lowfreq`.

    Parameters
    ----------
    f : array-like
        The factor.
    n : int, optional
        The number of levels to keep.
    prop : float, optional
        The proportion that a level must exceed, if `n` is None.
    w : array-like, optional
        The weight of each element.
    other_level : str, default="Other"
        The merged level, which comes last.
    ties_method : {"min", "average", "first", "last", "max"}, default="min"
        The rank of equally frequent levels, as in `base.rank`.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    if n is not None and prop is not None:
        raise InputError("At most one of n and prop is allowed.")
    if n is not None:
        return fct_lump_n(f, n, w, other_level, ties_method)
    if prop is not None:
        return fct_lump_prop(f, prop, w, other_level)
    return fct_lump_lowfreq(f, w, other_level)


def _lump_levels(factor: Atomic, is_kept: Bools, other_level: Any) -> Any:
    if is_kept.all():
        return factor.to_python()
    label = to_string("other_level", other_level)
    labels = np.where(is_kept, np.array(factor.levels, object), label).tolist()
    return merge_levels(factor, labels, label)
