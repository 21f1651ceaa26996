"""The selection of the best split of a node among all features."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._core.deviations import report_deviation
from ..._core.types import Array, Floats, Ints
from .factor_splits import search_level_sets
from .impurity import ENTROPY, GINI, SQUARED_ERROR, fill_xlogx_table
from .numeric_splits import BEST, LOWER, RUNNER_UP, UPPER, search_cuts
from .training_data import MAX_LEVELS, GrowthSettings, TreeData

WEIGHTS_DEFECT = (
    "With unequal weights, R scores a cut with the weights of other rows, and a zero weight can "
    "make a deviance NaN."
)
GINI_DEFECT = "R computes a wrong Gini index for the first cut of each numeric predictor."
CANCELLATION_DEFECT = (
    "R does not center the response, so rounding selects the splits if its mean is far larger "
    "than its spread."
)
ORDERED_DEFECT = (
    "R searches a factor as ordered if the preceding variable of the formula is ordered, "
    "whatever its own type."
)

# From this ratio of the mean to the standard deviation, sums of squares keep under six digits.
_MAX_UNCENTERED_RATIO = 1e5
# Relative to the root: impurities that differ by less are tied, unless R's rounding decides.
_TIE_TOLERANCE = 1e-11
# Relative to a node's sums: an upper bound on the effect of the order of summation.
_ROUNDING_MARGIN = 1e-10
_OPERATIONS_PER_INTERRUPT_CHECK = 10**8


class Split(NamedTuple):
    """A split. `lower` and `upper` are the values around a cut, or the level sets of a factor."""

    feature: int
    lower: float
    upper: float


class SplitSearch:
    """The workspace for splitting the nodes of one tree, whose training rows are `rows`."""

    def __init__(self, data: TreeData, settings: GrowthSettings, rows: Array) -> None:
        self._data, self._settings, self._y = data, settings, data.y
        self._numeric_features = np.flatnonzero(data.level_counts == 0)
        self._factors = np.flatnonzero(data.level_counts)
        self._all_numeric = np.arange(len(self._numeric_features))
        self._is_ordered = data.is_ordered_in_r if settings.as_in_r else data.is_ordered
        self._criterion = (
            GINI if settings.is_gini else ENTROPY if data.class_count else SQUARED_ERROR
        )
        weights = data.weights[rows]
        self._has_equal_weights = bool(weights.min() == weights.max())
        self._r_weights = weights if settings.as_in_r else weights[:0]
        self._tie_tolerance = 0.0
        if not settings.as_in_r:
            self._avoid_r_defects(data.y[rows], weights)
        has_counts = bool(data.class_count) and self._has_equal_weights and weights[0] == 1
        self._xlogx_table = np.empty(len(rows) + 1 if has_counts else 0)
        if has_counts:
            fill_xlogx_table(self._xlogx_table)
        column_count = 1 + max(data.class_count, 1)
        self._level_table = np.empty((MAX_LEVELS, column_count))
        self._keys, self._sides = np.empty(MAX_LEVELS), np.empty((2, column_count))
        self._class_weights = np.empty((2, data.class_count))
        self._buffers, self._results = np.empty((3, len(rows))), np.zeros((len(data.x), 4))
        self.row_buffer = np.empty(len(rows), np.uint32)
        self.row_deviances = np.empty(len(data.y))

    def _avoid_r_defects(self, y: Floats, weights: Floats) -> None:
        """Report the defects that R's search has on these data.

        Where R's impurities are wrong, there is no rounding to follow, so the first of tied splits
        is selected.
        """
        data, has_numeric = self._data, len(self._numeric_features) > 0
        if ((data.is_ordered != data.is_ordered_in_r) & (data.level_counts > 2)).any():
            report_deviation(ORDERED_DEFECT, as_in_r=True)
        center, scale, has_cancellation = 0.0, float(weights.sum()), False
        if not data.class_count:
            center = float(weights @ y) / scale
            variance = float(weights @ (y - center) ** 2) / scale
            has_cancellation = 0 < _MAX_UNCENTERED_RATIO * math.sqrt(variance) < abs(center)
            scale *= variance
        for defect, is_present in (
            (WEIGHTS_DEFECT, not self._has_equal_weights and (has_numeric or not weights.all())),
            (GINI_DEFECT, self._settings.is_gini and has_numeric),
            (CANCELLATION_DEFECT, has_cancellation),
        ):
            if is_present:
                report_deviation(defect, as_in_r=True)
                self._y, self._tie_tolerance = data.y - center, _TIE_TOLERANCE * scale

    def find_split(
        self,
        order: Array,
        start: int,
        stop: int,
        max_impurity: float,
        sum_magnitude: float,
        check_interrupt: Callable[[], None],
    ) -> Split | None:
        """Return the first split with the lowest impurity, if that is below `max_impurity`.

        `sum_magnitude` is the size of the sums in an impurity, which bounds its rounding error.
        """
        if len(self._factors):
            self._search_factors(order[-1, start:stop], check_interrupt)
        if len(self._numeric_features):
            uses_r_order = self._settings.as_in_r and not self._has_equal_weights
            # One call takes at most about a second, even if it sorts.
            step = _OPERATIONS_PER_INTERRUPT_CHECK // (20 * (stop - start)) + 1
            for first in range(0, len(self._all_numeric), step):
                selection = self._all_numeric[first : first + step]
                self._search_cuts(order, start, stop, selection, uses_r_order)
            if not (uses_r_order or self._tie_tolerance):
                self._resolve_ties(order, start, stop, max_impurity, sum_magnitude)
        best_feature, best = -1, math.inf
        max_impurity -= self._tie_tolerance
        for feature, score in enumerate(self._results[:, BEST].tolist()):
            # A NaN, which needs `as_in_r`, replaces the best split and is replaced by the next.
            if not (score >= max_impurity or score >= best - self._tie_tolerance):
                best_feature, best = feature, score
        if not best < max_impurity:
            return None
        result = self._results[best_feature].tolist()
        return Split(best_feature, result[LOWER], result[UPPER])

    def _resolve_ties(
        self, order: Array, start: int, stop: int, max_impurity: float, sum_magnitude: float
    ) -> None:
        """If rounding can change the selected split, search the contenders in R's row order."""
        scores = self._results[:, BEST].tolist()
        limit = min(*scores, max_impurity) + _ROUNDING_MARGIN * sum_magnitude
        contenders = [feature for feature, score in enumerate(scores) if score <= limit]
        if len(contenders) > 1 or (
            contenders and min(max_impurity, self._results[contenders[0], RUNNER_UP]) <= limit
        ):
            selection = np.flatnonzero(self._results[self._numeric_features, BEST] <= limit)
            self._search_cuts(order, start, stop, selection, True)

    def _search_cuts(
        self, order: Array, start: int, stop: int, selection: Ints, uses_r_order: bool
    ) -> None:
        search_cuts(
            self._data.x,
            self._y,
            self._data.weights,
            self.row_deviances,
            order,
            start,
            stop,
            self._numeric_features,
            selection,
            uses_r_order,
            self._criterion,
            self._settings.min_child_size,
            self._tie_tolerance,
            self._r_weights,
            self._xlogx_table,
            self._buffers,
            self.row_buffer,
            self._class_weights,
            self._results,
        )

    def _search_factors(self, rows: Array, check_interrupt: Callable[[], None]) -> None:
        candidate_cost = self._level_table.size * len(self._factors)
        first, step = 0, _OPERATIONS_PER_INTERRUPT_CHECK // candidate_cost + MAX_LEVELS
        while search_level_sets(
            self._data.x,
            self._y,
            self._data.weights,
            self.row_deviances,
            rows,
            self._factors,
            self._data.level_counts,
            self._is_ordered,
            self._criterion,
            self._settings.min_child_size,
            self._tie_tolerance,
            first,
            first + step,
            self._xlogx_table,
            self._level_table,
            self._keys,
            self._sides,
            self._results,
        ):
            first += step
            check_interrupt()
