"""R's operators `[<-`, `[[<-` and `$<-`."""

import copy as copying
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import find_common_type, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ..._rlang.vector_tools import is_scalar
from ._components import is_atomic_value, split_components
from ._extraction import get_element
from ._frame_replacement import replace_column, replace_in_frame
from ._operands import LOGICAL_SCALARS, NUMERIC_SCALARS
from ._subscripts import NA_INDEX, find_basic_index, resolve_element, resolve_subscript
from ._vector_replacement import assign_components, assign_elements, replace_in_atomic

# The scalars that an array of each dtype can store without a change of its R type.
_STORABLE_SCALARS = {
    "d": NUMERIC_SCALARS | LOGICAL_SCALARS,
    "l": LOGICAL_SCALARS | {np.int64},
    "?": LOGICAL_SCALARS,
    "O": frozenset({str}),
}


def set_items(x: Any, *subscripts: Any, value: Any, copy: bool = True) -> Any:
    """Replace elements, rows or columns, like R's `x[i] <- value` and `x[i, j] <- value`.

    Parameters
    ----------
    x : object
        An R value.
    *subscripts : object
        R's 1-based subscripts, with `...` for an empty one.
    value : object
        The new values, which are recycled. None deletes components or columns.
    copy : bool, default=True
        If False, `x` may be modified in place.

    Returns
    -------
    object
        The modified value, extended and converted to a common type as needed.
    """
    index = find_basic_index(x, subscripts)
    if index is not None and _is_storable(x, index, value):
        result = x.copy(order="K") if copy or not x.flags.writeable else x
        result[index] = value
        return result
    subscripts = subscripts or (...,)
    if is_data_frame(x):
        return replace_in_frame(x, subscripts, value)
    is_list_value = is_list(value) or is_data_frame(value)
    if is_list(x) or (is_list_value and to_atomic(x).type not in ("factor", "Date")):
        if len(subscripts) != 1 or getattr(x, "ndim", 1) > 1:
            raise InputError("A list with dimensions is not supported.")
        components, names = split_components(x)
        selection = resolve_subscript(subscripts[0], len(components), names)
        return assign_components(
            x, selection, None if value is None else split_components(value)[0]
        )
    new_values = to_atomic(value)
    if x is None and len(new_values) == 0:
        return None
    vector = to_atomic(x)
    if len(vector) == len(new_values) == 0:  # R then ignores the subscripts.
        is_factor = vector.type == "factor"
        return x if is_factor else vector.coerce(find_common_type([vector, new_values])).to_python()
    return replace_in_atomic(vector, subscripts, new_values).to_python()


def set_element(x: Any, *subscripts: Any, value: Any, copy: bool = True) -> Any:
    """Replace one element or component, like R's `x[[i]] <- value`.

    Parameters
    ----------
    x : object
        An R value.
    *subscripts : object
        A 1-based index or a name for each dimension.
    value : object
        The new element. None deletes a component or column.
    copy : bool, default=True
        If False, `x` may be modified in place.

    Returns
    -------
    object
        The modified value.
    """
    if is_data_frame(x) and len(subscripts) == 1:
        return replace_column(
            x, resolve_element(subscripts[0], x.shape[1], list(map(str, x.columns))), value
        )
    if x is None or is_list(x):
        if len(subscripts) != 1:
            raise InputError(f"A list takes 1 subscript, but received {len(subscripts)}.")
        return (
            None if x is None and value is None else _set_component(x, subscripts[0], value, copy)
        )
    is_element = find_basic_index(x, subscripts) is not None and ... not in subscripts
    if is_element and is_scalar(value):
        return set_items(x, *subscripts, value=value, copy=copy)
    if is_list(value) and len(value) == len(subscripts) == 1:
        return _set_component(x, subscripts[0], value, copy)
    if is_list(value) or len(to_atomic(value)) != 1:
        raise InputError("The replacement of one element must have length 1.")
    if len(subscripts) == 1:
        vector = to_atomic(x)
        selection = resolve_element(subscripts[0], len(vector), vector.names)
        return assign_elements(vector, selection, to_atomic(value)).to_python()
    if any(subscript is ... or np.size(subscript) != 1 for subscript in subscripts):
        raise InputError("The subscript of [[ must have length 1.")
    return set_items(x, *subscripts, value=value, copy=copy)


def set_field(x: Any, name: str, value: Any) -> Any:
    """Replace or add a component, like R's `x$name <- value`.

    Parameters
    ----------
    x : object
        A list, a data frame or None. A vector is converted to a list.
    name : str
        The component's exact name.
    value : object
        The new component. None deletes it.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    if x is None or is_data_frame(x):
        return set_element(x, name, value=value)
    if not is_list(x) and not is_atomic_value(x):
        raise InputError(f"The field {name!r} of a {type(x).__name__} cannot be replaced.")
    return _set_component(x, name, value, True)


def replace(x: Any, list: Any, values: Any) -> Any:
    """Return a copy with some elements replaced.

    Parameters
    ----------
    x : object
        An R value.
    list : object
        R's 1-based subscript.
    values : object
        The new values, which are recycled.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    return set_items(x, list, value=values)


def _is_storable(x: Any, index: tuple[Any, ...], value: Any) -> bool:
    """Return whether numpy's `x[index] = value` needs no recycling of a vector or promotion."""
    if type(value) is np.ndarray and x.dtype.char != "O":
        return value.dtype == x.dtype and value.shape == x[index].shape
    return type(value) in _STORABLE_SCALARS[x.dtype.char]


def _set_component(x: Any, subscript: Any, value: Any, copy: bool) -> Any:
    if (
        value is not None
        and type(x) is list
        and type(subscript) in NUMERIC_SCALARS
        and 1 <= subscript <= len(x) + 1
    ):
        result = x.copy() if copy else x
        result[int(subscript) - 1 : int(subscript)] = [value]
        return result
    if value is not None and isinstance(x, dict) and isinstance(subscript, str) and subscript:
        fields = copying.copy(x) if copy else x
        fields[subscript] = value
        return fields
    if np.size(subscript) > 1:
        first, rest = subscript[:1], subscript[1:]
        return _set_component(x, first, set_element(get_element(x, first), rest, value=value), copy)
    components, names = split_components(x)
    selection = resolve_element(subscript, len(components), names)
    if value is None:
        return assign_components(x, selection._replace(length=len(components), new_names=()), None)
    if selection.indices[0] == NA_INDEX:
        raise InputError("The subscript of [[ in an assignment cannot be NA.")
    return assign_components(x, selection, [value])
