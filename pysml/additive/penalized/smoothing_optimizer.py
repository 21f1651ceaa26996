"""Minimization of a score over the log smoothing parameters, by line-search Newton methods.

The methods are those of Wood (2004, JASA 99) for least squares and Wood (2011, JRSSB 73) for other
models. A score is flat where a term tends to its null space and can have several minima, so the
result depends on step lengths and stopping tests. The constants below reproduce mgcv's results.
"""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from ..._core.types import Bools, Floats
from .criteria import Point
from .line_search import QuadraticModel, Trial, generate_trials, limit_step

CONVERGED = "full convergence"
STEP_FAILED = "step failed"
ITERATION_LIMIT = "iteration limit reached"

_MAX_LOG_STEP = 5.0  # in any one parameter
_MAX_REFINEMENT = 0.1

# Least squares. Iteration 1 is the evaluation of the start.
_LEAST_SQUARES_ITERATIONS, _MIN_ITERATIONS = range(2, 401), 4
_NEWTON_TRIALS, _TOTAL_TRIALS = 3, 14
_PROBE_STEP, _PROBE_COUNT = 2.0, 5

# The general method.
_GENERAL_ITERATIONS, _MAX_TRIALS = range(1, 201), 31
_MAX_MODEL_ERROR, _MODEL_TESTED_TRIALS = 0.8, 6
_FALLBACK_ITERATIONS, _TRIALS_BEFORE_FALLBACK, _MAX_FALLBACK_NORM = 9, 4, 2.0
_GRADIENT_TRIALS = 40
_STATIONARY_GRADIENT, _INACTIVE_DERIVATIVE = 5.0, 0.1  # in units of the score's resolution
_SCORE_NOISE = 1e-9  # relative; the error that IRLS leaves in the log determinant


@dataclass(frozen=True)
class OptimizationResult:
    """The final `point` and `status`. `last_differentiated`, if set, supplies the derivatives."""

    point: Point
    iterations: int = 0
    status: str = CONVERGED
    last_differentiated: Point | None = None

    @property
    def derivatives(self) -> tuple[Floats, Floats]:
        if not len(self.point.parameters):
            return np.zeros(0), np.zeros((0, 0))
        return (self.last_differentiated or self.point).derivatives


def minimize_least_squares_score(start: Point, tolerance: float) -> OptimizationResult:
    """Minimize GCV or UBRE of a least-squares fit."""
    result = _iterate_least_squares(start, tolerance)
    return replace(result, point=_probe_asymptotes(result.point), last_differentiated=result.point)


def _iterate_least_squares(point: Point, tolerance: float) -> OptimizationResult:
    """Iterate until the reduction and gradient tests of Gill, Murray and Wright (1981) pass."""
    floor = 0.0 if point.criterion.is_unit_invariant else 1.0
    for iteration in _LEAST_SQUARES_ITERATIONS:
        model = QuadraticModel(point)
        trial = _find_first_descent(model)
        if trial is None:
            return OptimizationResult(point, max(iteration, _MIN_ITERATIONS), STEP_FAILED)
        reduction, point = point.score - trial.point.score, trial.point
        if (
            iteration >= _MIN_ITERATIONS
            and reduction <= tolerance * (floor + point.score)
            and np.linalg.norm(model.gradient) <= tolerance ** (1 / 3) * (floor + abs(point.score))
        ):
            return OptimizationResult(point, iteration)
    return OptimizationResult(point, iteration, ITERATION_LIMIT)


def _find_first_descent(model: QuadraticModel) -> Trial | None:
    """Backtrack along Newton's direction if the Hessian is positive definite, then the gradient."""
    segments = [(model.compute_descent_step(), _TOTAL_TRIALS)]
    if model.eigenvalues[0] > 0:
        newton_step = limit_step(model.compute_newton_step(), _MAX_LOG_STEP)
        segments = [(newton_step, _NEWTON_TRIALS), (segments[0][0], _TOTAL_TRIALS - _NEWTON_TRIALS)]
    trials = chain.from_iterable(generate_trials(model, *segment) for segment in segments)
    return next((trial for trial in trials if trial.is_descent), None)


def _probe_asymptotes(point: Point) -> Point:
    """Take long descent steps in each parameter, whose optimum may be at zero or infinity."""
    directions = np.where(point.derivatives[0] < 0, 1.0, -1.0)
    for step in np.diag(_PROBE_STEP * directions):
        for _ in range(_PROBE_COUNT):
            candidate = point.take_step(step)
            if candidate.score >= point.score:
                break
            point = candidate
    return point


