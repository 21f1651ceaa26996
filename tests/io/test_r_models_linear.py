"""Saved R lm and glm models reproduce R's predictions, statistics and printed text."""

import numpy as np
import pytest

from pysml import InputError
from pysml.r import coef, fitted, graphics, residuals, stats

LM_CALLS = [
    "lm(y ~ x + g + o + flag + text + day + `odd name`, d)",
    "lm(y ~ poly(x, 3L) * g + ns(z, 4) + scale(w) + bs(`odd name`, 5, degree = 2), d)",
    "lm(y ~ poly(x, z, degree = 2) + poly(w, 2, raw = TRUE) + splines::ns(positive, 1), d)",
    "lm(log(positive) ~ 0 + g:x + o + I(z^2) + factor(k) + relevel(factor(text), 'c'), d)",
    "lm(y ~ x + gap, d, subset = z > 2, weights = w, na.action = na.exclude)",
    "lm(y ~ x + gap, d, weights = replace(w, 1:5, 0))",
    "lm(y ~ x + double_x + g + z, d)",
    "lm(y ~ x + offset(z), d, offset = log(w))",
    "lm(y ~ g * o + flag, d, contrasts = list(g = 'contr.sum', o = contr.helmert(4)))",
    "lm(y ~ C(g, sum) + cut(z, c(0, 3, 6, 10)) + ifelse(x > 0, x, 0) + cbind(w, k), d)",
    "lm(terms(y ~ x:g + z + g, keep.order = TRUE), d)",
    "lm(y ~ . - text, d[c('y', 'x', 'g', 'text')])",
    "lm(y ~ 1, d)",
    "z <- 2; lm(y ~ log(z) + scale(x, scale = F) + poly(w, 1), d)",
    "lm(y ~ x + double_x + g * poly(z, w, degree = 2) + flag, d, weights = w, model = FALSE)",
    "p <- 3; knots <- c(0, 4, 10); limit <- 0.5;"
    "lm(y ~ poly(x, p) + poly(w, p, raw = T) + cut(z, knots) + I(x > limit) + sin(pi * z), d)",
]
GLM_CALLS = [
    "glm(answer ~ ns(z, 3) + x * g + o, binomial, d)",
    "glm(cbind(hits, 7 - hits) ~ poly(x, 2) + text, binomial('probit'), d, weights = count + 1)",
    "glm(hits / 7 ~ x + gap, binomial('cloglog'), d, rep(7, 150), na.action = na.exclude)",
    "glm(class ~ x + double_x, binomial, d, y = FALSE)",
    "glm(count ~ x + g + offset(log(w)), poisson, d, model = FALSE, y = FALSE)",
    "glm(count ~ scale(z) + flag, poisson('sqrt'), d, offset = w / 10, subset = x > -1)",
    "glm(positive ~ x + bs(z, 4), Gamma, d, weights = w)",
    "glm(positive ~ x + g, gaussian('log'), d, control = list(epsilon = 1e-4))",
]
# With y = FALSE, R reconstructs a zero response as slightly negative: its residuals are NaN, and
# its anova raises an error.
WITH_RESPONSE = "if (isFALSE(m$call$y)) update(m, y = TRUE) else m"
STRIPPED_FIELDS = (
    "m[c('y', 'model', 'residuals', 'fitted.values', 'effects', 'linear.predictors', 'weights',"
    "'prior.weights', 'data')] <- NULL; attr(m$terms, '.Environment') <- globalenv();"
)


def assert_same_fit(saved, model):
    saved.assert_equal(coef(model), "coef(m)")
    saved.assert_equal(fitted(model), "fitted(m)")
    saved.assert_equal(residuals(model), f"residuals({WITH_RESPONSE})")
    saved.assert_equal(stats.vcov(model), "vcov(m)")
    saved.assert_equal(stats.AIC(model), "AIC(m)")
    saved.assert_equal(model.predict(), "predict(m)")
    saved.assert_same_text(model, "m")
    # As for its own fits, pysml excludes rows with zero weight from the residual quartiles.
    omit_rows = "if (!is.null(s$weights)) s$residuals <- s$residuals[s$weights > 0]"
    saved.assert_same_text(model.summary(), f"{{s <- summary(m); {omit_rows}; s}}")


@pytest.mark.filterwarnings("ignore:Some values lie beyond")
@pytest.mark.parametrize("code", LM_CALLS)
def test_loaded_lm_matches_r(save_in_r, code):
    saved = save_in_r(code)
    new = saved.read_frame("new")
    for model in saved.load_all_copies():
        result = model.predict(new, se_fit=True, interval="prediction", weights=1)
        saved.assert_equal(result.fit, "predict(m, new, interval = 'prediction')")
        saved.assert_equal(result.se_fit, "predict(m, new, se.fit = TRUE)$se.fit")
        saved.assert_equal(model.to_estimator().predict(new), "predict(m, new)")
        assert_same_fit(saved, model)
    saved.assert_same_text(stats.anova(model), "anova(m)")
    if code != "lm(y ~ 1, d)":
        saved.assert_equal(model.predict(new, type="terms"), "predict(m, new, type = 'terms')")


@pytest.mark.filterwarnings("ignore:Some values lie beyond")
@pytest.mark.parametrize("code", GLM_CALLS)
def test_loaded_glm_matches_r(save_in_r, code):
    saved = save_in_r(code)
    new = saved.read_frame("new")
    for model in saved.load_all_copies():
        for prediction_type in ("link", "response", "terms"):
            result = model.predict(new, type=prediction_type, se_fit=True)
            saved.assert_equal(result.fit, f"predict(m, new, '{prediction_type}')")
            saved.assert_equal(result.se_fit, f"predict(m, new, '{prediction_type}', TRUE)$se.fit")
        assert_same_fit(saved, model)
    saved.assert_equal(stats.anova(model)["Resid. Dev"], f"anova({WITH_RESPONSE})[['Resid. Dev']]")


