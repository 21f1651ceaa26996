"""Root finding by the method of Brent (1973, chapter 4).

scipy's `brentq` is a variant with other iterates, so at R's loose tolerance its root differs.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple


class Point(NamedTuple):
    """An argument and the function's value there."""

    x: float
    value: float


class Root(NamedTuple):
    """A root, the width of its last bracket, and the number of iterations."""

    x: float
    bracket_width: float
    iteration_count: int


def _interpolate_step(previous: Point, best: Point, opposite: Point) -> tuple[float, float]:
    """Return the secant or inverse quadratic step from `best` as a fraction p / q with p >= 0."""
    width, ratio = opposite.x - best.x, best.value / previous.value
    if previous.x == opposite.x:
        numerator, denominator = width * ratio, 1 - ratio
    else:
        q, r = previous.value / opposite.value, best.value / opposite.value
        numerator = ratio * (width * q * (q - r) - (best.x - previous.x) * (r - 1))
        denominator = (q - 1) * (r - 1) * (ratio - 1)
    return abs(numerator), -denominator if numerator > 0 else denominator


def find_root(
    function: Callable[[float], float], lower: Point, upper: Point, tol: float, max_iterations: int
) -> Root | None:
    """Find a root between two points of opposite sign, or None after `max_iterations`."""
    for end in (lower, upper):
        if end.value == 0:
            return Root(end.x, 0.0, 0)
    previous, best, opposite = lower, upper, lower
    for iteration_count in range(max_iterations + 1):
        previous_step = best.x - previous.x
        if abs(opposite.value) < abs(best.value):
            previous, best, opposite = best, opposite, best
        width = opposite.x - best.x
        step, min_step = width / 2, 2 * sys.float_info.epsilon * abs(best.x) + tol / 2
        if abs(step) <= min_step or best.value == 0:
            return Root(best.x, abs(width), iteration_count)
        if abs(previous_step) >= min_step and abs(previous.value) > abs(best.value):
            p, q = _interpolate_step(previous, best, opposite)
            if p < 0.75 * width * q - abs(min_step * q) / 2 and p < abs(previous_step * q / 2):
                step = p / q
        if abs(step) < min_step:
            step = math.copysign(min_step, step)
        previous, best = best, Point(best.x + step, function(best.x + step))
        if best.value != 0 and (best.value > 0) == (opposite.value > 0):
            opposite = previous
    return None
