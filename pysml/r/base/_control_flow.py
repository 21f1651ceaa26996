"""Conditions, iteration and lazy evaluation with R's rules."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Bools
from ..._rlang.atomic import (
    find_common_type,
    to_atomic,
)
from ..._rlang.containers import (
    Matrix,
    is_data_frame,
    is_list,
    split_list,
)
from ..._rlang.vector_tools import is_scalar
from ._components import convert_frame_to_matrix, recycle_values, split_components
from ._operands import LOGICAL_SCALARS, NUMERIC_SCALARS


class _Missing(Enum):
    MISSING = "MISSING"

    def __repr__(self) -> str:
        return "MISSING"


MISSING: Any = _Missing.MISSING


class _Promise:
    def __init__(self, thunk: Callable[[], Any]) -> None:
        self._thunk = thunk

    @cached_property
    def value(self) -> Any:
        return force(self._thunk())


def delay(thunk: Callable[[], Any]) -> Any:
    """Defer a computation, as R does for a function's argument.

    Parameters
    ----------
    thunk : callable
        The computation, without parameters.

    Returns
    -------
    object
        A promise, which `force` evaluates at most once.
    """
    return _Promise(thunk)


def force(x: Any) -> Any:
    """Evaluate a promise.

    Parameters
    ----------
    x : object
        A result of `delay`, or any other value.

    Returns
    -------
    object
        The promise's value, or else `x`.
    """
    return x.value if isinstance(x, _Promise) else x


def is_true(x: Any) -> Bools:
    """Convert a logical vector to a mask that is False at NA.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of bool
        The mask, in the shape of `x`.
    """
    vector = to_atomic(x).coerce("logical")
    return (vector.values == 1).reshape(vector.dim or len(vector), order="F")


def as_condition(x: Any) -> bool:
    """Convert the condition of an `if` or `while`, which must be one value other than NA.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The truth value.
    """
    if type(x) in LOGICAL_SCALARS:
        return bool(x)
    vector = to_atomic(x)
    if len(vector) != 1:
        raise InputError(f"The condition has length {len(vector)} instead of 1.")
    value = vector.coerce("logical").values[0] if vector.type != "factor" else vector.values[0]
    if np.isnan(value):
        raise InputError("The condition is a missing value where TRUE or FALSE is needed.")
    return bool(value)


def as_scalar(x: Any) -> Any:
    """Return the only element of a vector.

    Parameters
    ----------
    x : object
        A vector of length 1.

    Returns
    -------
    scalar
        The element without its name. A factor gives its label.
    """
    if is_scalar(x):
        return x
    vector = to_atomic(split_list(x)[0] if is_data_frame(x) else x).drop_attributes()
    if len(vector) != 1:
        raise InputError(f"Expected one value, but received {len(vector)}.")
    if vector.type == "Date":
        return vector.to_python()[0]
    return (vector.coerce("character") if vector.type == "factor" else vector).to_python(True)


def iterate(x: Any) -> list[Any]:
    """Return the values that R's `for` loop assigns to its variable.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    list
        A vector's elements, a factor's labels, a list's components or a data frame's columns. Dates
        give day numbers.
    """
    if is_list(x) or is_data_frame(x):
        return split_components(x)[0]
    vector = to_atomic(x).drop_attributes()
    if vector.type in ("factor", "Date"):
        vector = vector.coerce("character" if vector.type == "factor" else "double")
    return split_components(vector.to_python())[0]


def isTRUE(x: Any) -> bool:
    """Test whether a value is a single logical TRUE.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return _get_single_logical(x) == 1


def isFALSE(x: Any) -> bool:
    """Test whether a value is a single logical FALSE.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return _get_single_logical(x) == 0


def scalar_and(a: Any, b: Callable[[], Any]) -> Any:
    """Compute R's `a && b`.

    Parameters
    ----------
    a : object
        The first operand, of length 1.
    b : callable
        Returns the second operand. It is not called if `a` is false.

    Returns
    -------
    bool or pandas.NA
        The result.
    """
    return _short_circuit(a, b, False)


def scalar_or(a: Any, b: Callable[[], Any]) -> Any:
    """Compute R's `a || b`.

    Parameters
    ----------
    a : object
        The first operand, of length 1.
    b : callable
        Returns the second operand. It is not called if `a` is true.

    Returns
    -------
    bool or pandas.NA
        The result.
    """
    return _short_circuit(a, b, True)


def ifelse(test: Any, yes: Any, no: Any) -> Any:
    """Select elementwise from two vectors by a condition that may have missing values.

    Parameters
    ----------
    test : array-like
        The condition, as booleans or as 1, 0 and NaN.
    yes, no : scalar or array-like
        The values where `test` is true and false, recycled to its size. A factor contributes its
        codes. A result of `delay` is evaluated only if one of its elements is selected.

    Returns
    -------
    object
        The selected values, with the names and dimensions of `test`, and missing where `test` is
        missing.
    """
    if type(test) in LOGICAL_SCALARS:
        choice = force(yes if test else no)
        if type(choice) is str:
            return choice
        if type(choice) in NUMERIC_SCALARS:
            return choice if isinstance(choice, np.generic) else np.float64(choice)
    condition = (convert_frame_to_matrix(test) if is_data_frame(test) else to_atomic(test)).coerce(
        "logical"
    )
    result = condition
    for truth, branch in ((1, yes), (0, no)):
        mask = condition.values == truth
        if not mask.any():
            continue
        if force(branch) is None:
            raise InputError("The selected argument of ifelse is NULL.")
        source = to_atomic(force(branch))
        common_type = find_common_type([result, source])
        if source.type in ("factor", "Date"):
            source = source.coerce(find_common_type([source]))
        result = result.coerce(common_type)
        values = recycle_values(source.coerce(common_type).values, len(mask))
        result = replace(result, values=np.where(mask, values, result.values))
    return result.to_python(is_scalar(test))


def _get_single_logical(x: Any) -> float:
    if type(x) in LOGICAL_SCALARS:
        return float(x)
    if not isinstance(x, (np.ndarray, pd.Series, Matrix, pd.arrays.BooleanArray)) or x.size != 1:
        return np.nan
    vector = to_atomic(x)
    return float(vector.values[0]) if vector.type == "logical" else np.nan


def _short_circuit(a: Any, b: Callable[[], Any], absorbing_value: bool) -> Any:
    left = _convert_operand(a)
    if left is absorbing_value:
        return np.bool_(left)
    right = _convert_operand(b())
    if right is not absorbing_value and (left is None or right is None):
        return pd.NA
    return np.bool_(right)


def _convert_operand(x: Any) -> bool | None:
    if type(x) in LOGICAL_SCALARS:
        return bool(x)
    vector = to_atomic(x)
    if len(vector) != 1 or vector.type == "character":
        raise InputError("An operand of && or || must be one logical or numeric value.")
    return None if np.isnan(vector.values[0]) else bool(vector.values[0])


def match_alternative(selector: Any, names: list[str]) -> str | None:
    """Return the name of the alternative that R's `switch` selects.

    Parameters
    ----------
    selector : str or float
        A name, or the 1-based index of an alternative.
    names : list of str
        The names of the alternatives, with "" for the default.

    Returns
    -------
    str or None
        The name, which for a missing string is "NA". None if a number selects no alternative.
    """
    vector = to_atomic(selector)
    if len(vector) != 1:
        raise InputError(f"The selector of switch must have length 1, not {len(vector)}.")
    (value,) = vector.values
    if vector.type == "character":
        return "NA" if value is None else str(value)
    return names[int(value) - 1] if 1 <= value < len(names) + 1 else None
