"""`BoostingRegressor`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from pysml import boosting


def test_custom_learner_is_boosted_from_zero(draw_sine_data):
    x, y = draw_sine_data()
    model = boosting.BoostingRegressor(LinearRegression(), n_estimators=7).fit(x, y + 10)
    assert_allclose(model.predict(x), (1 - 0.9**7) * LinearRegression().fit(x, y + 10).predict(x))


def test_default_learner_is_a_best_first_tree(draw_sine_data):
    x, y = draw_sine_data()
    actual = boosting.BoostingRegressor(max_leaf_nodes=5).fit(x, y)
    expected = boosting.BoostingRegressor(DecisionTreeRegressor(max_leaf_nodes=5)).fit(x, y)
    assert_allclose(actual.predict(x), expected.predict(x), atol=1e-12)


def test_centered_fit_equals_gbm_without_subsampling(draw_sine_data):
    x, y = draw_sine_data()
    options = {"max_leaf_nodes": 4, "min_samples_leaf": 10}
    actual = boosting.BoostingRegressor(**options).fit(x, y - y.mean())
    expected = boosting.GBMRegressor(subsample=1, **options).fit(x, y)
    assert_allclose(actual.predict(x) + y.mean(), expected.predict(x), atol=1e-12)


def test_learning_rate_callable_receives_iteration_and_residuals(draw_sine_data):
    x, y = draw_sine_data()
    model = boosting.BoostingRegressor(learning_rate=lambda b, r: r.std() / (b + 1)).fit(x, y)
    second_rate = (y - next(model.staged_predict(x))).std() / 3
    assert_allclose(model.learning_rates_[:2], [y.std() / 2, second_rate])


def test_minimum_cv_error_equals_that_of_a_refit(draw_sine_data):
    x, y = draw_sine_data()
    model = boosting.BoostingRegressor(learning_rate=0.5, max_leaf_nodes=4, cv=KFold(4)).fit(x, y)
    refit = boosting.BoostingRegressor(learning_rate=0.5, max_leaf_nodes=4)
    held_out_predictions = cross_val_predict(
        refit.set_params(n_estimators=model.n_estimators_), x, y, cv=4
    )
    assert model.n_estimators_ < 100
    assert model.cv_error_.min() == pytest.approx(np.mean((held_out_predictions - y) ** 2))
