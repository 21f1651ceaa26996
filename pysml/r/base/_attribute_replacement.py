"""Replacement of the names, dimensions, length and levels of R values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Array
from ..._rlang.atomic import (
    Atomic,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    Matrix,
    build_list,
    is_data_frame,
    is_list,
    split_list,
)
from ..._rlang.vector_tools import is_scalar, to_strings
from ._attributes import dim, dimnames, length
from ._components import build_names, pad_values, rebuild_list, split_components
from ._control_flow import as_scalar
from ._replacement import set_items


def set_names(x: Any, value: Any) -> Any:
    """Set the names, like R's `names(x) <- value`.

    Parameters
    ----------
    x : object
        An R value.
    value : array-like or None
        The names, which are padded with NA. None removes them.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    if x is None and value is None:
        return None
    if is_data_frame(x):
        if value is None:
            raise InputError("The columns of a data frame must have names.")
        return x.set_axis(pd.Index(list(_pad_names(value, x.shape[1]))), axis=1)
    if is_list(x):
        return rebuild_list(
            x, split_list(x)[0], None if value is None else list(_pad_names(value, len(x)))
        )
    vector = _copy_vector(x)
    if value is None:
        return (vector if vector.dim else vector.drop_attributes()).to_python(is_scalar(x))
    if x is None or vector.dim is not None:
        raise InputError("NULL and matrices cannot have names for their elements.")
    axis = build_names(_pad_names(value, len(vector)))
    return replace(vector, axes=(axis,)).to_python()


def setNames(object: Any, nm: Any) -> Any:
    """Return a copy with new names.

    Parameters
    ----------
    object : object
        An R value.
    nm : array-like or None
        The names.

    Returns
    -------
    object
        The copy.
    """
    return set_names(object, nm)


def unname(obj: Any) -> Any:
    """Remove the names of a vector or list, or of the axes of a matrix.

    Parameters
    ----------
    obj : object
        An R value.

    Returns
    -------
    object
        The copy without names.
    """
    return set_dimnames(obj, None) if isinstance(obj, Matrix) else set_names(obj, None)


def set_dimnames(x: Any, value: Any) -> Any:
    """Set the names on all axes, like R's `dimnames(x) <- value`.

    Parameters
    ----------
    x : object
        A matrix, table or data frame.
    value : list, dict or None
        For each axis its names or None.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    extents = dim(x)
    if value is None and extents is None:
        return x
    labels, titles = split_components(value)
    if extents is None or len(labels) > len(extents) or not (value is None or is_list(value)):
        raise InputError("The names must be a list with at most one component per dimension.")
    if is_data_frame(x):
        if len(labels) != 2:
            raise InputError("A data frame needs names for both rows and columns.")
        return set_names(set_rownames(x, labels[0]), labels[1])
    axes: list[pd.Index | None] = [None] * len(extents)
    for axis, strings in enumerate(map(to_strings, labels)):
        if len(strings) not in (0, extents[axis]):
            raise InputError(
                f"Axis {axis + 1} has the extent {extents[axis]}, but {len(strings)} names."
            )
        if len(strings):
            axes[axis] = build_names(strings).rename(titles[axis] or None if titles else None)
    return replace(_copy_vector(x), axes=tuple(axes)).to_python()


def set_rownames(x: Any, value: Any) -> Any:
    """Set the row names, like R's `rownames(x) <- value`.

    Parameters
    ----------
    x : object
        A matrix, table or data frame.
    value : array-like or None
        The names. None removes them.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    if not is_data_frame(x):
        return _set_axis_names(x, 0, value)
    if value is None:
        return x.reset_index(drop=True)
    labels = to_atomic(value)
    if len(labels) != len(x) or labels.find_missing().any():
        raise InputError(f"Expected {len(x)} row names without NA.")
    index = pd.Index(
        labels.values.astype(np.int64) - 1 if labels.type == "integer" else list(to_strings(value))
    )
    if not index.is_unique:
        raise InputError("The row names of a data frame must be distinct.")
    return x.set_axis(index)


