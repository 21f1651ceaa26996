"""Comparison of a Python value with the canonical Python form of an R expression's value.

Tests get `assert_equal_to_r` as the fixture `assert_r(r_code, actual, **variables)`.
"""

import warnings

import numpy as np
import pandas as pd

from pysml import interop
from pysml._rlang.atomic import format_names, to_atomic
from pysml._rlang.containers import Matrix, NamedList, S3Object, Table, Tibble, split_list

TOLERANCE = 1e-12
_CONTAINER_TYPES = (Table, Matrix, Tibble, pd.DataFrame, S3Object, dict, NamedList, list)


def assert_equal_to_r(session, r_code, actual, /, **variables):
    """Assert that `actual` has the container, type, names, levels and values of R's result.

    A scalar equals an array of length 1, and a data frame column equals an array. Row numbers in
    an integer index equal the names "1", "2" and so on. R's warnings are ignored.
    """
    __tracebackhide__ = True
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", interop.RWarning)
        expected = session.evaluate(r_code, **variables)
    if difference := find_difference(actual, expected):
        message = f"{r_code}: {difference}\nPython:\n{actual!r}\nR:\n{expected!r}"
        raise AssertionError(message + (f"\nVariables: {variables!r}" if variables else ""))


def find_difference(actual, expected):
    """Describe the first difference between two canonical values, or return None."""
    if isinstance(expected, interop.RObject):
        if not isinstance(actual, S3Object):
            return f"R returns {expected!r}, which is not plain data"
        fields = interop.apply_function("unclass", expected)
        return _compare("class", actual.r_class, expected.r_class) or find_difference(
            dict(actual) or [], fields
        )
    container = _get_container(expected)
    if difference := _compare("container", _get_container(actual), container):
        return difference
    if container in ("DataFrame", "Tibble", "dict", "NamedList", "list"):
        return _find_list_difference(actual, expected)
    return None if expected is None else _find_vector_difference(actual, expected)


def _get_container(value):
    if value is None:
        return "None"
    return next((kind.__name__ for kind in _CONTAINER_TYPES if isinstance(value, kind)), "vector")


def _compare(label, actual, expected):
    return None if actual == expected else f"{label}: {actual!r} in Python, {expected!r} in R"


def _find_list_difference(actual, expected):
    (actual_items, actual_names), (expected_items, names) = split_list(actual), split_list(expected)
    difference = _compare("names", actual_names, names)
    difference = difference or _compare("length", len(actual_items), len(expected_items))
    if isinstance(expected, pd.DataFrame):
        row_names = (format_names(frame.index).tolist() for frame in (actual, expected))
        difference = difference or _compare("row names", *row_names)
        actual_items, expected_items = (
            [column.array for column in columns] for columns in (actual_items, expected_items)
        )
    if difference:
        return difference
    for index, pair in enumerate(zip(actual_items, expected_items, strict=True)):
        if difference := find_difference(*pair):
            return f"[{(names[index] if names else index)!r}] {difference}"
    return None


def _describe_vector(value):
    vector = to_atomic(value)
    has_missing = vector.find_missing().any()
    # Integers with NA are floats, and a scalar NA does not distinguish logical from character.
    r_type = "double" if vector.type == "integer" and has_missing else vector.type
    if r_type == "character" and has_missing and len(vector) == 1:
        r_type = "logical"
    axes = [
        None if axis is None or (axis.empty and vector.dim) else format_names(axis).tolist()
        for axis in vector.axes
    ]
    has_titles = isinstance(value, Matrix) or vector.is_table
    return vector, {
        "type": r_type,
        "length": len(vector),
        "dim": vector.dim,
        "is a table": vector.is_table,
        "names": axes if any(axis is not None for axis in axes) else None,
        "names of dimnames": [axis.name or "" for axis in value.axes] if has_titles else None,
        "levels": vector.levels,
        "is ordered": vector.is_ordered,
        "is a masked array": not has_missing and str(getattr(value, "dtype", "")) == "boolean",
        "indices of NA": np.flatnonzero(vector.find_missing()).tolist(),
    }


def _find_vector_difference(actual, expected):
    actual_vector, actual_properties = _describe_vector(actual)
    expected_vector, expected_properties = _describe_vector(expected)
    for label, expected_property in expected_properties.items():
        if difference := _compare(label, actual_properties[label], expected_property):
            return difference
    is_present = ~expected_vector.find_missing()
    left, right = actual_vector.values[is_present], expected_vector.values[is_present]
    if expected_properties["type"] == "double" and len(right):
        # Cancellation leaves errors in proportion to the largest value, which counts up to 1.
        scale = min(np.abs(right[np.isfinite(right)]).max(initial=0), 1)
        is_equal = np.isclose(left, right, rtol=TOLERANCE, atol=TOLERANCE * scale * 1e-2)
    else:
        is_equal = left == right
    if np.all(is_equal):
        return None
    index = np.argmin(is_equal)
    return _compare(f"element {np.flatnonzero(is_present)[index]}", left[index], right[index])
