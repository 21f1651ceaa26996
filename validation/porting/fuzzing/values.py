"""One form for the values of R and of a port, and their comparison."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from pysml._rlang.atomic import format_names, to_atomic
from pysml._rlang.containers import is_data_frame, is_list, split_list

Names = Sequence[str | None] | None
RELATIVE_TOLERANCE = 1e-12
_REPETITION_SUFFIX = re.compile(r"(\.\d+)+$")
_MAX_SHOWN_ITEMS = 12
_PRINTED_TOLERANCE = 1e-6  # `cat` prints 7 digits.
_NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)")


class Value(NamedTuple):
    """An R value.

    Attributes
    ----------
    type : str
        R's type or class. Integers and doubles are both "numeric".
    items : sequence
        The components, or the elements with None for NA and NaN.
    axes : sequence
        Empty, or the names of each axis.
    labels : sequence of str
        The levels of a factor, or the class attribute of a list.
    """

    type: str
    items: Sequence[Any] = ()
    shape: Sequence[int] = ()
    axes: Sequence[Names] = ()
    labels: Sequence[str] = ()


def parse_value(fields: Sequence[Any]) -> Value:
    """Convert the result of `format_json_value` in fuzzing.R."""
    value = Value(*fields)
    is_recursive = value.type in ("list", "data.frame")
    return value._replace(items=list(map(parse_value, value.items))) if is_recursive else value


def convert_value(value: Any) -> Value:
    """Return the R value that a port's `value` stands for."""
    if value is None or callable(value):
        return Value("NULL" if value is None else "function")
    if is_data_frame(value):
        columns = [convert_value(column.array) for _, column in value.items()]
        axes = [_list_names(value.index), list(value.columns)]
        return Value("data.frame", columns, value.shape, axes)
    if is_list(value):
        components, names = split_list(value)
        items = list(map(convert_value, components))
        return Value("list", items, [len(items)], [names], getattr(value, "r_class", ()))
    vector = to_atomic(value)
    return Value(
        "numeric" if vector.type in ("integer", "double") else vector.type,
        [item if item == item else None for item in vector.values.tolist()],
        vector.dim or [len(vector)],
        [_list_names(axis) for axis in vector.axes],
        vector.levels,
    )


def _list_names(axis: pd.Index | None) -> Names:
    return None if axis is None else format_names(axis).tolist()


def find_difference(expected: Value, actual: Value) -> str | None:
    """Return how `actual` differs from R's value `expected`, or None if it does not."""
    # A port gives an empty vector, or one of NA, the type of the values that it is meant for.
    is_untyped = expected.type == "logical" and set(expected.items) <= {None}
    if is_untyped and actual.type in ("numeric", "character"):
        actual = actual._replace(type="logical")
    for name in ("type", "shape", "labels"):
        first, second = getattr(expected, name), getattr(actual, name)
        if list(first) != list(second):
            return _format_difference(name, first, second)
    if expected.type in ("list", "data.frame"):
        pairs = enumerate(zip(expected.items, actual.items, strict=True), 1)
        for position, pair in pairs:
            if expected.type == "data.frame" and pair[0].type == "list" and not pair[0].items:
                continue  # `aggregate` gives such a column if there are no groups.
            if difference := find_difference(*pair):
                return f"component {position}: {difference}"
    elif not all(map(_is_equal_element, expected.items, actual.items)):
        return _format_difference("elements", expected.items, actual.items)
    return _find_name_difference(expected, actual)


def _is_equal_element(expected: Any, actual: Any) -> bool:
    if expected is None or actual is None or isinstance(expected, str):
        return bool(expected == actual)
    return math.isclose(expected, actual, rel_tol=RELATIVE_TOLERANCE)


def _find_name_difference(expected: Value, actual: Value) -> str | None:
    """Unless a script observes them, a port may add names, and may drop that of a single value."""
    if list(expected.shape) == [1] and expected.type != "list":
        return None
    for axis, names in enumerate(expected.axes):
        actual_names = actual.axes[axis] if actual.axes else None
        if names and any(names) and _remove_suffixes(names) != _remove_suffixes(actual_names):
            return _format_difference("names", names, actual_names)
    return None


def _remove_suffixes(names: Names) -> Names:
    """R names the second copy of row 1 "1.1", where pandas repeats the label."""
    return names and [name and _REPETITION_SUFFIX.sub("", name) for name in names]


def is_equal_output(expected: str, actual: str) -> bool:
    """Compare printed texts, except for blanks at line ends and the spelling of numbers and NA."""
    if expected == actual:
        return True
    first, second = (_NUMBER.split(_normalize_output(text)) for text in (expected, actual))
    return first[::2] == second[::2] and all(
        math.isclose(float(a), float(b), rel_tol=_PRINTED_TOLERANCE)
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )


def _normalize_output(text: str) -> str:
    return re.sub(r" +\n", "\n", re.sub(r" *(NaN|NA)", "NA", re.sub(r"-0(?![\d.])", "0", text)))


def _format_difference(subject: str, expected: Any, actual: Any) -> str:
    first, second = (x and x[:_MAX_SHOWN_ITEMS] for x in (expected, actual))
    return f"{subject}: {first} in R, {second} in Python"
