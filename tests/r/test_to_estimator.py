"""`to_estimator`: models of the R interface in scikit-learn's pipelines and metrics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier, is_outlier_detector, is_regressor
from sklearn.inspection import permutation_importance
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pysml import InputError, datasets
from pysml.r import e1071, gam, gbm, mgcv, stats, svmpath

CATS = datasets.load("cats")
# Unsorted levels check that `classes_` is sorted, as scikit-learn requires.
CATS["Sex"] = CATS.Sex.cat.reorder_categories(["M", "F"])
IRIS = datasets.load("iris")[::-1]


@pytest.mark.parametrize(
    ("fit_model", "options"),
    [
        (lambda: e1071.svm("Hwt ~ .", CATS), {}),
        (lambda: stats.lm("Hwt ~ Sex * poly(Bwt, 2)", CATS), {}),
        (lambda: stats.glm("Hwt ~ .", stats.Gamma("log"), CATS), {"type": "response"}),
        (lambda: stats.loess("Hwt ~ Bwt", CATS), {}),
        (lambda: gam.gam("Hwt ~ s(Bwt) + Sex", data=CATS), {}),
        (lambda: mgcv.gam("Hwt ~ s(Bwt)", stats.Gamma("log"), CATS), {"type": "response"}),
        (
            lambda: gbm.gbm("round(Hwt) ~ Sex + offset(log(Bwt))", "poisson", CATS),
            {"type": "response", "include_offset": True},
        ),
    ],
)
def test_regressor_predicts_the_response_in_a_pipeline(fit_model, options):
    model, x = fit_model(), CATS.drop(columns="Hwt")
    estimator = model.to_estimator()
    pipeline = clone(make_pipeline(FunctionTransformer(), estimator)).fit(x[:9], CATS.Hwt[:9])
    assert is_regressor(estimator)
    assert_array_equal(pipeline.predict(x), model.predict(x, **options))
    assert pipeline.score(x, CATS.Hwt) > 0.5
    importances = permutation_importance(estimator, x, CATS.Hwt, random_state=0).importances_mean
    assert x.columns[importances.argmax()] == "Bwt"


@pytest.mark.parametrize(
    ("fit_model", "y"),
    [
        (lambda: e1071.svm("Sex ~ .", CATS, probability=True), CATS.Sex),
        (lambda: e1071.svm("Sex ~ .", CATS[::-1], probability=True), CATS.Sex),
        (lambda: stats.glm("Sex ~ .", "binomial", CATS), CATS.Sex),
        (lambda: stats.glm("I(Sex == 'M') ~ .", stats.binomial("cloglog"), CATS), CATS.Sex == "M"),
        (lambda: gam.gam("Sex ~ s(Bwt, 2)", "binomial", CATS), CATS.Sex),
        (lambda: mgcv.gam("Sex ~ s(Bwt, k = 4)", "binomial", CATS), CATS.Sex),
        (lambda: gbm.gbm("as.numeric(Sex == 'F') ~ .", "adaboost", CATS), (CATS.Sex == "F") * 1),
        (lambda: gbm.gbm("Sex ~ .", "multinomial", CATS), CATS.Sex),
    ],
)
def test_binary_classifier_follows_scikit_learn_conventions(fit_model, y):
    estimator, x = fit_model().to_estimator(), CATS.drop(columns="Sex")
    assert is_classifier(estimator)
    assert estimator.classes_.tolist() == sorted(set(y))
    is_positive = estimator.decision_function(x) > 0
    assert_array_equal(estimator.predict(x), estimator.classes_[is_positive * 1])
    assert_allclose(estimator.predict_proba(x).sum(axis=1), 1)
    assert estimator.score(x, y) > 0.7
    assert get_scorer("roc_auc")(estimator, x, y) > 0.8
    assert get_scorer("neg_log_loss")(estimator, x, y) > -0.55


def test_multiclass_estimators_preserve_labels_and_probabilities():
    model = e1071.svm("Species ~ .", IRIS, probability=True)
    estimator = model.to_estimator()
    assert_array_equal(estimator.predict(IRIS), model.predict(IRIS))
    expected = model.predict(IRIS, probability=True).probabilities[estimator.classes_]
    assert_array_equal(estimator.predict_proba(IRIS), expected)
    integer_labeled = IRIS.assign(Species=10 - IRIS.Species.cat.codes.astype(int))
    estimator = gbm.gbm("Species ~ .", "multinomial", integer_labeled, n_trees=20).to_estimator()
    assert estimator.classes_.tolist() == [8, 9, 10]
    assert estimator.score(integer_labeled, integer_labeled.Species) > 0.9


def test_estimators_of_models_without_a_formula_match_predict():
    x, signs = CATS[["Bwt", "Hwt"]], np.where(CATS.Sex == "M", 1, -1)
    path = svmpath.svmpath(x, signs)
    assert_array_equal(path.to_estimator(2).predict(x), path.predict(x, 2, "class"))
    assert not hasattr(path.to_estimator(), "predict_proba")
    spline = stats.smooth_spline(CATS.Bwt, CATS.Hwt, df=3)
    assert_array_equal(spline.to_estimator().predict(x[["Bwt"]]), spline.predict(x.Bwt).y)
    one_class = e1071.svm(x)
    assert is_outlier_detector(one_class.to_estimator())
    assert_array_equal(one_class.to_estimator().predict(x) == 1, one_class.predict(x))


def test_missing_predictors_and_external_offsets_are_rejected():
    with pytest.raises(InputError, match="144 rows of X have a missing predictor"):
        e1071.svm("Sex ~ .", CATS).to_estimator().predict(CATS.assign(Bwt=np.nan))
    model = gbm.gbm_fit(CATS[["Bwt"]], CATS.Hwt, CATS.Bwt, "gaussian", verbose=False)
    with pytest.raises(InputError, match="cannot take the offset"):
        model.to_estimator()
