"""The true classes that the evaluation packages take, as vectors of any type."""

from typing import Any

import numpy as np

from ..._core.factor import Factor
from ..._rlang.atomic import to_atomic


def read_class_labels(value: Any) -> Factor:
    """Convert `value` as R's `as.factor` does. The kind is "character" unless it was a factor."""
    vector = to_atomic(value)
    if vector.type == "factor":
        codes = np.nan_to_num(vector.values).astype(np.int64) - 1
        return Factor(codes, vector.levels, "ordered" if vector.is_ordered else "factor")
    factor = Factor.from_values(vector.values, "character")
    if vector.type == "logical":
        return Factor(factor.codes, tuple(map(bool, factor.categories)), "logical")
    return factor


def read_level_names(value: Any) -> tuple[str, ...]:
    """Return the elements of a vector of levels as R's strings."""
    factor = read_class_labels(value)
    return tuple(factor.levels[code] if code >= 0 else "NA" for code in factor.codes)
