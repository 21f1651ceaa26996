"""An `svm` that R saved reproduces R's predictions, fields and printed output."""

import numpy as np
import pytest
from scipy import sparse

from pysml import InputError, io
from pysml.r import fitted, residuals

RESPONSES = {
    "C-classification": "class",
    "nu-classification": "answer",
    "one-classification": "",
    "eps-regression": "y",
    "nu-regression": "y",
}
FORMULA_CALLS = [
    *(
        f"svm({response} ~ x + z + g, d, type = '{type}', kernel = '{kernel}', coef0 = 0.2)"
        for type, response in RESPONSES.items()
        for kernel in ("linear", "polynomial", "radial", "sigmoid")
    ),
    "svm(class ~ poly(x, 2) + ns(z, 3) + o + flag + text + g:w + `odd name`, d, cross = 3)",
    "svm(y ~ x + z + g, d, scale = FALSE, cross = 4, probability = TRUE)",
    "svm(y ~ x + z + w, d, scale = c(TRUE, FALSE, TRUE), subset = z > 2)",
    "svm(y ~ x + factor(k), d, fitted = FALSE)",
    "svm(answer ~ x + I(0 * z), d, class.weights = c(no = 2, yes = 1))",
    "svm(I(2 * binary - 1) ~ x + z, d, type = 'C')",
    "svm(class ~ x + z, d, subset = class != 'v')",
    "e1071::tune(svm, answer ~ x + z, data = na.omit(d), ranges = list(cost = 1:2))$best.model",
]
COLUMNS = "[c('x', 'z', 'w')]"


def to_numbers(predicted):
    """Return a prediction converted like R's `as.numeric`."""
    if predicted.dtype == "category":
        return (predicted.cat.codes + 1).where(predicted.notna())
    return predicted.astype(float)


def assert_same_predictions(saved, new_data, r_new_data):
    for model in saved.load_all_copies():
        result = model.predict(new_data, decision_values=True)
        saved.assert_equal(to_numbers(result.fit), f"predict(m, {r_new_data})")
        decisions = f"attr(predict(m, {r_new_data}, decision.values = TRUE), 'decision.values')"
        saved.assert_equal(result.decision_values, decisions)
        saved.assert_same_text(model, "m")
        saved.assert_same_text(model.summary(), "summary(m)")
        for html in (model._repr_html_(), model.summary()._repr_html_()):
            assert f"<th>Support vectors</th><td>{model.tot_nSV}</td>" in html
        if model.fitted is not None:
            saved.assert_equal(to_numbers(fitted(model)), "fitted(m)")
        if model.residuals is not None:
            saved.assert_equal(residuals(model), "residuals(m)")


@pytest.mark.parametrize("code", FORMULA_CALLS)
def test_formula_model_equals_r(save_in_r, code):
    saved = save_in_r(code)
    assert_same_predictions(saved, saved.read_frame("new"), "new[names(new) != 'gap']")


@pytest.mark.parametrize(
    ("code", "convert"),
    [
        (f"svm(d{COLUMNS}, d$class)", lambda new: new[["w", "z", "x"]]),
        (f"svm(unname(as.matrix(d{COLUMNS})), d$y)", lambda new: new),
        (f"svm(as.matrix(d{COLUMNS}), scale = c(FALSE, TRUE, TRUE))", np.asarray),
        (f"svm(SparseM::as.matrix.csr(as.matrix(d{COLUMNS})), d$class)", sparse.csr_array),
        (f"svm(Matrix::Matrix(as.matrix(d{COLUMNS}), sparse = TRUE), d$y)", sparse.csr_array),
    ],
)
def test_matrix_model_equals_r(save_in_r, code, convert):
    saved = save_in_r(code)
    new_data = convert(saved.read_frame(f"new{COLUMNS}"))
    assert_same_predictions(saved, new_data, f"as.matrix(new{COLUMNS})")


@pytest.mark.parametrize("response", ["answer", "class"])
def test_probabilities_equal_r(save_in_r, response):
    saved = save_in_r(f"svm({response} ~ x + z, d, probability = TRUE)")
    expected = "predict(m, new[c('x', 'z')], probability = TRUE)"
    for model in saved.load_all_copies():
        result = model.predict(saved.read_frame("new"), probability=True)
        saved.assert_equal(to_numbers(result.fit), expected)
        saved.assert_equal(result.probabilities, f"attr({expected}, 'probabilities')")


@pytest.mark.parametrize("response", ["y", "class"])
@pytest.mark.parametrize("action", ["na.omit", "na.exclude"])
def test_omitted_rows_match_r(save_in_r, response, action):
    saved = save_in_r(f"svm({response} ~ x + gap, d, na.action = {action})")
    model = saved.load()
    saved.assert_equal(model.index + 1, "which(!is.na(d$gap))[m$index]")
    expected = f"predict(m, d[c('x', 'gap')], na.action = {action})"
    saved.assert_equal(to_numbers(fitted(model)), expected)


def test_linear_model_has_coefficients_and_a_plot(save_in_r):
    saved = save_in_r("svm(answer ~ x + z, d, kernel = 'linear')")
    model, data = saved.load(), saved.read_frame("d")
    saved.assert_equal(model.coef(), "coef(m)")
    assert (model.to_estimator().predict(data) == model.fitted).all()
    support_markers = [line for line in model.plot(data).lines if line.get_marker() == "x"]
    assert sum(len(line.get_xdata()) for line in support_markers) == model.tot_nSV
    with pytest.raises(InputError, match="response, which the file does not hold"):
        model.margins()


def test_best_model_is_found_in_a_tuning_result(save_in_r):
    saved = save_in_r("e1071::tune.svm(y ~ x, data = na.omit(d), cost = 1:2)")
    predicted = io.load_model(saved.path).predict(saved.read_frame("new"))
    saved.assert_equal(predicted, "predict(m$best.model, new['x'])")
