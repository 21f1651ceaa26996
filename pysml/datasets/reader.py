"""Reading of text files, spreadsheets and R files into data frames."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._core import input_validation
from .._core.errors import InputError, suggest_name
from .._core.factor import format_level
from .cells import Column
from .column_types import MAXIMUM_EXACT_INTEGER, convert_to_factor, convert_typed_text, infer_column
from .header_detection import TableLayout
from .missing_values import NAResolver, mask_cells
from .r_tables import read_r_table
from .sheet_columns import convert_sheet_column
from .source import Source, extract_text_file, read_source
from .tokenizer import tokenize_text


def read(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    header: int | bool | None = None,
    row_names: str | bool | None = None,
    na: str | float | list[str | float] | None = None,
    na_as_label: str | list[str] | None = None,
    factors: str | list[str] | None = None,
    name: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table from a text file, a spreadsheet, or R's .rds or .RData.

    Text becomes factors, and the columns of a spreadsheet or an R file keep their types. If a
    file is ambiguous, the error message names the option that selects an interpretation.

    Parameters
    ----------
    path : str or pathlib.Path
        The file. It may be compressed with gzip, bzip2, xz or zstd, and a text file with zip.
    sep : str, optional
        The separator of a text file; " " means any run of whitespace. Detected by default.
    decimal, thousands : str, optional
        The decimal mark ("." or ",") and the thousands separator. By default the decimal mark is
        detected. With either option, a sheet's text cells are parsed as numbers too.
    header : int or bool, optional
        The 1-based line number of the column names, True for the first non-empty line, or False
        if there is no header. Detected by default.
    row_names : str or bool, optional
        The column that names the rows, True for the first, or False for none. By default,
        an unnamed first column with distinct values is used.
    na : str, float or list, optional
        Strings or numbers that denote a missing value, besides an empty cell. NA needs to be
        listed only where it could be a label.
    na_as_label : str or list of str, optional
        The columns in which NA is a label, such as North America, even if `na` lists it.
    factors : str or list of str, optional
        The columns to read as factors, regardless of their content.
    name : str, optional
        The sheet of a workbook, the file in a zip archive, or the table in an R file, such as
        "study$train".
    encoding : str, optional
        The encoding of a text file, UTF-8 by default, or of R's strings that declare none.

    Returns
    -------
    pandas.DataFrame
        The table. For an R file, `attrs` has the "contrasts", "units" and "value_labels" of the
        columns.

    Raises
    ------
    InputError
        If the file is damaged or ambiguous, or an option does not apply to its format.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from pysml import datasets
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = Path(directory, "trial.csv")
    ...     _ = path.write_text("dose;group\\n1,5;a\\n?;b\\n")
    ...     datasets.read(path, na="?")
       dose group
    0   1.5     a
    1   NaN     b
    """
    source = read_source(Path(path))
    factor_names, na_label_names = _format_items(factors), _format_items(na_as_label)
    markers = _format_items(na)
    if source.format == "r":
        _reject_options(source, decimal=decimal, thousands=thousands, header=header, sep=sep)
        frame = read_r_table(source, name, encoding)
        frame = _set_row_names(frame, row_names)
        _require_columns([*factor_names, *na_label_names], list(frame.columns))
        _mask_markers(frame, markers, na_label_names, keeps_integers=True)
        return _convert_text_columns(frame, factor_names)
    if decimal not in (None, ".", ",") or (thousands is not None and thousands == decimal):
        raise InputError('decimal must be "." or ",", and thousands must differ from it.')
    if header is not None and not isinstance(header, bool):
        header = input_validation.validate_integer("header", header, minimum=1)
    if source.format == "spreadsheet":
        from .spreadsheets import read_sheet

        _reject_options(source, sep=sep, encoding=encoding)
        grid = read_sheet(source, name)
    else:
        if source.is_archive:
            source = extract_text_file(source, name)
        else:
            _reject_options(source, name=name)
        grid = tokenize_text(source, sep, encoding or "utf-8-sig", header)
    layout = TableLayout.from_grid(grid, header, row_names)
    _require_columns([*factor_names, *na_label_names], layout.names)
    frame = _convert_columns(layout, decimal, thousands, markers, na_label_names, factor_names)
    # A numeric marker also matches other representations of its value, such as -999.0.
    numbers = [format_level(item) for item in _list_items(na) if not isinstance(item, str)]
    _mask_markers(frame, numbers, [], keeps_integers=False)
    return frame


