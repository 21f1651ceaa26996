"""A fitted tree, with its pruning and its variable importance."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..._core.extended_sum import compute_column_sums
from ..._core.types import Array, Bools, Floats, Ints
from .parameters import MAX_DEPTH
from .prediction import DescentTable, build_descent_table, find_nodes
from .records import NODE_DTYPE, UNDECIDED
from .tree_builder import GrownTree


@dataclass(frozen=True)
class CartTree:
    """The nodes of a tree in preorder, with complexities relative to the risk of the root.

    `details` has a row per node: for classes, the weight of each class and the node's weight under
    the priors; for rates, the events. `level_counts` includes the ordered factors, whose splits
    have level directions too.
    """

    nodes: Array
    details: Floats
    splits: Array
    level_directions: Array
    level_counts: Ints
    surrogate_use: int

    @property
    def is_leaf(self) -> Bools:
        return self.nodes["first_split"] < 0

    @property
    def depths(self) -> Ints:
        return _compute_depths(self.nodes["number"])

    @property
    def split_counts(self) -> Ints:
        """The number of primary, competing and surrogate splits of each node."""
        return _count_splits(self.nodes)

    @cached_property
    def parents(self) -> Ints:
        """The index of the parent of each node, and 0 for the root."""
        return np.maximum(self.find_numbers(self.nodes["number"] // 2), 0)

    @cached_property
    def children(self) -> Ints:
        """The indices of the left and right child of each node, and -1 for a leaf."""
        return self.find_numbers(2 * self.nodes["number"][:, None] + np.arange(2))

    def find_numbers(self, numbers: Ints) -> Ints:
        """Return the index of the node with each of `numbers`, or -1 if there is none."""
        own_numbers = self.nodes["number"]
        order = np.argsort(own_numbers)
        indices = order.take(np.searchsorted(own_numbers[order], numbers), mode="clip")
        return np.where(own_numbers[indices] == numbers, indices, -1)

    def get_level_directions(self, split: np.void) -> Array:
        return self.level_directions[split["level_offset"] :][: self.level_counts[split["feature"]]]

    @cached_property
    def _descent_table(self) -> DescentTable:
        return build_descent_table(self.nodes, self.children, self.splits, self.surrogate_use)

    def find_nodes(self, x: Floats) -> Ints:
        """Return the node in which each row of `x`, of shape (row_count, feature_count), ends."""
        return find_nodes(self._descent_table, self.splits, self.level_directions, x)

    def remove_subtrees(self, becomes_leaf: Bools) -> tuple[Self, Ints]:
        """Return the tree without the nodes below `becomes_leaf`, and each node's new index."""
        is_removed, depths = np.zeros(len(self.nodes), bool), self.depths
        for depth in range(1, depths.max() + 1):
            parents = self.parents[depths == depth]
            is_removed[depths == depth] = is_removed[parents] | becomes_leaf[parents]
        nodes = self.nodes[~is_removed]
        for field, value in (("first_split", -1), ("competitor_count", 0), ("surrogate_count", 0)):
            nodes[field][becomes_leaf[~is_removed]] = value
        tree = replace(self, nodes=nodes, details=self.details[~is_removed])._compact_splits()
        # In preorder, the last retained node before a removed node is the leaf that replaces it.
        return tree, np.cumsum(~is_removed) - 1

    def _compact_splits(self) -> Self:
        """Return the tree with only the splits of its nodes, in the order of the nodes."""
        nodes, counts = self.nodes.copy(), self.split_counts
        splits = self.splits.take(_concatenate_ranges(nodes["first_split"], counts))
        nodes["first_split"] = np.where(counts > 0, counts.cumsum() - counts, -1)
        level_counts = self.level_counts[splits["feature"]]
        if not level_counts.any():
            splits["level_offset"] = 0
            return replace(self, nodes=nodes, splits=splits, level_directions=np.empty(0, np.int8))
        is_factor_split = splits["direction"] == UNDECIDED
        directions = np.empty(level_counts.sum(), np.int8)
        was_stored = np.repeat(is_factor_split, level_counts)
        sources = _concatenate_ranges(splits["level_offset"], level_counts * is_factor_split)
        directions[was_stored] = self.level_directions[sources]
        # An ordered factor is searched as numbers. A level at the threshold joins the lower ones.
        ordered = np.repeat(splits, level_counts * ~is_factor_split)
        levels = _concatenate_ranges(np.zeros_like(level_counts), level_counts * ~is_factor_split)
        signs = np.where(levels <= ordered["threshold"], 1, -1)
        directions[~was_stored] = signs * ordered["direction"]
        splits["direction"][level_counts > 0] = UNDECIDED
        splits["threshold"][level_counts > 0] = 0.0
        splits["level_offset"] = level_counts.cumsum() - level_counts
        return replace(self, nodes=nodes, splits=splits, level_directions=directions)

    def compute_probabilities(self, prior: Floats, class_totals: Floats) -> Floats:
        """Return the probability of each class in each node, under the `prior`."""
        joint = self.details[:, :-1] * (prior / np.where(class_totals > 0, class_totals, 1))
        with np.errstate(invalid="ignore"):  # a node can have only classes whose prior is 0
            return joint / compute_column_sums(joint.T)[:, None]

    def list_importance_terms(self, is_relative: bool) -> tuple[Ints, Floats]:
        """Return the feature and the credit of each primary split, and then of each surrogate.

        A surrogate gets the gain of its primary split times its adjusted agreement. With
        `is_relative`, the improvements are fractions of the risk of their nodes.
        """
        nodes = self.nodes[~self.is_leaf]
        primaries = self.splits[nodes["first_split"]]
        gains = primaries["improvement"] * (nodes["risk"] if is_relative else 1.0)
        first_surrogates = nodes["first_split"] + 1 + nodes["competitor_count"]
        surrogates = self.splits[_concatenate_ranges(first_surrogates, nodes["surrogate_count"])]
        credits = np.repeat(gains, nodes["surrogate_count"]) * surrogates["adjusted_agreement"]
        return np.append(primaries["feature"], surrogates["feature"]), np.append(gains, credits)


def extract_tree(grown: GrownTree, level_counts: Ints, surrogate_use: int) -> tuple[CartTree, Ints]:
    """Return the retained nodes of `grown` as a tree with absolute complexities.

    The second result is the index in that tree of the node of each row.
    """
    retained = np.flatnonzero(grown.nodes["replacement"] == np.arange(len(grown.nodes)))
    numbers = grown.nodes["number"][retained]
    order = retained[np.lexsort((numbers, numbers << (MAX_DEPTH - _compute_depths(numbers))))]
    nodes = np.empty(len(order), NODE_DTYPE)
    for field in NODE_DTYPE.names or ():
        nodes[field] = grown.nodes[field][order]
    new_indices = np.zeros(len(grown.nodes), np.int64)
    new_indices[order] = np.arange(len(order))
    tree = CartTree(
        nodes,
        grown.details[order],
        grown.splits,
        grown.level_directions,
        level_counts,
        surrogate_use,
    )
    return tree._compact_splits(), new_indices.take(grown.row_nodes)


def _compute_depths(numbers: Ints) -> Ints:
    return np.frexp(numbers)[1].astype(np.int64) - 1


def _count_splits(nodes: Array) -> Ints:
    return (nodes["first_split"] >= 0) + nodes["competitor_count"] + nodes["surrogate_count"]


def _concatenate_ranges(starts: Ints, lengths: Ints) -> Ints:
    return np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
