"""Compiled generators that transform one uniform or normal variate.

They are compiled because numpy's vectorized `exp`, `log` and `tan` can differ in the last bit from
the C library's, which R calls.
"""

import math

from ..jit.decorators import jit_entry
from ..types import Array, Floats
from .mersenne_twister import draw_uniform
from .variates import draw_normal


@jit_entry
def fill_log_normal(state: Array, means: Floats, scales: Floats, out: Floats) -> None:
    for k in range(len(out)):
        is_random = scales[k] > 0 and math.isfinite(means[k])
        out[k] = math.exp(means[k] + scales[k] * draw_normal(state) if is_random else means[k])


@jit_entry
def fill_weibull(state: Array, shapes: Floats, scales: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = scales[k]
        if scales[k] > 0:
            out[k] *= (-math.log(draw_uniform(state))) ** (1 / shapes[k])


@jit_entry
def fill_cauchy(state: Array, locations: Floats, scales: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = locations[k]
        if scales[k] != 0 and math.isfinite(locations[k]):
            out[k] += scales[k] * math.tan(math.pi * draw_uniform(state))


@jit_entry
def fill_logistic(state: Array, locations: Floats, scales: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = locations[k]
        if scales[k] != 0 and math.isfinite(locations[k]):
            u = draw_uniform(state)
            out[k] += scales[k] * math.log(u / (1 - u))
