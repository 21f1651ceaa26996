"""The description of one finding for a user."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...core.package_spec import get_spec
from ...core.verdict import Verdict
from ...tracing.script_fits import ReplayedFits
from .array_pairs import ArrayPair, pair_arrays
from .findings import EffectFinding, Finding
from .mismatch_diagnosis import diagnose_mismatch
from .reruns import has_reference
from .snapshots import PrintedOutput, Step

_MAX_LISTED_PARTS = 5
_MAX_LISTED_LOCATIONS = 30
_MAX_VALUE_WIDTH = 110


def describe_finding(
    finding: Finding, r_steps: Sequence[Step], python_steps: Sequence[Step], replayed: ReplayedFits
) -> list[str]:
    """Return a heading, both values, and the evidence for the verdict."""
    r, python, evidence = finding.r.item, finding.python, finding.evidence
    assert evidence
    if python is None:
        value = r.text if isinstance(r, PrintedOutput) else r
        return [f"{finding.name} is missing from the port.", f"R: {shorten_text(value)}"]
    pairs = {pair.path: pair for pair in pair_arrays(r, python.item)}
    is_difference = finding.verdict is Verdict.DIFFERS
    failures = [
        row
        for row in evidence.comparisons
        if not (row.is_within_limit if is_difference else row.passed)
    ]
    row, pair = failures[0], pairs.get(failures[0].quantity)
    name = finding.name + (pair.path if pair and not pair.is_text else "")
    problem = f": {row.problem}" if row.problem else ""
    heading = f"{name} differs{problem}." if is_difference else f"{name}: {finding.verdict}."
    if pair and pair.is_text:
        values: list[Any] = [getattr(item, "text", item) for item in (r, python.item)]
    else:
        values = [pair.expected, pair.actual or "nothing"] if pair else [r, python.item]
    lines = [heading, f"R: {shorten_text(values[0])}", f"Python: {shorten_text(values[1])}"]
    if pair and row.index is not None:
        lines.append(_describe_element(pair, row.index))
    if len(failures) > 1:
        paths = ", ".join(other.quantity for other in failures[1 : _MAX_LISTED_PARTS + 1])
        lines.append(f"{len(failures) - 1} other parts do not match: {paths}")
    if is_difference:
        lines.append(diagnose_mismatch(finding, pair, r_steps, python_steps))
    else:
        lines.append(_describe_evidence(finding, r_steps, replayed))
    return list(filter(None, lines))


def describe_effect(effect: EffectFinding) -> str:
    """Return the verdict on a file or a figure that is no match, with its evidence."""
    if effect.problem:
        return f"{effect.name} differs: {effect.problem}."
    return f"{effect.name}: {effect.verdict}. {effect.sensitivity}"


def _describe_evidence(finding: Finding, r_steps: Sequence[Step], replayed: ReplayedFits) -> str:
    assert finding.evidence
    rows, sentences = finding.evidence.comparisons, []
    if not all(row.is_within_limit for row in rows) or finding.verdict is Verdict.R_IS_OFF:
        rows = finding.evidence.reference_comparisons
        sources = {r_steps[k].line for k in finding.provenance.statement_indices}
        references = dict.fromkeys(
            f"the independent reference of the fit at line {fit.line}"
            if index in replayed.reference_calls
            else _describe_corrected_functions(fit.adapter.package)
            for index, fit in enumerate(replayed.fits)
            if fit.line in sources and has_reference(replayed, index)
        )
        sentences.append(f"R gives the port's value with {' and '.join(references)}.")
    sentences += [
        f"The relative difference is {row.difference:.1e}, and a perturbation that should not "
        f"matter moves R's value by {row.sensitivity:.1e}."
        for row in rows
        if not row.passed
    ][:1]
    return " ".join(sentences)


def _describe_corrected_functions(package: str) -> str:
    names = get_spec(package).porting.corrected_functions
    return f"an accurate form of {', '.join(f'{package}::{name}' for name in names)}"


def _describe_element(pair: ArrayPair, index: int) -> str:
    """Show the number that differs most, unless the abbreviated values show it already."""
    assert pair.actual
    expected, actual = pair.expected.numbers[index], pair.actual.numbers[index]
    if pair.is_text or (index < 6 and f"{expected:.7g}" != f"{actual:.7g}"):
        return ""
    return f"Number {index + 1} is {expected:.15g} in R and {actual:.15g} in the port."


def format_locations(findings: Iterable[Finding]) -> str:
    """List the names and lines of `findings`."""
    locations = list(dict.fromkeys(f"{f.name} (line {f.r.step.line})" for f in findings))
    omitted_count = len(locations) - _MAX_LISTED_LOCATIONS
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(locations[:_MAX_LISTED_LOCATIONS]) + suffix


def shorten_text(value: Any) -> str:
    """Return `value` as one short line."""
    text = " ".join(str(value).split())
    return text if len(text) <= _MAX_VALUE_WIDTH else f"{text[: _MAX_VALUE_WIDTH - 3]}..."
