"""Model matrices built from formulas: term expansion, functions, new data and invalid input."""

import contextlib
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError
from pysml._core.dataframes import Table
from pysml._rlang.parser import parse_expression
from pysml._rlang.syntax import deparse
from pysml.formula import Design, model_frame
from pysml.r import stats


@pytest.fixture
def data():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.uniform(1, 9, (40, 3)).round(2), columns=["y", "x", "z"])
    frame["g"] = pd.Categorical(rng.choice(list("abc"), 40), list("cab"))
    frame["o"] = pd.Categorical(rng.choice(["lo", "mid", "hi"], 40), ["lo", "mid", "hi"], True)
    frame["s"] = rng.choice(["p", "Q"], 40)
    frame["b"] = rng.random(40) > 0.5
    return frame


def build_design(formula, data):
    return Design.from_predictors(model_frame(formula, Table(data)).predictors)


def generate_random_expression(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["x", "z", "g", "o", "s", "b", "log(x)", "poly(z, 2)", "factor(x > 5)"])
    left, right = (
        generate_random_expression(rng, depth - 1),
        generate_random_expression(rng, depth - 1),
    )
    template = rng.choice(
        ["{} + {}", "{} + {}", "{}:{}", "{} * {}", "{}/{}", "{} %in% {}", "{} - {}"]
    )
    text = template.format(left, right)
    return rng.choice([text, f"({text})", f"({text})^2"], p=[0.5, 0.4, 0.1])


@pytest.mark.parametrize("seed", range(3))
def test_model_matrices_of_random_formulas_match_r(r, data, seed):
    rng = np.random.default_rng(seed)
    for _ in range(50):
        expression = generate_random_expression(rng, 3)
        formula = f"y ~ {expression}{rng.choice(['', '', ' - 1', ' + 0', ' + .'])}"
        expected = r(
            "m <- model.matrix(formula(f), d); list(x = m, n = colnames(m))", f=formula, d=data
        )
        actual = stats.model_matrix(formula, data)
        assert list(actual.columns) == list([] if expected["n"] is None else expected["n"]), formula
        assert_allclose(actual.to_numpy(), expected["x"], rtol=1e-12, atol=1e-12, err_msg=formula)


@pytest.mark.parametrize(
    "term",
    [
        "I(-x^2 + 2^-z)",
        "I(!b | x >= 3 & z != 2)",
        "I((x - 5) %/% 2 + (z - 5) %% 3)",
        "round(x, 1) + round(z) + floor(x) + ceiling(z) + abs(x - 5) + sign(x - 5)",
        "exp(x) + log10(x) + log(x, base = 3) + log1p(z) + sin(pi * x) + tanh(z)",
        "I(g %in% c('a', 'c')) + I(o < 'hi') + I(s == 'p')",
        "factor(g, levels = c('b', 'a', 'c'), labels = c('B', 'A', 'C'))",
        "factor(b, labels = c('no', 'yes')) + ordered(round(x / 3)) + as.factor(s)",
        "poly(x, deg = 3) + poly(z, 1) + scale(x, center = FALSE) + scale(z, 2, 3)",
        "as.integer(x) + as.numeric(b) + I(x * b) + ifelse(b, x, 0) + pmin(x, z, 4)",
        "I(x / max(x, 100)) + I(x - min(x, z, -1)) + I(x - mean(x, 0.1)) + I(x - mean(x, 0.5))",
        "factor(b, levels = c(TRUE, FALSE)) + I(b %in% 1) + I(b %in% c(TRUE)) + I(x %in% z)",
        "I(x / sd(x) - median(z) + max(x) - min(z)) + I(1e5 * x) + I(2L * z)",
    ],
)
def test_function_values_and_column_names_match_r(r, data, term):
    expected = r(
        "m <- model.matrix(formula(f), d); list(x = m, n = colnames(m))", f=f"~ {term}", d=data
    )
    actual = stats.model_matrix(f"~ {term}", data)
    assert list(actual.columns) == list(expected["n"])
    assert_allclose(actual.to_numpy(), expected["x"], rtol=1e-13, atol=1e-13)


