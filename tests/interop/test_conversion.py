import datetime

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, interop
from pysml._rlang.containers import Matrix, NamedList, S3Object, Table, Tibble
from pysml.r import base

TIBBLE = "`class<-`(data.frame(a = 1:2), c('tbl_df', 'tbl', 'data.frame'))"
ROUND_TRIPS = [
    *("NULL", "1.5", "2L", "TRUE", "NA", "NA_real_", "'a'", "numeric()", "character()"),
    *("logical()", "integer()", "c(-0, 0, Inf, -Inf, NA, 5e-324)", "c(TRUE, NA)", "1:3"),
    "c('é', NA, 'NA', '', '日本', iconv('ü', 'UTF-8', 'latin1'))",
    *("c(a = 1)", "c(a = 'x', a = NA, 'y')", "c(a = NA, b = TRUE)", "setNames(1:2, c(NA, '2'))"),
    *("factor('a')", "factor(c('b', NA), c('b', 'z', 'NA'))", "factor(character())"),
    *("ordered(c(x = 'lo', y = 'hi'), c('lo', 'hi'))", "as.Date(c('1900-01-31', NA))"),
    *("c(a = as.Date('2020-02-29'))", "matrix(1:6, 2)", "matrix(1)", "matrix(0, 0, 3)"),
    *("matrix(c(NA, TRUE), 1)", "matrix(NA, 2, 2)", "matrix(c('a', NA), 2)", "array(1:24, 2:4)"),
    *("cbind(a = 1:2, b = 3:4)", "rbind(a = 'x', a = NA)", "cbind(a = c(TRUE, NA), b = TRUE)"),
    *("cbind(a = 1, b = 2)[0, ]", "matrix(1:4, 2, dimnames = list(x = NULL, y = c('1', '2')))"),
    *("table(c(2, 1, 2))", "table(g = c('a', NA), useNA = 'ifany')", "table(character())"),
    *("table(mtcars$am, mtcars$cyl)", "prop.table(with(mtcars, table(am, cyl)))"),
    *("as.table(matrix(1:4, 2))", "scale(as.matrix(mtcars[1:3]))"),
    *("iris", "mtcars", "iris[c(5, 3, 100), ]", "iris[c(1, 1), ]", "head(iris)", "iris[0, ]"),
    *("iris[, 0]", "data.frame()", "data.frame(a = 1, a = 'x', check.names = FALSE)", TIBBLE),
    "data.frame(d = as.Date(c('2020-01-01', NA)), l = c(NA, TRUE), s = NA_character_, n = NA)",
    "local({contrasts(iris$Species) <- contr.sum(3); iris})",
    "local({contrasts(iris$Species) <- 'contr.helmert'; iris})",
    *("list()", "list(1, NULL, list('a'))", "list(a = 1, b = NULL)", "list(a = 1, 2, a = sum)"),
]
HANDLES = [
    *("summary(1:3)", "ts(1:3)", "dist(1:3)", "Sys.time()", "sum", "y ~ x", "quote(a)", "1i"),
    *("globalenv()", "getClass('numeric')", "Titanic", "iris3", "addNA(factor(NA))", "raw(1)"),
    *("structure(1, unit = 'm')", "structure(list(), class = 'a')", "matrix(list(1))", "'\\xe9'"),
    *("model.frame(mpg ~ wt, mtcars)", "data.frame(a = I(list(1)))", "data.frame(a = I(diag(2)))"),
    *("structure(iris, class = c('data.table', 'data.frame'))", "C(iris$Species, sum)"),
    *(".Date(0.5)", "quote(f(x))", "expression(1)", "pairlist(a = 1)"),
]


