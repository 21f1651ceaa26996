"""An active-set method that follows the solution of a parametric quadratic program.

It minimizes b'Kb / 2 - t * target'b subject to box constraints on b and sum(b) = 0, as t decreases.
With b = y * alpha and target = y, t is lambda. The residual is Kb + intercept - t * target. It is
zero for basic points, and its product with `bound_sign` is non-negative for the others. Each step
pivots one point and may have length zero, so ties, duplicates and linearly dependent points need no
special handling.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_fastmath, jit_helper
from ..._core.jit.simd_scalar import to_order_key
from ..._core.types import Array, Floats, Ints
from .basis import (
    BASIS_SIZE,
    Basis,
    append_point,
    compute_dot,
    fill_row_combination,
    remove_point,
    solve_lower,
    solve_system,
)

# Return codes of `run_pivots`.
PAUSED, REACHED_STOP, REACHED_ZERO, BASIS_FULL = range(4)
# Indices into `PathState.scalars` and `PathState.counters`.
PARAMETER, INTERCEPT, REFRESHED_AT = range(3)
STEPS_SINCE_REFRESH, LAST_ENTERED, BLOCKED_COUNT = range(3)
# Columns of `StepLog.steps`, and indices into `StepLog.counters`.
LOG_PARAMETER, LOG_INTERCEPT, LOG_MOVED, LOG_PIVOT = range(4)
LOG_ERRORS, LOG_SLACK, LOG_GAP, LOG_END, LOG_COLUMNS = range(4, 9)
STEP_COUNT, ENTRY_COUNT = range(2)

_REFRESH_INTERVAL = 200
_MAX_CORRECTION = 1e-7
# A step that multiplies t by less than this is treated as reaching zero.
_ZERO_RATIO = 1e-9
_MIN_STEP_RATIO = 1e-6


class PathState(NamedTuple):
    is_lambda_path: bool  # False while solving for the initial alphas
    signs: Floats
    exact_target: Floats
    rounding_tolerance: float  # of a residual, relative to its terms
    max_kernel_value: float
    max_target: float
    coef: Floats
    target: Floats  # `exact_target` plus the rounding error that refinement could not remove
    residual: Floats
    bound_sign: Floats  # 1 at the lower bound, -1 at the upper bound, 0 if basic or fixed
    # Kb over the nonbasic points, as a compensated sum: the value and its rounding error.
    nonbasic_sums: Floats
    direction: Floats
    residual_slope: Floats
    workspace: Floats
    blocked_points: Ints
    scalars: Floats
    counters: Ints


class StepLog(NamedTuple):
    """One row of `steps` per step, and the step's basic `points` with their final alphas.

    The pivot column holds the point that enters or leaves after the step, or -1.
    """

    steps: Floats
    points: Array
    values: Floats
    counters: Ints


@jit_entry
def run_pivots(state: PathState, basis: Basis, log: StepLog, stop: float) -> int:
    """Pivot until t is at most `stop` or the log or basis is full, and return a status code."""
    if state.counters[STEPS_SINCE_REFRESH] < 0:  # first call for this state
        _refresh_state(state, basis)
    while True:
        basis_size, t = basis.counters[BASIS_SIZE], state.scalars[PARAMETER]
        if basis_size == len(basis.points) and basis_size < len(state.coef):
            return BASIS_FULL
        entry_count = log.counters[ENTRY_COUNT] + basis_size
        if log.counters[STEP_COUNT] == len(log.steps) or entry_count > len(log.values):
            return PAUSED
        direction = state.direction[:basis_size]
        is_hard_margin = state.is_lambda_path and _is_hard_margin(state)
        slope = _find_direction(state, basis, is_hard_margin, direction)
        leaving, length = _find_leaving_point(state, basis, direction)
        entering, entering_length = _find_entering_point(state, direction)
        if entering_length < length:
            leaving, length = -1, entering_length
        is_pivot = length < t * (1 - _ZERO_RATIO * (entering < 0)) and not is_hard_margin
        next_t = t - length
        # No event remains. Stop at intermediate values of t, where the duality gap is checked.
        if not is_pivot:
            next_t = max(stop, t * _MIN_STEP_RATIO) if t > stop > 0 else 0.0
            length = t - next_t
        has_moved = _take_step(state, basis, direction, slope, length)
        state.scalars[PARAMETER] = next_t
        if next_t < t:
            state.counters[BLOCKED_COUNT], state.counters[LAST_ENTERED] = 0, -1
        # Remove the leaving point before the refresh, which could otherwise move it off its bound.
        removed_point = _leave_basis(state, basis, leaving) if is_pivot and leaving >= 0 else -1
        state.counters[STEPS_SINCE_REFRESH] += 1
        is_due = state.counters[STEPS_SINCE_REFRESH] >= _REFRESH_INTERVAL
        if is_due or next_t <= state.scalars[REFRESHED_AT] / 2:
            _refresh_state(state, basis)
        _write_step(
            state,
            basis,
            log,
            removed_point,
            has_moved,
            max(removed_point, entering if leaving < 0 else -1) if is_pivot else -1,
        )
        if next_t == 0:
            return REACHED_ZERO
        if is_pivot and next_t <= stop:
            return REACHED_STOP
        if is_pivot and leaving < 0:
            _enter_basis(state, basis, entering)


@jit_helper
def _find_direction(
    state: PathState, basis: Basis, is_hard_margin: bool, direction: Floats
) -> float:
    """Compute the derivatives of b and the residuals in t, and return that of the intercept."""
    slope = solve_system(basis, basis.forward_targets, 0.0, direction)
    if is_hard_margin:
        slope = state.scalars[INTERCEPT] / state.scalars[PARAMETER]
        for k in range(len(direction)):
            direction[k] = state.coef[basis.points[k]] / state.scalars[PARAMETER]
    elif len(direction) == 1:
        direction[0] = 0.0
    fill_row_combination(basis, direction, state.residual_slope)
    for i in range(len(state.residual_slope)):
        state.residual_slope[i] += slope - state.target[i]
    return slope


@jit_helper
def _find_leaving_point(state: PathState, basis: Basis, direction: Floats) -> tuple[int, float]:
    """Return the basis index of the first point to reach a bound, and the step length."""
    leaving, min_length = -1, np.inf
    for k in range(len(direction)):
        point = basis.points[k]
        lower = min(state.signs[point], 0.0)
        distance = state.coef[point] - lower if direction[k] > 0 else lower + 1 - state.coef[point]
        length = max(distance, 0.0) / abs(direction[k])
        if length < min_length:
            leaving, min_length = k, length
    return leaving, min_length


@jit_helper
def _find_entering_point(state: PathState, direction: Floats) -> tuple[int, float]:
    """Return the first nonbasic point whose residual reaches zero, and the step length.

    A point is eligible only if its violation at t = 0 would exceed the rounding error. This
    excludes linearly dependent points.
    """
    t, lengths = state.scalars[PARAMETER], state.workspace[0]
    direction_norm = math.sqrt(compute_dot(direction, direction))
    coef_norm = math.sqrt(compute_dot(state.coef, state.coef)) + t * direction_norm
    rounding_error = state.rounding_tolerance * (
        state.max_kernel_value * coef_norm + t * state.max_target
    )
    min_key = to_order_key(np.inf)
    for i in range(len(lengths)):
        distance = state.bound_sign[i] * state.residual[i]
        rate = state.bound_sign[i] * state.residual_slope[i]
        length = max(distance, 0.0) / rate
        lengths[i] = length if (rate > 0) & (t * rate - distance > rounding_error) else np.inf
    for point in state.blocked_points[: state.counters[BLOCKED_COUNT]]:
        lengths[point] = np.inf
    for i in range(len(lengths)):
        min_key = min(min_key, to_order_key(lengths[i]))
    for i in range(len(lengths) if min_key < to_order_key(np.inf) else 0):
        if to_order_key(lengths[i]) == min_key:
            return i, lengths[i]
    return -1, np.inf


@jit_helper
def _take_step(
    state: PathState, basis: Basis, direction: Floats, slope: float, length: float
) -> bool:
    """Update the solution for a decrease of t by `length`.

    Return whether b changed by more than rounding error.
    """
    state.scalars[INTERCEPT] -= length * slope
    for i in range(len(state.residual)):
        state.residual[i] -= length * state.residual_slope[i]
    max_change = max_value = 0.0
    for k in range(len(direction)):
        point = basis.points[k]
        lower, value = min(state.signs[point], 0.0), state.coef[point]
        state.coef[point] = min(max(value - length * direction[k], lower), lower + 1)
        max_change = max(max_change, abs(state.coef[point] - value))
        max_value = max(max_value, abs(value))
    return max_change > 1e-13 * max_value


@jit_helper
def _enter_basis(state: PathState, basis: Basis, point: int) -> None:
    if not append_point(basis, point, state.target[point], False):
        _block_point(state, point)
        return
    state.bound_sign[point], state.counters[LAST_ENTERED] = 0.0, point
    if state.coef[point] != 0:
        _add_compensated(state.nonbasic_sums, -state.coef[point], basis.gram[point])


@jit_helper
def _block_point(state: PathState, point: int) -> None:
    """Prevent `point` from entering the basis until t decreases."""
    state.blocked_points[state.counters[BLOCKED_COUNT]] = point
    state.counters[BLOCKED_COUNT] += 1


@jit_helper
def _is_hard_margin(state: PathState) -> bool:
    """Return whether no nonbasic alpha equals 1.

    All alphas are then proportional to t, and any apparent event is rounding error.
    """
    bounded_count = 0
    for i in range(len(state.coef)):
        bounded_count += (state.bound_sign[i] != 0) & (state.coef[i] != 0)
    return bounded_count == 0


@jit_helper
def _leave_basis(state: PathState, basis: Basis, index: int) -> int:
    point, counters = basis.points[index], state.counters
    remove_point(basis, index, state.target)
    state.coef[point] = np.rint(state.coef[point])
    state.bound_sign[point] = 1.0 if state.coef[point] == min(state.signs[point], 0.0) else -1.0
    if state.coef[point] != 0:
        _add_compensated(state.nonbasic_sums, state.coef[point], basis.gram[point])
    if point == counters[LAST_ENTERED]:  # it would otherwise enter and leave indefinitely
        _block_point(state, point)
    counters[LAST_ENTERED] = -1
    # The sum is fixed, so a single remaining basic point is also at a bound.
    if basis.counters[BASIS_SIZE] == 1:
        state.coef[basis.points[0]] = np.rint(state.coef[basis.points[0]])
    return point


@jit_helper
def _add_compensated(sums: Floats, factor: float, row: Floats) -> None:
    """Add `factor * row` with Knuth's two-sum: `sums[1]` accumulates the error of `sums[0]`."""
    high, low = sums[0], sums[1]
    for i in range(len(row)):
        term = factor * row[i]
        total = high[i] + term
        rounded_term = total - high[i]
        low[i] += (high[i] - (total - rounded_term)) + (term - rounded_term)
        high[i] = total


