"""The response, weights and offset of the rows that a regression model is fitted to."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...._core import input_validation
from ...._core.dataframes import Table
from ...._core.errors import InputError
from ...._core.factor import Factor
from ...._core.types import Floats
from ....formula import ModelFrame, Terms
from ....formula.values import MatrixValue, Value, is_categorical, to_factor, to_numeric
from ....linear.families import Family
from ....linear.irls import Observations
from ..data_arguments import select_fitted_weights
from ..row_selection import RowSelection


@dataclass(frozen=True)
class ResponseData:
    """The training data of a model, without the predictors."""

    terms: Terms
    rows: RowSelection
    observations: Observations
    trials: Floats  # the binomial trial counts for the log-likelihood
    family: Family
    classes: tuple[Any, ...] | None = None  # the levels of a factor or logical response
    fitted_count: int | None = None  # rows with positive weight, if R did not save the weights

    @classmethod
    def from_model_frame(
        cls, frame: ModelFrame, table: Table, weights: Floats | None, na_action: Any, family: Family
    ) -> "ResponseData":
        """Extract and validate the response, weights and offset of the rows in `frame`."""
        row_count, offset = len(frame.row_indices), frame.predictors.sum_offsets(frame.variables)
        y, counts = _encode_response(frame.require_response(), family)
        observations = Observations(
            y,
            select_fitted_weights(weights, frame) * (1 if counts is None else counts),
            np.zeros(row_count) if offset is None else offset,
            counts,
        )
        input_validation.validate_magnitudes(y[:, None], ["the response"])
        input_validation.validate_finite(observations.offset[:, None], ["the offset"])
        trials = counts if counts is not None and (counts > 1).any() else observations.weights
        classes = frame.response.categories if isinstance(frame.response, Factor) else None
        rows = RowSelection.from_model_frame(frame, table, na_action)
        return cls(frame.predictors.terms, rows, observations, trials, family, classes)


def _encode_response(value: Value, family: Family) -> tuple[Floats, Floats | None]:
    """Return the numeric response and, for a two-column binomial response, the trial counts."""
    if family.family == "binomial" and isinstance(value, MatrixValue) and len(value.names) == 2:
        if (value.values < 0).any():
            raise InputError("The counts of successes and failures must not be negative.")
        trial_counts = value.values.sum(axis=1)
        return value.values[:, 0] / np.where(trial_counts, trial_counts, 1), trial_counts
    if isinstance(value, MatrixValue) and len(value.names) > 1:
        raise InputError("A response of several columns is not supported.")
    if not is_categorical(value):
        return np.array(to_numeric(value)), None
    classes: Factor = to_factor(value)
    if family.family != "binomial":
        raise InputError("The response is a factor or text. Use family='binomial', in glm or gam.")
    if len(classes.levels) != 2:
        raise InputError(
            f"binomial needs a response with two levels, not {len(classes.levels)}. "
            f'To compare one level with the rest, write I(y == "{classes.levels[0]}").'
        )
    return np.where(classes.codes < 0, np.nan, classes.codes), None
