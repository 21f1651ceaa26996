"""The data of `tune`, and the fitting and scoring of one resample."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import (
    Column,
    Table,
    is_frame,
    is_missing,
    is_sparse,
    to_column,
    to_csr,
    to_dataframe,
)
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Ints
from ..._rlang.syntax import Name, iterate_names
from ...formula.evaluate import evaluate_column
from ...formula.terms import expand_formula
from ...formula.values import to_factor, to_numeric
from .._common.data_arguments import find_incomplete_rows
from .._common.training_data import (
    build_formula_training_data,
    build_xy_training_data,
    resolve_data_arguments,
)
from ..stats import na_omit
from ._fit import svm


@dataclass(frozen=True)
class TuningData:
    """The data of a tuning run, with an optional validation set.

    With a formula, `x` is the data frame. `y_true` is the response of every row.
    """

    formula: str | None
    x: Any
    y: Any
    y_true: Column
    validation: "TuningData | None" = None

    @classmethod
    def from_arguments(
        cls, x: Any, y: Any, data: Any, validation_x: Any = None, validation_y: Any = None
    ) -> "TuningData":
        x, y, data, formula = resolve_data_arguments(x, y, data, None)
        if validation_x is None and validation_y is not None:
            raise InputError("validation_y needs validation_x.")
        if formula is None:
            x = to_csr(x) if is_sparse(x) else to_dataframe(x) if is_frame(x) else np.asarray(x)
            y_true = None if y is None else to_column(y, "y")
            if validation_x is not None and validation_y is None and y is not None:
                raise InputError("validation_x needs validation_y.")
            validation = (
                None
                if validation_x is None
                else cls.from_arguments(validation_x, validation_y, None)
            )
        else:
            x, y_true = _prepare_formula_data(formula, Table(data))
            validation = (
                None if validation_x is None else cls.from_arguments(formula, None, validation_x)
            )
        # Without a response (one-class), every row is expected to be an inlier.
        if y_true is None:
            y_true = Factor.from_booleans(np.ones(x.shape[0], dtype=bool))
        if len(y_true) != x.shape[0]:
            raise InputError(f"x has {x.shape[0]} rows but y has {len(y_true)} values.")
        if not len(y_true):
            raise InputError("The data are empty: there are no rows to fit.")
        return cls(formula, x, None if y is None else _to_series(y_true), y_true, validation)

    def __len__(self) -> int:
        return len(self.y_true)

    def select_rows(self, rows: Ints) -> Any:
        return self.x.iloc[rows] if isinstance(self.x, pd.DataFrame) else self.x[rows]

    def fit_model(
        self, method: Callable[..., Any], rows: Ints | None, arguments: dict[str, Any]
    ) -> Any:
        """Call `method` on `rows`, or on all rows if `rows` is None."""
        if self.formula is not None:
            subset = {} if rows is None else {"subset": rows}
            return method(self.formula, data=self.x, **subset, **arguments)
        if rows is None:
            return method(self.x, self.y, **arguments)
        return method(
            self.select_rows(rows), None if self.y is None else self.y.iloc[rows], **arguments
        )


class Resample:
    """One split into training rows and test rows.

    The test rows are the validation set if there is one, and the remaining rows otherwise.
    """

    def __init__(
        self,
        data: TuningData,
        training_rows: Ints,
        method: Callable[..., Any],
        predict_function: Callable[..., Any],
        error_fun: Callable[[Any, Any], float] | None,
    ) -> None:
        self.data, self.training_rows, self.method = data, training_rows, method
        self.predict_function, self.error_fun = predict_function, error_fun
        self.test_data = data.validation or data
        is_test_row = np.ones(len(self.test_data), dtype=bool)
        if data.validation is None:
            is_test_row[training_rows] = False
        self.test_rows = np.flatnonzero(is_test_row)
        self.y_true = self.test_data.y_true[self.test_rows]

    def compute_error(self, arguments: dict[str, Any]) -> float:
        """Fit the method with `arguments` on the training rows, and return its test error."""
        model = self.data.fit_model(self.method, self.training_rows, arguments)
        y_pred = self.predict_function(model, self.test_data.select_rows(self.test_rows))
        return self._score_predictions(self.y_true, to_column(y_pred, "the prediction"))

    def create_svm_scorer(self) -> Callable[[dict[str, Any]], float]:
        """Return a version of `compute_error` for `svm` that builds its design matrices once."""
        read_rows = cache(self._read_rows)

        def score_arguments(arguments: dict[str, Any]) -> float:
            training, x, y_true = read_rows(arguments.get("na_action", na_omit))
            fit_arguments: dict[str, Any] = arguments | {"fitted": False}
            return self._score_predictions(
                y_true, svm(training, **fit_arguments)._predict_column(x)
            )

        return score_arguments

    def _read_rows(self, na_action: Any) -> tuple[Any, Any, Column]:
        data = self.data
        if data.formula is None:
            training = build_xy_training_data(data.x, data.y, self.training_rows, na_action)
        else:
            training = build_formula_training_data(
                data.formula, data.x, self.training_rows, na_action
            )
        x, _ = training.transformer(self.test_data.select_rows(self.test_rows))
        is_complete = ~find_incomplete_rows(x)
        return training, x[is_complete], self.y_true[is_complete]

    def _score_predictions(self, y_true: Column, y_pred: Column) -> float:
        if len(y_pred) != len(y_true):
            raise InputError(f"predict_func returned {len(y_pred)} values for {len(y_true)} rows.")
        is_observed = ~(is_missing(y_true) | is_missing(y_pred))
        y_true, y_pred = y_true[is_observed], y_pred[is_observed]
        if not len(y_true):
            return np.nan
        if self.error_fun:
            return float(self.error_fun(_to_series(y_true), _to_series(y_pred)))
        if isinstance(y_pred, Factor):
            actual = to_factor(y_true)
            if not set(actual.levels) & set(y_pred.levels):
                raise InputError(
                    "The predictions share no level with the response. Pass error_fun."
                )
            is_correct = actual.recode_categories(y_pred.categories).codes == y_pred.codes
            return 1 - np.count_nonzero(is_correct) / len(y_true)
        if isinstance(y_true, Factor):
            raise InputError("The predictions are numbers but the response is a factor.")
        return float(np.mean((y_pred - y_true) ** 2))


def _to_series(column: Column) -> pd.Series:
    if not isinstance(column, Factor):
        return pd.Series(column)
    values = pd.Series(column.to_pandas())
    return values.astype("boolean") if column.kind == "logical" else values


def _prepare_formula_data(formula: str, table: Table) -> tuple[pd.DataFrame, Column | None]:
    """Return the data frame and the response of `formula`.

    Text predictors are converted to factors before resampling, so that every fold has all levels.
    """
    terms, frame = expand_formula(formula, table.names), table.frame
    calls = [node for node in terms.variables if not isinstance(node, Name)]
    names_in_calls = {name for node in calls for name in iterate_names(node)}
    for node in (terms.variables[index] for index in terms.used_indices):
        if isinstance(node, Name) and node.name not in names_in_calls:
            column = table[node.name]
            if isinstance(column, Factor) and column.kind == "character":
                frame = frame.copy(deep=False)
                frame[table.get_series(node.name).name] = column.to_pandas()
    if terms.response is None:
        return frame, None
    response = evaluate_column(terms.response, table, {})
    return frame, response if isinstance(response, Factor) else to_numeric(response)
