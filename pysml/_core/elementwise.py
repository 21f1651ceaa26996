"""Elementwise mathematical functions that call the C library, as R does.

numpy's vectorized implementations differ from it in the last bit for about one value in twenty.
"""

import math
from typing import Any

import numpy as np

from .jit.decorators import jit_entry, jit_helper
from .types import Floats

UNARY_FUNCTION_NAMES = (
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "log10",
    "sin",
    "cos",
    "tan",
    "atan",
    "tanh",
)


@jit_helper
def _evaluate_unary(function_index: int, x: float) -> float:
    """Evaluate the function `UNARY_FUNCTION_NAMES[function_index]` at `x`."""
    if function_index < 2:
        return math.exp(x) if function_index == 0 else math.expm1(x)
    if function_index < 4:
        return math.log(x) if function_index == 2 else math.log1p(x)
    if function_index < 6:
        return math.log2(x) if function_index == 4 else math.log10(x)
    if function_index < 8:
        return math.sin(x) if function_index == 6 else math.cos(x)
    if function_index < 10:
        return math.tan(x) if function_index == 8 else math.atan(x)
    return math.tanh(x)


@jit_entry
def _apply_unary_in_place(function_index: int, values: Floats) -> None:
    for k in range(len(values)):
        values[k] = _evaluate_unary(function_index, values[k])


@jit_entry
def _compute_power_in_place(values: Floats, exponents: Floats) -> None:
    for k in range(len(values)):
        x = values[k]
        values[k] = x * x if exponents[k] == 2 else math.pow(x, exponents[k])


def apply_unary(name: str, x: Any) -> Floats:
    """Apply the function `name`, one of `UNARY_FUNCTION_NAMES`, to each element of `x`."""
    values = np.array(x, dtype=np.float64, order="C")
    _apply_unary_in_place(UNARY_FUNCTION_NAMES.index(name), values.reshape(-1))
    return values


def compute_power(x: Any, exponent: Any) -> Floats:
    """Compute R's `x ^ exponent`, with broadcasting."""
    values, exponents = (
        np.array(operand, dtype=np.float64, order="C")
        for operand in np.broadcast_arrays(x, exponent)
    )
    _compute_power_in_place(values.reshape(-1), exponents.reshape(-1))
    return values
