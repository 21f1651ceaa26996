"""R reads the data that `saveRDS` and `save` write, and models survive a round trip."""

import numpy as np
import pytest

from pysml._core.errors import InputError
from pysml.r import base, stats

VALUES = [
    "NULL",
    "c(1.5, NA, Inf)",
    "c(a = 1L, b = 2L)",
    "c(TRUE, NA)",
    "c('\\u00e9', NA, '')",
    "character()",
    "factor(c('b', NA), c('b', 'a'), ordered = TRUE)",
    "as.Date(c('2020-02-29', NA))",
    "array(1:12, c(2, 3, 2))",
    "matrix(c(1, 2, 3, 4), 2, dimnames = list(NULL, c('u', 'v')))",
    "table(g = c('a', 'b', 'a'))",
    "table(mtcars$am, mtcars$cyl)",
    "iris",
    "iris[c(3, 70), ]",
    "iris[0, ]",
    "mtcars",
    "data.frame(s = c('a', NA), l = c(NA, TRUE))",
    "list(a = 1, b = list('x', NULL), 2L)",
]


@pytest.mark.parametrize("code", VALUES)
def test_r_reads_identical_data(interop_session, tmp_path, code):
    value, path = interop_session.evaluate(code), str(tmp_path / "data")
    base.saveRDS(value, path)
    assert interop_session.evaluate(f"identical(readRDS(path), {code})", path=path)
    base.save(x=value, y=2, file=path, compress=False)
    check = f"local({{load(path); identical(list(x, y), list({code}, 2))}})"
    assert interop_session.evaluate(check, path=path)


def test_r_reads_the_class_of_an_s3_object(interop_session, tmp_path):
    path = str(tmp_path / "data")
    base.saveRDS(base.S3Object({"a": 1}, ["u", "v"]), path)
    check = "identical(readRDS(path), structure(list(a = 1), class = c('u', 'v')))"
    assert interop_session.evaluate(check, path=path)


def test_models_survive_a_round_trip(cats, tmp_path):
    model, path = stats.step(stats.lm("Hwt ~ .", cats), trace=0), tmp_path / "model.rds"
    base.saveRDS(model, path)
    assert base.readRDS(path).predict(cats).equals(model.predict(cats))
    base.saveRDS({"models": [model], "data": cats}, path)
    restored = base.readRDS(path)
    assert repr(restored["models"][0].anova) == repr(model.anova)
    assert restored["data"].equals(cats)


def test_models_of_r_become_pysml_models(interop_session, cats, tmp_path):
    path, expected = str(tmp_path / "model.rds"), stats.lm("Hwt ~ Bwt", cats).predict(cats)
    interop_session.evaluate("saveRDS(lm(Hwt ~ Bwt, d), path)", d=cats, path=path)
    np.testing.assert_allclose(base.readRDS(path).predict(cats), expected, 1e-12)
    interop_session.evaluate(
        "saveRDS(list(a = list(1, lm(Hwt ~ Bwt, d))), path)", d=cats, path=path
    )
    np.testing.assert_allclose(base.readRDS(path)["a"][1].predict(cats), expected, 1e-12)


def test_unsupported_values_are_rejected_without_a_file(cats, tmp_path):
    with pytest.raises(InputError, match="Use saveRDS"):
        base.save(model=stats.lm("Hwt ~ Bwt", cats), file=tmp_path / "data")
    with pytest.raises(InputError, match="function"):
        base.saveRDS([1, lambda: 1], tmp_path / "data")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "code",
    [
        "c(TRUE, NA, FALSE)",
        "c(a = TRUE, b = NA)",
        "matrix(c(TRUE, NA, FALSE, TRUE), 2)",
        "matrix(c(TRUE, NA), 1, dimnames = list('r', c('a', 'b')))",
        "c(a = 2.5)",
        "c(a = 'x')",
        "factor(c(a = 'u', b = 'v'))",
        "c(a = as.Date('2020-03-01'))",
        "list(flag = NA, value = c(a = 1L))",
    ],
)
def test_logical_na_and_names_are_preserved(interop_session, assert_r, tmp_path, code):
    path = tmp_path / "value.rds"
    interop_session.evaluate(f"saveRDS({code}, path)", path=str(path))
    assert_r(code, base.readRDS(path))
