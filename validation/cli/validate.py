"""`pysml validate` and `pysml record`."""

import sys
import threading
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from joblib import effective_n_jobs

from pysml._core.parallel import run_tasks
from pysml._core.progress import collect_with_progress

from ..bridge import RCrash, RSession
from ..core.case import Case
from ..core.evaluation import evaluate_case
from ..core.exit_codes import BAD_INPUT, FAILED, PASSED, check_writable
from ..core.lecture import FIGURE_SUFFIX
from ..core.package_spec import list_specs
from ..core.recordings import get_recording_path, record_case
from ..core.reference_provider import ReferenceProvider
from ..core.suite import list_figure_cases, list_lectures, select_cases
from ..core.verdict import Verdict
from ..report.document import Document, build_case_entry, build_document
from ..report.lectures import build_lecture_entry
from ..report.write import write_report

_SHARDS_PER_WORKER = 2
# Threads share pysml's random number generator, so they evaluate their shards one at a time.
_EVALUATION_LOCK = threading.Lock()


class _ShardResult(NamedTuple):
    cases: list[Document]
    lectures: list[Document]
    fallback_reasons: set[str]


def run_validate(
    pattern: str, output_directory: Path, live: bool | None, jobs: int | None = None
) -> int:
    """Evaluate the cases and write the report. Without `jobs`, joblib's configuration applies."""
    cases = _select_or_report(pattern)
    if not cases:
        return FAILED
    if not check_writable(output_directory):
        return BAD_INPUT
    worker_count = effective_n_jobs(jobs)
    shard_count = min(len(cases), 1 if worker_count == 1 else _SHARDS_PER_WORKER * worker_count)
    evaluate_shard = partial(_evaluate_shard, pattern, live, shard_count)
    shards = run_tasks("Comparing", evaluate_shard, range(shard_count), jobs, prefer="processes")
    entries = [shards[k % shard_count].cases[k // shard_count] for k in range(len(cases))]
    fallback_reasons = sorted({reason for shard in shards for reason in shard.fallback_reasons})
    lectures = sorted((x for shard in shards for x in shard.lectures), key=itemgetter("script"))
    document = build_document(entries, fallback_reasons) | {"lectures": lectures}
    page = write_report(document, output_directory)
    print(_format_summary(document), f"Report: {page}", sep="\n")
    return PASSED if document["passed"] else FAILED


def _evaluate_shard(
    pattern: str, live: bool | None, shard_count: int, shard_index: int
) -> _ShardResult:
    cases = select_cases(pattern)[shard_index::shard_count]
    lecture_by_case = {lecture.case_name: lecture for lecture in list_lectures()}
    lectures: list[Document] = []

    def build_entry(case: Case) -> Document:
        result = evaluate_case(case, provider)
        if lecture := lecture_by_case.get(case.name):
            lectures.append(build_lecture_entry(lecture, result, provider))
        return build_case_entry(result)

    with _EVALUATION_LOCK, RSession() as session:
        provider = ReferenceProvider(session, live)
        entries = collect_with_progress("Comparing", map(build_entry, cases), len(cases))
    return _ShardResult(entries, lectures, provider.fallback_reasons)


def run_record(pattern: str) -> int:
    """Record the cases. A complete run also deletes the recordings that have no case."""
    cases = _select_or_report(pattern.removesuffix(FIGURE_SUFFIX))
    cases += list_figure_cases(cases)
    with RSession() as session:
        provider = ReferenceProvider(session, live=True)
        attempts = (_try_recording(session, provider, case) for case in cases)
        errors = collect_with_progress("Recording", attempts, len(cases))
    for error in dict.fromkeys(filter(None, errors)):
        print(f"Not recorded: {error}", file=sys.stderr)
    if not pattern and not any(errors):
        paths = {p for spec in list_specs() for p in spec.recordings_directory.glob("*.json.gz")}
        for orphan in paths - set(map(get_recording_path, cases)):
            orphan.unlink()
    print(f"Recorded {errors.count(None)} of {len(cases)} cases.")
    return PASSED if cases and not any(errors) else FAILED


def _try_recording(session: RSession, provider: ReferenceProvider, case: Case) -> str | None:
    """Return why `case` could not be recorded, or None."""
    reason = provider.diagnose_unavailability(case)
    if reason is None:
        try:
            record_case(session, case)
        except (RCrash, OSError) as error:
            return f"{case.name}: {error}"
    return reason


def _select_or_report(pattern: str) -> list[Case]:
    cases = select_cases(pattern)
    if not cases:
        print(f"No case matches {pattern!r}, so nothing was compared.", file=sys.stderr)
    return cases


def _format_summary(document: Document) -> str:
    lines = [
        f"{case['verdict']}: {case['name']}. {case['reason']}"
        for case in document["cases"]
        if Verdict(case["verdict"]).is_failure
    ]
    width = max(len(method["title"]) for method in document["methods"])
    for method in document["methods"]:
        lines.append(f"{method['title']:<{width}}  {_format_counts(method['verdicts'])}")
    case_count = len(document["cases"])
    noun = "case" if case_count == 1 else "cases"
    lines.append(f"{case_count} {noun}: {_format_counts(document['verdicts'])}.")
    if count := document["sources"].get("live"):
        lines.append(f"R ran live for {count}.")
    if count := document["sources"].get("recorded"):
        reasons = " ".join(document["why_recorded"])
        lines.append(f"Compared {count} with recorded R results. {reasons}")
    return "\n".join(lines)


def _format_counts(verdict_counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in verdict_counts.items() if count)
