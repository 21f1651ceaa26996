"""Conversion of spreadsheet columns, in which each cell has its own type."""

import datetime
from collections import Counter
from typing import Any

import numpy as np

from .._core.errors import InputError
from .._core.types import Array
from .cells import Column, ErrorCell, FormulaCell, TextCell, TimeCell
from .column_types import (
    MAXIMUM_EXACT_INTEGER,
    convert_to_factor,
    convert_typed_text,
    infer_column,
    is_mostly_numeric,
)
from .missing_values import mask_cells
from .number_formats import AMBIGUOUS_NUMBER, NUMBER, NumberFormat


def convert_sheet_column(
    column: Column,
    markers: frozenset[str],
    number_format: NumberFormat | None,
    is_factor: bool,
    keeps_na: bool,
) -> Any:
    """Convert `column`. Text cells are parsed as numbers only if there is a `number_format`."""
    values = mask_cells(column, markers)
    types = set(map(type, values)) - {type(None)}
    if types & {ErrorCell, FormulaCell}:
        _reject_cells_without_value(column, values)
    if types == {TextCell} and (is_factor or number_format is None):
        return convert_to_factor(values) if is_factor else convert_typed_text(values)
    is_na = values == "NA"
    if is_na.any() and not keeps_na:
        other_cells = values[~is_na]
        if not any(isinstance(cell, TextCell) for cell in other_cells) or is_mostly_numeric(
            other_cells
        ):
            values[is_na] = None
    if TimeCell in types and not is_factor:
        return _convert_times(column, values)
    if number_format is None and not is_factor:
        _reject_ambiguous_numbers(column, values)
    if number_format is not None and number_format.decimal == ",":
        # Numeric cells take the format of the text cells, so that one rule parses both.
        values = np.array([c.replace(".", ",") if type(c) is str else c for c in values], object)
    return infer_column(column, values, number_format or NumberFormat(".", None), is_factor)


def _reject_cells_without_value(column: Column, values: Array) -> None:
    for line, cell in zip(column.lines, values, strict=True):
        if isinstance(cell, ErrorCell):
            raise InputError(
                f"Column {column.name!r} has the error {cell} on line {line}. Correct the cell, "
                f'or pass na="{cell}" if it means missing.'
            )
        if isinstance(cell, FormulaCell):
            raise InputError(
                f"Column {column.name!r} has the formula {cell} on line {line}, but the file "
                "stores no computed value for it. Recalculate and save the file in a spreadsheet "
                "application."
            )


def _convert_times(column: Column, values: Array) -> Array:
    first = next(cell for cell in values if isinstance(cell, TimeCell))
    is_date = isinstance(first.value, datetime.date)
    for line, cell in zip(column.lines, values, strict=True):
        is_same_type = (
            isinstance(cell, TimeCell) and isinstance(cell.value, datetime.date) == is_date
        )
        if cell is not None and not is_same_type:
            raise InputError(
                f"Column {column.name!r} contains {'dates' if is_date else 'times'}, but also "
                f'{str(cell)!r} on line {line}. Correct the cell, pass na="{cell}" if it means '
                f'missing, or pass factors="{column.name}" if these are labels.'
            )
    times = [None if cell is None else cell.value for cell in values]
    return np.array(times, "datetime64[us]" if is_date else "timedelta64[us]")


def _reject_ambiguous_numbers(column: Column, values: Array) -> None:
    """Reject numeric text that is ambiguous, and identifiers that rounding may have merged."""
    cells = [cell for cell in values if cell is not None]
    if not all(map(NUMBER.fullmatch, set(cells))):
        return
    hint = f'Pass factors="{column.name}" if these are labels, or decimal="." if they are numbers.'
    for line, cell in zip(column.lines, values, strict=True):
        if isinstance(cell, TextCell) and (
            AMBIGUOUS_NUMBER.fullmatch(cell) or (cell[0] == "0" and cell[1:2].isdigit())
        ):
            raise InputError(
                f"Column {column.name!r} contains numbers, but also the text {str(cell)!r} on line "
                f"{line}. {hint}"
            )
    # A double has about 16 digits, of which a spreadsheet application stores 15.
    long_numbers = Counter(
        cell for cell in cells if len(cell) > 15 and abs(float(cell)) >= MAXIMUM_EXACT_INTEGER
    )
    repeated = [cell for cell, count in long_numbers.items() if count > 1]
    if repeated and not isinstance(repeated[0], TextCell):
        raise InputError(
            f"Column {column.name!r} repeats the number {repeated[0]}, which has more digits than "
            "a numeric cell stores, so different identifiers may have merged. Store identifiers "
            'as text, or pass decimal="." if they are numbers.'
        )
