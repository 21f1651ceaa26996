"""Results as the plain data that results.json holds and the page shows."""

import math
import platform
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

import numpy as np

from ..core.comparison import Comparison, Quantities, get_unit
from ..core.package_spec import list_tolerances
from ..core.quantity_descriptions import describe_quantity
from ..core.report_blocks import Block, Code, Picture, Slider, SurfacePlot, Table
from ..core.verdict import CaseResult, Verdict
from ..core.versions import describe_version_mismatch
from .case_blocks import build_case_blocks
from .evidence_table import build_evidence_table, list_deciding_comparisons

FORMAT_VERSION = 1
Document = dict[str, Any]
_REPORTED_DISTRIBUTIONS = ("pysml-r", "numpy", "numba", "scikit-learn")


@dataclass(frozen=True)
class UncomparedFit:
    """A fit in a user's script that was not compared: its R call, the cause, and its line."""

    call: str
    reason: str
    line: int | None = None


def build_case_entry(result: CaseResult) -> Document:
    """Return the entry of one case."""
    case, reference, python = result.case, result.reference, result.python
    r = reference and reference.result
    blocks, evidence_table = build_case_blocks(result), build_evidence_table(result)
    independent, evidence = result.independent, result.evidence
    expected = r.quantities if r else {}
    reference_quantities = independent.quantities if independent else None
    checks = [_build_comparison_entry(result, row) for row in evidence.checks]
    checks += (
        _build_comparison_entry(result, row, "reference", reference_quantities)
        for row in evidence.reference_comparisons
    )
    return {
        "name": case.name,
        "method": case.adapter.title,
        "data": case.data.name,
        "verdict": result.verdict.value,
        "reason": _format_reason(result),
        "source": reference and ("live" if reference.is_live else "recorded"),
        "versions": reference.versions if reference else {},
        "call": case.call,
        "r_code": case.format_r_code(),
        "python_code": case.format_python_code(),
        "workaround": case.workaround and case.workaround.code,
        "workaround_code": case.format_workaround_code() if independent else None,
        "r_seconds": r and r.seconds,
        "python_seconds": python and python.seconds,
        "r_stopped": r and r.error_message,
        "python_stopped": python and python.error_message,
        "r_has_result": bool(expected),
        "r_warnings": list(r.warnings) if r else [],
        "python_warnings": list(python.warnings) if python else [],
        "quantities": [
            _build_comparison_entry(result, row, "R", expected) for row in result.comparisons
        ],
        "checks": checks,
        "evidence": evidence_table and _encode_block(evidence_table),
        "values": _collect_values(result),
        "tables": [_encode_block(block) for block in blocks if isinstance(block, Table)],
        "listings": [asdict(block) for block in blocks if isinstance(block, Code)],
        "pictures": [asdict(block) for block in blocks if isinstance(block, Picture)],
        "sliders": [asdict(block) for block in blocks if isinstance(block, Slider)],
        "rotatables": [asdict(block) for block in blocks if isinstance(block, SurfacePlot)],
    }


def build_document(
    cases: list[Document],
    fallback_reasons: list[str],
    *,
    is_complete: bool = True,
    sign_off: Sequence[Block] = (),
    uncompared_fits: Sequence[UncomparedFit] = (),
) -> Document:
    """Return the whole document.

    Parameters
    ----------
    cases : list of dict
        The results of `build_case_entry`.
    fallback_reasons : list of str
        Why recordings were used.
    is_complete : bool, default=True
        False if a user's fit was refused or not compared. An incomplete run does not pass.
    sign_off : sequence of Block, default=()
        The section on a user's model, which the page shows in this order before the cases.
    uncompared_fits : sequence of UncomparedFit, default=()
        The fits to list at the top of the page. Any of them makes the run incomplete.
    """
    is_complete = is_complete and not uncompared_fits
    has_failure = any(Verdict(case["verdict"]).is_failure for case in cases)
    titles = dict.fromkeys(case["method"] for case in cases)
    python_versions = {name: metadata.version(name) for name in _REPORTED_DISTRIBUTIONS}
    versions = {"python": {"Python": platform.python_version()} | python_versions}
    for case in cases:
        if case["source"]:
            versions.setdefault(case["source"], {}).update(case["versions"])
    return {
        "format_version": FORMAT_VERSION,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "passed": bool(cases) and is_complete and not has_failure,
        "complete": is_complete,
        "uncompared_fits": [asdict(fit) for fit in uncompared_fits],
        "sign_off": [{"type": type(block).__name__} | _encode_block(block) for block in sign_off],
        "verdicts": _count_verdicts(cases),
        "refused_with_r_result": sum(
            case["verdict"] == Verdict.REFUSED and case["r_has_result"] for case in cases
        ),
        "sources": dict(Counter(case["source"] for case in cases if case["source"])),
        "why_recorded": fallback_reasons,
        "versions": versions,
        "methods": [
            _summarize_method(title, [case for case in cases if case["method"] == title])
            for title in titles
        ],
        "tolerances": [tolerance._asdict() for tolerance in list_tolerances()],
        "cases": cases,
    }


