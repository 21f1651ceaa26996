"""In every model family, an invalid argument raises an InputError that identifies it."""

import numpy as np
import pytest

from pysml import InputError, additive, boosting, datasets, linear, plots, smoothers, svm
from pysml.r import e1071, gbm, mgcv, stats

CATS = datasets.load("cats")
X, SEX, HEART_WEIGHT = CATS[["Bwt", "Hwt"]], CATS.Sex, CATS.Hwt


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: boosting.GBMClassifier(loss="huber").fit(X, SEX), "Did you mean 'huberized'"),
        (lambda: linear.PenalizedClassifier(loss="log").fit(X, SEX), "Unknown loss"),
        (lambda: svm.SVC(kernel="pre").fit(X, SEX), "Unknown kernel"),
        (
            lambda: boosting.GBMRegressor(monotonic_cst={"B": 1}).fit(X, HEART_WEIGHT),
            "Unknown monotonic",
        ),
        (
            lambda: additive.BackfittingRegressor(smoothers={"B": "linear"}).fit(X, HEART_WEIGHT),
            "Unknown column",
        ),
        (lambda: gbm.gbm("Hwt ~ .", "gaussian", CATS).plot("B"), "Unknown i_var"),
        (lambda: mgcv.gam("Hwt ~ s(Bwt)", CATS).predict(exclude="s(B"), "Unknown term"),
        (
            lambda: stats.lm("Sepal.Width ~ relevel(Species, 'vir')", datasets.load("iris")),
            "Unknown level",
        ),
    ],
)
def test_abbreviated_columns_levels_and_estimator_options_are_rejected(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: svm.SVC(scale=["Bwt", "Hwt"]).fit(X, SEX), "scale must be True or False"),
        (lambda: svm.SVC(class_weight="even").fit(X, SEX), "Unknown class_weight"),
        (lambda: svm.SVC(class_weight={"f": 2}).fit(X, SEX), "not in class_weight"),
        (
            lambda: boosting.BoostingRegressor("tree").fit(X, HEART_WEIGHT),
            "instance of a regressor",
        ),
        (lambda: boosting.BoostingRegressor(cv="five").fit(X, HEART_WEIGHT), "cv"),
        (
            lambda: additive.BackfittingRegressor(smoothers=smoothers.Loess).fit(X, HEART_WEIGHT),
            "instance of",
        ),
        (lambda: e1071.tune(e1071.svm, X, SEX, validation_y=SEX), "needs validation_x"),
        (lambda: stats.glm("Hwt ~ Bwt", data=CATS, control=5), "control must be a dict"),
        (lambda: mgcv.gam("Hwt ~ Bwt", data=CATS, control=5), "control must be a dict"),
        (lambda: stats.lm("Hwt ~ Bwt", CATS, range(9), np.ones(9)), "there are 144 rows"),
        (lambda: stats.AIC(*[stats.lm("Hwt ~ Bwt", CATS)] * 2), "stats.criteria"),
        (lambda: gbm.gbm_perf(stats.lm("Hwt ~ Bwt", CATS)), "model from gbm"),
        (lambda: gbm.gbm("Hwt ~ .", "gaussian", CATS).summary(n_trees=[1, 2]), "single number"),
        (lambda: mgcv.gam("Hwt ~ s(Bwt)", CATS).plot(residuals="no"), "True or False"),
        (lambda: plots.path_plot(svm.SVC().fit(X, SEX)), "fitted SVMPath"),
        (lambda: plots.penalty_plot(svm.SVMPath().fit(X, SEX)), "KernelRidge"),
        (
            lambda: plots.term_plot(additive.GAMRegressor().fit(X, HEART_WEIGHT), X, 0),
            "Backfitting",
        ),
        (lambda: plots.margin_plot(svm.SVC().fit(X, SEX), X, SEX.cat.codes), "classes are"),
        (lambda: plots.region_plot(svm.SVC().fit(X, SEX), X, SEX.cat.codes), "classes are"),
        (
            lambda: plots.staged_error_plot(boosting.GBMClassifier().fit(X, SEX), X, SEX.cat.codes),
            "classes are",
        ),
    ],
)
def test_invalid_argument_is_identified_in_the_error(call, message):
    with pytest.raises(InputError, match=message):
        call()
