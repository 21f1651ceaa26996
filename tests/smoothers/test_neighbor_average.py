"""`LocalAverage` agrees with a brute-force computation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from pysml.smoothers import LocalAverage


@pytest.mark.parametrize("feature_count", [1, 3])
@pytest.mark.parametrize("weighting", ["box", "exponential"])
def test_predictions_and_loo_error_match_brute_force(simulate_sine, feature_count, weighting):
    x, y, row_weights = simulate_sine(feature_count, feature_count=feature_count)
    new_x = simulate_sine(9, 50, feature_count)[0]

    def compute_weights(queries):
        distances = cdist(queries, x)
        return row_weights * (distances <= 0.4 if weighting == "box" else np.exp(-distances / 0.4))

    model = LocalAverage(t=[0.4], weights=weighting).fit(x, y, row_weights)
    weights = compute_weights(new_x)
    assert_allclose(model.predict(new_x), weights @ y / weights.sum(axis=1))
    loo_weights = compute_weights(x) * (1 - np.eye(200))
    squared_errors = (y - loo_weights @ y / loo_weights.sum(axis=1)) ** 2
    assert_allclose(model.loo_errors_, np.average(squared_errors, weights=row_weights))


@pytest.mark.parametrize("n", [1, 32, 33, 65, 3000])
@pytest.mark.parametrize("p", [1, 2, 6])
def test_kd_tree_finds_all_neighbors_with_tied_coordinates(n, p):
    rng = np.random.default_rng(n + p)
    x, new_x, y = rng.integers(0, 12, (n, p)), rng.integers(-3, 15, (99, p)), rng.normal(size=n)
    for radius in (0.5, 2, 5, 1e200):
        is_neighbor = cdist(new_x, x) <= radius
        counts = np.where(is_neighbor.any(axis=1), is_neighbor.sum(axis=1), np.nan)
        actual = LocalAverage(t=radius).fit(x, y).predict(new_x)
        assert_allclose(actual, is_neighbor @ y / counts, atol=1e-13)


def test_empty_neighborhood_gives_nan_and_radius_is_inclusive():
    model = LocalAverage(t=1).fit([[0], [1], [5]], [2, 4, 9])
    assert_array_equal(model.predict([[0], [3], [4]]), [3, np.nan, 9])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("weighting", ["box", "exponential"])
def test_radius_search_attains_the_error_of_a_grid_search(simulate_sine, seed, weighting):
    x, y, _ = simulate_sine(seed, feature_count=1 + seed % 2)
    search_model = LocalAverage(weights=weighting).fit(x, y)
    grid_model = LocalAverage(t=np.geomspace(0.001, 2, 40), weights=weighting).fit(x, y)
    assert search_model.loo_errors_.min() < 1.05 * grid_model.loo_errors_.min()
