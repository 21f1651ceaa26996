"""`GAMRegressor` and `GAMClassifier`."""

import pickle

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import InputError, additive, datasets
from pysml.r import mgcv
from pysml.r.stats import binomial


def test_regressor_matches_the_r_interface_after_pickling():
    wage = datasets.load("Wage")
    X = wage[["age", "year", "education"]]
    expected = mgcv.gam("wage ~ s(age) + s(year, k = 7) + education", data=wage)
    model = pickle.loads(pickle.dumps(additive.GAMRegressor().fit(X, wage.wage)))
    np.testing.assert_allclose(model.predict(X), expected.fitted_values)
    np.testing.assert_allclose(model.predict_link(X, True)[1], expected.predict(se_fit=True).se_fit)
    np.testing.assert_allclose(model.predict_terms(X), expected.predict(type="terms"), atol=1e-9)
    assert model.term_names_ == ["education", "s(age)", "s(year)"]
    np.testing.assert_allclose(list(model.p_values_.values()), expected.summary().s_pv)


def test_classifier_matches_the_r_interface():
    wage = datasets.load("Wage")
    X, terms = wage[["age", "year", "education"]], "s(age) + s(year, k = 7) + education"
    model = additive.GAMClassifier(terms=terms, link="probit").fit(X, wage.health)
    expected = mgcv.gam(f"health ~ {terms}", binomial("probit"), wage)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], expected.fitted_values)


def test_errors_name_missing_values_and_invalid_terms():
    wage = datasets.load("Wage")
    X, y = wage[["age", "education"]], wage.wage
    incomplete = X.assign(age=X.age.mask(X.age == 30))
    with pytest.raises(InputError, match=r"NaN.*age"):
        additive.GAMRegressor().fit(incomplete, y)
    with pytest.raises(InputError, match=r"NaN.*age"):
        additive.GAMRegressor().fit(X, y).predict(incomplete)
    with pytest.raises(InputError, match="right side"):
        additive.GAMRegressor(terms="y ~ s(age)").fit(X, y)


def get_expected_failures(estimator):
    if not isinstance(estimator, additive.GAMClassifier):
        return {}
    return {"check_sample_weight_equivalence_on_dense_data": "Separated classes have no optimum."}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.slow
@parametrize_with_checks(
    [additive.GAMRegressor(), additive.GAMClassifier()],
    expected_failed_checks=get_expected_failures,
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)
