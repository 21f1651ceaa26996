"""Changes to the data that must not change the predictions of an SVM or a tree ensemble.

The exceptions, each a property of the method:

- Units and constant columns, without scaling: a kernel is a function of the raw values. This
  applies to `svmpath`, `scale=False` and sparse data. Dummies are never scaled, so a constant
  logical column or an unused level still counts in the default gamma, as in R.
- Row order, SVMs: the solver stops at a tolerance, so these tests tighten it. Its float32 kernel
  limits the agreement. A tied vote goes to the class that appears first.
- Degenerate SVMs: with a linear kernel, the optimal weights are 0 for one-classification on
  centered data, and for nu-classification if nu is too small for the overlap of the classes. The
  predicted labels then depend on where the solver stops, as in R.
- Row order, with random numbers: bags, bootstrap samples and folds are drawn by row index.
- Trees: among splits with equal gain the lowest threshold wins, and a value on a threshold goes
  right. A negative scale reverses both, and row order changes the rounding of the gains. These
  tests then compare fitted values, with weights that make equal gains improbable for gbm.
- coxph: the link is defined up to a constant, so these tests center it.
"""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_regressor

from pysml import InputError, boosting, svm
from pysml.boosting.losses import DISTRIBUTION_NAMES
from pysml.r import base, e1071, gbm, svmpath

pytestmark = pytest.mark.filterwarnings("ignore:.*has no variation")
parametrize_seeds = pytest.mark.parametrize("seed", range(3))
ROW_COUNT, TRAINING_COUNT = 150, 110


def generate_data(seed):
    """Return predictors, and a response of each type."""
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.normal(size=(ROW_COUNT, 3)), columns=["a", "b", "c"])
    x["group"] = pd.Categorical(rng.choice(["u", "v", "w"], ROW_COUNT))
    signal = np.sin(2 * x.a) + x.b / 2 + (x.group == "v") + rng.normal(size=ROW_COUNT) / 2
    responses = {
        "number": signal,
        "binary": (signal > signal.median()) * 1,
        "class": pd.qcut(signal, 3, ["p", "q", "r"]).cat.as_unordered(),
        "count": rng.poisson(np.exp(signal)),
        "time": np.ceil(2 * rng.exponential(np.exp(-signal))),
        "event": (rng.random(ROW_COUNT) < 0.8) * 1,
        "weight": rng.uniform(0.5, 2, ROW_COUNT),
    }
    return x, pd.DataFrame(responses)


def rename_columns(x, y, rng):
    names = rng.permutation(["my group", "größe (cm)", "if", "2nd-try"])
    return x.set_axis(names, axis=1), y


def add_constant_column(x, y, rng):
    x = x.copy()
    x.insert(rng.integers(5), "constant", rng.choice([0.0, 2020.0, 1.7e9]))
    return x, y


def change_units(x, y, rng):
    return x.assign(a=1.7e6 + 60 * x.a, b=x.b * 1e-30, c=(x.c - 5) * 1e30), y


def reverse_axis(x, y, rng):
    return x.assign(a=32 - 1.8 * x.a), y


def shuffle_training_rows(x, y, rng):
    order = np.append(rng.permutation(TRAINING_COUNT), np.arange(TRAINING_COUNT, ROW_COUNT))
    return x.iloc[order], y.iloc[order]


def assert_invariant(fit_and_predict, change, seed, tolerance, rows=slice(None)):
    """Assert that `change` does not affect `fit_and_predict(x_train, y_train, x)` at `rows`."""

    def predict_by_label(x, y):
        base.set_seed(seed)
        values = fit_and_predict(x[:TRAINING_COUNT], y[:TRAINING_COUNT], x)
        return np.asarray(values, float)[np.argsort(x.index)][rows]

    x, y = generate_data(seed)
    expected = predict_by_label(x, y)
    actual = predict_by_label(*change(x, y, np.random.default_rng(seed)))
    assert np.ptp(expected) > 0.1
    assert_allclose(actual, expected, rtol=0, atol=tolerance * np.ptp(expected))


def parametrize_changes(tolerance_by_change):
    ids = [change.__name__ for change in tolerance_by_change]
    return pytest.mark.parametrize(("change", "tolerance"), tolerance_by_change.items(), ids=ids)


parametrize_kernel_changes = parametrize_changes(
    {
        rename_columns: 0,
        add_constant_column: 1e-10,
        change_units: 1e-5,
        reverse_axis: 1e-5,
        shuffle_training_rows: 1e-5,
    }
)
# A linear kernel matrix is singular, and its float32 rounding keeps the solver from 1e-7.
SOLVER_TOLERANCES = {"radial": 1e-9, "polynomial": 1e-9, "linear": 1e-5}
DEGENERATE_IF_LINEAR = ("one-classification", "nu-classification")
PAIRS = ["p/q", "p/r", "q/r"]
SVM_RESPONSES = {
    "C-classification": "class",
    "nu-classification": "class",
    "one-classification": None,
    "eps-regression": "number",
    "nu-regression": "number",
}


