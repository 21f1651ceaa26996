"""Predictions, and the functions that use a fitted forest."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.r import base, randomforest

SEATS = datasets.load("Carseats")[:120].assign(Text=lambda d: d.ShelveLoc.astype(str))
X = SEATS[["Price", "Age", "ShelveLoc", "Text"]]


@pytest.fixture
def regressor():
    return randomforest.randomForest(X, SEATS.Sales, ntree=10, mtry=2, importance=True)


@pytest.fixture
def classifier():
    return randomforest.randomForest(X, SEATS.US, ntree=4, keep_inbag=True)


def test_a_prediction_does_not_depend_on_other_rows_or_on_the_order_of_levels(regressor):
    expected = regressor.predict(X)
    reordered = X.assign(ShelveLoc=X.ShelveLoc.cat.reorder_categories(["Good", "Medium", "Bad"]))
    pd.testing.assert_series_equal(regressor.predict(reordered.iloc[:, ::-1]), expected)
    assert [regressor.predict(X[k : k + 1]).item() for k in range(6)] == expected[:6].tolist()
    assert regressor.predict(X.iloc[3]).item() == expected[3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Text": "Other"}, "'Text' has the new level 'Other'"),
        ({"ShelveLoc": "Other"}, "'ShelveLoc' has the new level 'Other'"),
        ({"ShelveLoc": 1.0}, "has the new level '1'"),
        ({"Age": np.inf}, "Infinite values"),
        ({"Age": "old"}, "Age was numeric"),
    ],
)
def test_invalid_new_data_are_rejected(regressor, change, message):
    with pytest.raises(InputError, match=message):
        regressor.predict(X.assign(**change))


@pytest.mark.parametrize("row_count", [0, 1, 3])
def test_rows_with_missing_values_have_missing_predictions(regressor, classifier, row_count):
    rows = X[:row_count].assign(Age=[np.nan, 30, 40][:row_count])
    for model in (regressor, classifier):
        result = model.predict(rows, predict_all=True, nodes=True)
        assert result.aggregate.isna().tolist() == [True, False, False][:row_count]
        assert result.individual.shape == (row_count, model.ntree)
        assert result.nodes.index.tolist() == [1, 2][: max(row_count - 1, 0)]


def test_nodes_are_the_rows_of_get_tree(regressor):
    result = regressor.predict(X, predict_all=True, nodes=True)
    leaves = randomforest.getTree(regressor, 2).iloc[result.nodes["2"] - 1]
    assert (leaves.status == -1).all()
    assert leaves.prediction.tolist() == result.individual[1].tolist()
    assert randomforest.varUsed(regressor).sum() == sum(randomforest.treesize(regressor) - 1)


def test_ties_are_broken_without_advancing_the_shared_generator(classifier):
    base.set_seed(1)
    first, second, uniform = classifier.predict(X), classifier.predict(X), base.runif(1)
    assert not first.equals(second)
    base.set_seed(1)
    assert classifier.predict(X).equals(first)
    base.set_seed(1)
    assert classifier.predict(X).equals(first)
    assert base.runif(1) == uniform


def test_estimators_predict_like_the_model(regressor, classifier):
    np.testing.assert_array_equal(regressor.to_estimator().predict(X), regressor.predict(X))
    estimator, expected = classifier.to_estimator(), classifier.predict(X, "prob")
    np.testing.assert_array_equal(estimator.predict_proba(X), expected)
    np.testing.assert_array_equal(estimator.predict(X), expected.idxmax(axis=1))


def test_a_grown_regression_forest_has_the_statistics_of_one_fit():
    """`grow` continues the random stream, so the trees are those of a single larger fit."""
    options = {"localImp": True, "keep_inbag": True, "xtest": X[:9], "keep_forest": True}
    base.set_seed(1)
    expected = randomforest.randomForest(X, SEATS.Sales, ntree=12, **options)
    base.set_seed(1)
    actual = randomforest.grow(randomforest.randomForest(X, SEATS.Sales, ntree=3, **options), 9)
    for name in (
        "predicted",
        "oob_times",
        "importance",
        "importanceSD",
        "localImportance",
        "inbag",
    ):
        np.testing.assert_allclose(getattr(actual, name), getattr(expected, name), atol=1e-12)
    np.testing.assert_allclose(actual.test.predicted, expected.test.predicted)
    np.testing.assert_array_equal(actual.forest.xbestsplit, expected.forest.xbestsplit)
    assert actual.mse is None


def test_a_grown_classifier_counts_the_votes_of_all_trees_and_uses_its_cutoff():
    options = {"keep_inbag": True, "xtest": X[:9], "keep_forest": True, "cutoff": [0.83, 0.17]}
    model = randomforest.grow(randomforest.randomForest(X, SEATS.US, ntree=3, **options), 20)
    is_yes = model.predict(X, predict_all=True).individual == "Yes"
    fractions = is_yes.astype(float).where(model.inbag == 0).mean(axis=1)
    np.testing.assert_allclose(model.votes["Yes"], fractions)
    np.testing.assert_allclose(model.test.votes["Yes"], is_yes[:9].mean(axis=1))
    assert (model.predicted == "Yes").equals(fractions > 0.17)
    assert (model.err_rate, model.confusion) == (None, None)


def test_forests_on_different_rows_are_combined_without_results_by_row():
    parts = [
        randomforest.randomForest(X, SEATS.Sales, subset=rows, ntree=count)
        for rows, count in ((range(60), 2), (range(60, 120), 6))
    ]
    model = randomforest.combine(*parts)
    np.testing.assert_allclose(
        model.predict(X), (parts[0].predict(X) + 3 * parts[1].predict(X)) / 4
    )
    assert (model.predicted, model.y, model.oob_times) == (None, None, None)
    assert "Number of trees: 8" in str(model)
    with pytest.raises(InputError, match="different rows"):
        model.predict()


def test_partial_dependence_is_the_mean_prediction_at_each_value():
    model = randomforest.randomForest("Sales ~ log(Price) + Text + Age", SEATS, ntree=5)
    for name in ("Price", "Text", "Age"):
        curve = randomforest.partialPlot(model, SEATS, name, n_pt=3, plot=False)
        expected = [model.predict(SEATS.assign(**{name: value})).mean() for value in curve.x]
        np.testing.assert_allclose(curve.y, expected)


def test_functions_reject_what_the_model_lacks(regressor, classifier):
    without_trees = randomforest.randomForest(X, SEATS.US, xtest=X, ntree=2)
    unsupervised = randomforest.randomForest(X, ntree=2)
    for call, message in [
        (lambda: without_trees.predict(X), "keep_forest=True"),
        (lambda: randomforest.getTree(without_trees), "keep_forest=True"),
        (lambda: unsupervised.predict(X), "unsupervised"),
        (unsupervised.plot, "no error curve"),
        (lambda: regressor.predict(X, "prob"), "requires a classification"),
        (lambda: regressor.predict(nodes=True), "nodes has no effect without newdata"),
        (lambda: regressor.predict(proximity=True), "proximity requires newdata"),
        (lambda: randomforest.getTree(regressor, 11), "k must be at most 10"),
        (lambda: randomforest.importance(classifier, 1), "importance=True"),
        (lambda: randomforest.importance(regressor, 3), "type must be 1 or 2"),
        (lambda: randomforest.margin(regressor), "requires a classification"),
        (lambda: randomforest.MDSplot(classifier, SEATS.US), "proximity=True"),
        (lambda: randomforest.partialPlot(regressor, X, "price"), "Did you mean 'Price'"),
        (lambda: randomforest.combine(regressor, classifier), "differ in their type"),
        (lambda: randomforest.combine(X), "Expected a model from randomForest"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
