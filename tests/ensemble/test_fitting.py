"""The diagnostics of a fit agree with their definitions, for any number of threads."""

import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError
from pysml._core import progress
from pysml._core.random.random_state import RRandomState
from pysml.ensemble.fitting import fit_forest
from pysml.ensemble.parameters import ForestData, ForestParameters


def fit_trees(data, tree_count=20, **options):
    parameters = ForestParameters(tree_count, keeps_in_bag_counts=True, **options)
    return fit_forest(data, parameters, RRandomState(1))


def test_regression_errors_are_those_of_the_trees_so_far(simulate_data):
    data, test = simulate_data(120), simulate_data(40, seed=1)
    fit = fit_trees(replace(data, test_x=test.x, test_y=test.y))
    cases = (fit.out_of_bag, data, fit.in_bag_counts == 0), (fit.test, test, np.ones((40, 20)))
    for evaluation, rows, is_counted in cases:
        values = fit.forest.get_leaf_values(fit.forest.find_leaves(rows.x))
        with np.errstate(invalid="ignore"):
            means = np.cumsum(values * is_counted, axis=1) / np.cumsum(is_counted, axis=1)
        assert_allclose(evaluation.predictions, means[:, -1])
        assert_allclose(evaluation.errors, np.nanmean((means - rows.y[:, None]) ** 2, axis=0))
        assert_array_equal(evaluation.tree_counts, is_counted.sum(axis=1))


def test_out_of_bag_classes_maximize_the_votes_relative_to_the_cutoffs(simulate_data):
    data, cutoffs = simulate_data(120, 3), np.array([0.5, 0.125, 0.25])
    fit = fit_trees(data, 30, cutoffs=cutoffs)
    classes = fit.forest.get_leaf_values(fit.forest.find_leaves(data.x))
    votes = (np.eye(3)[classes] * (fit.in_bag_counts == 0)[..., None]).sum(axis=1)
    predictions, scores = fit.out_of_bag.predictions, votes / cutoffs
    assert_array_equal(fit.out_of_bag.votes, votes)
    assert_array_equal(scores[np.arange(120), predictions], scores.max(axis=1))
    is_wrong = predictions != data.y
    expected = [is_wrong.mean(), *(is_wrong[data.y == label].mean() for label in range(3))]
    assert_allclose(fit.out_of_bag.errors[-1], expected)


@pytest.mark.parametrize("kind", ["all", "oob"])
def test_proximity_is_the_fraction_of_shared_leaves(simulate_data, kind):
    data = simulate_data(70, 2)
    fit = fit_trees(data, proximity=kind)
    leaves, is_counted = fit.forest.find_leaves(data.x), (fit.in_bag_counts == 0) | (kind == "all")
    is_pair = is_counted[:, None] & is_counted
    expected = ((leaves[:, None] == leaves) & is_pair).sum(axis=2) / is_pair.sum(axis=2).clip(1)
    np.fill_diagonal(expected, 1)
    assert_allclose(fit.proximity, expected)


def test_importance_is_twice_the_variance_that_a_feature_explains():
    x = np.random.default_rng(0).normal(size=(3, 3000))
    data = ForestData(x, np.zeros(3, int), 2 * x[0] + x[1])
    importance = fit_trees(data, candidate_count=3, computes_local_importance=True)
    importance = importance.permutation_importance
    assert_allclose(importance.means[:, 0], [8, 2, 0], rtol=0.1, atol=0.01)
    assert_allclose(np.nanmean(importance.local, axis=1), [8, 2, 0], rtol=0.1, atol=0.01)


@pytest.mark.parametrize("replaces", [True, False])
def test_samples_follow_the_strata_and_the_weights(simulate_data, replaces):
    weights = np.tile([0.0, 1.0, 10.0], 100)
    data = replace(simulate_data(300, 2), weights=weights)
    counts = fit_trees(data, 100, sample_size=[7, 4], replace=replaces).in_bag_counts
    assert_array_equal(np.eye(2)[data.y].T @ counts, np.tile([[7], [4]], 100))
    assert (counts.max() > 1) == replaces
    assert counts[weights == 0].sum() == 0
    assert counts[weights == 10].sum() / counts[weights == 1].sum() == pytest.approx(10, rel=0.25)


@pytest.mark.parametrize("class_count", [0, 3])
def test_thread_count_changes_neither_the_fit_nor_the_next_draw(simulate_data, class_count):
    data = simulate_data(10_001, class_count)  # enough for every step to use threads
    parameters, results = ForestParameters(11, computes_local_importance=True), []
    for thread_count in (1, 3):
        rng = RRandomState(1)
        fit = fit_forest(data, parameters, rng, thread_count)
        predict = fit.forest.count_votes if class_count else fit.forest.predict_mean
        outputs = predict(data.x, thread_count), fit.forest.find_leaves(data.x, thread_count)
        arrays = (fit.forest.trees.nodes, *vars(fit.permutation_importance).values(), *outputs)
        results.append([array.tobytes() for array in (*arrays, rng.draw_uniform(1))])
    assert [first == second for first, second in zip(*results, strict=True)] == [True] * 7


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only(simulate_data, monkeypatch, is_terminal):
    stderr = io.StringIO()
    stderr.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stderr)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    fit_trees(simulate_data(30))
    assert ("Growing trees" in stderr.getvalue() and "100%" in stderr.getvalue()) == is_terminal


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"tree_count": 0}, "ntree"),
        ({}, {"candidate_count": 6}, "mtry"),
        ({}, {"max_leaf_count": 1}, "maxnodes"),
        ({}, {"sample_size": 41}, "only 40 rows"),
        ({}, {"sample_size": [5, 21]}, "only 20 rows in stratum 2"),
        ({}, {"sample_size": [5, 5, 5]}, "3 values for 2 strata"),
        ({}, {"sample_size": 1}, "fewer than two classes"),
        ({}, {"cutoffs": [0.6, 0.6]}, "sum of cutoff"),
        ({}, {"class_weights": [1.0]}, "classwt has 1 values for 2 classes"),
        ({"weights": np.arange(40) < 3}, {"replace": False}, "only 3 rows have a positive weight"),
        ({"class_count": 3}, {}, "a class without rows"),
        ({"y": np.arange(40) % 3}, {}, "unknown classes"),
        ({"y": np.arange(39) % 2}, {}, "39 values for 40 rows"),
        ({"x": np.zeros((5, 40))}, {}, "predictors are constant"),
        ({"x": np.full((5, 40), 4)}, {}, "Predictor 4 has a level code outside 0 to 3"),
        ({"level_counts": np.array([0, 0, 0, 4, 54])}, {}, "54 levels.* 53"),
        ({"test_x": np.zeros((4, 3))}, {}, "5 predictors"),
    ],
)
def test_invalid_input_is_rejected(simulate_data, changes, options, message):
    with pytest.raises(InputError, match=message):
        fit_trees(replace(simulate_data(40, 2), **changes), **options)
