"""A sequence of fitted trees, with its predictions, influence and partial dependence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core.jit.decorators import to_jit_array
from .._core.types import Array, Bools, Floats, Ints
from .nodes import NODE_DTYPE
from .packed_tree import MAX_PACKED_LEVELS, allocate_packed_tree, descend_packed_tree, pack_tree
from .traversal import (
    BLOCK_SIZE,
    add_leaf_values,
    add_partial_dependence,
    add_tree_predictions,
    fill_leaves,
)

_OPERATIONS_PER_INTERRUPT_CHECK = 2e8
_LEAVES_PER_BATCH = 2**16
_MIN_PACKED_NODES = 120
_MIN_PACKED_ROWS = 256
_MAX_PACKED_NODES_PER_ROW = 10


@dataclass(frozen=True)
class TreeEnsemble:
    """Concatenated trees, one per output and iteration. Node values include the shrinkage.

    The length is the number of iterations. Methods take `x` of shape (feature_count, row_count)
    and return predictions of shape (output_count, row_count).
    """

    level_counts: Ints
    output_count: int
    nodes: Array
    tree_offsets: Ints
    category_directions: Array

    @classmethod
    def create_empty(cls, level_counts: Ints, output_count: int = 1) -> "TreeEnsemble":
        nodes, tree_offsets = np.empty(0, NODE_DTYPE), np.zeros(1, np.int64)
        return cls(level_counts, output_count, nodes, tree_offsets, np.empty(0, np.uint8))

    @classmethod
    def from_ensembles(cls, ensembles: Sequence["TreeEnsemble"]) -> "TreeEnsemble":
        """Concatenate the trees of `ensembles`."""
        ensembles = [ensemble for ensemble in ensembles if len(ensemble)] or ensembles[:1]
        if len(ensembles) == 1:
            return ensembles[0]
        nodes = np.concatenate([ensemble.nodes for ensemble in ensembles])
        tree_offsets, node_offset, direction_offset = [np.zeros(1, np.int64)], 0, 0
        for ensemble in ensembles:
            if direction_offset:
                block = nodes[node_offset : node_offset + len(ensemble.nodes)]
                block["threshold"][ensemble.is_factor_split(block)] += direction_offset
            tree_offsets.append(ensemble.tree_offsets[1:] + node_offset)
            node_offset += len(ensemble.nodes)
            direction_offset += len(ensemble.category_directions)
        directions = np.concatenate([ensemble.category_directions for ensemble in ensembles])
        return replace(
            ensembles[0],
            nodes=nodes,
            tree_offsets=np.concatenate(tree_offsets),
            category_directions=directions,
        )

    def __len__(self) -> int:
        return self.tree_count // self.output_count

    @property
    def tree_count(self) -> int:
        return len(self.tree_offsets) - 1

    def get_tree(self, tree_index: int) -> Array:
        return self.nodes[self.tree_offsets[tree_index] : self.tree_offsets[tree_index + 1]]

    def truncate_iterations(self, iteration_count: int) -> "TreeEnsemble":
        """Return the ensemble of the first `iteration_count` iterations."""
        tree_offsets = self.tree_offsets[: iteration_count * self.output_count + 1]
        return replace(self, nodes=self.nodes[: tree_offsets[-1]], tree_offsets=tree_offsets)

    def is_factor_split(self, nodes: Array) -> Bools:
        """Return whether each of `nodes` splits on an unordered factor."""
        return (nodes["feature"] >= 0) & (self.level_counts[nodes["feature"]] > 0)

    def add_predictions(self, out: Floats, x: Floats, begin: int, end: int) -> None:
        """Add the predictions of iterations `begin` to `end`, exclusive, to `out`."""
        x = to_jit_array(x, np.float64)
        tree_indices = range(begin * self.output_count, end * self.output_count)
        if self._is_worth_packing(x, tree_indices):
            for index, leaves in zip(
                tree_indices, self._iterate_packed(x, tree_indices), strict=True
            ):
                add_leaf_values(self.get_tree(index), leaves, out[index % self.output_count])
            return
        nodes_per_iteration = min(len(self.nodes) / max(len(self), 1), 100 * self.output_count)
        step = int(_OPERATIONS_PER_INTERRUPT_CHECK / (x.shape[1] * nodes_per_iteration + 1)) + 1
        buffer, directions = np.empty(BLOCK_SIZE, np.int64), self.category_directions
        for first in range(begin, end, step):
            stop = min(first + step, end)
            offsets = self.tree_offsets[first * self.output_count : stop * self.output_count + 1]
            add_tree_predictions(self.nodes, offsets, directions, self.level_counts, x, buffer, out)

    def iterate_leaves(self, x: Floats) -> Iterator[tuple[int, Ints]]:
        """Yield batches of trees: the first tree's index, and the leaves by tree and row.

        The next batch may overwrite the leaves.
        """
        x, tree_indices = to_jit_array(x, np.float64), range(self.tree_count)
        if self._is_worth_packing(x, tree_indices):
            yield from enumerate(leaves[None] for leaves in self._iterate_packed(x, tree_indices))
            return
        step = _LEAVES_PER_BATCH // max(x.shape[1], 1) + 1
        for first in tree_indices[::step]:
            offsets = self.tree_offsets[first : first + step + 1]
            leaves = np.empty((len(offsets) - 1, x.shape[1]), np.int64)
            fill_leaves(self.nodes, offsets, self.category_directions, self.level_counts, x, leaves)
            yield first, leaves

    def _is_worth_packing(self, x: Floats, tree_indices: range) -> bool:
        """Return whether `packed_tree` applies, and saves more time than the copies take."""
        node_count = self.tree_offsets[tree_indices.stop] - self.tree_offsets[tree_indices.start]
        tree_size = node_count / max(len(tree_indices), 1)
        return bool(
            tree_size >= _MIN_PACKED_NODES
            and x.shape[1] >= max(tree_size / _MAX_PACKED_NODES_PER_ROW, _MIN_PACKED_ROWS)
            and self.level_counts.max() <= MAX_PACKED_LEVELS
            and not np.isnan(x).any()
        )

    def _iterate_packed(self, x: Floats, tree_indices: range) -> Iterator[Ints]:
        max_node_count = np.diff(
            self.tree_offsets[tree_indices.start : tree_indices.stop + 1]
        ).max()
        packed = allocate_packed_tree(max_node_count, self.level_counts)
        leaves = np.empty(x.shape[1], np.int64)
        for index in tree_indices:
            pack_tree(
                self.get_tree(index), self.category_directions, self.level_counts, *packed[:2]
            )
            leaves.fill(0)
            descend_packed_tree(*packed, x, leaves)
            yield leaves

    def predict_stages(
        self, x: Floats, initial_value: float, iteration_counts: Sequence[int]
    ) -> Iterator[Floats]:
        """Yield one array, updated in place, after each of the ascending `iteration_counts`."""
        out, completed_count = np.full((self.output_count, x.shape[1]), initial_value), 0
        for iteration_count in iteration_counts:
            self.add_predictions(out, x, completed_count, iteration_count)
            completed_count = iteration_count
            yield out

    def predict(self, x: Floats, initial_value: float = 0.0) -> Floats:
        return next(self.predict_stages(x, initial_value, [len(self)]))

    def compute_influence(self) -> Floats:
        """Return the total gain of the splits on each feature."""
        splits = self.nodes[self.nodes["feature"] >= 0]
        gains = np.bincount(splits["feature"], splits["gain"], len(self.level_counts))
        return gains.astype(np.float64)

    def compute_partial_dependence(
        self, features: Sequence[int], grid: Floats, initial_value: float
    ) -> Floats:
        """Return the partial dependence at `grid`, of shape (len(features), point_count)."""
        grid_index_by_feature = np.full(len(self.level_counts), -1)
        grid_index_by_feature[list(features)] = range(len(features))
        results, max_node_count = [], int(np.diff(self.tree_offsets).max(initial=1))
        iteration_cost = BLOCK_SIZE * max_node_count * self.output_count
        step = (int(_OPERATIONS_PER_INTERRUPT_CHECK / iteration_cost) + 1) * self.output_count
        for first_point in range(0, grid.shape[1], BLOCK_SIZE):
            block = np.array(grid[:, first_point : first_point + BLOCK_SIZE], np.float64, order="C")
            out = np.full((self.output_count, block.shape[1]), initial_value)
            node_fractions = np.empty((max_node_count, block.shape[1]))
            for first_tree in range(0, self.tree_count, step):
                add_partial_dependence(
                    self.nodes,
                    self.tree_offsets[first_tree : first_tree + step + 1],
                    self.category_directions,
                    self.level_counts,
                    grid_index_by_feature,
                    block,
                    node_fractions,
                    out,
                )
            results.append(out)
        return np.concatenate(results, axis=1)
