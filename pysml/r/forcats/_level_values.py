"""The renaming, merging, removal and counting of a factor's levels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._rlang.atomic import Atomic
from ..._rlang.containers import Tibble
from ..._rlang.vector_tools import to_flag, to_string, to_strings
from ..base._factor_codes import build_factor, get_codes, rename_levels, set_levels
from ._level_order import count_levels, to_factor


def fct_recode(f: Any, levels: Mapping[str, Any]) -> Any:
    """Rename levels.

    Parameters
    ----------
    f : array-like
        The factor.
    levels : dict
        By new name, the old level or levels. The name "NULL" replaces them with NA.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor, name_by_level = to_factor(f), _invert_groups(levels)
    removed_levels = {level for level, name in name_by_level.items() if name == "NULL"}
    labels = [None if v in removed_levels else name_by_level.get(v, v) for v in factor.levels]
    return merge_levels(factor, labels)


def fct_collapse(f: Any, groups: Mapping[str, Any], other_level: str | None = None) -> Any:
    """Merge groups of levels.

    Parameters
    ----------
    f : array-like
        The factor.
    groups : dict
        By new name, the old levels.
    other_level : str, optional
        The last level, which replaces those in no group. By default they are kept.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor, name_by_level = to_factor(f), _invert_groups(groups)
    labels = [name_by_level.get(level, other_level or level) for level in factor.levels]
    return merge_levels(factor, labels, other_level)


def fct_drop(f: Any, only: Any = None) -> Any:
    """Remove unused levels.

    Parameters
    ----------
    f : array-like
        The factor.
    only : str or array-like of str, optional
        The levels that may be removed. The default is all.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor = to_factor(f)
    removable_levels = set(factor.levels if only is None else to_strings(only))
    pairs = zip(factor.levels, count_levels(factor), strict=True)
    levels = [level for level, count in pairs if count or level not in removable_levels]
    return set_levels(factor, levels).to_python()


def fct_na_value_to_level(f: Any, level: str) -> Any:
    """Replace missing values with a level.

    Parameters
    ----------
    f : array-like
        The factor.
    level : str
        The level, which is appended unless `f` has it.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor with the new levels.
    """
    factor, label = to_factor(f), to_string("level", level)
    levels = tuple(dict.fromkeys([*factor.levels, label]))
    values = np.where(factor.find_missing(), levels.index(label) + 1, factor.values)
    return replace(factor, values=values, levels=levels).to_python()


def fct_count(f: Any, sort: bool = False, prop: bool = False) -> pd.DataFrame:
    """Count the elements with each level, and the missing ones if there are any.

    Parameters
    ----------
    f : array-like
        The factor.
    sort : bool, default=False
        Whether to sort the rows by decreasing count.
    prop : bool, default=False
        Whether to add the proportions.

    Returns
    -------
    Tibble
        The columns `f` and `n`, and `p` with `prop`.
    """
    factor = to_factor(f)
    codes, counts = np.arange(len(factor.levels)), count_levels(factor).astype(np.int64)
    if missing_count := np.count_nonzero(get_codes(factor) < 0):
        codes, counts = np.append(codes, -1), np.append(counts, missing_count)
    table = Tibble(
        {"f": build_factor(codes, factor.levels, factor.is_ordered).to_python(), "n": counts}
    )
    if to_flag("sort", sort):
        table = table.sort_values("n", ascending=False, kind="stable", ignore_index=True)
    return table.assign(p=table["n"] / len(factor)) if to_flag("prop", prop) else table


def _invert_groups(groups: Mapping[str, Any]) -> dict[str, str]:
    return {level: name for name, levels in groups.items() for level in to_strings(levels)}


def merge_levels(
    factor: Atomic, labels: Sequence[str | None], last_level: str | None = None
) -> Any:
    """Give the levels the `labels`, of which None removes a level."""
    levels = [label for label in dict.fromkeys(labels) if label is not None]
    levels.sort(key=lambda level: level == last_level)
    return rename_levels(factor, labels, levels).to_python()
