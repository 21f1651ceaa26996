"""Natural units for a script's numbers, whose meaning is unknown.

A number is its own unit, as a p-value or a coefficient needs. The exceptions are below.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pysml._core.types import Floats

from ...core.tolerances import LINEAR_ALGEBRA, ROUNDING, Tolerance
from .snapshots import Snapshot

# A shorter column may hold unrelated quantities, such as coefficients.
MIN_CURVE_LENGTH = 20
# Data are shifted if their mean is this many standard deviations from zero.
_MIN_SHIFT = 20
# A value has no significant digits if a perturbation moves it by this fraction.
_MIN_NOISE_FRACTION = 0.01


class ShiftedColumn(NamedTuple):
    """A data column far from zero, and the interval of the values that share its origin."""

    standard_deviation: float
    lower: float
    upper: float


class OperandScale(NamedTuple):
    """The largest number that a value came from, and the spread of its immediate operands."""

    magnitude: float = 0
    spread: float = 0


@dataclass(frozen=True)
class Provenance:
    """The origin of a statement's values.

    Attributes
    ----------
    statement_mask : int
        A bit for the index of the statement itself, and for each statement that it depends on.
    tolerance : Tolerance
        The widest tolerance of any fit in those statements.
    shifted_columns : tuple of ShiftedColumn
        The shifted data in those statements, by increasing standard deviation.
    has_fit, reads_clock : bool
        Whether any of those statements fits a model, and whether any reads the time.
    """

    statement_mask: int = 0
    tolerance: Tolerance = LINEAR_ALGEBRA
    shifted_columns: tuple[ShiftedColumn, ...] = ()
    has_fit: bool = False
    reads_clock: bool = False

    @property
    def statement_indices(self) -> list[int]:
        """The indices in `statement_mask`."""
        return list_mask_indices(self.statement_mask)


def list_mask_indices(mask: int) -> list[int]:
    """Return the indices of the bits that are set in `mask`."""
    return [index for index, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]


def list_shifted_columns(value: Snapshot) -> set[ShiftedColumn]:
    """Return the columns of `value` that are far from zero relative to their spread."""
    found: set[ShiftedColumn] = set()
    for array in value.list_arrays().values():
        if len(columns := array.columns) < 2 or not columns.size:
            continue
        columns = columns[:, np.isfinite(columns).any(axis=0)]
        columns = np.where(np.isfinite(columns), columns, np.nan)
        with np.errstate(over="ignore", invalid="ignore"):
            spreads, centers = np.nanstd(columns, axis=0), np.nanmean(columns, axis=0)
            is_shifted = (spreads > 0) & (np.abs(centers) > _MIN_SHIFT * spreads)
        for spread, center in zip(spreads[is_shifted], centers[is_shifted], strict=True):
            # Wide enough for extrapolated predictions, but it never includes zero.
            margin = _MIN_SHIFT / 2 * spread
            found.add(ShiftedColumn(spread, center - margin, center + margin))
    return found


def compute_units(columns: Floats, provenance: Provenance) -> Floats:
    """Return the unit of each number in the matrix `columns`."""
    values = np.where(np.isfinite(columns), columns, 0)
    units = magnitudes = np.abs(values)
    if len(values) >= MIN_CURVE_LENGTH:
        # A curve is no more accurate where it crosses zero.
        crosses_zero = (values.min(axis=0) < 0) & (values.max(axis=0) > 0)
        units = np.maximum(units, crosses_zero * np.median(magnitudes, axis=0))
    # A location, such as a mean or a prediction, has the unit of its data.
    for spread, lower, upper in provenance.shifted_columns:
        units = np.where((values >= lower) & (values <= upper), spread, units)
    # No limit is below the rounding error of the number, or for a zero that of its column.
    rounded_values = np.where(magnitudes > 0, magnitudes, magnitudes.max(axis=0))
    minimum = rounded_values * (ROUNDING.limit / provenance.tolerance.limit)
    return np.maximum(np.maximum(units, minimum), np.finfo(float).tiny)


def compute_noise_units(
    columns: Floats, movements: Floats, operands: OperandScale, tolerance: Tolerance
) -> Floats:
    """Return the units of the numbers that are noise, such as a mean of residuals, and else zero.

    A number is noise if it is negligible beside its column or the `operands`, and its
    `movements` under perturbation show that it has no significant digits.
    """
    values = np.where(np.isfinite(columns), columns, 0)
    magnitudes = np.abs(values)
    source_magnitudes = np.maximum(magnitudes.max(axis=0), operands.magnitude)
    is_negligible = magnitudes <= tolerance.limit * source_magnitudes
    is_noise = is_negligible & (movements > _MIN_NOISE_FRACTION * magnitudes)
    rounding_units = source_magnitudes * (ROUNDING.limit / tolerance.limit)
    return is_noise * np.maximum(values.std(axis=0), rounding_units).clip(operands.spread)
