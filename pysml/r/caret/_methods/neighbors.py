"""The method "knn"."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...._core.factor import Factor
from ...._core.types import Array
from ....neighbors.voting import average_responses, count_votes
from .._interface import (
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    expand_grid,
    read_finite_matrix,
)
from .._neighbors import convert_votes, knn3, knnreg, resolve_neighbor_count
from .._values import to_values


class _Neighbors(Method):
    label = "k-Nearest Neighbors"
    parameter_labels = {"k": "#Neighbors"}  # noqa: RUF012
    complexity_keys, reserved_options = ("-k",), ("k", "na_action")

    def get_fit_function(self) -> Callable[..., Any]:
        return knn3

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(k=5 + 2 * np.arange(length))

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        fit_function = knnreg if settings.classes is None else knn3
        return fit_function(sample.x, to_values(sample.y), k=candidate["k"], na_action="fail")

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        if settings.classes is None:
            return Prediction(model.predict(x).to_numpy())
        return Prediction(*model._classify_rows(read_finite_matrix(x)))

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        """One search finds the neighbors for every k."""
        points, queries, y = read_finite_matrix(training.x), read_finite_matrix(x), training.y
        count_by_k = {item["k"]: resolve_neighbor_count(item["k"], len(y)) for item in grid}
        counts = sorted(set(count_by_k.values()))
        if isinstance(y, Factor):
            tallies: Array = count_votes(points, y.codes, len(y.categories), queries, counts)
        else:
            tallies = average_responses(points, y, queries, counts)

        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            tally = tallies[counts.index(count_by_k[group[0]["k"]])]
            if isinstance(y, Factor):
                return [Prediction(*convert_votes(tally, int(y.codes.max()) + 1))]
            return [Prediction(tally)]

        return evaluate_group


METHODS = {"knn": _Neighbors()}
