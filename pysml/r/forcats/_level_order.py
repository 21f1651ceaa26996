"""The order of a factor's levels. Every function converts strings to a factor first."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats, Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.grouping import list_group_indices
from ..._rlang.vector_tools import (
    compute_median,
    compute_sort_key,
    select_elements,
    to_count,
    to_flag,
    to_numeric_vector,
    to_strings,
)
from ..base._factor_codes import encode_factor, get_codes, set_levels


def to_factor(f: Any) -> Atomic:
    """Return the normal form of the argument `f`, which is a factor or has strings."""
    vector = to_atomic(f)
    if vector.type not in ("factor", "character") and not vector.find_missing().all():
        raise InputError(f"f must be a factor or strings, not of the type {vector.type!r}.")
    return encode_factor(vector)


def count_levels(factor: Atomic, w: Any = None) -> Floats:
    """Return the number of elements with each level, or the sum of their weights `w`."""
    weights = np.ones(len(factor)) if w is None else to_numeric_vector("w", w).values
    if len(weights) != len(factor) or not (weights >= 0).all():
        raise InputError(f"w must have {len(factor)} non-negative numbers.")
    return np.bincount(get_codes(factor) + 1, weights, len(factor.levels) + 1)[1:]


def as_factor(x: Any) -> Any:
    """Convert a vector to a factor. Strings become levels in order of first appearance.

    Parameters
    ----------
    x : array-like
        The vector. Numbers become sorted levels, and logical values the levels FALSE and TRUE.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor, with the names of `x`.
    """
    vector = to_atomic(x)
    if vector.type == "character":
        return fct_inorder(x)
    factor = encode_factor(vector)
    return (
        set_levels(factor, ["FALSE", "TRUE"]) if vector.type == "logical" else factor
    ).to_python()


def fct_inorder(f: Any, ordered: bool | None = None) -> Any:
    """Sort the levels by their first appearance. Unused levels come last.

    Parameters
    ----------
    f : array-like
        The factor.
    ordered : bool, optional
        Whether the result is ordered. By default it is if `f` is.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values.
    """
    factor = to_factor(f)
    codes = pd.unique(np.concatenate([get_codes(factor), np.arange(len(factor.levels))]))
    return _permute_levels(factor, codes[codes >= 0], ordered)


def fct_infreq(f: Any, w: Any = None, ordered: bool | None = None) -> Any:
    """Sort the levels by decreasing frequency.

    Parameters
    ----------
    f : array-like
        The factor.
    w : array-like, optional
        The weight of each element.
    ordered : bool, optional
        Whether the result is ordered. By default it is if `f` is.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values.
    """
    factor = to_factor(f)
    return _permute_levels(factor, np.argsort(-count_levels(factor, w), kind="stable"), ordered)


def fct_rev(f: Any) -> Any:
    """Reverse the order of the levels.

    Parameters
    ----------
    f : array-like
        The factor.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values.
    """
    factor = to_factor(f)
    return set_levels(factor, factor.levels[::-1]).to_python()


def fct_relevel(f: Any, *levels: Any, after: float = 0) -> Any:
    """Move levels to a position.

    Parameters
    ----------
    f : array-like
        The factor.
    *levels : str or array-like of str
        The levels to move, in their new order. Those that `f` lacks are ignored.
    after : float, default=0
        The number of other levels that precede them. Infinity moves them to the end.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values.
    """
    factor, labels = to_factor(f), [label for item in levels for label in to_strings(item)]
    moved = dict.fromkeys(label for label in labels if label in factor.levels)
    others = [level for level in factor.levels if level not in moved]
    index = len(others) if after == np.inf else to_count("after", after)
    return set_levels(factor, [*others[:index], *moved, *others[index:]]).to_python()


def fct_reorder(
    f: Any,
    x: Any,
    fun: Callable[[Any], Any] | None = None,
    *,
    na_rm: bool = True,
    default: Any = np.inf,
    desc: bool = False,
) -> Any:
    """Sort the levels by a statistic of another vector.

    Parameters
    ----------
    f : array-like
        The factor.
    x : array-like
        One value for each element of `f`.
    fun : callable, optional
        The statistic of each level's values. The default is the median.
    na_rm : bool, default=True
        Whether to drop the missing values of `x` first.
    default : float, default=inf
        The statistic of a level without values.
    desc : bool, default=False
        Whether the level with the largest statistic comes first.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values. Levels whose statistic is NA come last.
    """
    factor, vector = to_factor(f), to_atomic(x)
    if len(vector) != len(factor):
        raise InputError(f"x must have the length {len(factor)} of f, not {len(vector)}.")
    codes = np.where(vector.find_missing() & to_flag("na_rm", na_rm), -1, get_codes(factor))

    def compute_statistic(indices: Ints) -> Any:
        group = select_elements(vector, indices)
        return compute_median(group) if fun is None else fun(group.to_python())

    groups = list_group_indices(codes, len(factor.levels))
    statistics = [compute_statistic(indices) if len(indices) else default for indices in groups]
    key = compute_sort_key(to_atomic(statistics))
    return _permute_levels(
        factor, np.argsort(-key if to_flag("desc", desc) else key, kind="stable")
    )


def _permute_levels(factor: Atomic, indices: Ints, ordered: Any = None) -> Any:
    result = set_levels(factor, [factor.levels[index] for index in indices])
    if not pd.isna(ordered):
        result = replace(result, is_ordered=to_flag("ordered", ordered))
    return result.to_python()
