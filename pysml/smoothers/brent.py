"""Scalar minimization by the method of Brent (1973, chapter 5).

scipy's implementation has a fixed relative tolerance that differs from R's.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

_GOLDEN_SECTION = (3 - math.sqrt(5)) / 2
_RELATIVE_TOLERANCE = 2e-8


class _Evaluation(NamedTuple):
    x: float
    value: float


def _compute_parabolic_step(best: _Evaluation, second: _Evaluation, third: _Evaluation) -> float:
    """Return the step from `best` to the vertex of the interpolating parabola, or NaN if none."""
    second_offset, third_offset = best.x - second.x, best.x - third.x
    r = second_offset * (best.value - third.value)
    q = third_offset * (best.value - second.value)
    denominator = 2 * (r - q)
    return (third_offset * q - second_offset * r) / denominator if denominator else math.nan


def minimize_scalar(
    objective: Callable[[float], float],
    lower: float,
    upper: float,
    tol: float,
    relative_tolerance: float = _RELATIVE_TOLERANCE,
) -> tuple[float, int]:
    """Return the minimizer of `objective` in [`lower`, `upper`], and the number of evaluations.

    A value of NaN is treated as infinity.
    """

    def evaluate_objective(x: float) -> _Evaluation:
        value = objective(x)
        return _Evaluation(x, math.inf if math.isnan(value) else value)

    best = second = third = evaluate_objective(lower + _GOLDEN_SECTION * (upper - lower))
    step, previous_step, evaluation_count = 0.0, 0.0, 1
    while True:
        midpoint, min_step = (lower + upper) / 2, relative_tolerance * abs(best.x) + tol / 3
        if abs(best.x - midpoint) <= 2 * min_step - (upper - lower) / 2:
            return best.x, evaluation_count
        parabolic_step = math.nan
        if abs(previous_step) > min_step:
            parabolic_step = _compute_parabolic_step(best, second, third)
        if abs(parabolic_step) < abs(previous_step) / 2 and lower < best.x + parabolic_step < upper:
            previous_step, step = step, parabolic_step
            if min(best.x + step - lower, upper - best.x - step) < 2 * min_step:
                step = math.copysign(min_step, midpoint - best.x)
        else:
            previous_step = (lower if best.x >= midpoint else upper) - best.x
            step = _GOLDEN_SECTION * previous_step
        candidate = evaluate_objective(best.x + math.copysign(max(abs(step), min_step), step))
        evaluation_count += 1
        if candidate.value <= best.value:
            lower, upper = (best.x, upper) if step >= 0 else (lower, best.x)
            best, second, third = candidate, best, second
        else:
            lower, upper = (lower, candidate.x) if step >= 0 else (candidate.x, upper)
            if candidate.value <= second.value or second is best:
                second, third = candidate, second
            elif candidate.value <= third.value or third is best or third is second:
                third = candidate
