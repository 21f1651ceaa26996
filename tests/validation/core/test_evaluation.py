from dataclasses import replace

import pytest

from pysml.r import stats
from pysml_validation.core import r_sources
from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import select_cases
from pysml_validation.core.verdict import Verdict

(CASE,) = select_cases("stats/ksmooth-normal")


def evaluate_changed_case(**changes):
    return evaluate_case(replace(CASE, **changes), read_recording, once=True)


def test_a_quantity_that_only_pysml_has_fails_the_case():
    result = evaluate_changed_case(transform_quantities=lambda values: values | {"extra": [1.0]})
    assert (result.verdict, result.reason) == (Verdict.DIFFERS, "Outside tolerance: extra.")


def test_a_result_in_place_of_the_expected_error_fails_the_case():
    assert evaluate_changed_case(expected_error="bandwidth").verdict is Verdict.DIFFERS


def test_reproducing_a_documented_defect_of_r_fails_the_case():
    (case,) = select_cases("gbm/cv-weights")
    defective = read_recording(case, case.build_variables()).result.quantities
    case = replace(case, transform_quantities=lambda values: dict(defective))
    assert evaluate_case(case, read_recording, once=True).verdict is Verdict.DIFFERS


def test_an_exception_in_a_check_is_an_error_of_its_case():
    adapter = replace(CASE.adapter, run_checks=lambda context: context.python["absent"])
    result = evaluate_changed_case(adapter=adapter)
    assert (result.verdict, "KeyError" in result.reason) == (Verdict.ERROR, True)


def test_an_endless_call_is_an_error_after_its_timeout(monkeypatch):
    def loop_forever(*arguments, **options):
        while True:
            pass

    monkeypatch.setattr(stats, "ksmooth", loop_forever)
    result = evaluate_changed_case(timeout_seconds=0.05)
    assert (result.verdict, "within 0.05 seconds" in result.reason) == (Verdict.ERROR, True)


@pytest.mark.parametrize(
    ("definition", "verdict"),
    [
        ("extract_ksmooth", Verdict.ERROR),
        ("run_case", Verdict.ERROR),
        ("encode_value", Verdict.ERROR),
        ("extract_loess", Verdict.MATCH),
    ],
)
def test_a_recording_is_stale_exactly_if_its_r_code_changes(monkeypatch, definition, verdict):
    definitions = r_sources._load_definitions()
    monkeypatch.setitem(definitions, definition, f"{definitions[definition]} + 1")
    assert evaluate_changed_case().verdict is verdict
