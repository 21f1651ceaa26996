"""Cells, rows and columns of a file. A subclass of `str` records a cell's type or quoting."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple


class QuotedCell(str):
    """A field of a text file that was in quotes."""

    __slots__ = ()


class TextCell(str):
    """A spreadsheet cell of type text."""

    __slots__ = ()


class ErrorCell(str):
    """A spreadsheet cell that contains an error, such as #DIV/0!."""

    __slots__ = ()


class FormulaCell(str):
    """The formula of a spreadsheet cell whose value was never computed."""

    __slots__ = ()


class TimeCell(str):
    """A spreadsheet cell that contains a date or a duration."""

    value: datetime.date | datetime.timedelta


class Row(NamedTuple):
    """The cells of one record, and its 1-based line number in the file."""

    line: int
    cells: list[str]


class Grid(NamedTuple):
    """The rows that are not empty. A sheet has no `sep`, and its numbers have decimal points."""

    rows: list[Row]
    sep: str | None


class Column(NamedTuple):
    """The cells below the header `name`, and the line of each."""

    name: str
    cells: Sequence[str]
    lines: Sequence[int]


def drop_empty_rows(rows: list[Row]) -> list[Row]:
    """Return the rows that have a non-empty cell."""
    return [row for row in rows if any(row.cells)]
