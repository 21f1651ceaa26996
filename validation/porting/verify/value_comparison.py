"""Comparison of one variable or printed output of a script with its counterpart in the port."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pysml._core.types import Floats

from ...core.comparison import SENSITIVITY_FACTOR, Comparison, compare_quantity
from ...core.tolerances import EXACT
from .array_pairs import TEXT_PATH, ArrayPair, Item, find_structural_problem, get_value
from .printed_text import parse_text
from .snapshots import PrintedOutput, Snapshot
from .units import MIN_CURVE_LENGTH, OperandScale, Provenance, compute_noise_units, compute_units

_MAX_EXACT_INTEGER = 2**53


@dataclass(frozen=True)
class PerturbedItems:
    """An item's values in R runs with perturbations, and the scale of its operands."""

    items: Sequence[Item] = ()
    operands: OperandScale = field(default_factory=OperandScale)


def compare_pairs(
    pairs: Sequence[ArrayPair], provenance: Provenance, perturbed: PerturbedItems | None = None
) -> list[Comparison]:
    """Compare each pair in its natural units, with the sensitivity that `perturbed` shows."""
    perturbed = perturbed or PerturbedItems()
    is_text = any(pair.is_text for pair in pairs)
    runs = [_list_arrays(item, is_text) for item in perturbed.items]
    comparisons = []
    for pair in pairs:
        if problem := find_structural_problem(pair):
            comparisons.append(Comparison(pair.path, EXACT, None, problem))
            continue
        arrays = (run[pair.path] for run in runs if pair.path in run)
        samples = [a.columns for a in arrays if a.columns.shape == pair.expected.columns.shape]
        comparisons.append(_compare_numbers(pair, provenance, samples, perturbed.operands))
    return comparisons


def _list_arrays(item: Item, is_text: bool) -> dict[str, Snapshot]:
    if is_text and isinstance(item, PrintedOutput):
        return {TEXT_PATH: parse_text(item.text, False)}
    value = get_value(item)
    return value.list_arrays() if value else {}


@np.errstate(over="ignore", invalid="ignore")
def _compare_numbers(
    pair: ArrayPair, provenance: Provenance, samples: Sequence[Floats], operands: OperandScale
) -> Comparison:
    assert pair.actual
    expected, tolerance = pair.expected.columns, provenance.tolerance
    actual = pair.actual.numbers.reshape(expected.shape, order="F")
    if np.array_equal(expected, actual, equal_nan=True):
        return Comparison(pair.path, tolerance, 0, size=expected.size)
    units = compute_units(expected, provenance)
    if not pair.is_text and _are_integers(expected) and _are_integers(actual):
        tolerance = EXACT
    movements = np.zeros(expected.shape)
    for sample in samples:
        changes = np.abs(sample - expected)
        movements = np.maximum(movements, np.where(np.isfinite(changes), changes, 0))
    noise_units = compute_noise_units(expected, movements, operands, provenance.tolerance)
    units = np.maximum(units, noise_units)
    flat_expected, flat_actual, flat_units = (a.ravel("F") for a in (expected, actual, units))
    comparison = compare_quantity(pair.path, flat_expected, flat_actual, tolerance, flat_units)
    if comparison.index is None or comparison.problem or not samples:
        return comparison
    return _add_sensitivity(comparison, np.abs(actual - expected) / units, movements / units)


def _add_sensitivity(comparison: Comparison, differences: Floats, movements: Floats) -> Comparison:
    """Return the comparison of the worst number. The movement of an unrelated one is no excuse."""
    if len(movements) >= MIN_CURVE_LENGTH:
        movements = np.broadcast_to(movements.max(axis=0), movements.shape)
    differences, movements = np.nan_to_num(differences.ravel("F")), movements.ravel("F")
    limits = np.maximum(SENSITIVITY_FACTOR * movements, comparison.tolerance.limit)
    is_unexplained = differences > limits
    index = int(np.argmax(differences * is_unexplained if is_unexplained.any() else differences))
    difference, sensitivity = float(differences[index]), float(movements[index])
    return replace(comparison, difference=difference, sensitivity=sensitivity, index=index)


def _are_integers(values: Floats) -> bool:
    is_exact = (values == np.round(values)) & (np.abs(values) < _MAX_EXACT_INTEGER)
    return bool((is_exact | np.isnan(values)).all())
