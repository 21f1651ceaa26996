"""Random forests that R saved give R's predictions, fields and text."""

import numpy as np
import pytest

from pysml import InputError
from pysml.r import base, randomforest

FIT = "randomForest::randomForest({}, ntree = 12)"
COLUMNS = "d[c('x', 'g', 'o', 'flag')]"
CALLS = [
    FIT.format("y ~ x + z + g + o + flag, d, importance = TRUE, proximity = TRUE"),
    FIT.format("log(positive) ~ x + gap + I(x^2), d, na.action = na.exclude, maxnodes = 6"),
    FIT.format("y ~ x * g + z, d, corr.bias = TRUE"),
    FIT.format("class ~ x + g + o, d, localImp = TRUE, cutoff = c(0.5, 0.2, 0.3)"),
    FIT.format("answer ~ x + g, d, norm.votes = FALSE, keep.inbag = TRUE, maxnodes = 5"),
    FIT.format(f"{COLUMNS}, d$y, {COLUMNS}[1:20, ], d$y[1:20], keep.forest = TRUE"),
    FIT.format(f"{COLUMNS}, d$class, {COLUMNS}[1:20, ], d$class[1:20], keep.forest = TRUE"),
    f"randomForest::combine({FIT.format('class ~ x + g, d')}, {FIT.format('class ~ x + g, d')})",
]


@pytest.mark.parametrize("code", CALLS)
def test_model_equals_r(save_in_r, code):
    saved = save_in_r(code)
    new, r_new = saved.read_frame("new"), "new" if "~" in code else "new[rownames(m$importance)]"
    for model in saved.load_all_copies():
        base.set_seed(1)
        prediction = model.predict(new, r_bias_correction=True)
        values = prediction.cat.codes + 1 if model.classes else prediction
        saved.assert_equal(values, f"{{ set.seed(1); predict(m, {r_new}) }}")
        text = "\n".join(np.ravel(saved.evaluate("capture_text(m)")))
        assert str(model).partition("Type of")[2] == text.partition("Type of")[2]
    saved.assert_equal(randomforest.importance(model), "randomForest::importance(m)")
    saved.assert_equal(randomforest.getTree(model, 3), "randomForest::getTree(m, 3)")
    if model.classes:
        saved.assert_equal(model.votes, "m$votes")
    else:
        saved.assert_equal(model.predict(), "predict(m)")
    if "combine" not in code:
        saved.assert_same_text(model.summary(), "summary(m)")
        assert len(model.plot().lines[0].get_ydata()) == 12


def test_text_needs_its_levels_because_r_does_not_store_them(save_in_r):
    saved = save_in_r(FIT.format("y ~ text + x, d"))
    model, new = saved.load(), saved.read_frame("new")
    new["text"] = new.text.astype(str)
    with pytest.raises(InputError, match="does not store the levels of 'text'"):
        model.predict(new)
    saved.assert_equal(model.predict(new, r_encoding=True), "predict(m, new)")
    new["text"] = new.text.astype("category").cat.set_categories(["A", "b", "c"])
    saved.assert_equal(model.predict(new), "predict(m, new)")
    with pytest.raises(InputError, match="no training data"):
        randomforest.grow(model, 2)


def test_stripped_matrix_and_unsupervised_models_load(save_in_r):
    fit = FIT.format("unname(as.matrix(d[1:2])), d$class")
    saved = save_in_r(f"m <- {fit}; m[c('y', 'predicted', 'votes', 'oob.times')] <- NULL; m")
    actual = saved.load().predict(saved.read_frame("new").iloc[:, :2].to_numpy(), "prob")
    saved.assert_equal(actual, "predict(m, unname(as.matrix(new[1:2])), 'prob')")
    saved = save_in_r(FIT.format("d[1:2]"))
    assert saved.load().type == "unsupervised"
    saved.assert_equal(saved.load().proximity, "m$proximity")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("treemap[1, , 1] <- 0:1", "do not form a tree"),
        ("treemap[1, , 1] <- 998:999", "do not form a tree"),
        ("bestvar[1, 1] <- 9", "unknown predictor"),
        ("nodepred[] <- 4", "unknown class"),
        ("ndbigtree[1] <- 999", "'ndbigtree' must contain integers"),
        ("ncat[2] <- 2", "'ncat' does not match"),
    ],
)
def test_damaged_trees_are_rejected(save_in_r, damage, message):
    saved = save_in_r(f"m <- {FIT.format('class ~ x + g, d')}; m$forest${damage}; m")
    with pytest.raises(InputError, match=message):
        saved.load()
