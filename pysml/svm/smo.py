"""The driver of the SMO solver: initialization, cache resizing, interrupts and thresholds."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.dataframes import is_sparse
from .._core.deviations import report_deviation
from .._core.errors import ConvergenceWarning, InputError
from .._core.jit.simd_scalar import allocate_aligned, pad_length
from .._core.progress import track_progress
from .._core.types import Floats, Ints, Matrix
from .feature_storage import drop_empty_columns
from .kernel_cache import CachedKernelMatrix, add_rows
from .kernels import Kernel
from .smo_steps import (
    ACTIVE_COUNT,
    DEFERRED_COUNT,
    ITERATION_COUNT,
    OPTIMAL,
    PAUSED,
    SHRINK_COUNTDOWN,
    SHRINK_INTERVAL,
    SolverState,
    compute_violation,
    run_iterations,
)
from .working_set import CAN_DECREASE, CAN_INCREASE, GROUP_SHIFT, DualVariables, reset_bound_flags

_OPERATIONS_PER_INTERRUPT_CHECK = 5e8  # a fraction of a second
_MAX_ITERATIONS_WITH_SHORT_ROWS = 1000
_MAX_KERNEL_VALUE = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class DualProblem:
    """A quadratic program in the form that `working_set` defines.

    `point_indices` maps each variable to its training row. `cost` is signed: each coefficient lies
    between 0 and its cost.
    """

    point_indices: Ints
    target: Floats
    cost: Floats
    initial_coef: Floats
    has_two_groups: bool = False


@dataclass(frozen=True)
class SolverOptions:
    """The stopping criteria, shrinking switch and cache size of the SMO solver."""

    tolerance: float = 1e-3
    shrinking: bool = True
    cache_megabytes: float = 40.0
    max_iterations: int | None = None

    @classmethod
    def from_arguments(
        cls, tolerance: tuple[str, Any], shrinking: Any, cache: tuple[str, Any], max_iter: Any
    ) -> "SolverOptions":
        """Validate the user's options. `tolerance` and `cache` are each a name and a value."""
        return cls(
            input_validation.validate_float(*tolerance, exclusive_minimum=0),
            input_validation.validate_boolean("shrinking", shrinking),
            max(input_validation.validate_float(*cache), 0.1),
            None
            if max_iter is None
            else input_validation.validate_integer("max_iter", max_iter, minimum=1),
        )


@dataclass(frozen=True)
class DualSolution:
    """The solver's result.

    `group_thresholds` holds each group's score on the margin, which determines the intercept.
    """

    coef: Floats
    group_thresholds: tuple[float, ...]
    iteration_count: int
    objective: float


def solve_dual(
    kernel: Kernel, x: Matrix, dual: DualProblem, options: SolverOptions
) -> DualSolution:
    """Solve `dual` for the training points `x` by sequential minimal optimization."""
    if is_sparse(x):
        (x,) = drop_empty_columns(x)
    gram = CachedKernelMatrix(kernel, x, dual.point_indices, options.cache_megabytes)
    max_iterations = options.max_iterations or max(10_000_000, 100 * len(dual.point_indices))
    with track_progress("Fitting the SVM") as report_progress:
        solver = _SMOSolver(gram, dual, options, report_progress)
        has_converged = solver.optimize_coefficients(max_iterations)
    variables = solver.variables
    if not np.isfinite(variables.score[: len(dual.point_indices)]).all():
        raise _create_overflow_error()
    if not has_converged:
        _report_iteration_limit(max_iterations, is_requested=options.max_iterations is not None)
    coef = np.empty(len(variables.coef))
    coef[variables.original_indices] = variables.coef
    thresholds = tuple(
        _compute_group_threshold(variables, group * GROUP_SHIFT)
        for group in range(1 + dual.has_two_groups)
    )
    objective = -0.5 * float(np.einsum("i,i", variables.coef, variables.score + variables.target))
    iteration_count = int(solver.state.counters[ITERATION_COUNT])
    return DualSolution(coef[: len(dual.point_indices)], thresholds, iteration_count, objective)


