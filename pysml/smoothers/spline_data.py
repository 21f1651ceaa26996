"""The data of a smoothing spline, aggregated over tied values of x."""

from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats


class UniqueValues:
    """The distinct values of a predictor.

    Attributes
    ----------
    x : ndarray
        The distinct values, in ascending order.
    value_indices : ndarray
        By input row, the index of its value in `x`.
    tol : float
        The resolution at which values are tied, by default 1e-6 of the interquartile range.
    """

    def __init__(self, x: Floats, tol: Any = None) -> None:
        order = np.argsort(x)
        sorted_x = x[order]
        quartiles = np.interp(np.array([0.25, 0.75]) * (len(x) - 1), np.arange(len(x)), sorted_x)
        scale = quartiles[1] - quartiles[0] or sorted_x[-1] - sorted_x[0] or 1.0
        self.tol = (
            1e-6 * scale
            if tol is None
            else input_validation.validate_float("tol", tol, exclusive_minimum=0)
        )
        rounded = np.rint((sorted_x - x.mean()) / self.tol)
        is_first = np.append(True, rounded[1:] > rounded[:-1])
        self.x, self.value_indices = sorted_x[is_first], np.empty(len(x), np.int64)
        self.value_indices[order] = np.cumsum(is_first) - 1


class SplineData:
    """The weights and responses of the rows, and their aggregates for each distinct x.

    Attributes
    ----------
    x, value_indices, tol
        As in `UniqueValues`.
    y, weights : ndarray
        By distinct x, the weighted mean response and the total weight.
    row_y, row_weights : ndarray
        By row, the response and the weight. The positive weights are scaled to a mean of 1.
    within_sum_of_squares : float
        The weighted sum of squares of `row_y` around `y`.
    """

    def __init__(self, unique: UniqueValues, y: Floats, weights: Floats) -> None:
        self.x, self.value_indices, self.tol = unique.x, unique.value_indices, unique.tol
        self.row_y, self.row_weights = y, weights * (np.count_nonzero(weights) / weights.sum())
        self.weights = np.bincount(self.value_indices, self.row_weights)
        if len(self.x) < 4:
            raise InputError(
                f"A smoothing spline needs at least four distinct x, not {len(self.x)} "
                f"(n_samples = {len(y)})."
            )
        if np.count_nonzero(self.weights) < 2:
            raise InputError(
                "A smoothing spline needs at least two distinct x with a positive weight."
            )
        weighted_sums = np.bincount(self.value_indices, self.row_weights * y)
        self.y = weighted_sums / np.where(self.weights > 0, self.weights, 1)
        self.within_sum_of_squares = float(self.row_weights @ (y - self.y[self.value_indices]) ** 2)
