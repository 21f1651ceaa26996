"""The comparison of the candidates of `train`, and the selection of one."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import validate_integer
from ..._core.types import Floats
from ._control import SELECTION_RULES, TrainControl
from ._resampling import Search, measure_out_of_bag, predict_held_out_rows
from ._results import HeldOutPredictions, sort_by_columns
from ._text import format_values


@dataclass
class Tuning:
    """The fields of `Train` that resampling determines."""

    results: pd.DataFrame
    bestTune: pd.DataFrame
    metric: str
    perfNames: list[str]
    resample: pd.DataFrame | None = None
    pred: pd.DataFrame | None = None
    confusion_counts: Floats | None = None


@dataclass(frozen=True)
class Objective:
    """The measure by which a candidate is selected."""

    metric: str
    maximize: bool


def tune_parameters(
    name: str,
    search: Search,
    grid: pd.DataFrame,
    control: TrainControl,
    objective: Objective,
    n_jobs: int | None,
) -> Tuning:
    """Measure each row of `grid`, whose order is that of `search.candidates`, and select one."""
    parameters = list(search.method.parameter_labels)
    if control.method == "oob":
        measures = measure_out_of_bag(search, control, n_jobs)
        results = pd.concat([measures, grid], axis=1)
        return _select_candidate(search, results, list(measures.columns), control, objective)
    predictions = predict_held_out_rows(search, control, n_jobs)
    has_submodels, is_pooled = len(search.groups[0]) > 1, control.method == "LOOCV"
    held_out = HeldOutPredictions(name, search.sample, control, grid, predictions, has_submodels)
    if is_pooled:
        measures = held_out.measure_pooled_rows()
        names, keys = list(measures.columns), parameters
    else:
        (measures, names), keys = held_out.average_measures(), list(grid.columns)
    results = sort_by_columns(pd.concat([grid[keys], measures], axis=1), keys)
    tuning = _select_candidate(search, results.reset_index(drop=True), names, control, objective)
    best_index = int(results.index[tuning.bestTune.index[0]])
    tuning.pred = held_out.tabulate_predictions(control.savePredictions, best_index, parameters)
    if not is_pooled:
        tuning.resample = held_out.tabulate_measures(control.returnResamp, best_index)
        tuning.confusion_counts = held_out.count_confusions(best_index)
    return tuning


def _select_candidate(
    search: Search,
    results: pd.DataFrame,
    names: list[str],
    control: TrainControl,
    objective: Objective,
) -> Tuning:
    metric, parameters = objective.metric, list(search.method.parameter_labels)
    if metric not in names:
        warnings.warn(f"There is no metric {metric!r}, so {names[0]!r} is used.", stacklevel=5)
        metric = names[0]
    if results[metric].isna().all():
        raise InputError(f"Every resampled value of the metric {metric!r} is missing.")
    # Among equal out-of-bag values, R selects the first in the grid.
    is_grid_order = control.method == "oob" and control.selectionFunction == "best"
    ranked = sort_by_columns(results, () if is_grid_order else search.method.complexity_keys)
    rule, arguments = control.selectionFunction, {"maximize": objective.maximize}
    if callable(rule):
        is_shifted = control.one_based and rule not in SELECTION_RULES.values()
        result = np.ravel(rule(ranked, metric, **arguments))[0] - is_shifted
        index = validate_integer("the result of selectionFunction", result, 0, len(ranked) - 1)
    else:
        count: dict[str, Any] = {"num": len(control.index or ())} if rule == "oneSE" else {}
        index = SELECTION_RULES[rule](ranked, metric, **count, **arguments)
    return Tuning(
        sort_by_columns(ranked, parameters), ranked.take([index])[parameters], metric, names
    )


def format_progress(search: Search, control: TrainControl, tuning: Tuning) -> str:
    """Format the lines that `verboseIter` prints."""
    fitted = pd.DataFrame([group[0] for group in search.groups])
    digits = 7 if control.method in ("LOOCV", "oob") else 4
    columns = [[f"{k}={text}" for text in format_values(v, digits)] for k, v in fitted.items()]
    lines = [
        f"{sign} {name}: {', '.join(settings)} "
        for name in control.index or [""]
        for settings in zip(*columns, strict=True)
        for sign in "+-"
    ]
    lines.append("Aggregating results")
    subject = "final model"
    if len(tuning.results) > 1:
        lines.append("Selecting tuning parameters")
        subject = ", ".join(f"{k} = {format_values(v, 3)[0]}" for k, v in tuning.bestTune.items())
    return "\n".join([*lines, f"Fitting {subject} on full training set"])
