"""Assignment to the elements of atomic vectors, arrays and lists."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import (
    Atomic,
    find_common_type,
    to_atomic,
)
from ._components import (
    build_names,
    convert_to_dates,
    is_atomic_value,
    pad_values,
    rebuild_list,
    recycle_values,
    split_components,
)
from ._subscripts import (
    NA_INDEX,
    Selection,
    extend_names,
    flatten_indices,
    resolve_axes,
    resolve_single_subscript,
)


def replace_in_atomic(x: Atomic, subscripts: Sequence[Any], value: Atomic) -> Atomic:
    """Return `x` after R's `x[subscripts] <- value`."""
    if len(subscripts) == 1:
        return assign_elements(x, resolve_single_subscript(subscripts[0], x), value)
    axis_indices = resolve_axes(subscripts, x)
    if len(value) != 1 and NA_INDEX in np.concatenate(axis_indices):
        raise InputError("A subscript can have NA only if the replacement has one value.")
    indices = flatten_indices(axis_indices, x.dim or ())
    if len(value) and len(indices) % len(value):
        raise InputError(
            f"{len(value)} values cannot be recycled to replace {len(indices)} elements."
        )
    return assign_elements(x, Selection(indices, len(x)), value)


def assign_elements(x: Atomic, selection: Selection, value: Atomic) -> Atomic:
    """Return a copy of `x` with `value` at `selection`, extended and promoted as needed."""
    indices = _drop_missing_indices(selection.indices, len(value))
    if x.type == "factor":
        codes = {level: code for code, level in enumerate(x.levels, 1)}
        new_values = np.array(
            [codes.get(text, np.nan) for text in value.coerce("character").values], float
        )
    elif x.type == "Date":
        new_values = convert_to_dates(value).values
    else:
        if value.type in ("factor", "Date"):
            value = value.coerce(find_common_type([value]))
        x = x.coerce(find_common_type([x, value]))
        new_values = value.coerce(x.type).values
    values = pad_values(x.values, selection.length)
    values[indices] = recycle_values(new_values, len(indices))
    if selection.length == len(x):
        return replace(x, values=values)
    names = extend_names(x.names, len(x), selection)
    axes = () if names is None else (build_names(names),)
    return replace(x, values=values, dim=None, axes=axes)


def assign_components(x: Any, selection: Selection, values: list[Any] | None) -> Any:
    """Return `x` as a list with `values` at `selection`. None deletes the selected components."""
    if is_atomic_value(x):
        vector = to_atomic(x)
        x = vector.coerce(find_common_type([vector])).to_python()
    components, names = split_components(x)
    names = extend_names(names, len(components), selection)
    components += [None] * (selection.length - len(components))
    if values is None:
        deleted = set(selection.indices.tolist())
        kept = [index for index in range(len(components)) if index not in deleted]
        return rebuild_list(x, [components[k] for k in kept], names and [names[k] for k in kept])
    for number, index in enumerate(_drop_missing_indices(selection.indices, len(values))):
        components[index] = values[number % len(values)]
    return rebuild_list(x, components, names)


def _drop_missing_indices(indices: Ints, value_count: int) -> Ints:
    if len(indices) and value_count == 0:
        raise InputError("The replacement has length 0.")
    if value_count > 1 and (indices == NA_INDEX).any():
        raise InputError("A subscript cannot have NA if the replacement has several values.")
    return indices[indices != NA_INDEX]
