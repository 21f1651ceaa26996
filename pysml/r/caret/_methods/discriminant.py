"""The methods "lda" and "qda"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...._core.blas import limit_blas_threads
from ...._core.random.maximum_columns import draw_maximum_columns
from ...._core.random.random_state import get_shared_rng
from ....discriminant.linear import fit_lda
from ....discriminant.quadratic import fit_qda
from ... import mass
from .._interface import (
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    get_outcome_values,
    read_finite_matrix,
)
from .._values import to_values


@dataclass
class _Discriminant(Method):
    label: str
    name: str
    fit_arrays: Callable[..., Any]
    reserved_options = ("grouping", "CV")
    supports_regression = False

    def get_fit_function(self) -> Callable[..., Any]:
        return getattr(mass, self.name)

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        return self.get_fit_function()(sample.x, to_values(sample.y), **settings.options)

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        result = model.predict(x)
        columns = settings.find_codes(result.posterior.columns)
        probabilities = settings.expand_probabilities(result.posterior, columns)
        return Prediction(settings.find_codes(result.class_), probabilities)

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        if settings.options:
            return super().prepare_resample(training, x, grid, settings)

        @limit_blas_threads()
        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            codes = get_outcome_values(training.y)
            is_present = np.bincount(codes) > 0
            present_codes, ranks = np.flatnonzero(is_present), is_present.cumsum() - 1
            model = self.fit_arrays(read_finite_matrix(training.x), ranks[codes])
            posterior = model.compute_posterior(read_finite_matrix(x))
            predicted = present_codes[draw_maximum_columns(posterior, get_shared_rng())]
            return [Prediction(predicted, settings.expand_probabilities(posterior, present_codes))]

        return evaluate_group


METHODS = {
    "lda": _Discriminant("Linear Discriminant Analysis", "lda", fit_lda),
    "qda": _Discriminant("Quadratic Discriminant Analysis", "qda", fit_qda),
}
