"""File readers with R's rules. `datasets.read` detects the format of a file instead."""

import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ._array_parts import to_count, to_flag, to_integers, to_string, to_strings
from ._column_types import convert_to_class, convert_to_type
from ._factor_codes import encode_factor
from ._frame_parts import build_frame, parse_row_names
from ._make_names import make_names
from ._text_fields import Dialect, infer_column

_INSPECTED_LINE_COUNT = 5
_ROW_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


def read_table(
    file: str | Path | None = None,
    header: bool | None = None,
    sep: str = "",
    dec: str = ".",
    row_names: Any = None,
    col_names: Any = None,
    na_strings: Any = "NA",
    skip: int = 0,
    check_names: bool = True,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    *,
    quote: str = "\"'",
    as_is: Any = None,
    colClasses: Any = None,
    nrows: int = -1,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: Any = None,
    column_types: Mapping[str, type] | None = None,
) -> pd.DataFrame:
    """Read a delimited text file into a data frame.

    If the header has one field fewer than the data rows, the first column holds the row names.
    Integer row names are decremented by 1, to match the 0-based index of pandas.

    Parameters
    ----------
    file : str or pathlib.Path, optional
        The path or URL. A local file may be compressed.
    header : bool, optional
        Whether the first line holds the column names. By default it does if it has one field
        fewer than the next lines. Without a header, the names are "V1", "V2", and so on.
    sep : str, default=""
        The field separator. The empty string means any run of whitespace.
    dec : str, default="."
        The decimal separator.
    row_names : int, str, array-like or False, optional
        The 0-based index or the name of the column that holds the row names, or the names
        themselves. False numbers the rows, as NULL does in R.
    col_names : sequence of str, optional
        Column names that replace those of the file.
    na_strings : str or sequence of str, default="NA"
        The fields to read as missing. A blank field is also missing, except among strings.
    skip : int, default=0
        The number of lines to skip at the start of the file.
    check_names : bool, default=True
        Whether to apply `make_names` to the column names.
    comment_char : str, default="#"
        The character that starts a comment. The empty string disables comments.
    stringsAsFactors : bool, default=False
        Whether to convert string columns to factors.
    quote : str, default="\"'"
        The quote characters. The empty string disables quoting.
    as_is : bool or array-like, optional
        The string columns that do not become factors: flags, names or 1-based numbers. The
        default is the opposite of `stringsAsFactors`.
    colClasses : array-like or dict of str, optional
        R's class for each column, recycled or matched by name: "logical", "integer", "numeric",
        "character", "factor", "Date", "NULL" to skip the column, or None to infer the class.
    nrows : int, default=-1
        The maximum number of rows, if positive.
    fill : bool, optional
        Whether to pad short rows with blank fields. The default is `not blank_lines_skip`.
    strip_white : bool, default=False
        Whether to remove unquoted spaces around strings.
    blank_lines_skip : bool, default=True
        Whether to skip empty lines.
    fileEncoding : str, default=""
        The encoding of the file. The default is UTF-8.
    encoding : str, default="unknown"
        "latin1" selects that encoding if there is no `fileEncoding`.
    text : str or sequence of str, optional
        The lines to read instead of a file.
    column_types : mapping, optional
        The type that the caller requires of each listed column, in a table with at least one row.
        `float` converts numbers to float64, `int` accepts any numbers, `bool` requires logical
        values, and `str` reads the fields as text.

    Returns
    -------
    pandas.DataFrame
        The data.

    Raises
    ------
    InputError
        If `file` cannot be opened or parsed, or violates `column_types`.
    """
    dialect = Dialect(to_string(sep), to_string(quote), to_string(comment_char))
    skips_blank_lines, dec = to_flag(blank_lines_skip), to_string(dec)
    try:
        codec = to_string(fileEncoding) or ("latin1" if encoding == "latin1" else "utf-8")
        content = read_text(file, codec) if text is None else "\n".join(to_strings(text))
        if "\0" in content:
            raise InputError('It has NUL characters. For UTF-16, set fileEncoding="UTF-16LE".')
        content = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        content += "" if content.endswith("\n") else "\n"
        skipped_lines = content.split("\n", to_count("skip", skip))[:-1]
        start, row_limit = sum(len(line) + 1 for line in skipped_lines), to_integers(nrows)[0]
        names, has_row_names, start = _read_header(
            dialect, content, start, header, col_names, skips_blank_lines, row_limit
        )
        names = make_names(names) if to_flag(check_names) else names
        names = ["row.names", *names] if has_row_names else names
        records = (
            fields for fields, _ in dialect.iterate_records(content, start, to_flag(strip_white))
        )
        pads_rows = not skips_blank_lines if fill is None else to_flag(fill)
        grid = _arrange_fields(records, len(names), row_limit, pads_rows, skips_blank_lines)
        grid[pd.DataFrame(grid, dtype=object).isin(to_strings(na_strings)).to_numpy()] = None
        validate_columns(column_types or {}, names, len(grid))
        classes = _list_classes(colClasses, names)
        classes[0] = "character" if has_row_names and classes[0] is None else classes[0]
        keeps_strings = _list_flags(
            not to_flag(stringsAsFactors) if as_is is None else as_is, names
        )
        columns = [
            _convert_column(fields, name, r_class, (column_types or {}).get(name), keeps, dec)
            for fields, name, r_class, keeps in zip(
                grid.T, names, classes, keeps_strings, strict=True
            )
            if r_class != "NULL"
        ]
        names = [name for name, r_class in zip(names, classes, strict=True) if r_class != "NULL"]
        return _assemble_frame(
            columns, names, 0 if has_row_names and row_names is None else row_names
        )
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"Cannot read {'the text' if file is None else file}: {error}") from None


