"""Every traversal of a forest agrees with a plain one, also after conversion to R's tables."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError
from pysml._core.random.random_state import RRandomState
from pysml.ensemble.fitting import fit_forest
from pysml.ensemble.forest import Forest
from pysml.ensemble.node_tables import build_forest, build_node_tables
from pysml.ensemble.parameters import ForestParameters
from pysml.ensemble.voting import select_classes


def grow_forest(data, seed=1, **options):
    return fit_forest(data, ForestParameters(4, **options), RRandomState(seed)).forest


# The sizes of the trees and of the data select among three implementations.
@pytest.mark.parametrize("row_count", [1, 100, 1500])
@pytest.mark.parametrize("max_leaf_count", [10, None])
@pytest.mark.parametrize(("class_count", "feature_count"), [(0, 3), (0, 5), (3, 3), (3, 5)])
def test_predictions_equal_those_of_a_plain_traversal(
    simulate_data, route_rows, class_count, feature_count, max_leaf_count, row_count
):
    data = simulate_data(600, class_count)
    data = replace(data, x=data.x[:feature_count], level_counts=data.level_counts[:feature_count])
    forest = grow_forest(data, max_leaf_count=max_leaf_count)
    x = simulate_data(row_count, seed=1).x[:feature_count]
    nodes = forest.trees.nodes
    thresholds = nodes["threshold"][nodes["feature"] == 0][: (row_count + 1) // 2]
    x[0, : len(thresholds)] = thresholds
    leaves, values = np.empty((2, row_count, len(forest)))
    for tree_index in range(len(forest)):
        for index, rows in enumerate(route_rows(forest.trees, tree_index, x)):
            leaves[rows, tree_index] = index
            values[rows, tree_index] = forest.trees.get_tree(tree_index)["value"][index]
    assert_array_equal(forest.find_leaves(x), leaves)
    if class_count:
        assert_array_equal(forest.count_votes(x), np.eye(3)[values.astype(int)].sum(axis=1))
    else:
        assert_allclose(forest.predict_mean(x), values.mean(axis=1))


@pytest.mark.parametrize("class_count", [0, 3])
def test_concatenation_and_node_tables_preserve_the_predictions(simulate_data, class_count):
    data = simulate_data(200, class_count)
    forests = [grow_forest(data, seed) for seed in (1, 2)]
    expected = np.hstack([forest.get_leaf_values(forest.find_leaves(data.x)) for forest in forests])
    tables = build_node_tables(Forest.from_forests(forests))
    restored = build_forest(tables, data.level_counts, class_count)
    assert_array_equal(restored.get_leaf_values(restored.find_leaves(data.x)), expected)
    with pytest.raises(InputError, match="unknown predictor"):
        build_forest(tables, data.level_counts[:3], class_count)


def test_tied_votes_are_broken_among_the_leaders_only():
    votes = np.repeat([[3, 1, 3], [1, 2, 0], [0, 0, 0]], 200, axis=0)
    classes = select_classes(votes, np.full(3, 1 / 3), RRandomState(1)).reshape(3, -1)
    assert [set(row) for row in classes.tolist()] == [{0, 2}, {1}, {-1}]
