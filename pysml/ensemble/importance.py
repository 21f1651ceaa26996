"""Permutation importance (Breiman 2001), from the out-of-bag rows of each tree.

A tree's permutations take a known number of random draws. They are reserved, so that other threads
can permute while the next tree grows.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry
from .._core.random.mersenne_twister import skip_draws
from .._core.random.random_state import RRandomState
from .._core.types import Array, Floats, Ints
from ..tree.packed_tree import PackedTree, allocate_packed_tree, descend_packed_tree, pack_tree
from .growth import Tree
from .parameters import ForestParameters
from .random_choice import draw_to_end
from .results import PermutationImportance


class PermutationTask(NamedTuple):
    """One tree with the features that it uses, its out-of-bag rows and their leaves."""

    tree: Tree
    features: Ints
    x: Floats
    rows: Ints
    leaves: Ints
    rng_state: Array


class ImportanceTracker:
    """The increases in error, summed over the trees."""

    def __init__(
        self, y: Array, class_count: int, level_counts: Ints, parameters: ForestParameters
    ) -> None:
        self._y, self._class_count = y.astype(np.float64), class_count
        self._level_counts, self._parameters = level_counts, parameters
        self._permutation_count = 1 if class_count else parameters.permutation_count
        self._sums, self._squares = np.zeros((2, len(level_counts), class_count + 1))
        local_count = len(y) if parameters.computes_local_importance else 0
        self._local_sums = np.zeros((len(level_counts), local_count))

    def reserve_task(
        self, tree: Tree, x: Floats, leaves: Ints, rng: RRandomState
    ) -> PermutationTask:
        """Return the task for a tree, and advance `rng` past the draws of that task."""
        rows = (leaves >= 0).nonzero()[0]
        features = np.bincount(tree.nodes["feature"] + 1)[1:].nonzero()[0]
        nodes = tree.nodes.view(np.uint8).copy().view(tree.nodes.dtype)  # faster than by field
        own_tree = Tree(nodes, tree.category_directions.copy())
        task = PermutationTask(own_tree, features, x, rows, leaves[rows], rng.state.copy())
        skip_draws(rng.state, len(rows) * len(features) * self._permutation_count)
        return task

    def run_task(self, task: PermutationTask) -> tuple[Floats, Ints, Floats]:
        """Return the tree's increases in error, its rows, and the increase for each row."""
        y, row_count = self._y[task.rows], len(task.rows)
        totals = np.zeros((len(task.x), max(self._class_count, 1)))
        local = np.zeros((len(task.x), row_count if self._local_sums.size else 0))
        packed = allocate_packed_tree(len(task.tree.nodes), self._level_counts)
        pack_tree(*task.tree, self._level_counts, *packed[:2])
        _permute_features(
            task._replace(x=task.x.take(task.rows, axis=1)),
            packed,
            y,
            self._class_count > 0,
            self._permutation_count,
            self._parameters.counts_changes_between_wrong_classes,
            np.empty(len(task.tree.nodes) + 2, np.int64),
            np.empty(row_count, np.int64),
            np.empty(row_count),
            totals,
            local,
        )
        sizes: int | Ints = row_count
        if self._class_count:
            totals = np.column_stack([totals, totals.sum(axis=1)])
            sizes = np.append(np.bincount(y.astype(np.int64), minlength=self._class_count), sizes)
        return totals / np.maximum(sizes, 1), task.rows, local

    def add_result(self, increases: Floats, rows: Ints, local: Floats) -> None:
        self._sums += increases
        self._squares += increases * increases
        if local.size:
            self._local_sums[:, rows] += local

    def build_importance(self, out_of_bag_counts: Ints) -> PermutationImportance:
        """Return the importance, with local values for the first `len(out_of_bag_counts)` rows."""
        tree_count, local = self._parameters.tree_count, None
        means = self._sums / tree_count
        variances = np.maximum(self._squares / tree_count - means * means, 0.0)
        if self._local_sums.size:
            with np.errstate(invalid="ignore"):
                local = self._local_sums[:, : len(out_of_bag_counts)] / out_of_bag_counts
        return PermutationImportance(means, np.sqrt(variances / tree_count), local)


@jit_entry
def _permute_features(
    task: PermutationTask,
    packed: PackedTree,
    y: Floats,
    is_classifier: bool,
    permutation_count: int,
    counts_changes_between_wrong_classes: bool,
    entry_nodes: Ints,
    new_leaves: Ints,
    saved_column: Floats,
    totals: Floats,
    local: Floats,
) -> None:
    """Add the increases in loss to `totals`, by feature and class, and to `local`.

    `task.x` has the out-of-bag rows only. A permutation can only change a row's path from its
    first split on the feature, so the row descends from that entry node, if it has one.
    """
    nodes = task.tree.nodes
    for feature in task.features:
        entry_nodes[0] = -1
        for k in range(len(nodes)):
            is_entry = (entry_nodes[k] < 0) & (nodes[k].feature == feature)
            # A leaf writes to two spare entries, which avoids an unpredictable branch.
            child = np.uint64(nodes[k].first_child + len(nodes) * (nodes[k].feature < 0))
            entry_node = entry_nodes[k] + (k + 1) * is_entry
            entry_nodes[child] = entry_nodes[child + np.uint64(1)] = entry_node
        column = task.x[feature]
        for i in range(len(y)):
            saved_column[i] = column[i]
        for _ in range(permutation_count):
            for i in range(len(y)):
                draw_to_end(column, len(y) - i, task.rng_state)
                new_leaves[i] = entry_nodes[task.leaves[i]]
            descend_packed_tree(
                packed.splits, packed.right_levels, packed.cursors, task.x, new_leaves
            )
            for i in range(len(y)):
                leaf = task.leaves[i]
                old = nodes[leaf].value - y[i]
                new = nodes[leaf if new_leaves[i] < 0 else new_leaves[i]].value - y[i]
                if is_classifier:
                    increase = 1.0 * (new != 0) - (old != 0)
                    totals[feature, int(y[i])] += increase
                    if counts_changes_between_wrong_classes and new != old and new != 0:
                        increase = 1.0
                else:
                    increase = (new * new - old * old) / permutation_count
                    totals[feature, 0] += increase
                if local.size:
                    local[feature, i] += increase
        for i in range(len(y)):
            column[i] = saved_column[i]
