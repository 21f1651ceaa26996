"""Faults to inject into pysml's results, each of which must make its case fail."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any
from unittest.mock import patch

import numpy as np

from .comparison import Comparison, Quantities, compare_quantity, get_unit
from .evaluation import evaluate_rejection, evaluate_results
from .verdict import CaseResult, Verdict

UNRELATED_ERROR = "An injected error that has no relation to the input."
_SCALE_FACTOR = 1.001
# A fault must exceed the limit by this factor, since pysml's own difference may oppose it.
_MARGIN = 2.5


@dataclass(frozen=True)
class Mutation:
    """A fault of type `kind` in one quantity. `transform` returns its wrong values."""

    quantity: str
    kind: str
    transform: Callable[[Any], Any]

    def apply_to(self, quantities: Quantities) -> Quantities:
        """Return `quantities` with the fault."""
        values = quantities.get(self.quantity)
        return quantities | {self.quantity: None if values is None else self.transform(values)}


@dataclass(frozen=True)
class LibraryFault:
    """A fault in pysml's own code, which `inject` patches in. It must fail every named case."""

    description: str
    case_names: tuple[str, ...]
    inject: Callable[[], AbstractContextManager[Any]]


def patch_result(
    owner: Any, name: str, transform: Callable[[Any], Any]
) -> AbstractContextManager[Any]:
    """Patch the function or method `name` of `owner`, so that `transform` changes its result."""
    original = getattr(owner, name)
    return patch.object(owner, name, lambda *args, **kwargs: transform(original(*args, **kwargs)))


def iterate_mutations(result: CaseResult) -> Iterator[Mutation]:
    """Yield the faults for each quantity of a verified `result`.

    A change of sign or order that leaves the values within their tolerance, as for zeros or for a
    constant, is no fault and is not yielded.
    """
    assert result.context
    uses_r = result.comparisons and all(row.is_within_limit for row in result.comparisons)
    rows = result.comparisons if uses_r else result.evidence.reference_comparisons
    expected = (
        result.context.r if uses_r or not result.independent else result.independent.quantities
    )
    limits = {row.quantity: row.limit for row in (*result.checks, *result.comparisons) if row.limit}
    for row in rows:
        values, unit = result.context.python[row.quantity], get_unit(expected, row.quantity)
        limit = _MARGIN * max(row.limit, limits.get(row.quantity, 0))
        yield Mutation(row.quantity, "missing", lambda values: None)
        for kind, transform in _list_transforms(row, np.asarray(values), unit, limit):
            change = compare_quantity("", values, transform(values), row.tolerance, unit).difference
            if change is None or change > limit:
                yield Mutation(row.quantity, kind, transform)


def _list_transforms(
    row: Comparison, values: Any, unit: Any, limit: float
) -> list[tuple[str, Callable[[Any], Any]]]:
    if row.quantity == "next_runif":
        return [("skipped draw", lambda values: (np.asarray(values) + 0.5) % 1)]
    permutation = ("permuted rows", lambda values: np.roll(np.atleast_1d(values), 1, axis=0))
    if values.dtype.kind in "OU":
        return [permutation, ("changed text", _change_text)]
    scaled = _SCALE_FACTOR * values
    change = compare_quantity("", values, scaled, row.tolerance, unit).difference
    factor = 1 + (_SCALE_FACTOR - 1) * max(1, 1.01 * limit / change) if change else _SCALE_FACTOR
    return [
        permutation,
        ("sign", lambda values: -np.asarray(values, float)),
        ("factor", lambda values: factor * np.asarray(values, float)),
    ]


def _change_text(values: Any) -> Any:
    changed = np.array(values, object, ndmin=1)
    changed.flat[-1] = f"{changed.flat[-1]}?"
    return changed


def evaluate_mutation(result: CaseResult, mutation: Mutation) -> Verdict:
    """Return the verdict on the case of `result` with `mutation` in pysml's quantities."""
    assert result.context
    assert result.reference
    assert result.python
    quantities = mutation.apply_to(result.context.python)
    context = replace(result.context, python=quantities)
    python = replace(result.python, quantities=quantities)
    return evaluate_results(context, result.reference, python).verdict


def evaluate_unrelated_error(result: CaseResult) -> Verdict:
    """Return the verdict on the case of `result` if pysml raises an unrelated `InputError`."""
    assert result.reference
    return evaluate_rejection(result.case, result.reference, UNRELATED_ERROR).verdict