def _format_reason(result: CaseResult) -> str:
    if result.reference is None or result.verdict in (Verdict.MATCH, Verdict.REFUSED):
        return result.reason
    return f"{result.reason} {describe_version_mismatch(result.reference.versions)}".strip()


def _collect_values(result: CaseResult) -> Document:
    if result.context is None:
        return {}
    sides = {"r": result.context.r, "pysml": result.context.python}
    if result.independent:
        sides["reference"] = result.independent.quantities
    rows = (*result.comparisons, *result.evidence.reference_comparisons)
    return {
        name: {
            label: _to_json_value(np.asarray(side.get(name)).tolist())
            for label, side in sides.items()
        }
        for name in dict.fromkeys(row.quantity for row in rows)
        if name not in result.case.adapter.unreported_quantities
    }


def _count_verdicts(cases: list[Document]) -> dict[str, int]:
    return {verdict.value: sum(case["verdict"] == verdict for case in cases) for verdict in Verdict}


def _summarize_method(title: str, cases: list[Document]) -> Document:
    rows = [
        {"case": case["name"]} | row
        for case in cases
        for row in case["checks"] + case["quantities"]
        if row["decisive"]
    ]
    ratios = [
        case["r_seconds"] / case["python_seconds"]
        for case in cases
        if case["source"] == "live" and case["verdict"] == Verdict.MATCH
        if case["r_seconds"] and case["python_seconds"]
    ]
    return {
        "title": title,
        "cases": len(cases),
        "verdicts": _count_verdicts(cases),
        "worst": max(rows, key=_rank_severity, default=None),
        "median_speed_ratio": statistics.median(ratios) if ratios else None,
    }


def _rank_severity(row: Document) -> tuple[bool, float, float]:
    return not row["passed"], row["difference"] or 0.0, row["tolerance"]


def _build_comparison_entry(
    result: CaseResult,
    comparison: Comparison,
    side: str | None = None,
    expected: Quantities | None = None,
) -> Document:
    """`side` names the source of the `expected` values. A check has neither."""
    is_decisive = any(comparison is row for row in list_deciding_comparisons(result))
    return {
        "name": comparison.quantity,
        "description": describe_quantity(result.case, comparison.quantity),
        "against": side,
        "decisive": is_decisive or side is None,
        "values": comparison.size,
        "difference": _to_json_value(comparison.difference),
        "unit": _describe_unit(comparison, expected),
        "tolerance": comparison.tolerance.limit,
        "tolerance_name": comparison.tolerance.name,
        "sensitivity": _to_json_value(comparison.sensitivity),
        "limit": comparison.limit,
        "passed": comparison.is_within_limit,
        "problem": comparison.problem,
    }


def _describe_unit(comparison: Comparison, expected: Quantities | None) -> str:
    """Say what the largest difference was divided by. Equal values have no such divisor."""
    if comparison.unit is None:
        return "all equal" if comparison.difference == 0 else ""
    if comparison.unit == 1:
        return "absolute"
    if expected is None:
        return f"in units of {comparison.unit:.3g}"
    units = np.asarray(get_unit(expected, comparison.quantity), float)
    is_natural = (units == comparison.unit).any()
    source = "its natural unit" if is_natural else "the largest expected magnitude"
    return f"in units of {comparison.unit:.3g}, {source}"


def _encode_block(block: Block) -> Document:
    """JSON has no infinity, and a table must not show one as a missing value."""
    if isinstance(block, Table):
        names = {math.inf: "Inf", -math.inf: "-Inf"}
        rows = [[names.get(v, v) if isinstance(v, float) else v for v in row] for row in block.rows]
        block = replace(block, rows=rows)
    return _to_json_value(asdict(block))


def _to_json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _to_json_value(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_to_json_value(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
