"""Properties of `ksvm` that hold without R, and its handling of invalid input."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError, r
from pysml.r import base, kernlab
from pysml.svm.ksvm.coupling import couple_probabilities

KERNELS = [
    kernlab.rbfdot(0.3),
    kernlab.polydot(2, 0.5),
    kernlab.vanilladot(),
    kernlab.laplacedot(0.4),
    kernlab.besseldot(),
    kernlab.anovadot(0.5, 2),
]


def simulate_classes(seed, class_count=2, row_count=60):
    rng = np.random.default_rng(seed)
    codes = rng.permutation(row_count) % class_count
    x = rng.normal(size=(row_count, 3)) + codes[:, None]
    return x, pd.Categorical.from_codes(codes, [*"dcbae"][:class_count])


@pytest.mark.parametrize("seed", range(len(KERNELS)))
def test_slots_satisfy_the_optimality_conditions_of_each_pair(seed):
    x, y = simulate_classes(seed, 2 + seed % 4)
    fit = kernlab.ksvm(x, y, kernel=KERNELS[seed], C=2, scaled=False, tol=1e-6)
    decisions = fit.predict(x, "decision").to_numpy()
    for pair, (rows, coefs) in enumerate(zip(fit.alphaindex, fit.coef(), strict=True)):
        gram = kernlab.kernelMatrix(KERNELS[seed], x, x[rows]).to_numpy()
        assert_allclose(gram @ coefs - fit.b[pair], decisions[:, pair], atol=1e-9)
        objective = coefs @ gram[rows] @ coefs / 2 - fit.alpha[pair].sum()
        assert_allclose([coefs.sum(), fit.obj[pair]], [0, objective], atol=1e-3)
        is_free = np.abs(coefs) < 2
        assert_allclose(decisions[rows[is_free], pair], np.sign(coefs[is_free]), atol=1e-3)
        assert_array_equal(fit.xmatrix[pair], x[rows])


@pytest.mark.parametrize("coupler", ["minpair", "pkpd"])
@pytest.mark.parametrize("class_count", [2, 3, 4, 7])
def test_coupling_recovers_consistent_probabilities(coupler, class_count):
    expected = np.random.default_rng(class_count).dirichlet(np.ones(class_count), 20)
    first, second = (expected[:, indices] for indices in np.triu_indices(class_count, 1))
    actual = couple_probabilities(first / (first + second), class_count, coupler)
    assert_allclose(actual, expected, atol=1e-12)


def test_a_function_and_its_matrix_give_the_model_of_the_built_in_kernel():
    x, y = simulate_classes(1, 3)
    expected = kernlab.ksvm(x, y, kernel=kernlab.vanilladot(), scaled=False, tol=1e-6)
    by_function = kernlab.ksvm(x, y, kernel=np.dot, scaled=False, tol=1e-6)
    by_matrix = kernlab.ksvm(x @ x.T, y, kernel="matrix", tol=1e-6)
    decisions = expected.predict(x, "decision")
    assert_allclose(by_function.predict(x, "decision"), decisions, atol=1e-4)
    assert_allclose(by_matrix.predict(x @ x[by_matrix.SVindex].T, "decision"), decisions, atol=1e-4)


def test_incomplete_rows_are_missing_in_the_method_and_omitted_by_the_function(iris):
    fit = kernlab.ksvm("Species ~ .", iris, prob_model=True)
    new = iris.iloc[[3, 60, 120]].assign(**{"Petal.Width": [0.2, np.nan, 2.3]})
    assert r.predict(fit, new).isna().to_dict() == {3: False, 60: True, 120: False}
    assert list(kernlab.predict(fit, new)) == ["setosa", "virginica"]
    assert kernlab.predict(fit, new, "votes").shape == (3, 2)
    assert fit.predict(new[:0], "probabilities").shape == (0, 3)


def test_a_level_without_rows_has_probability_zero(iris):
    base.set_seed(1)
    fit = kernlab.ksvm("Species ~ .", iris[50:], prob_model=True)
    probabilities = fit.predict(iris[50:], "probabilities")
    assert not probabilities["setosa"].any()
    assert (probabilities.idxmax(axis=1) == iris["Species"][50:].astype(str)).mean() > 0.9
    assert_allclose(fit.to_estimator().predict_proba(iris[50:]), probabilities.iloc[:, 1:])


@pytest.mark.parametrize("class_count", [2, 4])
def test_the_estimator_predicts_as_the_model_does(class_count):
    x, y = simulate_classes(2, class_count)
    fit = kernlab.ksvm(x, y, kpar={"sigma": 0.2}, prob_model=True)
    estimator = fit.to_estimator()
    assert_array_equal(estimator.predict(x), fit.predict(x))
    assert_allclose(estimator.predict_proba(x), fit.predict(x, "prob")[estimator.classes_])


def test_the_estimators_of_regression_and_novelty_detection(cats):
    regression, novelty = kernlab.ksvm("Hwt ~ .", cats), kernlab.ksvm("~ Bwt + Hwt", cats)
    assert_allclose(regression.to_estimator().predict(cats), r.fitted(regression))
    assert_array_equal(novelty.to_estimator().predict(cats) == 1, novelty.fitted)


def test_the_plot_fills_the_support_vectors_and_puts_the_first_predictor_upward(cats):
    fit = kernlab.ksvm("Sex ~ Bwt + Hwt", cats)
    for data, point_count in ((cats, len(cats)), (None, fit.nSV)):
        ax = fit.plot(data)
        filled = np.vstack([line.get_xydata() for line in ax.lines if line.get_mfc() == "black"])
        assert (ax.get_xlabel(), ax.get_ylabel()) == ("Hwt", "Bwt")
        assert sum(len(line.get_xdata()) for line in ax.lines) == point_count
        assert_allclose(np.sort(filled[:, 1]), np.sort(cats["Bwt"].iloc[fit.SVindex]))


def test_html_escapes_the_levels():
    x, y = simulate_classes(3)
    html = kernlab.ksvm(x, y.rename_categories(["<b>", "&"]))._repr_html_()
    assert "&amp;/&lt;b&gt;" in html


X, Y = simulate_classes(0)
INVALID_CALLS = [
    (lambda: kernlab.ksvm(X, Y, type="spoc-svc"), "has no type 'spoc-svc'"),
    (lambda: kernlab.ksvm(X, Y, type="eps-svr"), "needs a numeric response"),
    (lambda: kernlab.ksvm(X, type="C-svc"), "needs a response"),
    (lambda: kernlab.ksvm(X, Y, C=0), "C must be greater than 0"),
    (lambda: kernlab.ksvm(X, Y, cross=1), "cross must be 0"),
    (lambda: kernlab.ksvm(X, Y, kpar=0.5), "kpar must be"),
    (lambda: kernlab.ksvm(X, Y, kpar={"sigma": -1}), "sigma must be at least 0"),
    (lambda: kernlab.ksvm(X, Y, kernel=np.multiply), "must return one number"),
    (lambda: kernlab.ksvm(X, Y, class_weights=[1, 2]), "must be a dict"),
    (lambda: kernlab.ksvm(X, np.arange(60) < 1, type="C-svc", prob_model=True), "two rows"),
    (lambda: kernlab.ksvm(0 * X, Y, scaled=False), "sigma cannot be estimated"),
    (lambda: kernlab.ksvm(np.tri(60), Y, kernel="matrix"), "not symmetric"),
    (lambda: kernlab.ksvm(X @ X.T, Y, kernel="matrix").predict(X), "Select the columns SVindex"),
    (lambda: kernlab.ksvm(X, Y).predict(X, "probabilities"), "prob_model=True"),
    (lambda: kernlab.ksvm(X, Y, fit=False).predict(), "fit=False"),
    (lambda: kernlab.ksvm(X, Y).plot(), "two columns that slice does not fix"),
    (lambda: kernlab.ksvm(X[:, :2], Y).plot(X[::-1, :2]), "must be the training data"),
    (lambda: kernlab.kernelMatrix(kernlab.rbfdot, X), "kernel must be a kernel"),
    (lambda: kernlab.kernelMatrix(kernlab.rbfdot(), X, X[:, :2]), "y has 2"),
    (lambda: kernlab.alpha(X), "Expected a model from ksvm"),
]


@pytest.mark.parametrize(("call", "message"), INVALID_CALLS)
def test_invalid_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
