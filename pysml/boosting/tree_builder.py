"""Single least-squares trees for regression and classification."""

from dataclasses import replace

import numpy as np

from .._core import extended_sum
from .._core.progress import track_progress
from .._core.types import Floats, Ints
from ..tree.nodes import NODE_DTYPE
from ..tree.tree_ensemble import TreeEnsemble
from .binning import bin_features
from .grower import allocate_workspace, grow_tree, propagate_node_values


class TreeBuilder:
    """Grows trees on all rows of `x`, which it sorts only once."""

    def __init__(
        self, x: Floats, level_counts: Ints, max_splits: int | None, min_leaf_size: int
    ) -> None:
        n, self.level_counts = x.shape[1], level_counts
        self.features = bin_features(x, level_counts, n)
        self.workspace = allocate_workspace(
            self.features, np.ones(n), np.zeros_like(level_counts), max_splits, min_leaf_size
        )
        split_count = int(self.workspace.state[0]["max_splits"])
        self.rows = np.arange(n, dtype=np.int32)
        self.nodes = np.empty(3 * split_count + 1, NODE_DTYPE)
        self.category_directions = np.empty(split_count * level_counts.max(), np.uint8)

    def fit_regression_tree(self, z: Floats, weights: Floats | None = None) -> TreeEnsemble:
        """Fit a tree to `z`. Like gbm's first tree, it is grown on `z` minus its mean."""
        workspace, directions = self.workspace, self.category_directions
        if weights is not None:
            workspace.weights[:] = weights * len(z) / extended_sum.compute_column_sums(weights)
        mean = (workspace.weights * z).cumsum()[-1] / workspace.weights.cumsum()[-1]
        state, z = workspace.state[0], z - mean
        state["direction_count"] = 0
        arguments = self.features, workspace, z, self.rows, self.nodes, directions
        with track_progress("Growing") as report_progress:
            while not (node_count := grow_tree(*arguments)):
                report_progress(state["leaf_count"] / len(workspace.leaves))
        nodes = self.nodes[:node_count].copy()
        propagate_node_values(nodes, state["min_leaf_size"])
        nodes["value"] += mean
        directions = directions[: state["direction_count"]].copy()
        return TreeEnsemble(self.level_counts, 1, nodes, np.array([0, node_count]), directions)

    def fit_class_trees(
        self, codes: Ints, class_count: int, weights: Floats | None = None
    ) -> TreeEnsemble:
        """Fit a tree to the indicator of each class.

        With two classes only the second has a tree, which equals the tree of the Gini criterion.
        """
        trees = [
            self.fit_regression_tree((codes == code) * 1.0, weights)
            for code in range(class_count == 2, class_count)
        ]
        return replace(TreeEnsemble.from_ensembles(trees), output_count=len(trees))


def predict_class_codes(trees: TreeEnsemble, x: Floats) -> Ints:
    """Return the most probable class of each row, from the result of `fit_class_trees`."""
    fractions = trees.predict(x)
    if len(fractions) == 1:
        return (fractions[0] > 0.5).astype(np.int64)
    return fractions.argmax(axis=0)
