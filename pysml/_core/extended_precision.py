"""x87 extended-precision arithmetic, emulated with float64 so that it works on every platform.

A value with a 64-bit significand is represented as the exact sum of a pair (high, low). Each
operation computes its exact result with error-free transformations (Knuth 1969; Dekker 1971), and
rounds it to 64 bits, ties to even. The exponent range is that of float64, and overflow gives NaN.
"""

from typing import Any

import numpy as np

from .jit.decorators import jit_entry, jit_inline
from .types import Floats, Ints

ExtendedFloat = tuple[float, float]
_EXPONENT_MASK = 0x7FF << 52
_LARGEST_BELOW_ONE = 1 - 2.0**-53
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(4)


@jit_inline
def add_exactly(a: Any, b: Any) -> tuple[Any, Any]:
    """Return the rounded sum of `a` and `b`, scalars or arrays, and its rounding error."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


@jit_inline
def _split_significand(value: float) -> ExtendedFloat:
    """Split `value` into two terms of at most 26 significant bits each."""
    bits = np.float64(value).view(np.int64)
    high = np.int64((bits + (1 << 26)) & -(1 << 27)).view(np.float64)
    return high, value - high


@jit_inline
def multiply_exactly(a: Any, b: Any) -> tuple[Any, Any]:
    """Return the rounded product of `a` and `b`, scalars or arrays, and its rounding error."""
    (a_high, a_low), (b_high, b_low), product = _split_significand(a), _split_significand(b), a * b
    error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low
    return product, error


@jit_inline
def _round_extended(leading: float, trailing: float, residual: float) -> ExtendedFloat:
    """Round the sum of three terms of decreasing magnitude to a 64-bit significand."""
    high, low = add_exactly(leading, trailing)
    low, residual = add_exactly(low, residual)
    # Just below a power of two, the exact sum has a smaller exponent than `high`.
    magnitude = high * _LARGEST_BELOW_ONE if (high < 0) != (low < 0) else high
    power = np.int64(np.float64(magnitude).view(np.int64) & _EXPONENT_MASK).view(np.float64)
    # The spacing of float64 at `rounding_offset` is one ULP of the result.
    rounding_offset = power * (1.5 * 2.0**-11)
    rounded = (low + rounding_offset) - rounding_offset
    remainder = low - rounded
    is_past_tie = (
        (abs(remainder) == power * 2.0**-64) & (residual != 0) & ((residual < 0) == (remainder < 0))
    )
    return high, rounded + (2 * remainder if is_past_tie else 0.0)


@jit_inline
def _add_extended(a: ExtendedFloat, b: ExtendedFloat) -> ExtendedFloat:
    leading, high_error = add_exactly(a[0], b[0])
    low_sum, low_error = add_exactly(a[1], b[1])
    trailing, residual = add_exactly(high_error, low_sum)
    return _round_extended(leading, trailing, residual + low_error)


@jit_inline
def _multiply_extended(a: ExtendedFloat, b: ExtendedFloat) -> ExtendedFloat:
    leading, high_error = multiply_exactly(a[0], b[0])
    first_term, first_error = multiply_exactly(a[0], b[1])
    second_term, second_error = multiply_exactly(a[1], b[0])
    cross_term, cross_error = add_exactly(first_term, second_term)
    trailing, residual = add_exactly(high_error, cross_term)
    errors = (first_error + second_error) + cross_error
    return _round_extended(leading, trailing, residual + errors + a[1] * b[1])


@jit_inline
def _divide_extended(a: ExtendedFloat, b: ExtendedFloat) -> ExtendedFloat:
    """Divide `a` by `b`, correctly rounded unless the quotient is within 2^-40 ULP of a tie."""
    quotient = a[0] / b[0]
    product, error = multiply_exactly(quotient, b[0])
    remainder = (((a[0] - product) - error) + a[1]) - quotient * b[1]
    return _round_extended(quotient, remainder / b[0], 0.0)


@jit_entry
def sum_columns(values: Floats, divisor: int, highs: Floats, lows: Floats) -> None:
    """Sum each column of `values` into `highs` and `lows`, and divide the sums by `divisor`.

    The caller initializes `highs` and `lows` to 0.
    """
    for row in range(values.shape[0]):
        for k in range(len(highs)):
            highs[k], lows[k] = _add_extended((highs[k], lows[k]), (values[row, k], 0.0))
    for k in range(len(highs)):
        highs[k], lows[k] = _divide_extended((highs[k], lows[k]), (float(divisor), 0.0))


@jit_entry
def compute_moment(values: Floats, center: ExtendedFloat, is_variance: bool) -> float:
    """Compute the variance about `center` if `is_variance`, otherwise the corrected mean.

    The corrected mean is `center` plus the mean deviation of `values` from `center`.
    """
    total = 0.0, 0.0
    for value in values:
        deviation = _add_extended((value, 0.0), (-center[0], -center[1]))
        term = _multiply_extended(deviation, deviation) if is_variance else deviation
        total = _add_extended(total, term)
    moment = _divide_extended(total, (float(len(values) - is_variance), 0.0))
    high, low = moment if is_variance else _add_extended(center, moment)
    return high + low


@jit_entry
def apply_operation(operation: int, parts: Floats) -> None:
    """Combine the values in rows 0 and 1 of `parts` with those in rows 2 and 3, in place."""
    for k in range(parts.shape[1]):
        a, b = (parts[0, k], parts[1, k]), (parts[2, k], parts[3, k])
        if operation == MULTIPLY:
            result = _multiply_extended(a, b)
        elif operation == DIVIDE:
            result = _divide_extended(a, b)
        else:
            result = _add_extended(a, b if operation == ADD else (-b[0], -b[1]))
        parts[0, k], parts[1, k] = result


@jit_entry
def accumulate_sums(values: Floats, total: ExtendedFloat, highs: Floats, lows: Floats) -> None:
    """Add each of `values` to `total`, and write the partial sums to `highs` and `lows`."""
    for k in range(len(values)):
        total = _add_extended(total, (values[k], 0.0))
        highs[k], lows[k] = total


@jit_entry
def accumulate_products(significands: Floats, exponents: Ints, products: Floats) -> None:
    """Write the significands of the partial products to `products`, and update `exponents`."""
    total, exponent = (1.0, 0.0), 0
    for k in range(len(significands)):
        total, exponent = _multiply_extended(total, (significands[k], 0.0)), exponent + exponents[k]
        if abs(total[0]) < 0.5:
            total, exponent = (2 * total[0], 2 * total[1]), exponent - 1
        products[k], exponents[k] = total[0] + total[1], max(-4096, min(exponent, 4096))


@jit_entry
def sum_cross_products(
    left_high: Floats,
    left_low: Floats,
    right_high: Floats,
    right_low: Floats,
    highs: Floats,
    lows: Floats,
) -> None:
    """Add the outer product of each row of the left and right matrices to `highs` and `lows`."""
    for row in range(len(left_high)):
        for i in range(len(highs)):
            factor = left_high[row, i], left_low[row, i]
            for j in range(highs.shape[1]):
                term = _multiply_extended(factor, (right_high[row, j], right_low[row, j]))
                highs[i, j], lows[i, j] = _add_extended((highs[i, j], lows[i, j]), term)
