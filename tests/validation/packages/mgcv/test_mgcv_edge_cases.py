"""Degenerate GAMs that random cases have found."""

from pathlib import Path

import pytest

from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing.serialization import load_case


def test_more_coefficients_than_rows_raise_no_unexpected_error(evaluator):
    """Its estimate of the scale can then be negative."""
    result = evaluator.evaluate_case(load_case(Path(__file__).with_name("negative_scale.json")))
    assert result.verdict is not Verdict.ERROR, result.reason


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("saturated_cloglog", Verdict.MATCH),
        ("huge_sp", Verdict.R_IS_OFF),
        ("symmetric_knots", None),
        ("equal_columns", None),
        ("invalid_start", None),
    ],
)
def test_fit_is_verified_but_wrong_predictions_are_not(evaluator, name, verdict):
    """Without `verdict`, R's result depends on the platform's rounding."""
    case = load_case(Path(__file__).with_name(f"{name}.json"))
    result = evaluator.evaluate_case(case)
    assert result.verdict.is_verified, result.reason
    assert verdict in (None, result.verdict)
    mutated = evaluator.evaluate_case(case, lambda q: q | {"predictions": 1.01 * q["predictions"]})
    assert mutated.verdict is Verdict.DIFFERS