def _convert_columns(
    layout: TableLayout,
    decimal: str | None,
    thousands: str | None,
    na: list[str],
    na_label_names: list[str],
    factor_names: list[str],
) -> pd.DataFrame:
    columns = [
        Column(str(name), cells, layout.lines)
        for name, cells in zip(layout.names, layout.columns, strict=True)
    ]
    number_format, markers = layout.detect_number_format(decimal, thousands), frozenset(("", *na))
    resolver, converted = NAResolver(columns, markers), {}
    for column in columns:
        is_factor, keeps_na = column.name in factor_names, column.name in na_label_names
        column_markers = markers - {"NA"} if keeps_na else markers
        if layout.sep is None:
            explicit_format = number_format if decimal or thousands else None
            values = convert_sheet_column(
                column, column_markers, explicit_format, is_factor, keeps_na
            )
        else:
            cells = (
                mask_cells(column, column_markers) if keeps_na else resolver.mask_missing(column)
            )
            values = infer_column(column, cells, number_format, is_factor)
        converted[column.name] = values
    return pd.DataFrame(converted, layout.index)


def _reject_options(source: Source, **options: Any) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name}= does not apply to {source.path.name}. Omit it.")


def _mask_markers(
    frame: pd.DataFrame, markers: list[str], na_label_names: list[str], *, keeps_integers: bool
) -> None:
    """Set the numbers, strings and levels that `markers` name to missing."""
    numbers = pd.to_numeric(pd.Series(markers, dtype=object), errors="coerce").dropna()
    for index, (name, column) in enumerate(list(frame.items()) if markers else []):
        texts = set(markers) - {"NA"} if name in na_label_names else set(markers)
        if column.dtype == "category":
            levels = [level for level in column.cat.categories if format_level(level) in texts]
            frame.isetitem(index, column.cat.remove_categories(levels))
            contrasts = frame.attrs.get("contrasts", {})
            if levels and isinstance(contrasts.get(name), dict):
                del contrasts[name]  # As in R, removing a level drops the contrast matrix.
        elif column.dtype.kind in "iuf":
            is_missing = column.isin(numbers)
            is_integer = is_missing.any() and column.dtype.kind == "i"
            if is_integer and (keeps_integers or column.abs().max() > MAXIMUM_EXACT_INTEGER):
                column = column.astype("Int64")
            frame.isetitem(index, column.mask(is_missing))
        elif _is_text_column(column):
            frame.isetitem(index, column.mask(column.isin(texts)))


def _list_items(items: Any) -> list[Any]:
    if items is None:
        return []
    return list(items) if np.iterable(items) and not isinstance(items, str) else [items]


def _format_items(items: Any) -> list[str]:
    return [format_level(item) for item in _list_items(items)]


def _require_columns(required: list[str], names: list[str]) -> None:
    for name in required:
        if name not in names:
            raise InputError(f"The file has no column {name!r}. {suggest_name(name, names)}")


def _set_row_names(frame: pd.DataFrame, row_names: str | bool | None) -> pd.DataFrame:
    if isinstance(row_names, str):
        _require_columns([row_names], list(frame.columns))
        return frame.set_index(row_names)
    return frame.set_index(frame.columns[0]) if row_names else frame


def _is_text_column(column: pd.Series) -> bool:
    if column.dtype.kind != "O" or column.dtype == "category":
        return False
    return pd.api.types.infer_dtype(column) == "string" or bool(column.isna().all())


def _convert_text_columns(frame: pd.DataFrame, factor_names: list[str]) -> pd.DataFrame:
    for index, (name, column) in enumerate(list(frame.items())):
        if name in factor_names and column.dtype != "category":
            frame.isetitem(index, convert_to_factor(column))
        elif _is_text_column(column):
            frame.isetitem(index, convert_typed_text(column))
    return frame
