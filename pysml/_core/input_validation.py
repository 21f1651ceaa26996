"""Validation of arguments and arrays.

Each function raises an InputError for invalid input. `name` identifies the argument in its message.
"""

import math
import numbers
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .errors import InputError, quote_names, suggest_name
from .types import Floats, Ints

_MAX_CLASSES, _SAMPLE_ROW_COUNT = 1000, 32
_MAX_EXPONENT = 140  # the square of 1e140, summed over any number of rows, is finite


def validate_float(
    name: str,
    value: Any,
    *,
    exclusive_minimum: float = -math.inf,
    minimum: float = -math.inf,
    maximum: float = math.inf,
) -> float:
    """Return `value` as a float, which must be finite and within the bounds."""
    if hasattr(value, "item") and value.size == 1:
        value = value.item()
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"{name} must be one finite number, not {value!r}.")
    result = float(value)
    if result <= exclusive_minimum:
        raise InputError(f"{name} must be greater than {exclusive_minimum:g}, not {result:g}.")
    if result < minimum:
        raise InputError(f"{name} must be at least {minimum:.10g}, not {result:.10g}.")
    if result > maximum:
        raise InputError(f"{name} must be at most {maximum:.10g}, not {result:.10g}.")
    return result


def validate_integer(name: str, value: Any, minimum: float = 0, maximum: float = math.inf) -> int:
    """Check `value` against the bounds and truncate it to an integer, as R truncates sizes."""
    return int(validate_float(name, value, minimum=minimum, maximum=maximum))


def validate_boolean(name: str, value: Any) -> bool:
    """Return `value` as a bool. The numbers 0 and 1 are accepted too."""
    if not isinstance(value, (np.bool_, numbers.Real)) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def match_option(name: str, value: Any, choices: Sequence[str]) -> str:
    """Return the element of `choices` that `value` equals or uniquely abbreviates.

    This is the rule of R's `match.arg`.
    """
    if isinstance(value, str) and value and value not in choices:
        matches = [option for option in choices if option.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    return match_exact_option(name, value, choices)


def match_exact_option(name: str, value: Any, choices: Sequence[str]) -> str:
    """Return `value`, which must equal an element of `choices`.

    This is for estimator options and for names from the data, where "age" must not match "age2".
    """
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"Unknown {name} {value!r}. {suggest_name(value, choices)}")


def resolve_column_index(name: str, value: Any, names: Sequence[str]) -> int:
    """Return the zero-based index of the column that `value` specifies by name or by index."""
    if isinstance(value, str):
        return names.index(match_exact_option(name, value, names))
    return validate_integer(name, value, maximum=len(names) - 1)


def to_float_array(name: str, values: Any) -> Floats:
    """Convert numeric `values` to float64, with NaN for every type of missing value."""
    try:
        if hasattr(values, "iloc") and not isinstance(getattr(values, "dtype", None), np.dtype):
            values = values.to_numpy(na_value=np.nan) if values.isna().to_numpy().any() else values
        array = np.asarray(values)
        if array.dtype == object and hasattr(values, "iloc"):
            array = values.to_numpy(na_value=np.nan)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only: {error}.") from None


def validate_positive_floats(name: str, values: Any) -> Floats:
    """Return a scalar or sequence of positive, finite `values` as a non-empty vector."""
    vector = np.ravel(to_float_array(name, values))
    if not (len(vector) and np.all((vector > 0) & np.isfinite(vector))):
        raise InputError(f"{name} must be positive and finite.")
    return vector


def validate_finite(values: Floats, names: Iterable[object], allow_missing: bool = False) -> None:
    """Reject a matrix with infinite or missing entries. `names` has one name per column."""
    is_invalid = np.isinf(values) if allow_missing else ~np.isfinite(values)
    if is_invalid.any():
        description = "Infinite values (Inf)" if np.isinf(values).any() else "Missing values (NaN)"
        column_mask = is_invalid.any(axis=0)
        columns = [name for name, invalid in zip(names, column_mask, strict=True) if invalid]
        raise InputError(f"{description} in {quote_names(columns)}. Remove or replace them.")


def validate_magnitudes(values: Floats, names: Sequence[object], power: int = 1) -> None:
    """Reject a column that is not finite, or whose `power` cannot be squared in float64."""
    limit, flat = 10.0 ** (_MAX_EXPONENT // power), values.ravel("K")
    # The sum of squares is an upper bound for all columns. For most columns, the first rows give
    # a sufficient lower bound.
    if np.einsum("i,i", flat, flat) < limit**2:
        magnitudes = np.abs(values[:_SAMPLE_ROW_COUNT]).max(axis=0, initial=0)
        if magnitudes.min(initial=1) > 1 / limit:
            return
        needs_full_scan = magnitudes <= 1 / limit
        magnitudes[needs_full_scan] = np.abs(values.T[needs_full_scan]).max(axis=1, initial=0)
    else:
        validate_finite(values, names)
        magnitudes = np.abs(values).max(axis=0)
    for name, magnitude in zip(names, magnitudes, strict=True):
        if magnitude > limit or 0 < magnitude < 1 / limit:
            raise InputError(
                f"The values of {name} are too {'large' if magnitude > 1 else 'small'} for float64 "
                f"arithmetic: they reach {magnitude:.1e}, and this method needs between "
                f"{1 / limit:.0e} and {limit:.0e}. Rescale them."
            )


def to_row_indices(name: str, selection: Any, row_count: int) -> Ints:
    """Convert a boolean mask, a slice or zero-based indices to an array of row indices."""
    if isinstance(selection, slice):
        return np.arange(row_count)[selection]
    if str(getattr(selection, "dtype", "")) in ("boolean", "bool[pyarrow]"):
        selection = selection.to_numpy(dtype=bool, na_value=False)
    selector = np.atleast_1d(selection)
    if selector.dtype == bool:
        if selector.shape != (row_count,):
            raise InputError(f"{name} has {selector.size} booleans for {row_count} rows.")
        return np.flatnonzero(selector)
    is_numeric_vector = selector.ndim == 1 and selector.dtype.kind in "iuf"
    if not is_numeric_vector or (selector != np.floor(selector)).any():
        raise InputError(f"{name} must be a boolean mask or integer row indices.")
    out_of_range = selector[(selector < 0) | (selector >= row_count)]
    if out_of_range.size:
        raise InputError(
            f"{name} has the index {out_of_range[0]:g}, outside 0 to {row_count - 1}. "
            "Indices start at 0; to exclude rows, pass a boolean mask."
        )
    return selector.astype(np.int64)


def validate_weights(name: str, weights: Any, row_count: int) -> Floats:
    """Return one finite, non-negative weight per row. If `weights` is None, all weights are 1."""
    if weights is None:
        return np.ones(row_count)
    values = to_float_array(name, weights)
    if values.shape != (row_count,):
        raise InputError(f"{name} has shape {values.shape}, but there are {row_count} rows.")
    if not np.isfinite(values).all() or (values < 0).any():
        raise InputError(f"{name} must be finite and not negative.")
    if not values.any():
        raise InputError(f"{name} is zero for every row; at least one weight must be non-zero.")
    return values


def validate_class_count(class_count: int) -> None:
    if class_count > _MAX_CLASSES:
        raise InputError(
            f"The response has {class_count:,} classes, and the limit is {_MAX_CLASSES:,}. "
            "If it is numeric, fit a regression."
        )
