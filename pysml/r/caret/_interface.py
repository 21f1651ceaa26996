"""The interface between `train` and a family of models."""

import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Column, Table
from ..._core.factor import Factor
from ..._core.types import Array, Floats, Ints
from .._common.data_arguments import read_numeric_columns
from ._values import to_values

OUTCOME = ".outcome"
FULL_FORMULA = f"{OUTCOME} ~ ."
Candidate = dict[str, Any]  # a value for each tuning parameter, under R's name


class Sample(NamedTuple):
    """Training rows."""

    x: pd.DataFrame
    y: Column
    weights: Floats | None

    @property
    def classes(self) -> Factor | None:
        """A template of the classes, or None for regression."""
        return self.y[:0] if isinstance(self.y, Factor) else None

    def select_rows(self, rows: Ints) -> "Sample":
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.x.take(rows), self.y[rows], weights)

    def to_frame(self) -> pd.DataFrame:
        """Return the predictors with the outcome, for `FULL_FORMULA`."""
        return self.x.assign(**{OUTCOME: to_values(self.y)})


class Split(NamedTuple):
    """The rows of one resample, and a seed for each of its fits."""

    training_rows: Ints
    held_out_rows: Ints
    seeds: Ints


class Prediction(NamedTuple):
    """Numbers or zero-based class codes, and optionally a probability for every class."""

    values: Array
    probabilities: Floats | None = None


@dataclass(frozen=True)
class Settings:
    """What all fits of one call share. `options` are arguments of the fitting function."""

    classes: Factor | None
    with_probabilities: bool = False
    options: dict[str, Any] = field(default_factory=dict)

    def add_options(self, **options: Any) -> "Settings":
        return replace(self, options=self.options | options)

    def select_options(self, *names: str) -> dict[str, Any]:
        return {name: self.options[name] for name in names if name in self.options}

    def build_missing_prediction(self, row_count: int) -> Prediction:
        if self.classes is None:
            return Prediction(np.full(row_count, np.nan))
        shape = row_count, len(self.classes.categories)
        probabilities = np.full(shape, np.nan) if self.with_probabilities else None
        return Prediction(np.full(row_count, -1), probabilities)

    def expand_probabilities(self, probabilities: Any, codes: Any) -> Floats:
        """Add a column of zeros for each class that is not among `codes`."""
        assert self.classes is not None
        expanded = np.zeros((len(probabilities), len(self.classes.categories)))
        expanded[:, codes] = probabilities
        return expanded

    def find_codes(self, labels: Any) -> Ints:
        """Return the code of each of `labels`, or -1 for a missing one."""
        assert self.classes is not None
        factor = Factor.from_values(np.asarray(labels, object))
        return factor.recode_categories(self.classes.categories).codes


# Predicts the held-out rows for each candidate of one group.
GroupEvaluator = Callable[[Sequence[Candidate]], list[Prediction]]


class Method:
    """A tunable model. Subclasses are stateless, so that workers can share an instance.

    Attributes
    ----------
    label : str
        The title of the printed result.
    parameter_labels : mapping
        A description of each tuning parameter.
    complexity_keys : tuple of str
        The parameters that order candidates from simple to complex. "-" marks a descending one.
    reserved_options : tuple of str
        The arguments of `get_fit_function` that `train` supplies.
    extra_options : tuple of str
        Further options, which the fitting function does not receive.
    importance_options : tuple of str
        The options of `compute_importance`.
    """

    label: str
    parameter_labels: Mapping[str, str] = {"parameter": "parameter"}
    complexity_keys: tuple[str, ...] = ()
    reserved_options: tuple[str, ...] = ()
    extra_options: tuple[str, ...] = ()
    importance_options: tuple[str, ...] = ()
    supports_regression = supports_classification = True
    uses_weights = handles_missing_values = is_binary = has_out_of_bag_estimate = False

    def get_fit_function(self) -> Callable[..., Any]:
        raise NotImplementedError

    def list_options(self) -> list[str]:
        """Return the names of the arguments that `train` forwards."""
        names = [*inspect.signature(self.get_fit_function()).parameters, *self.extra_options]
        reserved = ("x", "y", "formula", "data", "weights", "subset", *self.reserved_options)
        return [name for name in names if name not in reserved]

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        """Return the default candidates, with `length` values of each tuned parameter."""
        return expand_grid(parameter=["none"])

    def group_candidates(self, grid: pd.DataFrame) -> tuple[pd.DataFrame, list[Ints]]:
        """Return `grid` with its columns in R's order, and the rows that share each fit.

        The first row of a group is fitted. Each group has one seed per resample.
        """
        return grid, list(np.arange(len(grid))[:, None])

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        """Return a model of the R interface."""
        raise NotImplementedError

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        raise NotImplementedError

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        """Do the work that all of `grid` shares, without drawing random numbers."""
        return lambda group: [
            self.predict_rows(self.fit_model(training, group[0], settings), x, settings)
        ]

    def prepare_rows(
        self, sample: Sample, matrix: Floats, split: Split, settings: Settings
    ) -> GroupEvaluator | None:
        """Replace `prepare_resample` without copying the training rows, or return None.

        `matrix` has the predictors of `sample`, which are finite and need no preprocessing.
        """
        return None

    def measure_out_of_bag(self, model: Any) -> dict[str, float]:
        raise NotImplementedError

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame | None:
        """Return a row per predictor, or None if the model has no measure of its own."""
        return None


def expand_grid(**values: Any) -> pd.DataFrame:
    """Return all combinations of `values`. The first parameter varies fastest."""
    columns = [np.ravel(column).tolist() for column in reversed(values.values())]
    return pd.DataFrame([row[::-1] for row in itertools.product(*columns)], columns=list(values))


def read_finite_matrix(x: pd.DataFrame) -> Floats:
    """Convert `x` to floats. Factors, missing values and infinite values are rejected."""
    matrix = find_finite_matrix(x)
    if matrix is None:
        matrix = read_numeric_columns(Table(x, "x"), list(x.columns))
        input_validation.validate_finite(matrix, x.columns)
    return matrix


def find_finite_matrix(x: pd.DataFrame) -> Floats | None:
    """Return `x` as floats if it has only finite numbers, and otherwise None."""
    if (matrix := x.to_numpy()).dtype.kind not in "iuf" or not np.isfinite(matrix).all():
        return None
    return matrix.astype(np.float64, copy=False)


def get_outcome_values(y: Column) -> Array:
    return y.codes if isinstance(y, Factor) else y


def to_overall_table(importance: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"Overall": importance.to_numpy(float)}, list(importance.index))
