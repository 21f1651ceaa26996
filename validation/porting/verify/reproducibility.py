"""Exemption of the values that a second, identical run in R does not reproduce."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.comparison import are_passing
from ...core.verdict import Verdict
from .array_pairs import ArrayPair, Item, pair_arrays
from .exemptions import RUN_DEPENDENT
from .findings import Finding
from .snapshots import PrintedOutput, Step
from .value_comparison import compare_pairs


def get_item(steps: Sequence[Step], finding: Finding) -> Item | None:
    """Return the value of `finding` in another run."""
    index = finding.r.step_index
    return steps[index].get_item(finding.r.key) if index < len(steps) else None


def exempt_run_dependent_values(
    findings: Sequence[Finding], control_steps: Sequence[Step]
) -> list[Finding]:
    """Exempt each difference that lies only in parts that `control_steps` do not reproduce."""
    return [
        replace(finding, evidence=None, exemption=RUN_DEPENDENT)
        if finding.verdict is Verdict.DIFFERS and _is_run_dependent(finding, control_steps)
        else finding
        for finding in findings
    ]


def _is_run_dependent(finding: Finding, control_steps: Sequence[Step]) -> bool:
    expected, control = finding.r.item, get_item(control_steps, finding)
    if control is None:
        return False
    if finding.python is None:
        is_incidental = isinstance(expected, PrintedOutput) and expected.is_incidental
        return is_incidental and not _is_match(pair_arrays(expected, control), finding)
    pairs = pair_arrays(expected, finding.python.item)
    if pairs and pairs[0].is_text:
        assert isinstance(expected, PrintedOutput)
        return _is_text_run_dependent(pairs[0], expected, control, finding)
    moving_paths = {p.path for p in pair_arrays(expected, control) if not _is_match([p], finding)}
    fixed_pairs = [p for p in pairs if p.path not in moving_paths or p.actual is None]
    return bool(moving_paths) and _is_match(fixed_pairs, finding)


def _is_text_run_dependent(
    pair: ArrayPair, expected: PrintedOutput, control: Item, finding: Finding
) -> bool:
    """A message with a timing must still have its words and its other numbers."""
    assert isinstance(control, PrintedOutput)
    (control_pair,) = pair_arrays(expected, PrintedOutput(control.text))
    first, second, actual = control_pair.expected, control_pair.actual, pair.actual
    assert second
    assert actual
    if _is_match([control_pair], finding):
        return False
    if first.labels != second.labels or first.dim != second.dim:
        return True
    if not first.dim == pair.expected.dim == actual.dim:
        return False
    numbers = np.where(first.numbers == second.numbers, actual.numbers, pair.expected.numbers)
    return _is_match([replace(pair, actual=replace(actual, numbers=numbers))], finding)


def _is_match(pairs: Sequence[ArrayPair], finding: Finding) -> bool:
    return are_passing(compare_pairs(pairs, finding.provenance))
