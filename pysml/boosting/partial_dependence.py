"""Grids for partial dependence, and the interaction statistic that is based on it."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from .._core.errors import InputError
from .._core.types import Floats
from ..tree.tree_ensemble import TreeEnsemble

_MAX_GRID_POINTS = 10**7


def compute_deciles(column: Floats) -> Floats:
    """Return the minimum, deciles and maximum of the finite values in `column`."""
    return np.nanquantile(column[np.isfinite(column)], np.arange(11) / 10)


def build_grid(axes: Sequence[Floats]) -> Floats:
    """Return the Cartesian product of `axes` as one row per axis. The first varies fastest."""
    if math.prod(map(len, axes)) > _MAX_GRID_POINTS:
        raise InputError(
            f"The grid has over {_MAX_GRID_POINTS:,} points. Decrease continuous_resolution."
        )
    return np.array([axis.ravel() for axis in np.meshgrid(*axes[::-1], indexing="ij")][::-1])


def compute_h_statistic(ensemble: TreeEnsemble, x: Floats, features: Sequence[int]) -> Floats:
    """Return Friedman and Popescu's H for `features` over the rows of `x`, for each output.

    As in R, a value above 1 is replaced by NaN.
    """
    interaction = np.zeros((ensemble.output_count, x.shape[1]))
    for subset_size in range(1, len(features) + 1):
        for subset in combinations(features, subset_size):
            points, point_indices = np.unique(x[list(subset)], axis=1, return_inverse=True)
            f = ensemble.compute_partial_dependence(subset, points, 0.0)[:, point_indices.ravel()]
            f -= f.mean(axis=1, keepdims=True)
            interaction += (-1) ** (len(features) - subset_size) * f
    # The last `f` is the joint partial dependence on all of `features`.
    with np.errstate(invalid="ignore"):
        variance_fraction = np.mean(interaction**2, axis=1) / np.mean(f**2, axis=1)
    return np.sqrt(np.where(variance_fraction > 1, np.nan, variance_fraction))
