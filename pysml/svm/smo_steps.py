"""The compiled inner loop of sequential minimal optimization (SMO), with shrinking.

R's result is the iterate at which its solver stops, not the exact optimum. Every choice that
affects the iterates therefore matches R: the working pair, the order of each sum, the shrinking
schedule, and the permutation of variables that shrinking causes.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.jit.simd_scalar import pad_length, to_order_key
from .._core.jit.simd_vector import LANE_COUNT, load_vector, store_vector
from .._core.types import Floats, Ints
from .feature_storage import add_scaled
from .kernel_cache import (
    RowCache,
    RowSource,
    access_row,
    add_to_batch,
    load_batch,
    mark_for_eviction,
    swap_variables,
)
from .working_set import (
    CAN_DECREASE,
    CAN_INCREASE,
    GROUP_SHIFT,
    DualVariables,
    compute_curvature,
    find_max_score,
    find_min_score,
    is_at_cost,
    select_second_variable,
    set_bound_flags,
    update_bound_flags,
)

# Return codes of `run_iterations`: the active variables are optimal, they are nearly optimal for
# the first time, or `max_iterations` was reached.
OPTIMAL, NEARLY_OPTIMAL, PAUSED = range(3)
# Indices into `SolverState.counters`.
(
    ACTIVE_COUNT,
    ITERATION_COUNT,
    SHRINK_COUNTDOWN,
    WAS_NEARLY_OPTIMAL,
    REUSE_BOUNDS,
    DEFERRED_COUNT,
) = range(6)
SHRINK_INTERVAL = 1000


class SolverState(NamedTuple):
    variable_count: int
    has_two_groups: bool
    tolerance: float
    shrinking: bool
    counters: Ints
    # Per group, the maximum score among variables that can increase and the minimum score among
    # those that can decrease.
    score_bounds: Floats
    # Updates of `bounded_sum`, as point and factor, deferred until cached rows have full length.
    deferred_points: Ints
    deferred_factors: Floats


@jit_entry
def run_iterations(
    variables: DualVariables,
    source: RowSource,
    cache: RowCache,
    state: SolverState,
    max_iterations: int,
) -> int:
    """Run at most `max_iterations` iterations, and return a status code.

    Returning periodically lets Python handle SIGINT and update the progress bar.
    """
    counters, bounds = state.counters, state.score_bounds
    for _ in range(max_iterations):
        if counters[SHRINK_COUNTDOWN] == 0:
            if state.shrinking and not _shrink_active_set(
                variables, source.panel_indices, cache, state
            ):
                return NEARLY_OPTIMAL
            counters[SHRINK_COUNTDOWN] = min(state.variable_count, SHRINK_INTERVAL)
        padded_count = pad_length(counters[ACTIVE_COUNT])
        i, j, max_gain = -1, -1, -1.0
        for shift in range(0, GROUP_SHIFT * (1 + state.has_two_groups), GROUP_SHIFT):
            bounds[shift], first = find_max_score(variables, padded_count, shift)
            if first < 0:
                continue
            if _get_slot(cache, first) < 0:
                bounds[shift + 1] = find_min_score(variables, padded_count, shift)  # to prefetch
                _load_row(variables, source, cache, state, first)
            row = cache.rows[access_row(cache, cache.point_indices[first])]
            gain, second = select_second_variable(variables, padded_count, first, row)
            if gain > max_gain or (gain == max_gain and second > j):
                i, j, max_gain = first, second, gain
        # The pair's own violation nearly always shows that the solver must continue.
        if j < 0 or not variables.score[i] - variables.score[j] >= state.tolerance:
            _update_score_bounds(variables, state)
            if j < 0 or not compute_violation(bounds) >= state.tolerance:
                return OPTIMAL
        slot_i = access_row(cache, cache.point_indices[i])
        if _get_slot(cache, j) < 0:
            _load_row(variables, source, cache, state, j)
        _update_pair(
            variables, cache, state, i, j, slot_i, access_row(cache, cache.point_indices[j])
        )
        counters[ITERATION_COUNT] += 1
        counters[SHRINK_COUNTDOWN] -= 1
    _update_score_bounds(variables, state)  # for the progress bar
    return PAUSED


@jit_helper
def _update_score_bounds(variables: DualVariables, state: SolverState) -> None:
    padded_count, bounds = pad_length(state.counters[ACTIVE_COUNT]), state.score_bounds
    for shift in range(0, GROUP_SHIFT * (1 + state.has_two_groups), GROUP_SHIFT):
        bounds[shift] = find_max_score(variables, padded_count, shift)[0]
        bounds[shift + 1] = find_min_score(variables, padded_count, shift)


@jit_helper
def compute_violation(bounds: Floats) -> float:
    """Return the largest violation of the optimality conditions over both groups."""
    return max(bounds[0] - bounds[1], bounds[2] - bounds[3])


@jit_inline
def _get_slot(cache: RowCache, t: int) -> int:
    return cache.slot_by_point[cache.point_indices[t]]


@jit_helper
def _load_row(
    variables: DualVariables, source: RowSource, cache: RowCache, state: SolverState, t: int
) -> None:
    load_batch(
        source, cache, _plan_batch(variables, cache, state, source.batch, cache.point_indices[t])
    )


@jit_helper
def _plan_batch(
    variables: DualVariables, cache: RowCache, state: SolverState, batch: Ints, point: int
) -> int:
    """Fill `batch` with `point` and with points to prefetch, and return the batch size.

    Each segment of the active set contributes its uncached variable with the largest violation.
    """
    batch[0], batch_size = point, 1
    active_count, prefetch_count = state.counters[ACTIVE_COUNT], len(batch) - 1
    midpoint = (state.score_bounds[0] + state.score_bounds[1]) / 2
    second_midpoint = (
        (state.score_bounds[2] + state.score_bounds[3]) / 2 if state.has_two_groups else midpoint
    )
    for segment in range(prefetch_count):
        start = segment * active_count // prefetch_count
        stop = (segment + 1) * active_count // prefetch_count
        score = variables.score[start:stop]
        flags = variables.bound_flags[start:]
        point_indices = cache.point_indices[start:]
        best_key = 0
        for t in range(len(score)):
            excess = score[t] - (
                midpoint if flags[t] <= (CAN_INCREASE | CAN_DECREASE) else second_midpoint
            )
            required_flags = (
                CAN_INCREASE | CAN_INCREASE << GROUP_SHIFT
                if excess > 0
                else CAN_DECREASE | CAN_DECREASE << GROUP_SHIFT
            )
            candidate = point_indices[t]
            is_eligible = (
                (flags[t] & required_flags != 0)
                & (cache.slot_by_point[np.uint64(candidate)] < 0)
                & (candidate != point)
            )
            # The low 32 bits of the key hold the point index, so one maximum also gives the argmax.
            best_key = max(
                best_key, (to_order_key(abs(excess)) >> 32 << 32 | candidate) * is_eligible
            )
        if best_key:
            batch_size = add_to_batch(batch, batch_size, cache, best_key & 0xFFFFFFFF)
    return batch_size


@jit_inline
def _solve_pair(
    variables: DualVariables, i: int, j: int, kernel_value: float
) -> tuple[float, float]:
    """Return coefficients `i` and `j` after a Newton step that is clipped at the first bound."""
    step = (variables.score[i] - variables.score[j]) / compute_curvature(
        variables.diagonal[i], variables.diagonal[j], kernel_value
    )
    total = variables.coef[i] + variables.coef[j]
    corner_total = variables.upper[i] + variables.lower[j]
    if total > corner_total or (total == corner_total and variables.upper[i] == 0):
        if variables.coef[i] + step > variables.upper[i]:
            return variables.upper[i], total - variables.upper[i]
    elif variables.coef[j] - step < variables.lower[j]:
        return total - variables.lower[j], variables.lower[j]
    return variables.coef[i] + step, variables.coef[j] - step


@jit_inline
def _update_pair(
    variables: DualVariables,
    cache: RowCache,
    state: SolverState,
    i: int,
    j: int,
    slot_i: int,
    slot_j: int,
) -> None:
    row_i, row_j = cache.rows[slot_i], cache.rows[slot_j]
    new_i, new_j = _solve_pair(variables, i, j, np.float64(row_i[j]))
    change_i, change_j = new_i - variables.coef[i], new_j - variables.coef[j]
    for t in range(0, pad_length(state.counters[ACTIVE_COUNT]), LANE_COUNT):
        change = load_vector(row_i, t) * change_i + load_vector(row_j, t) * change_j
        store_vector(variables.score, t, load_vector(variables.score, t) - change)
    _set_coefficient(variables, cache, state, i, slot_i, new_i)
    _set_coefficient(variables, cache, state, j, slot_j, new_j)


@jit_inline
def _set_coefficient(
    variables: DualVariables, cache: RowCache, state: SolverState, t: int, slot: int, value: float
) -> None:
    was_at_cost = is_at_cost(variables, t)
    variables.coef[t] = value
    update_bound_flags(variables, t)
    if is_at_cost(variables, t):  # most such variables never change again
        mark_for_eviction(cache, slot)
    if state.shrinking and is_at_cost(variables, t) != was_at_cost:
        cost = variables.upper[t] + variables.lower[t]  # one of the two bounds is zero
        factor = -cost if was_at_cost else cost
        if cache.rows.shape[1] == len(variables.coef):
            add_scaled(variables.bounded_sum, factor, cache.rows[slot])
        else:
            entry = state.counters[DEFERRED_COUNT]
            state.deferred_points[entry] = cache.point_indices[t]
            state.deferred_factors[entry] = factor
            state.counters[DEFERRED_COUNT] += 1


@jit_helper
def _shrink_active_set(
    variables: DualVariables, panel_indices: Ints, cache: RowCache, state: SolverState
) -> bool:
    """Move the shrinkable variables to the end of the active set and deactivate them.

    The first time the violation is within 10 times the tolerance, return False without shrinking:
    the caller must then reactivate all variables.
    """
    front, active_count, bounds = 0, state.counters[ACTIVE_COUNT], state.score_bounds
    if not state.counters[REUSE_BOUNDS]:
        _update_score_bounds(variables, state)
    state.counters[REUSE_BOUNDS] = 0
    if compute_violation(bounds) <= 10 * state.tolerance and not state.counters[WAS_NEARLY_OPTIMAL]:
        state.counters[WAS_NEARLY_OPTIMAL] = state.counters[REUSE_BOUNDS] = 1
        return False
    while front < active_count:
        if _is_shrinkable(variables, active_count - 1, bounds):
            active_count -= 1
            set_bound_flags(variables, active_count, 0)
        elif _is_shrinkable(variables, front, bounds):
            _swap_variable_data(variables, panel_indices, cache, front, active_count - 1)
        else:
            front += 1
    state.counters[ACTIVE_COUNT] = active_count
    return True


@jit_inline
def _is_shrinkable(variables: DualVariables, t: int, bounds: Floats) -> bool:
    """Return whether variable `t` is at a bound and its score excludes it from selection."""
    max_score, min_score = bounds[variables.group_shift[t]], bounds[variables.group_shift[t] + 1]
    flags = variables.bound_flags[t] >> variables.group_shift[t]
    return (flags == CAN_DECREASE and variables.score[t] > max_score) or (
        flags == CAN_INCREASE and variables.score[t] < min_score
    )


@jit_helper
def _swap_variable_data(
    variables: DualVariables, panel_indices: Ints, cache: RowCache, i: int, j: int
) -> None:
    for field in (
        variables.coef,
        variables.lower,
        variables.upper,
        variables.target,
        variables.score,
        variables.bounded_sum,
        variables.diagonal,
    ):
        field[i], field[j] = field[j], field[i]
    shifts, flags_i = variables.group_shift, variables.bound_flags[i]
    shifts[i], shifts[j] = shifts[j], shifts[i]
    set_bound_flags(variables, i, variables.bound_flags[j])
    set_bound_flags(variables, j, flags_i)
    variables.original_indices[i], variables.original_indices[j] = (
        variables.original_indices[j],
        variables.original_indices[i],
    )
    swap_variables(panel_indices, cache, i, j)
