"""Joins, binding, pivots and tibbles equal R's on random frames with NA, ties and unused levels."""

import runpy
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, interop
from pysml.r import base, dplyr, reshape2, tibble, tidyr

pytestmark = pytest.mark.needs_r
find_difference = runpy.run_path(str(Path(__file__).parents[1] / "r_comparison.py"))[
    "find_difference"
]

PACKAGES = (base, dplyr, reshape2, tibble, tidyr)
MODULES = {"np": np, "pd": pd} | {item.__name__.rpartition(".")[2]: item for item in PACKAGES}
JOINS = ("left_join", "inner_join", "right_join", "full_join", "semi_join", "anti_join")
KEYS = {
    '"s"': '"s"',
    '"f"': '"f"',
    'c("l", "i")': '["l", "i"]',
    'c(s = "f", i = "v")': '{"s": "f", "i": "v"}',
    "NULL": "None",
}
# Each line has an R expression and its Python equivalent, on the frames `x` and `y`.
CALLS = r"""
left_join(x, y, "s", keep = TRUE) | dplyr.left_join(x, y, "s", keep=True)
full_join(x, y, "i", suffix = c("", "_y")) | dplyr.full_join(x, y, "i", suffix=["", "_y"])
left_join(left_join(x, y, "s"), left_join(y, x, "s"), "s") |
    dplyr.left_join(dplyr.left_join(x, y, "s"), dplyr.left_join(y, x, "s"), "s")
cross_join(x, y) | dplyr.cross_join(x, y)
left_join(group_by(x, s, f), y, "s") | dplyr.left_join(dplyr.group_by(x, "s", "f"), y, "s")
bind_rows(x, y) | dplyr.bind_rows(x, y)
bind_rows(x[1:3], NULL, y[3:6]) | dplyr.bind_rows(x.iloc[:, :3], None, y.iloc[:, 2:])
bind_rows(list(x, y), .id = "k") | dplyr.bind_rows([x, y], _id="k")
bind_rows(a = x, b = y, .id = "k") | dplyr.bind_rows(a=x, b=y, _id="k")
bind_rows(list(a = x, b = y), .id = "s") | dplyr.bind_rows({"a": x, "b": y}, _id="s")
bind_rows(x, list(v = 1, s = "z"), c(v = 2)) |
    dplyr.bind_rows(x, {"v": 1, "s": "z"}, base.combine(v=2))
bind_rows(a = 1:2, b = "u") | dplyr.bind_rows(a=np.arange(1, 3), b="u")
bind_rows(list(list(a = 1), list(b = "u"))) | dplyr.bind_rows([{"a": 1}, {"b": "u"}])
bind_rows(group_by(x, f), y) | dplyr.bind_rows(dplyr.group_by(x, "f"), y)
bind_cols(x, x[1:2], k = 1) | dplyr.bind_cols(x, x.iloc[:, :2], k=1)
bind_cols(k = x$v, x) | dplyr.bind_cols(base.Named("k", x["v"].array), x)
bind_cols(list(x, y)) | dplyr.bind_cols([x, y])
bind_cols(x$v, cbind(a = x$v, b = x$v)) |
    dplyr.bind_cols(x["v"].array, base.Matrix({"a": x["v"].to_numpy(), "b": x["v"].to_numpy()}))
union(x[1:2], y[2:1]) | dplyr.union(x[["s", "f"]], y[["f", "s"]])
intersect(x[2:3], y[2:3]) | dplyr.intersect(x[["f", "l"]], y[["f", "l"]])
setdiff(x[2:3], y[2:3]) | dplyr.setdiff(x[["f", "l"]], y[["f", "l"]])
union_all(x, y) | dplyr.union_all(x, y)
setequal(x[3], y[3]) | dplyr.setequal(x[["l"]], y[["l"]])
setdiff(x$v, y$v) | dplyr.setdiff(x["v"].array, y["v"].array)
pivot_longer(x, c(v, i, l)) | tidyr.pivot_longer(x, ["v", "i", "l"])
pivot_longer(x, s:f, values_drop_na = TRUE) | tidyr.pivot_longer(x, ["s", "f"], values_drop_na=True)
pivot_longer(group_by(x, s, v), v) | tidyr.pivot_longer(dplyr.group_by(x, "s", "v"), "v")
pivot_longer(w, -id, names_to = c(".value", "k"), names_sep = "_", values_drop_na = TRUE) |
    tidyr.pivot_longer(w, dplyr.exclude("id"), [".value", "k"], names_sep="_", values_drop_na=True)
pivot_longer(w, -id, names_to = c("k", ".value"), names_pattern = "(.)_(.*)") |
    tidyr.pivot_longer(w, dplyr.exclude("id"), ["k", ".value"], names_pattern="(.)_(.*)")
pivot_longer(w, -id, names_to = c("k", NA), names_sep = 1) |
    tidyr.pivot_longer(w, dplyr.exclude("id"), np.array(["k", None]), names_sep=1)
pivot_longer(w, -id, names_prefix = "a_") |
    tidyr.pivot_longer(w, dplyr.exclude("id"), names_prefix="a_")
gather(x) | tidyr.gather(x)
gather(x, k, z, v, l, na.rm = TRUE) | tidyr.gather(x, "k", "z", ["v", "l"], na_rm=True)
gather(x, s, z, f, factor_key = TRUE) | tidyr.gather(x, "s", "z", "f", factor_key=True)
gather(group_by(x, s), k, z, v) | tidyr.gather(dplyr.group_by(x, "s"), "k", "z", "v")
spread(x, s, v) | tidyr.spread(x, "s", "v")
spread(x[1:4], f, i, fill = 0) | tidyr.spread(x.iloc[:, :4], "f", "i", fill=0)
spread(x[-3], v, f, sep = "_") | tidyr.spread(x.drop(columns="l"), "v", "f", sep="_")
spread(x, l, t, convert = TRUE) | tidyr.spread(x, "l", "t", convert=True)
spread(group_by(x, f), s, v) | tidyr.spread(dplyr.group_by(x, "f"), "s", "v")
pivot_wider(x, names_from = s, values_from = v) |
    tidyr.pivot_wider(x, names_from="s", values_from="v")
pivot_wider(x, names_from = c(s, f), values_from = c(v, l), names_sort = TRUE, values_fill = 0) |
    tidyr.pivot_wider(x, names_from=["s", "f"], values_from=["v", "l"], names_sort=True,
    values_fill=0)
pivot_wider(x, id_cols = f, names_from = l, values_from = v, values_fn = sum, names_prefix = "p") |
    tidyr.pivot_wider(x, id_cols="f", names_from="l", values_from="v", values_fn=base.sum,
    names_prefix="p")
separate(x, t, c("a", "b")) | tidyr.separate(x, "t", ["a", "b"])
separate(x, t, c("a", "b"), "(_)", extra = "merge", fill = "left", remove = FALSE) |
    tidyr.separate(x, "t", ["a", "b"], "(_)", False, extra="merge", fill="left")
separate(x, t, c("s", NA, "t"), c(1, -1), convert = TRUE) |
    tidyr.separate(x, "t", np.array(["s", None, "t"]), [1, -1], convert=True)
separate(x, s, c("v", "a"), 1) | tidyr.separate(x, "s", ["v", "a"], 1)
unite(x, k, v, f) | tidyr.unite(x, "k", ["v", "f"])
unite(x, s, l, v, na.rm = TRUE, remove = FALSE) |
    tidyr.unite(x, "s", ["l", "v"], na_rm=True, remove=False)
unite(x, k, sep = "") | tidyr.unite(x, "k", sep="")
drop_na(x) | tidyr.drop_na(x)
drop_na(x, l, s) | tidyr.drop_na(x, ["l", "s"])
replace_na(x, list(s = "z", v = 0, f = "a", l = TRUE)) |
    tidyr.replace_na(x, {"s": "z", "v": 0, "f": "a", "l": True})
replace_na(x$f, "absent") | tidyr.replace_na(x["f"].array, "absent")
fill(x, s, f, l) | tidyr.fill(x, ["s", "f", "l"])
fill(group_by(x, l), v, .direction = "updown") | tidyr.fill(dplyr.group_by(x, "l"), "v", "updown")
expand_grid(a = x$s, y[2:3]) | tidyr.expand_grid(base.Named("a", x["s"].array), y[["f", "l"]])
crossing(y[1:2], a = x$f, b = x$s) | tidyr.crossing(y[["s", "f"]], a=x["f"].array, b=x["s"].array)
expand(x, f, nesting(s, l)) | tidyr.expand(x, "f", ["s", "l"])
expand(group_by(x, s), l, k = 1:2) | tidyr.expand(dplyr.group_by(x, "s"), "l", k=np.arange(1, 3))
complete(x, f, s, fill = list(v = 0)) | tidyr.complete(x, "f", "s", fill={"v": 0})
complete(x, v = c(0.5, 9), fill = list(s = "z"), explicit = FALSE) |
    tidyr.complete(x, v=[0.5, 9], fill={"s": "z"}, explicit=False)
complete(group_by(x, l), f) | tidyr.complete(dplyr.group_by(x, "l"), "f")
tibble(a = 1, b = x$v, n = length(a), x[1]) |
    tibble.tibble(base.Named("a", 1), base.Named("b", x["v"].array),
    base.Named("n", lambda d: np.int64(len(d))), x[["s"]])
tibble(a = x$v, b = y$v) | tibble.tibble(a=x["v"].array, b=y["v"].array)
tribble(~a, ~b, 1, "u", NA, NA) | tibble.tribble(["a", "b"], [1, "u"], [pd.NA, pd.NA])
as_tibble(x, rownames = "k") | tibble.as_tibble(x, "k")
as_tibble(list(a = x$f, b = 1)) | tibble.as_tibble({"a": x["f"].array, "b": 1})
as_tibble(matrix(1:6, 2)) | tibble.as_tibble(np.arange(1, 7).reshape(3, 2).T)
as_tibble(table(a = x$f, b = x$f)) | tibble.as_tibble(base.table(a=x["f"].array, b=x["f"].array))
add_column(x, k = 1, .before = "f") | tibble.add_column(x, k=1, _before="f")
add_column(x, k = x$f, .after = 0) | tibble.add_column(x, k=x["f"].array, _after=0)
add_row(x, v = 1:2, f = "z", .before = 1) | tibble.add_row(x, v=np.arange(1, 3), f="z", _before=1)
add_row(x) | tibble.add_row(x)
rownames_to_column(x) | tibble.rownames_to_column(x)
rowid_to_column(x, "k") | tibble.rowid_to_column(x, "k")
column_to_rownames(rownames_to_column(x)) | tibble.column_to_rownames(tibble.rownames_to_column(x))
reshape2::melt(x, id = c("v", "s")) | reshape2.melt(x, ["v", "s"])
reshape2::melt(x, na.rm = TRUE, value.name = "z") | reshape2.melt(x, na_rm=True, value_name="z")
reshape2::melt(x, 2, 4:5, "k") | reshape2.melt(x, 2, [4, 5], "k")
reshape2::melt(table(a = x$f, b = y$v[seq_len(nrow(x))])) |
    reshape2.melt(base.table(a=x["f"].array, b=base.get_items(y["v"], np.arange(len(x)) + 1)))
reshape2::melt(matrix(c(1:5, NA_real_), 2), na.rm = TRUE) |
    reshape2.melt(np.array([[1, 3, 5], [2, 4, np.nan]]), na_rm=True)
enframe(x$f) | tibble.enframe(x["f"].array)
enframe(deframe(x[c("s", "v")]), "k") | tibble.enframe(tibble.deframe(x[["s", "v"]]), "k")
"""
PAIRS = [
    *(tuple(line.split(" | ")) for line in CALLS.replace("\n    ", " ").strip().splitlines()),
    *(
        (f"{join}(x, y, {r_key})", f"dplyr.{join}(x, y, {key})")
        for join in JOINS
        for r_key, key in KEYS.items()
    ),
]
# An error, or columns of lists, for which pysml raises an error, give NULL.
R_WRAPPER = """
evaluate <- function(code) {
  value <- tryCatch(suppressMessages(eval(str2lang(code))), error = function(error) NULL)
  if (!is.data.frame(value)) return(list(value, character()))
  if (any(vapply(value, is.list, NA))) return(list(NULL, character()))
  list(if (is_tibble(value)) as_tibble(value) else value, group_vars(value))
}
library(dplyr, warn.conflicts = FALSE)
library(tidyr)
library(tibble)
lapply(codes, evaluate)
"""


