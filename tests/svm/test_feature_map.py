"""`PolynomialMap` is the feature map of the polynomial kernel."""

import pytest
from numpy.testing import assert_allclose
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import svm


@pytest.mark.parametrize(("degree", "gamma", "coef0"), [(1, 1, 1), (2, 0.5, 0), (4, 0.3, 2)])
def test_feature_map_reproduces_polynomial_kernel_and_fit(iris, degree, gamma, coef0):
    x, y = iris.iloc[50:, :4].to_numpy() / 4, iris.Species[50:]
    options = {"degree": degree, "gamma": gamma, "coef0": coef0}
    features = svm.PolynomialMap(**options).fit_transform(x)
    assert_allclose(features @ features.T, (gamma * x @ x.T + coef0) ** degree)
    feature_model = make_pipeline(svm.PolynomialMap(**options), svm.SVMPath()).fit(x, y)
    kernel_model = svm.SVMPath(kernel="poly", **options).fit(x, y)
    assert_allclose(
        feature_model.decision_function(x), kernel_model.decision_function(x), atol=1e-8
    )


@pytest.mark.slow
@parametrize_with_checks([svm.PolynomialMap()])
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)
