"""Conversion of R objects to Python values: data frames, matrices, vectors and lists."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._rlang.atomic import TABLE_SERIES_NAME
from .._rlang.containers import Matrix, NamedList, S3Object, Table, Tibble
from ._recursion import Recursive, run_recursive
from .errors import DamagedFileError
from .r_file import read_r_file
from .r_objects import (
    NA_INTEGER,
    RCall,
    RForeignVector,
    RLazyVector,
    RList,
    RObject,
    RSymbol,
    RValue,
    RVector,
)
from .r_plain_data import add_array_attributes, restore_tibble_class
from .r_times import convert_numbers, convert_posixlt
from .r_vectors import convert_vector, decode_strings, extract_contrasts, get_dimension_names

# Outside a data frame, nothing confirms the length of a sequence that is stored as three numbers.
_MAXIMUM_SEQUENCE_LENGTH = 2**28


class _Column(NamedTuple):
    name: str
    values: Any
    source: RObject


def read_r_values(path: str | Path, *, encoding: str | None = None, keep_names: bool = True) -> Any:
    """Return the object of an .rds file, or a dict of those of a workspace, as Python values."""
    content = read_r_file(path, encoding=encoding)
    converter = RObjectConverter(encoding, keep_names=keep_names)
    with report_invalid_objects(path):
        if content.is_workspace:
            return {
                name: converter.convert_value(value) for name, value in content.variables.items()
            }
        return converter.convert_value(content.value)


@contextmanager
def report_invalid_objects(path: str | Path) -> Iterator[None]:
    """Raise an InputError that names `path` if an object's attributes contradict its values."""
    try:
        yield
    except InputError:
        raise
    except (DamagedFileError, ValueError) as error:
        raise InputError(f"{path} is damaged, or holds an invalid R object: {error}.") from None


def is_table(value: RValue) -> bool:
    """Return whether `value` is a data frame or a matrix."""
    if not isinstance(value, RList | RVector):
        return False
    return _is_data_frame(value) or len(value.get_attribute_values("dim")) == 2


def _is_data_frame(value: RValue) -> bool:
    return isinstance(value, RList) and "data.frame" in value.classes


def _has_columns(value: RValue) -> bool:
    """Return whether `value` is a data frame, or a vctrs record (a list of per-row fields)."""
    return _is_data_frame(value) or (isinstance(value, RList) and "vctrs_rcrd" in value.classes)


