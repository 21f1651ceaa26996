"""Classification of NA in a text file as a missing value or a label, such as North America."""

import re
from collections.abc import Collection
from functools import cached_property

import numpy as np

from .._core.errors import InputError
from .._core.types import Array
from .cells import Column, QuotedCell
from .column_types import LOGICALS, is_mostly_numeric

_ABBREVIATION = re.compile(r"[A-Z]{2,5}")
_DIGIT = re.compile(r"\d")


def mask_cells(column: Column, markers: Collection[str]) -> Array:
    """Return the cells of `column` with None for those in `markers`."""
    return np.array([None if cell in markers else cell for cell in column.cells], object)


class NAResolver:
    """Interprets NA using all `columns` of a file. `markers` are the other missing-value codes."""

    def __init__(self, columns: list[Column], markers: frozenset[str]) -> None:
        self._columns, self._markers = columns, markers

    def mask_missing(self, column: Column) -> Array:
        """Return the cells of `column` with None for the missing ones."""
        values = mask_cells(column, self._markers)
        indices = np.flatnonzero(values == "NA")
        if not len(indices):
            return values
        is_quoted = np.array([isinstance(cell, QuotedCell) for cell in values[indices]])
        # Quotes mark text, unless the writer also quotes the NA of its numeric columns.
        if is_quoted.any() and not (
            self._is_fully_quoted and self._has_na_in_numeric_or_logical_column
        ):
            values[indices[~is_quoted]] = None
            return values
        if not self._is_na_missing(column):
            raise InputError(
                f"In column {column.name!r}, NA (first on line {column.lines[indices[0]]}) may be "
                'a missing value or a label. Pass na="NA" if it is missing, or '
                f'na_as_label="{column.name}" if it is a label.'
            )
        values[indices] = None
        return values

    def _is_na_missing(self, column: Column) -> bool:
        if self._is_numeric_or_logical(column):
            return True
        labels = self._get_other_cells(column)
        if not self._is_fully_quoted and (
            all(isinstance(cell, QuotedCell) for cell in labels) or self._has_quoted_na
        ):
            return True
        distinct = set(labels)
        if all(map(_DIGIT.search, distinct)):  # Dates or identifiers.
            return True
        return self._has_na_in_numeric_or_logical_column and not any(
            map(_ABBREVIATION.fullmatch, distinct)
        )

    def _get_other_cells(self, column: Column) -> list[str]:
        return [cell for cell in column.cells if cell != "NA" and cell not in self._markers]

    def _is_numeric_or_logical(self, column: Column) -> bool:
        """Return whether `column` is numeric or logical, in which case NA cannot be a label."""
        cells = self._get_other_cells(column)
        distinct = set(cells)
        return distinct <= set(LOGICALS) or distinct == {"T", "F"} or is_mostly_numeric(cells)

    @cached_property
    def _has_na_in_numeric_or_logical_column(self) -> bool:
        return any(
            "NA" in column.cells
            and self._get_other_cells(column)
            and self._is_numeric_or_logical(column)
            for column in self._columns
        )

    @cached_property
    def _has_quoted_na(self) -> bool:
        cells = (cell for column in self._columns for cell in column.cells)
        return any(cell == "NA" and isinstance(cell, QuotedCell) for cell in cells)

    @cached_property
    def _is_fully_quoted(self) -> bool:
        cells = (cell for column in self._columns for cell in column.cells)
        return all(isinstance(cell, QuotedCell) for cell in cells if cell)