def test_row_labels_match_the_training_data(save_in_r):
    saved = save_in_r("lm(y ~ gap, d, subset = z > 3, na.action = na.exclude)")
    data = saved.read_frame("d")
    assert fitted(saved.load()).index.tolist() == data.index[data.z > 3].tolist()


def test_numeric_row_names_remain_strings(save_in_r):
    model = save_in_r("rownames(d) <- paste(1946 + 1:150); lm(y ~ x, d)").load()
    assert fitted(model).index[0] == "1947"


def test_summary_wraps_at_the_same_width_as_r(save_in_r):
    for width in range(38, 46):
        saved = save_in_r(f"d[[strrep('x', {width})]] <- d$z; lm(y ~ ., d[c(11, ncol(d))])")
        saved.assert_same_text(saved.load().summary(), "summary(m)")


@pytest.mark.parametrize("option", ["", ", model = FALSE"])
def test_matrix_column_is_predicted_and_its_shape_validated(save_in_r, option):
    saved = save_in_r(f"d$X <- cbind(a = d$x, b = d$z); lm(y ~ X * flag, d{option})")
    new, model = saved.read_frame("new"), saved.load()
    predicted = model.predict({"X": new[["x", "z"]].to_numpy(), "flag": new.flag})
    saved.assert_equal(predicted, "predict(m, list(X = cbind(new$x, new$z), flag = new$flag))")
    with pytest.raises(InputError, match="X had 2 columns"):
        model.predict({"X": new.x, "flag": new.flag})


def test_stripped_glm_predicts_and_prints(save_in_r):
    saved = save_in_r(f"m <- glm(answer ~ poly(x, 2) + g, binomial, d); {STRIPPED_FIELDS} m")
    new = saved.read_frame("new")
    for model in saved.load_all_copies():
        errors = model.predict(new, se_fit=True).se_fit
        saved.assert_equal(errors, "predict(m, new, se.fit = TRUE, dispersion = 1)$se.fit")
        probabilities = model.to_estimator().predict_proba(new)[:, 1]
        saved.assert_equal(probabilities, "predict(m, new, 'response')")
        saved.assert_same_text(model, "m")
        assert "poly(x, 2)1</th>" in model._repr_html_()
        assert "Std. Error" in model.summary()._repr_html_()
        for function in (fitted, residuals, stats.anova, graphics.plot):
            with pytest.raises(InputError, match="which the file does not hold"):
                function(model)


def test_stripped_lm_without_qr_predicts_but_has_no_summary(save_in_r):
    saved = save_in_r(f"m <- lm(y ~ x + double_x + g, d); {STRIPPED_FIELDS} m$qr$qr <- NULL; m")
    new, model = saved.read_frame("new"), saved.load()
    predicted = model.predict(new, rankdeficient="simple")
    saved.assert_equal(predicted, "predict(lm(y ~ x + g, d), new)")
    assert "double_x</th>" in model._repr_html_()
    with pytest.raises(InputError, match='Pass rankdeficient="simple"'):
        model.predict(new)
    with pytest.raises(InputError, match="which the file does not hold"):
        model.summary()


@pytest.mark.parametrize(
    "code",
    [
        "glm(y ~ I(x - mean(x)) + cut(z, 3) + as.numeric(g) + I(scale(w)^2), data = d[d$k > 0, ])",
        "glm(y ~ gap + I(x / sd(x)) + factor(k, labels = c('a', 'b', 'c')), data = d)",
        "lm(y ~ x + I((x - mean(x))^2) + cut(x, 3), d)",
    ],
)
def test_statistics_of_training_data_are_recovered(save_in_r, code):
    saved = save_in_r(code)
    with pytest.warns(UserWarning, match="R's predict recomputes"):
        model = saved.load()
    data = saved.read_frame("d")
    predicted = [model.predict(data.iloc[[row]]).iloc[0] for row in (0, 1, 3)]
    saved.assert_equal(predicted, "fitted(m)[c('1', '2', '4')]")


def test_factor_codes_require_the_level_order(save_in_r):
    saved = save_in_r("lm(y ~ as.numeric(g), d)")
    new, model = saved.read_frame("new"), saved.load()
    with pytest.raises(InputError, match=r"as.numeric\(g\).*order of its levels"):
        model.predict(new)
    saved.assert_equal(model.predict({"g": new.g.cat.codes + 1}), "predict(m, new)")


def test_date_column_without_a_stored_unit_requires_dates(save_in_r):
    saved = save_in_r("lm(y ~ ns(day, 3), d)")
    new, model = saved.read_frame("new"), saved.load()
    with pytest.raises(InputError, match="does not record the unit of 'day'"):
        model.predict(new)
    saved.assert_equal(model.predict({"day": new.day.dt.date}), "predict(m, new)")


def test_termplot_reads_missing_inputs_from_the_data_argument(save_in_r):
    from matplotlib import pyplot

    saved = save_in_r("lm(y ~ ns(z, 3) + gap, d)")
    model = saved.load()
    with pytest.raises(InputError, match="does not hold the values of 'z'"):
        graphics.termplot(model)
    with pytest.raises(InputError, match="training rows"):
        graphics.termplot(model, saved.read_frame("d").assign(z=1.0))
    graphics.termplot(model, saved.read_frame("d"), terms=0)
    curve = pyplot.gca().lines[0].get_ydata()
    saved.assert_equal(np.sort(curve), "sort(predict(m, type = 'terms')[, 1])")
