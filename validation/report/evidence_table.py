"""The table of R's, pysml's and the reference's values for a case that does not match."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.comparison import Comparison, Quantities, are_passing
from ..core.report_blocks import Table
from ..core.verdict import CaseResult, Verdict

_TARGET_ROW_COUNT = 10
_MISSING = "no value"


def list_deciding_comparisons(result: CaseResult) -> list[Comparison]:
    """Return the comparisons that the verdict rests on: with R, or else with the reference."""
    direct, indirect = result.comparisons, result.evidence.reference_comparisons
    if result.verdict is Verdict.R_IS_OFF:
        return indirect
    return direct if direct and all(row.is_within_limit for row in direct) else indirect or direct


def build_evidence_table(result: CaseResult) -> Table | None:
    """Tabulate each quantity that R's result does not confirm, where it differs most."""
    direct, indirect = result.comparisons, result.evidence.reference_comparisons
    if result.context is None or (direct and are_passing(direct)) or not (direct or indirect):
        return None
    sides = {"R": result.context.r, "pysml": result.context.python}
    if result.independent:
        sides["reference"] = result.independent.quantities
    failed_rows = [row for row in (*direct, *indirect) if not row.passed]
    worst_indices: dict[str, list[int]] = {}
    for row in failed_rows if direct else indirect:
        worst_indices.setdefault(row.quantity, []).extend([] if row.index is None else [row.index])
    label, perturbed_results = _select_perturbed_results(result)
    row_limit = max(1, _TARGET_ROW_COUNT // len(worst_indices))
    rows: list[list[Any]] = []
    for name, indices in worst_indices.items():
        columns = [side.get(name) for side in sides.values()]
        if perturbed_results:
            candidates = [quantities.get(name) for quantities in perturbed_results]
            columns.append(_select_farthest(sides[label].get(name), candidates))
        rows += _iterate_rows(name, columns, indices, row_limit)
    header = ["value", *sides, *[f"{label}, perturbed"] * bool(perturbed_results)]
    selection = "each quantity outside its tolerance" if direct else "each quantity"
    note = (
        f"For {selection}: the value that differs most, and the first values. Indices are from 0."
    )
    if perturbed_results:
        note += " The last column is the farthest result after a change that should not matter."
    return Table("The values side by side", header, rows, note)


def _select_perturbed_results(result: CaseResult) -> tuple[str, list[Quantities]]:
    """Return the side whose conditioning was measured, and its perturbed results."""
    is_direct = list_deciding_comparisons(result) is result.comparisons
    source = result.reference if is_direct else result.independent
    is_relevant = result.verdict in (Verdict.ILL_CONDITIONED, Verdict.DIFFERS)
    runs = source.perturbed_results if source and is_relevant else ()
    return "R" if is_direct else "reference", [run.quantities for run in runs if run.quantities]


def _select_farthest(expected: Any, candidates: list[Any]) -> Any:
    """Return, for each value of `expected`, the candidate value that is farthest from it."""
    expected = np.atleast_1d(expected)
    aligned = [a for a in map(np.atleast_1d, candidates) if a.shape == expected.shape]
    if not aligned or any(array.dtype.kind not in "fiu" for array in (expected, *aligned)):
        return candidates[0]
    stacked = np.stack(aligned)
    with np.errstate(invalid="ignore"):
        distances = np.nan_to_num(np.abs(stacked - expected))
    return np.take_along_axis(stacked, distances.argmax(axis=0)[None], axis=0)[0]


def _iterate_rows(
    name: str, columns: list[Any], worst_indices: list[int], row_limit: int
) -> Iterator[list[Any]]:
    arrays = [None if column is None else np.atleast_1d(column) for column in columns]
    shapes = [array.shape for array in arrays if array is not None]
    if len(set(shapes)) > 1:
        sizes = [_MISSING if a is None else " by ".join(map(str, a.shape)) for a in arrays]
        yield [f"{name}[size]", *sizes]
    shape = max(shapes, key=np.prod, default=(0,))
    size = int(np.prod(shape))
    indices = list(dict.fromkeys([*worst_indices, *range(min(size, row_limit))]))
    for index in sorted(indices[: max(row_limit, len(set(worst_indices)))]):
        subscript = ", ".join(map(str, np.unravel_index(index, shape)))
        values = [_MISSING if a is None or index >= a.size else a.flat[index] for a in arrays]
        yield [name if size == 1 else f"{name}[{subscript}]", *values]
