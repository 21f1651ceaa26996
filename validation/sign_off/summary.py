"""The summary of a sign-off that the terminal shows."""

from collections.abc import Iterator

from ..core.comparison import Comparison
from ..core.verdict import Verdict
from ..report.evidence_table import list_deciding_comparisons
from .outcome import SignOff
from .section import build_dropped_row_table, build_file_table, build_metric_table, list_notes

_MAX_LISTED_FAILURES = 8
_MAX_LISTED_REASONS = 8


def format_summary(sign_off: SignOff, reason: str) -> str:
    """Return the verdict with its `reason` and evidence, the data, the metrics and the code."""
    result = sign_off.result
    paragraphs = [
        [f"{result.verdict}: {sign_off.title}", *_describe_verdict(sign_off, reason)],
        [*_describe_files(sign_off)],
        [*_describe_metrics(sign_off)],
        [f"{side} warns: {text}" for side, texts in sign_off.warnings.items() for text in texts],
        list_notes(sign_off),
        [result.case.format_python_code()] if result.context else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _describe_verdict(sign_off: SignOff, reason: str) -> Iterator[str]:
    result, r_error = sign_off.result, sign_off.r_result.error_message
    if result.verdict is Verdict.REFUSED:
        if r_error:
            yield f"R raises an error: {r_error}"
            yield f"pysml refuses it too: {reason}"
        else:
            action = "loads this model" if sign_off.model_file else "fits this call"
            yield f"R {action}, but pysml refuses it: {reason}"
        yield "Nothing was compared."
        return
    yield from filter(None, [reason])
    if r_error and r_error not in reason:
        yield f"R raises an error: {r_error}"
    if result.verdict is Verdict.ERROR:
        yield "Nothing was compared."
        return
    rows = list_deciding_comparisons(result)
    label = "R" if rows is result.comparisons else "an independent reference"
    if not rows:
        yield "pysml returns a result, but no reference confirms it."
    else:
        value_count = sum(row.size for row in rows)
        yield f"Compared {value_count:,} values of {len(rows)} quantities with {label}."
    failed = [row for row in (*result.evidence.checks, *rows) if not row.is_within_limit]
    if result.verdict.is_verified:
        closest = max(rows, key=lambda row: (row.difference or 0) / (row.limit or 1))
        is_equal = not closest.difference
        yield "All are equal." if is_equal else f"Closest to its limit: {_format_row(closest)}"
    yield from (f"  {_format_row(row)}" for row in failed[:_MAX_LISTED_FAILURES])
    if len(failed) > _MAX_LISTED_FAILURES:
        yield f"  and {len(failed) - _MAX_LISTED_FAILURES} more"


def _format_row(row: Comparison) -> str:
    if row.difference is None:
        return f"{row.quantity}: {row.problem}."
    return f"{row.quantity} differs by {row.difference:.1e} (limit {row.limit:.1e})."


def _describe_files(sign_off: SignOff) -> Iterator[str]:
    dropped_rows = build_dropped_row_table(sign_off).rows
    for _, source, row_count, used_count, _, sha256 in build_file_table(sign_off).rows:
        usage = f"{used_count:,} of {row_count:,} rows used, " if used_count != "" else ""
        yield f"{source}: {usage}{sha256 if ' ' in sha256 else f'SHA-256 {sha256}'}"
        lines = [f"  {count:,} dropped: {why}" for f, why, count, _ in dropped_rows if f == source]
        yield from lines[:_MAX_LISTED_REASONS]
        if len(lines) > _MAX_LISTED_REASONS:
            yield f"  and {len(lines) - _MAX_LISTED_REASONS} more reasons"


def _describe_metrics(sign_off: SignOff) -> Iterator[str]:
    table = build_metric_table(sign_off)
    for part, _, name, *values in table.rows:
        pairs = zip(table.header[3:], values, strict=True)
        texts = [f"{side} {value:.6g}" for side, value in pairs if value is not None]
        yield f"{name}, {part} rows: {', '.join(texts)}"
