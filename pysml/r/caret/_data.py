"""Conversion of a formula and data, or of `x` and `y`, to predictors and an outcome."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Column, Table, is_missing
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Floats
from ..._rlang.syntax import iterate_names
from ...formula import Design, ModelFrame, NaAction, model_frame
from ...formula.evaluate import evaluate_column
from ...formula.values import MatrixValue, to_numeric
from .._common.data_arguments import (
    build_named_table,
    build_newdata_table,
    evaluate_row_argument,
    has_column_names,
    read_formula_data,
    select_fitted_weights,
)
from ._interface import OUTCOME, Sample
from ._values import read_frame, read_vector, to_values, validate_lengths


@dataclass(frozen=True)
class Encoder:
    """Converts new data to the predictors `columns`, through `design` if there is a formula."""

    columns: list[str]
    design: Design | None = None

    def encode_rows(self, newdata: Any, na_action: NaAction) -> pd.DataFrame:
        """Return the predictors. As in R, `na_action` applies only with a formula."""
        if self.design is None:
            return self._select_columns(newdata)
        table = build_newdata_table(newdata, self.design.predictors.terms)
        x = _label_design(self.design, self.design.transform(table), table.frame.index)
        if na_action is NaAction.PASS or not (is_incomplete := is_missing(x.to_numpy())).any():
            return x
        if na_action is NaAction.FAIL:
            raise InputError("newdata has missing values (NA), and na_action is na_fail.")
        return x[~is_incomplete]

    def evaluate_outcome(self, variables: pd.DataFrame) -> Floats:
        """Return the numeric outcome of `TrainingData.variables`, with any transformation."""
        if self.design is None:
            return variables[OUTCOME].to_numpy(float)
        response = self.design.predictors.terms.variables[0]
        table = Table(variables.rename(columns={OUTCOME: next(iter(iterate_names(response)))}))
        return to_numeric(evaluate_column(response, table, self.design.predictors.transform_states))

    def _select_columns(self, newdata: Any) -> pd.DataFrame:
        if not has_column_names(newdata):
            return build_named_table(newdata, self.columns).frame
        table = Table(newdata, "newdata")
        if table.names == self.columns:
            return read_frame(newdata)
        return pd.concat(map(table.get_series, self.columns), axis=1, keys=self.columns)


class TrainingData(NamedTuple):
    """`variables` has the input columns, with the outcome under the name ".outcome"."""

    sample: Sample
    encoder: Encoder
    variables: pd.DataFrame


def read_training_data(
    x: Any,
    y: Any,
    data: Any,
    formula: str | None,
    subset: Any,
    na_action: Any,
    weights: Any = None,
    contrasts: Any = None,
) -> TrainingData:
    """Read the data of either interface. A formula codes its factors as dummy variables."""
    if formula is not None:
        table = read_formula_data(data)
        all_weights = evaluate_row_argument("weights", weights, table)
        frame = model_frame(formula, table, subset, na_action, weights=all_weights)
        fitted_weights = None if weights is None else select_fitted_weights(all_weights, frame)
        return _read_model_frame(frame, fitted_weights, contrasts)
    if subset is not None or contrasts is not None:
        raise InputError("subset and contrasts require a formula.")
    if y is None:
        raise InputError("y is required unless x is a formula.")
    predictors, outcome = _convert_text_columns(read_frame(x)), read_vector(y, "y")
    validate_lengths(x=predictors, y=outcome)
    if weights is not None:
        weights = input_validation.validate_weights("weights", weights, len(outcome))
    sample = _validate_sample(Sample(predictors, outcome, weights))
    return TrainingData(sample, Encoder(list(predictors.columns)), sample.to_frame())


def _convert_text_columns(x: pd.DataFrame) -> pd.DataFrame:
    """Give text the levels of all rows, so that a resample has those of its held-out rows too."""
    names = [name for name, dtype in x.dtypes.items() if pd.api.types.is_string_dtype(dtype)]
    return x.assign(**{name: to_values(read_vector(x[name], name)) for name in names})


def _label_design(design: Design, matrix: Floats, index: pd.Index) -> pd.DataFrame:
    first = int(design.intercept)
    columns = np.asfortranarray(matrix[:, first:])
    return pd.DataFrame(columns, index, design.names[first:], copy=False)


def _read_model_frame(frame: ModelFrame, weights: Floats | None, contrasts: Any) -> TrainingData:
    terms, table, rows = frame.predictors.terms, frame.table, frame.row_indices
    if terms.offsets:
        raise InputError("The formula has an offset, which R's caret ignores. Remove it.")
    design = Design.from_predictors(frame.predictors, None, contrasts)
    matrix = design.build_matrix(frame.variables, len(rows))
    x = _label_design(design, matrix, table.frame.index.take(rows))
    if not x.columns.is_unique:
        raise InputError("Two columns of the design matrix have the same name. Rename a variable.")
    response = frame.require_response()
    y: Column = to_numeric(response) if isinstance(response, MatrixValue) else response
    sample = _validate_sample(Sample(x, y, weights))
    names = [name for node in terms.variables for name in iterate_names(node) if name in table]
    variables = pd.DataFrame(table.frame).set_axis(table.names, axis=1)[list(dict.fromkeys(names))]
    variables = variables.rename(columns={names[0]: OUTCOME})
    return TrainingData(sample, Encoder(list(x.columns), design), variables)


def _validate_sample(sample: Sample) -> Sample:
    if not all(sample.x.shape):
        raise InputError("The data are empty: there must be at least one row and one predictor.")
    if OUTCOME in sample.x.columns:
        raise InputError(f"A predictor is named {OUTCOME!r}, which is reserved for the outcome.")
    y = sample.y
    if (y.codes < 0).any() if isinstance(y, Factor) else not np.isfinite(y).all():
        raise InputError("The outcome has missing or infinite values. Remove those rows.")
    return sample
