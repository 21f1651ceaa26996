"""Depth-first growth of a deviance tree."""

from collections.abc import Callable

import numpy as np

from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.progress import track_progress
from ..._core.types import Array, Floats, Ints
from .fitted_tree import DEVIANCE_NODE_DTYPE, DevianceTree
from .node_rows import partition_node, summarize_node
from .split_search import Split, SplitSearch
from .training_data import MAX_DEPTH, GrowthSettings, TreeData, filter_sorted_rows

CUT_DEFECT = (
    "R predicts with cut points that are rounded to 6 digits, even if they then send training "
    "rows to the other side."
)
_CUT_DIGITS = range(6, 18)
# A node is a leaf if a split would have to leave less than this fraction of the root's deviance.
_MIN_IMPURITY_FRACTION = 1e-6


def grow_tree(
    data: TreeData, settings: GrowthSettings, order: Array | None = None
) -> tuple[DevianceTree, Ints]:
    """Grow a tree, and return it with the index of each row's node.

    `order`, which is overwritten, has the training rows in the form of `TreeData.sort_rows`. The
    default is all rows. The node of any other row is undefined.
    """
    order = data.sort_rows() if order is None else order
    rows = order[-1].copy()
    has_weight = data.weights[rows] > 0
    if not has_weight.any():
        raise InputError("All training rows have a weight of 0 or a missing response.")
    drops_rows = not (settings.as_in_r or has_weight.all())
    grower = _Grower(data, settings, rows)
    with track_progress("Growing the tree") as report_progress:
        tree = grower.grow_nodes(
            filter_sorted_rows(order, data.weights > 0) if drops_rows else order, report_progress
        )
    if drops_rows:
        grower.row_nodes[rows[~has_weight]] = tree.find_nodes(data.x[:, rows[~has_weight]])
    return tree, grower.row_nodes


def format_cut(threshold: float) -> str:
    """Format `threshold` exactly, with 6 significant digits or as many more as it needs."""
    texts = (f"{threshold:.{digits}g}" for digits in _CUT_DIGITS)
    return next(text for text in texts if float(text) == threshold)


def round_cut(lower: float, upper: float, as_in_r: bool) -> float:
    """Round the midpoint of two values to 6 digits, or to the fewest more that separate them."""
    midpoint = 0.5 * lower + 0.5 * upper
    for digits in _CUT_DIGITS:
        threshold = float(f"{midpoint:.{digits}g}")
        if as_in_r or lower < threshold <= upper:
            return threshold
        if digits == _CUT_DIGITS[0]:
            report_deviation(CUT_DEFECT, as_in_r=True)
    return upper


class _Grower:
    """The state of one tree's growth on the training `rows`."""

    def __init__(self, data: TreeData, settings: GrowthSettings, rows: Array) -> None:
        self._data, self._settings = data, settings
        self._search = SplitSearch(data, settings, rows)
        self._tie_classes = data.y[rows if settings.as_in_r else rows[data.weights[rows] > 0]]
        self._class_statistics = np.empty((2, data.class_count))
        self._directions = np.empty(len(data.y), np.uint8)
        self.row_nodes = np.zeros(len(data.y), np.int64)

    def grow_nodes(self, order: Array, report_progress: Callable[[float], None]) -> DevianceTree:
        data, search = self._data, self._search
        nodes: list[tuple[float, ...]] = []
        probabilities: list[list[float]] = []
        pending, start, root_deviance = [(1, -1, 0, order.shape[1])], 0, 0.0

        def check_interrupt() -> None:
            report_progress(start / order.shape[1])

        while pending:
            number, parent, start, stop = pending.pop()
            check_interrupt()
            index = len(nodes)
            weight, value, deviance = summarize_node(
                data.y,
                data.weights,
                order[-1, start:stop],
                index,
                self.row_nodes,
                search.row_deviances,
                self._class_statistics,
            )
            root_deviance = root_deviance if index else deviance
            sum_magnitude = deviance + weight * (1 if data.class_count else value * value)
            proportions: list[float] = []
            if data.class_count:
                value, proportions = self._summarize_classes(weight, parent)
            probabilities.append(proportions)
            limit = self._compute_impurity_limit(weight, deviance, proportions, root_deviance)
            split = None
            if limit is not None:
                split = search.find_split(order, start, stop, limit, sum_magnitude, check_interrupt)
            if split is None:
                nodes.append((number, -1, 0, 0, 0.0, weight, deviance, value))
                continue
            if number >> MAX_DEPTH:
                raise InputError(
                    f"The tree exceeds the maximum depth of {MAX_DEPTH}. "
                    "Increase mindev, mincut or minsize."
                )
            rule, left_count, right_count = self._apply_split(split, order, start, stop)
            nodes.append((number, split.feature, *rule, weight, deviance, value))
            middle = start + left_count
            pending.append((2 * number + 1, index, middle, middle + right_count))
            pending.append((2 * number, index, start, middle))
        matrix: Floats = np.array(probabilities, np.float64).reshape(len(nodes), data.class_count)
        return DevianceTree(np.array(nodes, DEVIANCE_NODE_DTYPE), matrix, data.level_counts)

    def _summarize_classes(self, weight: float, parent: int) -> tuple[int, list[float]]:
        """Return the majority class and the class proportions of the node just summarized."""
        class_weights = self._class_statistics[0].tolist()
        largest = max(class_weights)
        label = class_weights.index(largest)
        # In a tie, R prefers the class of the training row whose index is the parent's index.
        if 0 <= parent < len(self._tie_classes):
            preferred = int(self._tie_classes[parent])
            label = preferred if class_weights[preferred] == largest else label
        if not weight:
            return label, [1 / len(class_weights)] * len(class_weights)
        return label, [class_weight / weight for class_weight in class_weights]

    def _compute_impurity_limit(
        self, weight: float, deviance: float, proportions: list[float], root_deviance: float
    ) -> float | None:
        """Return the impurity that a split must stay below, or None if the node is a leaf."""
        settings = self._settings
        if weight < settings.min_split_weight:
            return None
        limit = deviance - settings.min_gain_fraction * root_deviance
        if settings.is_gini:
            purity = 0.0
            for proportion in proportions:  # `sum` rounds differently from Python 3.12
                purity += proportion * proportion
            limit = 2 * weight * (1 - purity)
        return None if limit <= _MIN_IMPURITY_FRACTION * root_deviance else limit

    def _apply_split(
        self, split: Split, order: Array, start: int, stop: int
    ) -> tuple[tuple[int, int, float], int, int]:
        """Partition a node's rows, and return its level sets and threshold, and the child sizes."""
        feature, lower, upper = split
        as_in_r = self._settings.as_in_r
        if self._data.level_counts[feature]:
            rule = (int(lower), int(upper), 0.0)
        else:
            rule = (0, 0, round_cut(lower, upper, as_in_r))
        cut = 0.5 * lower + 0.5 * upper if as_in_r else lower
        column, buffer = self._data.x[feature], self._search.row_buffer
        left_count, right_count = partition_node(
            column, cut, rule[0], order, start, stop, self._directions, buffer
        )
        return rule, left_count, right_count
