"""The trees agree with an exhaustive search on their own samples."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml._core.random.random_state import RRandomState
from pysml.ensemble import classification_grower
from pysml.ensemble.fitting import fit_forest
from pysml.ensemble.growth import VALUES_PER_CALL
from pysml.ensemble.parameters import ForestData, ForestParameters


def fit_trees(data, tree_count=2, **options):
    parameters = ForestParameters(tree_count, keeps_in_bag_counts=True, **options)
    return fit_forest(data, parameters, RRandomState(1))


def compute_best_gain(x, level_counts, targets, weights):
    """Return the largest decrease in squared error: for class indicators, in Gini impurity."""
    deviations = weights[:, None] * (targets - np.average(targets, axis=0, weights=weights))
    best_gain = 0.0
    for values, level_count in zip(x, level_counts, strict=True):
        is_left = values <= np.unique(values)[:, None]
        if level_count:
            is_left = np.array([*product([False, True], repeat=level_count)])[:, values.astype(int)]
        is_left = is_left[is_left.any(axis=1) & ~is_left.all(axis=1)]
        scales = 1 / (is_left @ weights) + 1 / (~is_left @ weights)
        best_gain = (((is_left @ deviations) ** 2).sum(axis=1) * scales).max(initial=best_gain)
    return best_gain


@pytest.mark.parametrize(
    ("class_count", "class_weights"),
    [(0, None), (2, None), (2, [1.0, 0.7]), (3, None), (3, [1.0, 0.3, 2.5])],
)
@pytest.mark.parametrize("replaces", [True, False])
def test_every_node_has_the_best_split_and_the_value_of_its_rows(
    simulate_data, route_rows, class_count, class_weights, replaces
):
    data = simulate_data(300, class_count)
    if class_count > 2:  # the search over more than 10 levels is random
        data = replace(data, x=data.x[:4], level_counts=data.level_counts[:4])
    sparse = np.where(np.abs(data.x[1]) > 1, data.x[1].round(1), 0.0)
    data = replace(data, x=np.vstack([data.x, sparse]), level_counts=[*data.level_counts, 0])
    options = {"replace": replaces, "class_weights": class_weights}
    fit = fit_trees(data, candidate_count=len(data.x), **options)
    targets = np.eye(class_count)[data.y] if class_count else data.y[:, None]
    for tree_index, counts in enumerate(fit.in_bag_counts.T):
        weights = counts * (fit.row_weights_by_class[data.y] if class_count else 1.0)
        node_rows = route_rows(fit.forest.trees, tree_index, data.x)
        for node, all_rows in zip(fit.forest.trees.get_tree(tree_index), node_rows, strict=True):
            rows = all_rows[counts[all_rows] > 0]
            means = np.average(targets[rows], axis=0, weights=weights[rows])
            assert node["weight"] == pytest.approx(weights[rows].sum())
            if not class_count:
                assert node["value"] == pytest.approx(means[0])
                assert (node["feature"] < 0) == (counts[rows].sum() <= 5 or len(rows) == 1)
            elif node["feature"] < 0:
                assert means[int(node["value"])] == pytest.approx(1)
            if node["feature"] >= 0:
                x, level_counts = data.x[:, rows], data.level_counts
                expected = compute_best_gain(x, level_counts, targets[rows], weights[rows])
                assert node["gain"] == pytest.approx(expected)
    influence = fit.forest.trees.compute_influence()
    assert_allclose(fit.impurity_importance, influence / len(fit.forest))


@pytest.mark.parametrize("class_count", [0, 3])
def test_size_limits_are_respected(simulate_data, class_count):
    data = simulate_data(400, class_count)
    trees = fit_trees(data, 5, max_leaf_count=7).forest.trees
    assert_array_equal(np.diff(trees.tree_offsets), [13] * 5)
    nodes = fit_trees(data, 20, node_size=30).forest.trees.nodes
    assert nodes["row_count"][nodes["feature"] >= 0].min() == 31


@pytest.mark.parametrize("class_count", [0, 2])
def test_an_increasing_transformation_does_not_change_the_partitions(simulate_data, class_count):
    data = simulate_data(400, class_count)
    transformed = replace(data, x=np.vstack([np.exp(data.x[:3]), data.x[3:]]))
    first, second = (fit_trees(item, 1).forest.trees.nodes for item in (data, transformed))
    fields = ["feature", "row_count", "value"]
    assert_array_equal(first[fields], second[fields])


@pytest.mark.parametrize("class_count", [2, 3])
def test_screening_discrete_features_changes_no_tree(monkeypatch, class_count):
    rng = np.random.default_rng(0)
    x = rng.poisson(0.4, size=(4, 500))[[0, 1, 2, 3, 0, 1]].astype(float)  # copies cause ties
    y = (x[0] + x[1] + rng.poisson(0.3, 500)).astype(int) % class_count
    data, weights = ForestData(x, np.zeros(6, int), y, class_count), [1, 0.7, 0.3][:class_count]
    screened = fit_trees(data, 10, candidate_count=4, class_weights=weights)
    monkeypatch.setattr(classification_grower, "MIN_MERGED_WEIGHT", np.inf)
    expected = fit_trees(data, 10, candidate_count=4, class_weights=weights)
    assert_array_equal(screened.forest.trees.nodes, expected.forest.trees.nodes)


def test_an_empty_leaf_has_the_mean_of_its_parent():
    rng = np.random.default_rng(0)
    x = 1 + rng.random((3, 200))
    data = ForestData(x, np.zeros(3, int), np.floor(x[0] * 3) + (x[1] > 1.5) / 3)
    fit, fit_as_in_r = (fit_trees(data, 30, reproduces_empty_leaves=flag) for flag in (False, True))
    nodes, nodes_as_in_r = fit.forest.trees.nodes, fit_as_in_r.forest.trees.nodes
    roots = np.repeat(fit.forest.trees.tree_offsets[:-1], np.diff(fit.forest.trees.tree_offsets))
    parents = np.flatnonzero(nodes["feature"] >= 0)
    children = roots[parents] + nodes["first_child"][parents]
    is_empty = nodes["row_count"][children] == 0
    assert is_empty.sum() == fit.empty_leaf_count > 0
    assert_array_equal(nodes["value"][children[is_empty]], nodes["value"][parents[is_empty]])
    assert_array_equal(nodes["threshold"], nodes_as_in_r["threshold"])
    assert (nodes["value"] != nodes_as_in_r["value"]).any()


def test_a_constant_response_is_predicted_exactly(simulate_data):
    data = replace(simulate_data(50), y=np.full(50, 2.5))
    assert_array_equal(fit_trees(data).forest.predict_mean(data.x), data.y)


@pytest.mark.parametrize("class_count", [0, 2])
def test_a_tree_is_complete_after_the_grower_returns_to_python(class_count):
    row_count = 6000
    # On an alternating response, each split removes few rows from a node.
    x, y = np.arange(row_count, dtype=float)[None], np.arange(row_count) % 2
    data = ForestData(x, np.zeros(1, int), y, class_count)
    forest = fit_trees(data, 1, replace=False, sample_size=row_count, node_size=1).forest
    assert forest.trees.nodes["row_count"].sum() > 1.5 * VALUES_PER_CALL
    assert_array_equal(forest.get_leaf_values(forest.find_leaves(x))[:, 0], y)
