"""Conversion of values to R source code."""

import math
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.number_format import format_number
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import is_list, split_list
from ..._rlang.syntax import Constant, quote_name
from ..._rlang.syntax import deparse as deparse_node

_EMPTY_VECTORS = {"double": "numeric(0)"}
_MISSING_LITERALS = {"double": "NA_real_", "integer": "NA_integer_", "character": "NA_character_"}


def deparse(x: Any) -> str:
    """Convert a value to R source code, for use in a formula.

    Parameters
    ----------
    x : scalar, array-like, dict or None
        A vector or matrix, or a dict of them. A Python list of scalars counts as a vector.

    Returns
    -------
    str
        Code that evaluates to `x`, such as "c(25, 40)". Numbers have all the digits that they need
        to round-trip, and integers have no "L" suffix.
    """
    if x is None:
        return "NULL"
    if is_list(x):
        items, names = split_list(x)
        if names or not all(map(np.isscalar, items)):
            return _format_call("list", list(map(deparse, items)), names)
    return _deparse_vector(to_atomic(x))


def deparse_component(item: Any) -> str | None:
    """Return a list's component as R's `as.character` converts it."""
    if item is None:
        return "NULL"
    if is_list(item):
        raise InputError("Cannot convert a nested list to strings.")
    vector = to_atomic(item).drop_attributes()
    if vector.type in ("factor", "Date"):
        vector = vector.coerce("integer" if vector.type == "factor" else "double")
    strings = vector.coerce("character").values
    if len(vector) == 1:
        return strings[0] if strings[0] is not None or vector.type == "character" else "NA"
    if len(vector) and vector.type in ("integer", "double"):
        is_range = (np.diff(np.nan_to_num(vector.values, nan=0.5)) == 1).all()
        if is_range and vector.type == "integer":
            return f"{vector.values[0]:.0f}:{vector.values[-1]:.0f}"
        return _format_call("c", [text or "NA" for text in strings], to_atomic(item).names)
    return _deparse_vector(vector)


def _deparse_vector(vector: Atomic) -> str:
    if vector.dim is not None:
        attributes = {"dim": deparse(list(vector.dim))}
        if any(axis is not None for axis in vector.axes):
            axes = [deparse(None if axis is None else format_names(axis)) for axis in vector.axes]
            attributes["dimnames"] = _format_call("list", axes, None)
        arguments = [_deparse_vector(vector.drop_attributes()), *attributes.values()]
        return _format_call("array", arguments, ["", *attributes])
    if vector.type in ("factor", "Date"):
        labels = _deparse_vector(vector.coerce("character"))
        if vector.type == "Date":
            return f"as.Date({labels})"
        levels = deparse(np.array(vector.levels, object))
        return f"{'ordered' if vector.is_ordered else 'factor'}({labels}, levels = {levels})"
    if not len(vector):
        return _EMPTY_VECTORS.get(vector.type, f"{vector.type}(0)")
    is_missing = vector.find_missing()
    missing_literal = _MISSING_LITERALS.get(vector.type, "NA") if is_missing.all() else "NA"
    literals = [
        missing_literal if is_na else _deparse_element(vector.type, value)
        for value, is_na in zip(vector.values.tolist(), is_missing, strict=True)
    ]
    if vector.names is None and len(literals) == 1:
        return literals[0]
    return _format_call("c", literals, vector.names)


def _deparse_element(type: str, value: Any) -> str:
    if type in ("character", "logical"):
        return deparse_node(Constant(value if type == "character" else bool(value)))
    return repr(value).removesuffix(".0") if math.isfinite(value) else format_number(value)


def _format_call(function: str, arguments: list[str], names: Any) -> str:
    if names is not None:
        labels = names if isinstance(names, list) else format_names(names)
        arguments = [
            f"{quote_name(name)} = {argument}" if name else argument
            for name, argument in zip(labels, arguments, strict=True)
        ]
    return f"{function}({', '.join(arguments)})"
