"""Properties of deviance trees that hold for any data."""

import itertools
import threading
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import xlogy

from pysml import InputError
from pysml._core.progress import cancel_on_event
from pysml.tree.deviance import split_search
from pysml.tree.deviance.growth import format_cut, grow_tree, round_cut
from pysml.tree.deviance.losses import Loss
from pysml.tree.deviance.pruning import compute_training_losses, cross_validate, find_pruning_path
from pysml.tree.deviance.training_data import GrowthSettings, TreeData

FULL_DEPTH = GrowthSettings(1, 2, 0.0)
LEVEL_COUNTS = np.array([0, 0, 6, 5])
IS_ORDERED = np.array([False, False, False, True])


def simulate_data(seed, class_count, row_count=60, is_weighted=False):
    rng = np.random.default_rng(seed)
    x = np.array(
        [
            rng.normal(size=row_count),
            rng.integers(8, size=row_count),
            *(rng.integers(count, size=row_count) for count in LEVEL_COUNTS[2:]),
        ]
    )
    y = np.sin(2 * x[seed % 4]) + rng.normal(0, 0.5, row_count)
    if class_count:
        y = np.argsort(np.argsort(y)) * class_count // row_count * 1.0
    weights = rng.uniform(1, 3, row_count) if is_weighted else np.ones(row_count)
    return TreeData(x, y, weights, class_count, LEVEL_COUNTS, IS_ORDERED, IS_ORDERED)


def select_rows(data, rows):
    return replace(data, x=data.x[:, rows].copy(), y=data.y[rows], weights=data.weights[rows])


def compute_impurity(data, mask, is_gini):
    y, weights = data.y[mask], data.weights[mask]
    if not data.class_count:
        return weights @ (y - np.average(y, weights=weights)) ** 2
    totals = np.bincount(y.astype(int), weights)
    shares = totals / totals.sum()
    return 2 * (totals @ (1 - shares) if is_gini else -xlogy(totals, shares).sum())


def iterate_left_masks(data):
    for column, is_cut in zip(data.x, (LEVEL_COUNTS == 0) | IS_ORDERED, strict=True):
        values = np.unique(column)
        for size in range(1, len(values)):
            for left in [values[:size]] if is_cut else itertools.combinations(values, size):
                yield np.isin(column, left)


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("class_count", "is_gini"), [(0, 0), (2, 0), (2, 1), (4, 0), (4, 1)])
def test_root_split_has_the_lowest_impurity(class_count, is_gini, is_weighted):
    for seed in range(8):
        data = simulate_data(seed, class_count, is_weighted=is_weighted)
        tree, row_nodes = grow_tree(data, replace(FULL_DEPTH, is_gini=bool(is_gini)))
        impurities = [
            compute_impurity(data, mask, is_gini) + compute_impurity(data, ~mask, is_gini)
            for mask in (row_nodes < tree.children[0, 1], *iterate_left_masks(data))
        ]
        assert impurities[0] == pytest.approx(min(impurities[1:]), rel=1e-12)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_training_rows_are_predicted_from_their_own_nodes(shift):
    data = simulate_data(0, 0, 300)
    data.x[:2] += shift
    data.x[np.random.default_rng(1).random(data.x.shape) < 0.05] = np.nan
    tree, row_nodes = grow_tree(data, FULL_DEPTH)
    assert not tree.is_leaf[row_nodes].all()
    assert_array_equal(tree.find_nodes(data.x), row_nodes)


@pytest.mark.parametrize("class_count", [0, 3])
def test_rows_without_weight_have_no_effect(class_count):
    data = simulate_data(2, class_count, is_weighted=True)
    data.weights[::4] = 0
    tree, row_nodes = grow_tree(data, GrowthSettings(2, 4))
    expected, _ = grow_tree(select_rows(data, data.weights > 0), GrowthSettings(2, 4))
    assert_array_equal(tree.nodes, expected.nodes)
    assert_array_equal(row_nodes, tree.find_nodes(data.x))


def test_a_shift_of_the_response_changes_no_split():
    data = simulate_data(0, 0)
    trees = [grow_tree(replace(data, y=data.y + y), GrowthSettings())[0] for y in (0, 1e9)]
    assert_array_equal(*(tree.nodes[["number", "feature", "threshold"]] for tree in trees))


