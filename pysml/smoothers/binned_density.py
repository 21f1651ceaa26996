"""Binned kernel density estimates and their plug-in bandwidth (Wand and Jones 1995, 3.6)."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermeval

from .._core.errors import InputError
from .._core.types import Floats
from .binning import Grid, sum_over_windows

_ROOT_TWO_PI = math.sqrt(2 * math.pi)


class DensityKernel(NamedTuple):
    """The normal kernel, or one proportional to (1 - u^2) to the `power` on [-1, 1].

    Kernels smooth equally at bandwidths that are proportional to `canonical_bandwidth`.
    """

    power: int | None
    canonical_bandwidth: float

    @property
    def radius(self) -> float:
        return 4 if self.power is None else 1


KERNELS = {
    "normal": DensityKernel(None, (4 * math.pi) ** -0.1),
    "box": DensityKernel(0, 4.5**0.2),
    "epanech": DensityKernel(1, 15**0.2),
    "biweight": DensityKernel(2, 35**0.2),
    "triweight": DensityKernel(3, (9450 / 143) ** 0.2),
}


def estimate_density(shares: Floats, grid: Grid, kernel: DensityKernel, bandwidth: float) -> Floats:
    """Smooth each bin's share of the rows, with the kernel normalized on the grid."""
    # R normalizes over one step more than the grid is wide.
    step = (grid.upper - grid.lower) / (bandwidth * (grid.size - 1))
    step_count = int(min(kernel.radius / step, grid.size))
    squares = (np.arange(-step_count, step_count + 1) * step) ** 2
    weights = np.exp(-squares / 2) if kernel.power is None else (1 - squares) ** kernel.power
    return sum_over_windows(shares, weights / (weights.sum() * grid.step))


def select_density_bandwidth(counts: Floats, grid: Grid, row_count: int, stage_count: int) -> float:
    """Select the canonical bandwidth for data of unit scale.

    Each stage estimates a density functional, with the bandwidth that is optimal given the
    functional of the next higher order. The highest one is that of the normal distribution.
    """
    order = 2 * stage_count + 4
    functional = _compute_kernel_derivative(0.0, order) / math.sqrt(2) ** (order + 1)
    if not counts.any():
        raise InputError("No value of x lies within range_x.")
    shares = counts / counts.sum()
    for order in range(2 * stage_count + 2, 3, -2):
        ratio = -2 * _compute_kernel_derivative(0.0, order) / (functional * row_count)
        if not ratio > 0:
            raise InputError("The grid is too coarse for the spread of x. Increase gridsize.")
        bandwidth = float(ratio) ** (1 / (order + 3))
        weights = _compute_kernel_derivative(grid.compute_offsets(bandwidth, 4 + order), order)
        functional = shares @ sum_over_windows(shares, weights) / bandwidth ** (order + 1)
    return float((functional * row_count) ** -0.2)


def _compute_kernel_derivative(points: Floats | float, order: int) -> Any:
    """Compute a derivative of even `order` of the standard normal density."""
    return hermeval(points, [0] * order + [1]) * np.exp(-np.square(points) / 2) / _ROOT_TWO_PI
