"""`gam` agrees with a live R session."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pysml import datasets
from pysml.r import fitted, gam, stats
from pysml_validation.bridge import RSession

pytestmark = pytest.mark.needs_r


@pytest.fixture(scope="module")
def r_gam():
    """A separate R session, so that attaching package gam masks no function in other tests."""
    with RSession() as session:
        yield lambda code, **variables: session.call(
            "evaluate_code", code=f"suppressMessages(library(gam))\n{code}", variables=variables
        )


@pytest.mark.parametrize(
    ("dataset", "formula", "family"),
    [
        ("Wage", "wage ~ s(year, 4) + s(age, 5) + education", "gaussian"),
        ("airquality", "Ozone ~ lo(Wind) + s(Temp, 3)", "gaussian"),
        ("kyphosis", "Kyphosis ~ s(Age, 3) + lo(Start, span = 0.8)", "binomial"),
        ("Boston", "medv ~ rm + lstat", "gaussian"),
    ],
)
def test_printed_model_and_summary_match_r(r_gam, dataset, formula, family):
    data = datasets.load(dataset)
    model = gam.gam(formula, family, data)
    r_model_text, r_summary_text = r_gam(
        f"m <- gam({formula}, {family}, d)\n"
        "c(capture_print(m, '^Degrees'), capture_print(summary(m), '^Deviance'))",
        d=data,
    )
    # R prints NA or the number of backfitting passes as the number of local scoring iterations.
    expected_summary = re.sub(r"Iterations: \w+", f"Iterations: {model.iter}", r_summary_text)
    assert str(model).endswith(r_model_text)
    assert "Deviance" + str(model.summary()).split("Deviance", 1)[1] == expected_summary


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "terms",
    ["lo(a, b, span = 0.6, degree = 2)", "lo(a, span = 0.05) + b", "s(a, spar = 0.7) + s(b)"],
)
def test_components_match_r_on_random_data(r_gam, simulate_additive, seed, terms):
    data = simulate_additive(seed)
    model = gam.gam(f"y ~ {terms}", data=data)
    # With degree 2, R writes beyond its workspace, and a later call can crash the session.
    function = "fit_corrected_gam" if "degree = 2" in terms else "gam"
    code = f"m <- {function}(y ~ {terms}, data = d); m[c('smooth', 'var', 'coefficients')]"
    for field, expected in r_gam(code, d=data).items():
        assert_allclose(getattr(model, field), expected, atol=5e-4 * data.y.std())


def test_extrapolated_predictions_on_a_grid_match_r(r_gam, simulate_additive):
    data = simulate_additive()
    grid = pd.MultiIndex.from_product([[-5, 0, 5], [-1, 7, 21], [0.5]], names=[*"abc"]).to_frame()
    code = "c(predict(gam(y ~ s(a) + lo(b, c), data = d), new))"
    expected = r_gam(code, d=data, new=grid.reset_index(drop=True))
    model = gam.gam("y ~ gam::s(a) + lo(b, c)", data=data)
    assert_allclose(model.predict(grid), expected, atol=1e-4)


@pytest.mark.parametrize("formula", ["y ~ s(a) + s(c)", "y ~ lo(a) + c"])
def test_zero_weight_rows_are_predicted_but_do_not_affect_the_fit(
    r_gam, simulate_additive, formula
):
    data = simulate_additive().assign(w=np.arange(200) % 4)
    model = gam.gam(formula, data=data.assign(y=data.y.where(data.w > 0, 99)), weights="w")
    code = f"m <- gam({formula}, data = d, weights = w); c(m$df.residual, fitted(m))"
    expected = r_gam(code, d=data)
    assert_allclose([model.df_residual, *fitted(model)], expected, atol=5e-4 * data.y.std())


@pytest.mark.parametrize("r_call", ["lm({}, d)", "glm({}, Gamma, d)"])
def test_term_predictions_of_linear_models_match_r(r, wage, r_call):
    formula, newdata = "wage ~ splines::ns(age, 3) + education * year", wage[:7]
    is_lm = r_call.startswith("lm")
    model = stats.lm(formula, wage) if is_lm else stats.glm(formula, "Gamma", wage)
    expected = r(
        f"p <- predict({r_call.format(formula)}, new, type = 'terms', se.fit = TRUE)\n"
        "list(fit = p$fit, se = p$se.fit, constant = attr(p$fit, 'constant'))",
        d=wage,
        new=newdata,
    )
    actual = model.predict(newdata, type="terms", se_fit=True)
    assert_allclose(actual.fit, expected["fit"], rtol=1e-6)
    assert_allclose(actual.se_fit, expected["se"], rtol=1e-6)
    assert_allclose(actual.fit.attrs["constant"], expected["constant"], rtol=1e-6)
