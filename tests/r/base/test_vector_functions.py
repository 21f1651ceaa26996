"""Construction, ordering and matching of vectors, compared with R on edge cases."""

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base

SETS = "NULL; c(3, 1, NA, 3); 1:3; c(a = TRUE); c('1', 'u', NA); numeric(0); FACTORS; DATES"


def test_combine(assert_calls):
    assert_calls("c", "VECTORS; LISTS; FRAME; TABLE", "-; NULL; 1L; NA; list(k = 2); FACTORS")
    assert_calls("c", a="VECTORS; LISTS", b="-; 2; c(x = 1, 2)")
    assert_calls(
        "c", "c(a = 1); list(a = list(b = 1, 2), c = 'x')", recursive="FLAGS", use_names="FLAGS"
    )
    assert_calls("append", "NULL; 1:3; c(a = 1, b = 2); LISTS", "9; c(z = 'q')", after="-; 0; 1; 5")


@pytest.mark.parametrize("type", ["numeric", "double", "integer", "logical", "character"])
def test_coercion_and_construction(assert_calls, type):
    values = (
        "VECTORS; TABLE; list(1, '2', TRUE); list(); c(1e5, 1e-5, 1/3, 3e9); c(' 1 ', 'T', '1e3')"
    )
    assert_calls(f"as.{type}", values)
    assert_calls(type, "-; 0; 2.9; -1")


def test_as_character_deparses_components(assert_calls):
    assert_calls(
        "as.character", "LISTS; FRAME; list(NA, c('a', NA), c(1, 2, 3), c(2L, 5L), numeric(0))"
    )


@pytest.mark.parametrize("function", ["seq", "seq.int"])
def test_sequences(assert_calls, function):
    assert_calls(function, "0; 4; 2.5; -1L; c(5, 6); 'a'; numeric(0); list(1, 2); FRAME")
    ends = {"from_": "-; 1; 2L; 0.1; 10", "to": "-; 1; 8L; 0.7; -3"}
    assert_calls(function, **ends, by="-; 2; 2L; 0.1; -1.5; 0")
    assert_calls(function, **ends, length_out="0; 1; 2; 4L; 3.2")
    assert_calls(function, from_="1; 2L; 0.1", by="2; 2L; 0.1", length_out="0; 1; 3; 3L")
    assert_calls(function, to="1; 2L; 0.1", by="2; 2L; 0.1", length_out="0; 1; 3; 3L")
    assert_calls(function, from_="-; 2; 2L", to="-; 6; 6L", along_with="numeric(0); 7; c(5, 6, 7)")


def test_sequences_of_dates_and_indices(assert_calls):
    start, steps = "as.Date('2020-01-31')", "10; 'day'; '2 weeks'; 'month'; 'year'"
    assert_calls("seq", start, "as.Date('2021-03-30')", by=steps)
    assert_calls("seq", start, by=f"{steps}; '-1 month'", length_out="3")
    assert_calls("seq_len", "0; 3; 2L; -1")
    assert_calls("seq_along", "VECTORS; LISTS; FRAME")


def test_repetition(assert_calls):
    assert_calls("rep", "VECTORS; LISTS; TABLE", times="-; 0; 2.9; c(2, 0, 1)", each="-; 2")
    assert_calls("rep", "VECTORS; LISTS", length_out="0; 4; NA", each="-; 2")
    assert_calls("rep_len", "VECTORS; LISTS", "0; 5")
    assert_calls("rev", "VECTORS; LISTS; FRAME; TABLE")


@pytest.mark.parametrize("function", ["head", "tail"])
def test_head_and_tail(assert_calls, function):
    assert_calls(function, "VECTORS; LISTS; FRAME; TABLE; matrix(1:24, 12)", "-; 0; 1; 2; -1; -20")
    assert_calls(function, "FRAME; matrix(1:24, 2)", "c(1, -1); c(NA, 1)")
    assert_calls(function, "1:5", "2.7; -1.5")


