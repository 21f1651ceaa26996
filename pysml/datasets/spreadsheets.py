"""Reading of a spreadsheet into rows of typed cells."""

import datetime
from io import BytesIO
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError

from .._core.errors import InputError, quote_names, suggest_name
from .cells import ErrorCell, FormulaCell, Grid, Row, TextCell, TimeCell, drop_empty_rows
from .formulas import find_uncomputed_formulas
from .source import Source


def read_sheet(source: Source, name: str | None) -> Grid:
    """Return the sheet `name`, or the only one that has cells."""
    path = source.path
    try:
        with CalamineWorkbook.from_filelike(BytesIO(source.content)) as workbook:
            if name is not None and name not in workbook.sheet_names:
                hint = suggest_name(name, workbook.sheet_names)
                raise InputError(f"{path} has no sheet {name!r}. {hint}")
            sheets = {
                title: workbook.get_sheet_by_name(title, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True, empty_as_none=True
                )
                for title in (workbook.sheet_names if name is None else [name])
            }
    except PasswordError:
        raise InputError(f"{path} is encrypted. Save it without a password.") from None
    except (CalamineError, OSError) as error:
        raise InputError(f"{path} is damaged, or is not a spreadsheet ({error}).") from None
    non_empty_titles = [title for title, values in sheets.items() if any(map(_has_value, values))]
    if len(non_empty_titles) > 1:
        raise InputError(
            f"{path} has the sheets {quote_names(non_empty_titles)}. Choose one with name=."
        )
    if not sheets:
        return Grid([], None)
    title = (non_empty_titles or list(sheets))[0]
    rows = [list(map(_convert_cell, values)) for values in sheets[title]]
    formulas = find_uncomputed_formulas(source, title, sheets[title])
    if formulas:  # They may lie outside the range that has values.
        row_count, column_count = (max(indices) + 1 for indices in zip(*formulas, strict=True))
        column_count = max([column_count, *map(len, rows)])
        rows += [[] for _ in range(row_count - len(rows))]
        rows = [cells + [""] * (column_count - len(cells)) for cells in rows]
        for (row_index, column_index), formula in formulas.items():
            rows[row_index][column_index] = FormulaCell(formula)
    return Grid(drop_empty_rows([Row(line, cells) for line, cells in enumerate(rows, 1)]), None)


def _has_value(values: list[Any]) -> bool:
    return any(map(_convert_cell, values))


def _convert_cell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str):
        return TextCell(value.strip())
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, CellError):
        return ErrorCell(value.value)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        cell = TimeCell(value if isinstance(value, datetime.timedelta) else value.isoformat())
        if isinstance(value, datetime.time):
            value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
        cell.value = value
        return cell
    return "" if value is None else str(value)