def test_transformed_row_is_independent_of_other_new_rows(data):
    formula = "~ poly(x, 3) + scale(z) + I(x - mean(x)) + as.numeric(g) + relevel(g, 'b') + o + s"
    design = pickle.loads(pickle.dumps(build_design(f"{formula} + factor(b, labels = 1:2)", data)))
    expected = design.transform(Table(data))
    for row in range(5):
        single_row = data.iloc[[row]].astype({"g": str, "o": str})
        assert_array_equal(design.transform(Table(single_row)), expected[[row]])


def test_new_level_or_changed_type_in_new_data_is_rejected(data):
    design = build_design("~ x + g", data)
    with pytest.raises(InputError, match="'g' has the new level 'new'"):
        design.transform(Table(data.assign(g="new")))
    with pytest.raises(InputError, match="x was numeric"):
        design.transform(Table(data.assign(x="one")))


def test_nullable_dtypes_give_the_same_matrix_without_missing_rows(data):
    nullable = data.convert_dtypes()
    nullable.loc[3, ["x", "s", "b"]] = pd.NA
    expected = stats.model_matrix("y ~ .", data).drop(index=3)
    pd.testing.assert_frame_equal(stats.model_matrix("y ~ .", nullable), expected)


def test_subset_accepts_a_mask_indices_or_a_condition(data):
    mask = (data.x > 5).to_numpy()
    for subset in (mask, data.x > 5, np.flatnonzero(mask), "x > 5"):
        assert list(stats.model_matrix("~ z", data, subset).index) == list(data.index[mask])
    with pytest.raises(InputError, match="index -1"):
        stats.model_matrix("~ z", data, [-1])


def test_long_sum_does_not_exceed_the_nesting_limit():
    wide_frame = pd.DataFrame(np.ones((2, 3000))).add_prefix("v")
    assert stats.model_matrix("~ " + " + ".join(wide_frame.columns), wide_frame).shape == (2, 3001)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ xx", "no column 'xx'. Did you mean 'x'"),
        ("y ~ . - w", "no column 'w'"),
        ("y + x", "no '~'"),
        ("y ~ x +", "ends too early"),
        ("y ~ my column", "backticks"),
        ("y ~ x + 2", "not a model term"),
        ("y ~ log(g)", r"log\(g\): it needs numbers"),
        ("y ~ poly(x, 50)", "distinct values"),
        ("y ~ d$x", "pass data="),
        ("y ~ mean(x)", "1 values for 40 rows"),
        ("y ~ __import__('os')", "cannot call '__import__'"),
        ("y ~ system('ls')", "cannot call 'system'"),
        ("y ~ " + "(" * 5000 + "x" + ")" * 5000, "nests more than"),
        ("y ~ " + "*".join(f"I(x + {k})" for k in range(40)), "more than 100,000 terms"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_formulas_raise_input_error(data, formula, message):
    with pytest.raises(InputError, match=message):
        stats.model_matrix(formula, data)


def test_numeric_text_with_a_non_numeric_value_is_rejected(data):
    text = data.x.astype(str).mask(data.index == 5, "n/a")
    with pytest.raises(InputError, match="apart from 'n/a'"):
        stats.model_matrix("y ~ x", data.assign(x=text))


def test_random_token_sequences_give_a_matrix_or_an_input_error(data):
    rng = np.random.default_rng(5)
    tokens = [
        *"xzgosb.+-*/:^(),~!<=$01",
        "I(",
        "log(",
        "poly(",
        "factor(",
        "c(",
        "'a'",
        "%in%",
        "NA",
        ")",
        ")",
    ]
    success_count = 0
    for _ in range(4000):
        with contextlib.suppress(InputError):
            stats.model_matrix("y ~ " + " ".join(rng.choice(tokens, rng.integers(1, 8))), data)
            success_count += 1
    assert success_count > 100


def test_escaped_names_and_strings_round_trip_through_deparse():
    node = parse_expression(r"""f(`a\`b c`, "x\"); quit(\\", `if` = 'it\'s')""")
    assert parse_expression(deparse(node)) == node
    assert node.arguments[1].value == 'x"); quit(\\'
