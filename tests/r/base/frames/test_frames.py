"""Construction, concatenation and joins of data frames."""

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base, stats

CASES = {
    "as.data.frame(d)": lambda d: base.as_data_frame(d),
    "as.data.frame(shuffled)": lambda shuffled: base.as_data_frame(shuffled),
    "as.data.frame(named)": lambda named: base.as_data_frame(named),
    "as.data.frame(m)": lambda m: base.as_data_frame(m),
    "as.data.frame(nm)": lambda nm: base.as_data_frame(nm),
    "as.data.frame(tab)": lambda tab: base.as_data_frame(tab),
    "data.frame(d)": lambda d: base.data_frame(base.Deparsed("d", d)),
    "data.frame(shuffled)": lambda shuffled: base.data_frame(base.Deparsed("shuffled", shuffled)),
    "data.frame(named)": lambda named: base.data_frame(base.Deparsed("named", named)),
    "data.frame(m)": lambda m: base.data_frame(base.Deparsed("m", m)),
    "data.frame(nm)": lambda nm: base.data_frame(base.Deparsed("nm", nm)),
    "data.frame(tab)": lambda tab: base.data_frame(base.Deparsed("tab", tab)),
    "data.frame(z = d, k = 1)": lambda d: base.data_frame(z=d, k=1),
    "data.frame(z = shuffled, k = 1)": lambda shuffled: base.data_frame(z=shuffled, k=1),
    "data.frame(z = named, k = 1)": lambda named: base.data_frame(z=named, k=1),
    "data.frame(z = m, k = 1)": lambda m: base.data_frame(z=m, k=1),
    "data.frame(z = nm, k = 1)": lambda nm: base.data_frame(z=nm, k=1),
    "data.frame(z = tab, k = 1)": lambda tab: base.data_frame(z=tab, k=1),
    "structure(na.omit(x), na.action = NULL)": lambda x: stats.na_omit(x),
    "structure(na.omit(f), na.action = NULL)": lambda f: stats.na_omit(f),
    "structure(na.omit(nx), na.action = NULL)": lambda nx: stats.na_omit(nx),
    "structure(na.omit(nm), na.action = NULL)": lambda nm: stats.na_omit(nm),
    "structure(na.omit(shuffled), na.action = NULL)": lambda shuffled: stats.na_omit(shuffled),
    "cbind(x, i)": lambda x, i: base.cbind(x=x, i=i),
    "rbind(x, i)": lambda x, i: base.rbind(x=x, i=i),
    "cbind(c(x), NULL, 1, f)": lambda x, f: base.cbind(x, None, 1, base.Named("f", f)),
    "rbind(c(x), NULL, 1, f)": lambda x, f: base.rbind(x, None, 1, base.Named("f", f)),
    "cbind(nx, s, flag)": lambda flag, s, nx: base.cbind(nx=nx, s=s, flag=flag),
    "rbind(nx, s, flag)": lambda flag, s, nx: base.rbind(nx=nx, s=s, flag=flag),
    "cbind(c(flag), c(flag))": lambda flag: base.cbind(flag, flag),
    "rbind(c(flag), c(flag))": lambda flag: base.rbind(flag, flag),
    "cbind(m, nm, z = 1:2)": lambda m, nm: base.cbind(m=m, nm=nm, z=np.arange(1, 3)),
    "rbind(m, nm, z = 1:2)": lambda m, nm: base.rbind(m=m, nm=nm, z=np.arange(1, 3)),
    "cbind(nm, numeric(0), 'a')": lambda nm: base.cbind(nm, np.zeros(0), "a"),
    "rbind(nm, numeric(0), 'a')": lambda nm: base.rbind(nm, np.zeros(0), "a"),
    "cbind(tab, 1)": lambda tab: base.cbind(tab, 1),
    "rbind(tab, 1)": lambda tab: base.rbind(tab, 1),
    "cbind(m, nx)": lambda nx, m: base.cbind(m=m, nx=nx),
    "rbind(m, nx)": lambda nx, m: base.rbind(m=m, nx=nx),
    "cbind(NULL)": lambda: base.cbind(None),
    "rbind(NULL)": lambda: base.rbind(None),
    "cbind(d, e)": lambda d, e: base.cbind(d=d, e=e),
    "rbind(d, e)": lambda d, e: base.rbind(d=d, e=e),
    "cbind(e, shuffled, d)": lambda d, e, shuffled: base.cbind(e, shuffled, d),
    "rbind(e, shuffled, d)": lambda d, e, shuffled: base.rbind(e, shuffled, d),
    "cbind(NULL, named, named)": lambda named: base.cbind(None, named, named),
    "rbind(NULL, named, named)": lambda named: base.rbind(None, named, named),
    "cbind(u = d, v = shuffled)": lambda d, shuffled: base.cbind({"u": d, "v": shuffled}),
    "rbind(u = d, v = shuffled)": lambda d, shuffled: base.rbind({"u": d, "v": shuffled}),
    "do.call(cbind, list(u = named, v = named))": lambda named: base.do_call(
        base.cbind, {"u": named, "v": named}
    ),
    "do.call(rbind, list(u = named, v = named))": lambda named: base.do_call(
        base.rbind, {"u": named, "v": named}
    ),
    "cbind(named, list(i = 1, x = 2))": lambda named: base.cbind(named, {"i": 1, "x": 2}),
    "rbind(named, list(i = 1, x = 2))": lambda named: base.rbind(named, {"i": 1, "x": 2}),
    "cbind(named, 5)": lambda named: base.cbind(named, base.Deparsed("5", 5)),
    "rbind(named, 5)": lambda named: base.rbind(named, base.Deparsed("5", 5)),
    "cbind(x, 5)": lambda x: base.cbind(base.Deparsed("x", x), base.Deparsed("5", 5)),
    "rbind(x, 5)": lambda x: base.rbind(base.Deparsed("x", x), base.Deparsed("5", 5)),
    "cbind(named, z = x[1])": lambda x, named: base.cbind(named, {"z": base.get_items(x, 1)}),
    "rbind(named, z = x[1])": lambda x, named: base.rbind(named, {"z": base.get_items(x, 1)}),
    "cbind(named, z = 1, named)": lambda named: base.cbind(named, {"z": 1}, named),
    "rbind(named, z = 1, named)": lambda named: base.rbind(named, {"z": 1}, named),
    "cbind(e, z = 1, d)": lambda d, e: base.cbind(e, {"z": 1}, d),
    "rbind(e, z = 1, d)": lambda d, e: base.rbind(e, {"z": 1}, d),
    "cbind(d, z = 1)": lambda d: base.cbind(d, {"z": 1}),
    "rbind(d, z = 1)": lambda d: base.rbind(d, {"z": 1}),
    "data.frame(nx, s, f, days, stringsAsFactors = TRUE)": lambda s, f, nx, days: base.data_frame(
        nx=nx, s=s, f=f, days=days, stringsAsFactors=True
    ),
    "data.frame(`a b` = x, `a b` = 1, check.names = FALSE)": lambda x: base.data_frame(
        base.Named("a b", x), base.Named("a b", 1), check_names=False
    ),
    "data.frame(nx, row.names = NULL)": lambda nx: base.data_frame(nx=nx, row_names=None),
    "data.frame(x, row.names = names(nx))": lambda x, nx: base.data_frame(
        x=x, row_names=base.names(nx)
    ),
    "data.frame(x, k = names(nx), row.names = 'k')": lambda x, nx: base.data_frame(
        x=x, k=base.names(nx), row_names="k"
    ),
    "data.frame(x, y = c(a = 1))": lambda x: base.data_frame(x=x, y=base.combine(a=1)),
    "data.frame(z = list(p = x, q = m))": lambda x, m: base.data_frame(z={"p": x, "q": m}),
    "data.frame(z = nm[, 1, drop = FALSE], y = m[, 1, drop = FALSE])": lambda m, nm: (
        base.data_frame(z=nm.iloc[:, :1], y=m[:, :1])
    ),
    "data.frame(rbind(nm, nm))": lambda nm: base.data_frame(base.rbind(nm, nm)),
    "data.frame(cbind(b, 1))": lambda b: base.data_frame(base.cbind(base.Named("b", b), 1)),
    "data.frame(table(f))": lambda f: base.data_frame(base.table(f=f)),
    "data.frame()": lambda: base.data_frame(),
    "as.data.frame(rbind(nm, nm, 1))": lambda nm: base.as_data_frame(base.rbind(nm, nm, 1)),
    "as.data.frame(nx)": lambda nx: base.as_data_frame(base.Deparsed("nx", nx)),
    "as.data.frame(list(`a b` = x, s = s))": lambda x, s: base.as_data_frame({"a b": x, "s": s}),
    "as.data.frame(table(f[]), stringsAsFactors = FALSE)": lambda f: base.as_data_frame(
        base.table(f), stringsAsFactors=False
    ),
    "as.data.frame.table(tab)": lambda tab: base.counts_as_rows(tab),
    "expand.grid(s, b = f, 1:2, KEEP.OUT.ATTRS = FALSE)": lambda s, f: base.expand_grid(
        s, base.Named("b", f), np.arange(1, 3)
    ),
    "expand.grid(list(a = x, b = flag), KEEP.OUT.ATTRS = FALSE)": lambda x, flag: base.expand_grid(
        {"a": x, "b": flag}
    ),
    "stack(list(b = x, a = i, f = f))": lambda x, i, f: base.stack({"b": x, "a": i, "f": f}),
    "complete.cases(d, m, x)": lambda x, m, d: stats.complete_cases(d, m, x),
    "make.names(c(s, 'if', '', '_a', '.1'))": lambda s: base.make_names(
        base.combine(s, "if", "", "_a", ".1"), unique=False
    ),
    "make.names(s, TRUE)": lambda s: base.make_names(s, True),
    "cbind(d, m, nx, s)": lambda s, nx, m, d: base.cbind(d=d, m=m, nx=nx, s=s),
    "rbind(d, list(1, 2L, TRUE, 'new', 'new'))": lambda d: base.rbind(
        d, [1, np.int64(2), True, "new", "new"]
    ),
    "rbind(d, c('1', '2', 'T', 'new', 'new'))": lambda d: base.rbind(
        d, base.combine("1", "2", "T", "new", "new")
    ),
    "rbind(d, rev(e))": lambda d, e: base.rbind(d, e.iloc[:, ::-1]),
    "rbind(shuffled, d[1, ], 1)": lambda d, shuffled: base.rbind(
        shuffled, base.get_items(d, 1, ...), 1
    ),
    "rbind(data.frame(), d)": lambda d: base.rbind(base.data_frame(), d),
    "rbind(data.frame(), list(a = 1, b = 'x'))": lambda: base.rbind(
        base.data_frame(), {"a": 1, "b": "x"}
    ),
    "rbind(data.frame(o, days), data.frame(o, days))": lambda o, days: base.rbind(
        *[base.data_frame(o=o, days=days)] * 2
    ),
    "rbind(as.data.frame(nm), nm)": lambda nm: base.rbind(base.as_data_frame(nm), nm),
    "do.call(rbind, split(d, f))": lambda f, d: base.do_call(base.rbind, base.split(d, f)),
    "merge(d, shuffled)": lambda d, shuffled: base.merge(d, shuffled),
    "merge(named, d, by = NULL)": lambda d, named: base.merge(named, d, by=None),
    "merge(named, named, by = 0) |> lapply(unclass)": lambda named: base.as_list(
        base.merge(named, named, by=0)
    ),
    "merge(d, e, by.x = 'f', by.y = 's')": lambda d, e: base.merge(d, e, by_x="f", by_y="s"),
    "merge(d, e, 'x', sort = FALSE, all = TRUE)": lambda d, e: base.merge(
        d, e, "x", sort=False, all=True
    ),
    "merge(d, e, 'x')": lambda d, e: base.merge(d, e, "x"),
    "merge(d, e, 's')": lambda d, e: base.merge(d, e, "s"),
    "merge(d, e, 'f')": lambda d, e: base.merge(d, e, "f"),
    "merge(d, e, 'x', all = TRUE)": lambda d, e: base.merge(d, e, "x", all=True),
    "merge(d, e, 's', all = TRUE)": lambda d, e: base.merge(d, e, "s", all=True),
    "merge(d, e, 'f', all = TRUE)": lambda d, e: base.merge(d, e, "f", all=True),
    "merge(d, e, c('x', 'flag'))": lambda d, e: base.merge(d, e, ["x", "flag"]),
    "merge(d, e, c('s', 'flag'))": lambda d, e: base.merge(d, e, ["s", "flag"]),
    "merge(d, e, c('f', 'flag'))": lambda d, e: base.merge(d, e, ["f", "flag"]),
    "merge(d, e, c('x', 'flag'), all.x = TRUE)": lambda d, e: base.merge(
        d, e, ["x", "flag"], all_x=True
    ),
    "merge(d, e, c('s', 'flag'), all.x = TRUE)": lambda d, e: base.merge(
        d, e, ["s", "flag"], all_x=True
    ),
    "merge(d, e, c('f', 'flag'), all.x = TRUE)": lambda d, e: base.merge(
        d, e, ["f", "flag"], all_x=True
    ),
    "merge(e, d, c('flag', 'x'), all.y = TRUE)": lambda d, e: base.merge(
        e, d, ["flag", "x"], all_y=True
    ),
    "merge(e, d, c('flag', 's'), all.y = TRUE)": lambda d, e: base.merge(
        e, d, ["flag", "s"], all_y=True
    ),
    "merge(e, d, c('flag', 'f'), all.y = TRUE)": lambda d, e: base.merge(
        e, d, ["flag", "f"], all_y=True
    ),
}


