"""Detection of the header, the row names and the data columns in a grid of cells."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Self

import pandas as pd

from .._core.errors import InputError, quote_names, suggest_name
from .cells import Grid, Row
from .number_formats import NumberFormat, infer_number_format, is_number_like

# The column names that R, readr and pandas assign to row names when they read and rewrite a table.
_ROW_NAME_HEADERS = ("X", "X1", "...1", "Unnamed: 0", "rownames", "row.names", "Row.names")
_SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True)
class TableLayout:
    """The named data columns of a file. `lines` has the line number of each data row."""

    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]
    index: pd.Index
    sep: str | None

    @classmethod
    def from_grid(cls, grid: Grid, header: int | None, row_names: str | bool | None) -> Self:
        """Locate the table in `grid`. `header` and `row_names` are detected if they are None."""
        if not grid.rows:
            raise InputError("The file is empty.")
        if header is False:
            body = grid.rows
            names = [f"V{column_index + 1}" for column_index in range(len(body[0].cells))]
        else:
            header_index = _find_header_index(grid.rows, header)
            names, body = grid.rows[header_index].cells, grid.rows[header_index + 1 :]
        if not body:
            raise InputError("The file has column names but no rows.")
        names, columns = _extract_columns(names, body)
        index = pd.RangeIndex(len(body))
        if (row_name_index := _find_row_name_column(names, columns, row_names)) is not None:
            names.pop(row_name_index)
            labels = columns.pop(row_name_index)
            index = index if _is_row_numbering(labels) else pd.Index(list(map(str, labels)))
        _validate_names(names, row_names)
        return cls(
            [name or "X" for name in names], columns, [r.line for r in body], index, grid.sep
        )

    def detect_number_format(self, decimal: str | None, thousands: str | None) -> NumberFormat:
        """Return the number format of the cells, detecting the marks that are None."""
        return infer_number_format(self.columns, self.lines, self.sep, decimal, thousands)


def _find_header_index(rows: list[Row], header: int | None) -> int:
    """Return the index of the header in `rows`.

    By default it is the first row that has at most one non-empty cell fewer than most rows.
    """
    if header is not None:
        lines = [row.line for row in rows]
        if header not in lines and header is not True:
            raise InputError(f"header is {header}, but that line is empty or beyond the file.")
        return 0 if header is True else lines.index(header)
    cell_counts = [sum(map(bool, row.cells)) for row in rows[:200]]
    modal_count = Counter(reversed(cell_counts)).most_common(1)[0][0]
    if modal_count == 1:
        _reject_title_above_one_column(rows[:200])
    header_index = next(k for k, count in enumerate(cell_counts) if count >= modal_count - 1)
    # Above two columns, one cell is a title unless it is write.table's name for the second.
    while cell_counts[header_index] == 1 < modal_count and header_index + 2 < len(cell_counts):
        if not rows[header_index].cells[0] or not _is_text_row(rows[header_index + 1]):
            break
        if cell_counts[header_index + 1] > 1 and all(map(_is_text_row, rows[header_index:200])):
            raise InputError(
                f"Line {rows[header_index].line} may be a title, or the name of one column beside "
                "row names. Pass header=LINE for the line with the column names."
            )
        header_index += 1
    _reject_ambiguous_header(rows[header_index], rows[header_index + 1 : header_index + 50])
    return header_index


def _reject_title_above_one_column(rows: list[Row]) -> None:
    """Reject a possible title. With one column, only a comment sign or an empty line marks it."""
    indices_after_empty_lines = [
        k for k in range(1, len(rows)) if rows[k].line > rows[k - 1].line + 1
    ]
    has_heading = (
        len(indices_after_empty_lines) == 1
        and indices_after_empty_lines[0] <= 3
        and _is_text_row(rows[indices_after_empty_lines[0]])
    )
    has_line_break = any("\n" in cell for row in rows[:3] for cell in row.cells)
    if (has_heading and not has_line_break) or rows[0].cells[0].startswith(("# ", "```")):
        raise InputError(
            f"Line {rows[0].line} may be a title, or the name of the only column. "
            "Pass header=LINE for the line with the column name."
        )


def _reject_ambiguous_header(row: Row, following_rows: list[Row]) -> None:
    cells = [cell for cell in row.cells if cell not in ("", "NA")]
    has_repeated_name = any(
        name == cell != ""
        for other in following_rows
        if other.cells != row.cells
        for name, cell in zip(row.cells[::-1], other.cells[::-1], strict=False)
    )
    if has_repeated_name or 2 * sum(map(is_number_like, cells)) >= len(cells):
        raise InputError(
            f"Line {row.line} looks like data, not like column names. Pass header=False if the "
            "file has no column names, or header=LINE for their line."
        )
    if (
        len(following_rows) > 1
        and _is_text_row(following_rows[0])
        and not _is_text_row(following_rows[1])
    ):
        pairs = zip(following_rows[0].cells, following_rows[1].cells, strict=False)
        if sum(bool(upper) and is_number_like(lower) for upper, lower in pairs) > 1:
            raise InputError(
                f"Lines {row.line} and {following_rows[0].line} both look like column names. "
                "Pass header=LINE for the line that has them, and remove any line of units."
            )


def _is_text_row(row: Row) -> bool:
    return not any(is_number_like(cell) or cell == "NA" for cell in row.cells)


def _extract_columns(names: list[str], body: list[Row]) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return the names and cells of the columns, except those with neither a name nor a value."""
    column_count = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    for line, cells in body:
        if cells == names:
            raise InputError(f"Line {line} repeats the column names. Remove it.")
        if len(cells) < column_count or any(cells[column_count:]):
            raise InputError(
                f"Line {line} has {len(cells)} cells where the others have {column_count}. "
                "Correct or remove it, or pass the separator with sep=."
            )
    columns = list(zip(*(row.cells[:column_count] for row in body), strict=True))
    if len(names) == column_count - 1:
        # write.table writes no header for the row names; otherwise each line ends in a separator.
        names = ["", *names] if any(columns[-1]) else [*names, ""]
    if len(names) < column_count or any(names[column_count:]):
        raise InputError(
            f"There are {len(names)} column names for rows of {column_count} cells. "
            "Pass header=LINE for the line with the names, or the separator with sep=."
        )
    retained_indices = [j for j in range(column_count) if names[j] or any(columns[j])]
    columns = [columns[j] for j in retained_indices]
    _reject_footer(columns, body[-1].line)
    return [names[j] for j in retained_indices], columns