def set_colnames(x: Any, value: Any) -> Any:
    """Set the column names, like R's `colnames(x) <- value`.

    Parameters
    ----------
    x : object
        A matrix, table or data frame.
    value : array-like or None
        The names. None removes them.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    return set_names(x, value) if is_data_frame(x) else _set_axis_names(x, 1, value)


def set_dim(x: Any, value: Any) -> Any:
    """Reshape in column-major order and remove all names, like R's `dim(x) <- value`.

    Parameters
    ----------
    x : object
        A vector or array.
    value : array-like of int or None
        The extents. None gives a vector.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    if value is None and dim(x) is None:
        return set_names(x, None)
    if is_list(x):
        raise InputError("A list with dimensions is not supported.")
    vector = _copy_vector(x).drop_attributes()
    if value is None:
        return vector.to_python()
    extents = to_atomic(value).coerce("integer").values
    if not (extents >= 0).all() or extents.prod() != len(vector):
        raise InputError(f"The dimensions {extents} do not match the length {len(vector)}.")
    return replace(vector, dim=tuple(map(int, extents))).to_python()


def set_length(x: Any, value: Any) -> Any:
    """Truncate or pad with missing values, like R's `length(x) <- value`.

    Parameters
    ----------
    x : object
        A vector or list.
    value : int
        The new length.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    if not as_scalar(value) >= 0:
        raise InputError(f"The length must not be negative or NA, but is {value}.")
    count = int(as_scalar(value))
    if x is None or count == length(x):
        return x
    if is_list(x) or is_data_frame(x):
        components, labels = split_components(x)
        return build_list(
            (components + [None] * count)[:count], labels and (labels + [""] * count)[:count]
        )
    vector = _copy_vector(x)
    axes = (
        ()
        if vector.names is None
        else (build_names([*format_names(vector.names), *[""] * count][:count]),)
    )
    return replace(
        vector.drop_attributes(), values=pad_values(vector.values, count), axes=axes
    ).to_python()


def set_levels(x: Any, value: Any) -> Any:
    """Rename or merge the levels of a factor, like R's `levels(x) <- value`.

    Parameters
    ----------
    x : pandas.Categorical
        The factor.
    value : array-like or dict
        The new label of each level, or the old levels for each new label.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    vector = to_atomic(x)
    if vector.type != "factor":
        raise InputError(f"Only a factor can have levels, but x has the type {vector.type}.")
    if isinstance(value, Mapping):
        label_by_level = {old: new for new, group in value.items() for old in to_strings(group)}
        labels, levels = [label_by_level.get(level) for level in vector.levels], list(value)
    else:
        labels = list(to_strings(value))
        levels = [label for label in dict.fromkeys(labels) if label is not None]
    if len(labels) < len(vector.levels):
        raise InputError(
            f"The factor has {len(vector.levels)} levels, but value has {len(labels)}."
        )
    code_by_label = {label: code for code, label in enumerate(levels, 1)}
    codes = np.array([np.nan, *(code_by_label.get(label, np.nan) for label in labels)])
    return replace(
        vector, values=codes[np.nan_to_num(vector.values).astype(int)], levels=tuple(levels)
    ).to_python()


def set_diag(x: Any, value: Any) -> Any:
    """Replace the diagonal, like R's `diag(x) <- value`.

    Parameters
    ----------
    x : ndarray or Matrix
        The matrix.
    value : scalar or array-like
        One value, or one for each element of the diagonal.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    if getattr(x, "ndim", 1) != 2 or len(to_atomic(value)) not in (1, min(x.shape)):
        raise InputError("Expected a matrix, and one value or one for each diagonal element.")
    indices = np.arange(1, min(x.shape) + 1)
    return set_items(x, np.column_stack([indices, indices]), value=value)


def set_is_na(x: Any, value: Any) -> Any:
    """Make elements missing, like R's `is.na(x) <- value`.

    Parameters
    ----------
    x : object
        An R value.
    value : object
        R's 1-based subscript.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    return set_items(x, value, value=pd.NA)


def _copy_vector(x: Any) -> Atomic:
    vector = to_atomic(x)
    return replace(vector, values=vector.values.copy())


def _pad_names(value: Any, count: int) -> Array:
    strings = to_strings(value)
    if len(strings) > count:
        raise InputError(f"Received {len(strings)} names for {count} elements.")
    return pad_values(strings, count)


def _set_axis_names(x: Any, axis: int, value: Any) -> Any:
    extents = dim(x)
    if extents is None or axis >= len(extents):
        if value is None:
            return x
        raise InputError(f"A value needs at least {axis + 1} dimensions for these names.")
    labels, titles = split_list(dimnames(x) or [None] * len(extents))
    labels[axis] = value
    return set_dimnames(x, build_list(labels, titles))
