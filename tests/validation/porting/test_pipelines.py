"""dplyr pipelines, ported once and compared with R on data with NA, ties and no matching rows."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from pysml.r import stats
from pysml_validation.porting.fuzzing import evaluator as evaluator_module
from pysml_validation.porting.fuzzing.data_sets import generate_data_sets
from pysml_validation.porting.fuzzing.evaluator import Case, Evaluator, generate_case
from pysml_validation.porting.fuzzing.limits import COLUMN_NAMES_LIMIT

pytestmark = pytest.mark.needs_r
PROGRAM_DIRECTORY = Path(__file__).with_name("pipeline_programs")


@pytest.fixture(scope="module")
def evaluator():
    with Evaluator(checks_types=True) as shared_evaluator:
        yield shared_evaluator


@pytest.fixture(scope="module")
def plain_evaluator():
    """Without type checks, the port runs as its text is."""
    with Evaluator() as shared_evaluator:
        yield shared_evaluator


def load_case(name):
    statements = (PROGRAM_DIRECTORY / f"{name}.R").read_text("utf-8").splitlines()
    return Case(['d <- read.csv("d.csv")', *statements], generate_data_sets(Random(1)))


@pytest.mark.parametrize(
    "name", ["pipes", "verbs", "groups", "joins", "reshaping", "models", "nesting"]
)
def test_program_is_native_and_equals_r(evaluator, name):
    case = load_case(name)
    outcome = evaluator.evaluate_case(case)
    assert outcome.case.statements == case.statements
    assert (outcome.failure, outcome.limits) == (None, ()), "\n".join(outcome.port)
    assert outcome.compared_count == 4 * len(case.statements)


def test_common_verbs_become_pandas_methods(evaluator):
    port = evaluator.evaluate_case(load_case("verbs")).port
    code_by_name = {code.split()[0]: code for code in port if code}
    for name in ("kept", "ratios", "sorted", "means", "centered", "first_seen"):
        assert "dplyr" not in code_by_name[name]
    assert "m=('x', 'mean')" in code_by_name["means"]
    assert ".transform(" in code_by_name["centered"]


def test_statistics_of_one_column_become_pandas_methods(evaluator):
    port = evaluator.evaluate_case(load_case("groups")).port
    code_by_name = {code.split()[0]: code for code in port if code}
    for name in ("totals", "chained", "errors", "means", "windows", "by_size"):
        assert "dplyr" not in code_by_name[name]
    assert "[['x', 'y']].median()" in code_by_name["means"]


def test_names_of_column_elements_do_not_excuse_other_differences(evaluator, monkeypatch):
    statements = ["q <- dplyr::mutate(d, q = quantile(k, 0.25, na.rm = TRUE), two = 2)"]
    case = Case(['d <- read.csv("d.csv")', *statements], generate_data_sets(Random(1)))
    outcome = evaluator.evaluate_case(case)
    assert (outcome.failure, set(outcome.limits)) == (None, {COLUMN_NAMES_LIMIT})
    monkeypatch.setattr(stats, "quantile", lambda *_, **__: np.float64(0.5))
    assert "elements" in evaluator.evaluate_case(case).failure.message


def test_generated_pipelines_equal_r(evaluator):
    outcomes = [evaluator.evaluate_case(generate_case(1, index, True)) for index in range(40)]
    assert [(k, item.failure) for k, item in enumerate(outcomes) if item.failure] == []
    statements = [statement for item in outcomes for statement in item.case.statements]
    assert sum(statement.startswith("result") for statement in statements) > 70


@pytest.mark.parametrize(
    ("correct_code", "faulty_code"),
    [
        (", dropna=False", ""),
        ("d['g'].notna() & ", ""),
        ("base.max)", "'max')"),
        (", sort=False", ""),
        (", _drop=False", ""),
        ("[True, False]", "True"),
    ],
)
def test_pandas_default_in_place_of_r_rule_is_detected(
    monkeypatch, correct_code, faulty_code, plain_evaluator
):
    translate_program = evaluator_module.translate_program

    def translate_with_fault(facts, plan):
        translation = translate_program(facts, plan)
        texts = [text.replace(correct_code, faulty_code) for text in translation.texts]
        assert texts != translation.texts
        return replace(translation, texts=texts)

    monkeypatch.setattr(evaluator_module, "translate_program", translate_with_fault)
    assert plain_evaluator.evaluate_case(load_case("verbs")).failure.data_set
