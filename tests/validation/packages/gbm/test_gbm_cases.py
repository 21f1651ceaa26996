from pathlib import Path

from pysml.boosting.losses import DISTRIBUTION_NAMES
from pysml_validation.core.suite import list_package_cases
from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing.serialization import load_case


def test_gbm_cases_cover_every_distribution():
    cases = [case for case in list_package_cases("gbm") if case.adapter.model_type == "gbm"]
    fits = [case for case in cases if "/r-fails" not in case.name]
    assert len(fits) >= 60
    assert all(any(f'"{name}"' in case.call for case in fits) for name in DISTRIBUTION_NAMES)


def test_equal_gains_select_the_first_threshold_after_a_rescan(evaluator):
    """In one fold, a leaf with a constant gradient has two thresholds with a gain of 5.8e-33."""
    result = evaluator.evaluate_case(load_case(Path(__file__).with_name("tied_rescan.json")))
    assert result.verdict is Verdict.MATCH, result.reason