class _SMOSolver:
    """The outer loop, which handles infrequent events between calls of `run_iterations`."""

    def __init__(
        self,
        gram: CachedKernelMatrix,
        dual: DualProblem,
        options: SolverOptions,
        report_progress: Callable[[float], None],
    ) -> None:
        self.gram = gram
        self.variable_count = len(dual.point_indices)
        self.report_progress = report_progress
        self.source, self.cache = gram.create_cache(self.variable_count)
        entry_count = self.source.panel.features.dense.size + len(self.source.rows.values)
        # Python handles SIGINT only between calls of the compiled loop.
        self.iterations_per_call = max(
            int(_OPERATIONS_PER_INTERRUPT_CHECK / (2 * entry_count + 20 * self.variable_count)), 1
        )
        self.deferred_updates: list[tuple[Ints, Floats]] = []
        fields = allocate_aligned((7, pad_length(self.variable_count)))
        fields[:5, : self.variable_count] = (
            dual.initial_coef,
            np.minimum(dual.cost, 0),
            np.maximum(dual.cost, 0),
            dual.target,
            dual.target,
        )
        fields[6] = gram.compute_diagonal()
        if not np.abs(fields[6]).max() < _MAX_KERNEL_VALUE:
            raise _create_overflow_error()
        shift = ((fields[1] < 0) * (GROUP_SHIFT * dual.has_two_groups)).astype(np.uint8)
        exclusions = np.empty((2 * GROUP_SHIFT, len(shift)), np.int8)
        self.variables = variables = DualVariables._make(
            [*fields, shift, np.zeros_like(shift), np.arange(len(shift)), exclusions]
        )
        self.sums = fields[4:6]  # views of `score` and `bounded_sum`
        deferred_capacity = 2 * min(self.iterations_per_call, _MAX_ITERATIONS_WITH_SHORT_ROWS)
        shrink_countdown = min(self.variable_count, SHRINK_INTERVAL)
        self.state = SolverState(
            self.variable_count,
            dual.has_two_groups,
            options.tolerance,
            options.shrinking,
            counters=np.array([self.variable_count, 0, shrink_countdown, 0, 0, 0]),
            score_bounds=np.array([-np.inf, np.inf, -np.inf, np.inf]),
            deferred_points=np.empty(deferred_capacity, np.int64),
            deferred_factors=np.empty(deferred_capacity),
        )
        reset_bound_flags(variables)
        if len(nonzero := dual.initial_coef.nonzero()[0]):
            at_cost = np.where(dual.initial_coef == dual.cost, dual.initial_coef, 0)
            self._add_rows(
                dual.point_indices[nonzero], -dual.initial_coef[nonzero], at_cost[nonzero]
            )

    def optimize_coefficients(self, max_iterations: int) -> bool:
        """Run at most `max_iterations` iterations, and return whether the solver converged."""
        counters = self.state.counters
        while (remaining := max_iterations - counters[ITERATION_COUNT]) > 0:
            batch_iterations = (
                min(self.iterations_per_call, _MAX_ITERATIONS_WITH_SHORT_ROWS)
                if self._has_short_rows
                else self.iterations_per_call
            )
            status = run_iterations(
                self.variables,
                self.source,
                self.cache,
                self.state,
                min(batch_iterations, remaining),
            )
            if deferred_count := counters[DEFERRED_COUNT]:
                points = self.state.deferred_points[:deferred_count].copy()
                factors = self.state.deferred_factors[:deferred_count].copy()
                self.deferred_updates.append((points, factors))
                counters[DEFERRED_COUNT] = 0
            if status == OPTIMAL and counters[ACTIVE_COUNT] == self.variable_count:
                return True
            if status == PAUSED:
                self.report_progress(_estimate_progress(self.state))
                self._shorten_cache_rows()
                continue
            self._restore_shrunk_variables()
            if status == OPTIMAL:
                counters[SHRINK_COUNTDOWN] = 1  # run one iteration on all variables, then shrink
        self._restore_shrunk_variables()
        return False

    @property
    def _has_short_rows(self) -> bool:
        return self.cache.rows.shape[1] < len(self.variables.coef)

    def _shorten_cache_rows(self) -> None:
        """Restrict cached rows to the active variables if the active rows overflow the cache.

        Shorter rows are cheaper to compute, and more of them fit.
        """
        active_count = int(self.state.counters[ACTIVE_COUNT])
        slot_count, row_length = self.cache.rows.shape
        if min(slot_count, self.gram.point_count - 1) == slot_count < active_count < row_length / 4:
            self.source, self.cache = self.gram.create_cache(active_count)

    def _restore_shrunk_variables(self) -> None:
        """Reactivate the shrunk variables and recompute their scores."""
        variables, active_count = self.variables, self.state.counters[ACTIVE_COUNT]
        if active_count == self.variable_count:
            return
        if self._has_short_rows:
            self.source, self.cache = self.gram.create_cache(self.variable_count)
        for points, factors in self.deferred_updates:
            self._add_rows(points, np.zeros(len(points)), factors)
        self.deferred_updates.clear()
        active_scores = variables.score[:active_count].copy()
        np.subtract(variables.target, variables.bounded_sum, out=variables.score)
        is_free = (variables.coef > variables.lower) & (variables.coef < variables.upper)
        free = is_free.nonzero()[0]
        self._add_rows(self.cache.point_indices[free], -variables.coef[free], np.zeros(len(free)))
        variables.score[:active_count] = active_scores
        self.state.counters[ACTIVE_COUNT] = self.variable_count
        reset_bound_flags(variables)

    def _add_rows(self, points: Ints, score_factors: Floats, bounded_sum_factors: Floats) -> None:
        factors = np.array([score_factors, bounded_sum_factors]).T.copy()
        for start in range(0, len(points), self.iterations_per_call):
            block = slice(start, start + self.iterations_per_call)
            add_rows(self.source, self.cache, points[block], factors[block], self.sums)
            self.report_progress(_estimate_progress(self.state))