@jit_entry
def fill_nonbasic_sums(gram: Floats, coef: Floats, sums: Floats) -> None:
    for point in range(len(coef)):
        if coef[point] != 0:
            _add_compensated(sums, coef[point], gram[point])


@jit_helper
def _recompute_residuals(state: PathState, basis: Basis) -> None:
    sums, t = state.workspace, state.scalars[PARAMETER]
    for i in range(len(state.coef)):
        sums[0, i], sums[1, i] = state.nonbasic_sums[0, i], state.nonbasic_sums[1, i]
    for point in basis.points[: basis.counters[BASIS_SIZE]]:
        _add_compensated(sums, state.coef[point], basis.gram[point])
    for i in range(len(state.coef)):
        remainder = sums[1, i] - t * state.exact_target[i]
        state.residual[i] = (sums[0, i] + state.scalars[INTERCEPT]) + remainder


@jit_helper
def _refresh_state(state: PathState, basis: Basis) -> None:
    """Remove drift: recompute the residuals, refine once, and absorb the rest in `target`."""
    t, basis_size = state.scalars[PARAMETER], basis.counters[BASIS_SIZE]
    state.counters[STEPS_SINCE_REFRESH], state.scalars[REFRESHED_AT] = 0, t
    _recompute_residuals(state, basis)
    _refine_solution(state, basis)
    for i in range(len(state.coef)):
        state.target[i] = state.exact_target[i]
        if state.bound_sign[i] * state.residual[i] < 0:
            _absorb_residual(state, i)
    for k in range(basis_size):
        _absorb_residual(state, basis.points[k])
        basis.forward_ones[k], basis.forward_targets[k] = 1.0, state.target[basis.points[k]]
    solve_lower(basis.factor, basis.forward_ones[:basis_size])
    solve_lower(basis.factor, basis.forward_targets[:basis_size])


