"""The regularization path is optimal, and its estimators agree with refitting."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import InputError, datasets, linear, svm
from pysml.r import svmpath
from pysml_validation.packages.svmpath.optimality import check_optimality
from pysml_validation.packages.svmpath.problem import PathProblem, Solutions

PROBLEM_TYPES = ("unbalanced", "duplicated", "grid", "wide", "separable", "near-duplicates")
KERNELS = {
    "linear": {},
    "quadratic": {"param_kernel": 2},
    "radial": {"kernel_function": svmpath.radial_kernel, "param_kernel": 0.5},
}


def generate_problem(problem_type, rng):
    row_count = rng.integers(4, 100)
    y = np.where(rng.random(row_count) < rng.uniform(0.1, 0.9), 1.0, -1.0)
    y[:2] = 1, -1
    x = (
        rng.normal(
            size=(row_count, row_count + 9 if problem_type == "wide" else rng.integers(1, 6))
        )
        + y[:, None] / 3
    )
    if problem_type == "duplicated":  # some duplicates have opposite labels
        x = x[rng.integers(0, row_count, row_count)]
    if problem_type == "grid":
        x = np.rint(x)
    if problem_type == "separable":
        x[:, 0] += 4 * y
    if problem_type == "near-duplicates":
        x, y = np.vstack([x, x + 10.0 ** rng.integers(-12, -3)]), np.concatenate([y, -y])
    return x / (3 if problem_type == "wide" else 1), y


def assert_optimal(x, y, tolerance=1e-8, **options):
    fit = svmpath.svmpath(x, y, **options)
    problem = PathProblem(x, y, fit.kernel is svmpath.radial_kernel, fit.param_kernel)
    lambdas = np.union1d(fit.lambda_[fit.lambda_ > 1e-3], np.logspace(-3, 2, 6))[::-1]
    solution = fit.predict(lambda_=lambdas, type="alpha")
    knots = Solutions(lambdas, solution.alpha, solution.alpha0)
    gap, row_gap, bound_violation, balance = check_optimality(problem, knots, 1e-3)
    assert (np.diff(fit.lambda_) < 0).all()
    assert bound_violation.difference == 0
    assert max(gap.difference, row_gap.difference, balance.difference) <= tolerance
    return fit


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("problem_type", PROBLEM_TYPES)
def test_random_problems_have_no_duality_gap(problem_type, kernel):
    for seed in range(30):
        assert_optimal(
            *generate_problem(problem_type, np.random.default_rng(seed)), **KERNELS[kernel]
        )


def load_standardized(name):
    frame = datasets.load(name)[50:] if name == "iris" else datasets.load(name)
    x, y = frame.select_dtypes("number").to_numpy(), frame.select_dtypes("category").iloc[:, 0]
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=1), np.where(y == y.iloc[0], -1.0, 1.0)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["cats", "iris", "OJ"])
def test_real_data_have_no_duality_gap(name, kernel):
    assert_optimal(*load_standardized(name), **KERNELS[kernel])


def test_scaled_cats_reach_the_known_optimum():
    x, y = load_standardized("cats")
    assert svm.SVMPath().fit(x, y).margins(x).primal == pytest.approx(76.640632, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([[0.0], [1.0]], [-1, 1]),
        (np.zeros((5, 2)), [1, 1, 1, -1, -1]),
        (np.ones((4, 2)), [1, -1, 1, -1]),
        ([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1]),
        ([[-1], [0], [1]], [1, -1, 1]),
        ([[100], [101], [103], [107]], [-1, -1, 1, 1]),
    ],
)
def test_small_degenerate_problems_are_solved_optimally(x, y):
    fit = assert_optimal(np.array(x, float), np.array(y, float))
    assert str(fit)
    assert fit.summary().index[0] == 1


def test_large_kernel_values_give_optimal_path_or_scaling_error(cats):
    x, y, error_messages = cats[["Bwt", "Hwt"]].to_numpy(), load_standardized("cats")[1], []
    for factor in (0.3, 1, 3, 10, 100, 1e4):
        try:
            assert_optimal(x * factor, y, 1e-6, param_kernel=3)
        except InputError as error:
            error_messages.append(str(error))
    assert 0 < len(error_messages) < 6
    assert all("Scale the data" in message for message in error_messages)


@pytest.mark.parametrize("options", [{"kernel": "linear"}, {"kernel": "rbf", "gamma": 0.5}])
@pytest.mark.parametrize("name", ["cats", "iris"])
def test_path_matches_smo_and_hinge_loss_fit(name, options):
    x, y = load_standardized(name)
    path = svm.SVMPath(**options).fit(x, y)
    for cost in (0.01, 0.3, 1, 10, 100):
        smo = svm.SVC(C=cost, tol=1e-5, scale=False, **options)
        for other in (smo, linear.PenalizedClassifier(alpha=1 / (2 * cost), **options)):
            difference = other.fit(x, y).decision_function(x) - path.decision_function(x, cost)
            assert np.ptp(difference) < 2e-3


def test_prediction_below_lambda_min_extends_path():
    x, y = load_standardized("iris")
    truncated, complete = (
        svm.SVMPath(kernel="rbf", lambda_min=lambda_min).fit(x, y) for lambda_min in (2, 1e-4)
    )
    assert truncated.lambdas_[-1] > 1
    assert_allclose(
        truncated.decision_function(x, [5, 50]), complete.decision_function(x, [5, 50]), atol=1e-9
    )


def test_user_kernel_gives_same_path_and_is_validated():
    x, y = load_standardized("iris")
    expected = svm.SVMPath(kernel="rbf", gamma=0.25).fit(x, y).decision_function(x + 0.1)
    precomputed_model = pickle.loads(
        pickle.dumps(svm.SVMPath(kernel="precomputed").fit(rbf_kernel(x), y))
    )
    assert_allclose(
        precomputed_model.decision_function(rbf_kernel(x + 0.1, x)), expected, atol=1e-9
    )
    assert_allclose(
        svm.SVMPath(kernel=rbf_kernel).fit(x, y).decision_function(x + 0.1), expected, atol=1e-9
    )
    with pytest.raises(InputError, match="positive semi-definite"):
        svm.SVMPath(kernel="precomputed").fit(np.tanh(x @ x.T), y)


def test_cross_validation_curve_matches_refit_at_each_cost():
    x, y = load_standardized("cats")
    model = svm.SVMPathCV(kernel="rbf", n_jobs=2).fit(x, y)
    for cost in [model.C_, *np.geomspace(0.05, 5000, 9)]:
        refitted = cross_val_predict(svm.SVMPath(kernel="rbf", C=cost), x, y)
        assert model.cv_errors_[np.searchsorted(model.cv_Cs_, cost) - 1] == np.mean(refitted != y)
    assert model.best_score_ == 1 - model.cv_errors_.min()
    assert_array_equal(model.predict(x), model.predict(x, model.C_))


@pytest.mark.slow
@parametrize_with_checks([svm.SVMPath(), svm.SVMPathCV(cv=2, lambda_min=0.01)])
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)
