"""The numbers that plots display: round breakpoints, box plot statistics and normal scores."""

import math

import numpy as np

from .._core.types import Floats


def compute_pretty_breaks(
    lower: float, upper: float, interval_count: int, min_interval_count: int
) -> Floats:
    """Cover [`lower`, `upper`] with about `interval_count` equal steps, as R's `pretty` does.

    The step is 1, 2 or 5 times a power of ten, and every break is a multiple of it.
    """
    target_step = (upper - lower) / interval_count
    if is_degenerate := upper - lower <= 1e-14 * max(abs(lower), abs(upper)):
        magnitude = abs(upper) or 1.0
        magnitude = 9 + magnitude / 10 if magnitude > 10 else magnitude
        target_step = 0.75 * magnitude / max(min_interval_count, 1)
    step = power = 10.0 ** math.floor(math.log10(target_step))
    for multiple, bias in ((2, 1.5), (5, 2.75), (10, 1.5)):
        if multiple * power - target_step < bias * (target_step - step):
            step = multiple * power
    first, last = math.floor(lower / step + 1e-10), math.ceil(upper / step - 1e-10)
    padding = max(min_interval_count - (last - first), 0)
    lower_padding = (padding + (first >= 0 or (is_degenerate and lower == 0))) // 2
    return np.arange(first - lower_padding, last + padding - lower_padding + 1, dtype=float) * step


def compute_box_statistics(values: Floats, whisker_factor: float) -> tuple[Floats, Floats]:
    """Return the five statistics of a box plot, and the outliers.

    The statistics are the lower whisker end, Tukey's lower hinge, the median, the upper hinge and
    the upper whisker end. A `whisker_factor` of 0 extends the whiskers to the extremes.
    """
    if not (count := len(values)):
        return np.full(5, np.nan), values
    hinge_rank, sorted_values = (count + 3) // 2 / 2 - 1, np.sort(values)
    ranks = np.array([hinge_rank, (count - 1) / 2, count - 1 - hinge_rank])
    lower_hinge, median, upper_hinge = (
        sorted_values[ranks.astype(int)] + sorted_values[np.ceil(ranks).astype(int)]
    ) / 2
    max_length = whisker_factor * (upper_hinge - lower_hinge) if whisker_factor else np.inf
    is_outlier = (values < lower_hinge - max_length) | (values > upper_hinge + max_length)
    inliers = values[~is_outlier]
    statistics = np.array([inliers.min(), lower_hinge, median, upper_hinge, inliers.max()])
    return statistics, values[is_outlier]


def compute_normal_scores(values: Floats) -> Floats:
    """Return the standard normal quantile for the rank of each value, or NaN if it is missing."""
    from scipy.special import ndtri

    indices, scores = np.flatnonzero(~np.isnan(values)), np.full(len(values), np.nan)
    offset = 3 / 8 if len(indices) <= 10 else 1 / 2
    probabilities = (np.arange(1, len(indices) + 1) - offset) / (len(indices) + 1 - 2 * offset)
    scores[indices[np.argsort(values[indices], kind="stable")]] = ndtri(probabilities)
    return scores
