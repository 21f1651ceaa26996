"""Local polynomial regression and its bandwidth."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import (
    match_option,
    validate_boolean,
    validate_float,
    validate_integer,
    validate_positive_floats,
)
from ..._core.types import Floats
from ...smoothers.binned_polynomial import round_bandwidths, smooth_with_bandwidths
from ...smoothers.binning import Grid, bin_linearly
from ...smoothers.regression_bandwidth import select_regression_bandwidth
from .._common.arguments import reject_unknown_arguments
from ._arguments import build_grid, count_by_bin, read_sample

_MAX_DEGREE = 20
_DENSITY_PADDING = 0.05  # relative to the range of x


@reject_unknown_arguments
def locpoly(
    x: Any,
    y: Any = None,
    drv: int = 0,
    degree: int | None = None,
    kernel: str = "normal",
    bandwidth: Any = None,
    gridsize: int = 401,
    bwdisc: int = 25,
    range_x: Any = None,
    binned: bool = False,
    truncate: bool = True,
    *,
    omit_endpoint: bool = False,
) -> SimpleNamespace:
    """Estimate a regression function, a density or a derivative by local polynomials.

    Parameters
    ----------
    x : array-like of shape (n,)
        The predictor.
    y : array-like of shape (n,), optional
        The response. Without it, the density of `x` is estimated.
    drv : int, default=0
        The order of the derivative.
    degree : int, optional
        The degree of the polynomials, at least `drv`. The default is ``drv + 1``.
    kernel : {"normal"}, default="normal"
        The kernel, which is truncated at four bandwidths.
    bandwidth : float or array-like of shape (gridsize,), default=None
        The standard deviation of the kernel, in all or at each grid point. It is required.
    gridsize : int, default=401
        The number of grid points.
    bwdisc : int, default=25
        The number of distinct values to which a variable bandwidth is rounded.
    range_x : array-like of shape (2,), optional
        The ends of the grid. The default is the range of `x`, for a density extended by 5%.
    binned : bool, default=False
        Whether `x` and `y` are each grid point's count and sum of responses.
    truncate : bool, default=True
        Whether rows outside `range_x` are dropped, or moved to the nearer end.
    omit_endpoint : bool, default=False
        Whether a density omits the values at the upper end of `range_x`, as in R.

    Returns
    -------
    SimpleNamespace
        The grid `x` and the estimates `y`. An estimate is NaN if its window has too few distinct
        values of `x` for the degree.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import kernsmooth
    >>> mcycle = datasets.load("mcycle")
    >>> fit = kernsmooth.locpoly(mcycle.times, mcycle.accel, bandwidth=2)
    >>> fit.y[[0, 130, 400]].round(1).tolist()
    [-0.9, -101.3, 10.3]
    """
    match_option("kernel", kernel, ["normal"])
    drv = validate_integer("drv", drv, 0, _MAX_DEGREE)
    degree = validate_integer("degree", drv + 1 if degree is None else degree, drv, _MAX_DEGREE)
    x = read_sample("x", x)
    if validate_boolean("binned", binned):
        if y is None or range_x is None or (x < 0).any():
            raise InputError("binned=True requires non-negative counts x, sums y and range_x.")
        grid, counts, sums = build_grid(x, range_x, len(x)), x, read_sample("y", y, len(x))
    elif y is None:
        grid = build_grid(x, range_x, gridsize, _DENSITY_PADDING * np.ptp(x))
        counts = np.ones(grid.size)
        sums = count_by_bin(x, grid, truncate, omit_endpoint) / (len(x) * grid.step)
    else:
        grid, y = build_grid(x, range_x, gridsize), read_sample("y", y, len(x))
        counts, sums = bin_linearly(x, y, grid, validate_boolean("truncate", truncate))
    bandwidths = _read_bandwidths(bandwidth, grid, bwdisc)
    estimates = smooth_with_bandwidths(counts, sums, grid, bandwidths, degree, drv)
    return SimpleNamespace(x=grid.points, y=estimates)


def _read_bandwidths(bandwidth: Any, grid: Grid, bwdisc: int) -> Floats:
    if bandwidth is None:
        raise InputError("bandwidth is required. dpill selects one for a local linear fit.")
    bandwidths = validate_positive_floats("bandwidth", bandwidth)
    if len(bandwidths) == 1:
        return bandwidths
    if len(bandwidths) != grid.size:
        raise InputError(f"bandwidth has {len(bandwidths)} values, but needs 1 or {grid.size}.")
    return round_bandwidths(bandwidths, validate_integer("bwdisc", bwdisc, 1, 10**6))


@reject_unknown_arguments
def dpill(
    x: Any,
    y: Any,
    blockmax: int = 5,
    divisor: float = 20,
    trim: float = 0.01,
    proptrun: float = 0.05,
    gridsize: int = 401,
    range_x: Any = None,
    truncate: bool = True,
) -> float:
    """Compute the direct plug-in bandwidth for `locpoly` with ``degree=1``.

    Parameters
    ----------
    x, y : array-like of shape (n,)
        The predictor and the response.
    blockmax : int, default=5
        The most blocks of the piecewise quartic pilot fit.
    divisor : float, default=20
        The fewest rows in such a block.
    trim : float, default=0.01
        The proportion of the rows that is dropped at each end of `x`.
    proptrun : float, default=0.05
        The proportion of the grid at each end that the estimate of the curvature excludes.
    gridsize : int, default=401
        The number of grid points.
    range_x : array-like of shape (2,), optional
        The ends of the grid. The default is the range of the trimmed `x`.
    truncate : bool, default=True
        Whether rows outside `range_x` are dropped, or moved to the nearer end.

    Returns
    -------
    float
        The bandwidth for `locpoly`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import kernsmooth
    >>> mcycle = datasets.load("mcycle")
    >>> round(kernsmooth.dpill(mcycle.times, mcycle.accel), 4)
    1.4453
    """
    x = read_sample("x", x)
    y = read_sample("y", y, len(x))
    trimmed_count = int(validate_float("trim", trim, minimum=0, maximum=0.49) * len(x))
    order = np.argsort(x)
    if not np.diff(x[order]).all():  # the slower stable sort matters only for ties
        order = np.argsort(x, kind="stable")
    rows = order[trimmed_count : len(x) - trimmed_count]
    x, y = x[rows], y[rows]
    block_count = min(
        len(x) / validate_float("divisor", divisor, exclusive_minimum=0),
        validate_integer("blockmax", blockmax),
    )
    return select_regression_bandwidth(
        x,
        y,
        build_grid(x, range_x, gridsize),
        validate_boolean("truncate", truncate),
        max(int(block_count), 1),
        validate_float("proptrun", proptrun, minimum=0, maximum=0.49),
    )
