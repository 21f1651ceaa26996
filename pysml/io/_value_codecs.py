"""The stored form of values from Python, numpy, pandas and scipy.

Each is a tag with named parts. No part depends on a library's internals, so a state loads with
other versions of these libraries, and without pyarrow.
"""

import datetime
import decimal
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._rlang.containers import Matrix, Table
from .r_plain_data import ELEMENT_NAMES_KEY

Parts = dict[str, Any]
CONTAINER_TAGS = ("tuple", "dict", "namespace", "object_array")
_NUMPY_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


def encode_value(value: Any) -> tuple[str, Parts] | None:
    """Return the tag and parts of `value`, or None if it has no stored form."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return "numpy_scalar", {"dtype": value.dtype.str, "value": value.item()}
    if type(value) in _ENCODERS:
        return _ENCODERS[type(value)](value)
    if isinstance(value, datetime.tzinfo):
        return _encode_time_zone(value)
    if isinstance(value, pd.Index):
        return _encode_index(value)
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return _encode_extension_array(value)
    if (sparse := sys.modules.get("scipy.sparse")) and type(value) is sparse.csr_array:
        names = ("data", "indices", "indptr", "shape")
        return "csr_array", {name: getattr(value, name) for name in names}
    return None


def decode_value(tag: str, parts: Parts) -> Any:
    """Build the value that `encode_value` described."""
    if tag not in _DECODERS:
        raise InputError(f"The stored type {tag!r} is unknown to this release. Upgrade pysml.")
    return _DECODERS[tag](**parts)


def _encode_time_zone(zone: datetime.tzinfo) -> tuple[str, Parts] | None:
    try:
        pd.DatetimeTZDtype(tz=str(zone))
    except (KeyError, ValueError):  # such as dateutil's zones, which do not print their name
        return None
    return "time_zone", {"name": str(zone)}


def _encode_array(array: Any) -> tuple[str, Parts]:
    if array.dtype.hasobject:
        return "object_array", {"items": array.ravel().tolist(), "shape": array.shape}
    return "record_array", {"columns": {name: array[name] for name in array.dtype.names}}


def _decode_object_array(items: list[Any], shape: tuple[int, ...]) -> Any:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _decode_record_array(columns: dict[str, Any]) -> Any:
    # Compiled functions are specialized for aligned records.
    dtype = np.dtype([(name, column.dtype) for name, column in columns.items()], align=True)
    records = np.empty(next(iter(columns.values())).shape, dtype)
    for name, column in columns.items():
        records[name] = column
    return records


def _get_array(values: pd.Series | pd.Index) -> Any:
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def _encode_extension_array(array: Any) -> tuple[str, Parts]:
    if isinstance(array, pd.Categorical):
        parts = {"codes": array.codes, "categories": array.categories, "ordered": array.ordered}
        return "categorical", parts
    if isinstance(array.dtype, pd.DatetimeTZDtype):
        return "zoned_times", {"utc": array.tz_convert(None).to_numpy(), "zone": array.tz}
    if pd.api.types.is_string_dtype(array.dtype) or isinstance(array.dtype, pd.ArrowDtype):
        # The container infers the dtype that this installation has for such values.
        return "inferred_array", {"items": array.to_numpy(object, na_value=None).tolist()}
    return "extension_array", {"items": list(array), "dtype": str(array.dtype)}


def _encode_index(index: pd.Index) -> tuple[str, Parts]:
    if isinstance(index, pd.RangeIndex):
        return "range_index", {"bounds": [index.start, index.stop, index.step], "name": index.name}
    if isinstance(index, pd.MultiIndex):
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        return "multi_index", {"levels": levels}
    return "index", {"values": _get_array(index), "name": index.name}


def _get_object_dtype(values: Any) -> Any:
    """Return `object` for an object array, so that pandas does not infer a string or time dtype."""
    return object if getattr(values, "dtype", None) == np.dtype(object) else None


def _encode_frame(frame: pd.DataFrame) -> tuple[str, Parts]:
    columns = [_get_array(column) for _, column in frame.items()]
    axes = {"index": frame.index, "labels": frame.columns}
    attrs = {key: value for key, value in frame.attrs.items() if key != ELEMENT_NAMES_KEY}
    return "data_frame", {"columns": columns, **axes, "attrs": attrs}


def _decode_frame(columns: list[Any], index: pd.Index, labels: pd.Index, attrs: Parts) -> Any:
    series = [pd.Series(values, dtype=_get_object_dtype(values)) for values in columns]
    frame = pd.DataFrame(dict(enumerate(series)), pd.RangeIndex(len(index)))
    frame.index, frame.columns, frame.attrs = index, labels, attrs
    return frame


def _encode_timestamp(time: datetime.datetime) -> tuple[str, Parts]:
    return "timestamp", {"text": time.isoformat(), "zone": time.tzinfo}


def _decode_timestamp(text: str, zone: datetime.tzinfo | None) -> pd.Timestamp:
    return pd.Timestamp(text) if zone is None else pd.Timestamp(text).tz_convert(zone)


def _decode_csr_array(data: Any, indices: Any, indptr: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array

    return csr_array((data, indices, indptr), shape)


def _decode_generator(state: Parts, is_legacy: bool) -> Any:
    name = _NUMPY_BIT_GENERATORS[_NUMPY_BIT_GENERATORS.index(state["bit_generator"])]
    bit_generator = getattr(np.random, name)()
    if is_legacy:
        (generator := np.random.RandomState(bit_generator)).set_state(state)
        return generator
    bit_generator.state = state
    return np.random.Generator(bit_generator)


_ENCODERS: dict[type, Callable[[Any], tuple[str, Parts]]] = {
    float: lambda value: ("float", {"text": repr(value)}),
    tuple: lambda value: ("tuple", {"items": list(value)}),
    dict: lambda value: ("dict", {"keys": list(value), "values": list(value.values())}),
    set: lambda value: ("set", {"items": list(value)}),
    range: lambda value: ("range", {"bounds": [value.start, value.stop, value.step]}),
    slice: lambda value: ("slice", {"bounds": [value.start, value.stop, value.step]}),
    SimpleNamespace: lambda value: ("namespace", {"attributes": vars(value)}),
    decimal.Decimal: lambda value: ("decimal", {"text": str(value)}),
    datetime.date: lambda value: ("date", {"text": value.isoformat()}),
    datetime.datetime: _encode_timestamp,
    np.ndarray: _encode_array,
    np.random.Generator: lambda value: (
        "numpy_generator",
        {"state": value.bit_generator.state, "is_legacy": False},
    ),
    np.random.RandomState: lambda value: (
        "numpy_generator",
        {"state": value.get_state(legacy=False), "is_legacy": True},
    ),
    pd.DataFrame: _encode_frame,
    Matrix: lambda value: ("named_matrix", {"frame": pd.DataFrame(value)}),
    Table: lambda value: ("table", {"frame": pd.DataFrame(value)}),
    pd.Series: lambda value: (
        "series",
        {"values": _get_array(value), "index": value.index, "name": value.name},
    ),
    pd.Timestamp: _encode_timestamp,
    pd.Timedelta: lambda value: ("timedelta", {"text": str(value)}),
    pd.Period: lambda value: ("period", {"ordinal": value.ordinal, "frequency": value.freqstr}),
    pd.Interval: lambda value: (
        "interval",
        {"left": value.left, "right": value.right, "closed": value.closed},
    ),
    type(pd.NA): lambda value: ("missing", {}),
    type(pd.NaT): lambda value: ("missing_time", {}),
}
_DECODERS: dict[str, Callable[..., Any]] = {
    "float": lambda text: float(text),
    "tuple": lambda items: tuple(items),
    "dict": lambda keys, values: dict(zip(keys, values, strict=True)),
    "set": lambda items: set(items),
    "range": lambda bounds: range(*bounds),
    "slice": lambda bounds: slice(*bounds),
    "namespace": lambda attributes: SimpleNamespace(**attributes),
    "decimal": lambda text: decimal.Decimal(text),
    "date": lambda text: datetime.date.fromisoformat(text),
    "timestamp": _decode_timestamp,
    "time_zone": lambda name: pd.DatetimeTZDtype(tz=name).tz,
    "timedelta": lambda text: pd.Timedelta(text),
    "period": lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency),
    "interval": pd.Interval,
    "missing": lambda: pd.NA,
    "missing_time": lambda: pd.NaT,
    "numpy_scalar": lambda dtype, value: np.dtype(dtype).type(value),
    "numpy_generator": _decode_generator,
    "object_array": _decode_object_array,
    "record_array": _decode_record_array,
    "csr_array": _decode_csr_array,
    "categorical": pd.Categorical.from_codes,
    "zoned_times": lambda utc, zone: pd.DatetimeIndex(utc, tz="UTC").tz_convert(zone).array,
    "inferred_array": lambda items: items,
    "extension_array": lambda items, dtype: pd.array(items, dtype),
    "range_index": lambda bounds, name: pd.RangeIndex(*bounds, name=name),
    "multi_index": lambda levels: pd.MultiIndex.from_arrays(levels),
    "index": lambda values, name: pd.Index(
        values, _get_object_dtype(values), name=name, tupleize_cols=False
    ),
    "series": lambda values, index, name: pd.Series(values, index, _get_object_dtype(values), name),
    "data_frame": _decode_frame,
    "named_matrix": lambda frame: Matrix(frame),
    "table": lambda frame: Table(frame),
}
