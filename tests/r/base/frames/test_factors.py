"""Factors, tables and grouped summaries."""

import numpy as np
import pytest

from pysml._core.errors import InputError
from pysml.r import base, stats

CASES = {
    "factor(x)": lambda x: base.factor(x),
    "factor(i)": lambda i: base.factor(i),
    "factor(flag)": lambda flag: base.factor(flag),
    "factor(s)": lambda s: base.factor(s),
    "factor(f)": lambda f: base.factor(f),
    "factor(o)": lambda o: base.factor(o),
    "factor(nx)": lambda nx: base.factor(nx),
    "factor(days)": lambda days: base.factor(days),
    "table(v = x, useNA = 'ifany')": lambda x: base.table(v=x, useNA="ifany"),
    "table(v = i, useNA = 'ifany')": lambda i: base.table(v=i, useNA="ifany"),
    "table(v = flag, useNA = 'ifany')": lambda flag: base.table(v=flag, useNA="ifany"),
    "table(v = s, useNA = 'ifany')": lambda s: base.table(v=s, useNA="ifany"),
    "table(v = f, useNA = 'ifany')": lambda f: base.table(v=f, useNA="ifany"),
    "table(v = o, useNA = 'ifany')": lambda o: base.table(v=o, useNA="ifany"),
    "table(v = nx, useNA = 'ifany')": lambda nx: base.table(v=nx, useNA="ifany"),
    "table(v = days, useNA = 'ifany')": lambda days: base.table(v=days, useNA="ifany"),
    "as.factor(s)": lambda s: base.as_factor(s),
    "as.factor(f)": lambda f: base.as_factor(f),
    "as.factor(o)": lambda o: base.as_factor(o),
    "as.ordered(s)": lambda s: base.as_ordered(s),
    "as.ordered(f)": lambda f: base.as_ordered(f),
    "as.ordered(o)": lambda o: base.as_ordered(o),
    "levels(s)": lambda s: base.levels(s),
    "levels(f)": lambda f: base.levels(f),
    "levels(o)": lambda o: base.levels(o),
    "nlevels(s)": lambda s: base.nlevels(s),
    "nlevels(f)": lambda f: base.nlevels(f),
    "nlevels(o)": lambda o: base.nlevels(o),
    "summary(x) |> unclass()": lambda x: base.summary(x),
    "summary(i) |> unclass()": lambda i: base.summary(i),
    "summary(flag) |> unclass()": lambda flag: base.summary(flag),
    "summary(s) |> unclass()": lambda s: base.summary(s),
    "summary(f) |> unclass()": lambda f: base.summary(f),
    "contrasts(f)": lambda f: base.contrasts(f),
    "contrasts(o)": lambda o: base.contrasts(o),
    "summary(f, maxsum = 3)": lambda f: base.summary(f, 3),
    "factor(i, c(10, 1, 5), c('a', 'b', 'a'))": lambda i: base.factor(
        i, [10, 1, 5], ["a", "b", "a"]
    ),
    "factor(s, labels = 'L')": lambda s: base.factor(s, labels="L"),
    "factor(f, exclude = c('u', NA), ordered = TRUE)": lambda f: base.factor(
        f, exclude=np.array(["u", None]), ordered=True
    ),
    "droplevels(shuffled)": lambda shuffled: base.droplevels(shuffled),
    "relevel(f, 'v')": lambda f: base.relevel(f, "v"),
    "relevel(f, 3)": lambda f: base.relevel(f, 3),
    "gl(2, 3, 8, c('a', 'b'))": lambda: base.gl(2, 3, 8, ["a", "b"]),
    "interaction(f, i)": lambda i, f: base.interaction(f, i),
    "interaction(list(s, f, o), drop = TRUE, sep = '_', lex.order = TRUE)": lambda s, f, o: (
        base.interaction([s, f, o], drop=True, sep="_", lex_order=True)
    ),
    "cut(x, 3)": lambda x: base.cut(x, 3),
    "cut(nx, c(-Inf, 0, Inf))": lambda nx: base.cut(nx, [-np.inf, 0, np.inf]),
    "cut(x, c(0, 2, 2.0001, 1e5, Inf), include.lowest = TRUE, right = FALSE)": lambda x: base.cut(
        x, [0, 2, 2.0001, 1e5, np.inf], None, True, False
    ),
    "cut(i, c(10, 1, 2), FALSE, TRUE)": lambda i: base.cut(i, [10, 1, 2], False, True),
    "cut(i, c(-5, 0, 1, 20), c('a', 'b', 'a'), ordered_result = TRUE)": lambda i: base.cut(
        i, [-5, 0, 1, 20], ["a", "b", "a"], ordered_result=True
    ),
    "structure(reorder(f, x), scores = NULL)": lambda x, f: stats.reorder(f, x),
    "structure(reorder(s, i, max, decreasing = TRUE), scores = NULL)": lambda i, s: stats.reorder(
        s, i, base.max, decreasing=True
    ),
    "table(f, c(flag))": lambda flag, f: base.table(base.Named("f", f), flag),
    "table(f, i, useNA = 'always', dnn = c('a', 'b'))": lambda i, f: base.table(
        f, i, useNA="always", dnn=["a", "b"]
    ),
    "table(s, exclude = NULL)": lambda s: base.table(s=s, exclude=None),
    "table(s, exclude = 'a')": lambda s: base.table(s=s, exclude="a"),
    "table(named)": lambda named: base.table(named=named),
    "table(list(f, o))": lambda f, o: base.table([f, o]),
    "prop.table(tab)": lambda tab: base.prop_table(tab),
    "prop.table(table(f))": lambda f: base.prop_table(base.table(f=f)),
    "prop.table(nx)": lambda nx: base.prop_table(nx),
    "prop.table(named)": lambda named: base.prop_table(named),
    "proportions(tab, 'o')": lambda tab: base.proportions(tab, "o"),
    "proportions(m, 1)": lambda m: base.proportions(m, 1),
    "margin.table(tab, 2)": lambda tab: base.margin_table(tab, 2),
    "marginSums(tab)": lambda tab: base.marginSums(tab),
    "marginSums(cube, c(3, 1))": lambda cube: base.marginSums(cube, [3, 1]),
    "structure(addmargins(tab), class = 'table')": lambda tab: base.addmargins(tab),
    "structure(addmargins(tab, 1), class = 'table')": lambda tab: base.addmargins(tab, 1),
    "structure(addmargins(table(f)), class = 'table')": lambda f: base.addmargins(base.table(f=f)),
    "split(nx, f)": lambda f, nx: base.split(nx, f),
    "split(shuffled, list(o, flag), drop = TRUE)": lambda flag, o, shuffled: base.split(
        shuffled, [o, flag], drop=True
    ),
    "split(f, 1:2)": lambda f: base.split(f, np.arange(1, 3)),
    "split(as.list(nx), s)": lambda s, nx: base.split(base.as_list(nx), s),
    "tapply(x, f, mean, na.rm = TRUE)": lambda x, f: base.tapply(x, f, base.mean, na_rm=True),
    "tapply(x, list(a = f, b = o), length, default = 0)": lambda x, f, o: base.tapply(
        x, {"a": f, "b": o}, base.length, default=0
    ),
    "tapply(s, f, function(v) v[1])": lambda s, f: base.tapply(s, f, lambda v: v[:1]),
    "c(tapply(nx, f, range))": lambda f, nx: base.tapply(nx, f, base.range),
    "ave(nx, f, flag)": lambda flag, f, nx: stats.ave(nx, f, flag),
    "ave(x, s, FUN = cumsum)": lambda x, s: stats.ave(x, s, FUN=base.cumsum),
    "ave(x)": lambda x: stats.ave(x),
    "aggregate(named, list(f, b = s), mean)": lambda s, f, named: stats.aggregate(
        named, base.NamedList([f, s], ["", "b"]), base.mean
    ),
    "aggregate(x, list(i), length)": lambda x, i: stats.aggregate(x, [i], base.length),
    "aggregate(x ~ f + flag, d, sum)": lambda d: stats.aggregate("x ~ f + flag", d, base.sum),
    "aggregate(cbind(x, i, x + 1) ~ s, data = d, FUN = max)": lambda d: stats.aggregate(
        "cbind(x, i, x + 1) ~ s", data=d, FUN=base.max
    ),
    "aggregate(. ~ f, d[-4], mean)": lambda d: stats.aggregate(
        ". ~ f", d.drop(columns="s"), base.mean
    ),
    "aggregate(abs(x) ~ ., d[-2], mean, na.action = na.pass)": lambda d: stats.aggregate(
        "abs(x) ~ .", d.drop(columns="i"), base.mean, na_action=stats.na_pass
    ),
    "aggregate(x ~ I(i > 1), d, mean) |> lapply(c) |> lapply(unclass)": lambda d: base.as_list(
        stats.aggregate("x ~ I(i > 1)", d, base.mean)
    ),
    "structure(xtabs(~ f + s, d), call = NULL, class = 'table')": lambda d: stats.xtabs(
        "~ f + s", d
    ),
    "structure(xtabs(x ~ f, d), call = NULL, class = 'table')": lambda d: stats.xtabs("x ~ f", d),
}


