"""Fitting, prediction and inference with `lm` and `glm`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError, datasets
from pysml.r import residuals, stats

FAMILIES = [
    ("gaussian", "identity"),
    ("binomial", "logit"),
    ("binomial", "probit"),
    ("poisson", "log"),
    ("Gamma", "log"),
]


def generate_problem(seed):
    rng, (family, link) = np.random.default_rng(seed), FAMILIES[seed % 5]
    n = int(rng.choice([60, 300, 20_000]))
    z, o = rng.normal(size=n), rng.normal(size=n) / 5
    d = pd.DataFrame(
        {"a": z * 10.0 ** rng.integers(-4, 5), "o": o, "w": rng.integers(0, 4, n) * 1.0}
    )
    d["f"], mean = pd.Categorical(rng.choice(list("uvw"), n)), np.exp(z / 2 + o)
    d["y"] = {"binomial": rng.random(n) < mean / (1 + mean), "poisson": rng.poisson(mean)}.get(
        family, rng.gamma(3, mean)
    ) * 1.0
    return d, family, link


@pytest.mark.parametrize("seed", range(15))
def test_glm_matches_r_on_random_data(r, seed):
    d, family, link = generate_problem(seed)
    expected = r(
        "m <- glm(y ~ a * f + offset(o), do.call(family, list(link)), d, weights = w)\n"
        "list(table = coef(summary(m)), null = m$null.deviance, iter = m$iter)",
        d=d,
        family=family,
        link=link,
    )
    model = stats.glm("y ~ a * f + offset(o)", getattr(stats, family)(link), d, weights="w")
    assert_allclose(model.summary().coefficients, expected["table"], rtol=1e-8, atol=1e-200)
    assert_allclose([model.null_deviance, model.iter], [expected["null"][0], expected["iter"][0]])


def test_zero_weights_drop_rows_and_offset_shifts_the_response():
    d = generate_problem(0)[0]
    model = stats.lm("y ~ a + f + offset(o)", d, weights="w")
    reference = stats.lm("I(y - o) ~ a + f", d[d.w > 0], weights="w")
    assert_allclose(model.summary().coefficients, reference.summary().coefficients)
    assert_allclose(
        [stats.BIC(model), model.summary().r_squared],
        [stats.BIC(reference), reference.summary().r_squared],
    )
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(d), reference.predict(d) + d.o)


def test_rows_with_missing_predictors_are_predicted_as_nan():
    air = datasets.load("airquality")
    model = stats.glm("Ozone ~ Solar.R", "poisson", air)
    assert_array_equal(model.predict(air, type="response").isna(), air["Solar.R"].isna())


def test_complete_separation_raises_unless_nonconvergence_is_allowed(iris):
    formula = 'I(Species == "setosa") ~ Sepal.Width + Petal.Length'
    with pytest.raises(InputError, match=r"completely separated, most of all by Petal\.Length"):
        stats.glm(formula, "binomial", iris)
    with pytest.raises(InputError, match="completely separated"):  # no probability rounds to 0
        stats.glm('I(Species == "setosa") ~ Species', "binomial", iris)
    with pytest.warns(UserWarning, match="separated|converge") as caught:
        stats.glm(formula, "binomial", iris, allow_nonconvergence=True)
    assert [str(w.message).split()[-1] for w in caught] == ["Petal.Length.", "iterations."]
    assert {warning.filename for warning in caught} == {__file__}


def test_overlapping_classes_with_extreme_probabilities_are_fitted(iris):
    with pytest.warns(UserWarning, match="probabilities of 0 or 1"):
        model = stats.glm(
            'I(Species == "virginica") ~ Petal.Length + Petal.Width', "binomial", iris
        )
    assert_allclose(model.coefficients, [-45.272344, 5.754532, 10.446700], rtol=1e-6)


def test_rankdeficient_controls_inestimable_predictions(cats):
    model = stats.lm("Hwt ~ Bwt + grams", cats.assign(grams=1000 * cats.Bwt))
    newdata, expected = {"Bwt": [3, 3], "grams": [3000, 2000]}, 11.745526
    with pytest.raises(InputError, match=r"1 of the rows .* coefficient of 'grams'"):
        model.predict(newdata)
    assert_allclose(model.predict(newdata, rankdeficient="NA"), [expected, np.nan], rtol=1e-7)
    assert_allclose(model.predict(newdata, rankdeficient="simple"), [expected] * 2, rtol=1e-7)
    with pytest.warns(UserWarning, match="cannot be predicted"):
        model.predict(newdata, rankdeficient="warnif")


def test_weighted_prediction_interval_requires_weights(cats):
    model = stats.lm("Hwt ~ Bwt", cats, weights="1 / Bwt")
    with pytest.raises(InputError, match="Pass weights="):
        model.predict(cats, interval="prediction")
    actual = model.predict(cats, interval="prediction", weights="1 / Bwt")
    assert_allclose(actual, model.predict(interval="prediction"))


def test_anova_rejects_models_fitted_to_different_rows():
    air = datasets.load("airquality")
    with pytest.raises(InputError, match="different rows"):
        stats.anova(stats.lm("Temp ~ Wind", air), stats.lm("Temp ~ Wind + Ozone", air))


@pytest.mark.parametrize(
    ("formula", "weights"),
    [
        ("y ~ a + b", [1, 1, 1]),
        ("y ~ a + b + I(2 * a)", [1, 1, 1]),
        ("y ~ a", [1, 0, 2]),
        ("y ~ 1", [0, 1, 0]),
    ],
)
def test_summary_text_of_saturated_model_matches_r(r, formula, weights):
    d = pd.DataFrame({"y": [21, 22.8, 18.7], "a": [2.6, 2.3, 3.4], "b": [110, 93, 175]})
    d["w"] = weights
    expected = r(f"capture.output(summary(lm({formula}, d, weights = w)))", d=d)
    actual = str(stats.lm(formula, d, weights="w").summary())
    expected = "\n".join(expected)
    assert actual.split("Residuals:")[1].strip() == expected.split("Residuals:")[1].strip()


@pytest.mark.parametrize(
    ("family", "link", "expected"), [("poisson", "sqrt", np.inf), ("Gamma", "inverse", np.nan)]
)
def test_null_deviance_of_an_impossible_mean_is_r_value(family, link, expected):
    data = {"x": [1.0, 2, 3, 4], "y": [1.0, 3, 2, 6]}
    model = stats.glm("y ~ x + 0", getattr(stats, family)(link), data)
    np.testing.assert_equal(model.null_deviance, expected)


def test_sqrt_link_squares_a_negative_linear_predictor_of_a_new_row():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [1, 3, 4, 9, 12, 20]}
    model = stats.glm("y ~ x", stats.poisson("sqrt"), data)
    assert_allclose(model.predict({"x": [-5]}, type="response"), 9.61507854557)  # R's value


def test_rank_does_not_exceed_the_row_count_under_extreme_weights():
    data = {
        "a": [0.3795287757621793, 0.646218772335292, 0.703814242533809],
        "b": [0.5686216680888899, 0.7407451957047317, 0.8696179031000921],
        "c": [2.8, 1.9, 3.1],
        "g": ["b", "b", "a"],
        "y": [4, 3, 0],
    }
    model = stats.glm("y ~ . + 0", stats.poisson, data)
    expected = [-1157.06946642, 1267.66948253, -100.10602976, np.nan, np.nan]  # R's values
    assert_allclose(model.coefficients, expected, rtol=1e-6)


def test_deviance_residuals_of_a_saturated_glm_are_zero():
    model = stats.glm("y ~ g", stats.poisson, {"g": ["a", "b", "c"], "y": [0, 3, 7]})
    assert not residuals(model).any()