@pytest.mark.parametrize("is_weighted", [False, True])
def test_a_search_in_chunks_finds_the_same_levels(monkeypatch, is_weighted):
    data = simulate_data(2, 3, 200, is_weighted)
    data.x[2] = 2 * data.x[2] + (data.x[0] > 0)
    data = replace(data, level_counts=np.array([0, 0, 12, 5]))
    expected, _ = grow_tree(data, GrowthSettings())
    monkeypatch.setattr(split_search, "_OPERATIONS_PER_INTERRUPT_CHECK", 1)
    assert_array_equal(grow_tree(data, GrowthSettings())[0].nodes, expected.nodes)


def test_a_search_over_32_levels_can_be_canceled():
    data = simulate_data(0, 3, 320)
    data.x[2] = np.arange(320) % 32
    grow_tree(simulate_data(0, 3), GrowthSettings())  # compiles before the timer starts
    stop_event = threading.Event()
    threading.Timer(0.05, stop_event.set).start()
    with cancel_on_event(stop_event), pytest.raises(InterruptedError):
        grow_tree(replace(data, level_counts=np.array([0, 0, 32, 5])), GrowthSettings(5, 320))


@pytest.mark.parametrize(("row_count", "is_too_deep"), [(31, False), (32, True)])
def test_depth_limit(row_count, is_too_deep):
    x, flags = np.arange(row_count, dtype=float)[None], np.zeros(1, bool)
    data = TreeData(x, x[0] % 2, np.ones(row_count), 2, np.zeros(1, int), flags, flags)
    if is_too_deep:
        with pytest.raises(InputError, match="maximum depth of 30"):
            grow_tree(data, FULL_DEPTH)
    else:
        assert grow_tree(data, FULL_DEPTH)[0].nodes["number"].max() >> 30 == 1


@pytest.mark.parametrize(
    ("lower", "upper", "expected"),
    [(1.9, 3.0, "2.45"), (1e6, 1e6 + 1, "1000000.5"), (0.3, 0.1 + 0.2, "0.30000000000000004")],
)
def test_a_cut_has_the_digits_that_separate_its_neighbors(lower, upper, expected):
    assert format_cut(round_cut(lower, upper, as_in_r=False)) == expected


def find_lowest_cost(tree, losses, penalty, node=0):
    as_leaf = losses.reaching[node] + penalty
    if tree.is_leaf[node]:
        return as_leaf
    costs = (find_lowest_cost(tree, losses, penalty, child) for child in tree.children[node])
    return min(as_leaf, losses.staying[node] + sum(costs))


@pytest.mark.parametrize("scale", [1, 1e-6])
@pytest.mark.parametrize("loss", [Loss(), Loss(np.array([[0, 1, 2], [3, 0, 1], [1, 1, 0.0]]))])
def test_each_subtree_is_optimal_between_its_penalties(loss, scale):
    data = simulate_data(1, 0 if loss.costs is None else 3, 150)
    data.x[0, ::9] = np.nan
    data = replace(data, y=data.y * (scale if loss.costs is None else 1))
    tree, row_nodes = grow_tree(data, GrowthSettings(3, 6, 0.002))
    losses = compute_training_losses(tree, loss, row_nodes, data.y, data.weights)
    path = find_pruning_path(tree, losses, as_in_r=False)
    penalties = (path.penalties[1:-1] + path.penalties[2:]) / 2
    costs = path.sum_losses(tree, losses)[1:-1] + penalties * path.count_leaves(tree)[1:-1]
    assert len(penalties) > 3
    assert_allclose(costs, [find_lowest_cost(tree, losses, k) for k in penalties], rtol=1e-12)


def test_cross_validation_equals_separate_fits():
    data, settings = simulate_data(3, 0, 90, is_weighted=True), GrowthSettings(2, 4)
    folds, penalties, expected = np.arange(90) % 3, np.array([0, 2, 8, 1e3]), np.zeros(4)
    for fold in range(3):
        training, test = select_rows(data, folds != fold), select_rows(data, folds == fold)
        tree, row_nodes = grow_tree(training, settings)
        losses = compute_training_losses(tree, Loss(), row_nodes, training.y, training.weights)
        path = find_pruning_path(tree, losses, as_in_r=False)
        for index, step in enumerate(path.select_steps(penalties)):
            subtree, _ = tree.collapse_nodes(path.list_collapsed_nodes(step))
            errors = test.y - subtree.nodes["value"][subtree.find_nodes(test.x)]
            expected[index] += test.weights @ errors**2
    actual = cross_validate(data, settings, Loss(), folds, penalties, (data.y, data.weights))
    assert_allclose(actual, expected, rtol=1e-12)