def minimize_score(point: Point, tolerance: float) -> OptimizationResult:
    """Minimize any score by Newton's method on the parameters that it still depends on."""
    is_active = np.abs(point.derivatives[0]) > tolerance * point.score_magnitude
    is_active |= not is_active.any()
    for iteration in _GENERAL_ITERATIONS:
        model = QuadraticModel(point, is_active)
        accepted = _search_line(
            model, tolerance * point.score_magnitude, iteration <= _FALLBACK_ITERATIONS
        )
        if accepted is None:
            return OptimizationResult(point, iteration, STEP_FAILED)
        reduction, point = point.score - accepted.score, accepted
        resolution = tolerance * point.score_magnitude
        gradient_norm = np.abs(point.derivatives[0]).max()
        if model.has_negative_curvature or not gradient_norm <= _STATIONARY_GRADIENT * resolution:
            is_active = _select_active_parameters(point, resolution)
        elif reduction <= resolution:
            return OptimizationResult(point, iteration)
        else:  # stationary, but the score still decreases: take another step in all parameters
            is_active = np.ones_like(is_active)
    return OptimizationResult(point, iteration, ITERATION_LIMIT)


def _select_active_parameters(point: Point, resolution: float) -> Bools:
    """Exclude parameters on an asymptote, where both derivatives vanish and H is singular."""
    gradient, hessian = map(np.abs, point.derivatives)
    is_active = np.maximum(gradient, hessian.diagonal()) > _INACTIVE_DERIVATIVE * resolution
    return is_active if is_active.any() else gradient == gradient.max()


def _search_line(model: QuadraticModel, resolution: float, allow_fallback: bool) -> Point | None:
    """Find the first trial that reduces the score by approximately the predicted amount.

    With `allow_fallback`, switch to steepest descent after repeated failures of the Newton step.
    """
    newton_step = limit_step(model.compute_newton_step(model.curvature_floor), _MAX_LOG_STEP)
    newton_count = _TRIALS_BEFORE_FALLBACK if allow_fallback else _MAX_TRIALS

    def is_trial_acceptable(index: int, trial: Trial) -> bool:
        is_exempt = index >= _MODEL_TESTED_TRIALS
        return trial.is_descent and (is_exempt or _is_model_accurate(trial, resolution))

    for index, trial in enumerate(generate_trials(model, newton_step, newton_count)):
        if is_trial_acceptable(index, trial):
            if model.is_convex:
                return trial.point
            # A modified Hessian need not give a good direction, so also try steepest descent.
            gradient_point = _minimize_along_gradient(model, resolution)
            return min(trial.point, gradient_point, key=lambda point: point.score)
        if index == 0 and _is_progress_below_noise(trial):
            return trial.point
    direction = model.compute_descent_step()
    length = min(float(np.linalg.norm(trial.step)), _MAX_FALLBACK_NORM)
    fallback_step = direction * (length / (np.linalg.norm(direction) or 1.0))
    trials = enumerate(
        generate_trials(model, fallback_step, _MAX_TRIALS - newton_count), newton_count
    )
    return next((trial.point for index, trial in trials if is_trial_acceptable(index, trial)), None)


def _is_model_accurate(trial: Trial, resolution: float) -> bool:
    return trial.measure_model_error(resolution) < _MAX_MODEL_ERROR


def _is_progress_below_noise(trial: Trial) -> bool:
    """Return whether the scores tie within their noise while the gradient still contracts."""
    model, start = trial.model, trial.model.point
    is_tied = abs(trial.point.score - start.score) <= _SCORE_NOISE * abs(start.score)
    if not (is_tied and model.is_convex):
        return False
    before, after = (
        np.abs(point.derivatives[0][model.active_index]).max() for point in (start, trial.point)
    )
    return bool(after < before / 10)


def _minimize_along_gradient(model: QuadraticModel, resolution: float) -> Point:
    """Backtrack until a point that lowers the score is better than the next shorter step."""
    trials = generate_trials(model, model.compute_descent_step(), _GRADIENT_TRIALS)
    best = next(trials)
    for trial in trials:
        is_better = trial.point.score <= best.point.score and _is_model_accurate(trial, resolution)
        if is_better or best.point.score == np.inf:
            best = trial
        elif best.is_descent and best.point.score < trial.point.score:
            break
    return best.point


def refine_optimum(result: OptimizationResult) -> OptimizationResult:
    """Take one more Newton step if it is short, for bases whose iterates cannot match R's."""
    model = QuadraticModel(result.point)
    if model.eigenvalues[0] <= 0:
        return result
    step = model.compute_newton_step()
    if np.abs(step).max() < _MAX_REFINEMENT:
        (trial,) = generate_trials(model, step, 1)
        if trial.is_descent:
            return replace(result, point=trial.point, last_differentiated=None)
    return result
