"""Concatenation of vectors, matrices and data frames by columns or rows."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, find_common_type, format_names, to_atomic
from ..._rlang.containers import Named, is_data_frame, split_arguments
from ..._rlang.syntax import quote_name
from ._array_parts import (
    build_array,
    build_axis,
    get_axes,
    get_grid,
    recycle_elements,
    remove_class,
    to_count,
    to_flag,
)
from ._frames import Deparsed, data_frame
from ._row_binding import bind_frame_rows


def cbind(*parts: Any, deparse_level: int = 1, stringsAsFactors: bool = False, **named: Any) -> Any:
    """Combine vectors, matrices and data frames by columns.

    Parameters
    ----------
    *parts : array-like, pandas.DataFrame, Named or dict
        The columns. Vectors are recycled. A `Named` labels a vector, as a symbol does in R. The
        keys of a dict are R's tags, which are also prefixes for the columns of a data frame.
    deparse_level : {1, 0}, default=1
        With 0, keywords and `Named` are tags too.
    stringsAsFactors : bool, default=False
        Whether to convert strings to factors, if the result is a data frame.
    **named : array-like or pandas.DataFrame
        More columns, labelled as by `Named`.

    Returns
    -------
    ndarray, Matrix or pandas.DataFrame
        A data frame if any part is one. Otherwise a matrix of the common type, to which a factor
        contributes its 1-based codes, and which is a `Matrix` if it has names.
    """
    arguments = _list_arguments(parts, named, deparse_level)
    if any(is_data_frame(value) for _, value in arguments):
        return data_frame(*arguments, check_names=False, stringsAsFactors=stringsAsFactors)
    return _bind_matrices(_list_arguments(_unwrap_expressions(parts), named, deparse_level), 1)


def rbind(
    *parts: Any,
    deparse_level: int = 1,
    make_row_names: bool = True,
    stringsAsFactors: bool = False,
    **named: Any,
) -> Any:
    """Combine vectors, matrices and data frames by rows.

    Parameters
    ----------
    *parts : array-like, pandas.DataFrame, Named, list or dict
        The rows. Vectors are recycled. A `Named` labels a vector in a matrix, as a symbol does in
        R. A dict with the column names of a data frame among `parts` is a row. The keys of any
        other dict are R's tags, which also name the rows of a data frame.
    deparse_level : {1, 0}, default=1
        With 0, keywords and `Named` are tags too.
    make_row_names : bool, default=True
        Whether a resulting data frame gets row names from the parts.
    stringsAsFactors : bool, default=False
        Whether to convert the strings of a matrix to factors, if the result is a data frame.
    **named : array-like or pandas.DataFrame
        More rows, labelled as by `Named`.

    Returns
    -------
    ndarray, Matrix or pandas.DataFrame
        A data frame if any part is one, with columns matched by name and the union of the levels
        of each factor. Otherwise a matrix, as for `cbind`.
    """
    frames = [value for value in split_arguments(parts, named)[0] if is_data_frame(value)]
    column_sets = [set(frame.columns) for frame in frames]
    parts = tuple(
        Named("", part)
        if isinstance(part, Mapping) and (set(part) in column_sets or set() in column_sets)
        else part
        for part in parts
    )
    arguments = _list_arguments(parts, named, deparse_level)
    if not any(is_data_frame(value) for _, value in arguments):
        return _bind_matrices(_list_arguments(_unwrap_expressions(parts), named, deparse_level), 0)
    tags = ["" if isinstance(argument, Deparsed) else argument.name for argument in arguments]
    values = [value for _, value in arguments]
    frame = bind_frame_rows(values, tags, to_flag(stringsAsFactors))
    return frame if to_flag(make_row_names) else frame.reset_index(drop=True)


def _unwrap_expressions(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    """Remove the source text of arguments other than symbols, which labels nothing in a matrix."""
    return tuple(
        Named("", part.value)
        if isinstance(part, Deparsed) and quote_name(part.name) != part.name
        else part
        for part in parts
    )


def _list_arguments(parts: tuple[Any, ...], named: dict[str, Any], level: Any) -> list[Named]:
    """Return the items of dicts as `Named`, and the other arguments as `Deparsed` if `level`."""
    if (level := to_count("deparse_level", level)) > 1:
        raise InputError("Only deparse_level=0 and deparse_level=1 are supported.")
    wrap = Deparsed if level else Named
    for first, second in itertools.pairwise(parts):
        if isinstance(first, Mapping) and isinstance(second, Mapping) and set(first) == set(second):
            raise InputError("Binding lists gives a matrix of lists, which is not supported.")
    arguments: list[Named] = []
    for part in (*parts, *itertools.starmap(Named, named.items())):
        if isinstance(part, Mapping):
            arguments += itertools.starmap(Named, part.items())
        elif isinstance(part, Deparsed):
            arguments.append(part)
        else:
            arguments.append(wrap(*part) if isinstance(part, Named) else wrap("", part))
    return arguments


def _bind_matrices(arguments: list[Named], axis: int) -> Any:
    """Concatenate along `axis`. The other axis is the shared one."""
    if all(value is None for _, value in arguments):
        return None
    if any(isinstance(value, Mapping) for _, value in arguments):
        raise InputError("Binding lists gives a matrix of lists, which is not supported.")
    arrays = [remove_class(to_atomic(value)) for _, value in arguments]
    arrays = [a.drop_attributes() if a.dim and len(a.dim) > 2 else a for a in arrays]
    extents = {array.dim[1 - axis] for array in arrays if array.dim}
    if len(extents) > 1:
        unit = "rows" if axis else "columns"
        raise InputError(f"The matrices have different numbers of {unit}: {sorted(extents)}.")
    extent = extents.pop() if extents else max(map(len, arrays))
    type = find_common_type(arrays)
    # Empty vectors count only if all parts are empty along the shared axis.
    skips_empty = extent > 0 or any(len(array) for array in arrays)
    blocks = [
        _convert_to_block(array.coerce(type), name, extent, axis)
        for array, (name, _) in zip(arrays, arguments, strict=True)
        if array.dim or len(array) or not skips_empty
    ]
    labels = None
    if any(block.axes[axis] is not None for block in blocks):
        labels = build_axis(label for block in blocks for label in _list_labels(block, axis))
    candidates = [get_axes(array)[1 - axis] for array in arrays if array.dim]
    candidates += [array.names for array in arrays if len(array) == extent]
    shared = next((names.rename(None) for names in candidates if names is not None), None)
    grid = np.concatenate([get_grid(block) for block in blocks], axis)
    return build_array(type, grid, (shared, labels) if axis else (labels, shared)).to_python()


def _convert_to_block(array: Atomic, name: str, extent: int, axis: int) -> Atomic:
    if array.dim:
        return replace(array, axes=get_axes(array))
    label, step = build_axis([name]) if name else None, -1 if axis else 1
    return replace(
        recycle_elements(array, extent), dim=(1, extent)[::step], axes=(label, None)[::step]
    )


def _list_labels(block: Atomic, axis: int) -> Any:
    names: pd.Index | None = block.axes[axis]
    return [""] * get_grid(block).shape[axis] if names is None else format_names(names)
