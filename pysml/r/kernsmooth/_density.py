"""Kernel density estimation and its bandwidth."""

import warnings
from types import SimpleNamespace
from typing import Any

from ..._core.errors import InputError
from ..._core.extended_sum import compute_mean, compute_sd
from ..._core.input_validation import (
    match_option,
    validate_boolean,
    validate_float,
    validate_integer,
)
from ..._core.types import Floats
from ...smoothers.binned_density import KERNELS, estimate_density, select_density_bandwidth
from ...smoothers.binning import Grid
from .. import stats
from .._common.arguments import reject_unknown_arguments
from ._arguments import build_grid, count_by_bin, read_sample

_NORMAL_INTERQUARTILE_RANGE = 1.349
_OVERSMOOTHING_CONSTANT = 243 / 35  # Terrell's upper bound on the optimal bandwidth


@reject_unknown_arguments
def bkde(
    x: Any,
    kernel: str = "normal",
    canonical: bool = False,
    bandwidth: float | None = None,
    gridsize: int = 401,
    range_x: Any = None,
    truncate: bool = True,
    *,
    omit_endpoint: bool = False,
) -> SimpleNamespace:
    """Estimate a density on a grid.

    Parameters
    ----------
    x : array-like of shape (n,)
        The sample.
    kernel : {"normal", "box", "epanech", "biweight", "triweight"}, default="normal"
        The kernel.
    canonical : bool, default=False
        Whether `bandwidth` is on the scale on which all kernels smooth equally.
    bandwidth : float, optional
        The standard deviation of the normal kernel, or the radius of another one. The default is
        the largest bandwidth that can be optimal for the standard deviation of `x`.
    gridsize : int, default=401
        The number of grid points.
    range_x : array-like of shape (2,), optional
        The ends of the grid. The default covers the support of the estimate.
    truncate : bool, default=True
        Whether values outside `range_x` are dropped, or moved to the nearer end.
    omit_endpoint : bool, default=False
        Whether the values at the upper end of `range_x` are omitted, as in R.

    Returns
    -------
    SimpleNamespace
        The grid `x` and the densities `y`.

    Examples
    --------
    >>> from pysml.r import kernsmooth
    >>> kernsmooth.bkde([0, 1, 3], bandwidth=1).y.max().round(3).item()
    0.241
    """
    x, shape = read_sample("x", x), KERNELS[match_option("kernel", kernel, list(KERNELS))]
    factor = shape.canonical_bandwidth if validate_boolean("canonical", canonical) else 1
    if bandwidth is None:
        ratio = shape.canonical_bandwidth * (_OVERSMOOTHING_CONSTANT / len(x)) ** 0.2
        width = ratio * _estimate_scale(x, "stdev")
    else:
        width = factor * validate_float("bandwidth", bandwidth, exclusive_minimum=0)
    grid = build_grid(x, range_x, gridsize, shape.radius * width)
    if shape.radius * width < grid.step:
        warnings.warn("The grid is too coarse for the bandwidth. Increase gridsize.", stacklevel=3)
    shares = count_by_bin(x, grid, truncate, omit_endpoint) / len(x)
    return SimpleNamespace(x=grid.points, y=estimate_density(shares, grid, shape, width))


@reject_unknown_arguments
def dpik(
    x: Any,
    scalest: str = "minim",
    level: int = 2,
    kernel: str = "normal",
    canonical: bool = False,
    gridsize: int = 401,
    range_x: Any = None,
    truncate: bool = True,
    *,
    omit_endpoint: bool = False,
) -> float:
    """Compute the direct plug-in bandwidth for `bkde` (Sheather and Jones, 1991).

    Parameters
    ----------
    x : array-like of shape (n,)
        The sample.
    scalest : {"minim", "stdev", "iqr"}, default="minim"
        The estimate of scale: the standard deviation, the interquartile range divided by 1.349,
        or the smaller of the two.
    level : int, default=2
        The number of stages, from 0 to 5. With 0, the density is assumed to be normal.
    kernel : {"normal", "box", "epanech", "biweight", "triweight"}, default="normal"
        The kernel.
    canonical : bool, default=False
        Whether the result is on the scale on which all kernels smooth equally.
    gridsize : int, default=401
        The number of grid points.
    range_x : array-like of shape (2,), optional
        The ends of the grid. The default is the range of `x`.
    truncate : bool, default=True
        Whether values outside `range_x` are dropped, or moved to the nearer end.
    omit_endpoint : bool, default=False
        Whether the values at the upper end of the grid are omitted, as in R.

    Returns
    -------
    float
        The bandwidth for `bkde`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import kernsmooth
    >>> round(kernsmooth.dpik(datasets.load("cats").Hwt), 3)
    0.893
    """
    x, shape = read_sample("x", x), KERNELS[match_option("kernel", kernel, list(KERNELS))]
    factor = 1 if validate_boolean("canonical", canonical) else shape.canonical_bandwidth
    scale = _estimate_scale(x, match_option("scalest", scalest, ["minim", "stdev", "iqr"]))
    center, (lower, upper, size) = compute_mean(x), build_grid(x, range_x, gridsize)
    grid = Grid((lower - center) / scale, (upper - center) / scale, size)
    counts = count_by_bin((x - center) / scale, grid, truncate, omit_endpoint)
    stage_count = validate_integer("level", level, 0, 5)
    return scale * factor * select_density_bandwidth(counts, grid, len(x), stage_count)


def _estimate_scale(x: Floats, method: str) -> float:
    estimates = [] if method == "iqr" else [compute_sd(x)]
    if method != "stdev":
        estimates.append(stats.IQR(x) / _NORMAL_INTERQUARTILE_RANGE)
    if not (scale := float(min(estimates))) > 0:
        raise InputError("The scale estimate is zero: too many values of x are equal.")
    return scale
