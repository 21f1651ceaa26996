"""R's text layout for coefficient tables, ANOVA tables and named vectors."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ..._core.number_format import format_number, format_numbers
from ..._core.types import Floats
from .formatting import LINE_WIDTH, format_table

_EPSILON = float(np.finfo(float).eps)
_SIGNIFICANCE_CODES = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_SIGNIFICANCE_LEGEND = "0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def format_named_vector(values: pd.Series, digits: int, spacing: int = 1) -> str:
    """Format `values` under their names, wrapped, with `spacing` spaces after each cell."""
    lines = list(map(str, values.index)), format_numbers(values, digits)
    width = max(len(cell) for line in lines for cell in line)
    cell_count = max(LINE_WIDTH // (width + spacing), 1)
    return "".join(
        "".join(cell.rjust(width) + " " * spacing for cell in line[start : start + cell_count])
        + "\n"
        for start in range(0, len(values), cell_count)
        for line in lines
    )


def round_relative_to_maximum(values: Any, digits: int) -> Any:
    """Round `values` to `digits` significant digits of the largest, like R's `zapsmall`."""
    largest = np.fmax.reduce(np.abs(np.asarray(values)), initial=0)
    return np.round(
        values, max(0, round(digits - math.log10(largest))) if 0 < largest < np.inf else digits
    )


def format_p_values(p_values: Floats, digits: int) -> list[str]:
    """Format `p_values` like R's `format.pval`. Values below machine epsilon print as a bound."""
    texts = np.full(len(p_values), "NA", dtype=object)
    is_fixed_point = p_values >= (1e-4 if digits > 1 else 1e-3)
    for group in (is_fixed_point, ~is_fixed_point & (p_values >= _EPSILON)):
        texts[group] = format_numbers(p_values[group], digits)
    width, bound_digits = max(map(len, texts[p_values >= _EPSILON]), default=0), max(1, digits - 2)
    if width and bound_digits > 1 and width < bound_digits + 6:
        bound_digits = max(1, width - 7)
    separator = "" if bound_digits == 1 and width <= 6 else " "
    texts[p_values < _EPSILON] = f"<{separator}{format_number(_EPSILON, bound_digits)}"
    return list(texts)


def format_coefficient_table(
    table: pd.DataFrame,
    estimate_column_count: int = 2,
    digits: int = 4,
    show_stars: bool = True,
    missing_text: str = "NA",
) -> str:
    """Format a coefficient table like R's `printCoefmat`.

    The first `estimate_column_count` columns have one common format. The last two columns are a
    test statistic and its p-value.
    """
    values, row_count = table.iloc[:, :estimate_column_count].to_numpy(), len(table)
    magnitudes = np.abs(values[np.isfinite(values) & (values != 0)])
    decimals = (
        max(1, digits - 1 - math.floor(math.log10(magnitudes.min()))) if len(magnitudes) else 1
    )
    texts = format_numbers(np.round(values.T.ravel(), decimals), digits)
    texts = [text.rjust(max(map(len, texts))) for text in texts]
    columns = [texts[k * row_count : (k + 1) * row_count] for k in range(estimate_column_count)]
    for name in table.columns[estimate_column_count:-2]:
        columns.append(format_numbers(table[name], digits))
    columns.append(format_numbers(table.iloc[:, -2].round(digits - 1), digits))
    return _format_test_table(table, columns, digits - 1, missing_text, show_stars)


def format_anova_table(table: pd.DataFrame) -> str:
    """Format an ANOVA table as R prints it, without its heading."""
    names = [name for name in table if not name.startswith(("Pr(", "P("))]
    columns = [format_numbers(_round_anova_column(name, table[name]), 5) for name in names]
    return _format_test_table(table, columns, 4, "")


def _round_anova_column(name: str, column: pd.Series) -> pd.Series:
    if name in ("F", "F value", "Cp"):
        return column.round(4)
    return column if name.endswith("Df") else round_relative_to_maximum(column, 5)


def _format_test_table(
    table: pd.DataFrame,
    columns: list[list[str]],
    p_value_digits: int,
    missing_text: str,
    show_stars: bool = True,
) -> str:
    """Lay out the formatted `columns`. One further column in `table` holds p-values."""
    names, legend = list(table.columns), ""
    if len(columns) < len(names):
        p_values = table.iloc[:, -1].to_numpy()
        columns = [*columns, format_p_values(p_values, p_value_digits)]
        if show_stars and (p_values < 0.1).any():
            codes = [
                next((code for level, code in _SIGNIFICANCE_CODES if p_value <= level), "")
                for p_value in p_values
            ]
            columns.append([code.ljust(max(map(len, codes))) for code in codes])
            names, legend = [*names, ""], f"---\nSignif. codes:  {_SIGNIFICANCE_LEGEND}\n"
    cells = [
        [name, *(missing_text if text == "NA" else text for text in column)]
        for name, column in zip(names, columns, strict=True)
    ]
    return format_table(cells, list(map(str, table.index))) + legend
