"""R's arithmetic operators."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Array, Floats
from ..._rlang.atomic import (
    MAX_INTEGER,
    Atomic,
    to_atomic,
)
from ._operands import DOUBLE_SCALARS, NUMERIC_SCALARS, apply_operator

_Operation = Callable[[Any, Any], Any]
_INTEGER_TYPES = ("logical", "integer")
# Above this value, the extended precision of a quotient has no fractional digits.
_MAX_QUOTIENT = 2.0**63


def add(a: Any, b: Any) -> Any:
    """Add elementwise, like R's `a + b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate(operator.add, a, b)


def subtract(a: Any, b: Any) -> Any:
    """Subtract elementwise, like R's `a - b`.

    The difference of two dates is a number of days.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate(operator.sub, a, b)


def multiply(a: Any, b: Any) -> Any:
    """Multiply elementwise, like R's `a * b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate(operator.mul, a, b)


def divide(a: Any, b: Any) -> Any:
    """Divide elementwise, like R's `a / b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    if type(a) in NUMERIC_SCALARS and type(b) in NUMERIC_SCALARS and b:
        return np.float64(float(a) / float(b))
    return _calculate_vectors(operator.truediv, a, b)


def power(a: Any, b: Any) -> Any:
    """Raise to a power elementwise, like R's `a ^ b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    if type(a) in NUMERIC_SCALARS and type(b) in NUMERIC_SCALARS:
        if b == 2:
            return np.float64(float(a) * float(a))
        if 1e-9 < a < 1e9 and -30 < b < 30:
            return np.float64(math.pow(a, b))
    return _calculate_vectors(_compute_power, a, b)


def modulo(a: Any, b: Any) -> Any:
    """Compute the remainder with the sign of `b`, like R's `a %% b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    if _are_whole_scalars(a, b) and b:
        return _calculate(operator.mod, a, b) + 0  # Python's remainder may be a negative zero.
    return _calculate_vectors(_compute_remainder, a, b)


def floor_divide(a: Any, b: Any) -> Any:
    """Divide and round down, like R's `a %/% b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    if _are_whole_scalars(a, b) and b:
        return _calculate(operator.floordiv, a, b)
    return _calculate_vectors(_compute_quotient, a, b)


def negate(x: Any) -> Any:
    """Change the sign of each element, like R's `-x`.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The result, with the names and dimensions of `x`.
    """
    return multiply(x, np.int64(-1))


def integer_add(a: Any, b: Any) -> Any:
    """Add R integers, with NA on overflow.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate_integers(operator.add, a, b)


def integer_subtract(a: Any, b: Any) -> Any:
    """Subtract R integers, with NA on overflow.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate_integers(operator.sub, a, b)


