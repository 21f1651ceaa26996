"""Each gbm defect is confirmed only while pysml's result is correct."""

import numpy as np
import pandas as pd
import pytest

from pysml_validation.core.verdict import Verdict
from pysml_validation.packages.gbm.faults import scale_shrinkage

_SMALL_MODEL = {"n.trees": "4", "n.minobsinnode": "2", "verbose": "FALSE"}


_QUANTILE = {"distribution": 'list(name = "quantile", alpha = 0.3)'}


_WEIGHTS = pd.DataFrame({"weights": np.linspace(1, 3, 40)})


_FOLDS = {"cv.folds": "2", "n.cores": "1"}


_CONSTANT = {"a": 1.0, "b": 1.0}


_DEFECTIVE_CASES = {
    "text": {"columns": {"a": [*"uv"] * 23}, "arguments": {"distribution": '"gaussian"'}},
    "no split": {"columns": _CONSTANT, "arguments": _QUANTILE},
    "no split, laplace": {  # an odd bag has one median
        "columns": _CONSTANT,
        "arguments": {"distribution": '"laplace"', "bag.fraction": "0.53"},
    },
    "no split, tdist": {"columns": _CONSTANT, "arguments": {"distribution": '"tdist"'}},
    "no split, multinomial": {
        "columns": _CONSTANT | {"y": pd.Categorical([*"uvvw"] * 11 + [*"uv"])},
        "arguments": {"distribution": '"multinomial"'},
    },
    "overflow": {
        "columns": {"y": [0.0, 1.0] * 23, "a": [0.0, 1.0] * 23},
        "arguments": {"distribution": '"bernoulli"', "shrinkage": "400", "bag.fraction": "1"},
    },
    "weighted quantile": {"row_arguments": _WEIGHTS, "arguments": _QUANTILE},
    "constraints": {
        "arguments": {
            "distribution": '"laplace"',
            "var.monotone": "c(1, -1)",
            "interaction.depth": "6",
            "bag.fraction": "1",
        }
    },
    "underflow": {
        "columns": {"y": pd.Categorical([*"uvw"] * 15 + ["u"])},
        "arguments": {"distribution": '"multinomial"', "shrinkage": "400"},
    },
    "huberized offset": {
        "columns": {"y": [0.0, 1.0] * 23},
        "form": "frame",
        "row_arguments": pd.DataFrame({"offset": np.linspace(-2, 2, 40)}),
        "arguments": {"distribution": '"huberized"', "interaction.depth": "4"},
    },
    "two corrected defaults": {
        "columns": {"y": [0.0, 1.0] * 23},
        "arguments": {"distribution": '"huberized"', "class.stratify.cv": "TRUE"} | _FOLDS,
    },
    "in folds": {
        "row_arguments": _WEIGHTS,
        "arguments": _QUANTILE | _FOLDS,
    },
}


def assert_confirmed_only_without_fault(evaluator, case, verdicts):
    result = evaluator.evaluate_case(case)
    assert result.verdict in verdicts, result.reason
    with scale_shrinkage(1.001):
        assert evaluator.evaluate_case(case).verdict is Verdict.DIFFERS
    return result


@pytest.mark.parametrize("fields", _DEFECTIVE_CASES.values(), ids=_DEFECTIVE_CASES)
def test_reference_confirms_only_a_correct_fit(build_case, evaluator, fields):
    function = "gbm.fit" if "form" in fields else "gbm"
    case = build_case("gbm", function, **fields | {"arguments": fields["arguments"] | _SMALL_MODEL})
    assert_confirmed_only_without_fault(evaluator, case, (Verdict.R_IS_OFF, Verdict.R_DECLINES))


@pytest.mark.parametrize(("scale", "shift"), [(1e-5, 0), (1, 1e5)])
@pytest.mark.parametrize(
    ("signs", "verdict"), [("c(0, 0)", Verdict.MATCH), ("c(1, -1)", Verdict.R_IS_OFF)]
)
def test_verdict_does_not_depend_on_response_units(
    build_case, evaluator, scale, shift, signs, verdict
):
    y = shift + scale * np.random.default_rng(1).normal(size=46)
    arguments = {"distribution": '"gaussian"', "var.monotone": signs, "interaction.depth": "6"}
    case = build_case("gbm", "gbm", columns={"y": y}, arguments=arguments | _SMALL_MODEL)
    assert_confirmed_only_without_fault(evaluator, case, [verdict])


def test_corrected_default_is_compared_too(build_case, evaluator, monkeypatch):
    arguments = {"distribution": '"huberized"'} | _SMALL_MODEL
    case = build_case("gbm", "gbm", columns={"y": [0.0, 1.0] * 23}, arguments=arguments)
    monkeypatch.setattr("pysml.boosting.initial_value._minimize_huberized_loss", lambda *_: 0.1)
    assert evaluator.evaluate_case(case).verdict is Verdict.DIFFERS


def test_reference_confirms_a_cox_fit_that_crashes_r(build_case, evaluator):
    columns = {"a": [*[0.0] * 43, 1.0, 1.0, 1.0][::-1], "y": np.arange(1.0, 47), "event": 1}
    arguments = _SMALL_MODEL | {"distribution": '"coxph"', "n.trees": "12"}
    fields = {"response": "Surv(y, event)", "terms": ("a",), "arguments": arguments}
    case = build_case("gbm", "gbm", columns=columns, **fields)
    result = assert_confirmed_only_without_fault(evaluator, case, [Verdict.R_DECLINES])
    assert "crash R" in result.reason
    assert np.ptp(result.independent.quantities["fitted"]) > 0
