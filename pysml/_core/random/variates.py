"""Compiled generators of normal, exponential and binomial variates, by R's algorithms."""

import math

import numpy as np

from ..jit.decorators import jit_entry, jit_helper, jit_inline
from ..types import Array, Floats, Ints
from .mersenne_twister import draw_uniform, fill_uniform

# Wichura (1988), algorithm AS 241: numerators and denominators, highest power first.
# fmt: off
_CENTRAL_REGION = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_NEAR_TAIL = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)
# fmt: on
_LN2 = math.log(2)
# Partial sums of ln(2)^k / k!, which tend to 1.
_EXPONENTIAL_PARTIAL_SUMS = (*np.cumsum([_LN2**k / math.factorial(k) for k in range(1, 16)]), 1.0)


@jit_helper
def evaluate_polynomial(coefficients: tuple[float, ...], x: float) -> float:
    value = 0.0
    for coefficient in coefficients:
        value = value * x + coefficient
    return value


@jit_inline
def _evaluate_septic(c: tuple[float, ...], x: float) -> float:
    """Do the job of `evaluate_polynomial` without a loop, so that callers can be vectorized."""
    value = ((c[0] * x + c[1]) * x + c[2]) * x + c[3]
    return (((value * x + c[4]) * x + c[5]) * x + c[6]) * x + c[7]


@jit_inline
def _compute_central_quantile(p: float) -> float:
    offset = p - 0.5
    r = 0.180625 - offset * offset
    return (
        offset * _evaluate_septic(_CENTRAL_REGION[0], r) / _evaluate_septic(_CENTRAL_REGION[1], r)
    )


@jit_inline
def _compute_tail_quantile(p: float) -> float:
    tail_distance = math.sqrt(-math.log(min(p, 0.5 - p + 0.5)))
    numerator, denominator = _NEAR_TAIL if tail_distance <= 5 else _FAR_TAIL
    r = tail_distance - 1.6 if tail_distance <= 5 else tail_distance - 5
    magnitude = _evaluate_septic(numerator, r) / _evaluate_septic(denominator, r)
    return math.copysign(magnitude, p - 0.5)


@jit_inline
def _is_central(p: float) -> bool:
    return abs(p - 0.5) <= 0.425


@jit_inline
def _combine_uniforms(first: float, second: float) -> float:
    """Return a uniform variate with more than the 32 bits of one draw."""
    return (np.floor(2**27 * first) + second) / 2**27


@jit_helper
def draw_normal(state: Array) -> float:
    """Draw a standard normal variate, by inversion."""
    first = draw_uniform(state)
    p = _combine_uniforms(first, draw_uniform(state))
    return _compute_central_quantile(p) if _is_central(p) else _compute_tail_quantile(p)


@jit_entry
def fill_normal(state: Array, workspace: Floats, tail_indices: Ints, out: Floats) -> None:
    """Fill `out` with the draws of `draw_normal`, in blocks whose loops have no branches.

    A block has the length of `tail_indices`, and `workspace` is three times as long.
    """
    block_length = len(tail_indices)
    uniforms, probabilities = workspace[block_length:], workspace[:block_length]
    for start in range(0, len(out), block_length):
        block = out[start : start + block_length]
        fill_uniform(state, uniforms[: 2 * len(block)])
        for k in range(len(block)):
            probabilities[k] = _combine_uniforms(uniforms[2 * k], uniforms[2 * k + 1])
        for k in range(len(block)):
            block[k] = _compute_central_quantile(probabilities[k])
        tail_count = 0
        for k in range(len(block)):
            tail_indices[tail_count] = k
            tail_count += not _is_central(probabilities[k])
        for k in tail_indices[:tail_count]:
            block[k] = _compute_tail_quantile(probabilities[k])


@jit_helper
def draw_exponential(state: Array) -> float:
    """Draw a standard exponential variate (Ahrens and Dieter 1972, algorithm SA)."""
    offset, u = 0.0, 2 * draw_uniform(state)
    while u <= 1:
        offset += _LN2
        u += u
    u -= 1
    if u > _LN2:
        step, minimum = 0, draw_uniform(state)
        while u > _EXPONENTIAL_PARTIAL_SUMS[step]:
            minimum = min(minimum, draw_uniform(state))
            step += 1
        u = minimum * _LN2
    return offset + u