def test_combn(assert_calls):
    assert_calls("combn", "4; c(2.5, 1, 7); c('a', 'b', 'c')", "0; 1; 2; 3; 5", simplify="FLAGS")
    assert base.combn(3, 2, base.sum).tolist() == [3, 4, 5]
    assert base.combn(3, 2, base.rev).tolist() == [[2, 3, 3], [1, 1, 2]]


def test_ordering(assert_calls):
    options = {"decreasing": "FLAGS", "na_last": "-; FLAGS; NA"}
    assert_calls("sort", "VECTORS; TABLE", **options)
    assert_calls("order", "VECTORS; TABLE", **options)
    keys = "c(1, NA, 1, 2, NA, 1)", "c(5, 2, NA, 1, 1, 3); c('b', 'a', 'a', NA, 'c', 'b')"
    assert_calls("order", *keys, **options)
    assert_calls("order", keys[0], "6:1", decreasing="c(TRUE, FALSE); c(FALSE, TRUE)")
    methods = "'average'; 'first'; 'last'; 'random'; 'max'; 'min'"
    assert_calls("rank", "VECTORS", na_last="FLAGS; NA; 'keep'", ties_method=methods)


@pytest.mark.parametrize("function", ["which", "which.max", "which.min"])
def test_which(assert_calls, function):
    assert_calls(
        function, "VECTORS; TABLE; c(a = TRUE, b = NA, c = TRUE); c(a = FALSE); list(a = 1, b = 2)"
    )


@pytest.mark.parametrize("function", ["unique", "duplicated", "anyDuplicated"])
def test_duplicates(assert_calls, function):
    assert_calls(
        function, "VECTORS; LISTS; FRAME; c(0, -0, NA, NA); list(1L, 1, 1L)", fromLast="FLAGS"
    )


@pytest.mark.parametrize(
    "function", ["match", "is.element", "union", "intersect", "setdiff", "setequal"]
)
def test_sets(assert_calls, function):
    assert_calls(function, SETS, SETS)


def test_binning(assert_calls):
    assert_calls("match", "c(0.3, 0.1 + 0.2, 2)", "c(2, 0.3)", nomatch="-; 0")
    flags = dict.fromkeys(("rightmost_closed", "all_inside", "left_open"), "FLAGS")
    assert_calls(
        "findInterval", "c(0, 1, 1.5, 2, 4, 5, NA, Inf); 2", "c(1, 2, 2, 4); c(1, 4); 2:1", **flags
    )
    assert_calls("tabulate", "c(0, 2, NA, 2.7, 5); integer(0); FACTORS", "-; 0; 3")


def test_sampling(assert_calls):
    assert_calls("sample", "VECTORS; LISTS; TABLE; 0; 5", "-; 0; 2", replace="FLAGS")
    assert_calls("sample", "FRAME", "-; 1")
    assert_calls(
        "jitter",
        "c(a = 1, b = 1, c = 2.5); 0; 3L; c(1, NA, 4); diag(2)",
        "1; 3",
        amount="-; 0; 0.5",
    )
    assert sorted(base.sample(np.array([3]))) == [1, 2, 3]


def test_c_keeps_its_released_behavior():
    assert base.c(1, [2, 3]).dtype == np.int64
    assert base.c(pd.Series([1.5], ["a"]), None, {"b": 2}).tolist() == [1.5, 2]
    assert base.recycled([1, 2], (2, 2)).tolist() == [[1, 1], [2, 2]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.seq(1, 5, by=-1), "from 1 to 5 with by=-1"),
        (lambda: base.rep(np.arange(3), np.array([1, 2])), "one count or 3 counts"),
        (lambda: base.order(np.arange(2), np.arange(3)), "one length"),
        (lambda: base.which(np.arange(2)), "must be logical"),
        (lambda: base.findInterval(1, np.array([2, 1])), "non-decreasing"),
        (lambda: base.numeric(-1), "non-negative"),
        (lambda: base.combn(2, 3), "m=3 of 2"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(InputError, match=message):
        call()
