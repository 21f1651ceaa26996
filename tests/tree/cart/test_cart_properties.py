"""Seeded properties of CART, against direct computations that do not need R."""

import itertools
import threading
from dataclasses import replace

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import xlogy

from pysml._core.progress import cancel_on_event
from pysml.tree.cart import cross_validation, methods, prediction, presorting, tree_builder
from pysml.tree.cart.fitting import compute_geometric_means, fit_tree, predict_held_out
from pysml.tree.cart.parameters import CartParameters
from pysml.tree.cart.records import LEFT, RIGHT
from pysml.tree.cart.routing import partition_rows
from pysml.tree.cart.training_data import build_training_data

ROW_COUNT = 150
LEVEL_COUNTS, ORDERED_LEVEL_COUNTS = np.array([0, 0, 0, 5, 0]), np.array([0, 0, 0, 0, 4])
PARAMETERS = CartParameters(12, 4, 0.004, 4, 5, 2, 0, 30)
FOLDS = np.arange(ROW_COUNT) % 3
CRITERIA = ("anova", "poisson", "gini 2", "gini 3", "information 2", "information 4")
_partition_rows = numba.njit(partition_rows)
parametrize_data = pytest.mark.parametrize(
    ("criterion", "seed"), list(itertools.product(CRITERIA, range(4)))
)


def simulate_data(criterion, seed, missing_fraction=0.0, row_count=ROW_COUNT):
    """Simulate continuous, tied, unordered and ordered features. Odd seeds have weights."""
    rng = np.random.default_rng(seed)
    x = np.array(
        [*rng.normal(size=(2, row_count)), *(rng.integers(k, size=row_count) for k in (9, 5, 4))]
    )
    x[1] += x[0]
    y = np.sin(2 * x[seed % 5]) + np.cos(3 * x[3]) + rng.normal(0, 0.6, row_count)
    weights = rng.uniform(0.2, 3, row_count) if seed % 2 else np.ones(row_count)
    x[rng.random(x.shape) < missing_fraction] = np.nan
    if criterion == "anova":
        response = methods.build_numeric_response(y, weights)
    elif criterion == "poisson":
        exposure = rng.uniform(0.5, 2, row_count)
        events = rng.poisson(np.exp(y) * exposure) * 1.0
        response = methods.build_rate_response(events, exposure, weights, 1, "deviance")
    else:
        rule, class_count = criterion.split()
        codes = y.argsort().argsort() * int(class_count) // row_count
        response = methods.build_class_response(codes, weights, int(class_count), None, None, rule)
    return build_data(x, response)


def build_data(x, response):
    return build_training_data(x, LEVEL_COUNTS, ORDERED_LEVEL_COUNTS, [*"abcde"], response)


def compute_impurity(response, mask):
    y, weights = response.y[mask], response.weights[mask]
    if isinstance(response, methods.RateResponse):
        return -2 * xlogy(weights @ y, weights @ y / (weights @ response.exposure[mask]))
    if not isinstance(response, methods.ClassResponse):
        return weights @ (y - np.average(y, weights=weights)) ** 2
    totals = np.bincount(y.astype(int), weights)
    shares = totals / totals.sum()
    return totals @ (1 - shares) if response.split_rule == "gini" else -xlogy(totals, shares).sum()


def iterate_partitions(column, level_count):
    if not level_count:
        yield from (column < value for value in np.unique(column))
    for size in range(1, level_count):
        for levels in itertools.combinations(range(level_count), size):
            yield np.isin(column, levels)


def select_node_rows(fit, index):
    numbers, depths = fit.tree.nodes["number"], fit.tree.depths
    shifts = depths[fit.row_nodes] - depths[index]
    return (shifts >= 0) & (numbers[fit.row_nodes] >> np.maximum(shifts, 0) == numbers[index])


