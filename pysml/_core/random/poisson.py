"""Compiled generators of Poisson variates (Ahrens and Dieter 1982), and of their mixtures."""

import math

from ..jit.decorators import jit_entry, jit_helper
from ..types import Array, Floats
from .gamma import draw_gamma
from .mersenne_twister import draw_uniform
from .variates import draw_exponential, draw_normal, evaluate_polynomial

# (log(1 + v) - v) / v^2 for |v| <= 1/4, highest power first.
_LOG_SERIES = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)
_MAX_INVERTED_COUNT = 35


@jit_helper
def _draw_by_inversion(state: Array, mean: float) -> float:
    while True:
        u = draw_uniform(state)
        mass = cumulative_mass = math.exp(-mean)
        for count in range(_MAX_INVERTED_COUNT + 1):
            if u <= cumulative_mass:
                return float(count)
            mass *= mean / (count + 1)
            cumulative_mass += mass


@jit_helper
def _compute_poisson_mass(count: float, mean: float) -> tuple[float, float]:
    """Return the probability of `count` as (factor, exponent), for factor * exp(exponent)."""
    if count < 10:
        return mean**count / math.gamma(count + 1), -mean
    correction, v = 1 / (12 * count), (mean - count) / count
    correction -= 4.8 * correction**3
    if abs(v) <= 0.25:
        exponent = count * v * v * evaluate_polynomial(_LOG_SERIES, v)
    else:
        exponent = count * math.log(1 + v) - (mean - count)
    return _NORMAL_PEAK / math.sqrt(count), exponent - correction


@jit_helper
def _compute_normal_mass(count: float, mean: float) -> tuple[float, float]:
    """Return the discretized normal probability of `count`, as `_compute_poisson_mass` does."""
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    b3 = b1 * b2 / 7
    hermite_series = (b3, b2 - 15 * b3, b1 - 6 * b2 + 45 * b3, 1 - b1 + 3 * b2 - 15 * b3)
    square = (count - mean + 0.5) ** 2 / mean
    return _NORMAL_PEAK / math.sqrt(mean) * evaluate_polynomial(hermite_series, square), -square / 2


@jit_helper
def _accept_normal_candidate(state: Array, count: float, mean: float) -> bool:
    if count >= (mean - 1.1484) // 1:
        return True
    u = draw_uniform(state)
    if 6 * mean * mean * u >= (mean - count) ** 3:
        return True
    factor, exponent = _compute_poisson_mass(count, mean)
    normal_factor, normal_exponent = _compute_normal_mass(count, mean)
    return normal_factor * (1 - u) <= factor * math.exp(exponent - normal_exponent)


@jit_helper
def _draw_by_rejection(state: Array, mean: float) -> float:
    """Draw by algorithm PD: a normal candidate, and then candidates from a Laplace envelope."""
    count = (mean + math.sqrt(mean) * draw_normal(state)) // 1
    if count >= 0 and _accept_normal_candidate(state, count, mean):
        return count
    while True:
        distance = draw_exponential(state)
        u = 2 * draw_uniform(state) - 1
        deviate = 1.8 + math.copysign(distance, u)
        if deviate <= -0.6744:
            continue
        count = (mean + math.sqrt(mean) * deviate) // 1
        factor, exponent = _compute_poisson_mass(count, mean)
        normal_factor, normal_exponent = _compute_normal_mass(count, mean)
        normal_mass = normal_factor * math.exp(normal_exponent + distance)
        if 0.1069 / mean * abs(u) <= factor * math.exp(exponent + distance) - normal_mass:
            return count


@jit_helper
def _draw_poisson(state: Array, mean: float) -> float:
    if not 0 < mean < math.inf:
        return 0.0 if mean == 0 else math.nan
    return _draw_by_inversion(state, mean) if mean < 10 else _draw_by_rejection(state, mean)


@jit_entry
def fill_poisson(state: Array, means: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = _draw_poisson(state, means[k])


@jit_entry
def fill_geometric(state: Array, means: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = _draw_poisson(state, draw_exponential(state) * means[k])


@jit_entry
def fill_negative_binomial(state: Array, shapes: Floats, scales: Floats, out: Floats) -> None:
    """Fill `out` with Poisson variates whose means have a gamma distribution."""
    for k in range(len(out)):
        out[k] = _draw_poisson(state, draw_gamma(state, shapes[k], scales[k]))