def _report_iteration_limit(max_iterations: int, is_requested: bool) -> None:
    message = f"The SVM solver did not converge in {max_iterations:,} iterations."
    if is_requested:
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return
    report_deviation(
        "R returns the fit although its solver has not converged.", max_iter=max_iterations
    )
    raise InputError(
        f"{message} Scale the data, lower the cost or raise the tolerance. To accept an "
        "unconverged fit, set max_iter."
    )


def _create_overflow_error() -> InputError:
    return InputError("The kernel values overflow. Scale the data, or decrease gamma or degree.")


def _estimate_progress(state: SolverState) -> float:
    """Estimate the completed fraction, assuming the violation decays geometrically from 2."""
    violation_ratio = max(compute_violation(state.score_bounds) / state.tolerance, 1.0)
    fraction = 1 - math.log(violation_ratio) / math.log(2 + 2 / state.tolerance)
    return max(fraction, 0.0) if state.counters[ITERATION_COUNT] else 0.0


def _compute_group_threshold(variables: DualVariables, shift: int) -> float:
    """Return the mean score of the group's free variables.

    If no variable is free, return the midpoint of the interval that the bounded variables allow.
    """
    free_scores = variables.score[variables.bound_flags == (CAN_INCREASE | CAN_DECREASE) << shift]
    if len(free_scores):
        return float(free_scores.cumsum()[-1] / len(free_scores))
    can_increase = variables.bound_flags == CAN_INCREASE << shift
    can_decrease = variables.bound_flags == CAN_DECREASE << shift
    endpoints = [
        extremum(variables.score[mask])
        for extremum, mask in ((max, can_increase), (min, can_decrease))
        if mask.any()
    ]
    return float(sum(endpoints) / len(endpoints))
