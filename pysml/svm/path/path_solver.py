"""The driver of the path solver: initialization, the step log and the duality gap check."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..._core.errors import InputError
from ..._core.jit.decorators import to_jit_array
from ..._core.jit.simd_scalar import allocate_aligned
from ..._core.progress import track_progress
from ..._core.types import Array, Bools, Floats, Ints
from .basis import BASIS_SIZE, Basis
from .pivoting import (
    BASIS_FULL,
    ENTRY_COUNT,
    LOG_COLUMNS,
    LOG_END,
    LOG_ERRORS,
    LOG_GAP,
    LOG_INTERCEPT,
    LOG_MOVED,
    LOG_PARAMETER,
    LOG_PIVOT,
    LOG_SLACK,
    PARAMETER,
    PAUSED,
    STEP_COUNT,
    PathState,
    StepLog,
    fill_nonbasic_sums,
    run_pivots,
)
from .solution import RegularizationPath

_MAX_DUALITY_GAP = 1e-6
_ROUNDING_TOLERANCE = 10 * 2.0**-52
_LAMBDA_TOLERANCE = 1e-12
_MAX_PIVOTS_PER_POINT = 200  # observed paths need fewer than 10
_MAX_LOG_STEPS, _MAX_LOG_ENTRIES = 2048, 2**17
_ENTRIES_PER_INTERRUPT_CHECK = 10**9  # a fraction of a second


class PrecisionError(InputError):
    """Rounding error prevents the solver from following the path."""


def trace_path(gram: Floats, signs: Floats, lambda_min: float) -> RegularizationPath:
    """Compute the path down to the first breakpoint at or below `lambda_min`, or to its end."""
    gram = to_jit_array(gram, np.float64)
    try:
        return _build_path(_PathSolver(gram, signs, _ROUNDING_TOLERANCE), lambda_min)
    except PrecisionError:
        # Ties that are broken only by rounding in the data can be mistaken for events and cause
        # cycling. Retry with a larger tolerance.
        return _build_path(_PathSolver(gram, signs, 100 * _ROUNDING_TOLERANCE), lambda_min)


def _build_path(solver: "_PathSolver", lambda_min: float) -> RegularizationPath:
    signs = solver.signs
    with track_progress("Tracing the path") as report_progress:
        if signs.sum():
            solver.balance_classes(lambda fraction: report_progress(0.0))
        initial_alpha = np.abs(solver.coef)
        steps, points, values = solver.decrease_lambda(lambda_min, report_progress)
    knot_steps = _select_knots(steps)
    knots = steps[knot_steps]
    is_breakpoint = (knots[:, LOG_PIVOT] >= 0) & (knots[:, LOG_GAP] <= _MAX_DUALITY_GAP)
    is_breakpoint[0] = True
    last_lambda = knots[-1, LOG_PARAMETER]
    path = RegularizationPath(
        signs=signs,
        initial_alpha=initial_alpha,
        changed_points=points,
        changed_alphas=values,
        pivots=knots[:, LOG_PIVOT].astype(np.int64),
        change_starts=steps[np.maximum(knot_steps - 1, 0), LOG_END].astype(np.int64),
        change_ends=knots[:, LOG_END].astype(np.int64),
        lambdas=knots[:, LOG_PARAMETER],
        intercepts=knots[:, LOG_INTERCEPT],
        error_counts=knots[:, LOG_ERRORS].astype(np.int64),
        slack_sums=knots[:, LOG_SLACK],
        duality_gaps=knots[:, LOG_GAP],
        is_breakpoint=is_breakpoint,
        lambda_min=last_lambda if is_breakpoint[-1] or last_lambda == 0 else lambda_min,
    )
    # Rounding error can make a point enter and leave at one lambda, which changes nothing.
    # Only a knot of several steps can do so, and its last step logs at least three points.
    is_merged = (np.diff(knot_steps) > 1) & ((path.change_ends - path.change_starts)[1:] > 2)
    for knot in (np.flatnonzero(is_merged) + 1).tolist():
        is_breakpoint[knot] &= path.get_elbow(knot) != path.get_elbow(knot - 1)
    return path


def extend_path(
    path: RegularizationPath, lambdas: Floats, compute_gram: Callable[[], Floats]
) -> RegularizationPath:
    """Return `path`, or a longer path if any of `lambdas` is below the range of `path`."""
    lambda_min = float(lambdas.min(initial=np.inf))
    return (
        path
        if lambda_min >= path.lambda_min
        else trace_path(compute_gram(), path.signs, lambda_min)
    )


def _select_knots(steps: Floats) -> Ints:
    """Return one step index per distinct lambda, except where only the intercept changes slope."""
    lambdas = steps[:, LOG_PARAMETER]
    distinct = np.flatnonzero(np.append(lambdas[1:] < lambdas[:-1] * (1 - _LAMBDA_TOLERANCE), True))
    move_counts = np.cumsum(steps[:, LOG_MOVED])[distinct]
    changes_after = np.append(np.diff(move_counts) > 0, True)
    changes_before = np.append(False, changes_after[:-1])
    # Alpha is constant down to the first pivot; any logged change there is rounding error.
    changes_after[0] = changes_before[1] = False
    is_knot = changes_before | changes_after
    is_knot[0] = not (is_knot & (steps[distinct, LOG_PIVOT] >= 0)).any()
    return distinct[is_knot]


class _PathSolver:
    """The coefficients and the basis, and the outer loop around `run_pivots`."""

    def __init__(self, gram: Floats, signs: Floats, rounding_tolerance: float) -> None:
        self.gram, self.signs, self.rounding_tolerance = gram, signs, rounding_tolerance
        self.in_majority = in_majority = signs == (1 if signs.sum() >= 0 else -1)
        # The initial vertex has alpha = 1 for the minority class and for the equally many majority
        # points with the highest affinity to it.
        minority_count = np.count_nonzero(~in_majority)
        minority_affinity = np.einsum(
            "ij,j->i", gram, np.where(in_majority, -minority_count / in_majority.sum(), 1)
        )
        self.ranked_majority = np.flatnonzero(in_majority)[
            np.argsort(-minority_affinity[in_majority], kind="stable")
        ]
        self.coef = signs.copy()
        self.coef[self.ranked_majority[minority_count:]] = 0
        basic_point = self.ranked_majority[minority_count - 1]
        self.nonbasic_sums = np.zeros((2, len(signs)))
        fill_nonbasic_sums(
            gram, np.where(np.arange(len(signs)) == basic_point, 0, self.coef), self.nonbasic_sums
        )
        kernel_offset = float(gram.diagonal().mean()) or 1.0
        pivot = np.sqrt([[gram[basic_point, basic_point] + kernel_offset]])
        basis_vectors = 1 / pivot[0], np.zeros(1), np.zeros(1)
        self.basis = Basis(
            gram, kernel_offset, np.array([basic_point]), pivot, *basis_vectors, np.array([1, 0, 0])
        )

    def balance_classes(self, report_progress: Callable[[float], None]) -> None:
        """Solve for the majority class's alphas at large lambda, if the class sizes differ.

        A linear term makes the initial vertex strictly optimal, and is then decreased to zero.
        """
        kernel_sums, rank = self._compute_kernel_sums(), np.zeros(len(self.signs))
        rank[self.ranked_majority] = np.arange(len(self.ranked_majority))
        spacing = (np.ptp(kernel_sums) + 1e-6 * self.basis.kernel_offset) / len(
            self.ranked_majority
        )
        residual = self.signs * (rank - rank[self.basis.points[0]]) * spacing
        target = np.where(self.in_majority, kernel_sums - residual, 0)
        for _ in self._iterate_logs(self._create_state(1.0, 0.0, target, self.in_majority), 0.0):
            report_progress(0.0)

    def decrease_lambda(
        self, lambda_min: float, report_progress: Callable[[float], None]
    ) -> tuple[Floats, Array, Floats]:
        """Follow the path down to `lambda_min`, and return the logged steps, points and alphas.

        The initial lambda is large enough that only the intercept depends on it.
        """
        kernel_sums, basic_point = self._compute_kernel_sums(), self.basis.points[0]
        lambda_max = max(2 * np.ptp(kernel_sums), 2 * lambda_min, self.basis.kernel_offset)
        intercept = lambda_max * self.signs[basic_point] - kernel_sums[basic_point]
        margins = self.signs * (kernel_sums + intercept) / lambda_max
        initial_step = np.zeros((1, LOG_COLUMNS))
        initial_step[0, [LOG_PARAMETER, LOG_INTERCEPT, LOG_PIVOT]] = lambda_max, intercept, -1
        initial_step[0, [LOG_ERRORS, LOG_SLACK]] = (
            np.sum(margins < 0),
            np.maximum(1 - margins, 0).sum(),
        )
        steps, values = [initial_step], []
        points: list[Array] = []
        state = self._create_state(
            lambda_max, intercept, self.signs.copy(), np.ones(len(kernel_sums), dtype=bool)
        )
        for log in self._iterate_logs(state, lambda_min):
            rows = log.steps[: log.counters[STEP_COUNT]].copy()
            entry_count = log.counters[ENTRY_COUNT]
            _check_duality_gaps(rows, lambda_min)
            rows[:, LOG_END] += sum(map(len, points))
            steps.append(rows)
            points.append(log.points[:entry_count].copy())
            values.append(log.values[:entry_count].copy())
            final_lambda = max(lambda_min, lambda_max * 1e-12)
            report_progress(
                math.log(lambda_max / max(state.scalars[PARAMETER], final_lambda))
                / math.log(lambda_max / final_lambda)
            )
        return np.concatenate(steps), np.concatenate(points), np.concatenate(values)

    def _compute_kernel_sums(self) -> Floats:
        basic = self.basis.points[: self.basis.counters[BASIS_SIZE]]
        return self.nonbasic_sums.sum(axis=0) + np.einsum(
            "k,ki->i", self.coef[basic], self.gram[basic]
        )

    def _create_state(
        self, parameter: float, intercept: float, target: Floats, is_movable: Bools
    ) -> PathState:
        point_count = len(self.signs)
        bound_sign = np.where(self.coef == np.minimum(self.signs, 0), 1.0, -1.0) * is_movable
        bound_sign[self.basis.points[: self.basis.counters[BASIS_SIZE]]] = 0
        return PathState(
            is_lambda_path=bool(is_movable.all()),
            signs=self.signs,
            exact_target=target,
            rounding_tolerance=self.rounding_tolerance,
            max_kernel_value=float(self.gram.diagonal().max()),
            max_target=float(np.abs(target).max()),
            coef=self.coef,
            target=np.empty(point_count),
            residual=np.empty(point_count),
            bound_sign=bound_sign,
            nonbasic_sums=self.nonbasic_sums,
            direction=np.empty(point_count),
            residual_slope=allocate_aligned((point_count,)),
            workspace=np.empty((2, point_count)),
            blocked_points=np.empty(point_count, np.int64),
            scalars=np.array([parameter, intercept, parameter]),
            counters=np.array([-1, -1, 0]),
        )

    def _iterate_logs(self, state: PathState, stop: float) -> Iterator[StepLog]:
        """Yield the step log after each call of `run_pivots`. Its buffers are reused."""
        point_count, pivot_count = len(self.signs), 0
        entry_count = max(min(_MAX_LOG_ENTRIES, 8 * point_count * point_count), point_count)
        rows = np.empty((_MAX_LOG_STEPS, LOG_COLUMNS))
        log = StepLog(
            rows, np.empty(entry_count, np.int32), np.empty(entry_count), np.zeros(2, np.int64)
        )
        while pivot_count < _MAX_PIVOTS_PER_POINT * point_count + 1000:
            steps_per_call = (
                _ENTRIES_PER_INTERRUPT_CHECK // (point_count * (len(self.basis.points) + 64)) + 1
            )
            log = log._replace(steps=rows[: max(steps_per_call, log.counters[STEP_COUNT])])
            status = run_pivots(state, self.basis, log, stop)
            if status == BASIS_FULL:
                self._grow_basis()
                continue
            yield log
            if status != PAUSED:
                return
            pivot_count += log.counters[STEP_COUNT]
            log.counters[:] = 0
        raise _create_precision_error("the pivots cycle", state.scalars[PARAMETER])

    def _grow_basis(self) -> None:
        previous = self.basis
        previous_capacity = len(previous.points)
        capacity = min(2 * previous_capacity + 70, len(self.signs))
        factor = np.empty((capacity, capacity))
        factor[:previous_capacity, :previous_capacity] = previous.factor
        vector_names = ("points", "forward_ones", "forward_targets", "workspace")
        resized = {name: np.resize(getattr(previous, name), capacity) for name in vector_names}
        self.basis = previous._replace(factor=factor, **resized)  # type: ignore[arg-type]


def _check_duality_gaps(steps: Floats, lambda_min: float) -> None:
    """Raise `PrecisionError` if the duality gap of a step is too large.

    A step that ends below `lambda_min` only needs to be accurate when interpolated to `lambda_min`.
    """
    steps = steps[steps[:, LOG_PARAMETER] != 0]
    lambdas = steps[:, LOG_PARAMETER]
    gaps = steps[:, LOG_GAP] * lambdas / np.maximum(lambdas, lambda_min)
    for row in np.flatnonzero(~(gaps <= _MAX_DUALITY_GAP / 2))[:1]:
        raise _create_precision_error(f"its relative duality gap is {gaps[row]:.1g}", lambdas[row])


def _create_precision_error(reason: str, parameter: float) -> PrecisionError:
    return PrecisionError(
        f"Rounding error stops the path near lambda = {parameter:.3g}: {reason}. The kernel "
        "values are too large for this lambda. Scale the data, or increase lambda_min."
    )
