"""Conversion of Python's vectors, matrices and data frames to R objects."""

import datetime
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .._core.contrasts import get_stored_contrasts
from .._core.errors import InputError
from .._rlang.atomic import MAX_INTEGER, Atomic, format_names, to_atomic
from .._rlang.containers import (
    GroupedTibble,
    RowwiseTibble,
    S3Object,
    Tibble,
    is_data_frame,
    is_list,
    list_frame_classes,
    split_list,
)
from .._rlang.grouping import is_grouped, partition_groups
from .._rlang.names import deduplicate_names
from .r_objects import NA_INTEGER, NA_REAL_LOW_WORD, RList, RObject, RValue, RVector
from .r_plain_data import ELEMENT_NAMES_KEY, SCALING_ATTRIBUTES, UNNAMED_DIMNAMES_KEY

_NA_REAL = np.array([0x7FF00000 << 32 | NA_REAL_LOW_WORD], np.uint64).view(float)


def build_strings(strings: Iterable[str | None]) -> RVector:
    """Return a character vector of `strings`, in which None is NA."""
    return RVector("character", np.fromiter(strings, object))


def build_integers(values: Any) -> RVector:
    """Return an integer vector of `values`, which have no NA."""
    return RVector("integer", np.asarray(values, np.int32))


def encode_data(value: Any) -> RValue:
    """Convert None, a vector, a data frame, or a list of such values."""
    if value is None:
        return None
    if is_data_frame(value):
        return encode_data_frame(value)
    if is_list(value) or isinstance(value, tuple):
        return assemble_list(value, [encode_data(item) for item in split_list(value)[0]])
    return encode_vector(value)


def assemble_list(source: Any, components: list[RValue]) -> RList:
    """Return a list of `components` with the names and the class of the Python list `source`."""
    result = RList("list", components)
    if names := split_list(source)[1]:
        result.attributes["names"] = build_strings(map(str, names))
    if isinstance(source, S3Object):
        result.attributes["class"] = build_strings(source.r_class)
    return result


def encode_vector(value: Any) -> RVector:
    """Convert a scalar, vector, matrix, array or table."""
    if isinstance(value, datetime.date | np.datetime64):  # It may have a time of day.
        value = pd.DatetimeIndex([value])
    if isinstance(value, complex):
        value = np.array([value])
    if isinstance(value, np.ndarray) and value.dtype.kind == "c":
        vector = RVector("complex", value.ravel(order="F"))
        if value.ndim > 1:
            vector.attributes["dim"] = build_integers(value.shape)
        return vector
    if getattr(getattr(value, "dtype", None), "kind", None) == "M" and np.ndim(value) == 1:
        times = pd.DatetimeIndex(value)
        if times.tz or (times != times.normalize())[times.notna()].any():
            return _encode_times(times)
    atomic = to_atomic(value)
    vector = _encode_elements(atomic)
    if atomic.dim is not None or atomic.is_table:
        _add_dimensions(vector, atomic, value)
    elif atomic.names is not None:
        vector.attributes["names"] = _encode_names(atomic.names)
    return vector


def encode_data_frame(frame: pd.DataFrame) -> RList:
    """Convert a data frame or a tibble, with the contrasts of its factors."""
    columns: list[Any] = []
    for name, column in frame.items():
        try:
            columns.append(encode_vector(column.array))
        except InputError as error:
            raise InputError(f"Column {name!r}: {error}") from None
        if "levels" in columns[-1].attributes:
            _add_contrasts(columns[-1], frame, name)
        stored = frame.attrs.get(ELEMENT_NAMES_KEY, {}).get(name)
        if stored and stored.values.equals(pd.Index(column)):
            columns[-1].attributes["names"] = stored.names
    is_tibble = isinstance(frame, Tibble)
    result = RList("list", columns)
    result.attributes = {
        "names": build_strings(map(str, frame.columns)),
        "class": build_strings(list_frame_classes(frame)),
        "row.names": _encode_row_names(pd.RangeIndex(len(frame)) if is_tibble else frame.index),
    }
    if is_grouped(frame):
        result.attributes["groups"] = _encode_groups(frame)
    return result


