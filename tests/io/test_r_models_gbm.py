"""gbm models that R saved give R's predictions, fields and text."""

import numpy as np
import pytest

from pysml import InputError
from pysml.r import base, gbm

TERMS = "x + log(z) + g + o + gap + `odd name`"
RESPONSES = {
    "'gaussian'": "y",
    "'laplace'": "y",
    "list(name = 'tdist', df = 6)": "y",
    "list(name = 'quantile', alpha = 0.8)": "y",
    "'bernoulli'": "binary",
    "'adaboost'": "binary",
    "'huberized'": "binary",
    "'poisson'": "count",
    "'multinomial'": "class",
    "'coxph'": "Surv(positive, binary)",
}
COLUMNS = "[c('x', 'g', 'o', 'gap')]"
CALLS = [
    *(
        f"gbm({response} ~ {TERMS}, {distribution}, d, n.trees = 30, interaction.depth = 3)"
        for distribution, response in RESPONSES.items()
    ),
    "gbm(y ~ x + g + gap, data = d, n.trees = 60, cv.folds = 3, n.cores = 1, shrinkage = 0.3)",
    "gbm(class ~ x + g, data = d, n.trees = 30, cv.folds = 2, n.cores = 1, train.fraction = 0.8)",
    "gbm(y ~ x + factor(k), data = d, weights = w, train.fraction = 0.7, keep.data = FALSE)",
    "gbm(Surv(positive, binary) ~ x + g, data = d, train.fraction = 0.7)",
    "gbm::gbm.more(gbm(y ~ x + g, data = d, n.trees = 20, interaction.depth = 2), 15)",
    "gbm::gbm.more(gbm(Surv(positive, binary) ~ x + g, data = d, n.trees = 20), 15)",
    "gbm::gbm.more(gbm(binary ~ x + g, data = d, n.trees = 20, cv.folds = 2, n.cores = 1), 15)",
]


def assert_same_model(saved, new_data, r_newdata):
    for model in saved.load_all_copies():
        saved.assert_equal(model.predict(new_data), f"predict(m, {r_newdata})")
        saved.assert_equal(model.predict(new_data, [5, 20]), f"predict(m, {r_newdata}, c(5, 20))")
        saved.assert_equal(
            model.predict(new_data, 9, "response"), f"predict(m, {r_newdata}, 9, 'response')"
        )
        saved.assert_equal(model.train_error, "m$train.error")
        saved.assert_same_text(model, "m")
    influence = model.summary(plotit=False, order=False).rel_inf
    saved.assert_equal(influence, "summary(m, plotit = FALSE, order = FALSE)$rel.inf")
    saved.assert_equal(gbm.pretty_gbm_tree(model, 7), "as.matrix(gbm::pretty.gbm.tree(m, 7))")
    grid = model.plot(0, return_grid=True)
    saved.assert_equal(grid, "as.matrix(plot(m, 1, return.grid = TRUE))")
    if model.cv_fitted is not None:
        saved.assert_equal(model.cv_fitted, "m$cv.fitted")
    return model


@pytest.mark.parametrize("code", CALLS)
def test_formula_model_equals_r(save_in_r, code):
    saved = save_in_r(code)
    model = assert_same_model(saved, saved.read_frame("new"), "new")
    saved.assert_equal(model.fit, "predict(m, d, m$n.trees)")


def test_gbm_fit_equals_r(save_in_r):
    saved = save_in_r(f"gbm::gbm.fit(d{COLUMNS}, d$binary, shrinkage = 0.1, nTrain = 120)")
    assert_same_model(saved, saved.read_frame("new"), f"new{COLUMNS}")


def test_unnamed_columns_match_by_index(save_in_r):
    saved = save_in_r("gbm::gbm.fit(cbind(d$x, d$gap), d$binary, shrinkage = 0.1)")
    actual = saved.load().predict(saved.read_frame("new")[["x", "gap"]].to_numpy())
    saved.assert_equal(actual, "predict(m, cbind(new$x, new$gap))")


def test_predictions_with_an_offset_equal_r(save_in_r):
    saved = save_in_r("gbm(count ~ x + g + offset(log(w)), 'poisson', d)")
    model, new_data = saved.load(), saved.read_frame("new")
    saved.assert_equal(model.predict(new_data, include_offset=False), "predict(m, new)")
    saved.assert_equal(model.predict(new_data, include_offset=True), "predict(m, new) + log(new$w)")
    saved.assert_equal(model.predict(include_offset=True), "m$fit + log(d$w)")


def test_scaled_term_uses_its_training_parameters(save_in_r):
    saved = save_in_r("gbm(y ~ scale(x), 'gaussian', d)")
    with pytest.warns(UserWarning, match=r"recomputes scale\(x\)"):
        model = saved.load()
    saved.assert_equal(model.predict(saved.read_frame("d")[:5]), "m$fit[1:5]")


@pytest.mark.parametrize(
    "formula", ["y ~ x + g + gap", "binary ~ x + o", "Surv(positive, binary) ~ x + g"]
)
def test_gbm_more_continues_as_r_does(save_in_r, formula):
    saved = save_in_r(f"gbm({formula}, data = d, n.trees = 20, interaction.depth = 2)")
    base.set_seed(5)
    actual = gbm.gbm_more(saved.load(), 10).predict(saved.read_frame("new"))
    saved.assert_equal(actual, "{set.seed(5); predict(gbm::gbm.more(m, 10), new, 30)}")


def test_model_without_data_predicts_and_displays(save_in_r):
    saved = save_in_r(
        "m <- gbm(binary ~ x + g, data = d, train.fraction = 0.75);"
        "m[c('data', 'fit', 'm')] <- NULL; attr(m$Terms, '.Environment') <- NULL; m"
    )
    new_data = saved.read_frame("new")
    for model in saved.load_all_copies():
        probabilities = model.to_estimator().predict_proba(new_data)[:, 1]
        saved.assert_equal(probabilities, "predict(m, new, type = 'response')")
        assert "Best test-set iteration" in model._repr_html_()
    with pytest.raises(InputError, match="field 'fit', which the file does not hold"):
        np.asarray(model.fit)
    with pytest.raises(InputError, match=r"keep\.data = FALSE"):
        gbm.gbm_more(model, data=saved.read_frame("d"))
