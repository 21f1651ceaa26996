"""The tidyverse's rules for the common type and the common length of vectors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, find_common_type, format_names, to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_list
from ..._rlang.vector_tools import NUMERIC_TYPES
from ..base._factor_codes import set_levels

MISSING = Atomic("logical", np.array([np.nan]))


def to_vector(name: str, value: Any) -> Atomic:
    """Return the normal form of the argument `name`, which must not be a matrix."""
    vector = to_atomic(value)
    if vector.dim is not None:
        raise InputError(f"{name} must be a vector, but has the dimensions {vector.dim}.")
    return replace(vector, is_table=False) if vector.is_table else vector


def to_column_vector(name: str, value: Any) -> Atomic:
    """Return a vector, or a matrix with one column, as the column `name`. It has no names."""
    if is_data_frame(value) or (is_list(value) and split_list(value)[1]):
        raise InputError(f"{name} must be a vector, but is a {type(value).__name__}.")
    vector = to_atomic(value)
    if vector.dim and len(vector) != vector.dim[0]:
        raise InputError(f"{name} must be a vector, but has the shape {vector.dim}.")
    return vector.drop_attributes() if vector.axes or vector.dim else vector


def find_common_length(lengths: Sequence[int]) -> int:
    """Return the length to which vectors are recycled. Only those of length 1 can be."""
    distinct_lengths = set(lengths) - {1}
    if len(distinct_lengths) > 1:
        raise InputError(
            f"The arguments must have one common length or length 1, not {list(lengths)}."
        )
    return distinct_lengths.pop() if distinct_lengths else 1


def validate_length(name: str, length: int, expected_length: int) -> None:
    """Require that `name`, which has `length` elements, can be recycled to `expected_length`."""
    if length not in (1, expected_length):
        expected = "1 value" if expected_length == 1 else f"1 or {expected_length} values"
        raise InputError(f"{name} must have {expected}, but has {length}.")


def recycle_vector(vector: Atomic, length: int, name: str = "An argument") -> Atomic:
    """Repeat a single element. Any other `vector` must have `length` elements."""
    if len(vector) == length:
        return vector
    validate_length(name, len(vector), length)
    axes = () if vector.names is None else (vector.names.repeat(length),)
    values = vector.values.repeat(length)
    return Atomic(vector.type, values, None, axes, vector.levels, vector.is_ordered)


def unify_vectors(vectors: Sequence[Atomic]) -> list[Atomic]:
    """Convert `vectors` to their common type. A vector with only NA suits every type."""
    if len({(vector.type, vector.levels, vector.is_ordered) for vector in vectors}) == 1:
        return list(vectors)
    candidates = [v for v in vectors if v.type != "logical" or not v.find_missing().all()]
    template = _find_template(candidates)
    if template is None:
        # Python does not always keep the type of a vector that is empty or only has NA.
        template = _find_template([v for v in vectors if not v.find_missing().all()])
    if template is None:
        types = sorted({vector.type for vector in candidates})
        raise InputError(f"Values of the types {types} cannot be combined.")
    return [_convert_vector(vector, template) for vector in vectors]


def combine_vectors(vectors: Sequence[Atomic], name: str) -> Atomic:
    """Concatenate the parts of the column `name` in their common type."""
    try:
        parts = unify_vectors(vectors) or [Atomic("logical", np.zeros(0))]
    except InputError as error:
        raise InputError(f"Column {name!r}: {error}") from None
    return replace(parts[0].drop_attributes(), values=np.concatenate([p.values for p in parts]))


def cast_vector(name: str, vector: Atomic, template: Atomic) -> Atomic:
    """Convert the argument `name` to the type and levels of `template`, without loss."""
    converted = unify_vectors([template, vector])[1]
    if template.type == "factor":
        codes = pd.Index(template.levels, object).get_indexer(vector.coerce("character").values)
        result = replace(template, values=np.where(codes < 0, np.nan, codes + 1.0), axes=())
        is_lossless = (result.find_missing() == vector.find_missing()).all()
    elif template.type in ("logical", "integer") and converted.type in NUMERIC_TYPES:
        result = converted.coerce(template.type)
        is_lossless = np.array_equal(result.values, converted.values, equal_nan=True)
    else:
        return converted
    if not is_lossless:
        raise InputError(f"{name} cannot be converted to the type {template.type!r} of x.")
    return result


def select_values(sources: Ints, vectors: Sequence[Atomic]) -> Atomic:
    """Take each element and its name from the vector that `sources` indexes, or else NA."""
    unified = unify_vectors(vectors)
    template, length = unified[0], len(sources)
    values = np.full(length, None if template.type == "character" else np.nan)
    has_names = any(vector.names is not None for vector in unified)
    names = np.full(length * has_names, "", object)
    for index, vector in enumerate(unified):
        validate_length("An argument", len(vector), length)
        np.copyto(values, vector.values, where=sources == index)
        if vector.names is not None:
            np.copyto(names, format_names(vector.names), where=sources == index)
    axes = (pd.Index(names, object),) if has_names else ()
    return Atomic(template.type, values, None, axes, template.levels, template.is_ordered)


def _find_template(vectors: Sequence[Atomic]) -> Atomic | None:
    """Return an empty vector of the common type, or None if there is no such type."""
    types = {vector.type for vector in vectors}
    if types <= set(NUMERIC_TYPES):
        return Atomic(find_common_type(list(vectors)), np.zeros(0))
    if types == {"factor"}:
        levels = tuple(dict.fromkeys(level for vector in vectors for level in vector.levels))
        is_ordered = all(vector.is_ordered and vector.levels == levels for vector in vectors)
        return Atomic("factor", np.zeros(0), levels=levels, is_ordered=is_ordered)
    if types <= {"character", "factor"}:
        return Atomic("character", np.zeros(0, object))
    return Atomic("Date", np.zeros(0)) if types == {"Date"} else None


def _convert_vector(vector: Atomic, template: Atomic) -> Atomic:
    if vector.type == template.type == "factor":
        return replace(set_levels(vector, template.levels), is_ordered=template.is_ordered)
    if vector.type != template.type and vector.find_missing().all():
        values = np.full(len(vector), None if template.type == "character" else np.nan)
        return Atomic(
            template.type, values, None, vector.axes, template.levels, template.is_ordered
        )
    return vector.coerce(template.type)
