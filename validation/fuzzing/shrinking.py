"""Reduction of a failing case to a smaller one that fails in the same way."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.verdict import CaseResult
from .generated_case import RESPONSE, GeneratedCase
from .schedule import Evaluate, get_fuzzing_spec

MAX_ATTEMPTS = 60
TIMEOUT_SECONDS = 20.0


def shrink_case(case: GeneratedCase, result: CaseResult, evaluate: Evaluate) -> GeneratedCase:
    """Greedily remove each part of `case` without which it still fails like `result`."""
    # Without a reference, R crashed or timed out, and each attempt would take seconds.
    remaining_attempts = MAX_ATTEMPTS if result.reference else MAX_ATTEMPTS // 10
    expected_failure, has_shrunk = _classify_failure(result), result.verdict.is_failure
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while has_shrunk:
        has_shrunk = False
        for reduce_case in (_drop_arguments, _drop_columns, _drop_rows):
            rejected_count = 0
            while candidates := list(reduce_case(case))[rejected_count:]:
                remaining_attempts -= 1
                if remaining_attempts < 0 or time.monotonic() > deadline:
                    return case
                if _classify_failure(evaluate(candidates[0])) == expected_failure:
                    case, has_shrunk = candidates[0], True
                else:
                    rejected_count += 1
    return case


def _classify_failure(result: CaseResult) -> tuple[str, str]:
    """Return the verdict and its reason, without the parts that vary with the size of the case."""
    return result.verdict, re.sub(r"^Outside tolerance.*|'[^']*'|\d+", "", result.reason)


def _drop_arguments(case: GeneratedCase) -> Iterator[GeneratedCase]:
    for name in case.row_arguments:
        yield replace(case, row_arguments=case.row_arguments.drop(columns=name))
    for name in case.arguments:
        if name not in get_fuzzing_spec(case.package).required_arguments:
            yield replace(case, arguments={k: v for k, v in case.arguments.items() if k != name})


def _drop_columns(case: GeneratedCase) -> Iterator[GeneratedCase]:
    candidates = [case.drop_column(name) for name in case.train if name != RESPONSE]
    for dropped in case.terms:
        candidates.append(replace(case, terms=tuple(t for t in case.terms if t != dropped)))
    return (c for c in candidates if c.terms and len(c.train.columns.difference([RESPONSE])))


def _drop_rows(case: GeneratedCase) -> Iterator[GeneratedCase]:
    """Drop each half of the rows, then each quarter, and so on down to single rows."""
    rows, chunk_count = np.arange(len(case.train)), 1
    while chunk_count < len(rows):
        chunk_count = min(2 * chunk_count, len(rows))
        for chunk in np.array_split(rows, chunk_count):
            yield case.select_rows(np.setdiff1d(rows, chunk))
