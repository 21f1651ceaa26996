"""Each verdict on an SVM needs a reference for pysml's default, whatever the response's unit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pysml.r import e1071
from pysml_validation.bridge import RCrash
from pysml_validation.core.mutation import patch_result
from pysml_validation.core.verdict import Verdict
from pysml_validation.tracing.traced_fit import TracedFit

RESPONSE = np.sin(np.arange(46.0))
CONSTANT_COLUMN = {"b": 1.0, "a": 100 * np.cos(np.arange(46.0))}


def stretch_predictions(quantities):
    values = quantities["predictions"]
    return quantities | {"predictions": values + 0.001 * (values - values.mean())}


@pytest.mark.parametrize("scale", ["TRUE", "FALSE"])
@pytest.mark.parametrize("y", [1e-5 * RESPONSE, 1e5 + RESPONSE], ids=["scaled", "shifted"])
def test_the_verdict_does_not_depend_on_the_unit_of_the_response(build_case, evaluator, y, scale):
    arguments = {"scale": scale, "cross": "3"}
    if scale == "FALSE":
        arguments |= {"epsilon": f"{0.1 * y.std():.3g}", "tolerance": f"{0.001 * y.std():.3g}"}
    case = build_case("e1071", "svm", columns={"y": y}, arguments=arguments)
    assert evaluator.evaluate_case(case).verdict is Verdict.MATCH
    assert evaluator.evaluate_case(case, stretch_predictions).verdict is Verdict.DIFFERS


def test_a_wrong_label_on_a_new_row_fails(build_case, evaluator):
    case = build_case("e1071", "svm", columns={"y": pd.Categorical([*"uv"] * 23)})
    result = evaluator.evaluate_case(case, lambda q: q | {"predictions": np.full(6, "w")})
    assert result.reason == "Outside tolerance: predictions."


def test_omitted_rows_of_a_matrix_without_a_response_are_no_defect(build_case, evaluator):
    case = build_case("e1071", "svm", columns={"a": [np.nan, *RESPONSE[1:]]}, form="matrix")
    assert evaluator.evaluate_case(replace(case, response="")).verdict is Verdict.MATCH


def test_default_scaling_is_confirmed_if_r_also_declines_the_input(build_case, evaluator):
    columns = CONSTANT_COLUMN | {"y": [np.nan, *RESPONSE[1:]]}
    case = build_case("e1071", "svm", columns=columns, response="")
    assert evaluator.evaluate_case(case).verdict is Verdict.R_DECLINES

    def skip_scaling(plan):
        return plan._replace(scaled_columns=plan.ignored_columns)

    # With r_scaling=True nothing is scaled anyway, so only the default fit is wrong.
    with patch_result(e1071._fit, "plan_scaling", skip_scaling):
        assert evaluator.evaluate_case(case).verdict is Verdict.DIFFERS


def test_default_scaling_is_confirmed_if_the_unscaled_fit_times_out(
    build_case, evaluator, monkeypatch
):
    run_in_r = TracedFit.run_in_r

    def time_out_without_rewrite(fit, session, call=None):
        if call is None:
            raise RCrash("R did not finish.")
        return run_in_r(fit, session, call)

    monkeypatch.setattr(TracedFit, "run_in_r", time_out_without_rewrite)
    case = build_case("e1071", "svm", columns=CONSTANT_COLUMN)
    assert evaluator.evaluate_case(case).verdict is Verdict.R_DECLINES
    assert evaluator.evaluate_case(case, stretch_predictions).verdict is Verdict.DIFFERS


def test_a_wrong_result_is_not_explained_by_an_error_that_r_did_not_raise(build_case, evaluator):
    columns = {"y": pd.Categorical([None, *"uv" * 22, "u"])}
    arguments = {"class.weights": '"inverse"'}
    case = build_case("e1071", "svm", columns=columns, arguments=arguments, form="matrix")
    result = evaluator.evaluate_case(case)
    assert result.verdict is Verdict.R_IS_OFF
    assert "raise" not in result.reason