@parametrize_seeds
@parametrize_kernel_changes
@pytest.mark.parametrize(
    ("svm_type", "kernel"),
    [
        (svm_type, kernel)
        for svm_type in SVM_RESPONSES
        for kernel in SOLVER_TOLERANCES
        if kernel != "linear" or svm_type not in DEGENERATE_IF_LINEAR
    ],
)
def test_e1071_svm_is_invariant(svm_type, kernel, change, tolerance, seed):
    def fit_and_predict(x_train, y_train, x):
        response, options = (
            SVM_RESPONSES[svm_type],
            {"coef0": 1, "nu": 0.7, "tolerance": SOLVER_TOLERANCES[kernel]},
        )
        data = x_train.assign(y=y_train[response]) if response else x_train
        formula = "y ~ ." if response else "~ ."
        model = e1071.svm(formula, data, type=svm_type, kernel=kernel, **options)
        decisions = model.predict(x, decision_values=True).decision_values
        if response != "class":
            return decisions
        # The order of the classes, and so the signs, follow the rows.
        return pd.DataFrame(
            {pair: decisions.get(pair, -decisions.get(pair[::-1], 0)) for pair in PAIRS}
        )

    is_reordered = change is shuffle_training_rows  # This changes the solver's iterates.
    assert_invariant(
        fit_and_predict, change, seed, max(tolerance, is_reordered * 10 * SOLVER_TOLERANCES[kernel])
    )


@parametrize_seeds
def test_a_linear_one_class_svm_is_degenerate(seed):
    x = generate_data(seed)[0].drop(columns="group")
    model = e1071.svm(x, kernel="linear", tolerance=1e-5)
    assert np.abs(model.coef()).max() < 1e-4


@parametrize_seeds
@parametrize_changes({rename_columns: 0, add_constant_column: 1e-10, change_units: 1e-5})
def test_e1071_tune_is_invariant(change, tolerance, seed):
    def fit_and_predict(x_train, y_train, x):
        data = x_train.assign(y=y_train["number"])
        tuning = e1071.tune_svm("y ~ .", data=data, cost=[0.1, 3], tolerance=1e-9)
        return tuning.best_model.predict(x) + tuning.best_performance

    assert_invariant(fit_and_predict, change, seed, tolerance)


@parametrize_seeds
@pytest.mark.parametrize("formula", ["y ~ .", "y ~ group"])
def test_svm_regression_scales_with_the_response_unit(formula, seed):
    x, y = generate_data(seed)
    expected = e1071.svm(formula, x.assign(y=y.number), tolerance=1e-9).fitted
    actual = e1071.svm(formula, x.assign(y=3e5 + 1e5 * y.number), tolerance=1e-9).fitted
    assert_allclose((actual - 3e5) / 1e5, expected, atol=1e-6)


def build_estimator_function(estimator):
    def fit_and_predict(x_train, y_train, x):
        response = y_train["number" if is_regressor(estimator) else "binary"]
        model = clone(estimator).fit(x_train, response)
        methods = ("decision_function", "predict_proba", "predict")
        return next(getattr(model, name) for name in methods if hasattr(model, name))(x)

    return fit_and_predict


KERNEL_ESTIMATORS = [
    *(cls(tol=1e-9) for cls in (svm.SVC, svm.NuSVC, svm.SVR, svm.NuSVR, svm.OneClassSVM)),
    svm.SVR(kernel="poly", gamma="scale", coef0=1, tol=1e-9),
    svm.KernelRidge(kernel="poly", scale=True),
    svm.KernelRidge(alpha="loo", fit_intercept=True, scale=True),
    svm.SVMPath(kernel="rbf", gamma="auto", scale=True),
    svm.MaxMarginClassifier(kernel="rbf", gamma=2, scale=True),
]


@parametrize_seeds
@parametrize_kernel_changes
@pytest.mark.parametrize("estimator", KERNEL_ESTIMATORS, ids=repr)
def test_kernel_estimators_are_invariant(estimator, change, tolerance, seed):
    assert_invariant(build_estimator_function(estimator), change, seed, tolerance)


@parametrize_seeds
@parametrize_changes({rename_columns: 0, add_constant_column: 1e-10, change_units: 1e-5})
@pytest.mark.parametrize(
    "estimator",
    [
        svm.SVMPathCV(kernel="rbf", gamma=0.2, scale=True),
        svm.SVC(probability=True, tol=1e-9),
    ],
    ids=repr,
)
def test_cross_validated_kernel_estimators_are_invariant(estimator, change, tolerance, seed):
    assert_invariant(build_estimator_function(estimator), change, seed, tolerance)


@parametrize_seeds
@parametrize_changes({rename_columns: 0, add_constant_column: 1e-10, shuffle_training_rows: 1e-8})
def test_svmpath_with_a_radial_kernel_is_invariant(change, tolerance, seed):
    def fit_and_predict(x_train, y_train, x):
        points, new_points = x_train.select_dtypes("number"), x.select_dtypes("number")
        path = svmpath.svmpath(points, 2 * y_train.binary - 1, None, svmpath.radial_kernel)
        return np.ravel(path.predict(new_points, 1.0))

    assert_invariant(fit_and_predict, change, seed, tolerance)


def build_gbm_function(distribution, is_weighted=False, **options):
    response = {"poisson": "count", "multinomial": "class", "coxph": "time"}.get(distribution)
    is_binary = distribution in ("bernoulli", "adaboost", "huberized")

    def fit_and_predict(x_train, y_train, x):
        data = x_train.assign(y=y_train[response or ("binary" if is_binary else "number")])
        formula, loss = "y ~ .", {"name": distribution, "alpha": 0.3}
        if distribution == "coxph":
            formula, data = "Surv(y, event) ~ .", data.assign(event=y_train.event)
        weights = y_train.weight if is_weighted else None
        model = gbm.gbm(formula, loss, data, weights, n_trees=25, interaction_depth=2, **options)
        link = model.predict(x)
        return link - link[:TRAINING_COUNT].median() if distribution == "coxph" else link

    return fit_and_predict


TREE_ESTIMATORS = [
    *(cls(n_estimators=20) for cls in (boosting.GBMRegressor, boosting.GBMClassifier)),
    *(cls(n_estimators=20) for cls in (boosting.BaggingRegressor, boosting.BaggingClassifier)),
    *(cls(n_estimators=20) for cls in (boosting.BoostingRegressor, boosting.AdaBoostClassifier)),
]
parametrize_tree_changes = parametrize_changes(
    {rename_columns: 0, add_constant_column: 0, change_units: 0}
)
parametrize_reorderings = parametrize_changes({reverse_axis: 1e-9, shuffle_training_rows: 1e-9})


@parametrize_seeds
@parametrize_tree_changes
@pytest.mark.parametrize("distribution", DISTRIBUTION_NAMES)
def test_gbm_is_invariant(distribution, change, tolerance, seed):
    assert_invariant(build_gbm_function(distribution), change, seed, tolerance)


@parametrize_seeds
@parametrize_tree_changes
@pytest.mark.parametrize("estimator", TREE_ESTIMATORS, ids=repr)
def test_tree_estimators_are_invariant(estimator, change, tolerance, seed):
    assert_invariant(build_estimator_function(estimator), change, seed, tolerance)


@parametrize_seeds
@parametrize_reorderings
@pytest.mark.parametrize("distribution", DISTRIBUTION_NAMES)
def test_gbm_without_bagging_is_invariant_to_reordering(distribution, change, tolerance, seed):
    function = build_gbm_function(distribution, is_weighted=True, bag_fraction=1)
    assert_invariant(function, change, seed, tolerance, slice(TRAINING_COUNT))


@parametrize_seeds
@parametrize_reorderings
@pytest.mark.parametrize(
    "estimator",
    [
        *(
            cls(n_estimators=20, subsample=1)
            for cls in (boosting.GBMRegressor, boosting.GBMClassifier)
        ),
        *TREE_ESTIMATORS[4:],
    ],
    ids=repr,
)
def test_tree_estimators_without_bagging_are_invariant_to_reordering(
    estimator, change, tolerance, seed
):
    function = build_estimator_function(estimator)
    assert_invariant(function, change, seed, tolerance, slice(TRAINING_COUNT))


@parametrize_seeds
def test_coxph_with_tied_times_ignores_the_row_order_even_with_bagging(seed):
    assert_invariant(build_gbm_function("coxph"), shuffle_training_rows, seed, 0)


def test_new_values_in_a_constant_column_have_no_effect():
    x, y = generate_data(0)
    model = e1071.svm("y ~ .", x.assign(year=2020, y=y.number))
    assert_array_equal(model.predict(x.assign(year=2027)), model.fitted)


@pytest.mark.parametrize(
    ("estimator", "factor"), [(svm.SVR(), 1e160), (svm.SVR(), 1e-160), (svm.KernelRidge(), 1e160)]
)
def test_values_that_cannot_be_squared_are_rejected(estimator, factor):
    x, y = generate_data(0)
    with pytest.raises(InputError, match="to square"):
        estimator.fit(x.assign(a=x.a * factor), y.number)
