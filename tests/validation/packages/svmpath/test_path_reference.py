"""The reference for an SVM path confirms only a correct path, and only where R's is wrong."""

from dataclasses import replace

import numpy as np
import pytest

from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import select_cases
from pysml_validation.core.verdict import Verdict
from pysml_validation.packages.svmpath import reference
from pysml_validation.packages.svmpath.faults import FAULTS
from pysml_validation.packages.svmpath.optimality import check_optimality
from pysml_validation.packages.svmpath.problem import PathProblem, Solutions


def evaluate_recorded_case(name):
    return evaluate_case(select_cases(name)[0], read_recording, once=True)


@pytest.fixture(scope="module")
def context():
    return evaluate_recorded_case("svmpath/mixture-linear").context


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.description)
def test_a_library_fault_fails_under_every_verdict(fault):
    with fault.inject():
        verdicts = {evaluate_recorded_case(name).verdict for name in fault.case_names}
    assert verdicts == {Verdict.DIFFERS}


def test_a_correct_path_from_r_has_no_reference(context):
    assert reference.compute_reference(context) is None


def test_the_reference_equals_a_correct_path_from_r(context):
    derived = reference.compute_reference(replace(context, r={})).quantities
    assert derived["moves"].tolist() == context.r["moves"].tolist()
    for name in context.r.keys() - {"moves", "units", "auxiliary"}:
        np.testing.assert_allclose(derived[name], context.r[name], 1e-8, 1e-8, err_msg=name)


@pytest.mark.parametrize(
    ("check", "transform"),
    [
        ("relative duality gap", lambda knots: replace(knots, alpha0=knots.alpha0 + 1e-4)),
        ("duality gap per row", lambda knots: replace(knots, alpha0=knots.alpha0 + 1e-2)),
        ("alpha outside 0 to 1", lambda knots: replace(knots, alpha=knots.alpha * (1 + 1e-12))),
        ("sum of alpha * y", lambda knots: replace(knots, alpha=np.roll(knots.alpha, 1, axis=0))),
        # Each remaining knot is optimal, but the segments between them are not.
        ("relative duality gap", lambda knots: knots.interpolate(knots.lambdas[::2])),
    ],
)
def test_each_check_fails_for_a_wrong_path(context, check, transform):
    problem = PathProblem.from_call(context.case.call, context.variables)
    checks = check_optimality(problem, transform(reference.read_knots(context.model)), 1e-3)
    assert check in [row.quantity for row in checks if not row.passed]


def test_a_tiny_objective_does_not_hide_a_wrong_margin():
    problem = PathProblem(np.array([[-1e4], [1e4]]), np.array([-1.0, 1]), False, 1)
    lambdas = np.array([1, 0.1])
    for factor, is_optimal in ((1, True), (1.001, False)):
        knots = Solutions(lambdas, factor * np.tile(lambdas / 2e8, (2, 1)), np.zeros(2))
        assert all(row.passed for row in check_optimality(problem, knots, 1e-3)) == is_optimal
