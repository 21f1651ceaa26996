"""The values of the `na_action` argument, and the removal of incomplete cases."""

from typing import Any, Self

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Bools
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_list
from ...formula import NaAction
from ..base._array_parts import get_grid, is_scalar_sequence
from ..base._extraction import get_items
from ..base._frame_parts import select_rows


def complete_cases(*values: Any) -> Bools:
    """Find the rows without missing values.

    Parameters
    ----------
    *values : array-like, list or pandas.DataFrame
        Vectors, matrices and data frames with the same number of rows.

    Returns
    -------
    ndarray of bool
        Whether each row is complete in all `values`.
    """
    masks = [_find_complete_rows(value) for value in values if value is not None]
    if len(lengths := {len(mask) for mask in masks}) != 1:
        raise InputError(f"The arguments must have one common length, not {sorted(lengths)}.")
    return np.logical_and.reduce(masks)


def _find_complete_rows(value: Any) -> Bools:
    if isinstance(value, pd.DataFrame):
        return ~value.isna().to_numpy(bool).any(axis=1)
    if is_list(value) and not is_scalar_sequence(value):
        return complete_cases(*split_list(value)[0])
    is_missing = pd.isna(get_grid(to_atomic(value)))
    return ~is_missing.any(axis=1) if is_missing.ndim == 2 else ~is_missing.ravel(order="F")


class _OmitAction(str):
    """Remove the missing elements of a vector, or the incomplete rows of a matrix or data frame.

    It is also the value of `na_action` that drops incomplete rows.

    Parameters
    ----------
    object : object
        The data. A list is returned unchanged.

    Returns
    -------
    object
        The complete cases, with their names.
    """

    def __new__(cls, action: str = NaAction.OMIT) -> Self:
        return super().__new__(cls, action)

    def __call__(self, object: Any) -> Any:
        if object is None or is_list(object) or np.ndim(object) > 2:
            return object
        is_complete = _find_complete_rows(object)
        if is_data_frame(object):
            return select_rows(object, np.flatnonzero(is_complete))
        if np.ndim(object) == 2:
            return get_items(object, is_complete, ..., drop=False)
        return get_items(object, is_complete)


na_omit, na_exclude = _OmitAction(), NaAction.EXCLUDE
na_fail, na_pass = NaAction.FAIL, NaAction.PASS
