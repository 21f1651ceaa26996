from dataclasses import replace

import pytest

from pysml_validation.core.comparison import Comparison
from pysml_validation.core.tolerances import ROUNDING
from pysml_validation.core.verdict import VERDICT_DEFINITIONS, Evidence, Verdict, select_verdict

A, B = Comparison("a", ROUNDING, 0.0), Comparison("b", ROUNDING, 0.0)
WRONG_B = replace(B, difference=1e-3)
SENSITIVE_B = replace(WRONG_B, sensitivity=2e-4)


@pytest.mark.parametrize(
    ("evidence", "verdict"),
    [
        (Evidence(), Verdict.DIFFERS),
        (Evidence([A, B]), Verdict.MATCH),
        (Evidence([A, WRONG_B]), Verdict.DIFFERS),
        (Evidence([A, B], checks=[WRONG_B]), Verdict.DIFFERS),
        (Evidence(checks=[A]), Verdict.DIFFERS),
        (Evidence([A, WRONG_B], checks=[A, B]), Verdict.DIFFERS),
        (Evidence([A, WRONG_B], [A, B]), Verdict.R_IS_OFF),
        (Evidence([A, WRONG_B], [B]), Verdict.DIFFERS),
        (Evidence([A, WRONG_B], [A, WRONG_B]), Verdict.DIFFERS),
        (Evidence([A, WRONG_B], [A, B], [WRONG_B]), Verdict.DIFFERS),
        (Evidence([], [A, B]), Verdict.R_DECLINES),
        (Evidence([], [A, WRONG_B]), Verdict.DIFFERS),
        (Evidence([A, SENSITIVE_B]), Verdict.ILL_CONDITIONED),
        (Evidence([A, WRONG_B], [A, SENSITIVE_B]), Verdict.ILL_CONDITIONED),
        (Evidence([A, WRONG_B], [SENSITIVE_B]), Verdict.DIFFERS),
        (Evidence([A, replace(WRONG_B, sensitivity=9e-5)]), Verdict.DIFFERS),
        (Evidence([replace(A, difference=1e-3), SENSITIVE_B]), Verdict.DIFFERS),
        (Evidence([replace(SENSITIVE_B, difference=None)]), Verdict.DIFFERS),
        (Evidence(is_expected_rejection=True), Verdict.REFUSED),
    ],
)
def test_verdict_is_differs_unless_the_evidence_establishes_another(evidence, verdict):
    assert select_verdict(evidence) is verdict


def test_every_verdict_has_a_definition():
    assert list(VERDICT_DEFINITIONS) == list(Verdict)
