"""Construction of data frames."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import Named, is_data_frame, is_list, split_arguments, split_list
from ._array_parts import build_axis, get_axes, is_scalar_sequence, to_flag, to_string
from ._factor_codes import encode_factor
from ._frame_parts import (
    build_frame,
    get_row_names,
    list_column_names,
    list_matrix_columns,
    parse_row_names,
)
from ._long_format import convert_table_to_frame
from ._make_names import make_names

_INFER: Any = "<infer>"


class Deparsed(Named):
    """An untagged argument of `data_frame`, `cbind` or `rbind`, named by its R source text.

    The name labels a vector, but unlike a tag it is no prefix for the columns of a matrix.

    Parameters
    ----------
    name : str
        The source text.
    value : object
        The argument's value.
    """


@dataclass(frozen=True)
class _Block:
    """The columns that one argument contributes. `names` is None if they have none."""

    columns: list[Any]
    names: list[str] | None
    row_count: int
    row_names: pd.Index | None = None


def data_frame(
    *parts: Any,
    row_names: Any = _INFER,
    check_rows: bool = False,
    check_names: bool = True,
    fix_empty_names: bool = True,
    stringsAsFactors: bool = False,
    **named: Any,
) -> Any:
    """Combine vectors, matrices, lists and data frames into a data frame.

    Parameters
    ----------
    *parts : array-like, pandas.DataFrame, dict, Named or Deparsed
        The columns, matched by position and recycled to the longest. A dict names its values:
        a matrix named "x" gives the columns "x.1", "x.2", and so on, and an unnamed matrix
        gives "X1", "X2", and so on. A list of scalars is one column.
    row_names : array-like, str, int or None, default="<infer>"
        The row names, or the name or 1-based number of the column that holds them. None numbers
        the rows. By default they come from the first part with distinct names or row names.
    check_rows : bool, default=False
        Only R's default is supported.
    check_names : bool, default=True
        Whether to apply `make_names` to the column names.
    fix_empty_names : bool, default=True
        Whether to name an unnamed column "Var.1", "Var.2" and so on.
    stringsAsFactors : bool, default=False
        Whether to convert strings to factors, except in the data frames among `parts`.
    **named : array-like, pandas.DataFrame or dict
        More columns.

    Returns
    -------
    pandas.DataFrame
        The columns.

    Raises
    ------
    InputError
        If the length of a column does not divide that of the longest.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.data_frame(x=base.matrix([1, 2, 3, 4], 2), y="a")
       x.1  x.2  y
    0  1.0  3.0  a
    1  2.0  4.0  a
    """
    if to_flag(check_rows):
        raise InputError("Only check_rows=False is supported.")
    arguments = [*parts, *(Named(*pair) for pair in named.items())]
    block = _combine_arguments(arguments, to_flag(stringsAsFactors))
    columns, names, index = list(block.columns), list(block.names or ()), block.row_names
    if to_flag(fix_empty_names):
        names = [name or f"Var.{k}" for k, name in enumerate(names, 1)]
    names = make_names(names) if to_flag(check_names) else names
    if row_names is None:
        index = None
    elif row_names is not _INFER:
        labels = to_atomic(row_names)
        if columns and len(labels) == 1 and block.row_count != 1:
            column_index = _find_column(labels, names)
            labels = to_atomic(columns.pop(column_index))
            del names[column_index]
        index = parse_row_names(labels)
        if columns and len(index) != block.row_count:
            raise InputError(f"row_names has {len(index)} elements for {block.row_count} rows.")
    if index is None and not columns:
        index = pd.RangeIndex(block.row_count)
    return build_frame(columns, names, index)


def _find_column(key: Atomic, names: list[str]) -> int:
    if key.values[0] in names:
        return names.index(key.values[0])
    if key.type == "character" or not 1 <= key.values[0] <= len(names):
        raise InputError(f"row_names={key.values[0]!r} does not specify a column.")
    return int(key.values[0]) - 1


def _combine_arguments(arguments: list[Any], encodes_strings: bool) -> _Block:
    blocks, names = [], []
    for argument, tag, value in zip(arguments, *split_arguments(arguments, {})[::-1], strict=True):
        if value is None:
            continue
        blocks.append(block := _convert_to_block(value, encodes_strings))
        prefix = "" if isinstance(argument, Deparsed) else tag
        if len(block.columns) == 1:
            names.append(block.names[0] if block.names and block.names[0] else tag)
        else:
            labels = block.names or [str(k + 1) for k in range(len(block.columns))]
            names += [f"{prefix}.{label}" if prefix else label for label in labels]
    row_counts = [block.row_count for block in blocks]
    row_count = max(row_counts, default=0)
    if any(count < row_count and (not count or row_count % count) for count in row_counts):
        raise InputError(f"Columns of the lengths {row_counts} cannot be recycled to one length.")
    columns = [
        column if len(column) == row_count else column[np.arange(row_count) % len(column)]
        for block in blocks
        for column in block.columns
    ]
    index = next((b.row_names for b in blocks if _are_valid_row_names(b.row_names)), None)
    is_usable = index is not None and len(index) == row_count
    return _Block(columns, names, row_count, index if is_usable else None)


def _are_valid_row_names(index: pd.Index | None) -> bool:
    return index is not None and index.is_unique and any(label != "" for label in index)


def _convert_to_block(value: Any, encodes_strings: bool) -> _Block:
    if is_data_frame(value):
        columns = [c.to_numpy() if c.dtype == object else c.array for _, c in value.items()]
        return _Block(columns, list_column_names(value), len(value), get_row_names(value))
    if is_list(value) and not is_scalar_sequence(value):
        components, names = split_list(value)
        pairs = zip(names or [""] * len(components), components, strict=True)
        return _combine_arguments([Named(*pair) for pair in pairs], encodes_strings)
    if getattr(value, "ndim", 0) == 1 and value.dtype.kind in "mM":  # times need not be dates
        return _Block([pd.array(value)], None, len(value))
    array = to_atomic(value)
    if array.is_table:
        return _convert_to_block(convert_table_to_frame(array), encodes_strings)
    if array.dim is not None and len(array.dim) > 2:
        array = replace(array, dim=(array.dim[0], math.prod(array.dim[1:])))
    vectors = [array.drop_attributes()] if array.dim is None else list_matrix_columns(array)
    if encodes_strings and array.type == "character":
        vectors = [encode_factor(vector) for vector in vectors]
    columns = [vector.to_python() for vector in vectors]
    if array.dim is None:
        return _Block(columns, None, len(array), array.names)
    index, labels = get_axes(array)
    if index is not None and (index.has_duplicates or index.hasnans):
        index = build_axis(make_names(format_names(index)))
    if labels is None:
        return _Block(columns, None, array.dim[0], index)
    names = [label or f"V{k}" for k, label in enumerate(format_names(labels), 1)]
    return _Block(columns, names, array.dim[0], index)


def as_data_frame(
    x: Any,
    row_names: Any = None,
    *,
    responseName: str = "Freq",
    stringsAsFactors: bool | None = None,
    check_names: bool = True,
) -> pd.DataFrame:
    """Convert a value to a data frame.

    Parameters
    ----------
    x : object
        A data frame, matrix, table or named list. A vector becomes the column "x", or the column
        that a `Named` or `Deparsed` wrapper names.
    row_names : array-like, optional
        The row names, which replace those of `x`.
    responseName : str, default="Freq"
        The name of the column with the counts of a table.
    stringsAsFactors : bool, optional
        Whether to convert strings to factors. By default only the labels of a table are converted.
    check_names : bool, default=True
        Whether to apply `make_names` to the names of a list.

    Returns
    -------
    pandas.DataFrame
        The data. Unnamed columns of a matrix are named "V1", "V2" and so on, and a table has one
        row per cell.
    """
    name, x = x if isinstance(x, Named) else ("x", x)
    encodes_strings = stringsAsFactors is not None and to_flag(stringsAsFactors)
    if is_data_frame(x):
        frame = pd.DataFrame(x, copy=True)
    elif x is None or is_list(x):
        if x and not isinstance(x, Mapping) and not all(split_list(x)[1] or [""]):
            raise InputError("The components of the list x must have names.")
        frame = data_frame(x or None, check_names=check_names, stringsAsFactors=encodes_strings)
    elif (array := to_atomic(x)).is_table:
        encodes_labels = encodes_strings or stringsAsFactors is None
        frame = convert_table_to_frame(array, to_string(responseName), encodes_labels)
    else:
        block = _convert_to_block(x, encodes_strings)
        defaults = [f"V{k + 1}" for k in range(len(block.columns))] if array.dim else [name]
        index = block.row_names
        if index is None or index.has_duplicates:
            index = pd.RangeIndex(block.row_count)
        frame = build_frame(block.columns, block.names or defaults, index)
    if row_names is None:
        return frame
    if len(index := parse_row_names(to_atomic(row_names))) != len(frame):
        raise InputError(f"row_names has {len(index)} elements for {len(frame)} rows.")
    return frame.set_axis(index)
