"""The fit of a random forest (Breiman 2001), with the random draws of R's randomForest.

How many numbers a tree draws depends on its splits, so the trees grow one after another.
"""

from collections.abc import Iterator

import numpy as np

from .._core.extended_sum import compute_mean
from .._core.parallel import stream_on_threads
from .._core.progress import track_progress
from .._core.random.random_state import RRandomState, lock_rng
from .._core.types import Array, Floats, Ints
from ..tree.nodes import NODE_DTYPE
from ..tree.packed_tree import allocate_packed_tree, descend_packed_tree, pack_tree
from ..tree.tree_ensemble import TreeEnsemble
from .classification_grower import ClassificationGrower
from .evaluation import MeanTracker, VoteTracker
from .features import RankedFeatures, rank_features
from .forest import Forest
from .growth import Tree
from .importance import ImportanceTracker, PermutationTask
from .parameters import ForestData, ForestParameters
from .proximity import compute_proximity
from .regression_grower import RegressionGrower
from .results import Evaluation, ForestFit
from .sampling import RowSampler
from .validation import get_strata, resolve_parameters, validate_data

_MIN_VALUES_FOR_THREADS = 10_000


def fit_forest(
    data: ForestData, parameters: ForestParameters, rng: RRandomState, n_jobs: int | None = None
) -> ForestFit:
    """Fit a forest. `n_jobs` threads rank the features and compute the permutation importance."""
    data = validate_data(data)
    parameters = resolve_parameters(parameters, data)
    n_jobs = n_jobs if data.x.size >= _MIN_VALUES_FOR_THREADS else 1
    builder_type = _ClassificationBuilder if data.class_count else _RegressionBuilder
    with lock_rng(rng):
        return builder_type(data, parameters, rng, n_jobs).build_fit()


class _TreeStore:
    """Concatenates trees. A bytearray grows in place, so the forest is never in memory twice."""

    def __init__(self, level_counts: Ints) -> None:
        self._level_counts, self._nodes, self._directions = level_counts, bytearray(), bytearray()
        self._node_counts, self._direction_offsets = [0], [0]

    def append_tree(self, tree: Tree) -> None:
        self._nodes += tree.nodes.view(np.uint8).data
        self._directions += tree.category_directions.data
        self._node_counts.append(len(tree.nodes))
        self._direction_offsets.append(len(self._directions))

    def build_ensemble(self, value_offset: float) -> TreeEnsemble:
        nodes = np.frombuffer(self._nodes, NODE_DTYPE)
        directions = np.array(self._directions, np.uint8)
        trees = TreeEnsemble(self._level_counts, 1, nodes, np.cumsum(self._node_counts), directions)
        if value_offset:
            nodes["value"] += value_offset
        if len(directions):
            splits = np.flatnonzero(trees.is_factor_split(nodes))
            tree_indices = np.searchsorted(trees.tree_offsets, splits, side="right") - 1
            nodes["threshold"][splits] += np.array(self._direction_offsets)[tree_indices]
        return trees


