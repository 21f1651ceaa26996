"""The Nadaraya-Watson smoother for one predictor, with the kernels of R's `ksmooth`."""

import numpy as np

from .._core.jit.decorators import jit_entry, jit_fastmath
from .._core.jit.simd_exp import compute_exp
from .._core.types import Floats, Ints

_SD_PER_BANDWIDTH = 0.3706506  # puts the normal kernel's quartiles at +/- bandwidth / 4


def compute_kernel_means(
    x: Floats, y: Floats, queries: Floats, bandwidth: float, is_normal: bool
) -> Floats:
    """Return the kernel-weighted mean of `y` at each of `queries`, or NaN for an empty window.

    `x` must be sorted. The kernel is a box, or with `is_normal` a normal density truncated at four
    standard deviations.
    """
    sd = _SD_PER_BANDWIDTH * bandwidth
    radius = 4 * sd if is_normal else bandwidth / 2
    starts = np.searchsorted(x, queries - radius)
    stops = np.searchsorted(x, queries + radius, "right")
    means = np.empty(len(queries))
    _fill_means(x, y, queries, starts, stops, 1 / sd if is_normal else 0.0, means)
    return means


@jit_entry
def _fill_means(
    x: Floats, y: Floats, queries: Floats, starts: Ints, stops: Ints, inverse_sd: float, out: Floats
) -> None:
    """Write the mean of each window to `out`. An `inverse_sd` of 0 selects the box kernel."""
    for k in range(len(queries)):
        window_x, window_y = x[starts[k] : stops[k]], y[starts[k] : stops[k]]
        if inverse_sd:
            out[k] = _compute_normal_mean(window_x, window_y, queries[k], inverse_sd)
        else:
            out[k] = _compute_mean(window_y)


@jit_fastmath
def _compute_mean(y: Floats) -> float:
    total = 0.0
    for k in range(len(y)):
        total += y[k]
    return total / len(y)


@jit_fastmath
def _compute_normal_mean(x: Floats, y: Floats, center: float, inverse_sd: float) -> float:
    response_sum = weight_sum = 0.0
    for k in range(len(x)):
        weight = compute_exp(-0.5 * ((x[k] - center) * inverse_sd) ** 2)
        response_sum, weight_sum = response_sum + weight * y[k], weight_sum + weight
    return response_sum / weight_sum
