"""The forest estimators follow scikit-learn, and grow the trees of the R interface."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import InputError, datasets
from pysml.ensemble import RandomForestClassifier, RandomForestRegressor
from pysml.r import base, randomforest

CARSEATS = datasets.load("Carseats")
X = CARSEATS[["Price", "ShelveLoc", "Income"]].assign(Age=pd.cut(CARSEATS.Age, 4))
SALES, US = CARSEATS.Sales, CARSEATS.US


def get_expected_failures(estimator):
    reason = "A weight is a sampling probability, as in R, so it does not equal repeated rows."
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@pytest.mark.slow
@parametrize_with_checks(
    [RandomForestRegressor(n_estimators=10), RandomForestClassifier(n_estimators=10)],
    expected_failed_checks=get_expected_failures,
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("options", "r_options"),
    [
        ({}, {}),
        ({"max_features": 0.8, "node_size": 20}, {"mtry": 3, "nodesize": 20}),
        ({"max_features": "sqrt", "max_leaf_nodes": 9}, {"mtry": 2, "maxnodes": 9}),
        ({"bootstrap": False, "max_samples": 0.25}, {"replace": False, "sampsize": 100}),
    ],
)
def test_regressor_equals_the_r_interface(options, r_options):
    weights = 1 + np.arange(len(X)) % 3
    model = RandomForestRegressor(
        n_estimators=20, permutation_importance=True, random_state=3, **options
    ).fit(X, SALES, weights)
    base.set_seed(3)
    expected = randomforest.randomForest(
        X, SALES, ntree=20, importance=True, weights=weights, **r_options
    )
    importance, gains = expected.importance.to_numpy().T
    assert_array_equal(model.predict(X), expected.predict(X))
    assert_array_equal(model.oob_prediction_, expected.predicted)
    assert_allclose(model.oob_score_, np.asarray(expected.rsq)[-1])
    assert_allclose(model.permutation_importances_, importance)
    assert_allclose(model.feature_importances_, gains / gains.sum())


def test_classifier_matches_dicts_to_the_classes_by_label():
    options = {"priors": {"Yes": 1, "No": 3}, "max_samples": {"Yes": 0.5, "No": 40}}
    model = RandomForestClassifier(
        n_estimators=21, cutoffs={"Yes": 0.2, "No": 0.8}, random_state=3, **options
    ).fit(X, US)
    base.set_seed(3)
    expected = randomforest.randomForest(
        X, US, ntree=21, classwt=[3, 1], sampsize=[40, 129], cutoff=[0.8, 0.2]
    )
    assert_array_equal(model.predict_proba(X), expected.predict(X, type="prob"))
    assert_array_equal(model.predict(X), expected.predict(X))
    assert_array_equal(model.oob_decision_function_, expected.votes)
    assert_array_equal(model.oob_errors_, expected.err_rate["OOB"])


def test_new_levels_are_matched_by_name():
    model = RandomForestRegressor(n_estimators=5, random_state=1).fit(X, SALES)
    rotated = X.ShelveLoc.cat.reorder_categories(np.roll(X.ShelveLoc.cat.categories, 1))
    assert_array_equal(model.predict(X.assign(ShelveLoc=rotated)), model.predict(X))
    with pytest.raises(InputError, match="ShelveLoc"):
        model.predict(X.assign(ShelveLoc="Other"))


def test_refitting_removes_the_previous_importance():
    model = RandomForestRegressor(n_estimators=2, permutation_importance=True).fit(X, SALES)
    model.set_params(permutation_importance=False).fit(X, SALES)
    assert not hasattr(model, "permutation_importances_")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_estimators": 0}, "n_estimators"),
        ({"max_features": 5}, "max_features"),
        ({"max_features": 1.5}, "max_features"),
        ({"max_features": "all"}, "max_features"),
        ({"node_size": 0}, "node_size"),
        ({"max_leaf_nodes": 1}, "max_leaf_nodes"),
        ({"bootstrap": "yes"}, "bootstrap"),
        ({"max_samples": 401}, "max_samples"),
        ({"max_samples": {"Yes": 5}}, "keys of max_samples"),
        ({"priors": [1, -1]}, "priors"),
        ({"priors": [1, 1, 1]}, "priors has 3 values for 2 classes"),
        ({"cutoffs": [0.9, 0.9]}, "sum of cutoffs"),
    ],
)
def test_invalid_parameters_are_named(options, message):
    with pytest.raises(InputError, match=message):
        RandomForestClassifier(**options).fit(X, US)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X.assign(Price=X.Price.mask(X.index == 3)), US, "Column Price of X has NaN"),
        (X.assign(Income=np.inf), US, "Income"),
        (X.assign(Store=pd.Categorical(X.index % 54)), US, "Store of X has 54 levels.* 53"),
        (X.assign(Price=X.Price * 9e305), US, "Price of X has values that exceed 9e"),
        (X.assign(Price=X.Price * -9e305), US, "Price of X has values that exceed 9e"),
        (X, ["Yes"] * 400, "one class"),
        (np.zeros((2000, 1)), np.arange(2000), "2,000 classes"),
    ],
)
def test_invalid_data_are_rejected(x, y, message):
    with pytest.raises(InputError, match=message):
        RandomForestClassifier().fit(x, y)


@pytest.mark.parametrize("estimator", [RandomForestRegressor, RandomForestClassifier])
def test_each_of_53_levels_can_be_separated(estimator):
    codes = np.arange(1060) % 53
    x, y = pd.DataFrame({"level": pd.Categorical(codes)}), (codes * 7 % 53 < 20) * 1
    model = estimator(n_estimators=3, random_state=1).fit(x, y)
    assert_allclose(model.predict(x), y, atol=1e-12)