class _ForestBuilder:
    """The steps that regression and classification share. `y` includes any synthetic rows."""

    grower: RegressionGrower | ClassificationGrower
    response_mean = 0.0
    bias_coefficients: Floats | None = None
    row_weights_by_class: Floats | None = None

    def __init__(
        self,
        data: ForestData,
        y: Array,
        parameters: ForestParameters,
        rng: RRandomState,
        n_jobs: int | None,
    ) -> None:
        self.data, self.parameters, self.rng, self.n_jobs = data, parameters, rng, n_jobs
        sizes: list[int] = np.ravel(parameters.sample_size).tolist()  # type: ignore[arg-type]
        strata = get_strata(data) if len(sizes) > 1 else None
        self.sampler = RowSampler(len(y), sizes, strata, data.weights, parameters.replace, rng)
        self.store = _TreeStore(data.level_counts)
        self.packed = allocate_packed_tree(2 * self.sampler.sample_size + 1, data.level_counts)
        self.importance = None
        if parameters.computes_importance:
            self.importance = ImportanceTracker(y, data.class_count, data.level_counts, parameters)
        self.in_bag_counts: list[Array] = []
        self.training_leaves: list[Array] = []
        self.test_leaves: list[Array] = []

    def update_evaluations(self, nodes: Array, leaves: Ints, test_leaves: Ints | None) -> None:
        raise NotImplementedError

    def build_evaluations(self) -> tuple[Evaluation, Evaluation | None]:
        raise NotImplementedError

    def build_fit(self) -> ForestFit:
        parameters, tasks = self.parameters, self._grow_trees()
        if self.importance is None:
            list(tasks)
        else:
            for result in stream_on_threads(self.importance.run_task, tasks, self.n_jobs):
                self.importance.add_result(*result)
        out_of_bag, test = self.build_evaluations()
        forest = importance = in_bag_counts = None
        if parameters.keeps_trees:
            forest = Forest(self.store.build_ensemble(self.response_mean), self.data.class_count)
        if self.importance is not None:
            tree_counts = out_of_bag.tree_counts[: self.data.x.shape[1]]
            importance = self.importance.build_importance(tree_counts)
        if self.in_bag_counts:
            in_bag_counts = np.array(self.in_bag_counts).T
        proximity, test_proximity = self._compute_proximities(in_bag_counts)
        return ForestFit(
            parameters=parameters,
            forest=forest,
            out_of_bag=out_of_bag,
            test=test,
            impurity_importance=self.grower.tree.gains_by_feature / parameters.tree_count,
            permutation_importance=importance,
            proximity=proximity,
            test_proximity=test_proximity,
            in_bag_counts=in_bag_counts if parameters.keeps_in_bag_counts else None,
            row_weights_by_class=self.row_weights_by_class,
            response_mean=self.response_mean,
            bias_coefficients=self.bias_coefficients,
            empty_leaf_count=int(self.grower.tree.status["empty_leaf_count"][0]),
        )

    def _grow_trees(self) -> Iterator[PermutationTask]:
        """Grow and evaluate the trees, and yield their importance tasks if there are any."""
        with track_progress("Growing trees") as report_progress:
            for tree_index in range(self.parameters.tree_count):
                if tree_index == 0 or self.data.y is None:
                    features = self._rank_features()
                tree, sample = self.grower.grow_tree(features)
                leaves = self._evaluate_tree(tree, features.x, sample)
                if self.parameters.keeps_trees:
                    self.store.append_tree(tree)
                if self.importance is not None:
                    yield self.importance.reserve_task(tree, features.x, leaves, self.rng)
                report_progress((tree_index + 1) / self.parameters.tree_count)

    def _rank_features(self) -> RankedFeatures:
        x = self.data.x
        if self.data.y is None:  # synthetic rows, from the product of the marginal distributions
            uniforms = self.rng.draw_uniform(x.size).reshape(x.shape[::-1]).T
            synthetic = np.take_along_axis(x, (uniforms * x.shape[1]).astype(np.int64), axis=1)
            x = np.ascontiguousarray(np.concatenate([x, synthetic], axis=1))
        return rank_features(x, self.data.level_counts, self.grower.max_shared_count, self.n_jobs)

    def _evaluate_tree(self, tree: Tree, x: Floats, sample: Ints) -> Ints:
        """Record the predictions of `tree`, and return its leaves, with -1 for the rows in bag."""
        data, parameters, row_count = self.data, self.parameters, self.data.x.shape[1]
        leaves, test_leaves = np.zeros(x.shape[1], np.int64), None
        if not parameters.proximity:
            leaves[sample] = -1
        pack_tree(*tree, data.level_counts, *self.packed[:2])
        descend_packed_tree(*self.packed, x, leaves)
        if data.test_x is not None:
            test_leaves = np.zeros(data.test_x.shape[1], np.int64)
            descend_packed_tree(*self.packed, data.test_x, test_leaves)
        if parameters.proximity:
            self.training_leaves.append(leaves[:row_count].copy())
            self.test_leaves += [] if test_leaves is None else [test_leaves]
            leaves[sample] = -1
        if parameters.keeps_in_bag_counts or parameters.proximity == "oob":
            counts = np.bincount(sample, minlength=row_count)[:row_count]
            self.in_bag_counts.append(counts.astype(np.int32))
        self.update_evaluations(tree.nodes, leaves, test_leaves)
        return leaves

    def _compute_proximities(
        self, in_bag_counts: Array | None
    ) -> tuple[Floats | None, Floats | None]:
        if not self.parameters.proximity:
            return None, None
        leaves, test_proximity = np.array(self.training_leaves).T, None
        if self.test_leaves:
            test_proximity = compute_proximity(np.array(self.test_leaves).T, leaves)
        if self.parameters.proximity == "oob":
            leaves = np.where(in_bag_counts == 0, leaves, -1)
        return compute_proximity(leaves), test_proximity


