"""Alignment of the values that a script and its port assign and print."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

import numpy as np

from pysml._rlang.names import to_python_name

from ...core.verdict import Evidence, Verdict
from ..analysis.names import Names
from ..frontend.program import Program
from . import exemptions
from .array_pairs import get_value, pair_arrays
from .findings import Event, Finding, build_failure
from .snapshots import PrintedOutput, Step
from .text_segmentation import segment_outputs
from .units import Provenance
from .value_comparison import compare_pairs

# After a mismatch, the search for the next match skips up to this many values on both sides.
_BAND_WIDTH = 12
_MAX_SKIPPED_COUNT = 1000  # The limit for skipping values on only one side.
_SUM_TOLERANCE = 0.01  # It is wider than any tolerance of a match.


def align_values(
    program: Program,
    r_steps: Sequence[Step],
    python_steps: Sequence[Step],
    provenances: Sequence[Provenance],
    skipped_indices: Collection[int],
    first_lines: Sequence[int] | None = None,
) -> list[Finding]:
    """Compare each value of the script with the port's, except those of `skipped_indices`.

    `first_lines` has the port's first line for each statement, if that is known.
    """
    failed_indices = {index for index, step in enumerate(r_steps) if step.error_message}
    r_events = _group_events(r_steps, {*skipped_indices, *failed_indices})
    python_events = _group_events(python_steps, ())
    if None in r_events and None in python_events:
        python_events[None] = segment_outputs(r_events[None], python_events[None])
    has_finished = not any(step.error_message for step in python_steps)
    names = Names.from_program(program)
    loop_assignments = exemptions.list_dead_loop_variables(program.statements[: len(r_steps)])
    findings = []
    for name, events in r_events.items():
        spellings = [names[name], to_python_name(name)] if name else [None]
        counterparts = next((python_events[s] for s in spellings if s in python_events), [])
        is_dead = loop_assignments.get(name or "", {})
        aligner = _Aligner(events, counterparts, provenances, is_dead)
        partners = aligner.find_partners()
        if name and first_lines:
            partners |= _pair_by_statement(events, counterparts, first_lines)
        ends_with_loop = bool(is_dead) and is_dead[max(is_dead)]
        if name and counterparts and has_finished and not ends_with_loop:
            aligner.pair_final_values(partners)
        for index in range(len(events)):
            if index in partners:
                findings.append(aligner.compare_events(index, partners[index]))
            else:
                findings.append(aligner.report_unpaired(index, has_finished))
    return sorted(findings, key=lambda finding: finding.r.step_index)


def _pair_by_statement(
    r_events: Sequence[Event], python_events: Sequence[Event], first_lines: Sequence[int]
) -> dict[int, int]:
    """Pair a variable's values with the last ones that the same statements give it in the port."""
    python_indices = {
        bisect_right(first_lines, event.step.line) - 1: index
        for index, event in enumerate(python_events)
    }
    pairs = ((index, python_indices.get(event.step_index)) for index, event in enumerate(r_events))
    return {index: partner for index, partner in pairs if partner is not None}


def _group_events(
    steps: Sequence[Step], skipped_indices: Collection[int]
) -> dict[str | None, list[Event]]:
    """Group the values by variable. The key of printed output is None."""
    events: dict[str | None, list[Event]] = {}
    for index, step in enumerate(steps):
        for key, item in step.list_items().items() if index not in skipped_indices else ():
            name = key if isinstance(key, str) else None
            events.setdefault(name, []).append(Event(index, step, key, item))
    return events


@np.errstate(over="ignore")
def _sum_magnitudes(event: Event) -> float | None:
    """Return a cheap fingerprint of a numeric array, which rules out most pairs."""
    value = get_value(event.item)
    if value is None or value.labels or not len(value.numbers):
        return None
    return float(np.abs(value.numbers[np.isfinite(value.numbers)]).sum())


