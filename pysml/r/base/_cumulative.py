"""Cumulative reductions and lagged differences."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import MAX_INTEGER, Atomic, to_atomic
from ..._rlang.containers import is_data_frame
from ..._rlang.vector_tools import select_elements, to_count, to_numeric_vector
from ._elementwise import map_columns


def cumsum(x: Any) -> Any:
    """Compute cumulative sums.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers. A matrix is flattened, and a data frame is processed by column.

    Returns
    -------
    ndarray, pandas.Series or pandas.DataFrame
        The sums, with the names of `x`. They are missing from the first missing value on.
    """
    return _accumulate(x, np.add)


def cumprod(x: Any) -> Any:
    """Compute cumulative products.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers. A matrix is flattened, and a data frame is processed by column.

    Returns
    -------
    ndarray, pandas.Series or pandas.DataFrame
        The products, with the names of `x`. They are missing from the first missing value on.
    """
    return _accumulate(x, np.multiply)


def cummax(x: Any) -> Any:
    """Compute cumulative maxima.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers. A matrix is flattened, and a data frame is processed by column.

    Returns
    -------
    ndarray, pandas.Series or pandas.DataFrame
        The maxima, with the names of `x`. They are missing from the first missing value on.
    """
    return _accumulate(x, np.maximum)


def cummin(x: Any) -> Any:
    """Compute cumulative minima.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The numbers. A matrix is flattened, and a data frame is processed by column.

    Returns
    -------
    ndarray, pandas.Series or pandas.DataFrame
        The minima, with the names of `x`. They are missing from the first missing value on.
    """
    return _accumulate(x, np.minimum)


def diff(x: Any, lag: Any = 1, differences: Any = 1) -> Any:
    """Compute lagged differences.

    Parameters
    ----------
    x : array-like
        The numbers. The rows of a matrix are subtracted.
    lag : int, default=1
        The distance between the two elements of each difference.
    differences : int, default=1
        The number of times that the operation is applied.

    Returns
    -------
    ndarray, pandas.Series or Matrix
        The differences, each with the name of its later element.
    """
    lag, differences = to_count("lag", lag), to_count("differences", differences)
    if not lag or not differences:
        raise InputError(f"lag and differences must be at least 1, not {lag} and {differences}.")
    if x is None:
        return None
    vector = replace(to_numeric_vector("x", x), is_table=False)
    values = vector.values.reshape(vector.dim or -1, order="F")
    if lag * differences >= len(values):
        return select_elements(vector, np.zeros(0, np.int64)).to_python()
    for _ in range(differences):
        with np.errstate(all="ignore"):
            values = values[lag:] - values[:-lag]
        if vector.type != "double":
            values[np.abs(values) > MAX_INTEGER] = np.nan
    axes = vector.axes
    if axes and axes[0] is not None:
        axes = (axes[0][lag * differences :], *axes[1:])
    type: Any = "double" if vector.type == "double" else "integer"
    return Atomic(type, values.ravel("F"), vector.dim and values.shape, axes).to_python()


def _accumulate(x: Any, function: np.ufunc) -> Any:
    from ..._core.extended_array import compute_cumulative_products, compute_cumulative_sums

    if is_data_frame(x):
        return map_columns(x, lambda column: _accumulate(column, function))
    vector = to_atomic(x)
    if vector.type in ("factor", "Date"):
        raise InputError(f"x must be numeric, not of the type {vector.type!r}.")
    is_integer = (
        vector.type in ("logical", "integer") and function is not np.multiply and x is not None
    )
    values = vector.coerce("double").values
    if function is np.add:
        values = compute_cumulative_sums(values).to_float()
    elif function is np.multiply:
        values = compute_cumulative_products(values)
    else:
        values = function.accumulate(values)
    if is_integer:
        values[np.logical_or.accumulate(np.abs(values) > MAX_INTEGER)] = np.nan
    return Atomic("integer" if is_integer else "double", values, axes=(vector.names,)).to_python()
