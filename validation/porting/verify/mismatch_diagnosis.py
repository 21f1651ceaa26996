"""The cause of a difference between a script and its port, where the values show it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from pysml._core.types import Floats

from .array_pairs import ArrayPair
from .findings import Finding
from .snapshots import Snapshot, Step

_RELATIVE_TOLERANCE = 1e-5
_SUBSCRIPTED_NAME = re.compile(r"([\w.]+)(?:\$[\w.]+)?\[")
_INDEX_FUNCTION = re.compile(r"\b(which|which\.m\w+|order|match|sample|max\.col)\(")
# With more elements, only the first few are looked up in the subscripted variable.
_MAX_LOCATED_COUNT = 10


def diagnose_mismatch(
    finding: Finding, pair: ArrayPair | None, r_steps: Sequence[Step], python_steps: Sequence[Step]
) -> str:
    """Return a sentence on the cause of the difference in `pair`, or an empty string."""
    if finding.python is None:
        return ""
    r_step, python_step = finding.r.step, finding.python.step
    if cause := _diagnose_rng(r_step, python_step, r_steps, python_steps):
        return cause
    if pair and pair.actual and not pair.is_text:
        if cause := _diagnose_values(pair.expected, pair.actual, r_step.source):
            return cause
        earlier_steps = r_steps[: finding.r.step_index]
        variables = {name: value for s in earlier_steps for name, value in s.variables.items()}
        for name in _SUBSCRIPTED_NAME.findall(r_step.source):
            if name in variables and _has_next_elements(
                pair.expected, pair.actual, variables[name]
            ):
                return f"Index base: the port has the next elements of {name}. R counts from 1."
    if re.search(r"\bscale\b", r_step.source) and "scale" not in python_step.source:
        return "Scaling: R's statement has scale, and the port's does not."
    return ""


def find_rng_origins(
    differences: Sequence[Finding], r_steps: Sequence[Step], python_steps: Sequence[Step]
) -> Iterator[tuple[int, int]]:
    """Yield each differing statement that draws from a wrong state, with its cause."""
    first_indices: dict[int, int] = {}
    for index, step in enumerate(python_steps):
        first_indices.setdefault(step.rng_checksums[0], index)
    drawing_indices = [index for index, step in enumerate(r_steps) if step.has_random_draws]
    for finding in differences:
        if not (finding.python and finding.r.step.has_random_draws):
            continue
        position = bisect_left(drawing_indices, finding.r.step_index)
        while position > 0:
            step = r_steps[drawing_indices[position]]
            reached_index = first_indices.get(step.rng_checksums[0], len(python_steps))
            if reached_index <= finding.python.step_index or "set.seed" in step.source:
                break
            position -= 1
        if drawing_indices[position] != finding.r.step_index:
            yield finding.r.step_index, drawing_indices[position]


def _diagnose_rng(
    r_step: Step, python_step: Step, r_steps: Sequence[Step], python_steps: Sequence[Step]
) -> str:
    if not r_step.has_random_draws:
        return ""
    if r_step.uses_rounding_sampler != python_step.uses_rounding_sampler:
        side = "the script" if r_step.uses_rounding_sampler else "the port"
        return f'The R 3.6 sampler: only {side} uses the older sample_kind="Rounding".'
    (r_start, r_end), (python_start, python_end) = r_step.rng_checksums, python_step.rng_checksums
    later_ends = {
        s.rng_checksums[1] for s in r_steps if s.line > r_step.line and s.has_random_draws
    }
    if python_step.has_random_draws and python_end in later_ends:
        return ""  # The port's statement combines several of R's.
    if r_start == python_start:
        cause = "RNG state: this statement draws other numbers than R. numpy's generators differ."
        return cause if r_end != python_end else ""
    r_checksums = {checksum for step in r_steps for checksum in step.rng_checksums}
    divergences = [
        f" It diverged at line {step.line} of the port: {step.source}"
        for step in python_steps
        if step.line < python_step.line
        and step.rng_checksums[0] in r_checksums
        and step.rng_checksums[1] not in r_checksums
    ]
    return "".join(["RNG state: an earlier draw or seed differs from R's.", *divergences[-1:]])


def _diagnose_values(r: Snapshot, python: Snapshot, r_source: str) -> str:
    expected, actual = r.numbers, python.numbers
    for r_levels, levels in zip(r.levels, python.levels, strict=False):
        if r_levels and levels and r_levels != levels:
            is_permuted = set(r_levels) == set(levels)
            return f"Class order: R's levels are {', '.join(r_levels[:6])}." * is_permuted
    if _has_one_extra_row(r.columns, python.columns) or _has_one_extra_row(
        python.columns, r.columns
    ):
        return "Index base: one side lacks the first or last element. R's a:b includes a and b."
    if r.shape != python.shape or len(expected) != len(actual):
        return ""
    if _are_close(expected, actual):
        return ""  # The patterns below would match by accident.
    is_index = (expected == np.round(expected)).all() and (
        len(expected) > 1 or _INDEX_FUNCTION.search(r_source)
    )
    if is_index and any(np.array_equal(expected, actual + shift) for shift in (1, -1)):
        return "Index base: every value is off by one. R counts indices from 1."
    if _are_close(expected, -actual):
        return "Class order: the signs are reversed. An SVM's sign follows its first row's class."
    if _are_close(np.sort(expected), np.sort(actual)):
        return "Class order, or fill order: the same values are at other indices."
    x, y = r.columns, actual.reshape(r.columns.shape, order="F")
    if len(x) > 2 and (_are_close(x[1:], y[:-1]) or _are_close(x[:-1], y[1:])):
        return "Index base: the values are shifted by one index. R counts indices from 1."
    with np.errstate(all="ignore"):
        x, y = ((values - values.mean(axis=0)) / values.std(axis=0) for values in (x, y))
    if len(x) > 2 and np.isfinite(x).any() and _are_close(x, y):
        return "Scaling: the values agree after each column is standardized. R's sd divides by n-1."
    return ""


def _are_close(expected: Floats, actual: Floats) -> bool:
    """Compare relative to the range of `expected`, or to its magnitude if it is constant."""
    finite = expected[np.isfinite(expected)]
    if expected.shape != actual.shape or not finite.size:
        return False
    unit = np.ptp(finite) or abs(finite[0])
    return np.allclose(actual, expected, 0, _RELATIVE_TOLERANCE * unit, equal_nan=True)


def _has_one_extra_row(longer: Floats, shorter: Floats) -> bool:
    return _are_close(longer[1:], shorter) or _are_close(longer[:-1], shorter)


def _has_next_elements(r: Snapshot, python: Snapshot, variable: Snapshot) -> bool:
    """Return whether the port's numbers are one row or column after R's in `variable`."""
    values, count = variable.numbers, len(r.numbers)
    if not count or count != len(python.numbers) or np.array_equal(r.numbers, python.numbers):
        return False
    pairs = list(zip(r.numbers[:_MAX_LOCATED_COUNT], python.numbers, strict=False))
    row_count = len(variable.columns)

    def find_value(value: float) -> np.ndarray:
        return np.isclose(values, value, 1e-12, 0)

    return any(
        all((find_value(a)[:-offset] & find_value(b)[offset:]).any() for a, b in pairs)
        for offset in (1, row_count, row_count + 1)
    )
