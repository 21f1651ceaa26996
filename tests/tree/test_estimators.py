"""The single-tree estimators: scikit-learn's checks, and agreement with the R interface."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import InputError, datasets
from pysml.r import base, rpart
from pysml.tree import TreeClassifier, TreeRegressor

SEATS = datasets.load("Carseats")
SEATS["Price"] = SEATS.Price.mask(np.arange(len(SEATS)) % 6 == 0)
X = SEATS[["Price", "Age", "ShelveLoc", "Sales"]]


@pytest.mark.slow
@parametrize_with_checks(
    [
        TreeRegressor(minsplit=4, random_state=1),
        TreeRegressor(minsplit=4, method="poisson", xval=0),
        TreeClassifier(minsplit=4, random_state=1),
    ],
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("estimator", "response", "options"),
    [
        (TreeRegressor(cp=0.003), "CompPrice", {"cp": 0.003}),
        (
            TreeRegressor(method="poisson", shrink=0.5, usesurrogate=0),
            "Advertising",
            {"method": "poisson", "parms": {"shrink": 0.5}, "usesurrogate": 0},
        ),
        (
            TreeClassifier(split="information", prior=[0.5, 0.5], cost=[1, 2, 1, 3]),
            "US",
            {"parms": {"split": "information", "prior": [0.5, 0.5]}, "cost": [1, 2, 1, 3]},
        ),
    ],
)
def test_estimator_equals_the_r_interface(estimator, response, options):
    base.set_seed(4)
    expected = rpart.rpart(f"{response} ~ {' + '.join(X)}", SEATS, "Education", **options)
    model = clone(estimator).set_params(random_state=4).fit(X, SEATS[response], SEATS.Education)
    assert model.n_leaves_ == (expected.frame["var"] == "<leaf>").sum() > 2
    assert_array_equal(model.cptable_, expected.cptable)
    predict = getattr(model, "predict_proba", model.predict)
    assert_array_equal(predict(X), expected.predict(SEATS))
    importance = expected.variable_importance.reindex(X.columns, fill_value=0)
    assert_allclose(model.feature_importances_, importance / importance.sum())


def test_prune_selects_a_row_of_the_table():
    model = TreeRegressor(cp=0.001, random_state=2).fit(X.iloc[:, :3], X.Sales)
    table = model.cptable_
    best = table.loc[table.xerror.idxmin()]
    smallest = table[table.xerror <= best.xerror + best.xstd].iloc[0]
    assert smallest.nsplit < best.nsplit < model.n_leaves_ - 1
    for rule, row in (("min", best), ("one_se", smallest)):
        model.set_params(prune=rule).fit(X.iloc[:, :3], X.Sales)
        assert len(np.unique(model.apply(X.iloc[:, :3]))) == model.n_leaves_ == row.nsplit + 1


def test_predict_minimizes_the_expected_loss():
    loss = np.array([[0, 4], [1, 0]])
    model = TreeClassifier(loss=loss, xval=0).fit(X, SEATS.US)
    probabilities = model.predict_proba(X)
    assert_array_equal(model.predict(X), model.classes_[(probabilities @ loss).argmin(axis=1)])
    assert (model.predict(X) != model.classes_[probabilities.argmax(axis=1)]).any()


def test_categories_are_matched_by_name_and_a_new_one_is_missing():
    model = TreeRegressor().fit(X.iloc[:, :3], X.Sales)

    def predict_with(values):
        return model.predict(X.iloc[:, :3].assign(ShelveLoc=values))

    rotated = pd.Categorical(X.ShelveLoc, ["Medium", "Bad", "Good"])
    assert_array_equal(predict_with(rotated), predict_with(X.ShelveLoc))
    assert_array_equal(predict_with("Top"), predict_with(None))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (TreeRegressor(prune="min", xval=0), "at least two folds"),
        (TreeRegressor(prune="1se"), "prune"),
        (TreeRegressor(method="class"), "method"),
        (TreeRegressor(maxdepth=31), "maxdepth must be at most 30"),
        (TreeRegressor(cost=[1, 2]), "cost has 2 values"),
        (TreeClassifier(split="entropy"), "split"),
        (TreeClassifier(prior=[0.5, 0.6]), "sum to 1"),
    ],
)
def test_invalid_parameter_is_rejected(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(X, (SEATS.US == "Yes") * 1)
