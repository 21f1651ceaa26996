"""Sorting and binning of the features."""

import numpy as np
from numpy.testing import assert_array_equal

from pysml import boosting
from pysml.boosting.binning import bin_features


def test_sort_is_stable_for_values_that_differ_in_the_last_bits():
    rng = np.random.default_rng(0)
    special_values = [np.nan, -np.inf, np.inf, 0.0, -0.0, 5e-324, -5e-324]
    x = np.array([1 + rng.integers(0, 900, 2000) * 2.0**-52, rng.choice(special_values, 2000)])
    for column, order in zip(x, bin_features(x, np.zeros(2, int), 2000).order, strict=True):
        assert_array_equal(order, np.lexsort((column, ~np.isnan(column))))


def test_split_is_found_after_thousands_of_constant_columns():
    x = np.zeros((60, 30_000))
    x[:, -1] = np.arange(60)
    model = boosting.BoostingRegressor(n_estimators=1, learning_rate=1).fit(x, x[:, -1] > 20)
    assert_array_equal(model.predict(x).round(), x[:, -1] > 20)
