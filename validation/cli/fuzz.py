"""`pysml validate --random` and `--rerun`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from pysml import InputError
from pysml._core.parallel import run_tasks
from pysml._core.progress import collect_with_progress
from pysml.io.atomic_write import replace_file

from ..bridge import RSession, RUnavailable
from ..core.exit_codes import BAD_INPUT, FAILED, PASSED, check_writable
from ..core.package_spec import list_optional_packages
from ..core.verdict import CaseResult
from ..core.versions import format_missing_package, get_r_versions
from ..fuzzing.evaluator import CaseEvaluator
from ..fuzzing.schedule import generate_case, list_fuzzed_packages, select_case_indices
from ..fuzzing.serialization import load_case, save_case
from ..fuzzing.shrinking import shrink_case
from ..fuzzing.summary import CaseRecord, format_summary, summarize_records

# Shrinking takes dozens of fits, so only a method's first failures are shrunk. --rerun shrinks any.
_MAX_SHRUNK_PER_METHOD = 3


def run_random(
    case_count: int, seed: int, output_directory: Path, jobs: int = 1, pattern: str = ""
) -> int:
    """Evaluate `case_count` generated cases that match `pattern`, and save those that fail."""
    indices = select_case_indices(pattern, case_count)
    if not indices:
        print(f"No generator matches {pattern!r}, so nothing was compared.", file=sys.stderr)
        return FAILED
    if not check_writable(output_directory):
        return BAD_INPUT
    try:
        versions = _require_packages()
    except RUnavailable as error:
        print(f"Nothing was compared. {error}", file=sys.stderr)
        return FAILED
    missing_packages = [package for package in list_fuzzed_packages() if package not in versions]
    evaluate_shard = partial(_evaluate_shard, seed, missing_packages)
    shards = [indices[first::jobs] for first in range(min(jobs, case_count))]
    results = run_tasks("Comparing", evaluate_shard, shards, jobs, prefer="processes")
    records = sorted((record for shard in results for record in shard), key=lambda r: r.number)
    records = list(_save_failures(records, seed, output_directory))
    summary = summarize_records(records, seed, versions)
    path = output_directory / f"random-{seed}.json"
    replace_file(path, json.dumps(summary, indent=1, ensure_ascii=False).encode())
    remarks = [f"R lacks {package}, so its cases were omitted." for package in missing_packages]
    print(format_summary(summary), *remarks, f"Results: {path}", sep="\n")
    return PASSED if summary["passed"] else FAILED


def _require_packages() -> dict[str, str]:
    with RSession() as session:
        versions = get_r_versions(session, list_fuzzed_packages())
    for package in list_fuzzed_packages():
        if package not in (*versions, *list_optional_packages()):
            raise RUnavailable(format_missing_package(package))
    return versions


def _evaluate_shard(seed: int, missing_packages: list[str], indices: list[int]) -> list[CaseRecord]:
    def iterate_records(evaluator: CaseEvaluator) -> Iterator[CaseRecord]:
        for index in indices:
            if (case := generate_case(seed, index)).package not in missing_packages:
                result = evaluator.evaluate_case(case)
                yield CaseRecord(index, case.group, result.verdict, result.reason)

    with CaseEvaluator() as evaluator:
        return collect_with_progress("Comparing", iterate_records(evaluator), len(indices))


def _save_failures(
    records: list[CaseRecord], seed: int, output_directory: Path
) -> Iterator[CaseRecord]:
    failure_counts: Counter[str] = Counter()
    with CaseEvaluator() as evaluator:
        for record in records:
            if not record.verdict.is_failure:
                yield record
                continue
            case = generate_case(seed, record.number)
            failure_counts[case.group] += 1
            if failure_counts[case.group] <= _MAX_SHRUNK_PER_METHOD:
                case = shrink_case(case, evaluator.evaluate_case(case), evaluator.evaluate_case)
            path = output_directory / f"random-{seed}" / f"{record.number}.json"
            save_case(case, path)
            yield replace(record, call=case.format_call(), file=str(path))


def run_rerun(path: Path, output_directory: Path) -> int:
    """Evaluate a saved case. If it still fails, shrink it further into `output_directory`."""
    if not check_writable(output_directory):
        return BAD_INPUT
    try:
        case = load_case(path)
        with CaseEvaluator() as evaluator:
            result = evaluator.evaluate_case(case)
            print(_format_result(result))
            if result.verdict.is_failure:
                case = shrink_case(case, result, evaluator.evaluate_case)
                path = output_directory / f"{path.stem.removesuffix('-small')}-small.json"
                save_case(case, path)
                print(f"\nIt also fails as {case.format_call()} on {len(case.train)} rows: {path}")
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except RUnavailable as error:
        print(f"Nothing was compared. {error}", file=sys.stderr)
        return FAILED
    return FAILED if result.verdict.is_failure else PASSED


def _format_result(result: CaseResult) -> str:
    rows = [
        f"  {row.quantity}: {row.problem or f'{row.difference:.1e}'}, limit {row.limit:g}"
        for row in (*result.comparisons, *result.checks)
        if not row.is_within_limit and result.verdict.is_failure
    ]
    calls = [f"R: {result.case.call}", f"Python: {result.case.translate_call().source}"]
    return "\n".join([f"{result.verdict}. {result.reason}".strip(), *rows, *calls])
