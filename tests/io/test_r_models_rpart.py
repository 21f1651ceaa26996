"""Trees that R's rpart saved give R's predictions, fields and text."""

import pytest

from pysml import InputError
from pysml.r import base, residuals, rpart, rpart_plot

TERMS = "x + log(z) + g + o + gap"


@pytest.mark.parametrize(
    "call",
    [
        f"rpart::rpart(y ~ {TERMS}, d, weights = w, cp = 0.002)",
        f"rpart::rpart(class ~ {TERMS}, d, usesurrogate = 1, parms = list(split = 'info'))",
        f"rpart::prune(rpart::rpart(class ~ {TERMS}, d, minsplit = 5, cp = 0), 0.02)",
        f"rpart::rpart(cbind(z, k) ~ {TERMS}, d, cp = 0.002)",
        "rpart::rpart(Surv(z, k > 0) ~ x + g + gap, d, xval = 0)",
        "rpart::rpart(y ~ gap + factor(k > 1) + I(z > 1) + text, d, model = TRUE, y = TRUE)",
    ],
)
def test_loaded_tree_equals_r(save_in_r, call):
    saved = save_in_r(f"{{loadNamespace('rpart'); {call}}}")
    new = saved.read_frame("new")
    for model in saved.load_all_copies():
        saved.assert_equal(model.predict(new, "matrix"), "predict(m, new, 'matrix')")
        saved.assert_equal(model.predict(), "predict(m)")
        saved.assert_equal(residuals(model), "residuals(m)")
        saved.assert_same_text(model, "m")
    saved.assert_equal(model.splits, "m$splits")
    saved.assert_equal(model.variable_importance, "m$variable.importance")
    saved.assert_equal(rpart.prune(model, 0.05).predict(new), "predict(rpart::prune(m, 0.05), new)")
    expected = "\n".join(saved.evaluate("capture.output(summary(m))"))
    actual = str(model.summary())
    assert actual[actual.index("  n=") :].strip() == expected[expected.index("  n=") :].strip()
    assert model.text(ax=model.plot()).figure
    assert rpart_plot.rpart_plot(model)


def test_a_tree_without_splits_predicts(save_in_r):
    saved = save_in_r("rpart::rpart(y ~ x + g, d, cp = 1)")
    saved.assert_equal(saved.load().predict(saved.read_frame("new")[:1]), "mean(d$y)")


def test_saved_predictors_allow_cross_validation(save_in_r):
    saved = save_in_r(f"rpart::rpart(y ~ {TERMS}, d, x = TRUE)")
    base.set_seed(2)
    refit = "set.seed(2); rpart::xpred.rpart(update(m, data = d, xval = 0))"
    saved.assert_equal(rpart.xpred_rpart(saved.load()), f"{{{refit}}}")


def test_absent_data_are_named(save_in_r):
    model = save_in_r("rpart::rpart(y ~ x + z, d, y = FALSE)").load()
    with pytest.raises(InputError, match="field 'y'"):
        residuals(model)
    with pytest.raises(InputError, match="field 'x'"):
        rpart.xpred_rpart(model)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("m$frame <- m$frame[-2, ]", "frame"),
        ("m$splits <- m$splits[1:2, ]", "splits"),
        ("m$csplit <- m$csplit[1, , drop = FALSE]", "split"),
        ("rownames(m$splits)[1] <- 'absent'", "splits"),
        ("m$where[1] <- 999L", "field 'where'"),
        ("m$cptable <- m$cptable[, 1:2]", "cptable"),
        ("m$method <- 'user'", "method 'user'"),
    ],
)
def test_a_damaged_tree_is_rejected(save_in_r, damage, message):
    saved = save_in_r(f"{{m <- rpart::rpart(y ~ g + x, d, cp = 0); {damage}; m}}")
    with pytest.raises(InputError, match=message):
        saved.load()
