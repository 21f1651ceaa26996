"""The index report of a course, and its requirements file."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...report.write import render_template
from .discovery import Course, to_relative_path
from .results import COUNT_NAMES, VERDICT_MEANINGS, FileResult, FileVerdict

Index = dict[str, Any]
_DISTRIBUTION = "pysml-r"


def build_index(course: Course, results: Mapping[Path, FileResult]) -> Index:
    """Return the content of the JSON report. Its paths of ports start in the output directory."""
    counts = {name: sum(item.counts[name] for item in results.values()) for name in COUNT_NAMES}
    verdicts = Counter(item.verdict for item in results.values())
    return {
        "course": course.directory.name,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "passed": not any(verdict.is_failure for verdict in verdicts),
        "verdicts": {verdict: verdicts[verdict] for verdict in FileVerdict if verdicts[verdict]},
        "counts": counts,
        "native_share": compute_native_share(counts),
        "r_packages": sorted({n for r in results.values() for n in r.r_packages}, key=str.lower),
        "extras": sorted({name for item in results.values() for name in item.extras}),
        "files": [_build_entry(course, path, results) for path in sorted(results)],
        "skipped": {course.format_path(path): text for path, text in course.skipped.items()},
    }


def compute_native_share(counts: Mapping[str, int]) -> float | None:
    return counts["native"] / counts["statements"] if counts["statements"] else None


def format_share(share: float | None) -> str:
    """Round down, so that 100% means every statement."""
    return "" if share is None else f"{int(100 * share + 1e-9)}%"


def format_headline(index: Index) -> str:
    failure_count = sum(count for verdict, count in index["verdicts"].items() if verdict.is_failure)
    file_count = len(index["files"])
    text = f"{file_count - failure_count} of {file_count} files pass."
    if index["native_share"] is None:
        return text
    share, statement_count = format_share(index["native_share"]), index["counts"]["statements"]
    return f"{text} {share} of {statement_count:,} statements are native."


def render_json(index: Index) -> bytes:
    return f"{json.dumps(index, indent=1)}\n".encode()


def render_page(index: Index) -> bytes:
    page = render_template(
        "course.html",
        index,
        headline=format_headline(index),
        meanings=VERDICT_MEANINGS,
        format_share=format_share,
        quote_path=lambda path: quote(path, errors="surrogateescape"),
    )
    return page.encode(errors="replace")  # A file's name need not be valid UTF-8.


def render_requirements(index: Index) -> bytes:
    extras = f"[{','.join(index['extras'])}]" if index["extras"] else ""
    lines = [f"{_DISTRIBUTION}{extras}>={version(_DISTRIBUTION)}"]
    if any((entry["port"] or "").endswith(".ipynb") for entry in index["files"]):
        lines.append("ipykernel")
    if "r" in index["extras"]:
        lines += ["", "# Some ports also need R."]
    if index["r_packages"]:
        lines.append(f"# In R, run: install.packages(c({json.dumps(index['r_packages'])[1:-1]}))")
    return "".join(f"{line}\n" for line in lines).encode()


def _build_entry(course: Course, path: Path, results: Mapping[Path, FileResult]) -> dict[str, Any]:
    result, directory = results[path], course.working_directories.get(path, path.parent)
    importers = [other for other, item in results.items() if path in item.imported_helpers]
    return {
        "path": course.format_path(path),
        "port": result.port_path and to_relative_path(result.port_path, course.root),
        "working_directory": to_relative_path(directory, course.root),
        "verdict": result.verdict,
        "counts": result.counts,
        "native_share": compute_native_share(result.counts),
        "needs_r": "r" in result.extras,
        "r_packages": result.r_packages,
        "statements": list(map(asdict, result.statements)),
        "imports": list(map(course.format_path, result.imported_helpers)),
        "imported_by": list(map(course.format_path, sorted(importers))),
        "inlined": [asdict(i) | {"helper": course.format_path(i.helper)} for i in result.inlined],
        "warnings": result.warnings,
        "message": result.message,
        "seconds": result.seconds,
    }
