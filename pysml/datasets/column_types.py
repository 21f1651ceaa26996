"""Type inference for columns of text cells: numeric, logical or factor."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError, quote_names
from .._core.factor import Factor
from .._core.types import Array
from .cells import Column, QuotedCell
from .number_formats import NUMBER, NumberFormat, is_number_like

LOGICALS = {"TRUE": True, "FALSE": False, "True": True, "False": False}
LOGICALS |= {"true": True, "false": False}
MAXIMUM_EXACT_INTEGER = 2**53
_INTEGER = re.compile(r"[+-]?\d{1,4000}", re.ASCII)  # int() rejects much longer strings.
_IDENTIFIER = re.compile(r"0\d+|\d{16,}", re.ASCII)
# Models reject a text column that has more numeric values than this, but accept a factor.
_MAXIMUM_NUMERIC_LEVEL_COUNT = 10


def infer_column(
    column: Column, values: Array, number_format: NumberFormat, is_factor: bool
) -> Any:
    """Convert `values`, which are the cells of `column` with None for the missing ones."""
    codes, distinct = pd.factorize(values)
    literals = [number_format.normalize_cell(cell) for cell in distinct]
    if all(map(NUMBER.fullmatch, literals)):
        return _convert_numeric_cells(values, codes, literals, is_factor)
    if is_factor:
        return convert_to_factor(values)
    if set(distinct) <= set(LOGICALS):
        logicals = pd.array([LOGICALS.get(cell) for cell in values], dtype="boolean")
        return logicals if logicals.isna().any() else logicals.to_numpy(bool)
    _reject_text_among_numbers(column, values, number_format)
    return convert_to_factor(values)


def convert_to_factor(values: Any) -> pd.Categorical:
    """Return a categorical with the levels in R's order."""
    factor = Factor.from_values(values)
    categories = tuple(str(c) if isinstance(c, str) else c for c in factor.categories)
    return Factor(factor.codes, categories).to_pandas()


def convert_typed_text(values: Array) -> Any:
    """Return cells that the file declares as text as a factor, unless they may be measurements.

    Those remain strings, which models reject instead of fitting a level for each value.
    """
    factor = convert_to_factor(values)
    levels = factor.categories
    if len(levels) <= _MAXIMUM_NUMERIC_LEVEL_COUNT or any(map(_IDENTIFIER.fullmatch, levels)):
        return factor
    is_numeric = 5 * sum(1 for level in levels if NUMBER.fullmatch(level)) >= 4 * len(levels)
    return _convert_to_strings(factor) if is_numeric else factor


def is_mostly_numeric(cells: Iterable[str | None]) -> bool:
    """Return whether half of `cells`, or over two thirds of the distinct ones, resemble numbers."""
    counts = pd.Series(cells, dtype=object).value_counts(sort=False)
    numeric = counts[np.array([is_number_like(cell) for cell in counts.index], bool)]
    return bool(2 * numeric.sum() >= counts.sum() or len(numeric) > 2 * len(counts) / 3)


def _convert_to_strings(factor: pd.Categorical) -> Array:
    return factor.to_numpy(object, na_value=None)


def _convert_numeric_cells(
    values: Array, codes: Array, literals: list[str], is_factor: bool
) -> Any:
    """Convert numeric `values`. `codes` indexes `literals`, the normalized distinct values."""
    is_missing = codes < 0
    if literals and all(map(_INTEGER.fullmatch, literals)):
        integers = list(map(int, literals))
        maximum_magnitude = max(map(abs, integers))
        if maximum_magnitude >= 2**63:
            return convert_to_factor(values)
        if zero_padded := [cell for cell in literals if cell[0] == "0" and len(cell) > 1]:
            has_collisions = len(set(integers)) < len(set(literals))
            is_quoted = all(isinstance(cell, QuotedCell) for cell in values[~is_missing])
            if has_collisions or is_factor or is_quoted:
                return convert_to_factor(values)
            # Two digits are usually a month or an hour, and more are usually an identifier.
            if max(map(len, zero_padded)) > 2:
                factor = convert_to_factor(values)
                has_few_levels = len(literals) <= _MAXIMUM_NUMERIC_LEVEL_COUNT
                return factor if has_few_levels else _convert_to_strings(factor)
        integer_values = np.array([*integers, 0], np.int64)[codes]
        if not is_missing.any():
            return convert_to_factor(integer_values) if is_factor else integer_values
        if maximum_magnitude > MAXIMUM_EXACT_INTEGER:
            masked = pd.arrays.IntegerArray(integer_values, is_missing)
            return convert_to_factor(masked) if is_factor else masked
    numbers = np.array([*map(float, literals), np.nan])[codes]
    if not is_factor:
        has_long_numbers = np.any(np.abs(numbers) >= MAXIMUM_EXACT_INTEGER)
        if has_long_numbers and _has_float_collisions(literals):
            return convert_to_factor(np.where(np.isnan(numbers), np.array(None), values))
        return numbers
    # Labels such as "1.1" and "1.10" are equal as numbers.
    is_distinct = len(set(numbers[~is_missing])) == len(literals)
    return convert_to_factor(numbers if is_distinct else values)


def _has_float_collisions(literals: list[str]) -> bool:
    """Return whether distinct integers in `literals`, with or without ".0", are equal as floats."""
    digits = (cell.removesuffix(".0") for cell in literals)
    integers = {int(cell) for cell in digits if _INTEGER.fullmatch(cell)}
    return len({float(str(integer)) for integer in integers}) < len(integers)


def _reject_text_among_numbers(column: Column, values: Array, number_format: NumberFormat) -> None:
    """Reject a mostly numeric column, whose text cells are more likely errors than labels."""
    if not is_mostly_numeric(values):
        return
    distinct = pd.factorize(values)[1]
    non_numeric_cells = [
        str(cell) for cell in distinct if not NUMBER.fullmatch(number_format.normalize_cell(cell))
    ]
    line = column.lines[list(values).index(non_numeric_cells[0])]
    hint = f'Pass na="{non_numeric_cells[0]}" if that means missing'
    if is_number_like(non_numeric_cells[0]):
        hint = "Specify the format with decimal= and thousands=, remove any unit from the cells"
    raise InputError(
        f"Column {column.name!r} contains numbers, but also {quote_names(non_numeric_cells, 3)}, "
        f'first on line {line}. {hint}, or pass factors="{column.name}" if these are labels.'
    )