@parametrize_data
def test_each_split_has_the_least_impurity(criterion, seed):
    data = simulate_data(criterion, seed)
    fit = fit_tree(data, replace(PARAMETERS, minbucket=1, maxdepth=2), None)
    assert len(fit.tree.nodes) > 1
    for index in np.flatnonzero(~fit.tree.is_leaf):
        rows = select_node_rows(fit, index)

        def sum_impurities(is_left, rows=rows):
            sides = rows & is_left, rows & ~is_left
            return sum(compute_impurity(data.response, side) for side in sides if side.any())

        expected = min(
            sum_impurities(is_left)
            for column, level_count in zip(data.features.x, LEVEL_COUNTS, strict=True)
            for is_left in iterate_partitions(column, level_count)
        )
        assert_allclose(sum_impurities(select_node_rows(fit, index + 1)), expected, atol=1e-9)


@parametrize_data
def test_nodes_respect_the_limits_and_training_rows_return_to_their_leaves(criterion, seed):
    data = simulate_data(criterion, seed)
    fit = fit_tree(data, replace(PARAMETERS, maxdepth=4), None)
    sizes = fit.tree.nodes["row_count"]
    assert sizes.tolist() == [select_node_rows(fit, index).sum() for index in range(len(sizes))]
    assert sizes.min() >= PARAMETERS.minbucket
    assert sizes[~fit.tree.is_leaf].min() >= PARAMETERS.minsplit
    assert fit.tree.depths.max() <= 4
    for x in (data.features.x.T, data.features.x.T.copy()):
        assert_array_equal(fit.tree.find_nodes(x), fit.row_nodes)


@parametrize_data
def test_each_row_of_the_table_describes_its_pruned_tree(criterion, seed):
    fit = fit_tree(simulate_data(criterion, seed), PARAMETERS, None)
    assert (np.diff(fit.table[:, 0]) < 0).all()
    for cp, split_count, relative_risk in fit.table:
        tree = fit.prune_tree(cp).tree
        risks = tree.nodes["risk"]
        assert tree.is_leaf.sum() == split_count + 1
        assert_allclose(risks[tree.is_leaf].sum() / risks[0], relative_risk, atol=1e-12)


@parametrize_data
@pytest.mark.parametrize("missing_fraction", [0, 0.1])
def test_gain_bounds_do_not_change_the_tree(criterion, seed, missing_fraction):
    """Without competitors, as in the folds, the search skips features by their bounds."""
    data = simulate_data(criterion, seed, missing_fraction, 600)
    bounded, exhaustive = (
        fit_tree(data, replace(PARAMETERS, cp=0, maxcompete=count), None) for count in (0, 4)
    )
    assert_array_equal(bounded.row_nodes, exhaustive.row_nodes)
    assert_array_equal(bounded.table, exhaustive.table)


@pytest.mark.parametrize("seed", range(4))
def test_held_out_rows_are_predicted_by_a_tree_grown_without_them(seed):
    data, parameters = simulate_data("anova", seed), replace(PARAMETERS, cp=0, maxdepth=2)
    actual = predict_held_out(data, parameters, FOLDS, np.zeros(1), False)[:, 0, 0]
    x, response = data.features.x, data.response
    for rows in (np.not_equal(FOLDS, fold) for fold in range(3)):
        subset = build_data(x[:, rows], methods.Response(response.y[rows], response.weights[rows]))
        tree = fit_tree(subset, parameters, None).tree
        assert_allclose(actual[~rows], tree.nodes["value"][tree.find_nodes(x.T[~rows])])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("usesurrogate", range(3))
