"""The splitting of one column of strings into several, and the reverse."""

import itertools
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.vector_tools import to_strings
from ..dplyr._selectors import list_columns
from ..dplyr._tables import (
    Columns,
    build_text_column,
    collect_columns,
    insert_columns,
    omit_columns,
    read_columns,
    rebuild_frame,
)
from ..stringr._splitting import split_at_matches
from ._arguments import compile_regex, end_rowwise, infer_type, select_name


def separate(
    data: pd.DataFrame,
    col: Any,
    into: Any,
    sep: Any = "[^[:alnum:]]+",
    remove: bool = True,
    convert: bool = False,
    extra: str = "warn",
    fill: str = "warn",
) -> pd.DataFrame:
    """Split a column of strings into several columns.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    col : str or selector
        The column.
    into : sequence of str
        The names of the new columns. None drops a piece.
    sep : str or array-like of int, default="[^[:alnum:]]+"
        A regular expression, or the positions after which to split. Negative positions count
        from the end.
    remove : bool, default=True
        Whether to drop `col`.
    convert : bool, default=False
        Whether to convert the new columns to numbers or logical values if possible.
    extra : {"warn", "drop", "merge"}, default="warn"
        "merge" keeps surplus pieces in the last column. The other options drop them.
    fill : {"warn", "right", "left"}, default="warn"
        "left" puts the NA for missing pieces in the first columns, and not in the last.

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data`.
    """
    data = end_rowwise(data)
    if extra not in ("warn", "drop", "merge") or fill not in ("warn", "right", "left"):
        raise InputError(f"extra={extra!r} or fill={fill!r} is not a valid option.")
    columns, name = read_columns(data), select_name(data, col, "col")
    pieces = split_strings(columns[name], into, sep, extra == "merge", fill == "left")
    pieces = {key: infer_type(piece) for key, piece in pieces.items()} if convert else pieces
    replaced = [*pieces, name] if remove else list(pieces)
    preceding = list(columns)[: list(columns).index(name) + 1]
    index = len(set(preceding) - set(replaced))
    result = insert_columns(omit_columns(columns, replaced), index, pieces)
    return rebuild_frame(data, result, data.index)


def split_strings(
    column: Atomic, into: Any, sep: Any, merges_rest: bool = False, pads_left: bool = False
) -> Columns:
    """Return the pieces of the strings in `column`, for each name in `into` that is not None."""
    names, separator = to_strings(into), to_atomic(sep)
    count = len(names)
    codes, texts = pd.factorize(column.coerce("character").values)
    if separator.type == "character":
        regex = compile_regex(sep)
        rows = [split_at_matches(text, regex, count if merges_rest else None) for text in texts]
    else:
        bounds = [0, *separator.values.astype(int).tolist(), None]
        rows = [[text[start:end] for start, end in itertools.pairwise(bounds)] for text in texts]
    padded = []
    for row in [*rows, []]:  # The code -1 of NA selects the last row.
        padding = [None] * (count - len(row))
        padded.append([*padding, *row] if pads_left else [*row, *padding])
    return collect_columns(
        (name, Atomic("character", build_text_column(row[k] for row in padded).values[codes]))
        for k, name in enumerate(names)
        if name is not None
    )


def unite(
    data: pd.DataFrame,
    col: str,
    cols: Any = None,
    sep: str = "_",
    remove: bool = True,
    na_rm: bool = False,
) -> pd.DataFrame:
    """Paste several columns into one column of strings.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    col : str
        The name of the new column, which precedes the first of `cols`.
    cols : str, sequence of str or selector, optional
        The columns to paste. The default is all.
    sep : str, default="_"
        The separator.
    remove : bool, default=True
        Whether to drop `cols`.
    na_rm : bool, default=False
        Whether to skip missing values, instead of writing "NA".

    Returns
    -------
    pandas.DataFrame
        A copy with the class of `data`.
    """
    data = end_rowwise(data)
    columns = read_columns(data)
    names = list(columns) if cols is None else list_columns(data, cols)
    texts = [columns[name].coerce("character").values for name in names]
    rows = zip(*texts, strict=True) if names else [()] * len(data)
    united = build_text_column(
        sep.join("NA" if text is None else text for text in row if text is not None or not na_rm)
        for row in rows
    )
    others = omit_columns(columns, [col, *names] if remove else [col])
    preceding = itertools.takewhile(lambda name: name not in names, columns)
    index = sum(name in others for name in preceding)
    return rebuild_frame(data, insert_columns(others, index, {col: united}), data.index)
