"""The smoothers conform to scikit-learn's estimator API."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import boosting, smoothers


def project_to_one_column(x):
    return x @ np.sqrt(1 + np.arange(x.shape[1]))[:, None]


class ProjectionMixin:
    """Projects X to one column, because scikit-learn's checks use up to 30.

    The projection follows the smoother's input validation, so that the checks exercise it.
    """

    def _validate_training_data(self, X, y, sample_weight):
        x, target, weights = super()._validate_training_data(X, y, sample_weight)
        return project_to_one_column(x), target, weights

    def _validate_new_data(self, X):
        return project_to_one_column(super()._validate_new_data(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # the projection discards most of the signal
        return tags


class ProjectedSpline(ProjectionMixin, smoothers.SmoothingSpline):
    pass


class ProjectedLoess(ProjectionMixin, smoothers.Loess):
    pass


def get_expected_failures(estimator):
    reason = {
        ProjectedSpline: "As in R, weights are scaled to sum to the row count, which GCV uses.",
        ProjectedLoess: "As in R, the span counts rows regardless of their weights.",
    }.get(type(estimator))
    return {"check_sample_weight_equivalence_on_dense_data": reason} if reason else {}


@pytest.mark.slow
@parametrize_with_checks(
    [
        smoothers.LocalAverage(weights="exponential", t=0.3),
        ProjectedSpline(),
        ProjectedLoess(span=1, degree=1, surface="direct"),
    ],
    expected_failed_checks=get_expected_failures,
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "estimator",
    [smoothers.LocalAverage(), smoothers.SmoothingSpline(df=6), smoothers.Loess(span=0.3)],
)
def test_estimator_supports_cloning_pickling_and_boosting(simulate_sine, estimator):
    x, y, _ = simulate_sine(0)
    model = clone(estimator).fit(x, y)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(x), model.predict(x))
    boosted = boosting.BoostingRegressor(estimator, n_estimators=30).fit(x, y)
    assert np.abs(boosted.predict(x) - np.sin(7 * x[:, 0])).mean() < 0.15
