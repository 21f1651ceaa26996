"""Allocation of the arrays for the growth of trees, and the loop around the compiled grower."""

from typing import NamedTuple

import numpy as np

from ..._core.progress import track_progress
from ..._core.types import Array, Floats, Ints
from .gain_bounds import ROW_COUNTS, RUNNING_SUM_ROW_COUNT
from .grower import FINISHED, grow_nodes
from .impurity import CLASS_SUM_ROW_COUNT
from .levels import LEVEL_SUM
from .records import (
    CURSOR_DTYPE,
    GROWING_NODE_DTYPE,
    ROW_DTYPE,
    SPLIT_DTYPE,
    Criterion,
    GrowingTree,
    Limits,
    Scratch,
)
from .surrogates import LEVEL_COLUMN_COUNT
from .training_data import CartData

NO_FOLD = -1
_OPERATIONS_PER_INTERRUPT_CHECK = 2e7
_INITIAL_SPLIT_NODE_COUNT = 256


class GrownTree(NamedTuple):
    """A tree in order of creation, as views that the builder's next tree overwrites.

    `nodes` includes the pruned nodes. `row_nodes` has the retained node of every row.
    """

    nodes: Array
    details: Floats
    splits: Array
    level_directions: Array
    row_nodes: Array
    max_improvement: float


class TreeBuilder:
    """Grows trees on subsets of the rows of `data`, one at a time, in the same arrays.

    `orders` has the row orders of all rows, and `folds` the fold of each row.
    """

    def __init__(self, data: CartData, orders: Array, folds: Ints) -> None:
        self._data, self._orders, self._folds = data, orders, folds
        self._scratch, self._capacity = _allocate_scratch(data), 0
        self._row_budget = int(_OPERATIONS_PER_INTERRUPT_CHECK / data.operations_per_row) + 1
        self._tree = GrowingTree(
            np.zeros(1, CURSOR_DTYPE),
            np.empty(0, GROWING_NODE_DTYPE),
            np.empty((0, data.detail_count)),
            np.empty(0, SPLIT_DTYPE),
            np.empty(0, np.int8),
            np.empty((len(orders), data.row_count + 1), ROW_DTYPE),
            np.empty(data.row_count, ROW_DTYPE),
            np.empty(data.row_count, ROW_DTYPE),
        )

    def grow_tree(
        self, criterion: Criterion, limits: Limits, fold: int, max_improvement: float
    ) -> GrownTree:
        """Grow a tree on the rows outside `fold`, and route the rows of `fold` through it.

        `max_improvement` sets the scale of rounding errors.
        """
        data, cursor = self._data, self._tree.cursor[0]
        self._tree.cursor[0] = (0, 0, 0, 0, 0, max_improvement)
        with track_progress("Growing a tree") as report_progress:
            while cursor["node"] != FINISHED:
                self._reserve_nodes(cursor["node_count"], limits)
                grow_nodes(
                    self._tree,
                    self._orders,
                    self._folds,
                    fold,
                    data.features,
                    criterion,
                    limits,
                    self._scratch,
                    2 * self._capacity + 1,
                    self._row_budget,
                )
                report_progress(cursor["finished_row_count"] / data.row_count)
        tree, node_count = self._tree, cursor["node_count"]
        return GrownTree(
            tree.nodes[:node_count],
            tree.details[:node_count],
            tree.splits,
            tree.level_directions,
            tree.row_nodes,
            float(cursor["max_improvement"]),
        )

    def _reserve_nodes(self, node_count: int, limits: Limits) -> None:
        """Enlarge the arrays, if they have no room for one more node with a split."""
        tree, splits_per_node = self._tree, limits.max_primary_count + limits.max_surrogate_count
        if self._capacity and node_count <= 2 * self._capacity:
            return
        self._capacity = capacity = 2 * self._capacity or _INITIAL_SPLIT_NODE_COUNT
        levels_per_node = splits_per_node * self._scratch.level_directions.shape[1]
        self._tree = tree._replace(
            nodes=_extend_array(tree.nodes, 2 * capacity + 1),
            details=_extend_array(tree.details, 2 * capacity + 1),
            splits=_extend_array(tree.splits, capacity * splits_per_node + 1),  # and a candidate
            level_directions=_extend_array(tree.level_directions, capacity * levels_per_node),
        )


def _allocate_scratch(data: CartData) -> Scratch:
    level_counts, class_count = data.features.level_counts, data.class_count
    max_level_count = level_counts.max()
    running_sums = np.empty((RUNNING_SUM_ROW_COUNT, data.row_count))
    running_sums[ROW_COUNTS] = np.arange(1, data.row_count + 1)
    return Scratch(
        np.empty(data.row_count + 1, ROW_DTYPE),
        np.empty(data.row_count, np.int8),
        np.empty((max_level_count, max(LEVEL_SUM + class_count, LEVEL_COLUMN_COUNT))),
        np.empty(max_level_count),
        np.empty(max_level_count, np.int64),
        np.empty((len(level_counts), max_level_count), np.int8),
        np.empty((CLASS_SUM_ROW_COUNT, class_count)),
        running_sums,
        np.empty(len(level_counts)),
    )


def _extend_array(array: Array, length: int) -> Array:
    extended = np.empty((length, *array.shape[1:]), array.dtype)
    if array.size:  # numpy copies bytes much faster than records
        extended.reshape(-1).view(np.uint8)[: array.nbytes] = array.reshape(-1).view(np.uint8)
    return extended