@pytest.mark.parametrize("r_code", CASES)
def test_result_equals_r(compare_with_r, r_code):
    compare_with_r(r_code, CASES[r_code])


def test_with_row_appends_and_promotes():
    frame = base.with_row(base.data_frame(a=np.arange(2), b=["x", "y"]), 3, [0.5, "z"])
    np.testing.assert_array_equal(frame["a"], [0, 1, np.nan, 0.5])
    assert frame["b"].tolist() == ["x", "y", None, "z"]


def test_na_omit_is_still_a_value_of_na_action():
    frame = pd.DataFrame({"x": [1, 2, 3, np.nan], "y": [2.0, 4, 6, 1]})
    assert stats.lm("y ~ x", frame, na_action=stats.na_omit).coefficients["x"] == pytest.approx(2)


def test_str_lists_each_column(capsys):
    base.str(base.data_frame(x=[1.5, np.nan], f=base.factor(["b", "a"])))
    assert capsys.readouterr().out.splitlines() == [
        "'data.frame': 2 obs. of 2 variables:",
        " $ x: num 1.5 NA",
        ' $ f: Factor w/ 2 levels "a","b": 2 1',
    ]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: base.data_frame(a=[1, 2], b=[1, 2, 3]), "recycled"),
        (lambda: base.rbind(base.data_frame(a=1), base.data_frame(b=1)), "Cannot bind"),
        (lambda: base.rbind({"a": 1}, {"a": 2}), "matrix of lists"),
        (lambda: base.cbind(np.eye(2), np.eye(3)), "numbers of rows"),
        (lambda: base.merge(base.data_frame(a=1), base.data_frame(b=1), "a"), "exactly one"),
    ],
)
def test_unsupported_input_is_rejected(function, message):
    with pytest.raises(InputError, match=message):
        function()
