"""Sums, products, means and logical reductions."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import MAX_INTEGER, Atomic, to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_arguments, split_list
from ..._rlang.vector_tools import (
    NUMERIC_TYPES,
    compute_extended_mean,
    compute_extended_sum,
    compute_median,
    drop_missing,
    make_scalar,
    to_flag,
    to_number,
    to_numeric_matrix,
)


def sum(*values: Any, na_rm: bool = False) -> Any:
    """Add all elements, in extended precision as R does.

    Parameters
    ----------
    *values : scalar, array-like or pandas.DataFrame
        The numbers or booleans.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    float or int
        The sum. It is an integer if all `values` are integers or booleans and it fits in 32 bits.
    """
    vectors = _collect_numbers(values, na_rm)
    total = 0.0
    with np.errstate(over="ignore"):
        for vector in vectors:
            total += float(compute_extended_sum(vector.values))
    is_integer = abs(total) <= MAX_INTEGER and "double" not in [vector.type for vector in vectors]
    return np.int64(total) if is_integer else np.float64(total)


def prod(*values: Any, na_rm: bool = False) -> np.float64:
    """Multiply all elements, in extended precision as R does.

    Parameters
    ----------
    *values : scalar, array-like or pandas.DataFrame
        The numbers or booleans.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    float
        The product.
    """
    from ..._core.extended_array import compute_cumulative_products

    vectors = [vector.values for vector in _collect_numbers(values, na_rm) if len(vector)]
    with np.errstate(all="ignore"):
        return np.float64(math.prod(compute_cumulative_products(v)[-1] for v in vectors))


def any(*values: Any, na_rm: bool = False) -> Any:
    """Test whether at least one element is true.

    Parameters
    ----------
    *values : scalar or array-like
        The conditions.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    bool or pandas.NA
        NA if the result depends on a missing value.
    """
    return _reduce_conditions(values, True, na_rm)


def all(*values: Any, na_rm: bool = False) -> Any:
    """Test whether every element is true.

    Parameters
    ----------
    *values : scalar or array-like
        The conditions.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    bool or pandas.NA
        NA if the result depends on a missing value.
    """
    return _reduce_conditions(values, False, na_rm)


def mean(x: Any, trim: Any = 0, na_rm: bool = False) -> Any:
    """Compute the arithmetic mean, in extended precision as R does.

    Parameters
    ----------
    x : scalar or array-like
        Numbers, booleans or dates. As in R, other values, lists and data frames give NaN.
    trim : float, default=0
        The fraction of the sorted values to drop from each end.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    float
        The mean. That of dates is an array of length 1.
    """
    if x is None or is_list(x) or is_data_frame(x) or callable(x):
        return np.float64(np.nan)
    vector = to_atomic(x)
    if vector.type in ("character", "factor"):
        return np.float64(np.nan)
    vector = drop_missing(vector) if to_flag("na_rm", na_rm) else vector
    values, fraction = vector.values, to_number("trim", trim)
    if fraction > 0 and len(values) and not np.isnan(values).any():
        if fraction >= 0.5:
            return compute_median(vector)
        dropped_count = math.floor(len(values) * fraction)
        values = np.sort(values)[dropped_count : len(values) - dropped_count]
    result = compute_extended_mean(values, is_corrected=vector.type in ("double", "Date"))
    return make_scalar("Date", result) if vector.type == "Date" else result


def collect_vectors(values: tuple[Any, ...]) -> list[Atomic]:
    """Return the arguments of a reduction as vectors. A data frame must be numeric."""
    vectors = []
    for value in split_arguments(values, {})[0]:
        if is_data_frame(value):
            types = [to_atomic(column).type for column in split_list(value)[0]]
            matrix = to_numeric_matrix("a data frame", value)
            vectors.append(matrix if "double" in types else matrix.coerce("integer"))
        elif value is not None:
            vectors.append(to_atomic(value))
    return vectors


def _collect_numbers(values: tuple[Any, ...], na_rm: Any) -> list[Atomic]:
    vectors = collect_vectors(values)
    for vector in vectors:
        if vector.type not in NUMERIC_TYPES:
            raise InputError(f"The values must be numeric, not of the type {vector.type!r}.")
    return list(map(drop_missing, vectors)) if to_flag("na_rm", na_rm) else vectors


def _reduce_conditions(values: tuple[Any, ...], decisive_value: bool, na_rm: Any) -> Any:
    """Return `decisive_value` if any element equals it, else NA if any is NA, else its negation."""
    has_missing = False
    for vector in collect_vectors(values):
        if vector.type in ("factor", "Date"):
            raise InputError(f"The values must be logical, not of the type {vector.type!r}.")
        conditions = vector.coerce("logical").values
        if (conditions == decisive_value).any():
            return np.bool_(decisive_value)
        has_missing |= bool(np.isnan(conditions).any())
    return pd.NA if has_missing and not to_flag("na_rm", na_rm) else np.bool_(not decisive_value)
