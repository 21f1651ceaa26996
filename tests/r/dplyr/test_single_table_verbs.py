"""Properties of dplyr's single-table verbs, their errors, and grouped data in R."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pysml import InputError
from pysml.r import base, dplyr, tibble


def draw_frame(seed):
    rng = np.random.default_rng(seed)
    row_count = rng.integers(0, 30)
    return pd.DataFrame(
        {
            "g": pd.Series(rng.choice(np.array(["a", "B", "c", None]), row_count), dtype=object),
            "f": pd.Categorical(rng.choice(["u", "v"], row_count), ["w", "v", "u"]),
            "x": rng.choice([1.0, 2.0, 3.5, np.nan], row_count),
            "row": np.arange(row_count),
        }
    )


@pytest.mark.parametrize("seed", range(20))
def test_groups_partition_the_rows(seed):
    data = draw_frame(seed)
    grouped = dplyr.group_by(data, "f", "g", _drop=False)
    assert dplyr.summarise(grouped, n=dplyr.n)["n"].sum() == len(data)
    assert set(dplyr.summarise(grouped)["f"]) == {"u", "v", "w"}
    assert dplyr.mutate(grouped, copy=lambda d: d["row"])["copy"].tolist() == data["row"].tolist()
    assert sorted(dplyr.slice_sample(grouped, prop=1)["row"]) == data["row"].tolist()
    pd.testing.assert_frame_equal(data, draw_frame(seed))


@pytest.mark.parametrize("seed", range(20))
def test_arrange_is_stable_with_missing_values_last(seed):
    result = dplyr.arrange(draw_frame(seed), "x", ascending=[False])
    keys = list(zip(-result["x"].fillna(-np.inf), result["row"], strict=True))
    assert keys == sorted(keys)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: dplyr.select(data, "y"), r"no columns \['y'\]"),
        (lambda data: dplyr.select(data, 9), "from 1 to 4"),
        (lambda data: dplyr.rename(data, x="g"), "the same name"),
        (lambda data: dplyr.mutate(data, y=[1, 2]), "y must have 1 or"),
        (lambda data: dplyr.summarise(data, y=lambda d: d["x"]), "y must have 1 value"),
        (lambda data: dplyr.filter(data, lambda d: d["x"]), "must be logical"),
        (lambda data: dplyr.slice(data, [1, -1]), "must not mix"),
        (lambda data: dplyr.sample_n(data, 100), "Cannot draw 100"),
        (lambda data: dplyr.do(dplyr.group_by(data, "g"), len), "must return a data frame"),
        (
            lambda data: dplyr.group_modify(dplyr.group_by(data, "g"), lambda _, key: key),
            "the keys",
        ),
        (lambda data: dplyr.mutate(data["x"], y=1), "Expected a data frame"),
        (lambda data: dplyr.filter(dplyr.group_by(data, "g"), True, _by="f"), "_by cannot"),
    ],
)
def test_invalid_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call(draw_frame(0))


def test_grouping_survives_pickle_and_rds(tmp_path):
    grouped = dplyr.group_by(draw_frame(0), "g", "f", _drop=False)
    emptied = dplyr.filter(grouped, lambda d: d["g"] == "a")
    base.saveRDS(emptied, tmp_path / "data.rds")
    expected = dplyr.summarise(emptied, n=dplyr.n)["n"].tolist()
    assert len(expected) == 12
    for copy in (pickle.loads(pickle.dumps(emptied)), base.readRDS(tmp_path / "data.rds")):
        assert dplyr.summarise(copy, n=dplyr.n)["n"].tolist() == expected


@pytest.mark.parametrize("drops", [True, False])
def test_grouping_passes_to_r_and_back(interop_session, drops):
    data = draw_frame(0)
    grouped = dplyr.group_by(data, "g", "f", _drop=drops)
    code = "dplyr::group_by(data, g, f, .drop = drops)"
    comparison = f"identical(dplyr::group_data(grouped), dplyr::group_data({code}))"
    assert interop_session.evaluate(comparison, data=data, drops=drops, grouped=grouped)
    returned = interop_session.evaluate(code, data=data, drops=drops)
    assert (dplyr.group_vars(returned), returned.keeps_empty_groups) == (["g", "f"], not drops)


def test_rowwise_passes_to_r_and_back(interop_session):
    data = draw_frame(0)
    code = "dplyr::rowwise(data, g)"
    comparison = f"identical(dplyr::group_data(by_row), dplyr::group_data({code}))"
    assert interop_session.evaluate(comparison, data=data, by_row=dplyr.rowwise(data, "g"))
    assert isinstance(interop_session.evaluate(code, data=data), base.RowwiseTibble)


def test_a_row_added_to_a_rowwise_table_is_summarised():
    data = tibble.add_row(dplyr.rowwise(pd.DataFrame({"x": [1.0, 5.0]})), x=9.0, _before=1)
    assert dplyr.summarise(data, total=lambda d: d["x"].sum())["total"].tolist() == [9, 1, 5]


def test_element_names_return_to_r_while_their_column_is_unchanged(interop_session):
    data = interop_session.evaluate("tibble::tibble(x = c(a = 1, b = 2))")
    assert list(interop_session.evaluate("names(d$x)", d=data.assign(y=1))) == ["a", "b"]
    assert interop_session.evaluate("names(d$x)", d=data[::-1]) is None