@dataclass(frozen=True)
class RObjectConverter:
    """Converts R's objects to Python values.

    `encoding` applies to strings that are still bytes. With `use_nullable_dtypes`, integer and
    logical columns that hold NA are Int64 and boolean. Without it they are floats and objects with
    NaN, as from `pandas.read_csv`. With `keep_names`, a named vector becomes a Series and a matrix
    with dimnames a DataFrame. With `use_r_containers`, tibbles, matrices, tables and lists get the
    classes by which `pysml.r` recognizes them, logical vectors that hold NA are boolean, and
    factors and vectors of length 1 keep their names.
    """

    encoding: str | None = None
    use_nullable_dtypes: bool = False
    keep_names: bool = True
    use_r_containers: bool = False

    def convert_value(self, value: RValue) -> Any:
        """Convert data. A list becomes a dict if it has distinct names, and code becomes None."""
        return run_recursive(self._convert_object(value))

    def convert_table(self, table: RObject) -> pd.DataFrame:
        """Convert a data frame or a matrix. Unnamed columns of a matrix are V1, V2 and so on."""
        return run_recursive(self._convert_table(table))

    def _convert_object(self, value: RValue) -> Recursive[Any]:
        if isinstance(value, RSymbol):
            return value.name
        if isinstance(value, RLazyVector) and len(value) > _MAXIMUM_SEQUENCE_LENGTH:
            raise InputError(
                f"A sequence of {len(value)} numbers is too long to expand. Use datasets.read "
                "for a table in this file, or pysml.io.read_r_file for any other object."
            )
        if isinstance(value, RCall) or not isinstance(value, RList | RVector | RForeignVector):
            return None
        if _is_data_frame(value):
            return (yield self._convert_table(value))
        values = yield self._convert_elements(value, ("logical",) if self.use_r_containers else ())
        if isinstance(values, list):
            names = decode_strings(value.names, self.encoding).tolist()
            is_mapping = "names" in value.attributes or (value.type == "pairlist" and all(names))
            has_keys = is_mapping and len(set(names)) == len(values)
            if not has_keys:
                has_names = self.use_r_containers and len(names) == len(values) and any(names)
                return NamedList(values, names) if has_names else values
            fields = dict(zip(names, values, strict=True))
            has_class = self.use_r_containers and value.classes not in ((), ("AsIs",))
            return S3Object(fields, value.classes) if has_class else fields
        return self._apply_shape(values, value)

    def _convert_elements(self, value: RValue, nullable: tuple[str, ...]) -> Recursive[Any]:
        """Return a flat array for a vector, and a Python list for a list."""
        if isinstance(value, RForeignVector):
            raise InputError(
                f"A vector has the ALTREP class {value.class_name!r}, which only the R package "
                f"{value.package!r} can expand. In R, save the data again with version = 2."
            )
        if isinstance(value, RVector):
            return convert_vector(value, self.encoding, nullable)
        if not isinstance(value, RList):
            raise InputError(
                f"A column is of R's type {value.type if value else 'NULL'}, which has no rows. "
                "In R, convert it to a vector or a matrix, or remove it."
            )
        if "POSIXlt" in value.classes:
            return convert_posixlt(value)
        elements = []
        for element in value.values:
            elements.append((yield self._convert_object(element)))
        return elements

    def _apply_shape(self, values: Any, source: RObject) -> Any:
        shape = _get_shape(source) or [len(values)]
        if isinstance(values, pd.arrays.BooleanArray) and len(shape) > 1:
            values = values.to_numpy(object)
        if isinstance(values, np.ndarray):
            values = values.reshape(shape, order="F")
        elif len(shape) > 1 or not self.use_r_containers:
            return values
        if not self.keep_names or len(shape) > 2:
            return values
        labels = [get_dimension_names(source, axis, self.encoding) for axis in range(len(shape))]
        if self.use_r_containers and any(labels):
            is_contingency_table = "table" in source.classes and all(labels)
            if len(shape) == 2:
                matrix = (Table if is_contingency_table else Matrix)(values, *labels)
                return add_array_attributes(matrix, source)
            if is_contingency_table:
                counts = pd.Series(values, labels[0], name=TABLE_SERIES_NAME)
                return add_array_attributes(counts, source)
        if len(shape) == 2:
            return pd.DataFrame(values, *labels) if any(labels) else values
        names = labels[0] or decode_strings(source.names, self.encoding).tolist()
        # A Series of one element broadcasts in the functions of `pysml.r`, but not in pandas.
        has_names = len(names) > (0 if self.use_r_containers else 1)
        return pd.Series(values, names) if has_names else values

    def _convert_table(self, table: RObject) -> Recursive[pd.DataFrame]:
        if _is_data_frame(table):
            index = self._convert_row_names(table)
            columns = yield self._convert_columns("", table, len(index))
        else:
            row_count = _get_shape(table)[0]
            row_names = get_dimension_names(table, 0, self.encoding)
            index = pd.Index(row_names) if row_names else pd.RangeIndex(row_count)
            columns = yield self._convert_columns("", table, row_count)
        frame_type = Tibble if self.use_r_containers and "tbl_df" in table.classes else pd.DataFrame
        frame = frame_type({j: column.values for j, column in enumerate(columns)}, index)
        frame.columns = [column.name for column in columns]
        frame = restore_tibble_class(frame, table) if self.use_r_containers else frame
        for column in columns:
            for key, value in self._extract_metadata(column).items():
                frame.attrs.setdefault(key, {})[column.name] = value
        return frame

    def _convert_row_names(self, frame: Any) -> pd.Index:
        names = frame.attributes.get("row.names")
        if not isinstance(names, RVector):
            return pd.RangeIndex(_count_rows(frame[0]) if len(frame) else 0)
        if names.type == "character":
            return pd.Index(decode_strings(names.values, self.encoding).tolist())
        if len(frame) and len(names) not in (2, _count_rows(frame[0])):
            raise DamagedFileError(f"{len(names)} row names do not match the column length")
        if len(names) == 2 and names.values[0] == NA_INTEGER:  # R's compact form of 1:n.
            return pd.RangeIndex(abs(int(names.values[1])))
        if np.array_equal(names.values, np.arange(1, len(names) + 1)):
            return pd.RangeIndex(len(names))
        return pd.Index(names.values.astype(np.int64) - 1)  # The row indices of a subset.

    def _convert_columns(self, name: str, value: Any, row_count: int) -> Recursive[list[_Column]]:
        """Flatten nested frames and matrices into columns, named as in R: `outer.inner`."""
        if _has_columns(value):
            names = decode_strings(value.names, self.encoding).tolist() or [""] * len(value)
            columns = []
            for j, (inner, column) in enumerate(zip(names, value.values, strict=True)):
                full_name = _join_names(name, inner, j)
                columns += yield self._convert_columns(full_name, column, row_count)
            return columns
        if isinstance(value, RList | RVector) and _count_rows(value) != row_count:
            raise DamagedFileError(
                f"column {name!r} has {_count_rows(value)} rows in a table of {row_count}"
            )
        nullable = ("logical", "integer") if self.use_nullable_dtypes else ("logical",)
        values = yield self._convert_elements(value, nullable)
        keeps_mask = self.use_nullable_dtypes or self.use_r_containers
        if isinstance(values, pd.arrays.BooleanArray) and not keeps_mask:
            values = values.to_numpy(object, na_value=np.nan)
        elif isinstance(values, list):
            values = np.fromiter(values, object, len(values))
        column_count = math.prod(_get_shape(value)[1:])
        if name and column_count == 1:
            return [_Column(name, values, value)]
        names = get_dimension_names(value, 1, self.encoding) or []
        names = names if len(names) == column_count else [""] * column_count
        return [
            _Column(_join_names(name, inner, j), values[j * row_count :][:row_count], value)
            for j, inner in enumerate(names)
        ]

    def _extract_metadata(self, column: _Column) -> dict[str, Any]:
        """Return the attributes that a pandas column cannot hold, by their key in `attrs`."""
        source, metadata = column.source, {}
        if isinstance(column.values, pd.Categorical):
            levels = column.values.categories.tolist()
            metadata["contrasts"] = extract_contrasts(source, levels, self.encoding)
        if "difftime" in source.classes:
            metadata["units"] = next(iter(source.get_attribute_values("units")), None)
        if "Date" in source.classes and isinstance(source, RVector):
            days = convert_numbers(source)
            # Models would count the seconds of datetimes that are not all at midnight.
            metadata["units"] = "days" if np.any(days[np.isfinite(days)] % 1) else None
        if isinstance(labels := source.attributes.get("labels"), RVector) and labels.names:
            names = decode_strings(labels.names, self.encoding)
            codes = convert_vector(labels, self.encoding).tolist()
            metadata["value_labels"] = dict(zip(names, codes, strict=True))
        return {key: value for key, value in metadata.items() if value}


def _join_names(outer: str, inner: str | None, index: int) -> str:
    return f"{outer}.{inner or index + 1}" if outer else inner or f"V{index + 1}"


def _get_shape(value: Any) -> list[int]:
    shape = value.get_attribute_values("dim")
    is_valid = all(isinstance(extent, int) and extent >= 0 for extent in shape)
    if shape and not (is_valid and math.prod(shape) == len(value)):
        raise DamagedFileError(f"the dimensions {shape} do not match the length {len(value)}")
    return shape


def _count_rows(column: RValue) -> int:
    while isinstance(column, RList) and _has_columns(column) and len(column):
        column = column[0]
    if not isinstance(column, RList | RVector):
        return 0
    if isinstance(column, RList) and "POSIXlt" in column.classes:
        return max((len(field) for field in column.values if isinstance(field, RVector)), default=0)
    return (_get_shape(column) or [len(column)])[0]
