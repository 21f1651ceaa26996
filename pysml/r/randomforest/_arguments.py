"""Conversion of the arguments of `randomForest` that R rounds, matches by name or ignores."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import format_level
from ..._core.types import Floats


def resolve_candidate_count(mtry: Any, feature_count: int) -> int | None:
    """Round `mtry`, and limit it to the range from 1 to `feature_count`."""
    if mtry is None:
        return None
    value = input_validation.validate_float("mtry", mtry, minimum=0)
    count = min(max(round(value), 1), feature_count)
    if not 1 <= value <= feature_count:
        message = f"mtry is {value:g}, but there are {feature_count} predictors. It is set to"
        warnings.warn(f"{message} {count}.", stacklevel=5)
    return count


def order_by_level(name: str, values: Any, levels: Sequence[str]) -> Floats | None:
    """Return one number per level, from a sequence in their order or a mapping by their names."""
    if values is None:
        return None
    if isinstance(values, pd.Series) and not isinstance(values.index, pd.RangeIndex):
        values = values.to_dict()
    if isinstance(values, Mapping):
        value_by_level = {format_level(level): value for level, value in values.items()}
        if value_by_level.keys() != set(levels):
            raise InputError(
                f"The names of {name} must be {quote_names(levels)}, "
                f"not {quote_names(value_by_level)}."
            )
        values = [value_by_level[level] for level in levels]
    numbers = np.ravel(input_validation.to_float_array(name, values))
    if len(numbers) != len(levels):
        raise InputError(
            f"{name} has {len(numbers)} values, but requires one for each of {quote_names(levels)}."
        )
    return numbers


def resolve_sample_size(sampsize: Any, levels: Sequence[str] | None) -> int | list[int] | None:
    """Return one size, or a size for each stratum in `levels`, which is None for regression."""
    if sampsize is None:
        return None
    sizes = np.ravel(list(sampsize.values()) if isinstance(sampsize, Mapping) else sampsize)
    if len(sizes) == 1:
        return input_validation.validate_integer("sampsize", sizes[0], minimum=1)
    if levels is None:
        raise InputError("sampsize must be one number, except in classification.")
    ordered = order_by_level("sampsize", sampsize, levels)
    assert ordered is not None
    return [input_validation.validate_integer("sampsize", size) for size in ordered]


def reject_ignored_arguments(context: str, **values_and_defaults: tuple[Any, Any]) -> None:
    """Reject each argument that differs from its default, because R ignores it in `context`."""
    for name, (value, default) in values_and_defaults.items():
        if value is not default and (default is None or value != default):
            r_name = name.replace("_", ".")
            report_deviation(f"R ignores {r_name} {context}.", **{name: default})
            raise InputError(f"{name} has no effect {context}. Omit it.")
