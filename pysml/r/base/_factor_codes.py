"""The encoding of vectors as factors, and the grouping of elements by factors."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.factor import collate_values
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_list
from ._array_parts import is_scalar_sequence, recycle_elements
from ._frame_parts import list_column_names, list_columns


def get_codes(factor: Atomic) -> Ints:
    """Return the 0-based codes, with -1 for NA."""
    return np.nan_to_num(factor.values).astype(np.int64) - 1


def build_factor(codes: Ints, levels: Sequence[Any], is_ordered: bool = False) -> Atomic:
    """Build a factor from 0-based `codes`, in which -1 is NA."""
    if None in levels:
        raise InputError("A factor cannot have NA as a level.")
    if len(set(levels)) < len(levels):
        raise InputError(f"The levels of a factor must be distinct: {list(levels)}.")
    values = np.where(codes < 0, np.nan, codes + 1.0)
    return Atomic("factor", values, levels=tuple(levels), is_ordered=is_ordered)


def rename_levels(factor: Atomic, labels: Sequence[Any], levels: Sequence[Any]) -> Atomic:
    """Give the old levels the `labels`, and encode those by `levels`. Others become NA."""
    code_by_level = {level: code for code, level in enumerate(levels)}
    new_codes = np.array([*(code_by_level.get(label, -1) for label in labels), -1])
    recoded = build_factor(new_codes[get_codes(factor)], levels, factor.is_ordered)
    return replace(recoded, axes=factor.axes)


def set_levels(factor: Atomic, levels: Sequence[Any]) -> Atomic:
    return rename_levels(factor, factor.levels, levels)


def drop_unused_levels(factor: Atomic) -> Atomic:
    return set_levels(factor, [factor.levels[k] for k in np.unique(get_codes(factor)) if k >= 0])


def encode_factor(vector: Atomic) -> Atomic:
    """Convert `vector` as R's `as.factor` does. It keeps its names, and a factor its levels."""
    if vector.type == "factor":
        return vector
    codes, distinct_values = pd.factorize(vector.values, sort=vector.type != "character")
    labels = Atomic(vector.type, distinct_values).coerce("character").values.tolist()
    # Numbers with the same label, such as 0.3 and 0.1 + 0.2, are one level.
    levels = collate_values(labels) if vector.type == "character" else list(dict.fromkeys(labels))
    axes = () if vector.names is None else vector.axes
    return rename_levels(Atomic("integer", codes + 1.0, axes=axes), labels, levels)


def split_variables(value: Any) -> tuple[list[Atomic], list[str] | None]:
    """Return the vectors and names of a list or data frame, or else `value` as the only vector."""
    if is_data_frame(value):
        return list_columns(value), list_column_names(value)
    if is_list(value) and not is_scalar_sequence(value):
        components, names = split_list(value)
        return [to_atomic(component) for component in components], names
    return [to_atomic(value)], None


def compute_cell_indices(factors: Sequence[Atomic]) -> Ints:
    """Return each element's column-major index in the table of `factors`, or -1 if it has NA."""
    if len(lengths := {len(factor) for factor in factors}) != 1:
        raise InputError(f"The factors must have one common length, not {sorted(lengths)}.")
    cells, stride = np.zeros(len(factors[0])), 1
    for factor in factors:
        cells += (factor.values - 1) * stride
        stride *= len(factor.levels)
    return np.where(np.isnan(cells), -1, cells).astype(np.int64)


def cross_factors(vectors: Sequence[Atomic], separator: str, is_lexical: bool) -> Atomic:
    """Return the factor of all level combinations. The first varies fastest unless `is_lexical`."""
    if not vectors:
        raise InputError("At least one factor is required.")
    length = max(map(len, vectors)) if all(map(len, vectors)) else 0
    factors = [recycle_elements(encode_factor(vector), length) for vector in vectors]
    step = 1 if is_lexical else -1
    combinations = itertools.product(*(factor.levels for factor in factors[::step]))
    labels = [separator.join(combination[::step]) for combination in combinations]
    cells = Atomic("integer", compute_cell_indices(factors[::-step]) + 1.0)
    return rename_levels(cells, labels, list(dict.fromkeys(labels)))