@pytest.mark.parametrize("code", ROUND_TRIPS + HANDLES)
def test_value_round_trips(interop_session, code):
    original = interop_session.evaluate_copy(code)
    value = interop_session.evaluate("x", x=original)
    assert isinstance(value, interop.RObject) == (code in HANDLES)
    check = "identical(x, y, num.eq = FALSE) && .row_names_info(x) == .row_names_info(y)"
    assert interop_session.evaluate(check, x=original, y=value)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("2", np.float64(2)),
        ("2L", np.int64(2)),
        ("TRUE", np.True_),
        ("'a'", "a"),
        ("NA_character_", np.array([None], object)),
        ("c(1L, NA)", np.array([1, np.nan])),
        ("I(1:2)", np.array([1, 2])),
        ("na.omit(c(1, NA, 2))", np.array([1.0, 2])),
        ("c(TRUE, NA)", pd.array([True, None], "boolean")),
        ("c('a', NA)", np.array(["a", None], object)),
        ("matrix(1:4, 2)", np.array([[1, 3], [2, 4]])),
        ("tapply(1:3, c('a', 'b', 'a'), sum)", pd.Series([4, 2], pd.Index(["a", "b"], object))),
        ("table(c('a', 'a'))", pd.Series([2], pd.Index(["a"], object), name="count")),
        ("addmargins(table('a'))", pd.Series([1.0, 1], pd.Index(["a", "Sum"], object), name="count")),
        ("addmargins(table('a', 'b'), 1)", Table([[1.0], [1]], ["a", "Sum"], ["b"])),
        ("model.matrix(~ 1, cars[1, ])", Matrix([[1.0]], ["1"], ["(Intercept)"])),
        ("xtabs(~ a + b, list(a = 1, b = 2))", Table([[1]], ["1"], ["2"]).rename_axis(index="a", columns="b")),
        ("cars[c(3, 1), 1, drop = FALSE]", pd.DataFrame({"speed": [7.0, 4]}, [2, 0])),
        (TIBBLE, Tibble({"a": [1, 2]})),
        ("list(a = 1, 2)", NamedList([1.0, 2.0], ["a", ""])),
        ("list(a = 'x')", {"a": "x"}),
    ],
)  # fmt: skip
def test_result_has_its_canonical_form(interop_session, assert_r, code, expected):
    value = interop_session.evaluate(code)
    assert type(value) is type(expected)
    assert getattr(value, "dtype", None) == getattr(expected, "dtype", None)
    assert_r(code, expected)


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (3, "3"),
        (np.int64(3), "3L"),
        (range(1, 4), "1:3"),
        (np.array([1, 2**40]), "c(1, 2^40)"),
        (np.array([-(2**31)]), "-2^31"),
        (np.nan, "NA_real_"),
        (np.arange(6.0).reshape(2, 3)[:, ::2], "rbind(c(0, 2), c(3, 5))"),
        (np.array(["a", "é"]), "c('a', 'é')"),
        (pd.array([1, None], "Int64"), "c(1L, NA)"),
        (pd.array(["a", None], "string"), "c('a', NA)"),
        (pd.Categorical([10, 2]), "factor(c(10, 2))"),
        (pd.Series([1.0, 2], [4, 0]), "c(`5` = 1, `1` = 2)"),
        (pd.Series([1.0, 2], [4, 0], name="column"), "c(1, 2)"),
        (pd.DataFrame({"speed": 4.0}, [0, 0, 1, 0]), "cars[c(1, 1, 2, 1), 1, drop = FALSE]"),
        (datetime.date(2020, 1, 2), "as.Date('2020-01-02')"),
        (pd.Timestamp("2020-01-02 03:00", tz="Asia/Tokyo"), "as.POSIXct('2020-01-02 03:00', 'Asia/Tokyo')"),
        (1 + 2j, "1 + 2i"),
        ((1, "a"), "list(1, 'a')"),
        (S3Object({"a": 1}, ["b", "c"]), "structure(list(a = 1), class = c('b', 'c'))"),
    ],
)  # fmt: skip
def test_python_value_has_its_r_type(interop_session, value, code):
    assert interop_session.evaluate(f"identical(x, {code})", x=value)


def test_missing_doubles_are_quiet_and_results_are_writable(interop_session):
    values = interop_session.evaluate("c(1, NA)")
    with np.errstate(all="raise"):
        values += 1
    assert values[0] == 2


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({1}, "Cannot pass x to R.* set"),
        ({"a": [1, object()]}, r"Cannot pass x\['a'\]\[1\] to R"),
        (pd.DataFrame({"mixed": [1, "a"]}), "Column 'mixed'"),
        (pd.Series([1], pd.MultiIndex.from_tuples([("a", "b")])), "reset_index"),
        ("a\0", "NUL"),
    ],
)
def test_unconvertible_value_is_named(interop_session, value, message):
    with pytest.raises(InputError, match=message):
        interop_session.evaluate("x", x=value)


@pytest.mark.parametrize(
    ("code", "actual"),
    [
        ("1L", 1.0),
        ("1", 1 + 1e-11),
        ("7e-34", 9e-30),
        ("c(1, NA)", np.array([1.0, 2])),
        ("c(a = 1)", 1.0),
        ("c(a = 1)", pd.Series([1.0], ["b"])),
        ("c('a', 'b')", np.array(["a", "c"], object)),
        ("TRUE", pd.array([True], "boolean")),
        ("factor('a')", pd.Categorical(["a"], ["a", "b"])),
        ("cbind(a = 1)", pd.DataFrame({"a": [1.0]})),
        ("matrix(1:2)", np.array([[1, 2]])),
        ("data.frame(a = 1)", pd.DataFrame({"a": [1.0]}, [1])),
        ("list(a = 1)", {"a": 2.0}),
        ("numeric()", None),
        ("ts(1)", 1.0),
    ],
)
def test_comparison_rejects_a_difference(assert_r, code, actual):
    with pytest.raises(AssertionError):
        assert_r(code, actual)


@pytest.mark.parametrize(
    "code",
    [
        *("cbind(a = 1:2, b = 3:4)", "table(g = 'a')", "with(mtcars, table(am, cyl))", TIBBLE),
        *("list(a = 1, a = 'x')", "structure(list(a = 1), class = 'b')", "iris[c(5, 3), ]"),
        "data.frame(l = c(NA, NA), s = c('a', NA), d = as.Date('2020-01-01'), i = c(1L, NA))",
    ],
)
def test_read_rds_gives_the_canonical_form(interop_session, assert_r, tmp_path, code):
    interop_session.evaluate(f"saveRDS({code}, path)", path=tmp_path / "value.rds")
    assert_r(code, base.readRDS(tmp_path / "value.rds"))
