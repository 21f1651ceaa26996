"""The method "rf"."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ....metrics.confusion import compute_agreement
from ... import base, randomforest
from .._interface import (
    Candidate,
    Method,
    Prediction,
    Sample,
    Settings,
    expand_grid,
    to_overall_table,
)
from .._values import to_values

_MIN_COLUMNS_FOR_GEOMETRIC_GRID = 500


class _Forest(Method):
    label = "Random Forest"
    parameter_labels = {"mtry": "#Randomly Selected Predictors"}  # noqa: RUF012
    complexity_keys = reserved_options = ("mtry",)
    importance_options = ("type", "class_")
    has_out_of_bag_estimate = True

    def get_fit_function(self) -> Callable[..., Any]:
        return randomforest.randomForest

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        count = sample.x.shape[1]
        if length == 1:
            default = max(count // 3, 1) if sample.classes is None else math.isqrt(count)
            return expand_grid(mtry=float(default))
        if count < _MIN_COLUMNS_FOR_GEOMETRIC_GRID or count <= length:
            values = base.seq(2, count, length_out=min(count, length))
        else:
            values = 2.0 ** base.seq(1, math.log2(count), length_out=length)
        if len(distinct := np.unique(np.floor(values))) < np.size(values):
            print(
                f"note: only {len(distinct)} unique complexity parameters in default grid. "
                f"Truncating the grid to {len(distinct)} .\n"
            )
        return expand_grid(mtry=distinct)

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        y = to_values(sample.y)
        return randomforest.randomForest(sample.x, y, **candidate, **settings.options)

    def predict_rows(self, model: Any, x: pd.DataFrame | None, settings: Settings) -> Prediction:
        """Predict `x`, or the out-of-bag rows if it is None."""
        if settings.classes is None:
            options = settings.select_options("r_bias_correction")
            return Prediction(model.predict(x, **options).to_numpy())
        codes = settings.find_codes(model.predict(x))
        if not settings.with_probabilities:
            return Prediction(codes)
        votes, columns = model.predict(x, type="prob"), settings.find_codes(model.classes)
        return Prediction(codes, settings.expand_probabilities(votes, columns))

    def measure_out_of_bag(self, model: Any) -> dict[str, float]:
        if model.classes is None:
            mse, rsq = np.asarray(model.mse)[-1], np.asarray(model.rsq)[-1]
            return {"RMSE": math.sqrt(mse), "Rsquared": rsq}
        kappa = compute_agreement(model.confusion.to_numpy()[:, :-1])[1]
        return {"Accuracy": 1 - np.asarray(model.err_rate)[-1, 0], "Kappa": kappa}

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame:
        table = pd.DataFrame(randomforest.importance(model, **options))
        if model.classes is None or not set(classes := list(model.classes)) <= set(table.columns):
            return to_overall_table(table.iloc[:, 0])
        if len(classes) == 2:
            return pd.DataFrame(dict.fromkeys(classes, table[classes].mean(axis=1)))
        return table[classes]


METHODS = {"rf": _Forest()}
