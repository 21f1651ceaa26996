import gc
import sys
import weakref

import numpy as np
import pytest

from pysml import InputError, interop
from pysml._rlang.containers import Named, S3Object
from pysml.r import base


@pytest.fixture
def r(interop_session):
    return interop_session


def test_optimizer_follows_the_same_path_as_with_an_r_function(r, assert_r):
    result = r.evaluate("optim(c(0, 0), loss, y = 3)", loss=lambda p, y: (p[0] - y) ** 2 + abs(p[1] - 1))  # fmt: skip
    assert_r("optim(c(0, 0), function(p, y) (p[1] - y)^2 + abs(p[2] - 1), y = 3)", result)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("f(1, 2)", [1, 2, 7]),
        ("f(n.trees = 1, 2)", [1, 2, 7]),
        ("f(lambda = 3, n.trees = 1, 2)", [1, 2, 3]),
        ("f(la = 3, 1, data = 2)", [1, 2, 3]),
        ("(function(...) f(...))(2, 3, n.trees = 1)", [1, 2, 3]),
        ("do.call(f, list(1, NULL))", [1, None, 7]),
        ("lapply(2, f, n.trees = 1)[[1]]", [1, 2, 7]),
    ],
)
def test_arguments_are_matched_as_in_r(r, call, expected):
    assert r.evaluate(call, f=lambda n_trees, data, lambda_=7: [n_trees, data, lambda_]) == expected


def test_formals_and_dots(r):
    def function(x, *args, sep="", **kwargs):
        return [x, list(args), sep, kwargs]

    assert r.evaluate("names(formals(f))", f=function).tolist() == ["x", "...", "sep"]
    assert r.evaluate("f(1, 2, na.rm = 3, sep = 'a')", f=function) == [1, [2], "a", {"na_rm": 3}]
    assert r.evaluate("f(a = 1)", f=lambda *values: values == (Named("a", 1),))
    assert r.evaluate("f()", f=lambda: 4) == 4
    assert r.evaluate("sapply(c(1, 4), f)", f=np.sqrt).tolist() == [1, 2]


def test_nested_calls_share_output_and_random_numbers(r, capsys):
    def draw(depth):
        print("python", int(depth))
        inner = r.evaluate("cat('r\\n'); c(runif(1), draw(d))", draw=draw, d=depth - 1) if depth else []  # fmt: skip
        return np.append(inner, base.runif(1))

    base.set_seed(5)
    expected = base.runif(7)
    base.set_seed(5)
    draws = r.evaluate("cat('first\\n'); c(draw(2), runif(1))", draw=draw)
    assert np.append(draws, base.runif(1)).tolist() == expected.tolist()
    assert capsys.readouterr().out == "first\npython 2\nr\npython 1\nr\npython 0\n"


def test_exception_propagates_unless_r_catches_it(r):
    def fail():
        raise ZeroDivisionError("from Python")

    with pytest.raises(ZeroDivisionError, match="from Python"):
        r.evaluate("f()", f=fail)
    assert r.evaluate("tryCatch(f(), error = conditionMessage)", f=fail) == "from Python"
    with pytest.raises(interop.RError, match="inner"):
        r.evaluate("f()", f=lambda: r.evaluate("stop('inner')"))
    with pytest.raises(InputError, match="set"):
        r.evaluate("f()", f=lambda: {1})
    with pytest.raises(SystemExit):
        r.evaluate("try(f()); 1", f=lambda: sys.exit(1))
    assert r.evaluate("1 + 1") == 2


def test_callback_is_an_s3_method_in_later_calls(r):
    r.run("", **{"print.account": lambda x, *args: print("an account")})
    assert str(r.evaluate("x", x=S3Object({"a": 1}, "account"))) == "an account"


def test_callback_is_released_with_the_r_function(r):
    def function():
        return 1

    reference = weakref.ref(function)
    r.run("", temporary=function)
    del function
    assert r.evaluate("gc(); temporary()") == 1
    r.run("rm(temporary); invisible(gc())")
    gc.collect()
    assert reference() is None
