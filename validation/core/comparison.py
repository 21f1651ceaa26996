"""Comparison of a quantity's expected values with pysml's, in the quantity's natural unit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .tolerances import Tolerance

# By name, the values to compare. Two keys hold dicts that are not compared themselves.
Quantities = dict[str, Any]
UNITS = "units"  # By quantity, its natural unit: one number, or one for each value.
AUXILIARY = "auxiliary"  # Values that only the report or an independent reference needs.
SENSITIVITY_FACTOR = 10
# A larger difference never passes, however much R's own result moves.
MAX_ILL_CONDITIONED_DIFFERENCE = 0.1


@dataclass(frozen=True)
class Comparison:
    """The largest difference in one quantity. If it is undefined, `problem` gives the cause.

    `sensitivity` is how far the expected values moved under perturbation, if that was measured.
    `index` is the flat index of the value that differs most, and `unit` is that value's unit.
    """

    quantity: str
    tolerance: Tolerance
    difference: float | None
    problem: str = ""
    size: int = 0
    sensitivity: float | None = None
    index: int | None = None
    unit: float | None = None

    @property
    def passed(self) -> bool:
        """Whether the difference is defined and within the tolerance."""
        return self.difference is not None and self.difference <= self.tolerance.limit

    @property
    def limit(self) -> float:
        """The tolerance, or the larger limit that the sensitivity justifies. Never for EXACT."""
        justified = min(
            SENSITIVITY_FACTOR * (self.sensitivity or 0), MAX_ILL_CONDITIONED_DIFFERENCE
        )
        return max(self.tolerance.limit, justified) if self.tolerance.limit else 0

    @property
    def is_within_limit(self) -> bool:
        """Whether the difference is defined and within `limit`."""
        return self.difference is not None and self.difference <= self.limit


def are_passing(comparisons: Iterable[Comparison]) -> bool:
    """Return whether every comparison passed."""
    return all(comparison.passed for comparison in comparisons)


def list_quantity_names(quantities: Quantities) -> list[str]:
    """Return the names of the quantities that have at least one value."""
    return [
        name
        for name, values in quantities.items()
        if name not in (UNITS, AUXILIARY) and values is not None and np.size(values)
    ]


def get_unit(quantities: Quantities, name: str) -> Any:
    """Return the natural unit of the quantity `name`, or None if it has the default one."""
    return (quantities.get(UNITS) or {}).get(name)


def check_zero(name: str, values: Any, tolerance: Tolerance, unit: Any = 1) -> Comparison:
    """Compare `values` with zero. By default they must be dimensionless."""
    return compare_quantity(name, np.zeros(np.shape(values)), values, tolerance, unit)


def compare_quantities(
    tolerances: Mapping[str, Tolerance], expected: Quantities, actual: Quantities
) -> list[Comparison]:
    """Compare each quantity that `tolerances` lists, in the units that `expected` gives."""
    return [
        compare_quantity(
            name, expected.get(name), actual.get(name), limit, get_unit(expected, name)
        )
        for name, limit in tolerances.items()
    ]


def compare_quantity(
    name: str, expected: Any, actual: Any, tolerance: Tolerance, unit: Any = None
) -> Comparison:
    """Compare two arrays. They must agree in shape, missing values, infinities and labels.

    Differences are divided by `unit`, which broadcasts to the values. Where it is None, zero or not
    finite, the largest magnitude in `expected` replaces it.
    """

    def report_problem(problem: str, indices: Any = ()) -> Comparison:
        return Comparison(name, tolerance, None, problem, index=next(map(int, indices), None))

    if expected is None or actual is None:
        return report_problem(f"missing from {'R' if expected is None else 'pysml'}")
    expected, actual = np.atleast_1d(expected), np.atleast_1d(actual)
    if expected.shape != actual.shape:
        return report_problem(f"shape {expected.shape} in R, {actual.shape} in pysml")
    if not (size := expected.size):
        return report_problem("empty on both sides")
    is_present = ~pd.isna(expected)
    if len(mismatches := np.flatnonzero(is_present == pd.isna(actual))):
        problem = f"{len(mismatches)} of {size} values are missing on one side only"
        return report_problem(problem, mismatches)
    units = np.broadcast_to(np.nan if unit is None else unit, expected.shape)[is_present]
    expected, actual, indices = expected[is_present], actual[is_present], np.flatnonzero(is_present)
    if expected.dtype.kind in "OU" or actual.dtype.kind in "OU":
        if len(mismatches := indices[expected.astype(object) != actual.astype(object)]):
            return report_problem(f"{len(mismatches)} of {size} values differ", mismatches)
        return Comparison(name, tolerance, 0.0, size=size)
    expected, actual = expected.astype(float), actual.astype(float)
    is_finite, is_unequal = np.isfinite(expected) & np.isfinite(actual), expected != actual
    if len(mismatches := indices[is_unequal & ~is_finite]):
        return report_problem("infinite on one side only", mismatches)
    if not is_unequal.any():
        return Comparison(name, tolerance, 0.0, size=size)
    default_unit = 1 if tolerance.is_absolute else np.abs(expected[is_finite]).max()
    units = np.where(np.isfinite(units) & (units > 0), units, default_unit)[is_unequal]
    if not units.all():
        return report_problem("zero in R, but not in pysml", indices[is_unequal][units == 0])
    differences = np.abs(expected[is_unequal] - actual[is_unequal]) / units
    worst = differences.argmax()
    index, worst_unit = int(indices[is_unequal][worst]), float(units[worst])
    return Comparison(
        name, tolerance, float(differences[worst]), size=size, index=index, unit=worst_unit
    )
