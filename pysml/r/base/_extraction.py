"""R's operators `[`, `[[` and `$`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Array, Ints
from ..._rlang.atomic import (
    Atomic,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    Tibble,
    build_list,
    is_data_frame,
    is_list,
    split_list,
)
from ..._rlang.names import deduplicate_names, to_python_name
from ..._rlang.vector_tools import is_scalar
from ._components import (
    build_frame,
    build_names,
    convert_frame_to_matrix,
    get_column,
    is_atomic_value,
    pad_values,
    split_components,
)
from ._control_flow import as_condition
from ._operands import NUMERIC_SCALARS
from ._subscripts import (
    NA_INDEX,
    find_basic_index,
    flatten_indices,
    resolve_axes,
    resolve_element,
    resolve_single_subscript,
    resolve_subscript,
)


def get_items(x: Any, *subscripts: Any, drop: Any = None) -> Any:
    """Select elements, rows or columns, like R's `x[i]` and `x[i, j]`.

    Parameters
    ----------
    x : object
        An R value.
    *subscripts : object
        R's 1-based subscripts, with `...` for an empty one.
    drop : bool, optional
        Whether to drop dimensions of extent 1, or a factor's unused levels. The default is R's for
        the class of `x`.

    Returns
    -------
    object
        The selection. It is a scalar if all subscripts are scalars and it is one element without a
        name.
    """
    if drop is None and (index := find_basic_index(x, subscripts)) is not None:
        item = x[index]
        if type(item) is np.ndarray:
            return item.copy()
        return np.array([None]) if item is None else item
    if x is None:
        return None
    drop = None if drop is None else as_condition(drop)
    subscripts = subscripts or (...,)
    if is_data_frame(x):
        return _select_from_frame(x, subscripts, drop)
    if is_list(x):
        if len(subscripts) != 1:
            raise InputError(f"A list takes 1 subscript, but received {len(subscripts)}.")
        components, names = split_list(x)
        indices = resolve_subscript(subscripts[0], len(components), names).indices.tolist()
        return build_list(
            _take_components(components, indices), names and _take_components(names, indices)
        )
    vector = to_atomic(x)
    if len(subscripts) > 1:
        result = _select_from_array(vector, subscripts, drop is not False)
    elif subscripts[0] is ...:
        result = replace(vector, values=vector.values.copy())
    else:
        result = take_elements(vector, resolve_single_subscript(subscripts[0], vector).indices)
        if vector.is_table and vector.dim is None and (len(result) > 1 or drop is False):
            result = replace(result, is_table=True)
        elif result.names is not None:
            result = replace(result, axes=(result.names.rename(None),))
    if drop and result.type == "factor":
        codes = np.unique(result.values[~result.find_missing()])
        values = np.where(result.find_missing(), np.nan, np.searchsorted(codes, result.values) + 1)
        result = replace(
            result, values=values, levels=tuple(result.levels[int(code) - 1] for code in codes)
        )
    return result.to_python(all(map(is_scalar, subscripts)))


def get_element(x: Any, *subscripts: Any) -> Any:
    """Extract one element or component, like R's `x[[i]]` and `x[[i, j]]`.

    Parameters
    ----------
    x : object
        An R value.
    *subscripts : object
        A 1-based index or a name for each dimension.

    Returns
    -------
    object
        The element without its name, or None if a list lacks the name.
    """
    if find_basic_index(x, subscripts) is not None and ... not in subscripts:
        return get_items(x, *subscripts)
    if x is None:
        return None
    if is_data_frame(x) and len(subscripts) == 2:
        rows = _resolve_rows(x, subscripts[0]) if isinstance(subscripts[0], str) else None
        return get_element(
            get_element(x, subscripts[1]), subscripts[0] if rows is None else rows + 1
        )
    if is_list(x) or is_data_frame(x):
        if len(subscripts) != 1:
            raise InputError(f"A list takes 1 subscript, but received {len(subscripts)}.")
        return _get_component(x, subscripts[0])
    if not is_atomic_value(x) and len(subscripts) == 1 and isinstance(subscripts[0], str):
        return get_field(x, subscripts[0])
    vector = to_atomic(x)
    dim = (len(vector),) if len(subscripts) == 1 else vector.dim or ()
    axes = (vector.names,) if len(subscripts) == 1 else vector.axes or (None,) * len(dim)
    if len(dim) != len(subscripts):
        raise InputError(
            f"The value does not have {len(subscripts)} dimensions, one for each subscript."
        )
    selections = list(map(resolve_element, subscripts, dim, axes))
    if tuple(selection.length for selection in selections) != dim:
        raise InputError(f"A subscript is out of bounds for the dimensions {dim}.")
    indices = flatten_indices([selection.indices for selection in selections], dim)
    return take_elements(vector.drop_attributes(), indices).to_python(True)


def get_field(x: Any, name: str) -> Any:
    """Extract a component by name, like R's `x$name`.

    Parameters
    ----------
    x : object
        A list, a data frame or an object with attributes, such as a model.
    name : str
        The name in R. For a list or a data frame other than a tibble, a unique prefix suffices.

    Returns
    -------
    object
        The component, or None if a list or data frame lacks it. A column is an array or a
        Categorical.
    """
    if isinstance(x, dict) and name in x:
        return x[name]
    if x is None:
        return None
    if is_list(x) or is_data_frame(x):
        names = list(map(str, x.columns)) if is_data_frame(x) else split_list(x)[1] or []
        index = _match_name(name, names, allow_prefix=not isinstance(x, Tibble))
        if index == NA_INDEX:
            return None
        return get_column(x, index) if is_data_frame(x) else split_list(x)[0][index]
    if is_atomic_value(x):
        raise InputError(f"The operator $ is invalid for an atomic vector, in ${name}.")
    try:
        return getattr(x, to_python_name(name))
    except AttributeError as error:
        raise InputError(f"A {type(x).__name__} has no field {name!r}.") from error


def take_elements(x: Atomic, indices: Ints) -> Atomic:
    """Return the elements at 0-based `indices`, with NA for those out of bounds."""
    axes = () if x.names is None else (_take_names(x.names, indices),)
    return replace(x, values=_take_values(x.values, indices), dim=None, axes=axes, is_table=False)


def take_rows(frame: pd.DataFrame, indices: Ints) -> pd.DataFrame:
    """Return the rows at 0-based `indices`, with NA for those out of bounds."""
    is_valid = (indices >= 0) & (indices < len(frame))
    if is_valid.all():
        result = frame.take(indices)
    else:
        columns, names = split_components(frame)
        subscript = np.where(is_valid, indices + 1, np.nan)
        columns = [get_items(column, subscript) for column in columns]
        result = build_frame(
            columns, names or [], _take_names(frame.index, indices), isinstance(frame, Tibble)
        )
    if isinstance(frame, Tibble):
        return result.reset_index(drop=True)
    if not is_valid.all() or not result.index.is_unique:
        labels = ("NA" if name is None else name for name in format_names(result.index))
        result.index = pd.Index(deduplicate_names(labels))
    return result


def _take_values(values: Array, indices: Ints) -> Array:
    is_valid = (indices >= 0) & (indices < len(values))
    if is_valid.all():
        return values[indices]
    result = pad_values(values[:0], len(indices))
    result[is_valid] = values[indices[is_valid]]
    return result


def _take_names(axis: pd.Index, indices: Ints) -> pd.Index:
    if ((indices >= 0) & (indices < len(axis))).all():
        return axis.take(indices)
    return build_names(_take_values(format_names(axis), indices)).rename(axis.name)


def _take_components(components: list[Any], indices: list[int]) -> list[Any]:
    return [components[index] if 0 <= index < len(components) else None for index in indices]


def _match_name(name: str | None, names: list[str], allow_prefix: bool) -> int:
    if not name:
        return NA_INDEX
    if name in names:
        return names.index(name)
    matches = [index for index, other in enumerate(names) if other and other.startswith(name)]
    return matches[0] if allow_prefix and len(matches) == 1 else NA_INDEX


def _get_component(x: Any, subscript: Any) -> Any:
    if type(x) is list and type(subscript) in NUMERIC_SCALARS and 1 <= subscript <= len(x):
        return x[int(subscript) - 1]
    if isinstance(x, dict) and isinstance(subscript, str):
        return x.get(subscript)
    if np.size(subscript) > 1:
        return reduce(get_element, split_components(subscript)[0], x)
    components, names = (
        (x.columns, list(map(str, x.columns))) if is_data_frame(x) else split_list(x)
    )
    selection = resolve_element(subscript, len(components), names)
    index = int(selection.indices[0])
    if selection.new_names or index == NA_INDEX:
        return None
    if index >= len(components):
        raise InputError(
            f"The subscript {index + 1} is out of bounds for length {len(components)}."
        )
    return get_column(x, index) if is_data_frame(x) else components[index]


def _select_from_array(x: Atomic, subscripts: Sequence[Any], drop: bool) -> Atomic:
    indices = resolve_axes(subscripts, x)
    values = _take_values(x.values, flatten_indices(indices, x.dim or ()))
    dim = tuple(map(len, indices))
    axes = tuple(
        None if axis is None or not (len(chosen) or axis.name) else _take_names(axis, chosen)
        for axis, chosen in zip(x.axes or (None,) * len(dim), indices, strict=True)
    )
    kept = [axis for axis, extent in enumerate(dim) if extent != 1 or not drop]
    if len(kept) > 1:
        return replace(
            x, values=values, dim=tuple(dim[k] for k in kept), axes=tuple(axes[k] for k in kept)
        )
    # A single element keeps a name only if exactly one axis has names.
    names = [axes[kept[0]]] if kept else [axis for axis in axes if axis is not None]
    vector_axes = (
        (names[0].rename(None),) if len(names) == 1 and names[0] is not None and len(values) else ()
    )
    return replace(x, values=values, dim=None, axes=vector_axes, is_table=False)


def _resolve_rows(frame: pd.DataFrame, subscript: Any) -> Ints:
    if subscript is not ... and (vector := to_atomic(subscript)).type == "character":
        names = list(format_names(frame.index))
        indices = resolve_subscript(subscript, len(frame), names).indices
        for number in np.flatnonzero(indices >= len(frame)):
            indices[number] = _match_name(
                vector.values[number], names, not isinstance(frame, Tibble)
            )
        return indices
    return resolve_subscript(subscript, len(frame)).indices


def _select_from_frame(frame: pd.DataFrame, subscripts: Sequence[Any], drop: bool | None) -> Any:
    if len(subscripts) > 2:
        raise InputError(f"A data frame takes 1 or 2 subscripts, but received {len(subscripts)}.")
    if len(subscripts) == 1 and getattr(subscripts[0], "ndim", 1) == 2:
        return get_items(convert_frame_to_matrix(frame).to_python(), subscripts[0])
    is_tibble = isinstance(frame, Tibble)
    names = list(map(str, frame.columns))
    columns = resolve_subscript(subscripts[-1], len(names), names).indices
    if ((columns < 0) | (columns >= len(names))).any():
        has_rows = len(subscripts) == 2 and subscripts[0] is not ...
        if has_rows and len(columns) == 1 and drop is not False and not is_tibble:
            return None
        raise InputError("The subscript selects undefined columns of a data frame.")
    rows = (
        None
        if len(subscripts) == 1 or subscripts[0] is ...
        else _resolve_rows(frame, subscripts[0])
    )
    if len(subscripts) == 2 and len(columns) == 1 and (not is_tibble if drop is None else drop):
        column = get_column(frame, columns[0])
        if rows is None:
            return column
        subscript = np.where(rows < 0, np.nan, rows + 1)
        is_single = len(rows) == 1 and all(map(is_scalar, subscripts))
        return get_items(column, subscript[0] if is_single else subscript)
    result = frame.take(columns, axis=1)
    if not is_tibble and subscripts[-1] is not ... and not result.columns.is_unique:
        result.columns = pd.Index(deduplicate_names(map(str, result.columns)))
    if rows is not None:
        result = take_rows(result, rows)
    if drop and len(subscripts) == 2 and len(result) == 1 and len(columns) > 1 and not is_tibble:
        return build_list(*split_components(result))
    return result
