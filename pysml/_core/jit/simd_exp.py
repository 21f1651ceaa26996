"""The exponential of a scalar or SIMD vector, in arithmetic that LLVM can vectorize.

LLVM does not vectorize a call to `exp`.
"""

import math

from .decorators import jit_inline
from .simd_vector import SimdVector, multiply_add, select_by_mask, to_power_of_two

# A bound on the relative error of `compute_exp`, with a wide margin over the measured 3e-16.
EXP_ERROR = 1e-14
APPROXIMATE_EXP_ERROR = 1e-12  # for `approximate_exp`; the measured error is 3e-13

# Adding this puts the nearest integer plus the exponent bias in the low bits of the significand.
_ROUNDING_OFFSET = 1.5 * 2.0**52 + 1023
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_TAYLOR_COEFFICIENTS = tuple(1 / math.factorial(power) for power in range(14))
_MIN_ARGUMENT = -708.0  # below this, the result approaches the subnormal range


@jit_inline
def compute_exp(x: SimdVector) -> SimdVector:
    """Compute exp(x) for `x` up to 709. The result is 0 for `x` below -708."""
    r, power_of_two = _reduce_argument(x)
    c, r2 = _TAYLOR_COEFFICIENTS, r * r
    c10 = multiply_add(c[12], r2, c[10])
    c9 = multiply_add(multiply_add(c[13], r2, c[11]), r2, c[9])
    series = _evaluate_series(r, r2, c10, c9)
    return select_by_mask(x < _MIN_ARGUMENT, 0.0, series * power_of_two)


@jit_inline
def approximate_exp(x: SimdVector) -> SimdVector:
    """Compute exp(x) with fewer terms, for results that are rounded to single precision."""
    r, power_of_two = _reduce_argument(x)
    series = _evaluate_series(r, r * r, _TAYLOR_COEFFICIENTS[10], _TAYLOR_COEFFICIENTS[9])
    return select_by_mask(x < _MIN_ARGUMENT, 0.0, series * power_of_two)


@jit_inline
def _evaluate_series(r: SimdVector, r2: SimdVector, c10: SimdVector, c9: SimdVector) -> SimdVector:
    """Evaluate the Taylor series of exp(r), where `c10` and `c9` multiply r^10 and r^9.

    Separating the even and odd powers gives two short dependency chains.
    """
    c = _TAYLOR_COEFFICIENTS
    even = multiply_add(multiply_add(c10, r2, c[8]), r2, c[6])
    even = multiply_add(multiply_add(even, r2, c[4]), r2, c[2])
    odd = multiply_add(multiply_add(multiply_add(c9, r2, c[7]), r2, c[5]), r2, c[3])
    return 1.0 + multiply_add(multiply_add(odd, r, even), r2, r)


@jit_inline
def _reduce_argument(x: SimdVector) -> tuple[SimdVector, SimdVector]:
    """Return a small r and a power of two such that exp(x) = exp(r) * power."""
    shifted = multiply_add(x, 1.4426950408889634, _ROUNDING_OFFSET)  # the factor is 1 / ln(2)
    exponent = shifted - _ROUNDING_OFFSET
    r = multiply_add(exponent, -_LN2_LOW, multiply_add(exponent, -_LN2_HIGH, x))
    return r, to_power_of_two(shifted)
