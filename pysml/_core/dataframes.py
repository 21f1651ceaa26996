"""Conversion of input data frames and columns to float arrays and factors."""

import copy
from collections.abc import Mapping, Set
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from . import input_validation
from .contrasts import get_stored_contrasts
from .errors import InputError, quote_names, suggest_name
from .factor import Factor, collate_values
from .polars_frames import convert_polars, is_polars
from .times import DATE, TimeScale, convert_times, has_times, infer_time_scale
from .types import Bools, Floats, Matrix

Column: TypeAlias = Floats | Factor
_NUMERIC_INFERRED_TYPES = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_PRELOAD_MIN_COLUMNS, _PRELOAD_MAX_ROWS = 8, 10_000


def is_sparse(x: Any) -> bool:
    return hasattr(x, "tocsr")


def to_csr(x: Any) -> Matrix:
    """Return a float64 CSR copy of `x` with sorted indices and no duplicate entries."""
    from scipy.sparse import csr_array

    matrix = csr_array(x, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    return matrix


def is_frame(x: Any) -> bool:
    # Check the type first, because accessing `columns` on a polars LazyFrame emits a warning.
    """Return whether `x` is a data frame of any library or a mapping of columns."""
    has_columns = hasattr(type(x), "columns") or hasattr(x, "columns")
    return has_columns or (isinstance(x, Mapping) and not is_sparse(x))  # a DOK matrix is a dict


def to_dataframe(data: Any, name: str = "data") -> pd.DataFrame:
    """Convert a data frame of any library, or a dict of columns, to a pandas DataFrame."""
    if isinstance(data, pd.DataFrame):
        return data
    if not is_frame(data):
        raise InputError(
            f"{name} must be a data frame or a dict of columns, not {type(data).__name__}."
        )
    try:
        if hasattr(data, "to_pandas") or is_polars(data):
            return _convert_arrow(data)
        if isinstance(data, Mapping):
            data = {k: _to_series(v, k).array if is_polars(v) else v for k, v in data.items()}
        return pd.DataFrame(data)
    except ValueError as error:
        raise InputError(f"{name} is not a valid data frame: {error}.") from None


def _convert_arrow(data: Any) -> pd.DataFrame:
    """Convert Polars or Arrow data. Levels are collated unless the dictionary type is ordered."""
    if is_polars(data):
        return convert_polars(data)
    frame = pd.DataFrame(data.to_pandas())
    for name in frame.select_dtypes("category"):
        column = frame[name].cat
        levels = column.categories if column.ordered else collate_values(list(column.categories))
        frame[name] = column.reorder_categories(levels, ordered=False)
    return frame


class Table:
    """The columns of a data frame by name, converted to floats or factors on access.

    If `data` is a dict, its two-dimensional values are available in `matrices`. `time_scales` has
    the scale of each time column that has been accessed. `name` is used in error messages.
    """

    _has_training_scales = False

    def __init__(self, data: Any, name: str = "data") -> None:
        self.matrices: dict[str, Floats] = {}
        if isinstance(data, Mapping):
            matrix_columns = {k: v for k, v in data.items() if getattr(v, "ndim", 1) == 2}
            self.matrices = {
                str(k): input_validation.to_float_array(repr(k), v)
                for k, v in matrix_columns.items()
            }
            data = {**data, **{key: self.matrices[str(key)][:, 0] for key in matrix_columns}}
        self.frame = to_dataframe(data, name)
        self.name = name
        labels = self.frame.columns.tolist()
        self.names = [str(label) for label in labels]
        self._labels = dict(zip(self.names, labels, strict=True))
        self._preloaded_columns: dict[str, Floats] = {}
        self.time_scales: dict[str, TimeScale] = {}

    def copy_with_time_scales(self, scales: Mapping[str, TimeScale] | None) -> "Table":
        """Return a copy that converts time columns with the `scales` of the training data."""
        table = copy.copy(self)
        table.time_scales, table._has_training_scales = dict(scales or {}), True
        return table

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, name: str) -> bool:
        return name in self._labels

    def __getitem__(self, name: str) -> Column:
        if name in self._preloaded_columns:
            return self._preloaded_columns[name]
        series = self.get_series(name)
        if isinstance(dtype := series.dtype, np.dtype) and dtype.kind in "iuf":
            return series.to_numpy(dtype=np.float64)
        if not self._has_training_scales and has_times(series):
            # The file reader records the unit of an R Date that has fractions of a day.
            units = self.frame.attrs.get("units")
            is_daily = isinstance(units, Mapping) and units.get(name) == "days"
            is_date = is_daily and isinstance(series.dtype, np.dtype) and series.dtype.kind == "M"
            self.time_scales[name] = DATE if is_date else infer_time_scale(series, name)
        column = to_column(convert_times(series, name, self.time_scales.get(name)), name)
        if isinstance(column, Factor) and column.kind != "character" and self.frame.attrs:
            stored = get_stored_contrasts(self.frame, self._labels[name], column.levels)
            return replace(column, contrasts=stored)
        return column

    def preload_columns(self, names: Set[str]) -> None:
        """Convert the numeric columns among `names` in one operation.

        For short columns, the lookup in pandas costs more than the copy.
        """
        is_worthwhile = len(names) >= _PRELOAD_MIN_COLUMNS and len(self) <= _PRELOAD_MAX_ROWS
        if not is_worthwhile or len(self._labels) < len(self.names):
            return
        indices = [
            k
            for k, dtype in enumerate(self.frame.dtypes.tolist())
            if self.names[k] in names and isinstance(dtype, np.dtype) and dtype.kind in "iuf"
        ]
        columns = self.frame.take(indices, axis=1).to_numpy(np.float64).T
        columns = np.ascontiguousarray(columns)
        self._preloaded_columns = {
            self.names[k]: column for k, column in zip(indices, columns, strict=True)
        }

    def get_series(self, name: str) -> pd.Series:
        """Return the unconverted column `name`, which must be present and unique."""
        if name not in self._labels:
            raise InputError(
                f"{self.name} has no column {name!r}. {suggest_name(name, self.names)}"
            )
        if len(self._labels) < len(self.names) and self.names.count(name) > 1:
            raise InputError(f"{self.name} has more than one column named {name!r}.")
        return self.frame[self._labels[name]]


