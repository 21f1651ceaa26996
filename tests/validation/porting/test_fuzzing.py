"""Differential fuzzing of the porter: a seeded sample, and faults that it must detect."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from pysml.r import base
from pysml_validation.cli.application import app
from pysml_validation.porting.analysis.types import Form, make_type
from pysml_validation.porting.fuzzing import evaluator as evaluator_module
from pysml_validation.porting.fuzzing.data_sets import generate_data_sets
from pysml_validation.porting.fuzzing.evaluator import Case, Evaluator, generate_case
from pysml_validation.porting.fuzzing.values import convert_value, find_difference, is_equal_output
from pysml_validation.porting.lowering.registry import RULES
from pysml_validation.porting.lowering.rules import load_rules

pytestmark = pytest.mark.needs_r
DATA_SETS = generate_data_sets(Random(1))


@pytest.fixture(scope="module")
def evaluator():
    with Evaluator() as shared_evaluator:
        yield shared_evaluator


@pytest.fixture(scope="module")
def checking_evaluator():
    with Evaluator(checks_types=True) as shared_evaluator:
        yield shared_evaluator


def build_case(*statements):
    return Case(['d <- read.csv("d.csv")', *statements], DATA_SETS)


def inject_fault(monkeypatch, old_code, new_code):
    translate_program = evaluator_module.translate_program

    def translate_wrongly(facts, plan):
        translation = translate_program(facts, plan)
        return replace(
            translation, texts=[t.replace(old_code, new_code) for t in translation.texts]
        )

    monkeypatch.setattr(evaluator_module, "translate_program", translate_wrongly)


@pytest.mark.parametrize(("fixture", "seed"), [("evaluator", 1), ("checking_evaluator", 2)])
def test_sample_agrees_with_r(request, fixture, seed):
    evaluate_case = request.getfixturevalue(fixture).evaluate_case
    outcomes = [evaluate_case(generate_case(seed, index)) for index in range(50)]
    assert [(k, item.failure) for k, item in enumerate(outcomes) if item.failure] == []
    assert sum(item.compared_count for item in outcomes) > 50 * 4 * 9
    assert Counter(limit for item in outcomes for limit in item.limits).total() < 10


def test_cases_depend_only_on_seed_and_index():
    assert generate_case(1, 5) == generate_case(1, 5) != generate_case(2, 5)
    assert all(8 <= len(generate_case(1, index).statements) <= 15 for index in range(100))


@pytest.mark.parametrize(
    ("statements", "old_code", "new_code", "data_set"),
    [
        (["a <- mean(d$x)"], "skipna=False", "", "missing"),
        (["a <- d$z + d$z"], "base.integer_add", "np.add", "extreme"),
        (["a <- 2:nrow(d)"], "base.colon(2, ", "np.arange(2, 1 + ", "ties"),
        (["a <- c(1, 2)", "b <- a", "b[1] <- 5"], ".copy()", "", "ordinary"),
        (["cat(nrow(d), '\\n')"], "len(d)", "len(d) - 1", "ordinary"),
        (["a <- mean(d$x)"], "mean(", "no_such_method(", "ordinary"),
    ],
)
def test_injected_fault_is_detected(
    evaluator, monkeypatch, statements, old_code, new_code, data_set
):
    case = build_case("zeros <- numeric(2)", *statements)  # The port then imports numpy.
    case = replace(case, data_sets={**DATA_SETS, "ties": "k,z,x,y,g,s,b\n1,1,0.5,0.5,a,b,TRUE\n"})
    assert evaluator.evaluate_case(case).failure is None
    inject_fault(monkeypatch, old_code, new_code)
    failure = evaluator.evaluate_case(case).failure
    assert (failure.data_set, failure.statement_index) == (data_set, len(statements) + 1)


def test_no_limit_excuses_a_fault_in_code_that_an_erasure_changes(evaluator, monkeypatch):
    case = build_case("a <- data.frame(abs(d$k) + 7.5)")  # The column is named after the code.
    assert evaluator.evaluate_case(case).failure is None
    inject_fault(monkeypatch, "+ 7.5", "+ 8.5")
    outcome = evaluator.evaluate_case(case)
    assert (outcome.failure.statement_index, outcome.limits) == (1, ())


def test_false_type_claim_is_detected(evaluator, checking_evaluator, monkeypatch):
    load_rules()
    unsound_type = make_type(Form.VECTOR, "double", is_nullable=False)
    monkeypatch.setitem(RULES, "rev", lambda site: site.call_helper(unsound_type))
    case = build_case("a <- rev(d$x)")
    assert evaluator.evaluate_case(case).failure is None
    failure = checking_evaluator.evaluate_case(case).failure
    assert failure.data_set == "missing"
    assert "is_nullable=False is false" in failure.message


def test_delegation_is_a_failure(evaluator):
    failure = evaluator.evaluate_case(build_case("a <- utf8ToInt('a')")).failure
    assert (failure.message, failure.statement_index) == ("The statement is delegated to R.", 1)


@pytest.mark.parametrize(
    ("statement", "limit"),
    [
        ("a <- paste(0 / (d$k - d$k))", "NaN is NA"),
        ("a <- sum(c(1e16, 1.5, -1e16))", "rounding errors"),
        ("a <- sapply(list(c(1L, NA)), is.integer)", "counts and integers with NA are doubles"),
        ("f <- function(u, v) u\na <- f(1, list()[[2]])", "an unused argument raises an error"),
    ],
)
def test_documented_limit_is_reported(evaluator, statement, limit):
    outcome = evaluator.evaluate_case(build_case(*statement.split("\n")))
    assert (outcome.failure, set(outcome.limits)) == (None, {limit})


@pytest.mark.parametrize(
    ("expected", "actual", "subject"),
    [
        (np.array([1.0, 2]), np.array([1, 2 + 1e-10]), "elements"),
        (np.array([1e-20, 2]), np.array([0.0, 2]), "elements"),
        (np.array([np.nan, 2]), np.array([np.inf, 2]), "elements"),
        (np.array([True]), np.array([1]), "type"),
        (np.zeros((2, 1)), np.zeros(2), "shape"),
        (pd.Series({"a": 1, "b": 2}), np.array([1, 2]), "names"),
        (pd.Categorical(["a"], ["a", "b"]), pd.Categorical(["a"]), "labels"),
        ({"a": [1]}, {"a": [2]}, "component 1"),
        (pd.DataFrame({"a": [1]}), base.Matrix({"a": [1]}), "type"),
    ],
)
def test_different_values(expected, actual, subject):
    assert find_difference(convert_value(expected), convert_value(expected)) is None
    assert find_difference(convert_value(expected), convert_value(actual)).startswith(subject)


def test_output_comparison():
    assert is_equal_output("p = 1e-04 NaN \n", "p = 0.0001 NA\n")
    assert not is_equal_output("p = 1.00001\n", "p = 1\n")
    assert not is_equal_output("a b\n", "ab\n")


def test_command_passes(tmp_path):
    result = CliRunner().invoke(app, ["fuzz-port", "--count", "2", "--out", str(tmp_path)])
    assert result.exit_code == 0
    assert "Programs: 2 with seed 1. Failures: 0." in result.output


def test_command_saves_reduced_failure(tmp_path, monkeypatch):
    case = build_case("a <- 1", "b <- nrow(d)", "e <- b + 1")
    monkeypatch.setattr("pysml_validation.cli.fuzz_port.generate_case", lambda *_: case)
    inject_fault(monkeypatch, "len(d)", "len(d) + 1")
    result = CliRunner().invoke(app, ["fuzz-port", "--count", "1", "--out", str(tmp_path)])
    assert result.exit_code == 1
    assert "Program 0: Line 2: b: elements" in result.output
    directory = tmp_path / "fuzz-port-1" / "0"
    assert (directory / "program.R").read_text() == 'd <- read.csv("d.csv")\nb <- nrow(d)\n'
    subprocess.run([sys.executable, "port.py"], cwd=directory, check=True)
