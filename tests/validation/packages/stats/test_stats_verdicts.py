"""The verdicts on fits of package stats, for correct results and for injected faults."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from pysml.r import base, splines
from pysml.smoothers import spline
from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing.generated_case import GeneratedCase
from pysml_validation.packages.stats import spline_reference

pytestmark = pytest.mark.needs_r
_Y = np.random.default_rng(1).normal(size=46)


def build_spline_case(x, y, **arguments):
    rows = pd.DataFrame({"x": x, "y": y}, dtype=float)
    new = rows[:6] + 0.01
    return GeneratedCase("", "stats", "smooth.spline", rows, new, "vectors", arguments=arguments)


def shift_quantity(name, amount):
    return lambda quantities: quantities | {name: quantities[name] + amount}


@pytest.fixture
def line_case():
    """R's search cannot reach a df of 2 with this many knots."""
    base.set_seed(1)
    x = base.runif(100)
    return build_spline_case(x, np.sin(12 * x) + base.rnorm(100), df="2", **{"all.knots": "TRUE"})


@pytest.mark.parametrize(("factor", "offset"), [(1e-5, 0), (1, 1e5)])
@pytest.mark.parametrize("function", ["lm", "glm", "loess", "smooth.spline", "ksmooth"])
def test_a_fault_fails_in_any_unit_of_y(build_case, evaluator, function, factor, offset):
    form = "vectors" if "smooth" in function else "formula"
    case = build_case("stats", function, {"y": factor * _Y + offset}, form=form)
    assert evaluator.evaluate_case(case).verdict.is_verified
    name = "fitted" if function == "ksmooth" else "predictions"
    assert evaluator.evaluate_case(case, shift_quantity(name, 1e-3 * factor)).verdict.is_failure


@pytest.mark.parametrize("function", ["lm", "glm"])
@pytest.mark.parametrize("y", [np.full(46, 0.1), 0.3 * np.arange(46)], ids=["constant", "line"])
def test_a_perfect_fit_matches(build_case, evaluator, function, y):
    case = build_case("stats", function, {"a": np.arange(46.0), "y": y})
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH
    assert evaluator.evaluate_case(case, shift_quantity("deviance", 1e-3)).verdict.is_failure


def test_a_rank_deficient_fit_is_compared_on_new_rows(build_case, evaluator):
    column = np.arange(46.0)
    case = build_case("stats", "lm", {"a": column, "b": np.where(column < 45, 2 * column, np.nan)})
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH
    assert evaluator.evaluate_case(case, shift_quantity("predictions", 1e-6)).verdict.is_failure


def test_a_nearly_singular_lm_is_ill_conditioned(evaluator):
    base.set_seed(1)
    basis = pd.DataFrame(np.asarray(splines.bs(np.arange(1, 99), df=98))).add_prefix("b")
    rows = basis.assign(y=125 + base.rnorm(98, sd=6))
    case = GeneratedCase("", "stats", "lm", rows, rows)
    assert evaluator.evaluate_case(case).verdict is Verdict.ILL_CONDITIONED
    assert evaluator.evaluate_case(case, shift_quantity("fitted", 1e-6)).verdict.is_failure


def test_a_flat_gcv_criterion_is_ill_conditioned(evaluator):
    base.set_seed(51)
    x = np.arange(1, 101)
    case = build_spline_case(x, 0.05 * x + base.rnorm(100, sd=5))
    assert evaluator.evaluate_case(case).verdict is Verdict.ILL_CONDITIONED
    assert evaluator.evaluate_case(case, shift_quantity("df", 0.01)).verdict.is_failure


def test_the_exact_spline_confirms_a_df_that_r_misses(evaluator, line_case):
    result = evaluator.evaluate_case(line_case)
    assert (result.verdict, result.reason) == (Verdict.R_IS_OFF, spline_reference.MISSED_DF)
    fault = shift_quantity("predictions", 1e-5)
    assert evaluator.evaluate_case(line_case, fault).verdict.is_failure


def test_an_exact_fit_at_a_wrong_df_differs(evaluator, line_case):
    with mock.patch.object(spline, "solve_spar", lambda solve, *_: solve(1.7) and 1.7):
        assert evaluator.evaluate_case(line_case).verdict is Verdict.DIFFERS


def test_only_the_true_minimum_replaces_the_false_one(evaluator):
    x, y = [0.6, -1, -0.5, -0.7, -0.2], [3.56, -1.15, -3.21, -2.96, -1.18]
    case = build_spline_case(x, y, cv="TRUE")
    result = evaluator.evaluate_case(case)
    assert (result.verdict, result.reason) == (Verdict.R_IS_OFF, spline_reference.FALSE_MINIMUM)
    with mock.patch.object(spline, "_SPAR_INTERVAL", (result.context.model.spar + 0.01, 1.5)):
        assert evaluator.evaluate_case(case).verdict is Verdict.DIFFERS


def test_a_robust_loess_without_a_scale_is_rejected_by_both(build_case, evaluator):
    columns = {"a": np.arange(46.0), "y": np.where(np.arange(46) < 37, 0, _Y)}
    arguments = {"family": '"symmetric"', "span": "0.3"}
    case = build_case("stats", "loess", columns, terms=("a",), arguments=arguments)
    result = evaluator.evaluate_case(case)
    assert result.verdict is Verdict.REFUSED
    assert "needs a robust scale" in result.reason
    without_robustness = replace(case, arguments={"span": "0.3"})
    assert evaluator.evaluate_case(without_robustness).verdict is Verdict.MATCH
