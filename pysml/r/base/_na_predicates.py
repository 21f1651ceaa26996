"""Elementwise tests for missing and non-finite values."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Bools
from ..._rlang import containers
from ..._rlang.atomic import (
    Atomic,
    to_atomic,
)
from ..._rlang.containers import (
    split_list,
)
from ..._rlang.vector_tools import is_scalar
from ._components import is_atomic_value, join_columns, split_components
from ._operands import NUMERIC_SCALARS


def is_na(x: Any) -> Any:
    """Find the missing values, including NaN.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The result for each element, with the names and dimensions of `x`.
    """
    if type(x) in NUMERIC_SCALARS:
        return np.bool_(x != x)
    if containers.is_data_frame(x):
        return join_columns(
            [to_atomic(is_na(column)) for column in split_components(x)[0]], x
        ).to_python()
    if containers.is_list(x):
        components, names = split_list(x)
        mask = [is_atomic_value(item) and np.size(item) == 1 and anyNA(item) for item in components]
        return Atomic(
            "logical", np.array(mask, float), axes=(pd.Index(names, dtype=object),) if names else ()
        ).to_python()
    if callable(x):
        return np.False_
    vector = to_atomic(x)
    return _build_mask(vector, vector.find_missing()).to_python(is_scalar(x))


def is_nan(x: Any) -> Any:
    """Find the NaN values. A double's NA counts as NaN, because numpy has only NaN.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The result for each element, with the names and dimensions of `x`.
    """
    return _test_numbers(np.isnan, x, ("double",))


def is_finite(x: Any) -> Any:
    """Find the values that are neither missing nor infinite.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The result for each element, with the names and dimensions of `x`.
    """
    return _test_numbers(np.isfinite, x, ("logical", "integer", "double", "factor", "Date"))


def is_infinite(x: Any) -> Any:
    """Find the infinite values.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The result for each element, with the names and dimensions of `x`.
    """
    return _test_numbers(np.isinf, x, ("double",))


def anyNA(x: Any) -> bool:
    """Test whether any element is missing.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return bool(to_atomic(is_na(x)).values.any())


def _build_mask(x: Atomic, mask: Bools) -> Atomic:
    return Atomic("logical", mask.astype(float), x.dim, x.axes)


def _test_numbers(test: Callable[[Any], Any], x: Any, types: tuple[str, ...]) -> Any:
    if type(x) in NUMERIC_SCALARS:
        return test(float(x))
    if containers.is_list(x):
        raise InputError("Expected a vector, but received a list.")
    vector = to_atomic(x)
    mask = test(vector.values) if vector.type in types else np.zeros(len(vector), bool)
    return _build_mask(vector, mask).to_python(is_scalar(x))
