"""Univariate density estimation: Gaussian kernel estimates and histograms, equal to R's."""

import math

import numpy as np

from .._core.types import Floats, Ints

_GRID_SIZE = 512


def compute_silverman_bandwidth(values: Floats) -> float:
    """Compute the bandwidth by Silverman's rule of thumb, 0.9 min(sd, IQR / 1.34) n^(-1/5).

    If that minimum is 0, the scale is the first nonzero value of sd, `abs(values[0])` and 1.
    """
    standard_deviation, quartiles = values.std(ddof=1), np.quantile(values, [0.25, 0.75])
    robust_scale = min(standard_deviation, np.ptp(quartiles) / 1.34)
    scale = robust_scale or standard_deviation or abs(values[0]) or 1
    return float(0.9 * scale * len(values) ** -0.2)


def estimate_density(
    values: Floats,
    bandwidth: float,
    limits: tuple[float, float] | None = None,
    weights: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Compute a Gaussian kernel density estimate from linearly binned data.

    Parameters
    ----------
    values : ndarray of shape (n,)
        The finite observations.
    bandwidth : float
        The standard deviation of the kernel.
    limits : tuple of float, optional
        The ends of `points`, which must include `values`. By default they are three bandwidths
        beyond the range of `values`.
    weights : ndarray of shape (n,), optional
        The relative weight of each observation.

    Returns
    -------
    points : ndarray of shape (512,)
        Equally spaced points between `limits`.
    densities : ndarray of shape (512,)
        The estimate at `points`.
    """
    lower, upper = limits or (values.min() - 3 * bandwidth, values.max() + 3 * bandwidth)
    weights = np.ones(len(values)) if weights is None else weights
    grid, step = np.linspace(lower - 4 * bandwidth, upper + 4 * bandwidth, _GRID_SIZE, retstep=True)
    lower_indices, fractions = np.divmod((values - grid[0]) / step, 1)
    grid_indices = np.concatenate([lower_indices, lower_indices + 1]).astype(int)
    shares = np.concatenate([weights * (1 - fractions), weights * fractions])
    masses = np.bincount(grid_indices, shares, _GRID_SIZE + 1)[:_GRID_SIZE]
    distances = (grid[:, None] - grid) / bandwidth
    kernel = np.exp(-0.5 * distances**2) / (bandwidth * np.sqrt(2 * np.pi))
    points = np.linspace(lower, upper, _GRID_SIZE)
    return points, np.interp(points, grid, kernel @ masses / weights.sum())


def compute_bin_count(values: Floats, rule: str) -> int:
    """Compute the number of histogram bins by `rule`: "sturges", "scott" or Freedman-Diaconis."""
    if rule == "sturges":
        return math.ceil(math.log2(len(values)) + 1)
    if not np.ptp(values):
        return 1
    scale = 0.0
    if rule != "scott":
        rounded_values = np.array([float(f"{value:.5g}") for value in values])
        # If the quartiles coincide, use the first more extreme pair of quantiles that differ.
        for tail in 0.5 ** np.arange(2, 10):
            scale = scale or np.ptp(np.quantile(rounded_values, [tail, 1 - tail])) / (1 - 2 * tail)
    bin_width = (scale or 3.5 * values.std(ddof=1)) * len(values) ** (-1 / 3)
    return max(math.ceil(np.ptp(values) / bin_width), 1)


def assign_bins(
    values: Floats, edges: Floats, is_right_closed: bool, includes_ends: bool, tolerance: float
) -> Ints:
    """Return the index of the histogram bin of each value.

    Parameters
    ----------
    values : ndarray of shape (n,)
        The finite observations.
    edges : ndarray of shape (bin_count + 1,)
        The increasing bin edges.
    is_right_closed : bool
        Whether a bin contains its right edge instead of its left edge.
    includes_ends : bool
        Whether both outermost edges belong to a bin.
    tolerance : float
        The distance, relative to the bin width, within which a value counts as equal to an edge.

    Returns
    -------
    ndarray of shape (n,)
        The indices, with -1 below the first bin and `bin_count` above the last.
    """
    widths = np.diff(edges)
    if len(edges) > 5:
        scale = np.median(widths)
    else:
        scale = widths.min() if len(edges) > 3 else np.ptp(values)
    offsets = np.full(len(edges), tolerance * scale)
    offsets *= 1 if is_right_closed else -1
    offsets[0 if is_right_closed else -1] *= -1 if includes_ends else 1
    indices = np.searchsorted(edges + offsets, values, "left" if is_right_closed else "right") - 1
    if includes_ends:
        indices[values == edges[0]], indices[values == edges[-1]] = 0, len(widths) - 1
    return indices