def _encode_groups(frame: GroupedTibble) -> RList:
    """Return dplyr's table with the keys and the 1-based rows of each group."""
    keys, indices = partition_groups(frame)
    rows = RList("list", [build_integers(group + 1) for group in indices])
    rows.attributes = {
        "ptype": build_integers([]),
        "class": build_strings(["vctrs_list_of", "vctrs_vctr", "list"]),
    }
    table = RList("list", [*map(_encode_elements, keys), rows])
    table.attributes = {
        "names": build_strings([*frame.list_group_names(), ".rows"]),
        "class": build_strings(["tbl_df", "tbl", "data.frame"]),
        "row.names": _encode_row_names(pd.RangeIndex(len(indices))),
    }
    if not isinstance(frame, RowwiseTibble):
        table.attributes[".drop"] = encode_vector(not frame.keeps_empty_groups)
    return table


def _encode_elements(atomic: Atomic) -> RVector:
    if atomic.type == "character":
        return RVector("character", atomic.values)
    values, is_missing = atomic.values, atomic.find_missing()
    has_overflow = atomic.type == "integer" and (np.abs(values) > MAX_INTEGER).any()
    if atomic.type in ("double", "Date") or has_overflow:
        vector = RVector("double", np.where(is_missing, _NA_REAL, values))
    else:
        r_type = "logical" if atomic.type == "logical" else "integer"
        vector = RVector(r_type, np.where(is_missing, NA_INTEGER, values).astype(np.int32))
    if atomic.type == "factor":
        vector.attributes["levels"] = build_strings(atomic.levels)
    if atomic.type in ("factor", "Date"):
        vector.attributes["class"] = build_strings(["ordered"] * atomic.is_ordered + [atomic.type])
    return vector


def _encode_times(times: pd.DatetimeIndex) -> RVector:
    elapsed = times - pd.Timestamp(0, tz=times.tz).as_unit(times.unit)
    vector = encode_vector(np.asarray(elapsed / pd.Timedelta(seconds=1)))
    vector.attributes = {
        "class": build_strings(["POSIXct", "POSIXt"]),
        "tzone": build_strings([getattr(times.tz, "key", getattr(times.tz, "zone", "UTC"))]),
    }
    return vector


def _encode_names(axis: pd.Index) -> RVector:
    if isinstance(axis, pd.MultiIndex):
        raise InputError("A MultiIndex has no R equivalent. Call reset_index() first.")
    return RVector("character", format_names(axis))


def _add_dimensions(vector: RVector, atomic: Atomic, source: Any) -> None:
    vector.attributes["dim"] = build_integers(atomic.dim or [len(atomic)])
    if not isinstance(source, pd.Series | pd.DataFrame):
        return
    labels = [None if axis is None or axis.empty else _encode_names(axis) for axis in atomic.axes]
    dimnames = RList("list", list(labels))
    titles = [axis.name for axis in source.axes]
    has_blank_titles = atomic.is_table and not source.attrs.get(UNNAMED_DIMNAMES_KEY)
    if has_blank_titles or any(title is not None for title in titles):
        dimnames.attributes["names"] = build_strings("" if t is None else str(t) for t in titles)
    if dimnames.attributes or any(label is not None for label in labels):
        vector.attributes["dimnames"] = dimnames
    if atomic.is_table:
        vector.attributes["class"] = build_strings(["table"])
    for r_name, key in SCALING_ATTRIBUTES.items():
        if np.shape(source.attrs.get(key)) == source.shape[-1:]:
            vector.attributes[r_name] = scaling = encode_vector(np.array(source.attrs[key], float))
            if labels[-1] is not None:
                scaling.attributes["names"] = labels[-1]


def _add_contrasts(factor: RObject, frame: pd.DataFrame, name: Any) -> None:
    levels = tuple(factor.get_attribute_values("levels"))
    stored = get_stored_contrasts(frame, name, levels)
    if stored is None or stored.levels != levels:
        return
    if isinstance(stored.specification, str):
        factor.attributes["contrasts"] = build_strings([stored.specification])
        return
    matrix = encode_vector(np.array(stored.specification["matrix"], float))
    names = stored.specification.get("names")
    matrix.attributes["dimnames"] = RList(
        "list", [build_strings(levels), build_strings(names) if names else None]
    )
    factor.attributes["contrasts"] = matrix


def _encode_row_names(index: pd.Index) -> RVector:
    if index.empty:
        return build_integers([])
    if isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index))):
        return build_integers([NA_INTEGER, -len(index)])  # R's form of automatic row names.
    is_integer = index.dtype.kind == "i" and not index.hasnans
    if is_integer and index.is_unique and index.min() >= 0 and index.max() < MAX_INTEGER:
        return build_integers(index + 1)
    names = ["NA" if name is None else name for name in _encode_names(index).values]
    return build_strings(deduplicate_names(names))