@jit_helper
def _absorb_residual(state: PathState, i: int) -> None:
    if state.scalars[PARAMETER] > 0:
        state.target[i] += state.residual[i] / state.scalars[PARAMETER]
        state.residual[i] = 0.0


@jit_helper
def _refine_solution(state: PathState, basis: Basis) -> None:
    """Apply one step of iterative refinement, unless it is large or violates a bound."""
    basis_size, total = basis.counters[BASIS_SIZE], 0.0
    forward_rhs, correction = basis.workspace[:basis_size], state.direction[:basis_size]
    # Sum the integer parts first, so that small fractional parts are not rounded away.
    for i in range(len(state.coef)):
        total += np.rint(state.coef[i])
    for k in range(basis_size):
        total += state.coef[basis.points[k]] - np.rint(state.coef[basis.points[k]])
        forward_rhs[k] = -state.residual[basis.points[k]]
    solve_lower(basis.factor, forward_rhs)
    shift = solve_system(basis, forward_rhs, -total, correction)
    for k in range(basis_size):
        alpha = state.signs[basis.points[k]] * (state.coef[basis.points[k]] + correction[k])
        if not (abs(correction[k]) < _MAX_CORRECTION and -1e-16 <= alpha <= 1 + 1e-16):
            return
    for k in range(basis_size):
        sign = state.signs[basis.points[k]]
        alpha = sign * (state.coef[basis.points[k]] + correction[k])
        state.coef[basis.points[k]] = sign * min(max(alpha, 0.0), 1.0)
    state.scalars[INTERCEPT] += shift
    fill_row_combination(basis, correction, state.residual_slope)
    for i in range(len(state.coef)):
        state.residual[i] += state.residual_slope[i] + shift


