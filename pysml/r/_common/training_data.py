"""Conversion of a formula and data, or of x and y, to the numeric matrix of a kernel method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import (
    Column,
    Table,
    convert_time_columns,
    find_time_scales,
    is_missing,
    is_sparse,
    to_column,
)
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.times import TimeScale
from ..._core.types import Matrix
from ...formula import Design, NaAction, model_frame
from ...formula.values import MatrixValue, to_numeric
from .data_arguments import (
    build_named_table,
    build_newdata_table,
    find_incomplete_rows,
    generate_column_names,
    has_column_names,
    read_formula_data,
    read_matrix,
    read_numeric_columns,
)
from .row_selection import RowSelection


@dataclass(frozen=True)
class FeatureTransformer:
    """Transforms new data to the feature matrix of a fitted model. Missing values stay NaN."""

    column_count: int
    columns: list[str] | None = None
    design: Design | None = None
    time_scales: dict[int, TimeScale] | None = None  # by column index; only if `design` is None

    @property
    def names(self) -> list[str]:
        """The names of the columns of the feature matrix."""
        if self.design:
            return self.design.names
        return self.columns or generate_column_names(self.column_count)

    def __call__(self, newdata: Any) -> tuple[Matrix, pd.Index]:
        """Return the feature matrix and the row labels of `newdata`."""
        if self.design:
            table = self.build_table(newdata)
            x, index = self.design.transform(table), table.frame.index
        elif self.columns and has_column_names(newdata):
            scales = {self.columns[k]: scale for k, scale in (self.time_scales or {}).items()}
            table = Table(newdata, "newdata").copy_with_time_scales(scales)
            x, index = read_numeric_columns(table, self.columns), table.frame.index
        else:
            x, index = read_matrix(convert_time_columns(newdata, self.time_scales), "newdata")
        if x.shape[1] != self.column_count:
            raise InputError(
                f"newdata has {x.shape[1]} columns, but the model has {self.column_count}."
            )
        _validate_finite(x, self, "newdata", allow_missing=True)
        return x, index

    def build_table(self, data: Any) -> Table:
        """Convert `data` to a table. Unnamed columns are matched to the predictors in order."""
        if self.design:
            return build_newdata_table(data, self.design.predictors.terms)
        return (
            Table(data, "newdata")
            if self.columns and has_column_names(data)
            else build_named_table(data, self.names)
        )


@dataclass(frozen=True)
class TrainingData:
    """The feature matrix and response of the fitted rows, and the transformer for new data."""

    x: Matrix
    y: Column | None
    rows: RowSelection
    transformer: FeatureTransformer


def resolve_data_arguments(x: Any, y: Any, data: Any, formula: Any) -> tuple[Any, Any, Any, Any]:
    """Return `x, y, data, formula`. As in R, a formula and its data may be passed as `x`, `y`."""
    if formula is None and isinstance(x, str):
        x, formula = None, x
        if data is None:
            y, data = None, y
    if formula is None and x is None:
        raise InputError("Pass a formula and data, or x and y.")
    if formula is None and data is not None:
        raise InputError("data requires a formula such as 'y ~ .'. With x and y, omit data.")
    if formula is not None and (x is not None or y is not None):
        raise InputError("Pass a formula and data, or x and y, but not both.")
    return x, y, data, formula


def build_formula_training_data(
    formula: str, data: Any, subset: Any, na_action: Any
) -> TrainingData:
    """Build the training data from `formula`. The design matrix has no intercept column."""
    table = read_formula_data(data)
    frame = model_frame(formula, table, subset, na_action)
    if frame.predictors.terms.offsets:
        raise InputError("An SVM has no offset. Subtract it from the response.")
    design = Design.from_predictors(frame.predictors, intercept=False)
    if not design.coding:
        raise InputError(f"The formula {formula!r} has no predictors.")
    y = to_numeric(frame.response) if isinstance(frame.response, MatrixValue) else frame.response
    x = design.build_matrix(frame.variables, len(frame.row_indices))
    rows = RowSelection.from_model_frame(frame, table, na_action)
    return _build_training_data(x, y, rows, FeatureTransformer(x.shape[1], design=design))


def build_xy_training_data(x: Any, y: Any, subset: Any, na_action: Any) -> TrainingData:
    """Build the training data from a numeric matrix `x` and an optional response `y`."""
    matrix, index = read_matrix(x, "x")
    row_count, column_count = matrix.shape
    if not column_count:
        raise InputError("The data are empty: x has no columns.")
    response = None if y is None else to_column(y, "y")
    if response is not None and len(response) != row_count:
        raise InputError(f"x has {row_count} rows but y has {len(response)} values.")
    names = Table(x).names if has_column_names(x) else None
    transformer = FeatureTransformer(column_count, names, None, find_time_scales(x))
    subset_indices = (
        np.arange(row_count)
        if subset is None
        else input_validation.to_row_indices("subset", subset, row_count)
    )
    missing_masks = {"x": find_incomplete_rows(matrix)[subset_indices]}
    if response is not None:
        missing_masks["y"] = is_missing(response)[subset_indices]
    action = NaAction.from_argument(na_action)
    rows = RowSelection(
        index, subset_indices, action.compute_row_mask(missing_masks, len(subset_indices)), action
    )
    response = None if response is None else response[rows.fitted_indices]
    return _build_training_data(matrix[rows.fitted_indices], response, rows, transformer)


def _build_training_data(
    x: Matrix, y: Column | None, rows: RowSelection, transformer: FeatureTransformer
) -> TrainingData:
    _validate_finite(x, transformer, "x", allow_missing=False)
    if y is not None:
        values = np.where(y.codes < 0, np.nan, 0) if isinstance(y, Factor) else y
        input_validation.validate_finite(values[:, None], ["the response"])
    return TrainingData(x, y, rows, transformer)


def _validate_finite(
    x: Matrix, transformer: FeatureTransformer, argument_name: str, allow_missing: bool
) -> None:
    if is_sparse(x):
        input_validation.validate_finite(x.data[:, None], [argument_name], allow_missing)
    elif not np.isfinite(x).all():
        input_validation.validate_finite(x, transformer.names, allow_missing)
