"""`GBMRegressor` and `GBMClassifier`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pysml import InputError, boosting
from pysml.r import base, gbm


def test_estimators_equal_the_r_interface(carseats, iris):
    x, y = carseats
    base.set_seed(5)
    expected = gbm.gbm("y ~ .", "gaussian", x.assign(y=y), interaction_depth=3)
    model = boosting.GBMRegressor(max_leaf_nodes=4, random_state=5).fit(x, y)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(x), expected.fit)
    assert_array_equal(list(model.staged_predict(x))[6], expected.predict(x, 7))
    base.set_seed(5)
    expected = gbm.gbm("Species ~ .", "multinomial", iris).predict(iris, type="response")
    classifier = boosting.GBMClassifier(random_state=5).fit(iris.iloc[:, :4], iris.Species)
    assert_array_equal(classifier.predict_proba(iris.iloc[:, :4]), expected)


def test_warm_start_equals_a_single_fit(carseats):
    model = boosting.GBMRegressor(n_estimators=40, warm_start=True, random_state=2).fit(*carseats)
    model.set_params(n_estimators=100).fit(*carseats)
    expected = boosting.GBMRegressor(random_state=2).fit(*carseats)
    assert_array_equal(model.predict(carseats[0]), expected.predict(carseats[0]))


def test_early_stopping_truncates_at_the_best_iteration(draw_sine_data):
    options = {"n_estimators": 5000, "max_leaf_nodes": 6, "random_state": 1}
    model = boosting.GBMRegressor(n_iter_no_change=15, **options).fit(*draw_sine_data())
    long_fit = boosting.GBMRegressor(n_iter_no_change=5000, **options).fit(*draw_sine_data())
    assert 5 < model.n_estimators_ == np.argmin(model.validation_score_) + 1 < 500
    assert_array_equal(model.validation_score_, long_fit.validation_score_[: model.n_estimators_])


def test_early_stopping_discards_divergent_iterations():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=2000), "exposure": rng.uniform(50, 150, 2000)})
    x, y = data[["exposure"]], rng.poisson(data.exposure * 0.1)
    base.set_seed(1)
    model = boosting.GBMRegressor(learning_rate=2.5, n_iter_no_change=50).fit(x, y)
    assert model.n_estimators_ == 1


def test_constraints_accept_column_names_and_indices(draw_quadratic_data):
    x, y = draw_quadratic_data(200)
    frame = pd.DataFrame(x, columns=[*"abcd"])
    errors = [
        boosting.GBMRegressor(monotonic_cst=signs, random_state=1).fit(frame, y).train_score_
        for signs in ([1, 0, 0, 0], {"a": 1}, {0: 1})
    ]
    assert_array_equal(errors[1:], [errors[0]] * 2)
    with pytest.raises(InputError, match="monotonic_cst"):
        boosting.GBMRegressor(monotonic_cst={"e": 1}).fit(frame, y)


def test_divergence_with_a_finite_error_is_rejected(draw_quadratic_data):
    x, y = draw_quadratic_data(200)
    with pytest.raises(InputError, match=r"diverged.* by iteration \d"):
        boosting.GBMRegressor(n_estimators=20, learning_rate=3, random_state=1).fit(x, y)


def test_missing_response_error_names_y(draw_sine_data):
    x, y = draw_sine_data()
    with pytest.raises(InputError, match=r"\by\b.*(NaN|missing)"):
        boosting.GBMRegressor().fit(x, np.where(y > 2, np.nan, y))
