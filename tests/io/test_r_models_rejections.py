"""R models that cannot be converted, or that were edited, raise an InputError with the cause."""

import copy
import re
import warnings

import numpy as np
import pytest

from pysml import InputError
from pysml.io import r_models
from pysml.io.r_file import read_r_file
from pysml.io.r_objects import RList, RVector

UNSUPPORTED = {
    "lm(y ~ cut(x, 3), d)": "cut(x, 3) depends on all training values of 'x'",
    "lm(y ~ I(x - mean(x)), d)": "mean(x) depends on all training values",
    "lm(y ~ x + I(x > median(x)), d, subset = 1:149)": "median(x) depends on all training",
    "lm(y ~ gap + x + cut(x, 3), d)": "cut(x, 3) depends on all training values",
    "lm(y ~ as.numeric(factor(k)), d)": "as.numeric(factor(k)) depends on all training",
    "lm(y ~ factor(k, labels = 1:3), d)": "depends on all training values of 'k'",
    "lm(y ~ I(poly(x, 2)), d)": "poly(x, 2) depends on all training values",
    "svm(y ~ I(scale(x)^2), d)": "scale(x) depends on all training values",
    "lm(d$y ~ d$x)": "term d$x: it takes a column from a fixed data frame",
    "lm(y ~ x, d, offset = d$w)": "term offset(d$w): it takes a column",
    "do.call(lm, list(y ~ x, d, offset = d$w))": "offset argument: it holds values",
    "m <- lm(y ~ x, d, offset = w); m$call <- NULL; m": "offset argument: the model's call",
    "square <- function(v) v^2; lm(y ~ square(x), d)": "cannot evaluate the function 'square'",
    "log <- function(v) v^2; lm(y ~ log(x), d)": "'log' is redefined",
    "log <- sqrt; m <- lm(y ~ z + log(z), d); rm(log); m": "do not reproduce its stored values",
    "b <- c(0, 4, 9); m <- lm(y ~ cut(z, b), d); rm(b); m": "does not hold the value of b",
    "lm(y ~ factor(k, exclude = NULL), d)": "'exclude'",
    "lm(y ~ scale(cbind(x, z)), d)": "cannot apply 'scale' to a matrix",
    "lm(y ~ poly(cbind(x, z), 2), d)": "cannot apply 'poly' to a matrix",
    "lm(cbind(y, z) ~ x, d)": "class 'mlm'",
    "glm(count ~ x, quasipoisson, d)": "family 'quasipoisson'",
    "glm(binary ~ x, binomial('cauchit'), d)": "link 'cauchit'",
    "gbm(binary ~ x + z, list(name = 'pairwise', group = 'g'), d, bag.fraction = 1)": "pairwise",
    "d$g <- factor(d$count %% 3); contrasts(d$g) <- contr.sum(3); svm(y ~ o + g, d)": "contrasts",
}
EDITS = [
    ("lm(y ~ x + g, d)", "m$coefficients <- NULL", "'coefficients' is missing"),
    ("lm(y ~ x + g, d)", "m$coefficients[2] <- 9", "reproduce its stored linear predictors"),
    ("lm(y ~ x + g, d)", "m$xlevels$g <- rev(m$xlevels$g)", "names of its coefficients"),
    ("lm(y ~ x + g, d)", "m$qr$pivot <- 4:1", "'qr' does not match"),
    ("lm(y ~ g, d, model = FALSE)", "m$xlevels <- NULL", "does not hold its levels"),
    ("glm(binary ~ x, binomial, d)", "m$family$link <- 'probit'", "its stored fitted values"),
    ("svm(class ~ x, d)", "m$gamma <- 3", "reproduce its stored decision values"),
    ("svm(class ~ x, d)", "m$nSV[1] <- 1000L", "do not match its support vectors"),
    ("svm(class ~ x, d)", "m$labels[1] <- 4L", "'labels' must contain integers from 1 to 3"),
    ("svm(SparseM::as.matrix.csr(cbind(d$x, d$z)), d$y)", "m$SV@ja[1] <- 3L", "'ja' must contain"),
    ("gbm(y ~ g, data = d)", "m$initF <- 9", "reproduce its stored fitted values"),
    ("gbm(y ~ g, data = d)", "m$trees[[2]][[1]][1] <- 1L", "unknown variable"),
    ("gbm(y ~ g, data = d)", "m$trees[[2]][[3]][1] <- 0L", "do not form a tree"),
    ("gbm(y ~ g, data = d)", "m$trees[[2]][[2]][1] <- 100", "missing from its field 'c.splits'"),
    ("gbm(y ~ g, data = d)", "m$c.splits[[1]] <- 1L", "an entry for each level"),
    ("gbm(y ~ g, data = d)", "m$data$x[1] <- 3", "codes outside its levels"),
]


@pytest.mark.parametrize(("code", "message"), UNSUPPORTED.items())
def test_unsupported_model_is_rejected_with_the_cause(save_in_r, code, message):
    with pytest.raises(InputError, match=re.escape(message)):
        save_in_r(code).load()


@pytest.mark.parametrize(("code", "edit", "message"), EDITS)
def test_inconsistent_model_is_rejected(save_in_r, code, edit, message):
    with pytest.raises(InputError, match=re.escape(message)):
        save_in_r(f"m <- {code}; {edit}; m").load()


def list_replacements(value):
    """List invalid values for a field, and copies of a list with one invalid element."""
    yield from (None, RVector("character", np.array(["a"], object)), RList("list", [None]))
    yield from (RVector("double", np.array([number])) for number in (np.nan, -1.0, 0.0, 1e9))
    if isinstance(value, RVector) and len(value):
        for values in (value.values[:-1], value.values[::-1].copy(), np.tile(value.values, 2)):
            edited = copy.copy(value)
            edited.values = values
            yield edited
    if type(value) is RList:
        for index, element in enumerate(value.values[:60]):
            for replacement in list_replacements(element):
                edited = copy.copy(value)
                edited.values = [*value.values[:index], replacement, *value.values[index + 1 :]]
                yield edited


@pytest.mark.parametrize(
    "code",
    [
        "lm(y ~ poly(x, 2) + g + gap, d[1:40, ], weights = w, model = FALSE)",
        "glm(answer ~ ns(z, 2) + g, binomial, d[c('answer', 'z', 'g', 'w')], offset = w)",
        "svm(class ~ gap + g, d, probability = TRUE, cross = 2)",
        "svm(y ~ gap + g, d, fitted = FALSE)",
        "gbm(y ~ x + g, data = d, n.trees = 2, interaction.depth = 2, cv.folds = 2, n.cores = 1)",
    ],
)
def test_invalid_field_raises_only_input_error(save_in_r, monkeypatch, code):
    saved = save_in_r(code)
    content, new = read_r_file(saved.path), saved.read_frame("new")
    prediction_counts = []
    for edited in list_replacements(content.value):
        replaced = type("Content", (), {"is_workspace": False, "value": edited})
        monkeypatch.setattr(r_models, "read_r_file", lambda path, replaced=replaced: replaced)
        try:
            with warnings.catch_warnings(action="ignore"):
                model = saved.load()
                prediction_counts.append(len(model.predict(new)))
                options = {"plotit": False} if code.startswith("gbm") else {}
                repr(model), repr(model.summary(**options))
        except InputError:
            prediction_counts.append(0)
    assert set(prediction_counts) == {0, len(new)}
