"""The parts of the language core whose behaviour is specific to Python."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError
from pysml._rlang.containers import S3_METHODS
from pysml.r import base, stats


def test_scalar_operands_and_subscripts_give_numpy_scalars():
    assert type(base.add(1, 2)) is np.float64
    assert type(base.add(np.int64(1), True)) is np.int64
    assert np.isnan(base.multiply(np.int64(2**30), np.int64(4)))
    assert base.multiply(np.int64(2**30), 4) == 2.0**32
    assert base.less(np.nan, 1) is pd.NA
    assert type(base.get_items(np.arange(3), 2.0)) is np.int64
    assert base.get_items(np.arange(3), np.array([2])).shape == (1,)
    assert base.as_scalar(pd.Categorical(["b"], ["a", "b"])) == "b"
    with pytest.raises(InputError, match="received 2"):
        base.as_scalar(np.zeros(2))


def test_replacement_is_in_place_only_without_copy():
    x = np.zeros((2, 2))
    assert base.set_items(x, 1, 2, value=5).tolist() == [[0, 5], [0, 0]]
    assert not x.any()
    assert base.set_items(x, 2, ..., value=np.array([1.0, 2.0]), copy=False) is x
    assert x.tolist() == [[0, 0], [1, 2]]
    assert base.set_items(np.arange(2), 1, value=0.5, copy=False).tolist() == [0.5, 1]


def test_extracted_values_share_no_memory():
    x = np.zeros((2, 2))
    frame = pd.DataFrame({"a": [1.0, 2.0]})
    base.set_items(base.get_items(x, 1, ...), 1, value=9, copy=False)
    base.set_items(base.get_field(frame, "a"), 1, value=9, copy=False)
    assert not x.any()
    assert frame["a"].tolist() == [1, 2]


def test_a_tibble_keeps_its_columns_and_renumbers_its_rows():
    tibble = base.Tibble({"count": [1, 2, 3], "label": ["x", "y", "z"]})
    selection = base.get_items(tibble, np.array([3, 3]), "count")
    assert type(selection) is base.Tibble
    assert selection["count"].to_dict() == {0: 3, 1: 3}
    assert base.get_field(tibble, "lab") is None
    assert base.set_items(tibble, 1, 1, value=7.0)["count"].dtype == np.int64


def test_iteration():
    assert base.iterate(None) == []
    assert base.iterate(pd.Categorical(["b", "a"])) == ["b", "a"]
    assert [c.tolist() for c in base.iterate(pd.DataFrame({"a": [1], "b": [2]}))] == [[1], [2]]
    assert base.is_true(pd.array([True, None, False])).tolist() == [True, False, False]


def test_a_promise_is_evaluated_at_most_once():
    calls = []
    promise = base.delay(lambda: calls.append(1) or 5.0)
    assert base.ifelse(np.array([False, False]), promise, 1).tolist() == [1, 1]
    assert calls == []
    assert base.force(promise) == base.force(promise) == 5
    assert calls == [1]


def test_dispatch(monkeypatch):
    for key, method in {
        ("area", "circle"): lambda x, scale: scale * base.next_method("area", "circle", x),
        ("area", "shape"): lambda x: x["radius"],
        ("area", "numeric"): lambda x: "numeric",
        ("print", "shape"): lambda x: print("a\nshape"),
    }.items():
        monkeypatch.setitem(S3_METHODS, key, None)
        base.s3_method(*key)(method)
    circle = base.structure({"radius": 2}, class_=np.array(["circle", "shape"], object))
    assert base.use_method("area", circle, scale=3) == 6
    assert base.use_method("area", np.eye(2, dtype=np.int64)) == "numeric"
    assert base.use_method("area", "text", default_method=len) == 4
    assert str(base.set_field(circle, "radius", 3)) == "a\nshape"
    with pytest.raises(InputError, match="no applicable method"):
        base.use_method("area", "text")


def test_a_model_has_fields_and_a_class():
    fit = stats.glm("y ~ x", data={"x": [1.0, 2, 3], "y": [1.0, 3, 4]})
    assert base.get_field(fit, "df.residual") == 1
    assert base.class_(fit).tolist() == ["glm", "lm"]
    with pytest.raises(InputError, match="no field 'absent'"):
        base.get_field(fit, "absent")


def test_conditions(capsys):
    with pytest.raises(base.ScriptError, match=r"^n = 1e\+05TRUENA$"):
        base.stop("n = ", 100000, True, np.nan)
    with pytest.warns(UserWarning, match="^a12$"):
        base.warning("a", np.array([1, 2]))
    base.message("a", 1.5)
    assert capsys.readouterr().err == "a1.5\n"
    base.stopifnot(True, np.zeros(0, bool))
    with pytest.raises(base.ScriptError, match="positive"):
        base.stopifnot(True, positive=pd.NA)
    assert base.match_arg("med", ["mean", "median"]) == "median"
    with pytest.raises(base.ScriptError, match="should be one of"):
        base.match_arg("me", ["mean", "median"])


def test_do_call_matches_arguments_as_r_does():
    def collect(x, *values, na_rm=False, **named):
        return x, values, na_rm, named

    arguments = base.NamedList([1, 2, 3, True, 4], ["", "a", "", "na.rm", "b.c"])
    assert base.do_call(collect, arguments) == (1, (("a", 2), 3), True, {"b.c": 4})
    assert (
        base.do_call(lambda first, second: first - second, base.NamedList([1, 5], ["sec", ""])) == 4
    )


def test_do_call_passes_names_as_tags():
    assert base.do_call(lambda *values, deparse_level=1: deparse_level, {"a": 1}) == 0


def test_zero_based_helpers():
    assert base.positions([-1, -3], 4).tolist() == [1, 3]
    np.testing.assert_equal(base.selected(np.array([1, 2, 3]), [1, np.nan, 0]), [1, np.nan])
    np.testing.assert_equal(base.assigned(np.array([1, 2]), 3, 0.5), [1, 2, np.nan, 0.5])
    assert base.assigned([1], 2, "a") == [1, None, "a"]
    with pytest.raises(InputError, match="no level 'b'"):
        base.assigned(pd.Categorical(["a"]), 0, "b")
