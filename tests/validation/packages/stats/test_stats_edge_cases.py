"""Fits that random cases have found."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError
from pysml.r import stats
from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing.rng import CaseRandomGenerator
from pysml_validation.packages.stats import generators

_WEIGHTS = pd.DataFrame({"weights": np.linspace(1, 3, 40)})


@pytest.mark.parametrize("package", ["stats", "gam", "mgcv"])
def test_weights_on_counts_do_not_change_the_initial_mean(build_case, evaluator, package):
    """With a separated level, the start shows in the fit."""
    columns = {"y": [0, 1] * 23, "failures": [2, 1] * 23, "a": pd.Categorical([*"uv"] * 23)}
    fields = {"response": "cbind(y, failures)", "terms": ("a",), "row_arguments": _WEIGHTS}
    function = "glm" if package == "stats" else "gam"
    case = build_case(
        package, function, columns=columns, arguments={"family": "binomial"}, **fields
    )
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH


@pytest.mark.parametrize("surface", ['"interpolate"', '"direct"'])
def test_zero_weight_rows_count_in_the_robust_scale(build_case, evaluator, surface):
    arguments = {"family": '"symmetric"', "surface": surface}
    weights = _WEIGHTS.mul(np.arange(40) % 5 > 0, axis=0)
    case = build_case("stats", "loess", terms=("a",), arguments=arguments, row_arguments=weights)
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH


def test_weighted_direct_loess_predicts_repeatably(build_case):
    case = build_case("stats", "loess")
    model = stats.loess("y ~ a", case.train, weights=_WEIGHTS.weights.to_numpy(), surface="direct")
    for _ in range(2):
        np.testing.assert_allclose(model.predict(case.train), model.fitted, atol=1e-12)


def test_zero_weight_rows_count_fully_if_an_iteration_has_no_robust_scale(evaluator):
    case = generators.draw_loess(CaseRandomGenerator(1, 95))
    assert "symmetric" in case.format_call()
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH


def test_glm_that_diverges_after_r_stops_reports_nonconvergence(evaluator):
    case = generators.draw_glm(CaseRandomGenerator(2002, 66))
    with pytest.raises(InputError, match="did not converge in 25 iterations"):
        stats.glm("y ~ . + 0", stats.Gamma("log"), case.train)
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH
