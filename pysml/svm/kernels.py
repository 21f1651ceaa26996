"""Kernel functions, evaluated from inner products or squared distances."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._core import input_validation
from .._core.jit.decorators import jit_helper
from .._core.jit.simd_exp import APPROXIMATE_EXP_ERROR, EXP_ERROR, approximate_exp, compute_exp
from .._core.jit.simd_vector import LANE_COUNT, load_vector, store_vector
from .._core.types import Floats, Floats32

# The first four values are e1071's `kernel` codes.
LINEAR, POLYNOMIAL, RADIAL, SIGMOID, PRECOMPUTED = range(5)
KERNEL_NAMES = ("linear", "polynomial", "radial", "sigmoid")


class Kernel(NamedTuple):
    """A kernel function: its code (`LINEAR`, `POLYNOMIAL`, ...) and its parameters."""

    kind: int
    gamma: float = 1.0
    coef0: float = 0.0
    degree: int = 1

    @classmethod
    def from_arguments(cls, kind: int, gamma: Any, coef0: Any, degree: Any) -> "Kernel":
        """Validate the user's `gamma`, `coef0` and `degree`, and return the kernel."""
        return cls(
            kind,
            input_validation.validate_float("gamma", gamma, minimum=0),
            input_validation.validate_float("coef0", coef0),
            input_validation.validate_integer("degree", degree, maximum=1000),
        )


@jit_helper
def _compute_integer_power(base: float, degree: int) -> float:
    """Exponentiate by squaring, lowest bit first. The multiplication order determines rounding."""
    power = 1.0
    while degree:
        power *= base if degree & 1 else 1.0
        base, degree = base * base, degree >> 1
    return power


@jit_helper
def _compute_small_power(base: float, degree: int) -> float:
    """Unroll `_compute_integer_power` for `degree < 8`, so that the caller's loop vectorizes."""
    square = base * base
    low_bits_power = (base if degree & 1 else 1.0) * (square if degree & 2 else 1.0)
    return low_bits_power * (square * square if degree & 4 else 1.0)


@jit_helper
def evaluate_kernel(kernel: Kernel, argument: float) -> float:
    """Evaluate `kernel` at an inner product, or at a squared distance if it is radial."""
    if kernel.kind == RADIAL:
        return math.exp(-kernel.gamma * argument)
    if kernel.kind == SIGMOID:
        return math.tanh(kernel.gamma * argument + kernel.coef0)
    if kernel.kind == POLYNOMIAL:
        return _compute_integer_power(kernel.gamma * argument + kernel.coef0, kernel.degree)
    return argument


@jit_helper
def fill_kernel_values(kernel: Kernel, arguments: Floats, out: Floats) -> None:
    """Apply `evaluate_kernel` to a padded array with SIMD. The last bits may differ."""
    if kernel.kind == RADIAL:
        for t in range(0, len(out), LANE_COUNT):
            store_vector(out, t, compute_exp(-kernel.gamma * load_vector(arguments, t)))
    elif kernel.kind == SIGMOID:
        for t in range(len(out)):
            x = kernel.gamma * arguments[t] + kernel.coef0
            decay = compute_exp(-2 * abs(x))
            out[t] = math.copysign((1 - decay) / (1 + decay), x)
    elif kernel.kind == POLYNOMIAL and kernel.degree < 8:
        for t in range(len(out)):
            out[t] = _compute_small_power(kernel.gamma * arguments[t] + kernel.coef0, kernel.degree)
    elif kernel.kind == POLYNOMIAL:
        for t in range(len(out)):
            out[t] = evaluate_kernel(kernel, arguments[t])
    else:
        for t in range(len(out)):
            out[t] = arguments[t]


@jit_helper
def fill_rounded_kernel_values(
    kernel: Kernel, arguments: Floats, values: Floats, out: Floats32
) -> None:
    """Write `evaluate_kernel` rounded to float32, bit-identical to e1071's cached values.

    The fast approximation is used unless its error interval contains a float32 rounding boundary.
    """
    if kernel.kind == RADIAL:
        for t in range(0, len(out), LANE_COUNT):
            store_vector(values, t, approximate_exp(-kernel.gamma * load_vector(arguments, t)))
    else:
        fill_kernel_values(kernel, arguments, values)
    relative_error = APPROXIMATE_EXP_ERROR if kernel.kind == RADIAL else 0.0
    absolute_error = EXP_ERROR if kernel.kind == SIGMOID else 0.0
    has_ambiguous_rounding = False
    for t in range(len(out)):
        out[t] = values[t]
        has_ambiguous_rounding |= _is_rounding_ambiguous(
            values[t], relative_error * values[t] + absolute_error
        )
    if has_ambiguous_rounding:
        for t in range(len(out)):
            if _is_rounding_ambiguous(values[t], relative_error * values[t] + absolute_error):
                out[t] = evaluate_kernel(kernel, arguments[t])


@jit_helper
def _is_rounding_ambiguous(value: float, error: float) -> bool:
    return np.float32(value - error) != np.float32(value + error)
