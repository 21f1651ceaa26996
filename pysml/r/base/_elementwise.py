"""Application of numeric functions with R's rules for recycling and attributes."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import elementwise
from ..._core.types import Floats
from ..._rlang.atomic import Atomic, AtomicType
from ..._rlang.containers import is_data_frame
from ..._rlang.vector_tools import is_scalar, to_numeric_vector
from ._components import recycle_values


def map_columns(frame: pd.DataFrame, function: Callable[[Any], Any]) -> pd.DataFrame:
    """Return a copy of `frame` in which `function` has transformed each column."""
    result = frame.copy()
    for index in range(frame.shape[1]):
        result.isetitem(index, function(frame.iloc[:, index].array))
    return result


def map_unary(x: Any, function: Callable[[Floats], Floats], keeps_integers: bool = False) -> Any:
    """Apply `function` to the numbers in `x`. The result is double unless `keeps_integers`."""
    if is_data_frame(x):
        return map_columns(x, lambda column: map_unary(column, function, keeps_integers))
    vector = to_numeric_vector("x", x)
    type: AtomicType = "integer" if keeps_integers and vector.type != "double" else "double"
    with np.errstate(all="ignore"):
        return replace(vector, type=type, values=function(vector.values)).to_python(is_scalar(x))


def map_binary(x: Any, y: Any, function: Callable[[Floats, Floats], Floats]) -> Any:
    """Apply `function` to the recycled `x` and `y`. The longer one supplies the attributes."""
    if is_data_frame(x):
        return map_columns(x, lambda column: map_binary(column, y, function))
    first, second = (to_numeric_vector("Each argument", value) for value in (x, y))
    if not len(first) or not len(second):
        return (
            replace(first, type="double") if not len(first) else Atomic("double", np.zeros(0))
        ).to_python()
    template = first if len(first) >= len(second) else second
    with np.errstate(all="ignore"):
        values = function(*(recycle_values(v.values, len(template)) for v in (first, second)))
    return replace(template, type="double", values=values).to_python(is_scalar(x) and is_scalar(y))


def apply_c_function(name: str, x: Any) -> Any:
    """Apply the C library's function `name`. numpy's can differ from it in the last bit."""
    if isinstance(x, (float, int)):
        try:
            return np.float64(getattr(math, name)(x))
        except (ValueError, OverflowError):
            pass
    return map_unary(x, lambda values: evaluate_c_function(name, values))


def evaluate_c_function(name: str, values: Floats) -> Floats:
    if name in elementwise.UNARY_FUNCTION_NAMES:
        return elementwise.apply_unary(name, values)
    if name == "sqrt":
        return np.sqrt(values)
    # `math` raises an exception where the result is not finite, so numpy supplies those results.
    results = getattr(np, name)(values)
    is_finite = np.isfinite(results)
    results[is_finite] = list(map(getattr(math, name), values[is_finite].tolist()))
    return results
