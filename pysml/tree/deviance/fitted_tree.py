"""A fitted deviance tree: its structure, its traversal and its subtrees."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..._core.types import Array, Bools, Floats, Ints
from ..nodes import NODE_DTYPE, build_record_dtype
from ..tree_ensemble import TreeEnsemble
from .training_data import MAX_LEVELS

# A leaf has `feature` -1. The root has `number` 1, and node k has the children 2k and 2k + 1. Bit k
# of `left_levels` or `right_levels` is set if level k goes to that side. A number goes left if it
# is below `threshold`. `value` is the mean or the class code.
# Models store this dtype, so a change to it needs a migration in `io._schemas.tree`.
DEVIANCE_NODE_DTYPE = build_record_dtype(
    "number feature left_levels right_levels", "threshold weight deviance value"
)
_STAY = 2  # the traversal's branch for missing values


@dataclass(frozen=True)
class DevianceTree:
    """The nodes of a tree in preorder. A row stays in a node that has no branch for its value.

    Attributes
    ----------
    nodes : ndarray of `DEVIANCE_NODE_DTYPE`
        The splits and statistics.
    probabilities : ndarray of shape (node_count, class_count)
        The class proportions. It has no columns for regression.
    level_counts : ndarray of int
        The number of levels of each feature, or 0 if it is numeric.
    """

    nodes: Array
    probabilities: Floats
    level_counts: Ints

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def class_count(self) -> int:
        return self.probabilities.shape[1]

    @property
    def node_predictions(self) -> Floats:
        """Each node's class probabilities, or its mean as one column."""
        return self.probabilities if self.class_count else self.nodes["value"][:, None]

    @cached_property
    def is_leaf(self) -> Bools:
        return self.nodes["feature"] < 0

    @cached_property
    def parents(self) -> Ints:
        """The index of each node's parent, or -1 for the root."""
        numbers = self.nodes["number"].tolist()
        index_by_number = {number: index for index, number in enumerate(numbers)}
        return np.array([index_by_number.get(number // 2, -1) for number in numbers], np.int64)

    @cached_property
    def children(self) -> Ints:
        """The indices of each node's left and right child, or -1 for a leaf."""
        children = np.full((len(self), 2), -1)
        children[self.parents[1:], self.nodes["number"][1:] % 2] = np.arange(1, len(self))
        return children

    @cached_property
    def _node_finder(self) -> TreeEnsemble:
        """This tree in the shared format, with the index of the node reached as its prediction."""
        split_indices = np.flatnonzero(~self.is_leaf)
        splits = self.nodes[split_indices]
        # The branch for missing values is a leaf that stands for the split node itself.
        sources = np.zeros(1 + 3 * len(splits), np.int64)
        sources[1:].reshape(-1, 3)[:] = np.column_stack(
            [self.children[split_indices], split_indices]
        )
        ranks = np.cumsum(~self.is_leaf)[sources] - 1
        nodes = np.zeros(len(sources), NODE_DTYPE)
        nodes["value"], nodes["first_child"] = sources, 1 + 3 * ranks
        nodes["feature"] = self.nodes["feature"][sources]
        nodes["feature"][3::3] = -1
        is_factor = self.nodes["left_levels"][sources] > 0
        nodes["threshold"] = np.where(
            is_factor, MAX_LEVELS * ranks, self.nodes["threshold"][sources]
        )
        bits = 1 << np.arange(MAX_LEVELS)
        directions = np.where(splits["right_levels"][:, None] & bits, 1, _STAY).astype(np.uint8)
        directions[splits["left_levels"][:, None] & bits > 0] = 0
        offsets = np.array([0, len(nodes)])
        return TreeEnsemble(self.level_counts, 1, nodes, offsets, directions.ravel())

    def find_nodes(self, x: Floats) -> Ints:
        """Return the index of the deepest node that each column of `x` reaches."""
        return self._node_finder.predict(x)[0].astype(np.int64)

    def average_leaves(self, x: Floats, node_weights: Floats) -> Floats:
        """Predict means or probabilities, with shape (row_count, output_count).

        A row without a branch goes to both children, in the proportion of their `node_weights`.
        """
        values = self.node_predictions
        predictions = np.zeros((x.shape[1], values.shape[1]))
        pending = [(0, np.arange(x.shape[1]), np.ones(x.shape[1]))]
        while pending:
            index, rows, fractions = pending.pop()
            if self.is_leaf[index]:
                predictions[rows] += fractions[:, None] * values[index]
                continue
            node, (left, right) = self.nodes[index], self.children[index]
            column = x[node["feature"], rows]
            if node["left_levels"]:
                bits = np.where(np.isnan(column), 0, 1 << np.nan_to_num(column).astype(np.int64))
                is_left, is_right = bits & node["left_levels"], bits & node["right_levels"]
            else:
                is_left, is_right = column < node["threshold"], column >= node["threshold"]
            with np.errstate(invalid="ignore"):
                left_share = node_weights[left] / (node_weights[left] + node_weights[right])
            shares = np.where(is_left, 1.0, np.where(is_right, 0.0, left_share))
            for child, child_shares in ((right, 1 - shares), (left, shares)):
                if (mask := child_shares > 0).any():
                    pending.append((child, rows[mask], (fractions * child_shares)[mask]))
        return predictions

    def sum_leaf_deviances(self) -> float:
        return float(self.nodes["deviance"][self.is_leaf].sum())

    def sum_subtrees(self, values: Floats) -> Floats:
        """Return the sum of `values` over each node and its descendants."""
        totals, parents = values.tolist(), self.parents.tolist()
        for index in range(len(self) - 1, 0, -1):
            totals[parents[index]] += totals[index]
        return np.array(totals)

    def collapse_nodes(self, indices: Iterable[int]) -> tuple["DevianceTree", Ints]:
        """Turn the nodes at `indices` into leaves.

        Return the subtree and, for each present node, the index of the node that has its rows.
        """
        is_collapsed, is_removed = np.zeros((2, len(self)), bool)
        is_collapsed[list(indices)] = True
        for index, parent in enumerate(self.parents[1:].tolist(), 1):
            is_removed[index] = is_removed[parent] or is_collapsed[parent]
        nodes = self.nodes.copy()
        nodes["feature"][is_collapsed] = -1
        for field in ("left_levels", "right_levels", "threshold"):
            nodes[field][is_collapsed] = 0
        kept = ~is_removed
        subtree = replace(self, nodes=nodes[kept], probabilities=self.probabilities[kept])
        # In preorder, the last kept node before a removed one is its collapsed ancestor.
        return subtree, np.cumsum(kept) - 1
