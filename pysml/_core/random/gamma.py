"""Compiled generators of gamma variates, and of the t and F variates that derive from them."""

import math

from ..jit.decorators import jit_entry, jit_helper
from ..types import Array, Floats
from .mersenne_twister import draw_uniform
from .variates import draw_exponential, draw_normal, evaluate_polynomial

# The polynomial approximations of algorithm GD, highest power first.
_OFFSET_SERIES = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_QUOTIENT_SERIES = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
_MIN_LAPLACE_DEVIATE = -0.71874483771719
_INVERSE_E = math.exp(-1)


@jit_helper
def _draw_small_shape(state: Array, shape: float) -> float:
    """Draw a variate with `shape` below 1 (Ahrens and Dieter 1974, algorithm GS)."""
    envelope_area = 1 + _INVERSE_E * shape
    while True:
        area = envelope_area * draw_uniform(state)
        if area < 1:
            candidate = threshold = math.exp(math.log(area) / shape)
        else:
            candidate = -math.log((envelope_area - area) / shape)
            threshold = (1 - shape) * math.log(candidate)
        if draw_exponential(state) >= threshold:
            return candidate


@jit_helper
def _compute_log_quotient(deviate: float, shape: float) -> float:
    """Compute the log ratio of the transformed gamma density to the normal one at `deviate`."""
    center = math.sqrt(shape - 0.5)
    offset, v = evaluate_polynomial(_OFFSET_SERIES, 1 / shape) / shape, deviate / (2 * center)
    if abs(v) <= 0.25:
        return offset + 0.5 * deviate**2 * evaluate_polynomial(_QUOTIENT_SERIES, v) * v
    return offset - center * deviate + 0.25 * deviate**2 + (2 * shape - 1) * math.log(1 + v)


@jit_helper
def _get_laplace_envelope(shape: float) -> tuple[float, float, float]:
    """Return the location, scale and height of the envelope of the excess over the normal."""
    center = math.sqrt(shape - 0.5)
    if shape <= 3.686:
        return 0.463 + center + 0.178 * (shape - 0.5), 1.235, 0.195 / center - 0.079 + 0.16 * center
    if shape <= 13.022:
        return 1.654 + 0.0076 * (shape - 0.5), 1.68 / center + 0.275, 0.062 / center + 0.024
    return 1.77, 0.75, 0.1515 / center


@jit_helper
def _draw_large_shape(state: Array, shape: float, scale: float) -> float:
    """Draw a variate with `shape` of at least 1 (Ahrens and Dieter 1982, algorithm GD)."""
    center, deviate = math.sqrt(shape - 0.5), draw_normal(state)
    root = center + 0.5 * deviate
    if deviate >= 0:
        return scale * (root * root)
    u = draw_uniform(state)
    passes_squeeze = (5.656854 - 12 * center) * u <= deviate**3
    if passes_squeeze or (root > 0 and math.log(1 - u) <= _compute_log_quotient(deviate, shape)):
        return scale * (root * root)
    location, spread, height = _get_laplace_envelope(shape)
    while True:
        distance = draw_exponential(state)
        u = 2 * draw_uniform(state) - 1
        deviate = location + math.copysign(spread * distance, u)
        if deviate < _MIN_LAPLACE_DEVIATE:
            continue
        excess = math.expm1(_compute_log_quotient(deviate, shape))
        if excess > 0 and height * abs(u) <= excess * math.exp(distance - 0.5 * deviate**2):
            root = center + 0.5 * deviate
            return scale * root * root  # R rounds this product in a different order


@jit_helper
def draw_gamma(state: Array, shape: float, scale: float) -> float:
    """Draw a gamma variate. `shape` and `scale` must not be negative."""
    if shape == 0 or scale == 0:
        return 0.0
    if math.isinf(shape) or math.isinf(scale):
        return math.inf
    if shape < 1:
        return scale * _draw_small_shape(state, shape)
    return _draw_large_shape(state, shape, scale)


@jit_helper
def _draw_mean_square(state: Array, df: float) -> float:
    return 1.0 if math.isinf(df) else draw_gamma(state, df / 2, 2.0) / df


@jit_entry
def fill_gamma(state: Array, shapes: Floats, scales: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = draw_gamma(state, shapes[k], scales[k])


@jit_entry
def fill_t(state: Array, dfs: Floats, out: Floats) -> None:
    for k in range(len(out)):
        out[k] = draw_normal(state) / math.sqrt(_draw_mean_square(state, dfs[k]))


@jit_entry
def fill_f(state: Array, numerator_dfs: Floats, denominator_dfs: Floats, out: Floats) -> None:
    for k in range(len(out)):
        numerator = _draw_mean_square(state, numerator_dfs[k])
        out[k] = numerator / _draw_mean_square(state, denominator_dfs[k])
