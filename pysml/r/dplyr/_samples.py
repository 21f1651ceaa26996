"""The verbs that draw rows of each group from R's random stream."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.types import Ints
from ..._rlang.vector_tools import to_count, to_number
from .. import base
from ._data_mask import DataMask, evaluate_argument
from ._groups import take_rows
from ._slices import count_sliced_rows


def _sample_groups(mask: DataMask, counts: Ints, replace: bool, weights: Any) -> pd.DataFrame:
    parts = [
        rows[base.sample_int(len(rows), count, replace, evaluate_argument(group, weights)) - 1]
        for group, rows, count in zip(mask.groups, mask.indices, counts.tolist(), strict=True)
        if count and len(rows)
    ]
    return take_rows(mask.frame, np.concatenate([np.arange(0), *parts]))


def slice_sample(
    data: pd.DataFrame,
    /,
    *,
    n: Any = None,
    prop: Any = None,
    by: Any = None,
    weight_by: Any = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Draw rows of each group, equal to R's for the same seed.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    n, prop : float, optional
        The number or the proportion of rows, or if negative of those to omit. The default is one.
    by : str, list or Selector, optional
        The keys of the groups, for ungrouped data.
    weight_by : str or callable, optional
        The weights: a column's name, or a function of a `Group`.
    replace : bool, default=False
        Whether a row may be drawn repeatedly.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    mask = DataMask(data, by)
    return _sample_groups(mask, count_sliced_rows(mask.sizes, n, prop, replace), replace, weight_by)


def sample_n(
    data: pd.DataFrame, /, size: Any, replace: bool = False, weight: Any = None
) -> pd.DataFrame:
    """Draw a number of rows of each group, equal to R's for the same seed.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    size : int
        The number of rows, which without `replace` must not exceed that of any group.
    replace : bool, default=False
        Whether a row may be drawn repeatedly.
    weight : str or callable, optional
        The weights: a column's name, or a function of a `Group`.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    mask = DataMask(data)
    return _sample_groups(mask, np.full_like(mask.sizes, to_count("size", size)), replace, weight)


def sample_frac(
    data: pd.DataFrame, /, size: Any = 1, replace: bool = False, weight: Any = None
) -> pd.DataFrame:
    """Draw a proportion of the rows of each group, equal to R's for the same seed.

    Parameters
    ----------
    data : pandas.DataFrame
        The data, which may come from `group_by`.
    size : float, default=1
        The proportion. The number of rows is rounded to the nearest integer.
    replace : bool, default=False
        Whether a row may be drawn repeatedly.
    weight : str or callable, optional
        The weights: a column's name, or a function of a `Group`.

    Returns
    -------
    pandas.DataFrame
        The rows, group by group.
    """
    mask = DataMask(data)
    counts = np.rint(mask.sizes * to_number("size", size)).astype(np.int64)
    return _sample_groups(mask, counts, replace, weight)
