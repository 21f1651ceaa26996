"""The verdicts on fits of package gam, at any scale of the response and where R has a defect."""

import numpy as np
import pandas as pd
import pytest

from pysml.r import gam
from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import select_cases
from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing.evaluator import CaseEvaluator
from pysml_validation.fuzzing.generated_case import GeneratedCase
from pysml_validation.packages.gam.faults import FAULTS


@pytest.fixture(scope="module")
def evaluator():
    with CaseEvaluator() as evaluator:
        yield evaluator


def build_case(terms, factor=1, shift=0, **fields):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(70, 3)), columns=["u", "v", "y"])
    table["y"] = factor * (table.y + table.u**2) + shift
    return GeneratedCase("gam", "gam", "gam", table[:64], table[64:], terms=terms, **fields)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.description)
def test_a_library_fault_fails_its_cases(fault):
    with fault.inject():
        for name in fault.case_names:
            result = evaluate_case(select_cases(name)[0], read_recording, once=True)
            assert result.verdict is Verdict.DIFFERS, name


@pytest.mark.needs_r
@pytest.mark.parametrize(("factor", "shift"), [(1e-5, 0), (1, 1e5)])
def test_a_traced_fit_is_judged_in_the_unit_of_its_response(evaluator, factor, shift):
    case = build_case(("s(u)", "v"), factor, shift)
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH
    for fault in FAULTS:
        with fault.inject():
            assert evaluator.evaluate_case(case).verdict is Verdict.DIFFERS, fault.description


@pytest.mark.needs_r
def test_zero_weights_are_confirmed_by_the_corrected_function(evaluator):
    weights = pd.DataFrame({"weights": np.arange(64.0) % 9})
    case = build_case(("s(u)", "lo(v)"), row_arguments=weights)
    assert evaluator.evaluate_case(case).verdict is Verdict.R_DECLINES


def test_a_fit_with_many_iterations_follows_the_inexact_search_for_df():
    x = [2.129, -0.938, -0.687, 1.07, 2.179, -1.395, 2.058, -0.775, -0.842]
    x += [0.634, -1.146, 2.129, 1.832, 1.07, 2.285, 2.285, 1.002]
    y = [1, 1, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]
    model = gam.gam("y ~ s(x, 6)", "binomial", {"x": x, "y": y})
    assert model.predict({"x": [0.0]}).item() == pytest.approx(-6.91783844, abs=1e-5)
