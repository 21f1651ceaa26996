"""The training data and the priors of a discriminant analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import is_missing, to_column
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import format_level
from ..._core.random.maximum_columns import draw_maximum_columns
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from ...formula import Design, model_frame
from ...formula.values import MatrixValue, to_numeric
from .._common.class_encoding import decode_classes, encode_classes
from .._common.data_arguments import build_newdata_table, read_formula_data
from .._common.new_rows import get_column_names, read_dense_matrix, read_new_rows
from .._common.training_data import build_xy_training_data, resolve_data_arguments

_PRIOR_SUM_DIGITS = 5


@dataclass(frozen=True)
class Predictors:
    """The columns of a model: those of `design` without its intercept, or those of a matrix."""

    count: int
    names: list[str] | None
    design: Design | None = None

    @classmethod
    def from_design(cls, design: Design) -> "Predictors":
        names = design.names[int(design.intercept) :]
        return cls(len(names), names, design)

    def read_rows(self, newdata: Any, match_names: bool) -> tuple[Floats, pd.Index]:
        """Return the matrix and the row labels of `newdata`. Missing values stay NaN."""
        if self.design:
            table = build_newdata_table(newdata, self.design.predictors.terms)
            x, index = self.design.transform(table)[:, -self.count :], table.frame.index
        else:
            x, index = read_new_rows(newdata, "newdata", self.count, self.names, match_names)
        input_validation.validate_finite(x, self.names or range(self.count), allow_missing=True)
        return x, index


@dataclass(frozen=True)
class Groups:
    """The `categories` of the response, and the `level_codes` of those that have training rows."""

    categories: tuple[Any, ...]
    level_codes: Ints

    @property
    def labels(self) -> list[Any]:
        return [self.categories[code] for code in self.level_codes]

    @property
    def names(self) -> list[str]:
        return [format_level(label) for label in self.labels]

    def draw_classes(self, posterior: Floats) -> pd.Categorical:
        """Select the most probable group of each row, breaking ties as R's `max.col` does."""
        columns = draw_maximum_columns(posterior, get_shared_rng())
        codes = np.append(self.level_codes, -1)[columns]
        return decode_classes(codes, self.categories)


@dataclass(frozen=True)
class TrainingRows:
    """The fitted rows. `codes` count only the groups that have rows."""

    x: Floats
    codes: Ints
    labels: pd.Index


def read_training_data(arguments: Mapping[str, Any]) -> tuple[TrainingRows, Predictors, Groups]:
    """Read the data among the `arguments` of `lda` or `qda`."""
    x, y, data, formula = resolve_data_arguments(
        *(arguments[name] for name in ("x", "grouping", "data", "formula"))
    )
    subset, na_action = arguments["subset"], arguments["na_action"]
    if formula is None:
        x, y, labels, predictors = _read_matrix(x, y, subset, na_action or "fail")
    else:
        x, y, labels, predictors = _read_formula(formula, data, subset, na_action or "omit")
    input_validation.validate_magnitudes(x, predictors.names or range(predictors.count))
    classes = encode_classes(y)
    if classes.codes.min() < 0:
        raise InputError("Missing values (NaN) in the response. Remove or replace them.")
    has_rows = np.bincount(classes.codes) > 0
    input_validation.validate_class_count(int(has_rows.sum()))
    rows = TrainingRows(x, (np.cumsum(has_rows) - 1)[classes.codes], labels)
    return rows, predictors, Groups(classes.categories, np.flatnonzero(has_rows))


def _read_matrix(
    x: Any, grouping: Any, subset: Any, na_action: Any
) -> tuple[Floats, Any, pd.Index, Predictors]:
    if grouping is None:
        raise InputError("Pass grouping, the class of each row of x.")
    matrix, index = read_dense_matrix(x, "x")
    classes = to_column(grouping, "grouping")
    predictors = Predictors(matrix.shape[1], get_column_names(x))
    is_complete = not (np.isnan(matrix.min(initial=0)) or is_missing(classes).any())
    if subset is None and is_complete and matrix.size and len(classes) == len(matrix):
        return matrix.copy(), classes, index, predictors
    training = build_xy_training_data(x, grouping, subset, na_action)
    return read_dense_matrix(training.x, "x")[0], training.y, training.rows.labels, predictors


def _read_formula(
    formula: str, data: Any, subset: Any, na_action: Any
) -> tuple[Floats, Any, pd.Index, Predictors]:
    table = read_formula_data(data)
    frame = model_frame(formula, table, subset, na_action)
    design = Design.from_predictors(frame.predictors)
    if frame.response is None or not design.coding:
        raise InputError(f"The formula {formula!r} needs a response and a predictor.")
    if frame.predictors.terms.offsets:
        raise InputError("Discriminant analysis has no offset. Remove the offset() term.")
    predictors = Predictors.from_design(design)
    x = design.build_matrix(frame.variables, len(frame.row_indices))[:, -predictors.count :]
    y = to_numeric(frame.response) if isinstance(frame.response, MatrixValue) else frame.response
    return x, y, table.frame.index.take(frame.row_indices), predictors


def read_prior(prior: Any, names: Sequence[str], match_names: bool) -> Floats:
    """Return one probability for each of `names`, matched by name if `prior` has these names."""
    is_named = isinstance(prior, Mapping | pd.Series)
    keys = [format_level(key) for key, _ in prior.items()] if is_named else []
    values = list(prior.values()) if isinstance(prior, Mapping) else prior
    probabilities = np.ravel(input_validation.to_float_array("prior", values))
    if len(probabilities) != len(names):
        raise InputError(
            f"prior has {len(probabilities)} values, but needs one for each of "
            f"{quote_names(names)}."
        )
    if not (probabilities >= 0).all() or round(probabilities.sum(), _PRIOR_SUM_DIGITS) != 1:
        raise InputError("prior must be non-negative and sum to 1.")
    if match_names and keys != list(names) and sorted(keys) == sorted(names):
        report_deviation("R ignores the names of a reordered prior.", match_names=False)
        return probabilities[[keys.index(name) for name in names]]
    return probabilities.copy()
