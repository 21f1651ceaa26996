"""The access to lists, and their conversion to vectors."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, AtomicType, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ..._rlang.vector_tools import NUMERIC_TYPES, to_number
from ..base._components import build_names, is_atomic_value, split_components
from ..dplyr._vector_types import cast_vector

_TYPE_BY_CLASS: dict[type, AtomicType] = {
    bool: "logical",
    int: "integer",
    float: "double",
    str: "character",
}


def list_simplify(x: Any, *, ptype: type) -> Any:
    """Convert a list of single values to a vector, as `map_dbl` and the like do.

    Parameters
    ----------
    x : list or dict
        The values.
    ptype : {bool, int, float, str}
        The type of the vector. Each value must convert to it without loss.

    Returns
    -------
    array-like
        The vector, with the names of `x`.
    """
    if ptype not in _TYPE_BY_CLASS:
        raise InputError(f"ptype must be bool, int, float or str, not {ptype!r}.")
    components, names = split_components(x)
    template = Atomic(_TYPE_BY_CLASS[ptype], np.zeros(0, object if ptype is str else float))
    values = [_convert_value(to_atomic(component), template).values for component in components]
    axes = (build_names(names),) if names else ()
    return replace(
        template, values=np.concatenate([template.values, *values]), axes=axes
    ).to_python()


def pluck(x: Any, *path: Any, default: Any = None) -> Any:
    """Return a nested component, or a default if it does not exist.

    Parameters
    ----------
    x : object
        A vector, list or data frame.
    *path : str or int
        For each depth, an exact name or a 1-based position. A negative one counts from the end.
    default : object, optional
        The result if the component is absent or None.

    Returns
    -------
    object
        The component.
    """
    for key in path:
        if not (x is None or is_list(x) or is_data_frame(x) or is_atomic_value(x)):
            raise InputError(f"x must hold vectors or lists, not a {type(x).__name__}.")
        components, names = split_components(x)
        if (vector := to_atomic(key)).type == "character":
            position = (
                names.index(vector.values[0]) + 1 if names and vector.values[0] in names else 0
            )
        else:
            position = int(to_number("Each position", key))
        if not 1 <= abs(position) <= len(components):
            return default
        x = components[position - (position > 0)]
    return default if x is None else x


def _convert_value(value: Atomic, template: Atomic) -> Atomic:
    if len(value) != 1:
        raise InputError(f"Each value must have length 1, not {len(value)}.")
    if value.type in ("factor", "Date"):
        value = value.coerce("double")
    is_number = value.type in NUMERIC_TYPES
    if is_number != (template.type in NUMERIC_TYPES) and not value.find_missing()[0]:
        raise InputError(f"A {value.type} value cannot be converted to {template.type}.")
    return cast_vector("A value", value, template)
