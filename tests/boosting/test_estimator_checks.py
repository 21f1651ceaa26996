"""The tree ensembles pass scikit-learn's estimator checks."""

import pytest
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import boosting

SMALL_GBM_OPTIONS = {
    "n_estimators": 20,
    "learning_rate": 0.4,
    "subsample": 1.0,
    "min_samples_leaf": 1,
}


def get_expected_failures(estimator):
    reason = "min_samples_leaf counts rows, as in R, and rounding error resolves exact ties."
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@pytest.mark.slow
@parametrize_with_checks(
    [
        boosting.GBMRegressor(**SMALL_GBM_OPTIONS),
        boosting.GBMClassifier(**SMALL_GBM_OPTIONS),
        boosting.BoostingRegressor(n_estimators=20, learning_rate=0.4),
        boosting.BoostingRegressor(LinearRegression(), n_estimators=5, learning_rate=0.6),
        boosting.AdaBoostClassifier(n_estimators=10),
        boosting.BaggingRegressor(n_estimators=5),
        boosting.BaggingClassifier(n_estimators=5),
    ],
    expected_failed_checks=get_expected_failures,
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)
