"""The encoded data and the settings from which a deviance tree is grown."""

from dataclasses import dataclass

import numpy as np

from ..._core.types import Array, Bools, Floats, Ints

# A split stores the levels of each side as the bits of one integer, and labels each by a character.
MAX_LEVELS = 32
# Node k has the children 2k and 2k + 1, and R stores these numbers in 32 bits.
MAX_DEPTH = 30


@dataclass(frozen=True)
class GrowthSettings:
    """The split criterion and the stopping rules.

    Attributes
    ----------
    min_child_size : int
        The minimum number of rows on each side of a cut, or weight on each side of a factor split.
    min_split_weight : int
        The minimum weight of a node that is split.
    min_gain_fraction : float
        The fraction of the root's deviance that a split must remove. Gini splits have no minimum.
    is_gini : bool
        Whether splits minimize the Gini index instead of the deviance.
    as_in_r : bool
        Whether to reproduce the defects of R's package tree.
    """

    min_child_size: int = 5
    min_split_weight: int = 10
    min_gain_fraction: float = 0.01
    is_gini: bool = False
    as_in_r: bool = False


@dataclass(frozen=True)
class TreeData:
    """Encoded rows.

    Attributes
    ----------
    x : ndarray of shape (feature_count, row_count)
        Numbers or zero-based level codes, with NaN for a missing value.
    y : ndarray
        Numbers or zero-based class codes, without missing values.
    weights : ndarray
        The weight of each row.
    class_count : int
        The number of classes, or 0 for regression.
    level_counts : ndarray of int
        The number of levels of each feature, or 0 if it is numeric.
    is_ordered : ndarray of bool
        Whether each feature is an ordered factor.
    is_ordered_in_r : ndarray of bool
        Whether R's package tree searches each feature as an ordered factor.
    """

    x: Floats
    y: Floats
    weights: Floats
    class_count: int
    level_counts: Ints
    is_ordered: Bools
    is_ordered_in_r: Bools

    def sort_rows(self) -> Array:
        """Return the row indices sorted by each numeric feature, NaN last, and then unsorted."""
        features = np.flatnonzero(self.level_counts == 0)
        order = np.empty((len(features) + 1, len(self.y)), np.uint32)
        for index, feature in enumerate(features):
            order[index] = np.argsort(self.x[feature])
        order[-1] = np.arange(len(self.y))
        return order


def filter_sorted_rows(order: Array, row_mask: Bools) -> Array:
    """Restrict the result of `TreeData.sort_rows` to the rows in `row_mask`."""
    return order[row_mask.take(order)].reshape(len(order), -1)