def test_xerror_is_the_error_of_the_held_out_predictions(seed, usesurrogate):
    data = simulate_data("anova", seed, 0.1)
    parameters = replace(PARAMETERS, usesurrogate=usesurrogate)
    table = fit_tree(data, parameters, FOLDS).table
    thresholds = compute_geometric_means(table[:, 0], 10 * table[0, 0])
    predictions = predict_held_out(data, parameters, FOLDS, thresholds, False)[:, :, 0]
    errors = data.response.weights @ (data.response.y[:, None] - predictions) ** 2
    assert_allclose(table[:, 3], errors / data.root_risk)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_copy_of_a_feature_is_a_perfect_surrogate(criterion):
    data = simulate_data(criterion, 0)
    x = data.features.x.copy()
    x[1] = -x[0]
    fit = fit_tree(build_data(x, data.response), PARAMETERS, None)
    primaries = fit.tree.splits[fit.tree.nodes["first_split"][~fit.tree.is_leaf]]
    assert 0 in primaries["feature"]
    x[0] = np.nan
    assert_array_equal(fit.tree.find_nodes(x.T), fit.row_nodes)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_threads_and_interrupt_checks_do_not_change_the_fit(criterion, monkeypatch):
    data = simulate_data(criterion, 1, 0.1)
    expected = fit_tree(data, PARAMETERS, FOLDS)
    expected_nodes = expected.tree.find_nodes(data.features.x.T)
    monkeypatch.setattr(tree_builder, "_OPERATIONS_PER_INTERRUPT_CHECK", 1)
    monkeypatch.setattr(tree_builder, "_INITIAL_SPLIT_NODE_COUNT", 1)
    monkeypatch.setattr(cross_validation, "_OPERATIONS_PER_INTERRUPT_CHECK", 1)
    monkeypatch.setattr(prediction, "_ROWS_PER_INTERRUPT_CHECK", 7)
    actual = fit_tree(data, PARAMETERS, FOLDS, n_jobs=2)
    assert_array_equal(actual.table, expected.table)
    assert_array_equal(actual.tree.splits, expected.tree.splits)
    assert_array_equal(actual.tree.find_nodes(data.features.x.T), expected_nodes)


@pytest.mark.parametrize("seed", range(6))
def test_row_orders_are_sorted_with_missing_values_last(seed):
    data = simulate_data("anova", seed, 0.1, 10 + 200 * seed)
    orders = presorting.sort_rows(data.features, ORDERED_LEVEL_COUNTS)
    assert (np.sort(orders) == np.arange(data.row_count)).all()
    for feature in np.flatnonzero(LEVEL_COUNTS == 0):
        column = data.features.x[feature]
        assert_array_equal(column[orders[data.features.order_indices[feature]]], np.sort(column))


@pytest.mark.parametrize("row_count", [0, 1, 7, 8, 9, 16, 1003])
def test_partition_is_stable_and_stays_in_its_range(row_count):
    rng = np.random.default_rng(row_count)
    directions = rng.integers(-1, 2, row_count + 16).astype(np.int8)
    rows = rng.permutation(row_count + 16).astype(np.uint32)
    original, buffer = rows.copy(), np.zeros(row_count + 16, np.uint32)
    counts = _partition_rows(rows[8:-8], directions, buffer)
    sides = [original[8:-8][directions[original[8:-8]] == side] for side in (LEFT, RIGHT)]
    assert counts == tuple(map(len, sides))
    assert_array_equal(rows[8:][: sum(counts)], np.concatenate(sides))
    assert_array_equal(rows[np.r_[:8, -8:0]], original[np.r_[:8, -8:0]])
    assert not buffer[row_count + 1 :].any()


@parametrize_data
def test_unit_weights_give_the_surrogates_of_equal_weights(criterion, seed):
    """Weights of 1 use a search that skips blocks of rows, and weights of 2 do not."""
    data = simulate_data(criterion, 2 * seed, 0.1, 600)
    changes = {"shrink": 0.0} if criterion == "poisson" else {}
    responses = (replace(data.response, weights=np.full(600, k), **changes) for k in (1.0, 2.0))
    actual, expected = (
        fit_tree(build_data(data.features.x, response), PARAMETERS, None).tree.splits
        for response in responses
    )
    for field in ("feature", "threshold", "row_count", "adjusted_agreement"):
        assert_array_equal(actual[field], expected[field])


def test_a_fit_can_be_canceled():
    (stop_event := threading.Event()).set()
    with cancel_on_event(stop_event), pytest.raises(InterruptedError):
        fit_tree(simulate_data("anova", 0), PARAMETERS, None)
