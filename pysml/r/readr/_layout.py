"""The arrangement of records as a table, and the diagnosis of an irregular one."""

import itertools
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.vector_tools import to_flag, to_strings
from ..dplyr._tables import repair_names
from ._records import BLANKS, Record

_OTHER_DELIMITERS = ",;\t|"


class Layout(NamedTuple):
    """The column names, the matrix of fields, and the line on which each row starts."""

    names: list[str]
    grid: Any
    line_numbers: list[int]


def report_problem(message: str) -> None:
    """Warn about a file that gives R's table, but probably not the intended one."""
    warnings.warn(message, UserWarning, stacklevel=2)


def arrange_records(
    records: Iterator[Record], col_names: Any, limit: int | None, delimiter: str, trims: bool
) -> Layout:
    """Return the table of at most `limit` rows. The first record sets the number of columns."""
    if (first := next(records, None)) is None:
        return Layout([], np.empty((0, 0), object), [])
    width, is_given = len(first[1]), to_atomic(col_names).type == "character"
    if has_header := not is_given and to_flag("col_names", col_names):
        names = [name.strip(BLANKS) if trims else name for name in first[1]]
        names = names if delimiter else [name or f"X{k}" for k, name in enumerate(names, 1)]
    else:
        names = list(to_strings(col_names))[:width] if is_given else []
        names += [f"X{k}" for k in range(len(names) + 1, width + 1)]
        records = itertools.chain([first], records)
    cells: list[str | None] = []
    line_numbers, short_lines = [], []
    for line_number, fields in itertools.islice(records, limit):
        if len(fields) > width and (delimiter or fields[width:] != [""]):
            raise InputError(
                f"Line {line_number} has {len(fields)} fields, but line {first[0]} has {width}. "
                + (_suggest_option(first, delimiter) or "Set skip if a title precedes the table.")
            )
        line_numbers.append(line_number)
        cells += fields[:width]
        if len(fields) < width:
            cells += [None] * (width - len(fields))
            short_lines += [line_number] * any(fields)
    layout = Layout(repair_names(names), np.array(cells, object).reshape(-1, width), line_numbers)
    if has_header and (suggestion := _suggest_option(first, delimiter)):
        report_problem(f"The table has only the columns {layout.names}. {suggestion}")
    elif delimiter:
        _report_gaps(layout, names, short_lines)
    return layout


def _suggest_option(header: Record, delimiter: str) -> str | None:
    """Return the option that the first record calls for, if it is no header for `delimiter`."""
    line_number, fields = header
    if fields[:1] and fields[0].startswith("sep="):
        return f"Line {line_number} only declares the delimiter. Set skip={line_number}."
    others = [item for item in _OTHER_DELIMITERS if item != delimiter and item in "".join(fields)]
    if len(fields) == 1 and others:
        return f"Line {line_number} contains {others[0]!r}. Pass that to read_delim as delim."
    return None


def _report_gaps(layout: Layout, names: list[str], short_lines: list[int]) -> None:
    """The first column may lack a name, because `write.csv` writes the row names there."""
    if short_lines:
        report_problem(
            f"Line {short_lines[0]} has fewer than {len(names)} fields. The rest are NA."
        )
    if "" in names[1:]:
        report_problem(
            f"The header has no name for the column {layout.names[names.index('', 1)]!r}. Set "
            "skip if it is a title, or remove the delimiter at the end of each line."
        )
    if len(names) > 1:
        for index in np.flatnonzero(layout.grid[:, 0] == ""):
            if all(field == "" for field in layout.grid[index]):
                report_problem(
                    f"Line {layout.line_numbers[index]} only has delimiters. Its row is NA."
                )
                break
