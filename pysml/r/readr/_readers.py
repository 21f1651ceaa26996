"""The readers of delimited text."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic
from ..._rlang.containers import SpecTibble
from ..._rlang.vector_tools import to_count, to_flag, to_string
from ..base._files import validate_columns
from ..dplyr._tables import Columns, build_tibble
from ._fields import FieldParser, Fields
from ._layout import arrange_records, report_problem
from ._records import (
    guess_delimiter,
    iterate_records,
    iterate_words,
    load_text,
    remove_comments,
    to_limit,
)

DEFAULT_KEY = ".default"
SKIPPED_LETTERS = ("_", "-")


def read_delim(
    file: str | Path,
    delim: str | None = None,
    quote: str = '"',
    *,
    col_names: Any = True,
    col_types: Any = None,
    na: Any = ("", "NA"),
    comment: str = "",
    trim_ws: bool = False,
    skip: int = 0,
    n_max: float | None = None,
    skip_empty_rows: bool = True,
    decimal_mark: str = ".",
    encoding: str = "utf-8",
    column_types: Mapping[str, type] | None = None,
) -> pd.DataFrame:
    """Read a delimited text file into a tibble.

    The type of a column is the first of logical, double, number with grouping marks, date and
    string that fits all its fields. An empty or repeated name gets "..." and its number from 1.

    Parameters
    ----------
    file : str or pathlib.Path
        The path or URL, or the text itself if it has a line break. A local file may be compressed.
    delim : str, optional
        The field separator. By default it is inferred from the first lines. The empty string
        means any run of spaces and tabs, without quoting.
    quote : str, default="\""
        The quote character. The empty string disables quoting.
    col_names : bool or sequence of str, default=True
        Whether the first line holds the column names, or the names themselves. Other columns
        are named "X" and their number from 1.
    col_types : str or dict, optional
        A letter for each column: "l" (logical), "i" (integer), "d" (double), "n" (as
        `parse_number`), "c" (string), "f" (factor), "D" (date), "?" (inferred) or "_" (skipped).
        A dict has letters or lists of levels by column name, and ".default" for the others.
        A field that is invalid for its letter is missing.
    na : str or sequence of str, default=("", "NA")
        The fields to read as missing.
    comment : str, default=""
        The text that starts a comment.
    trim_ws : bool, default=False
        Whether to remove the spaces and tabs around each field.
    skip : int, default=0
        The number of lines to skip at the start.
    n_max : int, optional
        The maximum number of rows.
    skip_empty_rows : bool, default=True
        Whether to skip blank lines.
    decimal_mark : {".", ","}, default="."
        The decimal separator, as in R's `locale`. The other character is the grouping mark.
    encoding : str, default="utf-8"
        The encoding of the file, as in R's `locale`.
    column_types : mapping, optional
        The type that the caller requires of each listed column, in a table with at least one row.
        `float` and `int` require numbers, `bool` logical values, and `str` reads any text.

    Returns
    -------
    base.SpecTibble
        The data.

    Raises
    ------
    InputError
        If `file` cannot be opened or parsed, or violates `column_types`.

    Warns
    -----
    UserWarning
        If the table is probably not the intended one, as with text in a column of numbers.

    Examples
    --------
    >>> from pysml.r import readr
    >>> readr.read_delim('id;x\\n007;"1,200"\\n', ";").to_dict("list")
    {'id': ['007'], 'x': [1200.0]}
    """
    parser, required_types = FieldParser(decimal_mark), column_types or {}
    skip, skips_empty = to_count("skip", skip), to_flag("skip_empty_rows", skip_empty_rows)
    try:
        text = remove_comments(load_text(file, encoding), comment, quote)
        delimiter = guess_delimiter(text) if delim is None else to_string("delim", delim)
        records = iterate_words(text, skip, skips_empty)
        if delimiter:
            records = iterate_records(text, delimiter, quote, trim_ws, skip, skips_empty)
        layout = arrange_records(records, col_names, to_limit(n_max), delimiter, trim_ws)
        validate_columns(required_types, layout.names, len(layout.grid))
        specifications, columns = _list_specifications(col_types, layout.names), Columns()
        for name, letter, cells in zip(layout.names, specifications, layout.grid.T, strict=True):
            if not (isinstance(letter, str) and letter in SKIPPED_LETTERS):
                fields = Fields.from_cells(name, cells, na, trim_ws, layout.line_numbers)
                columns[name] = _convert_fields(parser, fields, letter, required_types.get(name))
    except (OSError, ValueError, LookupError, csv.Error) as error:
        source = "the text" if "\n" in str(file) else file
        raise InputError(f"Cannot read {source}: {error}") from None
    return SpecTibble(build_tibble(columns, len(layout.grid)))


def _convert_fields(
    parser: FieldParser, fields: Fields, specification: Any, required_type: type | None
) -> Atomic:
    # readr infers strings from no rows, and logical values from rows that are all missing.
    column = parser.convert_column(
        fields, specification, required_type if len(fields.codes) else str
    )
    if required_type is None and (
        problem := parser.describe_problem(fields, specification, column)
    ):
        report_problem(problem)
    return column


def _list_specifications(col_types: Any, names: list[str]) -> list[Any]:
    if isinstance(col_types, Mapping):
        return [col_types.get(name, col_types.get(DEFAULT_KEY, "?")) for name in names]
    letters = "" if col_types is None else to_string("col_types", col_types)
    return list(letters.ljust(len(names), "?")[: len(names)])


def read_csv(
    file: str | Path, col_names: Any = True, col_types: Any = None, **options: Any
) -> pd.DataFrame:
    """Read a comma-separated file into a tibble.

    Parameters
    ----------
    file : str or pathlib.Path
        The path or URL, or the text itself if it has a line break.
    col_names : bool or sequence of str, default=True
        Whether the first line holds the column names, or the names themselves.
    col_types : str or dict, optional
        The types of the columns, as for `read_delim`.
    **options
        Other arguments of `read_delim`. Here `trim_ws` defaults to True.

    Returns
    -------
    base.SpecTibble
        The data.
    """
    options = {"trim_ws": True} | options
    return read_delim(file, ",", col_names=col_names, col_types=col_types, **options)


def read_csv2(
    file: str | Path, col_names: Any = True, col_types: Any = None, **options: Any
) -> pd.DataFrame:
    """Read a semicolon-separated file with decimal commas into a tibble.

    Parameters
    ----------
    file : str or pathlib.Path
        The path or URL, or the text itself if it has a line break.
    col_names : bool or sequence of str, default=True
        Whether the first line holds the column names, or the names themselves.
    col_types : str or dict, optional
        The types of the columns, as for `read_delim`.
    **options
        Other arguments of `read_delim`. Here `trim_ws` defaults to True
        and `decimal_mark` to ",".

    Returns
    -------
    base.SpecTibble
        The data.
    """
    options = {"trim_ws": True, "decimal_mark": ",", **options}
    return read_delim(file, ";", col_names=col_names, col_types=col_types, **options)


def read_tsv(
    file: str | Path, col_names: Any = True, col_types: Any = None, **options: Any
) -> pd.DataFrame:
    """Read a tab-separated file into a tibble.

    Parameters
    ----------
    file : str or pathlib.Path
        The path or URL, or the text itself if it has a line break.
    col_names : bool or sequence of str, default=True
        Whether the first line holds the column names, or the names themselves.
    col_types : str or dict, optional
        The types of the columns, as for `read_delim`.
    **options
        Other arguments of `read_delim`. Here `trim_ws` defaults to True.

    Returns
    -------
    base.SpecTibble
        The data.
    """
    options = {"trim_ws": True} | options
    return read_delim(file, "\t", col_names=col_names, col_types=col_types, **options)


def read_table(
    file: str | Path, col_names: Any = True, col_types: Any = None, **options: Any
) -> pd.DataFrame:
    """Read a file whose fields are separated by runs of spaces and tabs into a tibble.

    Parameters
    ----------
    file : str or pathlib.Path
        The path or URL, or the text itself if it has a line break.
    col_names : bool or sequence of str, default=True
        Whether the first line holds the column names, or the names themselves.
    col_types : str or dict, optional
        The types of the columns, as for `read_delim`.
    **options
        Other arguments of `read_delim`. Here `na` defaults to "NA".

    Returns
    -------
    base.SpecTibble
        The data.
    """
    options = {"na": "NA"} | options
    return read_delim(file, "", col_names=col_names, col_types=col_types, **options)


def read_lines(
    file: str | Path, skip: int = 0, *, n_max: float | None = None, encoding: str = "utf-8"
) -> Any:
    """Read the lines of a text file.

    Parameters
    ----------
    file : str or pathlib.Path
        The path or URL, or the text itself if it has a line break.
    skip : int, default=0
        The number of lines to skip at the start.
    n_max : int, optional
        The maximum number of lines.
    encoding : str, default="utf-8"
        The encoding of the file.

    Returns
    -------
    ndarray of str
        The lines, without their line breaks.
    """
    try:
        text = load_text(file, encoding)
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"Cannot read {file}: {error}") from None
    lines = text.removesuffix("\n").split("\n") if text else []
    return np.array(lines[to_count("skip", skip) :][: to_limit(n_max)], object)