def draw_frame(generator, levels):
    """Draw a tibble, or a data frame whose row names are automatic, shuffled or strings."""
    row_count = generator.choice([0, 1, 2, 5, 9], p=[0.1, 0.1, 0.1, 0.3, 0.4])
    missing_rate = generator.choice([0, 0.25])

    def draw(*values):
        chosen = generator.choice(np.array(values, object), row_count)
        return np.where(generator.random(row_count) < missing_rate, None, chosen)

    frame = tibble.tibble(
        s=draw("a", "B", "b", "10"),
        f=pd.Categorical(draw(*levels[1:]), levels),
        l=pd.array(draw(True, False), "boolean"),
        i=pd.array(draw(1, 2, 3), "Int64"),
        v=draw(0.5, 1, 2, -1 / 3).astype(float),
        t=draw("1_2", "x", "3_y_4", "_", "5.5"),
    )
    kind = generator.integers(4)
    indices = [frame.index, generator.permutation(row_count), [f"r{k}" for k in frame.index]]
    return frame if kind == 3 else pd.DataFrame(frame).set_axis(indices[kind * bool(row_count)])


def normalize_numbers(value, is_integer_exact):
    """Python holds integers with NA as doubles, so then it cannot tell their parts from doubles."""
    if is_integer_exact or not isinstance(value, pd.DataFrame):
        return value
    return value.astype({name: float for name in value if value[name].dtype.kind == "i"})


