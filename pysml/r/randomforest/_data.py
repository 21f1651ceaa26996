"""Conversion of a formula and data, or of `x` and `y`, to the training data of a forest."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table, to_column
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Array, Floats
from ..._rlang.parser import parse_expression
from ..._rlang.syntax import Name
from ...ensemble.parameters import ForestData
from ...formula import NaAction, model_frame
from ...formula.evaluate import evaluate_column
from ...formula.frame import select_rows
from ...formula.values import Value, find_missing_rows, is_categorical, to_factor, to_numeric
from .._common.data_arguments import build_predictor_table, has_column_names, read_formula_data
from .._common.row_selection import RowSelection
from ._encoding import PredictorEncoding
from ._imputation import impute_variable, na_roughfix

_MAX_SUSPICIOUS_VALUE_COUNT = 5


@dataclass(frozen=True)
class ForestInputs:
    """The fitted rows. `y` is numeric, a factor without unused levels, or None."""

    encoding: PredictorEncoding
    x: Floats
    y: Floats | Factor | None
    rows: RowSelection
    table: Table

    @classmethod
    def from_formula(cls, formula: str, data: Any, subset: Any, na_action: Any) -> "ForestInputs":
        table = read_formula_data(data)
        is_imputed = _is_imputation(na_action)
        action = NaAction.PASS if is_imputed else NaAction.from_argument(na_action)
        frame = model_frame(formula, table, subset, action)
        if frame.predictors.terms.offsets:
            raise InputError("A random forest has no offset. Subtract it from the response.")
        encoding = PredictorEncoding.from_predictors(frame.predictors)
        rows = RowSelection.from_model_frame(frame, table, action)
        return cls._from_variables(
            encoding, frame.variables, frame.response, rows, table, is_imputed
        )

    @classmethod
    def from_xy(cls, x: Any, y: Any, subset: Any, na_action: Any) -> "ForestInputs":
        table, is_imputed = build_predictor_table(x), _is_imputation(na_action)
        response = None if y is None else to_column(y, "y")
        if response is not None and len(response) != len(table):
            raise InputError(f"x has {len(table)} rows but y has {len(response)} values.")
        action = NaAction.PASS if is_imputed else NaAction.from_argument(na_action)
        indicator = None if response is None else np.where(find_missing_rows(response), np.nan, 0)
        frame = model_frame("~ .", table, select_rows(subset, table), action, y=indicator)
        encoding = PredictorEncoding.from_predictors(frame.predictors, has_column_names(x))
        rows = RowSelection.from_model_frame(frame, table, action)
        response = None if response is None else response[frame.row_indices]
        return cls._from_variables(encoding, frame.variables, response, rows, table, is_imputed)

    @classmethod
    def _from_variables(
        cls,
        encoding: PredictorEncoding,
        variables: dict[int, Value],
        response: Value | None,
        rows: RowSelection,
        table: Table,
        is_imputed: bool,
    ) -> "ForestInputs":
        if is_imputed:
            labels = encoding.terms.variable_labels
            variables = {k: impute_variable(value, labels[k]) for k, value in variables.items()}
            response = None if response is None else impute_variable(response, "the response")
        x = encoding.encode_variables(variables)
        input_validation.validate_finite(x.T, encoding.names)
        return cls(encoding, x, _convert_response(response), rows, table)

    @property
    def classes(self) -> Factor | None:
        """A template of the classes, or None for regression and for an unsupervised forest."""
        return self.y[:0] if isinstance(self.y, Factor) else None

    def to_forest_data(self, weights: Any, strata: Factor | None) -> ForestData:
        """Return the data of the fit, without test rows."""
        if weights is not None:
            weights = self.select_row_values("weights", weights)
            if is_categorical(weights):
                raise InputError("weights must be numeric, not a factor or text.")
            weights = input_validation.validate_weights(
                "weights", to_numeric(weights), self.x.shape[1]
            )
        return ForestData(
            self.x,
            self.encoding.level_counts,
            self.y.codes if isinstance(self.y, Factor) else self.y,
            len(self.y.levels) if isinstance(self.y, Factor) else 0,
            weights,
            None if strata is None else strata.codes,
            feature_names=self.encoding.names,
        )

    def read_strata(self, strata: Any) -> Factor | None:
        if strata is None:
            return None
        factor = to_factor(self.select_row_values("strata", strata)).drop_unused_levels()
        if (factor.codes < 0).any():
            raise InputError("strata has missing values (NA).")
        return factor

    def select_row_values(self, name: str, values: Any) -> Value:
        """Return the fitted rows of `values`, which are given for those rows or for all rows."""
        indices, table = self.rows.fitted_indices, self.table
        if isinstance(values, str):
            node = Name(values) if values in table else parse_expression(values)
            return evaluate_column(node, table, {})[indices]
        column = to_column(values, name)
        if len(column) not in (len(indices), len(table)):
            raise InputError(
                f"{name} has {len(column)} values, but there are {len(table)} rows, of which "
                f"{len(indices)} are fitted."
            )
        if len(indices) == len(table) and (indices != np.arange(len(table))).any():
            raise InputError(
                f"subset selects as many rows as the data have, so the order of {name} is "
                "ambiguous. Pass a column name, or select the rows before the call."
            )
        return column if len(column) == len(indices) else column[indices]

    def read_test_rows(
        self, xtest: Any, ytest: Any, r_encoding: bool
    ) -> tuple[Floats | None, Array | None, pd.Index | None]:
        """Return the encoded `xtest` and `ytest`, and the labels of their rows."""
        if xtest is None:
            if ytest is not None:
                raise InputError("ytest requires xtest.")
            return None, None, None
        if self.y is None:
            raise InputError("xtest requires a response, but the forest is unsupervised.")
        table = self.encoding.read_test_table(xtest, r_encoding)
        if not len(table):
            raise InputError("xtest has no rows.")
        x = self.encoding.encode_table(table, r_encoding, is_test=True)
        input_validation.validate_finite(x.T, [f"xtest${name}" for name in self.encoding.names])
        if ytest is None:
            return x, None, table.frame.index
        y = to_column(ytest, "ytest")
        if len(y) != len(table):
            raise InputError(f"xtest has {len(table)} rows but ytest has {len(y)} values.")
        if find_missing_rows(y).any():
            raise InputError("ytest has missing values (NA).")
        if isinstance(self.y, Factor):
            return x, to_factor(y).match_levels(self.y, "ytest").codes, table.frame.index
        if is_categorical(y):
            raise InputError("ytest is a factor or text, but the response is numeric.")
        input_validation.validate_finite(to_numeric(y)[:, None], ["ytest"])
        return x, to_numeric(y), table.frame.index


def _is_imputation(na_action: Any) -> bool:
    names = ("roughfix", "na.roughfix", "na_roughfix")
    return na_action is na_roughfix or (isinstance(na_action, str) and na_action in names)


def _convert_response(response: Value | None) -> Floats | Factor | None:
    if response is None:
        return None
    if find_missing_rows(response).any():
        raise InputError("The response has missing values (NA).")
    if is_categorical(response):
        classes = replace(to_factor(response).drop_unused_levels(), kind="factor")
        if len(classes.levels) < 2:
            raise InputError("The response has only one class; classification requires two.")
        input_validation.validate_class_count(len(classes.levels))
        return classes
    y = np.array(to_numeric(response), np.float64)
    input_validation.validate_finite(y[:, None], ["the response"])
    if len(pd.unique(y)) <= _MAX_SUSPICIOUS_VALUE_COUNT:
        warnings.warn(
            f"The response is numeric with at most {_MAX_SUSPICIOUS_VALUE_COUNT} distinct values, "
            "so this is a regression. To classify, convert the response to a categorical.",
            stacklevel=7,
        )
    return y
