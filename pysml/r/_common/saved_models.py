"""Helpers for converting saved R models: row selections, absent fields and consistency checks."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.scaling import Scaling
from ..._core.types import Bools, Floats
from ...formula import NaAction
from ...formula.r_frames import StoredFrame, convert_row_labels
from ...io.r_fields import RModelFields, read_names
from ...io.r_objects import RCall, RValue
from .row_selection import RowSelection

# Bounds the allocation for a row count that no stored vector confirms.
MAXIMUM_ROW_COUNT = 10**8
_RELATIVE_TOLERANCE = 1e-6


class MissingField(np.lib.mixins.NDArrayOperatorsMixin):
    """A placeholder for a field that was not saved. Any use raises an InputError that names it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"<the R model's {self._name}, which the file does not hold>"

    def _raise_error(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise InputError(
            f"This operation requires the R model's {self._name}, which the file does not hold."
        )

    __array__ = __array_ufunc__ = __array_function__ = _raise_error
    __len__ = __iter__ = __getitem__ = __float__ = _raise_error

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        self._raise_error()


def read_optional_numbers(
    fields: RModelFields, name: str, length: int | None, finite: bool = True
) -> Any:
    """Read a numeric field, or return a `MissingField` if it is absent."""
    if name not in fields:
        return MissingField(f"field {name!r}")
    return fields.read_numbers(name, length, finite)


def verify_values(
    fields: RModelFields, name: str, actual: Floats, stored: Floats, magnitude: float = 0.0
) -> None:
    """Reject the model if the recomputed `actual` values differ from its `stored` values.

    The tolerance is relative to the largest of `stored` and `magnitude`. Pass the magnitude of the
    summands if the values are sums with cancellation.
    """
    tolerance = _RELATIVE_TOLERANCE * np.abs(stored).max(initial=magnitude)
    if actual.shape != stored.shape or not (np.abs(actual - stored) <= tolerance).all():
        fields.raise_conversion_error(f"its other fields do not reproduce its stored {name}")


def read_scaling(fields: RModelFields, name: str, columns: Bools) -> Scaling:
    """Read the field `name`, which has the centers and divisors of the scaled `columns`."""
    stored, scaled_count = fields.read_list(name), int(np.count_nonzero(columns))
    center, scale = np.zeros(len(columns)), np.ones(len(columns))
    center[columns] = stored.read_numbers("scaled:center", scaled_count)
    scale[columns] = stored.read_numbers("scaled:scale", scaled_count)
    if (scale <= 0).any():
        stored.raise_conversion_error("its field 'scaled:scale' is not positive")
    return Scaling(center, scale)


def get_call_argument(fields: RModelFields, name: str) -> RValue:
    """Return the expression of an argument in the model's call, or None."""
    call = fields.get("call")
    return dict(call.arguments).get(name) if isinstance(call, RCall) else None


def read_row_selection(fields: RModelFields, labels: list[str], row_count: int) -> RowSelection:
    """Build the row selection from the fitted rows' `labels` and the field `na.action`."""
    if row_count > MAXIMUM_ROW_COUNT:
        fields.raise_conversion_error(f"it has more than {MAXIMUM_ROW_COUNT:,} rows")
    omitted, action = np.empty(0, np.int64), fields.get("na.action")
    omitted_labels = []
    if action is not None and action.classes in (("omit",), ("exclude",)):
        total_count = row_count + len(fields.read_numbers("na.action"))
        omitted = fields.read_integers("na.action", None, 1, total_count) - 1
        omitted_labels = read_names(action)
    row_mask = np.ones(row_count + len(omitted), bool)
    row_mask[omitted] = False
    if np.count_nonzero(row_mask) != row_count:
        fields.raise_conversion_error("its field 'na.action' repeats a row")
    index: pd.Index = pd.RangeIndex(len(row_mask))
    if len(labels) == row_count and len(omitted_labels) == len(omitted):
        names = np.empty(len(row_mask), object)
        names[row_mask], names[omitted] = labels, omitted_labels
        # Only the model frame shows whether a label such as "1947" is text or a row number.
        frame = StoredFrame.from_r_value(fields.get("model"))
        is_text = frame is not None and frame.index.dtype.kind != "i"
        index = pd.Index(names.tolist()) if is_text else convert_row_labels(names.tolist())
    is_exclude = action is not None and "exclude" in action.classes
    na_action = NaAction.EXCLUDE if is_exclude else NaAction.OMIT
    return RowSelection(index, np.arange(len(row_mask)), row_mask, na_action)
