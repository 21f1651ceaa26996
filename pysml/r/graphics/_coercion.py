"""Conversion of Python values to the vectors, matrices, labels and coordinates that plots use."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table, convert_times_to_numbers, to_column
from ..._core.errors import InputError
from ..._core.factor import Factor, format_level
from ..._core.types import Floats
from .._common.formula_series import read_formula_series


def is_factor(values: Any) -> bool:
    return isinstance(getattr(values, "dtype", None), pd.CategoricalDtype)


def to_factor(values: Any) -> Factor:
    column = to_column(values, "the groups")
    return column if isinstance(column, Factor) else Factor.from_values(column)


def flatten_values(values: Any) -> Any:
    """Flatten `values` of any dtype in column-major order. A factor gives its 1-based codes."""
    if is_factor(values):
        codes = pd.Categorical(values).codes
        return np.where(codes < 0, np.nan, codes + 1.0)
    if isinstance(values, Mapping):
        values = list(values.values())
    has_strings = isinstance(values, (list, tuple)) and any(isinstance(v, str) for v in values)
    return np.ravel(np.asarray(values, object if has_strings else None), order="F")


def to_vector(name: str, values: Any) -> Floats:
    """Convert `values` to a float vector. `name` identifies the argument in error messages."""
    array = flatten_values(convert_times_to_numbers(values))
    if array.dtype.kind in "OU":  # As in R, numeric strings are parsed.
        array = np.where(pd.isna(array), np.nan, array.astype(object))
    return input_validation.to_float_array(name, array)


def recycle_vectors(**vectors: Any) -> list[Floats]:
    """Recycle `vectors` to the length of the longest, or to length 0 if any is empty."""
    arrays = [to_vector(name, values) for name, values in vectors.items()]
    length = max(map(len, arrays)) if all(map(len, arrays)) else 0
    return [np.resize(array, length) for array in arrays]


def to_matrix(name: str, values: Any) -> Floats:
    """Convert `values` to a float matrix. A vector becomes one column."""
    if isinstance(values, pd.DataFrame):
        return np.column_stack([to_vector(name, column) for _, column in values.items()])
    vector = to_vector(name, values)
    return vector.reshape((len(values), -1) if np.ndim(values) else (1, 1), order="F")


def format_labels(values: Any) -> list[str]:
    """Format `values` as R does, with mathtext escaped. A missing value gives an empty string."""
    from ...plots.axes_helpers import escape_label

    items = np.asarray(values, object) if is_factor(values) else flatten_values(values)
    return ["" if pd.isna(item) else escape_label(format_level(item)) for item in items.tolist()]


def format_text(values: Any) -> str:
    """Format `values` as one string with a line per element."""
    return "\n".join(format_labels(values))


def get_series_name(values: Any) -> str:
    """Return the `name` attribute of `values` if it is a string, and otherwise ""."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) else ""


def get_field(container: Any, name: str) -> Any:
    """Return the item or attribute `name` of an object that represents an R list, or None."""
    if isinstance(container, Mapping):
        return container.get(name)
    if isinstance(container, (pd.Series, pd.DataFrame)):
        return None
    return getattr(container, name, None)


def is_formula(x: Any) -> bool:
    return isinstance(x, str) and "~" in x


def evaluate_formula(
    formula: str, data: Any, subset: Any, arguments: dict[str, Any] | None = None
) -> tuple[Any, list[pd.Series]]:
    """Return the response of `formula`, or None, and its predictors, as named Series.

    The entries col, bg, pch and cex of `arguments` that have one value per row of `data` are
    reduced in place to the selected rows.
    """
    response, predictors, row_indices = read_formula_series(formula, data, subset)
    for name in ("col", "bg", "pch", "cex"):
        if arguments and name in arguments:
            values = flatten_values(arguments[name])
            if len(values) == len(Table(data)):
                arguments[name] = values[row_indices]
    return response, predictors


class Coordinates(NamedTuple):
    """The coordinates of points, and the default axis labels."""

    x: Floats
    y: Floats
    xlab: str
    ylab: str


def resolve_coordinates(
    x: Any, y: Any = None, arguments: dict[str, Any] | None = None
) -> Coordinates:
    """Interpret `x` and `y` as points, by the rules of R's `xy.coords`.

    If `x` is a formula, its data and subset come from `arguments`; `y` is the fallback for data.
    """
    if is_formula(x):
        arguments = arguments or {}
        data, subset = arguments.get("data", y), arguments.get("subset")
        y, predictors = evaluate_formula(x, data, subset, arguments)
        if y is None or len(predictors) != 1:
            raise InputError(f"The formula {x!r} must have one response and one predictor.")
        x = predictors[0]
    elif y is None:
        if get_field(x, "x") is not None and get_field(x, "y") is not None:
            return resolve_coordinates(get_field(x, "x"), get_field(x, "y"))
        if np.ndim(x) == 2 and np.shape(x)[1] > 1:
            names = list(map(str, getattr(x, "columns", ("", ""))))
            x_values, y_values = to_matrix("x", x.iloc[:, :2] if hasattr(x, "iloc") else x).T[:2]
            return Coordinates(x_values, y_values, names[0], names[1])
        y_values = to_vector("x", x)
        return Coordinates(np.arange(1.0, len(y_values) + 1), y_values, "Index", get_series_name(x))
    x_values, y_values = to_vector("x", x), to_vector("y", y)
    if len(x_values) != len(y_values):
        raise InputError(
            f"x has {len(x_values)} values and y has {len(y_values)}. The lengths must be equal."
        )
    return Coordinates(x_values, y_values, get_series_name(x), get_series_name(y))