@pytest.mark.parametrize("r_code", CASES)
def test_result_equals_r(compare_with_r, r_code):
    compare_with_r(r_code, CASES[r_code])


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: base.table([1], [1], [1]), "one or two factors"),
        (lambda: base.table([1, 2], [1]), "common length"),
        (lambda: base.factor([1, np.nan], exclude=None), "NA as a level"),
        (lambda: base.factor([1, 2], [1, 1]), "distinct"),
        (lambda: base.cut([1, 2], [0, 0, 3]), "distinct"),
        (lambda: base.relevel(base.factor(["a"]), "b"), "not one of the levels"),
        (lambda: stats.aggregate(np.arange(2), [[1, 1]], base.range), "one value"),
    ],
)
def test_unsupported_input_is_rejected(function, message):
    with pytest.raises(InputError, match=message):
        function()


def test_summary_of_a_data_frame_has_the_statistics_of_each_column():
    frame = base.data_frame(x=[1, 2, 6, np.nan], f=base.factor(["a", "b", "a", "a"]))
    summary = base.summary(frame)
    assert summary["x"].tolist()[2:4] == ["Median :2.0", "Mean   :3.0"]
    assert summary["x"].tolist()[6] == "NA's   :  1"
    assert summary["f"].tolist()[:3] == ["a:3", "b:1", ""]
