"""A sample of `pysml mutate`, and the demonstration that it reports a blind comparison."""

import re
from dataclasses import replace

import pytest

from pysml_validation.core import evaluation
from pysml_validation.core.mutation import iterate_mutations
from pysml_validation.core.package_spec import list_specs
from pysml_validation.core.suite import list_package_cases
from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing.rng import CaseRandomGenerator
from pysml_validation.packages.mgcv.generators import draw_mgcv
from pysml_validation.tracing.evaluation import measure_conditioning

FAULT_KINDS = ("sign", "factor", "permuted rows", "skipped draw", "wrong error", "library fault")


@pytest.mark.slow
def test_every_fault_in_a_sample_of_recorded_cases_is_caught(run_command):
    run = run_command("mutate", "--stride", 9)
    assert run.exit_code == 0, run.output
    passing_verdicts = [verdict for verdict in Verdict if not verdict.is_failure]
    for name in (*passing_verdicts, *FAULT_KINDS):
        assert re.search(rf"[1-9]\d* {name}[,.]", run.output), name


@pytest.mark.needs_r
@pytest.mark.slow
def test_every_fault_in_a_sample_of_random_cases_is_caught(run_command):
    run = run_command("mutate", "stats/ksmooth-box", "--random", 50)
    assert run.exit_code == 0, run.output
    assert int(re.search(r"Caught (\d+)", run.output)[1]) > 100


@pytest.mark.needs_r
@pytest.mark.slow
def test_factor_exceeds_the_limit_of_an_ill_conditioned_match(evaluator):
    # This case matches, but R's score moves by 0.2% under perturbation.
    rng = CaseRandomGenerator(70109, 227)
    case = replace(draw_mgcv(rng), seed=rng.draw_integer(1, 10**6))
    result = evaluator.evaluate_case(case)
    assert result.verdict is Verdict.MATCH

    def evaluate_factor(baseline):
        mutations = {(item.quantity, item.kind): item for item in iterate_mutations(baseline)}
        return evaluator.evaluate_case(case, mutations["score", "factor"].apply_to).verdict

    assert evaluate_factor(result) is Verdict.ILL_CONDITIONED
    assert evaluate_factor(measure_conditioning(evaluator.session, result)) is Verdict.DIFFERS


def test_a_comparison_that_ignores_a_quantity_is_reported(run_command, monkeypatch):
    compare_quantities = evaluation.compare_quantities

    def compare_without_rho(*arguments):
        rows = compare_quantities(*arguments)
        return [replace(row, difference=0.0) if row.quantity == "rho" else row for row in rows]

    monkeypatch.setattr(evaluation, "compare_quantities", compare_without_rho)
    run = run_command("mutate", "e1071/cats-linear")
    assert run.exit_code == 1
    assert "Not caught: sign in rho of e1071/cats-linear (match)." in run.output


def test_a_pattern_without_cases_fails(run_command):
    assert run_command("mutate", "no such case").exit_code == 1


@pytest.mark.parametrize("spec", list_specs(), ids=lambda spec: spec.name)
def test_library_faults_name_cases_of_their_package(spec):
    faults = spec.load_attribute("faults", "FAULTS", [])
    assert faults or not spec.fit_functions
    names = {case.name for case in list_package_cases(spec.name)}
    assert [name for fault in faults for name in fault.case_names if name not in names] == []
