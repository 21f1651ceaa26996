"""The units of mgcv's quantities, and the reference for small p-values."""

import numpy as np
import pytest
from scipy import stats

from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import list_package_cases
from pysml_validation.core.verdict import Verdict

CASES = {case.name: case for case in list_package_cases("mgcv")}


def test_curves_are_in_the_units_of_the_data():
    context = evaluate_case(CASES["mgcv/tp-reml"], read_recording, once=True).context
    for side in context.sides.values():
        assert (side["terms"].min(), side["terms"].max()) == pytest.approx((-96, 63), abs=1)


@pytest.mark.parametrize("df", [1, 3, 80])
@pytest.mark.parametrize("statistic", [1e-6, 3.0, 100.0, 1000.0])
def test_reference_tail_has_a_small_relative_error(r_session, statistic, df):
    def integrate_tail(**arguments):
        return r_session.call("integrate_chi_square_tail", **arguments)[0]

    chi_square_tail = integrate_tail(q=statistic, lb=1.0, df=df)
    f_tail = integrate_tail(q=0.0, lb=np.array([1, -statistic / 500]), df=np.array([df, 500]))
    assert chi_square_tail == pytest.approx(stats.chi2.sf(statistic, df), rel=1e-9, abs=0)
    assert f_tail == pytest.approx(stats.f.sf(statistic / df, df, 500), rel=1e-9, abs=0)


@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (1e-5, 0), (1, 1e5)])
def test_verdict_does_not_depend_on_the_unit_of_the_response(evaluator, build_case, factor, shift):
    x, noise = np.random.default_rng(1).normal(size=(2, 46))
    y = factor * (np.sin(2 * x) + noise / 3) + shift
    case = build_case(
        "mgcv", "gam", {"a": x, "y": y}, terms=("s(a)",), arguments={"method": '"REML"'}
    )
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH
    mutated = evaluator.evaluate_case(case, lambda q: q | {"fitted": q["fitted"] + 1e-2 * factor})
    assert mutated.verdict is Verdict.DIFFERS


def test_separated_level_is_ill_conditioned(evaluator, build_case):
    x, noise = np.random.default_rng(1).normal(size=(2, 46))
    is_separated = np.arange(46) % 8 == 0
    columns = {"a": x, "b": 1.0 * is_separated, "y": 1.0 * ((x > 2 * noise) & ~is_separated)}
    arguments = {"family": "binomial", "method": '"REML"'}
    case = build_case("mgcv", "gam", columns, terms=("s(a)", "b"), arguments=arguments)
    assert evaluator.evaluate_case(case).verdict is Verdict.ILL_CONDITIONED
