"""The comparison of ROCR's counts and measures."""

from functools import partial
from typing import Any

import numpy as np

from ...adapters.results import PlotSpec, build_result_adapter
from ...core.comparison import Quantities
from ...core.tolerances import EXACT, ROUNDING


def _join_runs(runs: list[Any]) -> Any:
    return np.hstack(runs).astype(float) if runs else None


def _extract_prediction(result: Any) -> Quantities:
    return {
        "cutoffs": _join_runs(result.cutoffs),
        "true_positives": _join_runs(result.tp),
        "false_positives": _join_runs(result.fp),
        "negative_counts": _join_runs(result.tn + result.fn),
        "predicted_counts": _join_runs(result.n_pos_pred + result.n_neg_pred),
        "class_sizes": _join_runs(result.n_neg + result.n_pos),
        "class_order": list(result.labels[0].categories),
        "printed": str(result),
    }


def _extract_performance(result: Any) -> Quantities:
    return {
        "ordinates": _join_runs(result.y_values),
        "abscissas": _join_runs(result.x_values),
        "cutoffs": _join_runs(result.alpha_values),
        "point_counts": list(map(len, result.y_values)),
        "printed": str(result),
    }


build_prediction_adapter = partial(
    build_result_adapter,
    package="ROCR",
    model_type="rocr_prediction",
    extract=_extract_prediction,
    tolerances={"cutoffs": EXACT},
    plot=PlotSpec("false_positives", "true_positives", "false positives", "true positives", "."),
)
build_performance_adapter = partial(
    build_result_adapter,
    package="ROCR",
    model_type="rocr_performance",
    extract=_extract_performance,
    tolerances={"ordinates": ROUNDING, "abscissas": ROUNDING},
    plot=PlotSpec("abscissas", "ordinates", "x.measure", "measure", "."),
)
PREDICTION = build_prediction_adapter("ROCR: counts")
PERFORMANCE = build_performance_adapter("ROCR: measures")
