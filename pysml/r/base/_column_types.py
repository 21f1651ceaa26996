"""Conversion of the fields of a text file to the column types that the caller declares."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, AtomicType
from ._components import convert_to_dates
from ._factor_codes import encode_factor
from ._text_fields import infer_column

_TYPES_BY_CLASS: dict[str, tuple[AtomicType, ...]] = {
    "logical": ("logical",),
    "integer": ("integer",),
    "numeric": ("integer", "double"),
    "double": ("integer", "double"),
}


def convert_to_class(fields: Any, r_class: str, name: str, decimal_mark: str) -> Atomic:
    """Convert the column `name` to an element of R's `colClasses`."""
    text = Atomic("character", fields)
    if r_class in ("character", "factor"):
        return encode_factor(text) if r_class == "factor" else text
    if r_class == "Date":
        return convert_to_dates(text)
    if r_class not in _TYPES_BY_CLASS:
        raise InputError(f"The class {r_class!r} in colClasses is not supported.")
    stripped = np.array([field and field.strip() for field in fields], object)
    return _require_class(stripped, r_class, name, decimal_mark).coerce(
        _TYPES_BY_CLASS[r_class][-1]
    )


def convert_to_type(fields: Any, expected_type: type, name: str, decimal_mark: str) -> Atomic:
    """Convert the column `name` to an element of `column_types`."""
    if expected_type is str:
        return Atomic("character", fields)
    if expected_type not in (bool, int, float):
        raise InputError(f"The type of {name!r} must be float, int, str or bool: {expected_type}.")
    if expected_type is bool:
        return _require_class(fields, "logical", name, decimal_mark)
    column = _require_class(fields, "numeric", name, decimal_mark)
    return column if expected_type is int and column.type == "integer" else column.coerce("double")


def _require_class(fields: Any, r_class: str, name: str, decimal_mark: str) -> Atomic:
    def is_valid(column: Atomic) -> bool:
        is_empty = column.type == "logical" and column.find_missing().all()
        return bool(is_empty) or column.type in _TYPES_BY_CLASS[r_class]

    if is_valid(column := infer_column(fields, decimal_mark)):
        return column
    distinct_fields = (np.array([field], object) for field in dict.fromkeys(fields))
    value = next(f[0] for f in distinct_fields if not is_valid(infer_column(f, decimal_mark)))
    row_number = fields.tolist().index(value) + 1
    raise InputError(f"The column {name!r} must be {r_class}, but row {row_number} is {value!r}.")
