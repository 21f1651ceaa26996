"""Conversion of the data arguments (data, newdata, x, weights) to tables and matrices."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import (
    Table,
    convert_times_to_numbers,
    find_time_scales,
    is_frame,
    is_missing,
    is_sparse,
    to_csr,
    to_dataframe,
)
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Bools, Floats, Matrix
from ..._rlang.parser import parse_expression
from ..._rlang.syntax import Name
from ...formula import ModelFrame, Terms
from ...formula.evaluate import evaluate_column
from ...formula.values import to_numeric


def build_newdata_table(newdata: Any, terms: Terms) -> Table:
    """Convert `newdata` to a table for the formula with `terms`.

    If every variable is a bare name, unnamed columns are matched to the variables in order.
    """
    variables = [terms.variables[index] for index in terms.used_indices]
    names = [node.name for node in variables if isinstance(node, Name)]
    if has_column_names(newdata) or len(names) < len(variables):
        return Table(newdata, "newdata")
    if is_frame(newdata) and set(names) <= set(Table(newdata).names):
        return Table(newdata, "newdata")
    return build_named_table(newdata, names)


def build_predictor_table(x: Any, names: list[str] | None = None) -> Table:
    """Convert `x` to a table. Column names are `names`, else those of `x`, else X1, X2, ..."""
    if names is None and has_column_names(x):
        return Table(x, "x")
    column_count = np.shape(x)[1] if np.ndim(x) > 1 else 1
    return build_named_table(x, names or generate_column_names(column_count), "x")


def generate_column_names(column_count: int) -> list[str]:
    """Generate R's default names X1, X2, ... for unnamed columns."""
    return [f"X{index + 1}" for index in range(column_count)]


def build_named_table(data: Any, names: list[str], argument_name: str = "newdata") -> Table:
    """Convert `data` to a table whose columns are renamed to `names`, in order."""
    if is_frame(data):
        frame = to_dataframe(data)
    elif find_time_scales(data):
        frame = pd.DataFrame(data)
    else:
        x, index = read_matrix(data, argument_name)
        frame = pd.DataFrame(x.toarray() if is_sparse(x) else x, index)
    if frame.shape[1] != len(names):
        raise InputError(
            f"{argument_name} has {frame.shape[1]} columns, but the model has {len(names)}."
        )
    return Table(frame.set_axis(names, axis=1), argument_name)


def read_formula_data(data: Any) -> Table:
    """Convert the `data` argument of a formula call, which is required, to a table."""
    if data is None:
        raise InputError("A formula needs data=, a data frame with its variables.")
    return Table(data)


def find_incomplete_rows(x: Matrix) -> Bools:
    """Return a mask of the rows of a dense or CSR matrix that contain NaN."""
    if not is_sparse(x):
        return is_missing(x)
    has_missing = np.zeros(x.shape[0], dtype=bool)
    missing_entries = np.flatnonzero(np.isnan(x.data))
    has_missing[np.searchsorted(x.indptr, missing_entries, side="right") - 1] = True
    return has_missing


def has_column_names(x: Any) -> bool:
    """Return whether `x` is a frame with column names other than pandas' default 0, 1, ..."""
    if not is_frame(x):
        return False
    names = list(getattr(x, "columns", x))
    return names != list(range(len(names)))


def read_matrix(x: Any, argument_name: str) -> tuple[Matrix, pd.Index]:
    """Convert `x` to a dense or CSR matrix, and return it with its row labels."""
    if is_sparse(x):
        return to_csr(x), pd.RangeIndex(x.shape[0])
    if is_frame(x):
        table = Table(x, argument_name)
        return read_numeric_columns(table, table.names), table.frame.index
    values = input_validation.to_float_array(argument_name, convert_times_to_numbers(x))
    if values.ndim > 2:
        raise InputError(
            f"{argument_name} must be a vector or a matrix, not of shape {values.shape}."
        )
    values = values if values.ndim == 2 else values.reshape(-1, 1)
    return values, x.index if isinstance(x, pd.Series) else pd.RangeIndex(len(values))


def read_numeric_columns(table: Table, names: list[str]) -> Floats:
    """Return the columns `names` as a float matrix. Factor and text columns are rejected."""
    if names == table.names and all(
        isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in table.frame.dtypes
    ):
        return table.frame.to_numpy(dtype=np.float64)
    x = np.empty((len(table), len(names)))
    for index, name in enumerate(names):
        column = table[name]
        if isinstance(column, Factor) and column.kind != "logical":
            raise InputError(
                f"Column {name!r} of {table.name} is a factor or text. "
                "Use a formula, which codes it as dummy variables."
            )
        x[:, index] = to_numeric(column)
    return x


def evaluate_row_argument(argument_name: str, values: Any, table: Table) -> Floats | None:
    """Evaluate a per-row argument such as `weights`: numbers, a column name or an R expression."""
    if values is None:
        return None
    if isinstance(values, str):
        node = Name(values) if values in table else parse_expression(values)
        return to_numeric(evaluate_column(node, table, {}))
    vector = input_validation.to_float_array(argument_name, values)
    if vector.shape != (len(table),):
        raise InputError(
            f"{argument_name} has shape {vector.shape}, but there are {len(table)} rows."
        )
    return vector


def select_fitted_weights(weights: Floats | None, frame: ModelFrame) -> Floats:
    """Select and validate the `weights` of the rows in `frame`. Other rows are not validated."""
    rows = frame.row_indices
    return input_validation.validate_weights(
        "weights", None if weights is None else weights[rows], len(rows)
    )
