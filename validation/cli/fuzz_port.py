"""`pysml fuzz-port`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pysml._core.parallel import run_tasks
from pysml._core.progress import collect_with_progress

from ..bridge import RUnavailable
from ..core.exit_codes import BAD_INPUT, FAILED, PASSED, check_writable
from ..porting.fuzzing.evaluator import Evaluator, Outcome, generate_case
from ..porting.fuzzing.failure_files import format_failure, save_failure

# A reduction evaluates a program once for each statement, so only a job's first failures get one.
_MAX_REDUCED_COUNT = 10


def run_fuzz_port(
    program_count: int,
    seed: int,
    output_directory: Path,
    jobs: int = 1,
    checks_types: bool = False,
    has_pipelines: bool = False,
) -> int:
    """Compare `program_count` generated programs with their ports, and save those that differ."""
    if not check_writable(output_directory):
        return BAD_INPUT
    shards = [range(first, program_count, jobs) for first in range(min(jobs, program_count))]
    evaluate_shard = partial(_evaluate_shard, seed, checks_types, has_pipelines)
    try:
        results = run_tasks("Comparing", evaluate_shard, shards, jobs, prefer="processes")
    except RUnavailable as error:
        print(f"Nothing was compared. {error}", file=sys.stderr)
        return FAILED
    outcomes = dict(pair for shard in results for pair in shard)
    failed_indices = sorted(index for index, outcome in outcomes.items() if outcome.failure)
    for index in failed_indices:
        directory = output_directory / f"fuzz-port-{seed}" / str(index)
        save_failure(outcomes[index], directory)
        print(f"Program {index}: {format_failure(outcomes[index])}\nSaved in {directory}\n")
    print(_format_summary(list(outcomes.values()), seed))
    return FAILED if failed_indices else PASSED


def _evaluate_shard(
    seed: int, checks_types: bool, has_pipelines: bool, indices: Sequence[int]
) -> list[tuple[int, Outcome]]:
    def iterate_outcomes(evaluator: Evaluator) -> Iterator[tuple[int, Outcome]]:
        reduced_count = 0
        for index in indices:
            outcome = evaluator.evaluate_case(generate_case(seed, index, has_pipelines))
            if outcome.failure and reduced_count < _MAX_REDUCED_COUNT:
                outcome = evaluator.reduce_failure(outcome)
                reduced_count += 1
            yield index, outcome

    with Evaluator(checks_types) as evaluator:
        return collect_with_progress("Comparing", iterate_outcomes(evaluator), len(indices))


def _format_summary(outcomes: Sequence[Outcome], seed: int) -> str:
    failure_count = sum(outcome.failure is not None for outcome in outcomes)
    run_count = sum(len(outcome.case.data_sets) for outcome in outcomes)
    compared_count = sum(outcome.compared_count for outcome in outcomes)
    limit_counts = Counter(limit for outcome in outcomes for limit in outcome.limits)
    lines = [
        f"Programs: {len(outcomes):,} with seed {seed}. Failures: {failure_count:,}.",
        f"Runs: {run_count:,}. Statements that agree with R: {compared_count:,}.",
        f"Runs that end at a documented limit: {limit_counts.total():,}.",
        *(f"  {count:,}: {limit}" for limit, count in limit_counts.most_common()),
    ]
    return "\n".join(lines)
