"""A compiled generator of hypergeometric variates (Kachitvichyanukul and Schmeiser 1985).

The algorithms count the items of the `smaller` class in a sample of at most half of all items.
"""

import math

from ..jit.decorators import jit_entry, jit_helper
from ..types import Array, Floats
from .mersenne_twister import draw_uniform


@jit_helper
def _compute_log_weight(count: float, smaller: float, larger: float, size: float) -> float:
    """Compute the logarithm of the probability of `count`, up to a constant."""
    sampled = math.lgamma(count + 1) + math.lgamma(size - count + 1)
    return -sampled - math.lgamma(smaller - count + 1) - math.lgamma(larger - size + count + 1)


@jit_helper
def _draw_by_inversion(state: Array, smaller: float, larger: float, size: float) -> float:
    total = smaller + larger
    log_numerator = math.lgamma(larger + 1) + math.lgamma(total - size + 1)
    first_mass = math.exp(log_numerator - math.lgamma(larger - size + 1) - math.lgamma(total + 1))
    while True:
        u, mass, count = draw_uniform(state), first_mass, 0.0
        while mass > 0:
            if u <= mass:
                return count
            u -= mass
            mass *= (smaller - count) * (size - count) / (count + 1) / (larger - size + count + 1)
            count += 1


@jit_helper
def _compute_log_decay(count: float, smaller: float, larger: float, size: float) -> float:
    """Compute the log ratio of the probabilities of `count` - 1 and `count`."""
    return math.log(count * (larger - size + count) / (smaller - count + 1) / (size - count + 1))


@jit_helper
def _draw_by_rejection(
    state: Array, smaller: float, larger: float, size: float, mode: float
) -> float:
    """Draw by algorithm H2PE, whose envelope is a rectangle with two exponential tails."""
    total = smaller + larger
    radius = 1.5 * math.sqrt((total - size) * size * smaller * larger / (total - 1)) / total // 1
    left, right = mode - radius, mode + radius + 1
    peak = _compute_log_weight(mode, smaller, larger, size)
    left_rate = -_compute_log_decay(left, smaller, larger, size)
    right_rate = _compute_log_decay(right, smaller, larger, size)
    left_area = math.exp(_compute_log_weight(left, smaller, larger, size) - peak) / left_rate
    right_area = math.exp(_compute_log_weight(right - 1, smaller, larger, size) - peak) / right_rate
    width = right - left
    while True:
        u = draw_uniform(state) * (width + left_area + right_area)
        v = draw_uniform(state)
        if u < width:
            count = int(left + u)
        elif u <= width + left_area:
            count = int(left + math.log(v) / left_rate)
            v *= (u - width) * left_rate
        else:
            count = int(right - math.log(v) / right_rate)
            v *= (u - width - left_area) * right_rate
        is_possible = 0 <= count <= min(smaller, size)
        if is_possible and math.log(v) <= _compute_log_weight(count, smaller, larger, size) - peak:
            return float(count)


@jit_entry
def fill_hypergeometric(
    state: Array, success_counts: Floats, failure_counts: Floats, sizes: Floats, out: Floats
) -> None:
    for k in range(len(out)):
        successes, failures = success_counts[k], failure_counts[k]
        smaller, larger = min(successes, failures), max(successes, failures)
        total = smaller + larger
        size = min(sizes[k], total - sizes[k])
        mode = (size + 1) * (smaller + 1) / (total + 2) // 1
        if min(smaller, size) == 0:
            count = 0.0
        elif mode < 10:
            count = _draw_by_inversion(state, smaller, larger, size)
        else:
            count = _draw_by_rejection(state, smaller, larger, size, mode)
        if 2 * sizes[k] >= total:  # the draw was of the items outside the sample
            count = smaller - count
        out[k] = sizes[k] - count if successes > failures else count
