"""R's printed form of numeric vectors and matrices."""

from typing import Any

import pandas as pd

from ..._core.number_format import format_numbers
from .coefficient_format import format_named_vector
from .formatting import LINE_WIDTH, format_table


def format_vector(values: Any, digits: int = 7) -> str:
    """Format a Series under its names, or an array after the index of each line's first value."""
    if isinstance(values, pd.Series):
        return format_named_vector(values, digits)
    cells = format_numbers(values, digits)
    width, label_width = max(map(len, cells)) + 1, len(f"[{len(cells)}]")
    count = max((LINE_WIDTH - label_width) // width, 1)
    return "".join(
        f"[{start + 1}]".rjust(label_width)
        + "".join(cell.rjust(width) for cell in cells[start : start + count])
        + "\n"
        for start in range(0, len(cells), count)
    )


def format_matrix(matrix: pd.DataFrame, digits: int = 7) -> str:
    """Format a matrix. An axis with a `RangeIndex` has no names."""
    row_names, column_names = (list(map(str, axis)) for axis in matrix.axes)
    if isinstance(matrix.index, pd.RangeIndex):
        width = len(f"[{len(matrix)},]")
        row_names = [f"[{k + 1},]".rjust(width) for k in range(len(matrix))]
    if isinstance(matrix.columns, pd.RangeIndex):
        column_names = [f"[,{k + 1}]" for k in range(matrix.shape[1])]
    pairs = zip(column_names, matrix.to_numpy().T, strict=True)
    return format_table(
        [[name, *format_numbers(values, digits)] for name, values in pairs], row_names
    )
