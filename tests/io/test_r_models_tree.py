"""Trees that R's tree package saved give R's predictions, fields and text."""

import pytest

from pysml import InputError
from pysml.r import base, residuals, tree

TERMS = "x + log(z) + g + o + gap"


@pytest.mark.parametrize(
    "call",
    [
        f"tree::tree(y ~ {TERMS}, d, weights = w, mindev = 0.002)",
        f"tree::tree(class ~ {TERMS}, d, na.action = na.pass, mindev = 0.002)",
        f"tree::prune.tree(tree::tree(class ~ {TERMS}, d), best = 4, method = 'misclass')",
        "tree::tree(y ~ x + factor(k > 1) + I(z > 1), d, wts = FALSE)",
        "tree::snip.tree(tree::tree(y ~ x, d), 2:3)",
        "tree::tree(y ~ x + as.character(g), d)",
    ],
)
def test_loaded_tree_equals_r(save_in_r, call):
    saved = save_in_r(call)
    new = saved.read_frame("new")
    for model in saved.load_all_copies():
        saved.assert_equal(model.predict(new), "predict(m, new)")
        saved.assert_equal(model.where + 1, "m$where")
        saved.assert_equal(residuals(model), "residuals(m)")
        saved.assert_same_text(model, "m")
    if "wts" not in call:
        saved.assert_equal(tree.prune_tree(model).dev, "tree::prune.tree(m)$dev")
    expected = saved.evaluate("capture_text(summary(m))")[0]
    assert str(model.summary()).partition("Number of")[2] == expected.partition("Number of")[2]
    assert model.text(ax=model.plot()).figure


def test_tied_classes_follow_r(save_in_r):
    saved = save_in_r("tree::tree(class ~ x + z, d, mincut = 2, minsize = 4, mindev = 0)")
    base.set_seed(3)
    classes = saved.load().predict(saved.read_frame("d"), type="class")
    saved.assert_equal(classes.cat.codes + 1, "{set.seed(3); predict(m, d, type = 'class')}")


def test_a_tree_pruned_to_its_root_predicts(save_in_r):
    saved = save_in_r("tree::prune.tree(tree::tree(y ~ x, d), best = 1)")
    saved.assert_equal(saved.load().predict({"x": [0]}), "mean(d$y)")


def test_absent_data_are_named(save_in_r):
    model = save_in_r("tree::tree(y ~ x + z, d, y = FALSE)").load()
    assert tree.partition_tree(model).figure
    with pytest.raises(InputError, match="field 'y'"):
        model.summary()
    with pytest.raises(InputError, match="requires the training data"):
        tree.cv_tree(model)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("m$frame <- m$frame[-2, ]", "do not form a tree"),
        ("m$frame$var[nrow(m$frame)] <- 'g'", "lacks the children"),
        ("m$frame$splits[1, ] <- ':a'", "invalid set of levels"),
        ("m$frame$splits[1, 1] <- ':z'", "malformed"),
        ("m$where[1] <- 99L", "field 'where'"),
    ],
)
def test_a_damaged_tree_is_rejected(save_in_r, damage, message):
    saved = save_in_r(f"{{m <- tree::tree(y ~ g, d, mindev = 0); {damage}; m}}")
    with pytest.raises(InputError, match=message):
        saved.load()
