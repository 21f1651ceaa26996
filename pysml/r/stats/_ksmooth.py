"""R's `ksmooth`."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core import input_validation
from .._common.arguments import reject_unknown_arguments
from .._common.scatter_data import find_x_time_scale, read_scatter_data, read_vector

_MAX_GRID_POINTS = 10**8


@reject_unknown_arguments
def ksmooth(
    x: Any,
    y: Any,
    kernel: str = "box",
    bandwidth: float = 0.5,
    range_x: Any = None,
    n_points: int | None = None,
    x_points: Any = None,
) -> SimpleNamespace:
    """Compute the Nadaraya-Watson estimate, a kernel-weighted mean of `y` near each point.

    Parameters
    ----------
    x : array-like of shape (n,)
        The predictor, without missing values.
    y : array-like of shape (n,)
        The response, without missing values.
    kernel : {"box", "normal"}, default="box"
        "box" weights all rows within `bandwidth / 2` equally. "normal" is a normal density,
        truncated at four standard deviations.
    bandwidth : float, default=0.5
        Twice the interquartile range of the kernel, in the units of `x`. A larger bandwidth gives
        a smoother estimate.
    range_x : array-like of shape (2,), optional
        The ends of the evaluation grid. By default the range of `x`.
    n_points : int, optional
        The number of equally spaced grid points. By default the length of `x`, but at least 100.
    x_points : float or array-like, optional
        The evaluation points. If specified, `range_x` and `n_points` are ignored.

    Returns
    -------
    SimpleNamespace
        `x` is the sorted evaluation points. `y` is the estimates, with NaN where no row lies within
        the support of the kernel.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> mcycle = datasets.load("mcycle")
    >>> estimate = stats.ksmooth(mcycle.times, mcycle.accel, bandwidth=2, x_points=[20, 30])
    >>> print(estimate.y.round(1))
    [-108.2   31.3]
    """
    from ...smoothers.kernel_smoother import compute_kernel_means

    (x_values, y_values), time_scale = read_scatter_data(x, y), find_x_time_scale(x, y)
    if x_points is None:
        limits = np.array([x_values.min(), x_values.max()])
        if range_x is not None:
            limits = read_vector("range_x", range_x, time_scale)
        point_count = max(100, len(x_values))
        if n_points is not None:
            point_count = input_validation.validate_integer(
                "n_points", n_points, 1, _MAX_GRID_POINTS
            )
        x_points = np.linspace(limits[0], limits[-1], point_count)
    queries, order = np.sort(read_vector("x_points", x_points, time_scale)), np.argsort(x_values)
    bandwidth = input_validation.validate_float("bandwidth", bandwidth, exclusive_minimum=0)
    is_normal = input_validation.match_option("kernel", kernel, ("box", "normal")) == "normal"
    means = compute_kernel_means(x_values[order], y_values[order], queries, bandwidth, is_normal)
    return SimpleNamespace(x=queries, y=means)
