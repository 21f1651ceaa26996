"""The trees of a fitted forest, and their predictions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .._core.jit.decorators import to_jit_array
from .._core.parallel import stream_on_threads
from .._core.types import Array, Floats, Ints
from ..tree.tree_ensemble import TreeEnsemble
from .validation import validate_features
from .voting import add_votes

_MAX_BLOCK_SIZE = 2**18
_MIN_LEAVES_FOR_THREADS = 10**5


@dataclass(frozen=True)
class Forest:
    """Binary trees, with their nodes in the breadth-first order of R's `getTree`.

    A split has no child for missing values. A leaf's value is a prediction if `class_count` is 0,
    and a zero-based class code otherwise. The length is the number of trees. Methods take a finite
    `x` of shape (feature_count, row_count), encoded as in `ForestData`.
    """

    trees: TreeEnsemble
    class_count: int

    @classmethod
    def from_forests(cls, forests: Sequence["Forest"]) -> "Forest":
        """Concatenate the trees of `forests`, which have the same features and classes."""
        trees = TreeEnsemble.from_ensembles([forest.trees for forest in forests])
        return cls(trees, forests[0].class_count)

    def __len__(self) -> int:
        return self.trees.tree_count

    def predict_mean(self, x: Floats, n_jobs: int | None = None) -> Floats:
        """Return the mean over the trees of a regression forest, without bias correction."""
        return self._map_row_blocks(self.trees.predict, x, n_jobs, axis=1)[0] / len(self)

    def count_votes(self, x: Floats, n_jobs: int | None = None) -> Ints:
        """Return the votes, of shape (row_count, class_count). See `voting.select_classes`."""
        return self._map_row_blocks(self._count_block_votes, x, n_jobs, axis=0)

    def find_leaves(self, x: Floats, n_jobs: int | None = None) -> Ints:
        """Return each row's zero-based node index in each tree: shape (row_count, tree_count)."""
        return self._map_row_blocks(self._find_block_leaves, x, n_jobs, axis=1).T

    def get_leaf_values(self, leaves: Ints) -> Array:
        """Return each tree's prediction or class code, for the result of `find_leaves`."""
        values = self.trees.nodes["value"][leaves + self.trees.tree_offsets[:-1]]
        return values.astype(np.int64) if self.class_count else values

    def _map_row_blocks(
        self, function: Callable[[Floats], Array], x: Floats, n_jobs: int | None, axis: int
    ) -> Array:
        """Apply `function` to a block of rows per thread, and join the results along `axis`."""
        x = validate_features(x, self.trees.level_counts)
        if x.shape[1] * len(self) < _MIN_LEAVES_FOR_THREADS:
            return function(x)
        import joblib

        # Each block reads the whole forest, so the blocks are as large as responsiveness allows.
        block_count = -(-x.shape[1] // _MAX_BLOCK_SIZE)
        thread_count = joblib.effective_n_jobs(n_jobs)
        if block_count == thread_count == 1:
            return function(x)
        blocks = np.array_split(x, -(-block_count // thread_count) * thread_count, axis=1)
        contiguous_blocks = (to_jit_array(block, np.float64) for block in blocks)
        return np.concatenate(list(stream_on_threads(function, contiguous_blocks, n_jobs)), axis)

    def _count_block_votes(self, x: Floats) -> Ints:
        votes = np.zeros((x.shape[1], self.class_count), np.int64)
        for first, leaves in self.trees.iterate_leaves(x):
            add_votes(self.trees.nodes, self.trees.tree_offsets[first:], leaves, votes)
        return votes

    def _find_block_leaves(self, x: Floats) -> Ints:
        all_leaves = np.empty((len(self), x.shape[1]), np.int64)
        for first, leaves in self.trees.iterate_leaves(x):
            all_leaves[first : first + len(leaves)] = leaves
        return all_leaves
