"""Comparison of `base` and `stats` with R over all combinations of arguments given as R code.

Tests get `assert_calls_equal_r` as the fixture `assert_calls(function, *arguments, **named)`.
"""

import copy
import functools
import inspect
import itertools
import runpy
import warnings
from pathlib import Path

import numpy as np

from pysml._core.errors import InputError
from pysml._rlang.atomic import to_atomic
from pysml._rlang.names import to_python_name
from pysml.r import base, stats

find_difference = runpy.run_path(str(Path(__file__).with_name("r_comparison.py")))[
    "find_difference"
]

NUMBERS = (
    "2.5; -3L; NA_real_; numeric(0); integer(0); c(3, 1, 2, 2, 7.25); c(4L, -1L, 4L, 0L); "
    "c(2, NA, -Inf, 0, Inf, 2, NA); c(b = 2, a = 1, c = 2); c(a = 5); c(TRUE, FALSE, TRUE); "
    "c(TRUE, NA, FALSE); matrix(c(3, 1, 3, 2, 5, 2), 3); "
    "matrix(1:4, 2, dimnames = list(c('a', 'b'), c('u', 'v')))"
)
STRINGS = "'b'; c('b', 'B', 'a', '10', '2', 'b'); c(x = 'z', y = NA, z = ''); character(0)"
FACTORS = "factor(c('u', 'w', NA, 'u'), c('w', 'v', 'u')); ordered(c('b', 'a', 'b'))"
DATES = "as.Date(c('2020-03-01', '1999-12-31', NA, '2020-03-01'))"
POOLS = {
    "NUMBERS": NUMBERS,
    "STRINGS": STRINGS,
    "FACTORS": FACTORS,
    "DATES": DATES,
    "VECTORS": f"NULL; {NUMBERS}; {STRINGS}; {FACTORS}; {DATES}",
    "LISTS": "list(); list(1, 'a', 1); list(a = 1:2, b = NULL, c = 'x'); list(a = 1, 2)",
    "FRAME": "data.frame(a = c(1L, 3L, 1L, 2L), b = c(2.5, 1, 2.5, 7))",
    "TABLE": "table(c('a', 'b', 'b', 'c', 'b', 'a'))",
    "FLAGS": "TRUE; FALSE",
}
_ZERO_BASED_FUNCTIONS = {"order", "match", "which", "which.max", "which.min", "grep"}
# An error gives an empty list, and any other result a list of one component.
_EVALUATE_ALL = """lapply(codes, function(code) tryCatch({
  set.seed(1)
  list(suppressWarnings(eval(str2lang(code), globalenv())))
}, error = function(error) list()))"""


def assert_calls_equal_r(session, function, /, *arguments, may_reject=False, **named):
    """Assert that `function` equals R's for each combination of the alternative arguments.

    Each argument is R code with alternatives separated by "; ", which may name `POOLS`. The
    alternative "-" omits the argument. Where R fails, Python may return a value, but may raise
    only an InputError. With `may_reject`, it may also raise one where R succeeds.
    """
    __tracebackhide__ = True
    keywords = [None] * len(arguments) + [name.rstrip("_").replace("_", ".") for name in named]
    alternatives = [_expand_alternatives(code) for code in (*arguments, *named.values())]
    codes = sorted(set(itertools.chain(*alternatives)) - {"-"})
    value_by_code = {
        code: value for code, [value] in zip(codes, _evaluate(session, codes), strict=True)
    }
    calls = [
        [(keyword, code) for keyword, code in zip(keywords, choice, strict=True) if code != "-"]
        for choice in itertools.product(*alternatives)
    ]
    sources = [
        f"{function}({', '.join(f'{key} = {code}' if key else code for key, code in call)})"
        for call in calls
    ]
    failures, compared_count = [], 0
    for call, source, expected in zip(calls, sources, _evaluate(session, sources), strict=True):
        try:
            actual = _call_python(function, [(key, value_by_code[code]) for key, code in call])
        except InputError as error:
            difference = None if may_reject or not expected else repr(error)
        except Exception as error:
            difference = repr(error)
        else:
            compared_count += len(expected)
            difference = find_difference(actual, expected[0]) if expected else None
        if difference:
            failures.append(f"{source}: {difference}")
    assert not failures, f"{len(failures)} of {len(calls)} calls differ:\n" + "\n".join(failures)
    assert compared_count


def _expand_alternatives(code):
    return [item for part in code.split("; ") for item in POOLS.get(part, part).split("; ")]


def _evaluate(session, codes):
    return session.evaluate(_EVALUATE_ALL, codes=np.array(codes, object))


def _call_python(function, arguments):
    name = "combine" if function == "c" else to_python_name(function)
    implementation = inspect.unwrap(getattr(base if name in base.__all__ else stats, name))
    values = copy.deepcopy([value for _, value in arguments])
    pairs = [(key, value) for (key, _), value in zip(arguments, values, strict=True)]
    if "keep_list" in inspect.signature(implementation).parameters:
        implementation = functools.partial(implementation, keep_list=True)
    base.set_seed(1)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        result = implementation(
            *(value for key, value in pairs if not key),
            **{to_python_name(key): value for key, value in pairs if key},
        )
    for value, (_, original) in zip(values, arguments, strict=True):
        assert find_difference(value, original) is None, "The call modified an argument."
    is_index = function in _ZERO_BASED_FUNCTIONS and to_atomic(result).type != "character"
    return result + 1 if is_index else result
