"""The distributions of gbm: their parameters, inverse links and valid responses."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats
from .losses import (
    ADABOOST,
    BERNOULLI,
    COXPH,
    DISTRIBUTION_NAMES,
    HUBERIZED,
    MULTINOMIAL,
    POISSON,
    QUANTILE,
    TDIST,
)


@dataclass(frozen=True)
class Distribution:
    """A loss function. `parameter` is alpha for quantile and df for tdist."""

    loss_code: int
    parameter: float = 0.0

    @classmethod
    def from_name(cls, name: Any, alpha: Any = None, df: Any = None) -> "Distribution":
        if name == "pairwise":
            raise InputError("The pairwise distribution, for ranking, is not supported.")
        loss_code = DISTRIBUTION_NAMES.index(
            input_validation.match_option("distribution", name, DISTRIBUTION_NAMES)
        )
        if loss_code == QUANTILE:
            if alpha is None:
                raise InputError(
                    'quantile requires alpha, as in {"name": "quantile", "alpha": 0.9}.'
                )
            return cls(
                loss_code, input_validation.validate_float("alpha", alpha, minimum=0, maximum=1)
            )
        if loss_code == TDIST:
            return cls(
                loss_code,
                input_validation.validate_float("df", 4 if df is None else df, exclusive_minimum=0),
            )
        return cls(loss_code)

    @property
    def name(self) -> str:
        return DISTRIBUTION_NAMES[self.loss_code]

    @property
    def is_binary(self) -> bool:
        return self.loss_code in (BERNOULLI, ADABOOST, HUBERIZED)

    def apply_inverse_link(self, f: Floats) -> Floats:
        """Convert `f`, of shape (output_count, row_count), to probabilities or means."""
        if self.loss_code == MULTINOMIAL:
            odds = np.exp(f - f.max(axis=0))
            return odds / odds.sum(axis=0)
        if self.loss_code in (BERNOULLI, ADABOOST):
            return np.exp(-np.logaddexp(0, -f if self.loss_code == BERNOULLI else -2 * f))
        return np.exp(f) if self.loss_code == POISSON else f

    def validate_response(self, y: Floats, training_weights: Floats, output_count: int) -> None:
        """Reject a response that this loss cannot fit. The training rows are first in `y`."""
        training_y = y[: len(training_weights)][training_weights > 0]
        if not len(training_y):
            raise InputError("Every training row has weight 0.")
        if self.is_binary or self.loss_code == COXPH:
            if len(invalid_y := y[(y != 0) & (y != 1)]):
                raise InputError(
                    f"{self.name} requires a response of 0 and 1, but it has {invalid_y[0]:g}."
                )
            if not training_y.any() or (self.is_binary and training_y.all()):
                raise InputError(
                    f"The response is {training_y[0]:g} in every training row; "
                    f"{self.name} needs both classes."
                )
        if self.loss_code == POISSON:
            if len(invalid_y := y[(y < 0) | (y != np.floor(y))]):
                raise InputError(
                    "poisson requires non-negative integer counts, but the response has "
                    f"{invalid_y[0]:g}."
                )
            if not training_y.any():
                raise InputError("poisson requires a positive count, but every count is 0.")
        if self.loss_code == MULTINOMIAL and output_count < 2:
            raise InputError("The response has only one class.")
