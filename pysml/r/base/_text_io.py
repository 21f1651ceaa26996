"""Reading and writing of text, in files and on standard output."""

import itertools
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.number_format import PRINT_OPTIONS, format_number
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_arguments, split_list
from ..._rlang.vector_tools import get_length, to_count, to_flag, to_number, to_string
from ._array_parts import remove_class
from ._text_vectors import compute_escaped_width, to_labels

_LINE_WIDTH = 80


def cat(
    *values: Any, file: Any = "", sep: Any = " ", fill: Any = False, append: bool = False
) -> None:
    """Write the elements of vectors to standard output or to a file.

    Parameters
    ----------
    *values : scalar, array-like or list
        The vectors. Floats get the number of significant digits in the option "digits", and a
        factor prints its codes. None is skipped.
    file : str, path or text stream, default=""
        The destination. The empty string means standard output.
    sep : str or array-like of str, default=" "
        The separators between elements, which are recycled. If one contains a newline, the output
        ends with a newline.
    fill : bool or int, default=False
        The width at which to break lines, or True for 80. The output then ends with a newline.
    append : bool, default=False
        Whether to add to the file instead of replacing it.
    """
    separators = to_labels(sep) or [""]
    width = 0 if fill is False else int(to_number("fill", fill))
    if width and to_atomic(fill).type == "logical":
        width = _LINE_WIDTH
    arguments = split_arguments(values, {})[0]
    # An empty vector has separators like an empty string. NULL has none unless it comes first.
    strings = [
        text
        for index, value in enumerate(arguments)
        if value is not None or index == 0
        for text in _format_elements(value) or [None]
    ]
    parts, column = [], 0
    for index, text in enumerate(strings):
        if index:
            parts.append(separators[(index - 1) % len(separators)])
        if text is None:
            continue
        if width > 0:
            length = len(text.encode()) + compute_escaped_width(separators[index % len(separators)])
            if index and column + length > width:
                parts.append("\n")
                column = 0
            column += length
        parts.append(text)
    ends_line = width > 0 or any("\n" in separator for separator in separators)
    _write_text("".join(parts) + "\n" * ends_line, file, to_flag("append", append))


def readline(prompt: str = "") -> str:
    """Show a prompt, and read one line from the terminal.

    Parameters
    ----------
    prompt : str, default=""
        The text before the input.

    Returns
    -------
    str
        The line without surrounding spaces and tabs. If standard input is not a terminal, it is
        empty and nothing is read, as in a non-interactive R session.
    """
    prompt = to_string("prompt", prompt)
    if sys.stdin is not None and sys.stdin.isatty():
        return input(prompt).strip(" \t")
    print(prompt)
    return ""


def writeLines(text: Any, con: Any = "", sep: str | None = None) -> None:
    """Write each string on its own line.

    Parameters
    ----------
    text : str or array-like of str
        The strings.
    con : str, path or text stream, default=""
        The destination, which is replaced. The empty string means standard output.
    sep : str, optional
        The terminator of each string. The default is a newline.
    """
    if (type := to_atomic(text).type) != "character":
        raise InputError(f"text must hold strings, not values of the type {type!r}.")
    terminator = "\n" if sep is None else to_string("sep", sep)
    _write_text("".join(line + terminator for line in to_labels(text)), con, is_appended=False)


def write(
    x: Any, file: Any = "data", ncolumns: Any = None, append: bool = False, sep: str = " "
) -> None:
    """Write the elements of a vector in rows of a fixed length.

    Parameters
    ----------
    x : scalar or array-like
        The values, formatted as by `cat`. A matrix is written in column-major order.
    file : str, path or text stream, default="data"
        The destination. The empty string means standard output.
    ncolumns : int, optional
        The number of elements in each row. The default is 1 for strings, and otherwise 5.
    append : bool, default=False
        Whether to add to the file instead of replacing it.
    sep : str, default=" "
        The separator within a row.
    """
    if ncolumns is None:
        ncolumns = 1 if not is_list(x) and to_atomic(x).type == "character" else 5
    separators = [to_string("sep", sep)] * (to_count("ncolumns", ncolumns) - 1) + ["\n"]
    cat(x, file=file, sep=separators, append=append)


def readLines(con: Any, n: Any = -1, ok: bool = True, warn: bool = True) -> Any:
    """Read the lines of a UTF-8 text file.

    Parameters
    ----------
    con : str or path
        The file.
    n : int, default=-1
        The maximum number of lines. A negative value reads all.
    ok : bool, default=True
        Whether the file may have fewer than `n` lines.
    warn : bool, default=True
        It has no effect, because a missing final newline is always accepted.

    Returns
    -------
    ndarray of str
        The lines, without their terminators.
    """
    path, count = _to_path("con", con), to_number("n", n)
    try:
        with path.open(encoding="utf-8-sig") as stream:
            lines = list(itertools.islice(stream, None if count < 0 else int(count)))
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {str(path)!r} as UTF-8 text: {error}") from None
    if len(lines) < int(count) and not to_flag("ok", ok):
        raise InputError(f"{str(path)!r} has {len(lines)} lines, fewer than n={count:g}.")
    return np.array([line.removesuffix("\n").partition("\0")[0] for line in lines], object)


def _format_elements(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [value]
    if is_list(value) or is_data_frame(value):
        items = split_list(value)[0]
        if any(is_list(item) or get_length(item) != 1 for item in items):
            raise InputError("Cannot write a list whose components are not scalars.")
        return [_format_elements(item)[0] for item in items]
    vector = remove_class(to_atomic(value))
    if vector.type == "double":
        return [format_number(number, PRINT_OPTIONS["digits"]) for number in vector.values.tolist()]
    return ["NA" if text is None else text for text in vector.coerce("character").values]


def _to_path(name: str, value: Any) -> Path:
    return Path(value if isinstance(value, os.PathLike) else to_string(name, value)).expanduser()


def _write_text(text: str, destination: Any, is_appended: bool) -> None:
    if hasattr(destination, "write"):
        destination.write(text)
    elif not isinstance(destination, os.PathLike) and not to_string("file", destination):
        sys.stdout.write(text)
    else:
        path = _to_path("file", destination)
        try:
            with path.open("a" if is_appended else "w", encoding="utf-8") as stream:
                stream.write(text)
        except OSError as error:
            raise InputError(f"Cannot write {str(path)!r}: {error.strerror}.") from None