def list_differences(session, seed):
    generator = np.random.default_rng(seed)
    x, y = draw_frame(generator, ["z", "b", "a"]), draw_frame(generator, ["y", "a", "B", "b"])
    w = x[["s", "v", "i", "l"]].set_axis(["id", "a_1", "b_2", "a_2"], axis=1)
    codes = np.array([r_code for r_code, _ in PAIRS], object)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", interop.RWarning)
        results = session.evaluate(R_WRAPPER, codes=codes, x=x, y=y, w=w)
    differences = []
    for (r_code, python_code), (expected, group_names) in zip(PAIRS, results, strict=True):
        try:
            actual = eval(python_code, MODULES | {"x": x, "y": y, "w": w})
        except InputError:
            actual = None
        if expected is None and x.empty:  # Some of tidyr's functions fail on no rows.
            continue
        difference = None
        if isinstance(actual, pd.DataFrame):
            if dplyr.group_vars(actual) != list(np.atleast_1d(group_names)):
                difference = f"groups {dplyr.group_vars(actual)} and {group_names}"
            actual = dplyr.ungroup(actual)
        is_exact = not (x["i"].hasnans or y["i"].hasnans)
        values = (normalize_numbers(value, is_exact) for value in (actual, expected))
        if difference := difference or find_difference(*values):
            differences.append(f"{r_code}: {difference}")
    return differences


@pytest.mark.parametrize("seed", range(5))
def test_functions_equal_r(interop_session, seed):
    assert list_differences(interop_session, seed) == []


def test_pivot_wider_names_the_rows_of_a_cell_with_several_values():
    data = pd.DataFrame({"name": ["a", "b", "b"], "value": [1, 2, 3]})
    with pytest.raises(InputError, match="Rows 2 and 3 have values of 'value'"):
        tidyr.pivot_wider(data)


def test_bind_rows_names_the_column_without_a_common_type():
    with pytest.raises(InputError, match=r"Column 'a'.*character.*double"):
        dplyr.bind_rows(tibble.tibble(a=1), tibble.tibble(a="u"))
