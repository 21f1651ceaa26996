"""Access to the names, dimensions and other attributes of R values."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import (
    Atomic,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    S3Object,
    build_list,
    is_data_frame,
    is_list,
    split_list,
)
from ..._rlang.names import deduplicate_names
from ._components import build_names, is_atomic_value, split_components
from ._types import class_


def names(x: Any) -> Any:
    """Return the names of the elements, components or columns.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of str or None
        The names, or None if there are none.
    """
    if is_data_frame(x):
        return np.array(list(map(str, x.columns)), object)
    if is_list(x):
        labels = split_list(x)[1]
        return None if labels is None else np.array(labels, object)
    axis = to_atomic(x).names
    return None if axis is None else format_names(axis)


def dimnames(x: Any) -> Any:
    """Return the names on each axis.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    list, dict or None
        For each axis its names or None, keyed by the axes' own names if they have any.
    """
    if is_data_frame(x):
        return [np.array(deduplicate_names(format_names(x.index)), object), names(x)]
    if dim(x) is None:
        return None
    axes = to_atomic(x).axes
    if all(axis is None for axis in axes):
        return None
    labels = [None if axis is None else format_names(axis) for axis in axes]
    return build_list(labels, ["" if axis is None else axis.name or "" for axis in axes])


def rownames(x: Any) -> Any:
    """Return the row names that R would give a data frame or matrix.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of str or None
        The names. Integer labels are incremented by 1, so a subset keeps the 1-based row numbers of
        the original data frame.
    """
    # A Series may be a 1-D array, such as a result of `tapply`, whose names are its row names.
    if isinstance(x, pd.Series):
        return format_names(x.index)
    return _get_axis_names(x, 0)


def row_names(x: Any) -> Any:
    """Return the row names, like `rownames`.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of str or None
        The names.
    """
    return rownames(x)


def colnames(x: Any) -> Any:
    """Return the column names of a data frame or matrix.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of str or None
        The names.
    """
    return names(x) if is_data_frame(x) else _get_axis_names(x, 1)


def dim(x: Any) -> Any:
    """Return the dimensions of a data frame, array or table.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of int or None
        The extent of each axis, or None for a vector or list.
    """
    if (isinstance(x, (np.ndarray, pd.DataFrame)) and x.ndim > 1) or (
        isinstance(x, pd.Series) and to_atomic(x).is_table
    ):
        return np.array(x.shape, np.int64)
    if x is None or is_atomic_value(x) or is_list(x) or callable(x):
        return None
    raise InputError(f"The dimensions of a {type(x).__name__} are unknown.")


def nrow(x: Any) -> Any:
    """Count the rows.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    int or None
        The count, or None for a vector or list.
    """
    extents = dim(x)
    return None if extents is None else extents[0]


def ncol(x: Any) -> Any:
    """Count the columns.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    int or None
        The count, or None for a vector or list. A one-way table gives NaN.
    """
    extents = dim(x)
    if extents is None:
        return None
    return extents[1] if len(extents) > 1 else np.float64(np.nan)


def NROW(x: Any) -> np.int64:
    """Count the rows, treating a vector as one column.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    int
        The count.
    """
    return length(x) if dim(x) is None else nrow(x)


def NCOL(x: Any) -> np.int64:
    """Count the columns, treating a vector as one column.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    int
        The count.
    """
    extents = dim(x)
    return np.int64(x is not None) if extents is None or len(extents) < 2 else extents[1]


def length(x: Any) -> np.int64:
    """Count the elements of a vector, the components of a list or the columns of a data frame.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    int
        The count.
    """
    if is_data_frame(x):
        return np.int64(x.shape[1])
    if is_list(x):
        return np.int64(len(x))
    if is_atomic_value(x) or callable(x):
        return np.int64(np.size(x))
    return np.int64(len(to_atomic(x)))


def lengths(x: Any, use_names: bool = True) -> Any:
    """Return the length of each component.

    Parameters
    ----------
    x : object
        An R value.
    use_names : bool, default=True
        Whether to keep the names of `x`.

    Returns
    -------
    ndarray or pandas.Series
        The lengths.
    """
    if is_atomic_value(x):
        vector = to_atomic(x)
        return Atomic(
            "integer", np.ones(len(vector)), vector.dim, vector.axes if use_names else ()
        ).to_python()
    components, labels = split_components(x)
    axes = (build_names(labels),) if labels and use_names else ()
    return Atomic("integer", np.array(list(map(length, components)), float), axes=axes).to_python()


def attributes(x: Any) -> Any:
    """Return the attributes that the Python form of a value holds.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    dict or None
        Those of "names", "dim", "dimnames", "levels", "class" and "row.names" that `x` has.
    """
    if is_data_frame(x):
        labels = (
            np.asarray(x.index) + 1
            if x.index.dtype.kind == "i" and x.index.is_unique
            else rownames(x)
        )
        return {"names": names(x), "class": class_(x), "row.names": labels}
    found = {"dim": dim(x), "dimnames": dimnames(x)}
    if found["dim"] is None and not callable(x):
        found["names"] = names(x)
    vector = to_atomic(x if is_atomic_value(x) else None)
    if vector.type == "factor":
        found["levels"] = np.array(vector.levels, object)
    if isinstance(x, S3Object) or vector.is_table or vector.type in ("factor", "Date"):
        found["class"] = class_(x)
    return {name: value for name, value in found.items() if value is not None} or None


def attr(x: Any, which: str) -> Any:
    """Return one attribute of a value.

    Parameters
    ----------
    x : object
        An R value.
    which : str
        "names", "dim", "dimnames", "levels", "class" or "row.names". The Python form of a value
        holds no other attribute.

    Returns
    -------
    object
        The attribute, or None if `x` lacks it.
    """
    if which not in ("names", "dim", "dimnames", "levels", "class", "row.names"):
        raise InputError(f"The attribute {which!r} is not kept in Python.")
    return names(x) if which == "names" else (attributes(x) or {}).get(which)


def _get_axis_names(x: Any, axis: int) -> Any:
    labels = dimnames(x)
    if labels is not None and axis >= len(labels):
        raise InputError("A one-way table has no columns.")
    return None if labels is None else split_list(labels)[0][axis]