class _RegressionBuilder(_ForestBuilder):
    def __init__(
        self, data: ForestData, parameters: ForestParameters, rng: RRandomState, n_jobs: int | None
    ) -> None:
        assert data.y is not None
        self.response_mean = mean = compute_mean(data.y)
        y = data.y - mean
        super().__init__(data, y, parameters, rng, n_jobs)
        self.grower = RegressionGrower(y, data.level_counts, self.sampler, parameters)
        self.out_of_bag, self.test = MeanTracker(len(y), y, mean), None
        if data.test_x is not None:
            test_y = None if data.test_y is None else data.test_y - mean
            self.test = MeanTracker(data.test_x.shape[1], test_y, mean)

    def update_evaluations(self, nodes: Array, leaves: Ints, test_leaves: Ints | None) -> None:
        self.out_of_bag.add_tree(nodes, leaves)
        if self.test is not None and test_leaves is not None:
            self.test.add_tree(nodes, test_leaves)
        if self.parameters.corrects_bias:
            self.bias_coefficients = self.out_of_bag.fit_bias()
            for tracker in filter(None, [self.out_of_bag, self.test]):
                tracker.correct_last_error(self.bias_coefficients)

    def build_evaluations(self) -> tuple[Evaluation, Evaluation | None]:
        test = None if self.test is None else self.test.build_evaluation(self.bias_coefficients)
        return self.out_of_bag.build_evaluation(self.bias_coefficients), test


class _ClassificationBuilder(_ForestBuilder):
    def __init__(
        self, data: ForestData, parameters: ForestParameters, rng: RRandomState, n_jobs: int | None
    ) -> None:
        assert parameters.cutoffs is not None
        y = np.repeat([0, 1], data.x.shape[1]) if data.y is None else data.y
        super().__init__(data, y, parameters, rng, n_jobs)
        self.grower = ClassificationGrower(y, data.level_counts, self.sampler, parameters)
        self.row_weights_by_class = self.grower.row_weights_by_class
        self.out_of_bag, self.test = VoteTracker(len(y), y, parameters.cutoffs, rng), None
        if data.test_x is not None:
            self.test = VoteTracker(data.test_x.shape[1], data.test_y, parameters.cutoffs, rng)

    def update_evaluations(self, nodes: Array, leaves: Ints, test_leaves: Ints | None) -> None:
        if self.test is not None and test_leaves is not None:  # R draws for the test rows first
            self.test.add_tree(nodes, test_leaves)
        self.out_of_bag.add_tree(nodes, leaves)

    def build_evaluations(self) -> tuple[Evaluation, Evaluation | None]:
        test = None if self.test is None else self.test.build_evaluation()
        return self.out_of_bag.build_evaluation(), test
