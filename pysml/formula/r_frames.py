"""Conversion of a data frame or model frame saved by R to formula values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._core.dataframes import Table
from .._core.errors import InputError
from .._core.factor import Factor
from .._core.times import DATE, TimeScale
from .._core.types import Ints
from ..io.r_fields import read_names
from ..io.r_objects import NA_INTEGER, RList, RObject, RValue, RVector
from ..io.r_times import convert_numbers, convert_posixct
from ..io.r_vectors import convert_vector, decode_strings, get_dimension_names
from .values import MatrixValue, Value, wrap_matrix

SCIENTIFIC_INTEGER = re.compile(r"\d(\.\d+)?e\+\d\d")


def restore_numeric_levels(factor: Factor) -> Factor:
    """Replace a level such as "1e+05", which is R's name for 100000, by its number."""
    categories = (
        float(level) if SCIENTIFIC_INTEGER.fullmatch(level.lstrip("-")) else category
        for level, category in zip(factor.levels, factor.categories, strict=True)
    )
    return replace(factor, categories=tuple(categories))


def convert_column(column: RValue) -> Value:
    """Convert a vector or a matrix. Times become numbers in their own unit."""
    if not isinstance(column, RVector):
        raise InputError("A variable of the model is not a vector or a matrix.")
    if "factor" in column.classes:
        labels = convert_vector(column, None)
        kind: Any = "ordered" if labels.ordered else "factor"
        return Factor(labels.codes.astype(np.int64), tuple(labels.categories), kind)
    if column.type == "character":
        return Factor.from_values(decode_strings(column.values, None), "character")
    values, shape = convert_numbers(column), column.get_attribute_values("dim")
    if len(shape) == 2 and shape[1] > 1:
        matrix, names = values.reshape(shape, order="F"), get_dimension_names(column, 1, None)
        return MatrixValue(matrix, tuple(names)) if names else wrap_matrix(matrix)
    return (
        Factor.from_booleans(values != 0, np.isnan(values)) if column.type == "logical" else values
    )


def convert_row_labels(labels: Sequence[Any]) -> pd.Index:
    """Convert R's row names to an index. Row numbers become zero-based, as in `datasets.read`."""
    index = pd.Index(labels)
    if index.dtype.kind != "i":
        text = "".join(map(str, labels))
        if not (text.isascii() and text.isdigit() and all(0 < len(x) < 10 for x in labels)):
            return index
    return pd.Index(index.to_numpy().astype(np.int64) - 1)


def _read_time_scale(column: RObject) -> TimeScale | None:
    if "POSIXct" in column.classes and isinstance(column, RVector):
        return TimeScale("POSIXct", "secs", getattr(convert_posixct(column), "tz", None))
    if "difftime" in column.classes:
        return TimeScale("difftime", column.get_attribute_values("units")[0])
    return DATE if "Date" in column.classes else None


class StoredFrame:
    """A data frame in an R file. Its columns are converted on demand."""

    def __init__(self, frame: RList) -> None:
        self._columns = {
            name: column
            for name, column in zip(read_names(frame), frame.values, strict=True)
            if isinstance(column, RVector)
        }
        self.has_omitted_rows = "na.action" in frame.attributes
        names = frame.get_attribute_values("row.names")
        is_compact = len(names) == 2 and names[0] == NA_INTEGER
        self.index = pd.RangeIndex(abs(names[1])) if is_compact else pd.Index(names)
        if not is_compact and self.index.dtype.kind == "i":
            self.index = convert_row_labels(names)

    @classmethod
    def from_r_value(cls, value: RValue) -> "StoredFrame | None":
        """Wrap `value`, or return None if it is not a data frame with at least one row."""
        if not (isinstance(value, RList) and "data.frame" in value.classes and len(value)):
            return None
        frame = cls(value)
        return frame if len(frame.index) else None

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> Value:
        if name not in self:
            raise InputError(f"The model frame has no column {name!r}.")
        value = convert_column(self._columns[name])
        if len(value) != len(self.index):
            raise InputError(f"The stored column {name!r} does not have {len(self.index)} rows.")
        return value

    def read_time_scales(self, names: Iterable[str]) -> dict[str, TimeScale]:
        """Return the scale of each time column among `names`."""
        scales = {name: _read_time_scale(self._columns[name]) for name in names if name in self}
        return {name: scale for name, scale in scales.items() if scale is not None}

    def find_rows(self, other: "StoredFrame") -> Ints | None:
        """Return the index of each row of `other`, matched by name, or None if any is absent."""
        if not self.index.is_unique:
            return None
        rows = self.index.get_indexer(other.index)
        return rows.astype(np.int64) if (rows >= 0).all() else None

    def to_table(self, names: Iterable[str]) -> Table:
        """Return a table of the columns among `names` that exist, for evaluating expressions."""
        columns = {name: self[name] for name in names if name in self}
        table = _ValueTable(columns, self.index)
        return table.copy_with_time_scales(self.read_time_scales(columns))


class _ValueTable(Table):
    """A table of columns that are already converted."""

    def __init__(self, columns: dict[str, Value], index: pd.Index) -> None:
        super().__init__(pd.DataFrame(index=index, columns=list(columns)), "the stored data")
        self.matrices = {k: v.values for k, v in columns.items() if isinstance(v, MatrixValue)}
        self._columns = columns

    def __getitem__(self, name: str) -> Any:
        return self._columns[name]
