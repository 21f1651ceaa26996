"""Writers of delimited text, whose output equals R's."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import is_data_frame
from ._array_parts import get_axes, to_flag, to_integers, to_string, to_strings
from ._frame_parts import list_column_names, list_columns, list_matrix_columns
from ._frames import Deparsed, data_frame


def write_table(
    x: Any,
    file: str | Path = "",
    append: bool = False,
    quote: Any = True,
    sep: str = " ",
    eol: str | None = None,
    na: str = "NA",
    dec: str = ".",
    row_names: Any = True,
    col_names: Any = True,
    qmethod: str = "escape",
    fileEncoding: str = "",
) -> None:
    """Write a data frame, matrix or vector as delimited text, with 15 significant digits.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The data. Anything but a matrix is converted with `data_frame`.
    file : str or pathlib.Path, default=""
        The path. The empty string means standard output.
    append : bool, default=False
        Whether to append to the file.
    quote : bool or array-like of int, default=True
        Whether to quote names, strings and factors, or the 1-based columns in which to do so.
    sep : str, default=" "
        The field separator.
    eol : str, optional
        The line terminator. The default is a newline.
    na : str, default="NA"
        The text for a missing value.
    dec : str, default="."
        The decimal separator.
    row_names, col_names : bool or array-like of str, default=True
        Whether to write the names, or the names to write. If `col_names` is NA, the header starts
        with a blank name for the row names.
    qmethod : {"escape", "double"}, default="escape"
        Whether a quote in a string is preceded by a backslash or doubled.
    fileEncoding : str, default=""
        The encoding of the file. The default is UTF-8.
    """
    columns, header, labels = _split_table(x)
    method = input_validation.match_option("qmethod", to_string(qmethod), ["escape", "double"])
    if to_atomic(quote).type == "logical":
        quoted_columns = set(range(len(columns) + 1) if to_flag(quote) else ())
    else:
        quoted_columns = {0, *to_integers(quote)}

    def format_cells(column: Atomic, number: int = 0) -> list[str]:
        texts = column.coerce("character").values.tolist()
        if column.type == "double":
            texts = [text and text.replace(".", decimal_mark) for text in texts]
        elif column.type in ("character", "factor") and number in quoted_columns:
            escaped = '""' if method == "double" else '\\"'
            texts = [t if t is None else '"' + t.replace('"', escaped) + '"' for t in texts]
        return [missing_text if text is None else text for text in texts]

    decimal_mark, missing_text, separator = to_string(dec), to_string(na), to_string(sep)
    cells = [format_cells(column, number) for number, column in enumerate(columns, 1)]
    if (row_labels := _select_names("row_names", row_names, labels)) is not None:
        cells.insert(0, format_cells(Atomic("character", np.array(row_labels, object))))
    rows = list(zip(*cells, strict=True))
    if to_strings(col_names) == [None]:
        if row_labels is None:
            raise InputError("col_names=NA requires row names.")
        titles: list[str] | None = ["", *header]
    else:
        titles = _select_names("col_names", col_names, header)
    if titles is not None:
        rows.insert(0, tuple(format_cells(Atomic("character", np.array(titles, object)))))
    terminator = "\n" if eol is None else to_string(eol)
    content = "".join(separator.join(row) + terminator for row in rows)
    write_text(content, file, to_flag(append), to_string(fileEncoding) or "utf-8")


def _split_table(x: Any) -> tuple[list[Atomic], list[str], list[str]]:
    """Return the columns, the column names and the row names."""
    if getattr(x, "ndim", 0) == 2 and not is_data_frame(x):
        matrix, (row_count, column_count) = to_atomic(x), x.shape
        rows, columns = get_axes(matrix)
        header = (
            [f"V{k + 1}" for k in range(column_count)] if columns is None else format_names(columns)
        )
        labels = to_strings(range(1, row_count + 1)) if rows is None else format_names(rows)
        return list_matrix_columns(matrix), list(header), list(labels)
    frame = x if is_data_frame(x) else data_frame(Deparsed("x", x))
    return list_columns(frame), list_column_names(frame), list(format_names(frame.index))


def _select_names(parameter: str, option: Any, own_names: list[str]) -> list[str] | None:
    if to_atomic(option).type == "logical":
        return own_names if to_flag(option) else None
    if len(names := to_strings(option)) != len(own_names):
        raise InputError(f"{parameter} has {len(names)} elements instead of {len(own_names)}.")
    return names


def write_text(content: str, file: Any, appends: bool, codec: str) -> None:
    if not isinstance(file, Path) and not (file := to_string(file)):
        sys.stdout.write(content)
        return
    try:
        data = content.encode(codec)
        with Path(file).expanduser().open("ab" if appends else "wb") as stream:
            stream.write(data)
    except (OSError, UnicodeError, LookupError) as error:
        raise InputError(f"Cannot write {file}: {error}") from None


def write_csv(
    x: Any,
    file: str | Path = "",
    *,
    quote: Any = True,
    eol: str | None = None,
    na: str = "NA",
    row_names: Any = True,
    fileEncoding: str = "",
) -> None:
    """Write a data frame, matrix or vector as comma-separated text.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The data.
    file : str or pathlib.Path, default=""
        The path. The empty string means standard output.
    quote : bool or array-like of int, default=True
        Whether to quote names, strings and factors, or the 1-based columns in which to do so.
    eol : str, optional
        The line terminator. The default is a newline.
    na : str, default="NA"
        The text for a missing value.
    row_names : bool or array-like of str, default=True
        Whether to write the row names under a blank column name, or the names to write.
    fileEncoding : str, default=""
        The encoding of the file. The default is UTF-8.
    """
    has_row_names = to_atomic(row_names).type != "logical" or to_flag(row_names)
    col_names = np.nan if has_row_names else True
    write_table(
        x, file, False, quote, ",", eol, na, ".", row_names, col_names, "double", fileEncoding
    )
