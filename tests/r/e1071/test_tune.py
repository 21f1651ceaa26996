"""Grid search with `tune` and its wrappers."""

import pickle

import joblib

from pysml import datasets
from pysml.r import base, coef, e1071


def test_tuning_result_round_trips_through_pickle(cats):
    tuning = e1071.tune_svm("Sex ~ poly(Bwt, 2) + Hwt", data=cats, cost=[1, 2], kernel="linear")
    restored = pickle.loads(pickle.dumps(tuning))
    assert str(restored.summary()) == str(tuning.summary())
    assert coef(restored.best_model).equals(coef(tuning.best_model))
    assert restored.best_model.predict(cats).equals(tuning.best_model.fitted)


def test_tune_is_invariant_to_method_form_and_thread_count():
    airquality = datasets.load("airquality")

    def compute_performances(method):
        base.set_seed(1)
        return e1071.tune(
            method, "Ozone ~ .", data=airquality, ranges={"cost": [1, 9]}
        ).performances

    with joblib.parallel_config(n_jobs=2):
        threaded = compute_performances(e1071.svm)
    assert compute_performances("svm").equals(threaded)
    assert compute_performances(lambda formula, **options: e1071.svm(formula, **options)).equals(
        threaded
    )


def test_tune_supports_class_weights_rare_levels_and_error_fun(cats):
    data = cats.assign(color=["rare"] + ["black", "white"] * 71 + ["black"])
    control = e1071.tune_control(
        error_fun=lambda y_true, y_pred: ((y_true == "F") & (y_pred != y_true)).sum()
    )
    weights = [{"F": 0.1}, {"F": 10}]
    best = e1071.best_svm("Sex ~ .", data=data, class_weights=weights, tunecontrol=control)
    assert "class.weights = c(F = 10)" in best.call
