"""The fitting function `gam`: its results, formula validation and convergence checks."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import InputError
from pysml.r import fitted, gam, stats


def test_islr_wage_model_has_reference_deviance_and_aic(wage):
    model = gam.gam("wage ~ s(year, 4) + s(age, 5) + education", data=wage)
    assert model.deviance == pytest.approx(3689770.4, rel=1e-6)
    assert stats.AIC(model) == pytest.approx(29887.75221, abs=1e-3)
    terms = model.predict(type="terms")
    assert_allclose(terms.sum(axis=1) + terms.attrs["constant"], fitted(model))
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(wage), model.predict(wage))


def test_df_of_lo_equals_the_trace_of_its_smoother_matrix(simulate_additive):
    data, formula = simulate_additive(row_count=40), "y ~ lo(a, b, c, span = 0.8)"
    diagonal = [gam.gam(formula, data=data.assign(y=y)).smooth.iloc[:, 0] @ y for y in np.eye(40)]
    assert_allclose(gam.gam(formula, data=data).nl_df, sum(diagonal))


def test_fit_is_invariant_to_predictor_shift_and_response_scale(simulate_additive):
    data, formula = simulate_additive(), "y ~ s(a) + lo(c)"
    transformed = gam.gam(formula, data=data.assign(a=data.a + 1e6, y=data.y * 1e-8))
    assert_allclose(1e8 * fitted(transformed), fitted(gam.gam(formula, data=data)), atol=1e-3)


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("s(a, k = 5)", "argument k belongs to mgcv"),
        ("s(a, bs = 'cr')", "argument bs belongs to mgcv"),
        ("te(a, b)", "belongs to mgcv"),
        ("s(a, b)", "use lo, or mgcv"),
        ("s(one)", r"s\(one\): it is constant"),
        ("lo(a, one)", r"lo\(a, one\): one of its variables is constant"),
        ("lo(b %% 3)", "only 3 distinct values"),
        ("s(b, 30)", r"s\(b, 30\): its 20 distinct values allow a df of at most 19"),
        ("lo(a, span = 0.01)", "includes 2 of its 200"),
        ("lo(a, 0.5)", "Pass it as span="),
        ("lo(a, degree = 3)", "1 or 2"),
        ("s(a, -1)", "at least 0"),
        ("s(a, df = 3, spar = 0.5)", "df or spar, not both"),
    ],
)
def test_invalid_term_raises_input_error(simulate_additive, terms, message):
    with pytest.raises(InputError, match=message):
        gam.gam(f"y ~ {terms}", data=simulate_additive().assign(one=1))


def test_unsupported_method_error_refers_to_mgcv(simulate_additive):
    with pytest.raises(InputError, match="mgcv"):
        gam.gam("y ~ s(a)", data=simulate_additive(), method="REML")


def test_complete_separation_raises_unless_nonconvergence_is_allowed(simulate_additive):
    data, formula = simulate_additive(), "I(a > 0) ~ s(c) + s(a)"
    with pytest.raises(InputError, match=r"completely separated, most of all by s\(a\)"):
        gam.gam(formula, "binomial", data)
    with pytest.warns(UserWarning, match="separated|converge") as records:
        gam.gam(formula, "binomial", data, allow_nonconvergence=True)
    assert "separated, most of all by s(a)" in str(records[0].message)


def test_saturated_model_warns_and_has_nan_dispersion(simulate_additive):
    data = simulate_additive()[:10]
    with pytest.warns(UserWarning, match="no residual degrees of freedom"):
        model = gam.gam("y ~ s(a, 6) + s(c, 6)", data=data, allow_nonconvergence=True)
    assert np.isnan(model.dispersion)


def test_reaching_explicit_maxit_warns(simulate_additive):
    with pytest.warns(UserWarning, match="did not converge in 2 iterations"):
        gam.gam("I(y > 1) ~ s(a)", "binomial", simulate_additive(), control={"maxit": 2})
