"""The SMO-based estimators agree with R and follow scikit-learn's conventions."""

import pickle

import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import InputError, datasets, svm
from pysml.r import base, e1071, stats

WEIGHT_EQUIVALENCE_REASON = "Repeating a row changes the scaling and the final solver iterate."


def get_expected_failures(estimator):
    return {
        f"check_sample_weight_equivalence_on_{layout}_data": WEIGHT_EQUIVALENCE_REASON
        for layout in ("dense", "sparse")
    }


@pytest.mark.slow
@parametrize_with_checks(
    [svm.SVC(), svm.NuSVC(nu=0.2), svm.SVR(), svm.NuSVR(), svm.OneClassSVM()],
    expected_failed_checks=get_expected_failures,
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)


def test_default_fit_matches_r(cats):
    model = svm.SVC().fit(cats[["Bwt", "Hwt"]], cats.Sex)
    assert list(model.n_support_) == [39, 45]
    assert model.intercept_ == pytest.approx(0.6149905750, abs=1e-10)
    assert (model.predict(cats[["Bwt", "Hwt"]]) != cats.Sex).sum() == 28


def test_data_frame_fit_matches_formula_fit():
    carseats = datasets.load("Carseats")
    model = svm.SVR().fit(carseats.drop(columns="Sales"), carseats.Sales)
    assert_array_equal(
        model.predict(carseats.drop(columns="Sales")), e1071.svm("Sales ~ .", carseats).fitted
    )


@pytest.mark.parametrize("class_count", [2, 4])
def test_class_order_and_signs_match_scikit_learn(class_count):
    rng = np.random.default_rng(class_count)
    y = np.concatenate([[1, 3, 0, 2], rng.integers(0, 4, 150)]) % class_count
    x = rng.normal(size=(len(y), 3)) + y[:, None] * [1, 0, -0.5]
    options = {"kernel": "linear", "tol": 1e-9, "decision_function_shape": "ovo"}
    actual = svm.SVC(scale=False, **options).fit(x, y)
    expected = sklearn.svm.SVC(**options).fit(x, y)
    assert_array_equal(actual.support_, expected.support_)
    for name in ("n_support_", "dual_coef_", "intercept_", "coef_", "support_vectors_"):
        assert_allclose(getattr(actual, name), getattr(expected, name), atol=1e-4, err_msg=name)
    assert_allclose(actual.decision_function(x), expected.decision_function(x), atol=1e-4)


def test_decision_argmax_matches_prediction_on_tied_votes():
    rng = np.random.default_rng(0)
    model = svm.SVC(C=50).fit(rng.normal(size=(80, 2)), rng.integers(0, 5, 80))
    x_new = rng.normal(size=(2000, 2))
    assert_array_equal(model.decision_function(x_new).argmax(axis=1), model.predict(x_new))


def test_linear_coefficients_use_original_units(iris):
    x = iris.iloc[:, :3].to_numpy()
    classifier = svm.SVC(kernel="linear", decision_function_shape="ovo").fit(x, iris.Species)
    assert_allclose(x @ classifier.coef_.T + classifier.intercept_, classifier.decision_function(x))
    regressor = svm.SVR(kernel="linear").fit(x, iris["Petal.Width"])
    assert_allclose(x @ regressor.coef_[0] + regressor.intercept_, regressor.predict(x))


def test_precomputed_and_callable_kernels_match_builtin_kernel(iris):
    x, y = iris.iloc[:, :4].to_numpy(), iris.Species
    options = {"probability": True, "random_state": 1}
    expected = svm.SVC(scale=False, **options).fit(x, y).predict_proba(x + 0.1)
    callable_model = svm.SVC(kernel=rbf_kernel, **options).fit(x, y)
    precomputed_model = svm.SVC(kernel="precomputed", **options).fit(rbf_kernel(x), y)
    assert_allclose(callable_model.predict_proba(x + 0.1), expected, atol=1e-8)
    assert_allclose(precomputed_model.predict_proba(rbf_kernel(x + 0.1, x)), expected, atol=1e-8)
    assert cross_val_score(svm.SVC(kernel="precomputed"), rbf_kernel(x), y).mean() > 0.9


def test_random_state_matches_set_seed_and_preserves_global_rng(cats):
    base.set_seed(1)
    expected = e1071.svm("Sex ~ .", cats, probability=True).predict(cats, probability=True)
    base.set_seed(1)
    model = svm.SVC(probability=True, random_state=1).fit(cats[["Bwt", "Hwt"]], cats.Sex)
    assert_array_equal(model.predict_proba(cats[["Bwt", "Hwt"]]), expected.probabilities)
    assert stats.runif(1) == pytest.approx(0.2655086631421)


def test_threads_and_pickling_preserve_probabilities(iris):
    x, y = iris.iloc[:, :4], iris.Species
    serial, threaded = (
        svm.SVC(probability=True, random_state=3, n_jobs=n_jobs).fit(x, y) for n_jobs in (1, 2)
    )
    assert_array_equal(
        pickle.loads(pickle.dumps(threaded)).predict_proba(x), serial.predict_proba(x)
    )


def test_constant_column_does_not_disable_scaling(cats):
    x = cats[["Bwt", "Hwt"]]
    with_constant = svm.SVC(gamma=0.5).fit(x.assign(legs=0.0), cats.Sex)
    assert_array_equal(with_constant.dual_coef_, svm.SVC().fit(x, cats.Sex).dual_coef_)


def test_zero_weight_rows_are_excluded(cats):
    x, row_mask = cats[["Bwt", "Hwt"]].to_numpy(), np.arange(144) % 3 > 0
    weighted = svm.SVC().fit(x, cats.Sex, row_mask)
    subset = svm.SVC().fit(x[row_mask], cats.Sex[row_mask])
    assert_array_equal(weighted.decision_function(x), subset.decision_function(x))


def test_grid_search_tunes_svc_in_pipeline(iris):
    search = GridSearchCV(make_pipeline(StandardScaler(), svm.SVC()), {"svc__C": [0.001, 1]})
    assert search.fit(iris.iloc[:, :4], iris.Species).best_score_ > 0.95


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (svm.SVC(C=0), "C must be greater than 0"),
        (svm.SVC(kernel="gauss"), "Unknown kernel"),
        (svm.SVC(kernel="precomputed"), "square"),
        (svm.SVC(scale=[True]), "one flag for each of 2"),
        (svm.NuSVC(nu=0.9), "at most 0.652778"),
    ],
)
def test_invalid_parameter_raises_input_error(cats, estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(cats[["Bwt", "Hwt"]], cats.Sex)
