"""The upper tail probability of a weighted sum of chi-squared variables.

The moment generating function is inverted along a hyperbola through the saddle point, where the
integrand decays quickly without oscillating. This preserves the relative accuracy of small tails.
"""

import cmath
import math

from ..._core.jit.decorators import jit_entry, jit_helper
from ..._core.types import Floats

_QUADRATURE_STEP = 0.0625


@jit_helper
def _differentiate_exponent(weights: Floats, df: Floats, q: float, s: float) -> tuple[float, float]:
    """Return the first and second derivatives of the log integrand at `s`."""
    first, second = -q - 1 / s, 1 / s**2
    for j in range(len(weights)):
        ratio = weights[j] / (1 - 2 * weights[j] * s)
        first, second = first + df[j] * ratio, second + 2 * df[j] * ratio**2
    return first, second


@jit_helper
def _find_saddle_point(weights: Floats, df: Floats, q: float, sign: float) -> float:
    """Bisect on the log scale between 0 and the nearest singularity that has `sign`."""
    lower, upper = 1e-100, 1e100
    for weight in weights:
        if weight * sign > 0:
            upper = min(upper, sign / (2 * weight))
    for _ in range(48):
        midpoint = math.sqrt(lower * upper)
        if sign * _differentiate_exponent(weights, df, q, sign * midpoint)[0] < 0:
            lower = midpoint
        else:
            upper = midpoint
    return sign * lower


@jit_helper
def _integrate_contour(
    weights: Floats, df: Floats, q: float, saddle_point: float, slope: float
) -> float:
    """Apply the trapezoidal rule on the hyperbola whose asymptote has Re(s) / Im(s) = `slope`.

    Return NaN if every second node gives a different value, as happens near a high-order pole.
    """
    scale = 1 / math.sqrt(_differentiate_exponent(weights, df, q, saddle_point)[1])
    total = alternating_total = 0.0
    for k in range(4000):
        sinh, cosh = math.sinh(k * _QUADRATURE_STEP), math.cosh(k * _QUADRATURE_STEP)
        s = saddle_point + scale * complex(slope * (cosh - 1), sinh)
        exponent = -s * q
        for j in range(len(weights)):
            exponent -= df[j] / 2 * cmath.log(1 - 2 * weights[j] * s)
        term = cmath.exp(exponent) / s * scale * complex(slope * sinh, cosh)
        total += term.imag * (1.0 if k else 0.5)
        alternating_total += term.imag * ((-1.0) ** k if k else 0.5)
        if abs(term) <= 1e-12 * abs(total):
            break
    has_converged = abs(alternating_total) <= 1e-9 * abs(total) or not slope
    return total * _QUADRATURE_STEP / math.pi if has_converged else math.nan


@jit_entry
def compute_upper_tail(weights: Floats, df: Floats, q: float) -> float:
    """Compute P(sum of weights[j] * chi-squared(df[j]) > q), for q >= 0 and a positive weight."""
    mean, minimum_weight = 0.0, 0.0
    for j in range(len(weights)):
        mean, minimum_weight = mean + weights[j] * df[j], min(minimum_weight, weights[j])
    if q < 1e-90 and minimum_weight > -1e-90:
        return 1.0
    saddle_point = _find_saddle_point(weights, df, q, 1.0 if q > mean else -1.0)
    for slope in (0.5, -0.5 if q == 0 else 0.25, 0.1, 0.02, 0.0):
        integral = _integrate_contour(weights, df, q, saddle_point, slope)
        if not math.isnan(integral):
            break
    return min(max((saddle_point < 0) + integral, 0.0), 1.0)
