"""Conversion of a formula and data, or of `x` and `y`, to the training data of a fit."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import to_column
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.types import Floats
from ...boosting.distributions import Distribution
from ...boosting.losses import COXPH, MULTINOMIAL
from ...boosting.training_data import BoostingData
from ...formula import NaAction, model_frame
from ...formula.functions import build_survival_response
from ...formula.values import (
    MatrixValue,
    Value,
    find_missing_rows,
    is_categorical,
    to_factor,
    to_numeric,
)
from ...tree.encoding import FeatureEncoder
from .._common.arguments import validate_argument_names
from .._common.data_arguments import build_predictor_table, evaluate_row_argument, read_formula_data


@dataclass(frozen=True)
class ModelInputs:
    """The encoded predictors, with a response that is not yet converted for a distribution."""

    encoder: FeatureEncoder
    x: Floats
    y: Value
    weights: Floats
    offset: Floats | None
    index: pd.Index
    response_name: str

    @classmethod
    def from_formula(cls, formula: str, data: Any, weights: Any) -> "ModelInputs":
        table = read_formula_data(data)
        frame = model_frame(formula, table, None, NaAction.PASS, drop_unused_levels=True)
        response, encoder = frame.require_response(), FeatureEncoder(frame.predictors)
        return cls(
            encoder,
            encoder.encode_variables(frame.variables),
            response,
            input_validation.validate_weights(
                "weights", evaluate_row_argument("weights", weights, table), len(table)
            ),
            frame.predictors.sum_offsets(frame.variables),
            table.frame.index,
            frame.predictors.terms.variable_labels[0],
        )

    @classmethod
    def from_xy(
        cls, x: Any, y: Any, weights: Any, offset: Any, names: Any, response_name: str
    ) -> "ModelInputs":
        table = build_predictor_table(x, names)
        frame = model_frame("~ .", table, None, NaAction.PASS, drop_unused_levels=True)
        encoder = FeatureEncoder(frame.predictors)
        is_survival = np.ndim(y) == 2 and np.shape(y)[1] == 2
        response = (
            build_survival_response(*input_validation.to_float_array("y", y).T)
            if is_survival
            else to_column(y, "y")
        )
        offset = (
            None if offset is None else np.ravel(input_validation.to_float_array("offset", offset))
        )
        for name, values in (("y", response), ("offset", offset)):
            if values is not None and len(values) != len(table):
                raise InputError(f"x has {len(table)} rows but {name} has {len(values)} values.")
        weights = input_validation.validate_weights("w", weights, len(table))
        return cls(
            encoder,
            encoder.encode_variables(frame.variables),
            response,
            weights,
            offset,
            table.frame.index,
            response_name,
        )

    @property
    def is_survival(self) -> bool:
        return isinstance(self.y, MatrixValue) and len(self.y.names) == 2

    def infer_distribution(self) -> str:
        if self.is_survival:
            return "coxph"
        if isinstance(self.y, Factor):
            return "bernoulli" if len(self.y.drop_unused_levels().levels) == 2 else "multinomial"
        return "bernoulli" if len(np.unique(to_numeric(self.y))) == 2 else "gaussian"

    def to_boosting_data(
        self, distribution: Distribution, training_count: int
    ) -> tuple[BoostingData, Factor | None]:
        """Return the data for `distribution`, and for multinomial the response as a factor."""
        if missing_count := np.count_nonzero(find_missing_rows(self.y)):
            raise InputError(
                f"The response {self.response_name} is missing in {missing_count} rows. "
                "Remove those rows."
            )
        self._validate_predictors()
        if self.is_survival != (distribution.loss_code == COXPH):
            raise InputError(
                "coxph requires a Surv(time, event) response, which no other distribution accepts."
            )
        classes, times = None, None
        if isinstance(self.y, MatrixValue) and self.is_survival:
            times, y = self.y.values.T
        elif distribution.loss_code == MULTINOMIAL:
            classes = to_factor(self.y).drop_unused_levels()
            input_validation.validate_class_count(len(classes.levels))
            y = classes.codes.astype(np.float64)
        elif is_categorical(self.y):
            example = f'as.numeric({self.response_name} == "{to_factor(self.y).levels[-1]}")'
            raise InputError(
                f"{distribution.name} requires a numeric response, not a factor. "
                f"To convert it to 0 and 1, use {example}."
            )
        else:
            y = to_numeric(self.y)
        offset = np.zeros(len(y)) if self.offset is None else self.offset
        input_validation.validate_finite(
            np.column_stack([y, offset]), ["the response", "the offset"]
        )
        data = BoostingData(
            self.x,
            self.encoder.level_counts,
            np.array(y),
            np.array(self.weights),
            np.array(offset),
            training_count,
            1 if classes is None else len(classes.levels),
            times,
        )
        return data, classes

    def _validate_predictors(self) -> None:
        names = np.array(self.encoder.names)
        minima, maxima = np.fmin.reduce(self.x, axis=1), np.fmax.reduce(self.x, axis=1)
        if np.isnan(minima).any():
            raise InputError(f"{quote_names(names[np.isnan(minima)])} has only missing values.")
        if (minima == maxima).any():
            warnings.warn(f"{quote_names(names[minima == maxima])} has no variation.", stacklevel=5)


def parse_distribution(argument: Any) -> Distribution:
    """Parse a name, or R's list as a dict such as {"name": "quantile", "alpha": 0.9}."""
    options = (
        dict(argument)
        if isinstance(argument, Mapping)
        else getattr(argument, "__dict__", {"name": argument})
    )
    if options.get("name") != "pairwise":
        validate_argument_names("distribution = list", options, ["name", "alpha", "df"])
    return Distribution.from_name(options.get("name"), options.get("alpha"), options.get("df"))


def resolve_predictor_indices(i_var: Any, var_names: list[str]) -> list[int]:
    """Return the zero-based indices of the predictors that `i_var` selects by name or index."""
    names = [name.strip("`") for name in var_names]
    indices = [
        input_validation.resolve_column_index(
            "i_var", item.strip("`") if isinstance(item, str) else item, names
        )
        for item in ([i_var] if np.ndim(i_var) == 0 else i_var)
    ]
    if not indices or len(set(indices)) < len(indices):
        raise InputError("i_var must name at least one predictor, and each only once.")
    return indices