def to_column(values: Any, name: str) -> Column:
    """Convert `values` to floats with NaN for missing values, or to a factor.

    Categoricals, strings and booleans become factors. Times become floats in the unit that
    `infer_time_scale` selects.
    """
    if not isinstance(values, (pd.Series, pd.Categorical)):
        values = _to_series(values, name)
    dtype = values.dtype
    if isinstance(dtype, pd.ArrowDtype) and dtype.type is pd.CategoricalDtype.type:
        return Factor.from_values(values.astype(object))
    if isinstance(dtype, pd.CategoricalDtype):
        codes = getattr(values, "array", values).codes.astype(np.int64)
        categories = tuple(dtype.categories.tolist())
        return Factor(codes, categories, "ordered" if dtype.ordered else "factor")
    if dtype.kind in "iuf":
        return values.to_numpy(dtype=np.float64, na_value=np.nan)
    if has_times(values):
        return infer_time_scale(values, name).to_numbers(values, name)
    inferred_type = pd.api.types.infer_dtype(values, skipna=True)
    if inferred_type == "boolean":
        return Factor.from_booleans(
            values.to_numpy(dtype=bool, na_value=False), values.isna().to_numpy()
        )
    if inferred_type in _NUMERIC_INFERRED_TYPES or values.isna().all():
        return input_validation.to_float_array(repr(name), values)
    if inferred_type == "string":
        text = Factor.from_values(values, "character")
        _reject_numeric_text(text, name)
        return text
    type_names = sorted({type(value).__name__ for value in values.dropna()})
    raise InputError(
        f"{name!r} holds values of type {quote_names(type_names)}. "
        "Convert it to numbers or a categorical."
    )


