"""`pysml mutate`: inject faults into pysml, and report any that the comparison does not catch."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from pysml import InputError
from pysml._core.parallel import run_tasks
from pysml._core.progress import collect_with_progress

from ..bridge import RCrash, RSession, RUnavailable
from ..core.case import Case
from ..core.comparison import Quantities
from ..core.evaluation import evaluate_case
from ..core.exit_codes import FAILED, PASSED
from ..core.mutation import (
    UNRELATED_ERROR,
    LibraryFault,
    evaluate_mutation,
    evaluate_unrelated_error,
    iterate_mutations,
)
from ..core.package_spec import list_specs
from ..core.recordings import read_recording
from ..core.suite import select_cases
from ..core.verdict import Verdict
from ..core.versions import get_r_versions
from ..fuzzing.evaluator import CaseEvaluator
from ..fuzzing.schedule import generate_case, list_fuzzed_packages
from ..tracing.evaluation import measure_conditioning

# A generated case repeats its R fits for every fault, so it gets only a sample of the faults.
_FAULTS_PER_GENERATED_CASE = 3
_MAX_LISTED_ESCAPES = 50


class Injection(NamedTuple):
    """One fault, the verdict on its case without it, and whether the case then failed."""

    case_name: str
    target: str
    kind: str
    baseline: Verdict
    is_caught: bool


def run_mutate(pattern: str, stride: int, random_count: int, seed: int, jobs: int) -> int:
    """Inject faults into every `stride`-th recorded case, and into `random_count` random cases."""
    names = [case.name for case in select_cases(pattern)[::stride]]
    shards = [names[first::jobs] for first in range(jobs)]
    results = run_tasks("Mutating", _mutate_recorded_cases, shards, jobs, prefer="processes")
    injections = [item for shard in results for item in shard] + [*_inject_library_faults(pattern)]
    if random_count:
        try:
            with RSession() as session:
                packages = list(get_r_versions(session, list_fuzzed_packages()))
        except RUnavailable as error:
            print(f"Random cases need R. {error}", file=sys.stderr)
            return FAILED
        mutate_shard = partial(_mutate_generated_cases, seed, packages)
        ranges = [range(first, random_count, jobs) for first in range(jobs)]
        for shard in run_tasks("Mutating", mutate_shard, ranges, jobs, prefer="processes"):
            injections += shard
    print(_format_summary(injections))
    return PASSED if injections and all(item.is_caught for item in injections) else FAILED


def _mutate_recorded_cases(names: list[str]) -> list[Injection]:
    cases = (case for name in names for case in select_cases(name))
    groups = collect_with_progress("Mutating", map(_mutate_recorded_case, cases), len(names))
    return [item for group in groups for item in group]


def _mutate_recorded_case(case: Case) -> list[Injection]:
    result = evaluate_case(case, read_recording, once=True)
    record = partial(Injection, case.name, baseline=result.verdict)
    if result.verdict.is_failure:  # No fault can be said to be caught by a case that fails anyway.
        return [record("the case", "none", is_caught=False)]
    is_caught = evaluate_unrelated_error(result).is_failure
    injections = [record("the call", "wrong error", is_caught=is_caught)]
    for mutation in iterate_mutations(result) if result.verdict.is_verified else ():
        is_caught = evaluate_mutation(result, mutation).is_failure
        injections.append(record(mutation.quantity, mutation.kind, is_caught=is_caught))
    return injections


def _inject_library_faults(pattern: str) -> Iterator[Injection]:
    selected = {case.name: case for case in select_cases(pattern)}
    for spec in list_specs():
        faults: list[LibraryFault] = spec.load_attribute("faults", "FAULTS", [])
        for fault in faults:
            for case in filter(None, map(selected.get, fault.case_names)):
                baseline = evaluate_case(case, read_recording, once=True).verdict
                with fault.inject():
                    verdict = evaluate_case(case, read_recording, once=True).verdict
                is_caught = verdict.is_failure and not baseline.is_failure
                yield Injection(case.name, fault.description, "library fault", baseline, is_caught)


def _mutate_generated_cases(seed: int, packages: list[str], indices: range) -> list[Injection]:
    with CaseEvaluator() as evaluator:
        groups = ([*_mutate_generated_case(evaluator, packages, seed, index)] for index in indices)
        return [
            i for group in collect_with_progress("Mutating", groups, len(indices)) for i in group
        ]


def _mutate_generated_case(
    evaluator: CaseEvaluator, packages: list[str], seed: int, index: int
) -> Iterator[Injection]:
    def raise_unrelated_error(quantities: Quantities) -> Quantities:
        raise InputError(UNRELATED_ERROR)

    case = generate_case(seed, index)
    if case.package not in packages:
        return
    result = evaluator.evaluate_case(case)
    if not result.verdict.is_verified:
        return
    # A fault triggers the measurement of R's sensitivity, so it must exceed the resulting limit.
    with suppress(RCrash):
        result = measure_conditioning(evaluator.session, result)
    faults = [(item.quantity, item.kind, item.apply_to) for item in iterate_mutations(result)]
    faults.append(("the call", "wrong error", raise_unrelated_error))
    order = np.random.default_rng([seed, index]).permutation(len(faults))
    for target, kind, transform in (faults[k] for k in order[:_FAULTS_PER_GENERATED_CASE]):
        is_caught = evaluator.evaluate_case(case, transform).verdict.is_failure
        yield Injection(
            f"random case {index} ({case.group})", target, kind, result.verdict, is_caught
        )


def _format_summary(injections: list[Injection]) -> str:
    escapes = [item for item in injections if not item.is_caught]
    lines = [
        f"Not caught: {item.kind} in {item.target} of {item.case_name} ({item.baseline})."
        for item in escapes[:_MAX_LISTED_ESCAPES]
    ]
    for title, field in (("verdict", "baseline"), ("fault", "kind")):
        counts = Counter(getattr(item, field) for item in injections)
        lines.append(f"By {title}: {', '.join(f'{n} {key}' for key, n in counts.items())}.")
    lines.append(f"Caught {len(injections) - len(escapes)} of {len(injections)} injected faults.")
    return "\n".join(lines)
