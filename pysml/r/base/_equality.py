"""Exact and approximate equality of whole R values."""

from typing import Any

import numpy as np

from ..._core.number_format import format_number
from ..._rlang.atomic import (
    Atomic,
    to_atomic,
)
from ..._rlang.containers import (
    is_data_frame,
    is_list,
)
from ._attributes import attributes
from ._components import is_atomic_value, split_components
from ._types import mode


def identical(x: Any, y: Any) -> bool:
    """Test whether two values have the same type, elements and attributes.

    Parameters
    ----------
    x, y : object
        The R values. Their dtypes distinguish integers from doubles.

    Returns
    -------
    bool
        The result of the test.
    """
    if is_atomic_value(x) and is_atomic_value(y):
        left, right = to_atomic(x), to_atomic(y)
        if left.type != right.type or not np.array_equal(
            left.values, right.values, equal_nan=left.type != "character"
        ):
            return False
    elif (is_list(x) and is_list(y)) or (is_data_frame(x) and is_data_frame(y)):
        first, second = split_components(x)[0], split_components(y)[0]
        if len(first) != len(second) or not all(map(identical, first, second)):
            return False
    else:
        return x is y
    return not _find_different_attributes(x, y)


def all_equal(
    target: Any,
    current: Any,
    tolerance: float = 1.5e-8,
    *,
    check_attributes: bool = True,
    check_names: bool = True,
) -> Any:
    """Test whether two values are equal up to a numeric tolerance.

    Parameters
    ----------
    target, current : object
        The R values.
    tolerance : float, default=1.5e-8
        The largest mean relative difference, over the elements that differ.
    check_attributes : bool, default=True
        Whether to compare names, dimensions and other attributes.
    check_names : bool, default=True
        Whether to compare names.

    Returns
    -------
    bool or str
        True, or a description of the first difference.
    """
    if target is None or current is None or callable(target):
        return target is current or "The values differ"
    if mode(target) != mode(current):
        return f"Modes: {mode(target)}, {mode(current)}"
    if check_attributes:
        different = _find_different_attributes(target, current) - (
            set() if check_names else {"names"}
        )
        if different:
            return f"Attributes differ: {', '.join(sorted(different))}"
    if is_atomic_value(target):
        return _compare_vectors(to_atomic(target), to_atomic(current), tolerance)
    first, second = split_components(target)[0], split_components(current)[0]
    if len(first) != len(second):
        return f"Lengths ({len(first)}, {len(second)}) differ"
    for number, (left, right) in enumerate(zip(first, second, strict=True), 1):
        result = all_equal(
            left, right, tolerance, check_attributes=check_attributes, check_names=check_names
        )
        if result is not True:
            return f"Component {number}: {result}"
    return True


def _find_different_attributes(x: Any, y: Any) -> set[str]:
    left, right = attributes(x) or {}, attributes(y) or {}
    return {name for name in {*left, *right} if not identical(left.get(name), right.get(name))}


def _compare_vectors(target: Atomic, current: Atomic, tolerance: float) -> Any:
    if (
        len(
            {
                (x.type in ("factor", "Date") and x.type, x.is_table, len(x.dim or ()))
                for x in (target, current)
            }
        )
        > 1
    ):
        return "The classes differ"
    if len(target) != len(current):
        prefix = "Numeric: lengths" if target.type in ("integer", "double") else "Lengths"
        return f"{prefix} ({len(target)}, {len(current)}) differ"
    if target.type == "factor":
        target, current = target.coerce("character"), current.coerce("character")
    is_missing = target.find_missing()
    if (is_missing != current.find_missing()).any():
        counts = f"{current.find_missing().sum()} in current {is_missing.sum()} in target"
        return f"'is.NA' value mismatch: {counts}"
    is_different = ~is_missing & (target.values != current.values)
    count = int(is_different.sum())
    if count == 0:
        return True
    if target.type in ("character", "logical"):
        noun = "string" if target.type == "character" else "element"
        return f"{count} {noun} mismatch{'es' * (count > 1)}"
    with np.errstate(all="ignore"):
        difference = np.abs(target.values - current.values)[is_different].mean()
        scale = np.abs(target.values[is_different]).mean()
        is_relative = np.isfinite(scale) and scale > tolerance
        difference = difference / scale if is_relative else difference
    if difference <= tolerance:
        return True
    return (
        f"Mean {'relative' if is_relative else 'absolute'} difference: {format_number(difference)}"
    )