def _reject_footer(columns: list[tuple[str, ...]], line: int) -> None:
    first, *others = (column[-1] for column in columns)
    if len(columns[0]) < 3 or columns[0].count(first) > 1:
        return
    if others and _SUMMARY_LABEL.fullmatch(first):
        raise InputError(f"Line {line}, {first!r}, looks like a summary of the others. Remove it.")
    if len(others) > 1 and not any(others) and not is_number_like(first):
        raise InputError(f"Line {line}, {first!r}, looks like a note. Remove it.")


def _find_row_name_column(
    names: list[str], columns: list[tuple[str, ...]], row_names: str | bool | None
) -> int | None:
    if isinstance(row_names, str):
        if row_names not in names:
            raise InputError(
                f"The file has no column {row_names!r}. {suggest_name(row_names, names)}"
            )
        return names.index(row_names)
    if row_names is not None:
        return 0 if row_names else None
    is_distinct = len(set(columns[0])) == len(columns[0])
    if not names[0] and is_distinct:
        return 0
    is_integer = all(cell.isdigit() for cell in columns[0])
    is_text = not any(map(is_number_like, columns[0]))
    if not names[0] or (
        names[0] in _ROW_NAME_HEADERS and is_distinct and len(names) > 2 and (is_integer or is_text)
    ):
        raise InputError(
            f"The first column, {names[0]!r}, may contain row names. "
            "Pass row_names=True if it does, or row_names=False if it is a variable."
        )
    return None


def _is_row_numbering(labels: tuple[str, ...]) -> bool:
    return any(labels == tuple(map(str, range(k, k + len(labels)))) for k in (0, 1))


def _validate_names(names: list[str], row_names: str | bool | None) -> None:
    if "" in names[row_names is False :]:
        raise InputError("A column has no name. Add one, or pass header=LINE for the header line.")
    if duplicates := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"More than one column is named {quote_names(duplicates)}. Rename them.")