def read_text(file: Any, codec: str, codec_parameter: str = "fileEncoding") -> str:
    """Return the content. As in R, compression is detected from it and not from the file name."""
    from pandas.io.common import get_handle

    from ...io.compression import read_decompressed

    if file is None:
        raise InputError("file or text is required.")
    file = file if isinstance(file, (str, Path)) else to_string(file)
    if (path := Path(file).expanduser()).is_file() and path.suffix != ".zip":
        content = read_decompressed(path)
    else:
        with get_handle(file, "rb", compression="infer", is_text=False) as handles:
            content = handles.handle.read()
    try:
        return content.decode(
            {"UTF-8-BOM": "utf-8", "UCS-2LE": "utf-16-le"}.get(codec.upper(), codec)
        )
    except UnicodeDecodeError as error:
        raise InputError(f'{error}. Set {codec_parameter}, for example to "latin1".') from None


def _read_header(
    dialect: Dialect,
    content: str,
    start: int,
    header: Any,
    col_names: Any,
    skips_blank_lines: bool,
    row_limit: int,
) -> tuple[list[str], bool, int]:
    """Return the column names, whether row names precede those columns, and the data's offset."""
    records = dialect.iterate_records(content, start, strips=True)
    records = (
        r
        for r in records
        if not skips_blank_lines or r[0] not in ([], [""]) or content[: r[1]].endswith('""\n')
    )
    line_count = _INSPECTED_LINE_COUNT
    if row_limit > 0:
        line_count = min(line_count, row_limit + (header is not None and to_flag(header)))
    if not (head := list(itertools.islice(records, line_count))):
        raise InputError("There are no lines to read.")
    (first_fields, first_end), column_count = head[0], max(len(fields) for fields, _ in head)
    is_short = len(first_fields if col_names is None else to_strings(col_names)) == column_count - 1
    has_header = is_short if header is None else to_flag(header)
    names = first_fields if has_header else [f"V{k + 1}" for k in range(column_count)]
    names = names if col_names is None else to_strings(col_names)
    has_row_names = has_header and is_short
    if len(names) + has_row_names < column_count:
        raise InputError(f"There are {column_count} columns but {len(names)} column names.")
    return names, has_row_names, first_end if has_header else start


def _arrange_fields(
    records: Any, column_count: int, row_limit: int, pads_rows: bool, skips_blank_lines: bool
) -> Any:
    """Return the fields as a matrix. As in R, surplus fields continue in a new row."""
    cells: list[str] = []
    for number, fields in enumerate(records, 1):
        if (
            skips_blank_lines
            and len(fields) % column_count == 1 % column_count
            and fields[-1:] == [""]
        ):
            fields.pop()  # A last, empty field that starts a row counts as a blank line.
        missing_count = -len(fields) % column_count if fields or skips_blank_lines else column_count
        if missing_count and not pads_rows:
            raise InputError(f"Data line {number} has {len(fields)} fields, not {column_count}.")
        cells += fields + [""] * missing_count
        if 0 < row_limit <= len(cells) // column_count:
            break
    return np.array(cells, object).reshape(-1, column_count)[: row_limit if row_limit > 0 else None]


def validate_columns(column_types: Mapping[str, type], names: list[str], row_count: int) -> None:
    if absent_names := [name for name in column_types if name not in names]:
        raise InputError(f"The column {absent_names[0]!r} is missing. The columns are {names}.")
    if column_types and not row_count:
        raise InputError("The table has no rows.")


def _list_classes(classes: Any, names: list[str]) -> list[str | None]:
    vector = to_atomic(classes).coerce("character")
    if vector.names is None:
        return np.resize(vector.values, len(names)).tolist() if len(vector) else [None] * len(names)
    class_by_name = dict(zip(format_names(vector.names), vector.values, strict=True))
    return [class_by_name.get(name) for name in names]


def _list_flags(selector: Any, names: list[str]) -> list[bool]:
    """Return whether each column is selected by the flags, names or 1-based numbers `selector`."""
    vector = to_atomic(selector)
    if vector.type == "logical":
        return np.resize(vector.values == 1, len(names)).tolist()
    keys = set(vector.values.tolist())
    return [name in keys or number in keys for number, name in enumerate(names, 1)]


def _convert_column(
    fields: Any, name: str, r_class: str | None, type: type | None, keeps_strings: bool, dec: str
) -> Atomic:
    if type is not None:
        column = convert_to_type(fields, type, name, dec)
    if r_class is not None:
        return convert_to_class(fields, r_class, name, dec)
    if type is None:
        column = infer_column(fields, dec)
    return encode_factor(column) if column.type == "character" and not keeps_strings else column


def _assemble_frame(columns: list[Atomic], names: list[str], row_names: Any) -> pd.DataFrame:
    if row_names is None or row_names is False:
        return build_frame(columns, names)
    if len(labels := to_atomic(row_names)) == 1:
        key = labels.values[0]
        if key not in (names if labels.type == "character" else range(len(names))):
            raise InputError(f"row_names={row_names!r} does not specify a column.")
        index = names.index(key) if labels.type == "character" else int(key)
        labels, _ = columns.pop(index), names.pop(index)
    if labels.type == "character" and all(_ROW_NUMBER.fullmatch(s or "") for s in labels.values):
        labels = labels.coerce("integer")
    return build_frame(columns, names, parse_row_names(labels))