def integer_multiply(a: Any, b: Any) -> Any:
    """Multiply R integers, with NA on overflow.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate_integers(operator.mul, a, b)


def integer_floor_divide(a: Any, b: Any) -> Any:
    """Divide R integers and round down, with NA for a division by zero.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The result, with the operands' names and dimensions.
    """
    return _calculate_integers(operator.floordiv, a, b)


def colon(a: Any, b: Any) -> Array:
    """Count up or down in steps of 1, like R's `a:b`.

    Parameters
    ----------
    a, b : float
        The first value and the inclusive limit.

    Returns
    -------
    ndarray
        The sequence, of integers if `a` is whole.
    """
    start, limit = _get_bound(a), _get_bound(b)
    # R tolerates a rounding error of this size in the limit.
    count = int(abs(limit - start) + 1 + float(np.finfo(np.float32).eps))
    step = 1 if start <= limit else -1
    if start.is_integer() and max(abs(start), abs(start + step * (count - 1))) <= MAX_INTEGER:
        return np.arange(int(start), int(start) + step * count, step, dtype=np.int64)
    return start + step * np.arange(count, dtype=float)


def _get_bound(value: Any) -> float:
    values = [value] if type(value) in NUMERIC_SCALARS else to_atomic(value).coerce("double").values
    if len(values) == 0 or not math.isfinite(values[0]):
        raise InputError("A bound of a sequence is empty, NA or infinite.")
    return float(values[0])


def _are_whole_scalars(a: Any, b: Any) -> bool:
    return all(
        type(x) in NUMERIC_SCALARS and -MAX_INTEGER <= x <= MAX_INTEGER and x % 1 == 0
        for x in (a, b)
    )


def _calculate(operation: _Operation, a: Any, b: Any) -> Any:
    if type(a) not in NUMERIC_SCALARS or type(b) not in NUMERIC_SCALARS:
        return _calculate_vectors(operation, a, b)
    result = operation(float(a), float(b))
    if type(a) in DOUBLE_SCALARS or type(b) in DOUBLE_SCALARS:
        return np.float64(result)
    return np.int64(result) if abs(result) <= MAX_INTEGER else np.float64(np.nan)


def _calculate_integers(operation: _Operation, a: Any, b: Any) -> Any:
    if _are_whole_scalars(a, b) and (b or operation is not operator.floordiv):
        result = operation(int(a), int(b))
        return np.int64(result) if abs(result) <= MAX_INTEGER else np.float64(np.nan)

    def calculate(left: Atomic, right: Atomic) -> Atomic:
        result = _calculate_elements(operation, left, right)
        if result.type not in ("integer", "double") or _has_doubles(left) or _has_doubles(right):
            return result
        return result.coerce("integer")

    return apply_operator(calculate, a, b, is_arithmetic=True)


def _has_doubles(x: Atomic) -> bool:
    return x.type == "double" and bool(
        ((x.values % 1 > 0) | (np.abs(x.values) > MAX_INTEGER)).any()
    )


def _calculate_vectors(operation: _Operation, a: Any, b: Any) -> Any:
    return apply_operator(partial(_calculate_elements, operation), a, b, is_arithmetic=True)


def _calculate_elements(operation: _Operation, a: Atomic, b: Atomic) -> Atomic:
    if "factor" in (a.type, b.type):
        return Atomic("logical", np.full(max(len(a), len(b)), np.nan))
    if "character" in (a.type, b.type):
        raise InputError("An operand of an arithmetic operator is a character vector.")
    values = operation(a.values, b.values)
    if "Date" in (a.type, b.type):
        if operation is operator.sub and a.type == "Date":
            return Atomic("double" if b.type == "Date" else "Date", values)
        if operation is operator.add and a.type != b.type:
            return Atomic("Date", values)
        raise InputError("Dates support only adding days, and subtracting days or dates.")
    if (
        a.type in _INTEGER_TYPES
        and b.type in _INTEGER_TYPES
        and operation not in (operator.truediv, _compute_power)
    ):
        return Atomic("double", values).coerce("integer")
    return Atomic("double", values)


def _compute_power(base: Floats, exponent: Floats) -> Floats:
    if len(exponent) == 1 and exponent[0] == 2:
        return base * base
    # `float_power` calls the C library, as R does, whereas `power` may use SIMD approximations.
    result = np.where(exponent == 2, base * base, np.float_power(base + 0.0, exponent))
    is_undefined = (base < 0) & (np.isinf(exponent) | (exponent % 1 > 0))
    return np.where(is_undefined, np.nan, result)


def _are_small_integers(*operands: Floats) -> bool:
    """Return whether float64 divides `operands` with an exact remainder."""
    return all(((np.abs(v) <= MAX_INTEGER) & (v == np.floor(v))).all() for v in operands)


def _compute_remainder(a: Floats, b: Floats) -> Floats:
    from ..._core.extended_array import ExtendedArray

    if _are_small_integers(a, b):
        return np.mod(a, b) + 0.0
    remainder = ExtendedArray(a) - ExtendedArray(np.floor(a / b)) * b
    remainder -= (remainder / b).floor() * b
    has_large_divisor = (np.abs(b) > _MAX_QUOTIENT) & (np.abs(a) <= np.abs(b))
    return np.where(has_large_divisor, np.mod(a, b), remainder.to_float())


def _compute_quotient(a: Floats, b: Floats) -> Floats:
    from ..._core.extended_array import ExtendedArray

    quotient = a / b
    if _are_small_integers(a, b):
        return np.floor(quotient) + 0.0
    rounded = ExtendedArray(np.floor(quotient))
    corrected = (rounded + ((ExtendedArray(a) - rounded * b) / b).floor()).to_float()
    result = np.where(np.abs(quotient) < 1, np.floor_divide(a, b), corrected)
    return np.where(np.abs(quotient) <= _MAX_QUOTIENT, result, quotient)