@jit_entry
def fill_exponential(state: Array, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = draw_exponential(state)


@jit_helper
def _draw_binomial_by_inversion(state: Array, n: int, p: float) -> int:
    odds = p / (1 - p)
    while True:
        u, mass = draw_uniform(state), (1 - p) ** n
        for successes in range(112):  # beyond this count, R restarts with a new uniform
            if u < mass:
                return successes
            u -= mass
            mass *= odds * (n + 1) / (successes + 1) - odds


@jit_helper
def _compute_stirling_remainder(x: float) -> float:
    x2 = x * x
    return (13860 - (462 - (132 - (99 - 140 / x2) / x2) / x2) / x2) / x / 166320


@jit_helper
def _is_below_binomial_density(v: float, candidate: int, mode: int, n: int, p: float) -> bool:
    """Return whether `v` is at most the ratio of the densities at `candidate` and at `mode`."""
    q = 1 - p
    variance, distance = n * p * q, abs(candidate - mode)
    if distance <= 20 or distance >= variance / 2 - 1:
        odds, ratio = p / q, 1.0
        for k in range(min(mode, candidate) + 1, max(mode, candidate) + 1):
            factor = odds * (n + 1) / k - odds
            ratio = ratio * factor if mode < candidate else ratio / factor
        return v <= ratio
    log_v, log_normal_density = math.log(v), -distance * distance / (2 * variance)
    squeeze_width = (
        distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
    )
    if abs(log_v - log_normal_density) > squeeze_width:
        return log_v < log_normal_density
    mode_up, mode_down = mode + 1.0, n - mode + 1.0
    up, down = candidate + 1.0, n - candidate + 1.0
    bound = (
        (mode + 0.5) * math.log(mode_up / up)
        + (n - mode + 0.5) * math.log(mode_down / down)
        + (candidate - mode) * math.log(down * p / (up * q))
    )
    for argument in (mode_up, mode_down, up, down):
        bound += _compute_stirling_remainder(argument)
    return log_v <= bound


@jit_helper
def _draw_binomial_by_rejection(state: Array, n: int, p: float) -> int:
    """Draw a binomial variate by algorithm BTPE (Kachitvichyanukul and Schmeiser 1988).

    The envelope consists of a triangle, two parallelograms and two exponential tails.
    """
    peak = n * p + p
    mode = int(peak)
    radius = int(2.195 * math.sqrt(n * p * (1 - p)) - 4.6 * (1 - p)) + 0.5
    center = mode + 0.5
    left, right = center - radius, center + radius
    height = 0.134 + 20.5 / (15.3 + mode)
    left_slope, right_slope = (peak - left) / (peak - left * p), (right - peak) / (right * (1 - p))
    left_rate, right_rate = left_slope * (1 + left_slope / 2), right_slope * (1 + right_slope / 2)
    central_area = radius * (1 + height + height)
    left_tail_end = central_area + height / left_rate
    while True:
        u = draw_uniform(state) * (left_tail_end + height / right_rate)
        v = draw_uniform(state)
        if u <= radius:
            return int(center - radius * v + u)
        if u <= central_area:
            x = left + (u - radius) / height
            v = v * height + 1 - abs(center - x) / radius
        elif u <= left_tail_end:
            x = left + math.log(v) / left_rate
            v = v * (u - central_area) * left_rate
        else:
            x = right - math.log(v) / right_rate
            v = v * (u - left_tail_end) * right_rate
        if 0 < v <= 1 and 0 <= int(x) <= n and _is_below_binomial_density(v, int(x), mode, n, p):
            return int(x)


@jit_helper
def _draw_binomial(state: Array, n: int, probability: float) -> int:
    p = min(probability, 1 - probability)
    if n == 0 or p == 0:
        successes = 0
    elif n * p < 30:
        successes = _draw_binomial_by_inversion(state, n, p)
    else:
        successes = _draw_binomial_by_rejection(state, n, p)
    return n - successes if probability > 0.5 else successes


@jit_entry
def fill_binomial(state: Array, trial_counts: Ints, probabilities: Floats, out: Ints) -> None:
    for k in range(len(out)):
        out[k] = _draw_binomial(state, trial_counts[k], probabilities[k])


@jit_entry
def fill_multinomial(state: Array, trial_count: int, conditionals: Floats, out: Ints) -> None:
    """Fill each row of `out` with counts that sum to `trial_count`.

    `conditionals[j]` is the probability of category j, given that it is none of the earlier ones.
    """
    for k in range(len(out)):
        remaining_count = trial_count
        for j in range(len(conditionals)):
            out[k, j] = _draw_binomial(state, remaining_count, conditionals[j])
            remaining_count -= out[k, j]
