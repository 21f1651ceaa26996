"""The variables of a dual problem, and the selection of the working pair.

The problem is to minimize b'Kb / 2 - target'b subject to lower <= b <= upper and a fixed sum of b.
Each b is a signed coefficient, y * alpha, and its `score` is target - Kb. At the optimum, no
variable that can increase has a higher score than one that can decrease. A nu problem fixes the
sums of the positive and of the negative coefficients separately, so it has two groups, and both
variables of a pair belong to the same group.

Selection uses the second-order rule of Fan, Chen and Lin (2005). Ties select the last index.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_inline
from .._core.jit.simd_vector import (
    LANE_COUNT,
    SimdVector,
    broadcast_scalar,
    get_lane_indices,
    load_vector,
    mask_with_nan,
    multiply_add,
    reduce_max,
    select_by_mask,
    select_max,
)
from .._core.types import Array, Floats, Floats32, Ints

# Bits of `bound_flags`. For the second group they are shifted left by GROUP_SHIFT.
CAN_INCREASE, CAN_DECREASE, GROUP_SHIFT = 1, 2, 2
MIN_CURVATURE = 1e-12
_MIN_GAIN = float(np.finfo(float).tiny)
# Per SIMD lane, the maximum and the index of the last vector that has it.
RunningMaximum = tuple[SimdVector, SimdVector]


class DualVariables(NamedTuple):
    """The arrays of per-variable state. `bound_flags` is 0 for shrunk variables and padding."""

    coef: Floats
    lower: Floats
    upper: Floats
    target: Floats
    score: Floats
    bounded_sum: Floats  # the contribution to Kb of the coefficients at their cost
    diagonal: Floats
    group_shift: Array
    bound_flags: Array
    original_indices: Ints
    exclusions: Array  # a row per bit of `bound_flags`, with 0 where it is set and otherwise -1


@jit_inline
def set_bound_flags(variables: DualVariables, t: int, flags: int) -> None:
    variables.bound_flags[t] = flags
    for bit in range(2 * GROUP_SHIFT):
        variables.exclusions[bit, t] = (flags >> bit & 1) - 1


@jit_inline
def update_bound_flags(variables: DualVariables, t: int) -> None:
    can_increase = variables.coef[t] < variables.upper[t]
    can_decrease = variables.coef[t] > variables.lower[t]
    flags = CAN_INCREASE * can_increase + CAN_DECREASE * can_decrease
    set_bound_flags(variables, t, flags << variables.group_shift[t])


@jit_entry
def reset_bound_flags(variables: DualVariables) -> None:
    for t in range(len(variables.coef)):
        update_bound_flags(variables, t)


@jit_inline
def is_at_cost(variables: DualVariables, t: int) -> bool:
    return (
        variables.coef[t] != 0 and not variables.lower[t] < variables.coef[t] < variables.upper[t]
    )


@jit_inline
def find_max_score(variables: DualVariables, padded_count: int, shift: int) -> tuple[float, int]:
    """Return the maximum score and its index, among one group's variables that can increase."""
    maximum, exclusions = _start_maximum(-np.inf), variables.exclusions[shift]
    for t in range(0, padded_count, LANE_COUNT):
        candidates = mask_with_nan(load_vector(variables.score, t), exclusions, t)
        maximum = _update_maximum(maximum, candidates, t)
    return _reduce_maximum(maximum)


@jit_inline
def find_min_score(variables: DualVariables, padded_count: int, shift: int) -> float:
    """Return the minimum score among one group's variables that can decrease."""
    minimum, exclusions = broadcast_scalar(np.inf), variables.exclusions[shift + 1]
    for t in range(0, padded_count, LANE_COUNT):
        candidates = mask_with_nan(load_vector(variables.score, t), exclusions, t)
        minimum = select_by_mask(candidates < minimum, candidates, minimum)
    return -reduce_max(0.0 - minimum)


@jit_inline
def select_second_variable(
    variables: DualVariables, padded_count: int, i: int, row: Floats32
) -> tuple[float, int]:
    """Return the largest gain of a pair with `i`, whose kernel values are `row`, and its index.

    The second variable is in the group of `i` and decreases. Without one, the index is -1.
    """
    max_score, diagonal_i = variables.score[i], variables.diagonal[i]
    maximum, exclusions = (
        _start_maximum(_MIN_GAIN),
        variables.exclusions[variables.group_shift[i] + 1],
    )
    for t in range(0, padded_count, LANE_COUNT):
        scores = mask_with_nan(load_vector(variables.score, t), exclusions, t)
        difference = select_max(max_score - scores, 0.0)  # 0 for an ineligible variable
        diagonal, entries = load_vector(variables.diagonal, t), load_vector(row, t)
        gain = difference * difference / compute_curvature(diagonal_i, diagonal, entries)
        maximum = _update_maximum(maximum, gain, t)
    return _reduce_maximum(maximum)


@jit_inline
def compute_curvature(
    diagonal_i: SimdVector, diagonal_j: SimdVector, kernel_value: SimdVector
) -> SimdVector:
    """Return the objective's second derivative along a pair, for SIMD vectors or scalars."""
    value = multiply_add(kernel_value, -2.0, diagonal_i + diagonal_j)  # the product is exact
    return select_by_mask(value > 0.0, value, MIN_CURVATURE)


@jit_inline
def _start_maximum(value: float) -> RunningMaximum:
    return broadcast_scalar(value), broadcast_scalar(-np.inf)


@jit_inline
def _update_maximum(maximum: RunningMaximum, candidates: SimdVector, t: int) -> RunningMaximum:
    """Include the `candidates` at index `t`. NaN excludes a lane."""
    max_values, starts = maximum
    is_maximum = candidates >= max_values
    return select_max(candidates, max_values), select_by_mask(is_maximum, float(t), starts)


@jit_inline
def _reduce_maximum(maximum: RunningMaximum) -> tuple[float, int]:
    """Return the maximum and its last index, which is -1 if every lane was excluded."""
    max_values, starts = maximum
    max_value, indices = reduce_max(max_values), starts + get_lane_indices()
    index = reduce_max(select_by_mask(max_values >= max_value, indices, -1.0))
    return max_value, int(select_max(index, -1.0))
