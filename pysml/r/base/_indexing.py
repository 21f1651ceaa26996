"""Subsetting and assignment by 0-based indices, with R's rules for missing values and growth."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError, suggest_name
from ..._core.types import Floats, Ints
from ..._rlang.atomic import to_atomic
from ._extraction import take_elements
from ._subscripts import NA_INDEX, resolve_subscript
from ._vector_replacement import assign_components, assign_elements


def positions(index: Any, length: int) -> Ints:
    """Convert an R subscript to 0-based indices.

    Parameters
    ----------
    index : scalar or array-like
        Positive 1-based indices to select, negative ones to exclude, or a boolean mask, which is
        recycled. Zeros are ignored.
    length : int
        The length of the indexed vector.

    Returns
    -------
    ndarray of int
        The 0-based indices of the selected elements.

    Raises
    ------
    InputError
        If `index` has both positive and negative values.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.positions([-1, -3], 4)
    array([1, 3])
    """
    indices = resolve_subscript(index, length).indices
    return indices[indices != NA_INDEX]


def without(x: Any, dropped: Any, axis: int = 0) -> Any:
    """Exclude elements, rows or columns, as a negative subscript does in R.

    Parameters
    ----------
    x : list, ndarray or pandas object
        The data.
    dropped : int or array-like of int
        The 0-based indices to exclude. Those out of range are ignored.
    axis : int, default=0
        0 to exclude rows, or 1 to exclude columns.

    Returns
    -------
    list, ndarray or pandas object
        The remaining data, in the type of `x`.
    """
    indices = np.flatnonzero(~np.isin(np.arange(np.shape(x)[axis]), dropped))
    if isinstance(x, list):
        return [x[index] for index in indices]
    return x.take(indices, axis=axis) if np.ndim(x) > 1 else x.take(indices)


def selected(x: Any, test: Any) -> Any:
    """Select elements or rows with a mask that may have missing values.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The data.
    test : array-like
        For each element or row, 1 or True to select it, 0 or False to omit it, or NaN.

    Returns
    -------
    ndarray, pandas.Categorical or pandas.DataFrame
        The selection. As in R, each NaN in `test` contributes a missing element or row.
    """
    mask = to_atomic(test).coerce("logical").values
    indices = np.where(np.isnan(mask), NA_INDEX, np.arange(len(mask)))[mask != 0]
    if isinstance(x, pd.DataFrame):
        row_labels = x.index[indices].where(indices >= 0)
        return x.reset_index(drop=True).reindex(indices).set_axis(row_labels)
    return take_elements(to_atomic(x).drop_attributes(), indices).to_python()


def assigned(x: Any, where: Any, value: Any) -> Any:
    """Return a copy of a vector with some elements replaced, like R's `x[where] <- value`.

    Parameters
    ----------
    x : array-like or list
        The original vector. A list is treated as an R list, of which one element is replaced.
    where : int or array-like
        The 0-based indices, or a boolean mask. An index past the end extends the vector with
        missing values.
    value : scalar or array-like
        The new values, recycled over `where`. For a factor, they must be existing levels.

    Returns
    -------
    ndarray, pandas.Categorical or list
        The copy. An array's type is promoted if `value` requires it.
    """
    if isinstance(x, list):
        return assign_components(x, resolve_subscript(where + 1, len(x)), [value])
    original, replacement, indices = (
        to_atomic(x).drop_attributes(),
        to_atomic(value),
        np.ravel(where),
    )
    if original.type == "factor":
        for label in set(replacement.coerce("character").values) - {None, *original.levels}:
            raise InputError(
                f"The factor has no level {label!r}. {suggest_name(label, original.levels)}"
            )
    if indices.dtype == bool:
        indices = np.flatnonzero(indices)
    indices = np.where(indices < 0, indices + len(original), indices)
    return assign_elements(
        original, resolve_subscript(indices + 1, len(original)), replacement
    ).to_python()


def or_missing(truth: Any, *operands: Any) -> Floats:
    """Propagate missing operands to the result of a comparison, as R does.

    Parameters
    ----------
    truth : array-like of bool
        The result of the comparison in numpy or pandas.
    *operands : scalar or array-like
        The compared values.

    Returns
    -------
    ndarray of float
        NaN where any operand is missing, and elsewhere `truth` as 1 or 0.
    """
    return np.where(np.any(np.broadcast_arrays(*map(pd.isna, operands)), axis=0), np.nan, truth)
