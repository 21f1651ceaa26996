"""`KernelRidge` agrees with scikit-learn's ridge estimators."""

import pytest
from numpy.testing import assert_allclose
from sklearn import kernel_ridge
from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import datasets, svm


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_kernel_ridge_matches_scikit_learn(iris, kernel):
    x, y = iris.iloc[:, :3], iris["Petal.Width"]
    actual, expected = (
        module.KernelRidge(kernel=kernel, alpha=0.3).fit(x, y) for module in (svm, kernel_ridge)
    )
    assert_allclose(actual.predict(x + 0.1), expected.predict(x + 0.1), atol=1e-8)


def test_linear_ridge_is_accurate_at_small_penalty():
    boston = datasets.load("Boston")
    x, y, alphas = boston.drop(columns="medv"), boston.medv, [1e-8, 1e-6]
    actual = svm.KernelRidge(alpha="loo", alphas=alphas, fit_intercept=True).fit(x, y)
    expected = Ridge(actual.alpha_, solver="svd").fit(x, y)
    assert_allclose(actual.coef_, expected.coef_, rtol=1e-6)
    assert actual.intercept_ == pytest.approx(expected.intercept_)


@pytest.mark.slow
@parametrize_with_checks(
    [svm.KernelRidge(), svm.KernelRidge(alpha="gcv", kernel="rbf", fit_intercept=True)]
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)
