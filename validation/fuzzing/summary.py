"""The summary of a run of random cases: verdict counts by method, and the failures."""

from collections import Counter
from dataclasses import dataclass

from ..core.verdict import Verdict
from ..report.document import Document

_MAX_LISTED_FAILURES = 20
_COLUMN_WIDTHS = [7, *(len(verdict) + 2 for verdict in Verdict), 9]


@dataclass(frozen=True)
class CaseRecord:
    """The retained result of a case, with the field names of the results file.

    `call` and `file` are set for failures, after any shrinking.
    """

    number: int
    group: str
    verdict: Verdict
    reason: str
    call: str = ""
    file: str = ""


def summarize_records(records: list[CaseRecord], seed: int, versions: dict[str, str]) -> Document:
    """Return the content of the results file."""
    groups = sorted({record.group for record in records})
    defect_counts = Counter(
        (record.group, record.reason.split(":")[0].split(", by ")[0])
        for record in records
        if record.verdict in (Verdict.R_IS_OFF, Verdict.R_DECLINES)
    )
    return {
        "format_version": 1,
        "seed": seed,
        "versions": versions,
        "passed": not any(record.verdict.is_failure for record in records),
        "methods": {g: _count_verdicts([r for r in records if r.group == g]) for g in groups},
        "all": _count_verdicts(records),
        "faults_of_r": [
            {"method": group, "fault": defect, "cases": count}
            for (group, defect), count in defect_counts.most_common()
        ],
        "failures": [vars(record) for record in records if record.verdict.is_failure],
    }


def _count_verdicts(records: list[CaseRecord]) -> Document:
    counts = Counter(record.verdict for record in records)
    compared_count = len(records) - counts[Verdict.REFUSED]
    passed_count = sum(counts[verdict] for verdict in Verdict if verdict.is_verified)
    return {
        "cases": len(records),
        **{str(verdict): counts[verdict] for verdict in Verdict},
        "share": passed_count / compared_count if compared_count else None,
    }


def format_summary(summary: Document) -> str:
    """Return the first failures and the table of verdict counts."""
    failures = summary["failures"]
    lines = [f"{f['verdict']}: {f['file']}. {f['reason']}" for f in failures[:_MAX_LISTED_FAILURES]]
    if len(failures) > _MAX_LISTED_FAILURES:
        lines.append(f"... and {len(failures) - _MAX_LISTED_FAILURES} more.")
    lines.append(_format_row("", [*summary["all"]]))
    for name, row in (*summary["methods"].items(), ("all", summary["all"])):
        *counts, fraction = row.values()
        lines.append(_format_row(name, [*counts, "" if fraction is None else f"{fraction:.2%}"]))
    return "\n".join(
        [*lines, "The share is that of the passing verdicts among the cases not refused."]
    )


def _format_row(name: str, cells: list[object]) -> str:
    return f"{name:<15}" + "".join(
        f"{cell:>{width}}" for cell, width in zip(cells, _COLUMN_WIDTHS, strict=True)
    )
