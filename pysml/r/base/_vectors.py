"""Coercion and construction of vectors."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import convert_times_to_numbers
from ..._rlang.atomic import Atomic, AtomicType, to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_list
from ..._rlang.vector_tools import is_scalar, to_count
from ._combine import concatenate_vectors
from ._deparse import deparse_component


def as_vector(x: Any) -> Any:
    """Flatten a value into a vector.

    Parameters
    ----------
    x : scalar, array-like, dict or None
        The value. A matrix is flattened in column-major order. The elements of a list, tuple or
        dict are concatenated with `c`, and None gives an empty vector.

    Returns
    -------
    ndarray or pandas.Categorical
        A one-dimensional array, with object dtype for strings, or a Categorical for a factor.
    """
    if isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):
        return pd.Categorical(x)
    if x is None or isinstance(x, (Mapping, list, tuple)):
        return c(*(x.values() if isinstance(x, Mapping) else x or ()))
    values = np.ravel(np.asarray(x), order="F")
    return values.astype(object) if values.dtype.kind == "U" else values


def c(*values: Any) -> Any:
    """Concatenate values into one unnamed vector of a common type.

    Unlike `combine`, it drops names, flattens lists and keeps Python integers as integers.

    Parameters
    ----------
    *values : scalar or array-like
        The values, each flattened with `as_vector`. None is skipped.

    Returns
    -------
    ndarray or pandas.Categorical
        A factor with the union of the levels if all `values` are factors. Otherwise an array, in
        which a factor contributes its codes and which holds strings if any value is a string.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.c(1, [2.5, 3], "a").tolist()
    ['1', '2.5', '3', 'a']
    """
    arrays = [as_vector(value) for value in values if value is not None]
    if all(array.dtype.kind != "O" for array in arrays):
        return np.concatenate(arrays) if arrays else np.zeros(0)
    return concatenate_vectors(list(map(to_atomic, arrays))).to_python()


def convert_scalar_sequence(x: Any) -> Any:
    """Return a non-empty list or tuple of scalars as an array, and any other `x` unchanged."""
    is_vector = type(x) in (list, tuple) and len(x) > 0 and all(map(is_scalar, x))
    return c(*x) if is_vector else x


def as_character(x: Any) -> Any:
    """Convert values to strings, without names or dimensions.

    Parameters
    ----------
    x : scalar or array-like
        The values. Numbers get up to 15 significant digits, booleans become "TRUE" and "FALSE", and
        a factor gives its labels.

    Returns
    -------
    str or ndarray of str
        One string if `x` is a scalar, and otherwise an array, in which missing values are None.
    """
    if is_list(x) or is_data_frame(x):
        return np.array([deparse_component(item) for item in split_list(x)[0]], object)
    return _coerce_vector(x, "character")


def as_numeric(x: Any) -> Any:
    """Convert values to floats, without names or dimensions.

    Parameters
    ----------
    x : scalar or array-like
        The values. A factor gives its 1-based codes, a date its day number, and a non-numeric
        string NaN.

    Returns
    -------
    float or ndarray of float
        One number if `x` is a scalar, and otherwise a one-dimensional array.
    """
    if isinstance(x, (float, int)):
        return np.float64(x)
    return _coerce_vector(convert_times(x), "double")


def as_double(x: Any) -> Any:
    """Convert values to floats, as `as_numeric` does.

    Parameters
    ----------
    x : scalar or array-like
        The values.

    Returns
    -------
    float or ndarray of float
        One number if `x` is a scalar, and otherwise a one-dimensional array.
    """
    return as_numeric(x)


def as_integer(x: Any) -> Any:
    """Truncate values to integers, without names or dimensions.

    Parameters
    ----------
    x : scalar or array-like
        The values. A factor gives its 1-based codes. A value beyond 32 bits becomes missing.

    Returns
    -------
    int or ndarray
        The integers, as floats if any is missing.
    """
    return _coerce_vector(x, "integer")


def as_logical(x: Any) -> Any:
    """Convert values to booleans, without names or dimensions.

    Parameters
    ----------
    x : scalar or array-like
        Numbers, which are true unless 0, or strings such as "TRUE", "true" and "T".

    Returns
    -------
    bool or array-like of bool
        The booleans, with pandas' "boolean" dtype if any is missing.
    """
    return _coerce_vector(x, "logical")


def numeric(length: Any = 0) -> Any:
    """Create a double vector of zeros.

    Parameters
    ----------
    length : int, default=0
        The number of elements.

    Returns
    -------
    ndarray of float
        The vector.
    """
    return np.zeros(to_count("length", length))


def double(length: Any = 0) -> Any:
    """Create a double vector of zeros, as `numeric` does.

    Parameters
    ----------
    length : int, default=0
        The number of elements.

    Returns
    -------
    ndarray of float
        The vector.
    """
    return numeric(length)


def integer(length: Any = 0) -> Any:
    """Create an integer vector of zeros.

    Parameters
    ----------
    length : int, default=0
        The number of elements.

    Returns
    -------
    ndarray of int
        The vector.
    """
    return np.zeros(to_count("length", length), np.int64)


def logical(length: Any = 0) -> Any:
    """Create a logical vector in which every element is False.

    Parameters
    ----------
    length : int, default=0
        The number of elements.

    Returns
    -------
    ndarray of bool
        The vector.
    """
    return np.zeros(to_count("length", length), bool)


def character(length: Any = 0) -> Any:
    """Create a vector of empty strings.

    Parameters
    ----------
    length : int, default=0
        The number of elements.

    Returns
    -------
    ndarray of str
        The vector.
    """
    return np.full(to_count("length", length), "", object)


def recycled(x: Any, shape: Any) -> Any:
    """Repeat values cyclically to fill a shape, by R's recycling rule.

    Parameters
    ----------
    x : scalar or array-like
        The values.
    shape : int or tuple of int
        The length or shape of the result, which is filled in column-major order.

    Returns
    -------
    ndarray or pandas.Categorical
        The recycled values.
    """
    values = as_vector(x)
    values = values[np.resize(np.arange(len(values)), int(np.prod(shape)))]
    return values.reshape(shape, order="F") if np.size(shape) > 1 else values


def convert_times(x: Any) -> Any:
    """Return `x` as numbers if it holds dates, times or durations, and otherwise unchanged."""
    dtype = getattr(x, "dtype", None)
    if dtype is not None and dtype.kind in "biuf":
        return x
    return convert_times_to_numbers(x)


def _coerce_vector(x: Any, type: AtomicType) -> Any:
    if is_list(x) or is_data_frame(x):
        # Each component is converted from its own type, not from the common one.
        parts = [np.ravel(_coerce_vector(item, type)) for item in split_list(x)[0]]
        values = [to_atomic(part).coerce(type).values for part in parts or [np.zeros(0)]]
        return Atomic(type, np.concatenate(values)).to_python()
    vector = to_atomic(x).drop_attributes().coerce(type)
    return replace(vector, values=vector.values.copy()).to_python(is_scalar(x))