def _to_series(values: Any, name: str) -> pd.Series:
    if hasattr(values, "to_pandas"):
        values = _convert_arrow(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return values.iloc[:, 0]
    if np.ndim(values) == 2 and np.shape(values)[1] == 1:
        values = np.asarray(values)[:, 0]
    if np.ndim(values) != 1:
        raise InputError(f"{name} must be one column of values, not of shape {np.shape(values)}.")
    return pd.Series(values)


def _reject_numeric_text(text: Factor, name: str) -> None:
    """Raise an InputError if `text` has more than 10 levels and at least 80% are numbers.

    One "?" or "n/a" makes a numeric column text, which would expand to many dummy variables.
    """
    if len(text.levels) <= 10:
        return
    non_numeric = np.array(text.levels)[pd.isna(pd.to_numeric(text.levels, errors="coerce"))]
    if len(non_numeric) <= 0.2 * len(text.levels):
        exceptions = f"apart from {quote_names(non_numeric)}" if len(non_numeric) else "throughout"
        raise InputError(
            f"{name!r} is text that looks like numbers, {exceptions}. Convert it with "
            "pandas.to_numeric, or with .astype('category') if these are labels."
        )


def is_missing(column: Column) -> Bools:
    """Return a mask of the missing rows. A matrix row is missing if any of its entries is."""
    if isinstance(column, Factor):
        return column.codes < 0
    missing = np.isnan(column)
    return missing.any(axis=1) if missing.ndim == 2 else missing


def needs_encoding(x: Any) -> bool:
    """Return whether `x` is a data frame with a non-numeric column."""
    if not hasattr(x, "columns"):
        return False
    return any(dtype.kind not in "iuf" for dtype in to_dataframe(x).dtypes)


def find_time_scales(x: Any) -> dict[int, TimeScale]:
    """Find the scale of each time column of a frame, vector or matrix, by column index."""
    frame = _to_time_frame(x)
    if frame is None:
        return {}
    return {
        index: infer_time_scale(frame.iloc[:, index], str(frame.columns[index]))
        for index in _find_time_columns(frame)
    }


def convert_time_columns(x: Any, scales: Mapping[int, TimeScale] | None) -> Any:
    """Replace the times in `x` by numbers, using the `scales` of the training data."""
    scales = scales or {}
    frame = _to_time_frame(x, force=bool(scales))
    if frame is None:
        return x
    indices = {*_find_time_columns(frame), *(i for i in scales if i < frame.shape[1])}
    if not indices:
        return x
    frame = frame.copy(deep=False)
    for index in indices:
        column, name = frame.iloc[:, index], str(frame.columns[index])
        frame.isetitem(index, convert_times(column, name, scales.get(index)))
    if is_frame(x):
        return frame
    if isinstance(x, pd.Series):
        return frame.iloc[:, 0].rename(x.name)
    return frame.to_numpy().reshape(np.shape(x))


def convert_times_to_numbers(x: Any) -> Any:
    """Replace the times in `x` by numbers, using scales inferred from `x` itself."""
    scales = find_time_scales(x)
    return convert_time_columns(x, scales) if scales else x


def _find_time_columns(frame: pd.DataFrame) -> list[int]:
    return [
        index
        for index, dtype in enumerate(frame.dtypes.tolist())
        if dtype.kind in "mMO" and has_times(frame.iloc[:, index])
    ]


def _to_time_frame(x: Any, force: bool = False) -> pd.DataFrame | None:
    """Convert `x` to a data frame, or return None if its dtype or first row rules out times.

    With `force`, lists and scalars are converted regardless of their values.
    """
    if isinstance(x, pd.DataFrame):
        return x
    if getattr(getattr(x, "dtype", None), "kind", "O") not in "mMOU":
        return None
    if is_frame(x):
        return to_dataframe(x)
    if hasattr(x, "to_pandas"):
        return _convert_arrow(x)
    if isinstance(x, (list, tuple)) and x and not force:
        first_row = x[0] if isinstance(x[0], (list, tuple)) else x[:1]
        if all(isinstance(value, (int, float, str, np.ndarray)) for value in first_row):
            return None
    try:
        if np.ndim(x) == 0:
            is_scalar_time = force or has_times(np.array([x]))
            return pd.DataFrame({"x": [x]}) if is_scalar_time else None
        return pd.DataFrame(x)
    except (ValueError, TypeError):  # the caller's validation reports the error
        return None
