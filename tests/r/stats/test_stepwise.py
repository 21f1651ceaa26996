"""Formulas, influence measures and the selection of terms equal R's."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base, e1071, gam, gbm, mass, mgcv, stats


@pytest.fixture
def data():
    rng, row_count = np.random.default_rng(4), 90
    frame = pd.DataFrame(rng.normal(size=(row_count, 4)), columns=["a", "b", "c", "long_name"])
    frame["g"] = pd.Categorical(rng.choice(["u", "v", "w"], row_count))
    signal = frame.a + 0.5 * frame.a * frame.b + (frame.g == "v")
    return frame.assign(
        y=signal + rng.normal(size=row_count),
        z=rng.binomial(1, 1 / (1 + np.exp(-signal))),
        n=rng.poisson(np.exp(signal / 3)),
        w=rng.uniform(0.5, 2, row_count),
        w0=np.arange(row_count) % 9 * 1.0,
        twice=2 * frame.a,
        m=frame.c.where(np.arange(row_count) % 11 > 0),
    )


# R's call, and the arguments of the same fit here.
MODELS = {
    "lm(y ~ a * b + c + g, d)": ("y ~ a * b + c + g", {}),
    "lm(y ~ (a + b + g + long_name)^2, d, weights = w)": (
        "y ~ (a + b + g + long_name)^2",
        {"weights": "w"},
    ),
    "lm(y ~ a + g + c, d, weights = w0)": ("y ~ a + g + c", {"weights": "w0"}),
    "lm(y ~ a + twice + poly(c, 2) + offset(b), d, w > 0.7)": (
        "y ~ a + twice + poly(c, 2) + offset(b)",
        {"subset": "w > 0.7"},
    ),
    "lm(y ~ a + c + g - 1, d)": ("y ~ a + c + g - 1", {}),
    "lm(y ~ a - 1, d)": ("y ~ a - 1", {}),
    "lm(I(y + m) ~ a + long_name, d, na.action = na.exclude)": (
        "I(y + m) ~ a + long_name",
        {"na_action": "exclude"},
    ),
    "glm(z ~ a * b + c + g, binomial, d)": ("z ~ a * b + c + g", {"family": "binomial"}),
    "glm(cbind(n, z + 1) ~ a + c + g, binomial, d)": (
        "cbind(n, z + 1) ~ a + c + g",
        {"family": "binomial"},
    ),
    "glm(n ~ a + c * g + offset(log(w)), poisson, d)": (
        "n ~ a + c * g + offset(log(w))",
        {"family": "poisson"},
    ),
    "glm(y ~ a + b + c, gaussian, d, w)": ("y ~ a + b + c", {"family": "gaussian", "weights": "w"}),
    "glm(w ~ a + g, Gamma, d)": ("w ~ a + g", {"family": "Gamma"}),
}


def fit_model(code, data):
    formula, options = MODELS[code]
    return (stats.glm if "family" in options else stats.lm)(formula, data=data, **options)


def capture_r_output(session, code, **variables):
    code = f"paste0(capture.output(suppressWarnings({{{code}}})), '\\n', collapse = '')"
    return str(np.ravel(session.evaluate(code, **variables))[0]).translate(
        {0x2018: "'", 0x2019: "'"}
    )


@pytest.mark.parametrize("code", MODELS)
def test_statistics_equal_r(interop_session, data, code):
    model = fit_model(code, data)
    names = [
        "nobs",
        "df.residual",
        "sigma",
        "extractAIC",
        "rstandard",
        "rstudent",
        "cooks.distance",
    ]
    residual_type = "pearson" if code.startswith("glm") else "predictive"
    actual = [getattr(stats, name.replace(".", "_"))(model) for name in names]
    actual += [stats.extractAIC(model, 2, 3), stats.rstandard(model, type=residual_type)]
    calls = [f"{name}(m)" for name in names] + ["extractAIC(m, 2, 3)", "rstandard(m, type = type)"]
    expected = interop_session.evaluate(
        f"m <- {code}; list({', '.join(calls)})", d=data, type=residual_type
    )
    for call, left, right in zip(calls, actual, expected, strict=True):
        np.testing.assert_allclose(np.ravel(left), np.ravel(right), 1e-9, 1e-12, err_msg=call)


@pytest.mark.parametrize("code", MODELS)
def test_single_term_tables_equal_r(interop_session, data, code):
    model, scope = fit_model(code, data), "~ . + m + a * long_name + I(a^2) + twice"
    for test, scale in [("none", 0), ("F", 0), ("Chisq", 0), ("Chisq", 1.5)]:
        options = f"test = '{test}', scale = {scale}, k = 3"
        for call, table in [
            (f"drop1(m, {options})", stats.drop1(model, test=test, scale=scale, k=3)),
            (f"add1(m, {scope}, {options})", stats.add1(model, scope, scale, test, k=3)),
        ]:
            expected = capture_r_output(interop_session, f"m <- {code}; print({call})", d=data)
            assert f"{table}\n" == expected, call


SEARCHES = {
    "": {},
    "direction = 'both', k = 5": {"direction": "both", "k": 5},
    "~ . + a * b * g + long_name": {"scope": "~ . + a * b * g + long_name"},
    "list(lower = ~a, upper = ~ .^2), scale = 1.2": {
        "scope": {"lower": "~a", "upper": "~ .^2"},
        "scale": 1.2,
    },
    "~ . + b * a + g, direction = 'forward', steps = 1": {
        "scope": "~ . + b * a + g",
        "direction": "forward",
        "steps": 1,
    },
}


@pytest.mark.parametrize("code", MODELS)
def test_step_prints_the_trace_and_path_of_r(interop_session, capsys, data, code):
    model = fit_model(code, data)
    for arguments, options in SEARCHES.items():
        selected = stats.step(model, **options)
        print(selected.anova)
        print(stats.formula(selected))
        actual = capsys.readouterr().out
        r_code = f"""s <- step({code}, {arguments}); print(s$anova)
            writeLines(deparse1(formula(s)))"""
        assert actual == capture_r_output(interop_session, r_code, d=data), arguments
    assert model.anova is None


@pytest.mark.parametrize("code", [list(MODELS)[1], list(MODELS)[7]])
def test_step_aic_prints_the_trace_and_path_of_mass(interop_session, capsys, data, code):
    print(mass.stepAIC(fit_model(code, data), "~ . + I(a^2) + c").anova)
    r_code = f"print(MASS::stepAIC({code}, ~ . + I(a^2) + c)$anova)"
    assert capsys.readouterr().out == capture_r_output(interop_session, r_code, d=data)


def test_forward_selection_from_the_intercept_equals_r(assert_r, data):
    data = data[["y", "a", "b", "c", "g"]]
    selected = stats.step(stats.lm("y ~ 1", data), {"upper": stats.lm("y ~ .^2", data)}, trace=0)
    code = "coef(step(lm(y ~ 1, d), list(upper = lm(y ~ .^2, d)), trace = 0))"
    assert_r(code, selected.coefficients, d=data)


def test_step_drops_the_contrasts_of_a_dropped_factor(data):
    model = stats.lm("c ~ g", data, contrasts={"g": "contr.sum"})
    assert stats.formula(stats.step(model, trace=0, k=20)) == "c ~ 1"


def test_step_rejects_a_change_of_rows_and_a_model_without_data(data):
    with pytest.raises(InputError, match="changes the number of rows from 81 to 90"):
        stats.step(stats.lm("y ~ a + m", data), trace=0, k=20)
    restored = pickle.loads(pickle.dumps(stats.lm("y ~ a + c", data)))
    assert list(stats.drop1(restored).index) == ["<none>", "a", "c"]
    with pytest.raises(InputError, match="does not have its data"):
        stats.add1(restored, "b")


@pytest.mark.parametrize(
    "right_side",
    [".", ". - a", ".^2", "b + .", ". + I(a^2)", ". * a", "a+b", ". + a:b - c", "(.)^2", "0 + ."],
)
def test_formula_expands_dots_as_r_does(assert_r, data, right_side):
    for columns in (["a", "y", "b", "c"], ["y", "a"]):
        if set(base.all_vars(f"~ {right_side}")) <= {".", *columns}:
            actual = stats.formula(stats.lm(f"y ~ {right_side}", data[columns]))
            assert_r(f"deparse1(formula(lm(y ~ {right_side}, d)))", actual, d=data[columns])


def test_formula_of_other_models_equals_r(assert_r, data):
    data = data[["a", "y", "b"]]
    models = {
        "loess(y ~ ., d)": stats.loess("y ~ .", data),
        "e1071::svm(y ~ ., d)": e1071.svm("y ~ .", data),
        "gbm::gbm(y ~ ., 'gaussian', d, n.trees = 2)": gbm.gbm(
            "y ~ .", "gaussian", data, n_trees=2
        ),
        "gam::gam(y ~ ., data = d)": gam.gam("y ~ .", data=data),
        "mgcv::gam(y ~ s(a, k = 4) + b, data = d)": mgcv.gam("y~s(a,k=4)+b", data=data),
    }
    for code, model in models.items():
        assert_r(f"deparse1(formula({code}))", stats.formula(model), d=data)
    assert stats.formula(gam.gam("y ~ s(a, 3) + b", data=data)) == "y ~ s(a, 3) + b"


def test_formula_manipulation_equals_r(assert_r):
    olds = [
        "y ~ a * b",
        "log(y) ~ a + offset(w) - 1",
        "~ a + b",
        "y ~ 1",
        "y + z ~ a - b + (1 | g)",
        "y ~ `a b` / c",
    ]
    news = [
        "~ . + c",
        ". ~ . - a",
        "sqrt(.) ~ .^2",
        "z ~ c + .",
        "~ . : d",
        ". ~ 0",
        "~ . + 1",
        ".^2 ~ log(.)",
    ]
    for old in olds:
        actual = np.array([stats.update_formula(old, new) for new in news], object)
        calls = ", ".join(f"deparse1(update({old}, {new}))" for new in news)
        assert_r(f"c({calls})", actual)
        assert_r(f"all.vars({old})", base.all_vars(old))
    actual = [
        stats.reformulate(["a", "b*c"], "log(y)"),
        stats.reformulate("a", "x y", False),
        stats.reformulate("a"),
    ]
    code = """list(reformulate(c('a', 'b*c'), 'log(y)'), reformulate('a', 'x y', FALSE),
        reformulate('a'))"""
    assert_r(f"lapply({code}, deparse1)", actual)