@jit_helper
def _write_step(
    state: PathState, basis: Basis, log: StepLog, removed_point: int, has_moved: bool, pivot: int
) -> None:
    end = log.counters[ENTRY_COUNT]
    for point in basis.points[: basis.counters[BASIS_SIZE]]:
        log.points[end], log.values[end] = point, abs(state.coef[point])
        end += 1
    if removed_point >= 0:
        log.points[end], log.values[end] = removed_point, abs(state.coef[removed_point])
        end += 1
    row = log.steps[log.counters[STEP_COUNT]]
    row[LOG_PARAMETER], row[LOG_INTERCEPT] = state.scalars[PARAMETER], state.scalars[INTERCEPT]
    row[LOG_MOVED], row[LOG_PIVOT], row[LOG_END] = has_moved, pivot, end
    row[LOG_ERRORS], row[LOG_SLACK], row[LOG_GAP] = _compute_statistics(state)
    log.counters[ENTRY_COUNT], log.counters[STEP_COUNT] = end, log.counters[STEP_COUNT] + 1


@jit_fastmath
def _compute_statistics(state: PathState) -> tuple[float, float, float]:
    """Return the error count, slack sum and relative duality gap for `exact_target`."""
    inverse_t = 1 / state.scalars[PARAMETER]
    error_count = slack_sum = gap = dual = 0.0
    for i in range(len(state.coef)):
        absorbed = state.target[i] - state.exact_target[i]
        shortfall = -state.signs[i] * (state.residual[i] * inverse_t + absorbed)
        alpha, hinge = abs(state.coef[i]), shortfall if shortfall > 0 else 0.0
        error_count += 1.0 if shortfall > 1 else 0.0
        slack_sum += hinge
        gap += hinge - alpha * shortfall
        dual += alpha * (1 + shortfall) / 2
    return error_count, slack_sum, gap / max(dual + gap, 1.0)
