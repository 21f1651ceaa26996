"""`train`."""

import time
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.input_validation import validate_boolean, validate_integer
from ..._core.random.random_state import get_shared_rng, lock_rng
from ...formula import NaAction
from .._common.arguments import validate_argument_names
from .._common.training_data import resolve_data_arguments
from . import _plan
from ._control import TrainControl, trainControl
from ._data import read_training_data
from ._interface import Method, Sample, Settings
from ._methods import get_method
from ._metrics import ARRAY_SUMMARIES
from ._model import Train
from ._preprocessing import validate_steps
from ._resampling import Preprocessor, Search
from ._tuning import Objective, Tuning, format_progress, tune_parameters

_MINIMIZED_METRICS = ("RMSE", "MAE", "logLoss")
_REGRESSION_METRICS, _CLASS_METRICS = ("RMSE", "Rsquared"), ("Accuracy", "Kappa", "ROC")
_RESERVED_COLUMNS = ("pred", "obs", "weights", "rowIndex", "Resample")
# These reproduce R's defects. Every method accepts them, even if it is not affected.
_COMPATIBILITY_OPTIONS = (
    *("allow_nonconvergence", "r_coupling", "r_depth_pruning", "r_empty_leaves", "r_scaling"),
)


def train(
    x: Any = None,
    y: Any = None,
    method: str = "rf",
    preProcess: Any = None,
    *,
    formula: str | None = None,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.FAIL,
    contrasts: Any = None,
    metric: str | None = None,
    maximize: bool | None = None,
    trControl: TrainControl | None = None,
    tuneGrid: Any = None,
    tuneLength: int | None = None,
    n_jobs: int | None = None,
    ignore_weights: bool = False,
    **options: Any,
) -> Train:
    """Select tuning parameters by resampling, and fit the selected model to all rows.

    From the same seed, the resamples, the default grid and the seed of every fit are R's.

    Parameters
    ----------
    x : array-like, DataFrame or str, optional
        The predictors, or a formula.
    y : array-like or DataFrame, optional
        The outcome or, after a formula, the data. A factor or text gives classification.
    method : str, default="rf"
        The model, by caret's name. `modelLookup` lists the methods and their parameters.
    preProcess : str or sequence of str, optional
        Steps of `preProcess`, which are estimated again in each resample.
    formula : str, optional
        The model in R's syntax. As in R, factors become dummy variables for every method.
    data : DataFrame, optional
        The variables in `formula`.
    weights : array-like or str, optional
        Case weights for "glm", "lm", "gbm", "rpart" and "rpart2", and for a `summaryFunction`.
    subset : array-like or str, optional
        For a formula, the rows to use: a mask, zero-based indices or an R condition.
    na_action : str, default=na_fail
        For a formula, the treatment of incomplete rows.
    contrasts : dict, optional
        For a formula, the coding of each factor.
    metric : str, optional
        The measure that selects a candidate. The default is "Accuracy" or "RMSE".
    maximize : bool, optional
        Whether larger values are better. The default is False for "RMSE", "MAE" and "logLoss".
    trControl : TrainControl, optional
        The result of `trainControl`. The default is 25 bootstrap samples.
    tuneGrid : DataFrame or dict, optional
        A row per candidate, or by parameter the values of which all combinations are tried.
    tuneLength : int, optional
        Number of values per parameter in the default grid. The default is 3.
    n_jobs : int, optional
        Number of joblib workers for the resamples, which changes no result. R has no such argument.
    ignore_weights : bool, default=False
        Whether to accept `weights` that nothing uses, as R does, instead of raising an error.
    **options
        Arguments of the method's fitting function, such as `ntree` for "rf".

    Returns
    -------
    Train
        The resampled measures and the final model.

    Raises
    ------
    InputError
        If an argument is invalid, or if the final fit or every resampled fit fails.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, caret
    >>> base.set_seed(1)
    >>> control = caret.trainControl("cv", 5)
    >>> fit = caret.train("Species ~ .", datasets.load("iris"), "knn", trControl=control)
    >>> fit.results["k"].tolist()
    [5, 7, 9]
    """
    start_time, model_method = time.perf_counter(), get_method(method)
    control = trainControl() if trControl is None else trControl
    if not isinstance(control, TrainControl):
        raise InputError(f"trControl must come from trainControl, not be a {type(control)}.")
    data_arguments = resolve_data_arguments(x, y, data, formula)
    training = read_training_data(*data_arguments, subset, na_action, weights, contrasts)
    sample = training.sample
    control = _validate_problem(method, model_method, sample, control)
    if not validate_boolean("ignore_weights", ignore_weights):
        _reject_unused_weights(method, model_method, sample, control)
    objective = _resolve_objective(metric, maximize, sample, control)
    settings = Settings(sample.classes, control.classProbs, _select_options(model_method, options))
    steps = [] if preProcess is None else validate_steps("preProcess", preProcess)
    preprocessor = Preprocessor(steps, control.preProcOptions)
    with lock_rng(rng := get_shared_rng()):
        control = _plan.resolve_resamples(control, sample.y)
        if tuneGrid is None:
            length = (1 if control.method == "none" else 3) if tuneLength is None else tuneLength
            tuneGrid = _build_default_grid(model_method, sample, preprocessor, length, settings)
        grid, groups = model_method.group_candidates(_plan.read_grid(tuneGrid, model_method))
        candidates = grid.to_dict("records")
        grouped = [[candidates[row] for row in rows] for rows in groups]
        search = Search(model_method, sample, preprocessor, grouped, settings, rng.rounding)
        grid = grid.take(np.concatenate(groups)).reset_index(drop=True)
        if control.method == "none":
            tuning = _skip_tuning(search, grid, control, objective)
        else:
            seeds = _plan.resolve_seeds(control.seeds, len(control.index or [None]), len(groups))
            control = replace(control, seeds=seeds)
            worker_count = n_jobs if control.allowParallel else 1
            tuning = tune_parameters(method, search, grid, control, objective, worker_count)
            rng.set_seed(int(seeds[-1][0]))
            if control.verboseIter:
                print(format_progress(search, control, tuning))
        final_start_time, rows = time.perf_counter(), control.indexFinal
        final_sample = sample if rows is None else sample.select_rows(rows)
        model, transformation = search.fit_model(
            final_sample, tuning.bestTune.to_dict("records")[0]
        )
    end_time = time.perf_counter()
    fit = Train(
        method,
        model,
        transformation,
        _plan.restore_row_origin(control),
        objective.maximize,
        training.variables if control.returnData else None,
        {"everything": end_time - start_time, "final": end_time - final_start_time},
        tuning,
        training.encoder,
        replace(settings, options=settings.select_options("r_coupling")),
    )
    fit._search = search if control.returnData else None
    return fit


