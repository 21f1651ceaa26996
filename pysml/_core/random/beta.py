"""A compiled generator of beta variates (Cheng 1978).

Both algorithms draw the odds of a variate from a log-logistic envelope.
"""

import math
import sys

from ..jit.decorators import jit_entry, jit_helper
from ..types import Array, Floats
from .mersenne_twister import draw_uniform

_LOG_4 = 1.3862944  # rounded as in the paper
_MAX_FLOAT = sys.float_info.max


@jit_helper
def _compute_candidate(u: float, spread: float, shape: float) -> tuple[float, float]:
    """Return the logistic deviate at the quantile `u`, and `shape` times its exponential."""
    deviate = spread * math.log(u / (1 - u))
    return deviate, min(shape * math.exp(deviate), _MAX_FLOAT)


@jit_helper
def _draw_weight_bb(state: Array, smaller: float, larger: float) -> float:
    """Draw the weight of the `smaller` shape, which exceeds 1, by algorithm BB."""
    total = smaller + larger
    spread = math.sqrt((total - 2) / (2 * smaller * larger - total))
    while True:
        u = draw_uniform(state)
        level = u * u * draw_uniform(state)
        deviate, weight = _compute_candidate(u, spread, smaller)
        linear_part = (smaller + 1 / spread) * deviate - _LOG_4
        squeeze = smaller + linear_part - weight
        if squeeze + 2.609438 >= 5 * level or squeeze > math.log(level):
            return weight
        if linear_part + total * math.log(total / (larger + weight)) >= math.log(level):
            return weight


@jit_helper
def _draw_weight_bc(state: Array, smaller: float, larger: float) -> float:
    """Draw the weight of the `larger` shape by algorithm BC, for `smaller` of at most 1."""
    total, gap = smaller + larger, 1 + larger - smaller
    left_bound = gap * (0.0138889 + 0.0416667 * smaller) / (larger / smaller - 0.777778)
    right_bound = 0.25 + (0.5 + 0.25 / gap) * smaller
    while True:
        u = draw_uniform(state)
        v = draw_uniform(state)
        level = u * u * v
        if (0.25 * v + level - u * v >= left_bound) if u < 0.5 else (level >= right_bound):
            continue
        deviate, weight = _compute_candidate(u, 1 / smaller, larger)
        if u >= 0.5 and level <= 0.25:
            return weight
        if total * (math.log(total / (smaller + weight)) + deviate) - _LOG_4 >= math.log(level):
            return weight


@jit_helper
def _draw_beta(state: Array, first: float, second: float) -> float:
    smaller, larger = min(first, second), max(first, second)
    if larger == 0:
        return 0.0 if draw_uniform(state) < 0.5 else 1.0
    if smaller == 0 or math.isinf(larger):
        return 0.5 if first == second else 1.0 if first > second else 0.0
    if smaller <= 1:
        weight = _draw_weight_bc(state, smaller, larger)
        return (smaller if first == smaller else weight) / (smaller + weight)
    weight = _draw_weight_bb(state, smaller, larger)
    return (weight if first == smaller else larger) / (larger + weight)


@jit_entry
def fill_beta(state: Array, first_shapes: Floats, second_shapes: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = _draw_beta(state, first_shapes[k], second_shapes[k])
