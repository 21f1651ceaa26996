"""Snapshots of a port's values."""

import datetime
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.factor import format_level
from pysml._core.times import infer_time_scale
from pysml._rlang.containers import NamedList, S3Object
from pysml._rlang.names import to_python_name

from .delegation import is_handle, take_handle_snapshot
from .python_plots import is_plot_object
from .snapshots import COMPARED_FIELDS, NULL_KIND, IntegerNames, Labels, Snapshot

# The parts of tests and decompositions, which are compared if a result of pysml has them.
_COMMON_FIELDS = ("statistic", "p.value", "conf.int", "estimate", "sdev")
_MODEL_ATTRIBUTES = sorted(
    {to_python_name(n) for names in (*COMPARED_FIELDS.values(), _COMMON_FIELDS) for n in names}
)
_MAX_DEPTH = 10  # As in snapshots.R.
_NUMERIC_TYPES = ("boolean", "integer", "floating", "mixed-integer-float", "empty")
_ARRAY_TYPES = (np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


def take_snapshot(value: Any, depth: int = 1) -> Snapshot:
    """Convert a value of a port, as `take_snapshot` in snapshots.R converts R's."""
    kind = type(value).__name__
    if value is None:
        return Snapshot(NULL_KIND, (0,))
    if isinstance(value, str):
        return Snapshot("str", (), labels=(str(value),))
    if isinstance(value, (int, float, np.bool_, np.integer)) or value is pd.NA:
        return Snapshot(kind, (), np.array([np.nan if value is pd.NA else _to_float(value)]))
    if isinstance(value, pd.DataFrame):
        return _convert_data_frame(kind, value)
    if isinstance(value, (datetime.date, datetime.timedelta)):
        value = pd.Series([np.datetime64(value) if type(value) is datetime.date else value])
    if np.isscalar(value) or isinstance(value, (*_ARRAY_TYPES, range)) or kind == "Dist":
        array: Any = value if hasattr(value, "isna") else np.asarray(value)
        return _convert_columns(kind, array, [array if array.ndim == 1 else array.ravel("F")])
    if is_handle(value):
        return take_handle_snapshot(value)
    if is_plot_object(value):  # Its layers are compared where it is drawn.
        return Snapshot(kind, is_pysml_object=True)
    if depth > _MAX_DEPTH or callable(value):
        return Snapshot(kind)
    return _convert_container(kind, value, depth)


def _to_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


def _convert_container(kind: str, value: Any, depth: int) -> Snapshot:
    def convert_items(items: Iterable[tuple[Any, Any]]) -> dict[str, Snapshot]:
        parts: dict[str, Snapshot] = {}
        for index, (name, item) in enumerate(items, 1):
            key = stem = format_level(name) or str(index)
            suffix = 0
            while key in parts:  # As R's make.unique.
                suffix += 1
                key = f"{stem}.{suffix}"
            parts[key] = take_snapshot(item, depth + 1)
        return parts

    if isinstance(value, NamedList):
        return Snapshot.from_list(kind, convert_items(zip(value.names, value, strict=False)))
    if isinstance(value, S3Object):
        return Snapshot(value.r_class[0], parts=convert_items(value.items()), is_r_object=True)
    is_pysml_object = type(value).__module__.startswith("pysml.")
    if isinstance(value, SimpleNamespace) or hasattr(value, "_asdict"):
        attributes = vars(value) if isinstance(value, SimpleNamespace) else value._asdict()
    elif isinstance(value, Mapping) and is_pysml_object:
        attributes = value
    elif isinstance(value, (Mapping, list, tuple)):
        items = value.items() if isinstance(value, Mapping) else enumerate(value, 1)
        return Snapshot.from_list(kind, convert_items(items))
    elif is_pysml_object:
        attributes = {name: _get_attribute(value, name) for name in _MODEL_ATTRIBUTES}
    else:
        return Snapshot(kind)
    present = ((name, item) for name, item in attributes.items() if item is not None)
    return Snapshot(kind, parts=convert_items(present), is_pysml_object=True)


def _get_attribute(model: Any, name: str) -> Any:
    try:
        return getattr(model, name, None)
    except ValueError:  # A property raises InputError if this model lacks the quantity.
        return None


def _convert_data_frame(kind: str, frame: pd.DataFrame) -> Snapshot:
    if type(frame).__name__ in ("Matrix", "Table"):
        return _convert_columns(kind, frame, [frame.to_numpy().ravel("F")])
    return _convert_columns(kind, frame, [column for _, column in frame.items()])


def _convert_columns(kind: str, array: Any, columns: list[Any]) -> Snapshot:
    numbers, labels, levels = [np.zeros(0)], list[str | None](), list[Labels | None]()
    for column in columns:
        factor = pd.Categorical(column) if str(column.dtype) == "category" else None
        levels.append(None if factor is None else tuple(map(format_level, factor.categories)))
        if column.dtype.kind in "biuf":
            is_numpy = isinstance(column.dtype, np.dtype)
            numbers.append(
                np.array(column, float) if is_numpy else column.to_numpy(float, na_value=np.nan)
            )
        elif (is_missing := np.asarray(pd.isna(column))).all():
            numbers.append(np.full(len(column), np.nan))
        elif factor is not None:
            labels += np.array([*(levels[-1] or ()), None], object)[factor.codes].tolist()
        elif column.dtype.kind == "c":
            numbers += [np.real(column), np.imag(column)]
        elif column.dtype.kind in "Mm":
            numbers.append(infer_time_scale(column, "a time").to_numbers(column, "a time"))
        elif pd.api.types.infer_dtype(np.asarray(column)[~is_missing]) in _NUMERIC_TYPES:
            numbers.append(np.where(is_missing, np.nan, np.asarray(column, object)).astype(float))
        else:
            items = zip(column, is_missing, strict=True)
            labels += [None if is_na else format_level(item) for item, is_na in items]
    axis_names = tuple(map(_convert_axis, getattr(array, "axes", ())))
    flat = np.concatenate(numbers)
    return Snapshot(kind, array.shape, flat, tuple(labels), tuple(levels), axis_names)


def _convert_axis(axis: pd.Index) -> Labels | None:
    if isinstance(axis, pd.MultiIndex) or (isinstance(axis, pd.RangeIndex) and 0 in axis[:1]):
        return None
    if axis.dtype.kind in "iu":
        return IntegerNames(map(str, axis.tolist()))
    names = axis.to_numpy(object, na_value=None) if axis.hasnans else axis
    return tuple(map(format_level, names))
