"""Detection of spreadsheet formulas that have no computed value.

calamine reads only stored values, so it returns these cells as empty, or as a placeholder.
"""

import re
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree import ElementTree

from .._core.errors import InputError
from .source import Source

_XLSX_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
_XLSX_RECALCULATION_FLAG = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
Formulas = dict[tuple[int, int], str]


def find_uncomputed_formulas(source: Source, sheet: str, values: list[list[Any]]) -> Formulas:
    """Return the formulas of `sheet` that have no computed entry in `values`, by 0-based index.

    The binary formats, .xls and .xlsb, store a value with every formula.
    """
    if not zipfile.is_zipfile(BytesIO(source.content)):
        return {}
    try:
        with zipfile.ZipFile(BytesIO(source.content)) as archive:
            names = archive.namelist()
            if "content.xml" in names:
                return dict(_find_ods_formulas(archive.read("content.xml"), sheet))
            parts = (name for name in names if name.endswith(".xml") and "worksheets/" in name)
            # openpyxl is slow, so it reads only workbooks that have formulas.
            if not any(_XLSX_FORMULA.search(archive.read(name)) for name in parts):
                return {}
            workbook = b"".join(archive.read(name) for name in names if name.endswith("book.xml"))
        formulas = _read_xlsx_formulas(source.content, sheet)
    except (zipfile.BadZipFile, ElementTree.ParseError, KeyError, ValueError, OSError) as error:
        raise InputError(f"Cannot read the formulas of {source.path}: {error}.") from None
    stored_values = {
        (row, column): values[row][column]
        if row < len(values) and column < len(values[0])
        else None
        for row, column in formulas
    }
    # XlsxWriter stores 0 for every formula, and asks the application to recalculate.
    if _XLSX_RECALCULATION_FLAG.search(workbook) and not any(stored_values.values()):
        return formulas
    return {index: formula for index, formula in formulas.items() if stored_values[index] is None}


def _read_xlsx_formulas(content: bytes, sheet: str) -> Formulas:
    import openpyxl

    # openpyxl warns about styles and extensions, which do not matter here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        worksheet = openpyxl.load_workbook(BytesIO(content), read_only=True)[sheet]
        worksheet.reset_dimensions()  # Some writers record a wrong range.
        return {
            (cell.row - 1, cell.column - 1): str(getattr(cell.value, "text", cell.value))
            for row in worksheet.iter_rows()
            for cell in row
            if cell.data_type == "f"
        }


def _find_ods_formulas(content: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], str]]:
    if b":formula=" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    table = next(table for table in tables if table.get(f"{_TABLE}name") == sheet)
    row_index = 0
    for row in table.iter(f"{_TABLE}table-row"):
        column_index = 0
        for cell in row:
            formula = cell.get(f"{_TABLE}formula")
            # A result of "" has no value type, but it has a paragraph.
            if formula and cell.get(f"{_OFFICE}value-type") is None and len(cell) == 0:
                yield (row_index, column_index), formula.removeprefix("of:")
            column_index += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        row_index += int(row.get(f"{_TABLE}number-rows-repeated", 1))
