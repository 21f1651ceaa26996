import numpy as np
import pandas as pd

from pysml._rlang.parser import parse_expression
from pysml_validation.core.fit_call import FitCall
from pysml_validation.core.rewrites import rename_nonsyntactic_columns


def test_code_keeps_every_digit_of_its_numbers():
    rng = np.random.default_rng(0)
    for value in (rng.normal(size=200) * 10.0 ** rng.integers(-20, 20, 200)).tolist():
        code = f"svm(y ~ ., data = train, cost = {value!r})"
        assert parse_expression(FitCall.from_code(code, {}).to_code()) == parse_expression(code)


def test_renaming_changes_variables_but_not_strings_or_functions():
    table = pd.DataFrame({"y": [1.0], "a b": [2.0]})
    call = FitCall.from_code('gam(y ~ s(`a b`, bs = "a b"), data = train)', {"train": table})
    renamed = rename_nonsyntactic_columns(call)
    assert renamed.to_code() == 'gam(y ~ s(column1, bs = "a b"), data = train)'
    assert list(renamed.table) == ["y", "column1"]


def test_braces_in_a_string_are_not_a_template():
    call = FitCall.from_code('lm(y ~ I(g == "{}"), data = train)', {}).wrap_code("f({})")
    assert call.wrap_code("g({})").to_code() == 'g(f(lm(y ~ I(g == "{}"), data = train)))'