def _validate_problem(
    name: str, method: Method, sample: Sample, control: TrainControl
) -> TrainControl:
    """Return `control`, without class probabilities for a regression."""
    if control.method == "oob" and not method.has_out_of_bag_estimate:
        raise InputError(f'The method {name!r} has no out-of-bag estimate. Use another than "oob".')
    if not isinstance(y := sample.y, Factor):
        if not method.supports_regression:
            raise InputError(f"The method {name!r} requires classes, but the outcome is numeric.")
        if len(pd.unique(y)) == 2:
            message = "The outcome is numeric with two values. To classify, convert it to a factor."
            warnings.warn(message, stacklevel=3)
        return replace(control, classProbs=False)
    if not method.supports_classification:
        raise InputError(f"The method {name!r} requires a numeric outcome, not classes.")
    sizes = np.bincount(y.codes, minlength=len(y.levels))
    if empty := [level for level, size in zip(y.levels, sizes, strict=True) if not size]:
        raise InputError(f"The outcome has no rows of {quote_names(empty)}. Drop those levels.")
    if len(sizes) < 2 or (method.is_binary and len(sizes) > 2):
        expected = "exactly" if method.is_binary else "at least"
        raise InputError(f"The method {name!r} requires {expected} 2 classes, not {len(sizes)}.")
    reserved = {*_RESERVED_COLUMNS, *method.parameter_labels}.intersection(y.levels)
    needs_table = control.savePredictions != "none" or not _has_builtin_summary(control)
    if control.classProbs and reserved and needs_table:
        raise InputError(f"The class {quote_names(reserved)} has the name of a column of pred.")
    return control


def _has_builtin_summary(control: TrainControl) -> bool:
    return any(control.summaryFunction is function for function in ARRAY_SUMMARIES)


def _reject_unused_weights(
    name: str, method: Method, sample: Sample, control: TrainControl
) -> None:
    if sample.weights is not None and not method.uses_weights and _has_builtin_summary(control):
        report_deviation("R ignores weights for this method.", ignore_weights=True)
        raise InputError(f"The method {name!r} does not use weights. Omit them.")


def _resolve_objective(
    metric: Any, maximize: Any, sample: Sample, control: TrainControl
) -> Objective:
    is_regression = sample.classes is None
    metric = ("RMSE" if is_regression else "Accuracy") if metric is None else metric
    if not isinstance(metric, str):
        raise InputError(f"metric must be a string, not {type(metric).__name__}.")
    if metric in (_CLASS_METRICS if is_regression else _REGRESSION_METRICS):
        problem = "regression" if is_regression else "classification"
        raise InputError(f"The metric {metric!r} does not apply to {problem}.")
    if metric == "ROC" and not control.classProbs:
        raise InputError('The metric "ROC" requires classProbs=True in trainControl.')
    maximize = metric not in _MINIMIZED_METRICS if maximize is None else maximize
    return Objective(metric, validate_boolean("maximize", maximize))


def _select_options(method: Method, options: dict[str, Any]) -> dict[str, Any]:
    names = method.list_options()
    selected = {k: v for k, v in options.items() if k in names or k not in _COMPATIBILITY_OPTIONS}
    own_names = [name for name in train.__annotations__ if name not in ("options", "return")]
    validate_argument_names("train", selected, [*names, *own_names])
    return selected


def _build_default_grid(
    method: Method, sample: Sample, preprocessor: Preprocessor, length: Any, settings: Settings
) -> pd.DataFrame:
    if len(method.parameter_labels) > 1:  # only then does R preprocess, with default options
        sample = replace(preprocessor, options={}).fit_transform(sample)[0]
    return method.build_grid(sample, validate_integer("tuneLength", length, minimum=1), settings)


def _skip_tuning(
    search: Search, grid: pd.DataFrame, control: TrainControl, objective: Objective
) -> Tuning:
    """Return empty results, and leave the generator in R's state before the final fit."""
    if len(grid) != 1:
        raise InputError(f'tuneGrid must have one row with method="none", not {len(grid)}.')
    classes = search.sample.classes
    if control.seeds is None:
        class_count = len(classes.levels) if classes is not None and control.classProbs else 0
        _plan.skip_trial_draws(search.sample, class_count)
    else:
        get_shared_rng().set_seed(int(_plan.resolve_seeds(control.seeds, 0, 0)[-1][0]))
    names = ["RMSE", "Rsquared", "MAE"] if classes is None else ["Accuracy", "Kappa"]
    results = pd.concat([pd.DataFrame(columns=names, dtype=float), grid[:0]], axis=1)
    return Tuning(results, grid, objective.metric, names)