class _Aligner:
    """Pairs two sequences of values in order, in time that is linear in their lengths."""

    def __init__(
        self,
        r: Sequence[Event],
        python: Sequence[Event],
        provenances: Sequence[Provenance],
        is_dead_loop_variable: dict[int, bool],
    ) -> None:
        self._r, self._python, self._provenances = r, python, provenances
        self._exemptions = [
            exemptions.LOOP_VARIABLE
            if is_dead_loop_variable.get(event.step_index)
            else exemptions.find_exemption(event, provenances[event.step_index])
            for event in r
        ]
        self._required_counts = [0, *accumulate(not reason for reason in self._exemptions)]
        self._r_sums = list(map(_sum_magnitudes, r))
        self._python_sums = list(map(_sum_magnitudes, python))
        self.compare_events = cache(self._compare_events)

    def find_partners(self) -> dict[int, int]:
        """Return, by index of R's value, the index of the port's. Either side may have more."""
        partners: dict[int, int] = {}
        i = j = 0
        while i < len(self._r) and j < len(self._python):
            pairs = self._iterate_candidates(i, j)
            match = next((pair for pair in pairs if self._is_match(*pair)), None)
            next_i, next_j = match or (i + _BAND_WIDTH, j + _BAND_WIDTH)
            r_gap = range(i, min(next_i, len(self._r)))
            partners |= self._pair_gap(r_gap, range(j, min(next_j, len(self._python))))
            i, j = next_i, next_j
            if match:
                partners[i], i, j = j, i + 1, j + 1
        return partners

    def pair_final_values(self, partners: dict[int, int]) -> None:
        """Make sure that a variable ends with the same value, whatever its earlier values were."""
        r_index, python_index = len(self._r) - 1, len(self._python) - 1
        if r_index not in partners or not self._is_match(r_index, python_index):
            partners[r_index] = python_index

    def report_unpaired(self, r_index: int, has_port_finished: bool) -> Finding:
        """A port may take fewer steps to a variable's final value, but must print everything."""
        event, reason = self._r[r_index], self._exemptions[r_index]
        if isinstance(event.key, str) and r_index < len(self._r) - 1:
            reason = reason or exemptions.INTERMEDIATE
        is_missing = has_port_finished and not reason
        evidence = build_failure("the port has no counterpart") if is_missing else None
        return Finding(event, None, evidence, self._provenances[event.step_index], reason)

    def _iterate_candidates(self, i: int, j: int) -> Iterator[tuple[int, int]]:
        """Yield the pairs from (i, j) on, the nearest first, and none that unbalances the rest."""
        yield i, j
        counts = self._required_counts
        r_count, python_count = len(self._r) - i, len(self._python) - j
        surplus = python_count - (counts[-1] - counts[i])
        # Otherwise an exempt value could take the partner of the first of two equal values.
        if surplus <= 0 and (first_required := bisect_right(counts, counts[i]) - 1) < len(self._r):
            yield first_required, j
        for a, b in _list_offsets(max(-1, min(surplus, 1))):
            if a < r_count and b < python_count:
                yield i + a, j + b
        for b in range(_BAND_WIDTH, min(surplus + 1, python_count, _MAX_SKIPPED_COUNT)):
            yield i, j + b
        for a in range(_BAND_WIDTH, min(r_count - python_count + 1, r_count, _MAX_SKIPPED_COUNT)):
            yield i + a, j

    def _pair_gap(self, r_indices: range, python_indices: range) -> dict[int, int]:
        """Pair values that have no match. Required values come first, and then the latest."""
        ranked = sorted(r_indices, key=lambda index: (bool(self._exemptions[index]), -index))
        selected = sorted(ranked[: len(python_indices)])
        is_variable = bool(selected) and isinstance(self._r[0].key, str)
        available = python_indices[-len(selected) :] if is_variable else python_indices
        return dict(zip(selected, available, strict=False))

    def _is_match(self, r_index: int, python_index: int) -> bool:
        expected, actual = self._r_sums[r_index], self._python_sums[python_index]
        if expected and actual and abs(expected - actual) > _SUM_TOLERANCE * expected:
            return False
        return self.compare_events(r_index, python_index).verdict is Verdict.MATCH

    def _compare_events(self, r_index: int, python_index: int) -> Finding:
        r, python = self._r[r_index], self._python[python_index]
        provenance, actual = self._provenances[r.step_index], get_value(python.item)
        comparisons = compare_pairs(pair_arrays(r.item, python.item), provenance)
        finding = Finding(r, python, Evidence(comparisons), provenance)
        if finding.verdict is Verdict.MATCH:
            return finding
        reason = exemptions.find_exemption(r, provenance, actual)
        if self._exemptions[r_index] == exemptions.LOOP_VARIABLE:
            reason = exemptions.LOOP_VARIABLE
        elif not (reason or isinstance(r.item, PrintedOutput)) and actual:
            # numeric(n) and [] both only allocate a variable that is filled later.
            is_allocation = r_index < len(self._r) - 1 and r.item.is_blank and actual.dim == (0,)
            reason = exemptions.INTERMEDIATE * is_allocation
        if not (reason or comparisons):
            reason = exemptions.NATIVE_OBJECT
        return replace(finding, evidence=None, exemption=reason) if reason else finding


@cache
def _list_offsets(surplus_sign: int) -> list[tuple[int, int]]:
    """Return the numbers of values to skip in R and in the port, by increasing cost.

    `surplus_sign` is positive if the port has more values left, so that skipping them is cheap.
    """

    def compute_cost(offsets: tuple[int, int]) -> tuple[float, int]:
        excess = offsets[1] - offsets[0]
        penalty = 0 if excess * surplus_sign > 0 else abs(excess) / 2
        return max(offsets) + penalty, sum(offsets)

    pairs = [(a, b) for a in range(_BAND_WIDTH) for b in range(_BAND_WIDTH) if a or b]
    return sorted(pairs, key=compute_cost)
