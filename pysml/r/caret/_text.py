"""R's layouts of matrices and tables, and caret's wrapping of sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.factor import format_level
from ..._core.number_format import format_numbers
from .._common.formatting import LINE_WIDTH, format_table

_FULL_LINE = re.compile(r"(?s).+(?=\s\S*\s\S*\Z)")  # up to the last space but one


def format_values(values: Any, digits: int = 7) -> list[str]:
    """Format a column as R's `format` does: numbers and flags are right-aligned, text is not."""
    array = np.asarray(values)
    is_number = array.dtype.kind in "iuf"
    texts = format_numbers(array, digits) if is_number else [*map(format_level, array)]
    width = max(map(len, texts), default=0)
    align = str.rjust if array.dtype.kind in "iufb" else str.ljust
    return [align(text, width) for text in texts]


def format_text_columns(columns: Sequence[Sequence[str]], gap: int = 1) -> str:
    """Left-align `columns`, whose first cells are headers, with `gap` spaces before each."""
    padded = [
        [" " * (gap - 1) + cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns
    ]
    return format_table(padded, [""] * (len(columns[0]) - 1))


def format_properties(properties: Sequence[tuple[str, str]]) -> str:
    """Align pairs of a label and a value at their colons. An empty label gives a blank line."""
    labels = [label and f"{label} :" for label, _ in properties]
    width = max(map(len, labels))
    aligned = [label.rjust(width) for label in labels]
    return format_text_columns([["", *aligned], ["", *(value for _, value in properties)]])


def format_number_columns(
    frame: pd.DataFrame, digits: int, undefined: Mapping[str, Any] | None = None
) -> str:
    """Format a numeric matrix. `undefined` masks, by column, the cells that are NaN and not NA."""
    columns = []
    for name, values in frame.items():
        cells = format_numbers(values, digits)
        for row in np.flatnonzero((undefined or {}).get(str(name), [])):
            cells[row] = "NaN"
        columns.append([str(name), *cells])
    return format_table(columns, [*map(str, frame.index)])


def format_counts(table: pd.DataFrame) -> str:
    """Format a two-way table under the names of its dimensions."""
    row_title, column_title = (str(axis.name or "") for axis in table.axes)
    cells = np.reshape(format_values(table.to_numpy().ravel()), table.shape)
    columns = [[str(name), *values] for name, values in zip(table.columns, cells.T, strict=True)]
    width = max(len(row_title), *(len(str(label)) + 2 for label in table.index))
    label_width = max(len(str(label)) for label in table.index)
    labels = [f"{label!s:{label_width}}".rjust(width) for label in table.index]
    lines = format_table(columns, labels).splitlines(keepends=True)
    for header in range(0, len(lines), len(table) + 1):
        lines[header] = f"{'':{width}}{column_title}\n{row_title:{width}}{lines[header][width:]}"
    return "".join(lines)


def _iterate_lines(text: str) -> Iterator[str]:
    start = 0
    while len(text) > (end := start + LINE_WIDTH) and (line := _FULL_LINE.match(text, start, end)):
        yield line[0]
        start = line.end()
    yield text[start:]


def wrap_sentences(text: str) -> str:
    """Wrap `text` as R's printed output is: of more than three lines, the middle ones are lost."""
    lines = list(_iterate_lines(text))
    return "\n".join(lines[:1] + lines[1:][-2:])
