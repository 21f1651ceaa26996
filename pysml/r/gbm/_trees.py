"""Trees in R's layout: nodes in preorder, and factor splits indexed across the entire model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.types import Array, Ints
from ...tree.tree_ensemble import TreeEnsemble


def _list_preorder_indices(tree: Array) -> list[int]:
    first_children, order, stack = tree["first_child"].tolist(), [], [0]
    while stack:
        order.append(node := stack.pop())
        if first_children[node] >= 0:
            stack += [first_children[node] + branch for branch in (2, 1, 0)]
    return order


def list_factor_splits(ensemble: TreeEnsemble) -> list[Ints]:
    """Return R's `c.splits`: for each factor split, -1 for a level on the left and 1 otherwise."""
    trees = map(ensemble.get_tree, range(ensemble.tree_count))
    nodes = np.concatenate([tree[_list_preorder_indices(tree)] for tree in trees])
    splits = nodes[ensemble.is_factor_split(nodes)]
    offsets, lengths = splits["threshold"].astype(int), ensemble.level_counts[splits["feature"]]
    return [
        2 * ensemble.category_directions[offset : offset + length].astype(np.int64) - 1
        for offset, length in zip(offsets, lengths, strict=True)
    ]


def _build_tree_columns(
    ensemble: TreeEnsemble, tree_index: int, split_offset: int
) -> dict[str, Array]:
    """Convert a tree whose first factor split has the index `split_offset` in `c.splits`."""
    tree = ensemble.get_tree(tree_index)
    order = _list_preorder_indices(tree)
    nodes, preorder_indices = tree[order], np.argsort(order)
    is_leaf, is_factor_split = nodes["feature"] < 0, ensemble.is_factor_split(nodes)
    split_indices = split_offset + np.cumsum(is_factor_split) - 1
    split_codes = np.where(is_factor_split, split_indices, nodes["threshold"])
    children = [
        np.where(is_leaf, -1, preorder_indices[np.where(is_leaf, 0, nodes["first_child"] + branch)])
        for branch in range(3)
    ]
    return {
        "SplitVar": nodes["feature"],
        "SplitCodePred": np.where(is_leaf, nodes["value"], split_codes),
        **dict(zip(("LeftNode", "RightNode", "MissingNode"), children, strict=True)),
        "ErrorReduction": nodes["gain"],
        "Weight": nodes["weight"],
        "Prediction": nodes["value"],
    }


class TreeFrames(Sequence[pd.DataFrame]):
    """The trees of an ensemble as data frames, each of which is built on access."""

    def __init__(self, ensemble: TreeEnsemble) -> None:
        self._ensemble = ensemble
        split_counts = np.append(0, np.cumsum(ensemble.is_factor_split(ensemble.nodes)))
        self._split_offsets = split_counts[ensemble.tree_offsets]

    def __len__(self) -> int:
        return self._ensemble.tree_count

    def __getitem__(self, key: Any) -> Any:
        selection = range(len(self))[key]
        if isinstance(selection, range):
            return [self[tree_index] for tree_index in selection]
        return pd.DataFrame(self.build_columns(selection))

    def build_columns(self, tree_index: int) -> dict[str, Array]:
        """Return the columns of one tree, without the cost of a data frame."""
        return _build_tree_columns(self._ensemble, tree_index, self._split_offsets[tree_index])
