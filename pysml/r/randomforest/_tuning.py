"""`tuneRF` and `rfcv`."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import to_column
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.number_format import format_number
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Ints
from ...formula.values import is_categorical, to_numeric
from .._common.data_arguments import build_predictor_table
from ..base import round as round_as_r
from ._fit import randomForest
from ._importance import importance
from ._model import RandomForest

_RESPONSE_GROUP_COUNT = 5


def tuneRF(
    x: Any,
    y: Any,
    mtryStart: int | None = None,
    ntreeTry: int = 50,
    stepFactor: float = 2,
    improve: float = 0.05,
    trace: bool = True,
    plot: bool = True,
    doBest: bool = False,
    *,
    ax: Any = None,
    **options: Any,
) -> pd.DataFrame | RandomForest:
    """Search for the `mtry` with the lowest out-of-bag error, first downward and then upward.

    Parameters
    ----------
    x : array-like or DataFrame
        The predictors.
    y : array-like
        The response.
    mtryStart : int, optional
        The first value. The default is that of `randomForest`.
    ntreeTry : int, default=50
        Number of trees for each value.
    stepFactor : float, default=2
        The factor, above 1, by which each step divides or multiplies `mtry`.
    improve : float, default=0.05
        The relative decrease in the error that is required for another step in a direction.
    trace : bool, default=True
        Whether to print each error. As in R, each relative decrease is always printed.
    plot : bool, default=True
        Whether to plot the errors.
    doBest : bool, default=False
        Whether to return a forest that is fitted with the best value.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.
    **options
        Arguments of `randomForest`. `ntree` and `keep_forest` apply only to the final forest.

    Returns
    -------
    pandas.DataFrame or RandomForest
        The columns "mtry" and "OOBError" by increasing `mtry` or, with `doBest`, the forest.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, randomforest
    >>> iris = datasets.load("iris")
    >>> base.set_seed(1)
    >>> x, y = iris.iloc[:, :4], iris.Species
    >>> table = randomforest.tuneRF(x, y, trace=False, plot=False)  # doctest: +NORMALIZE_WHITESPACE
    -0.3333333 0.05
    -0.1666667 0.05
    >>> table["mtry"].tolist()
    [1.0, 2.0, 4.0]
    """
    if y is None or "mtry" in options:
        raise InputError("tuneRF requires y, and takes mtryStart instead of mtry.")
    factor = input_validation.validate_float("stepFactor", stepFactor, exclusive_minimum=1)
    threshold = input_validation.validate_float("improve", improve, minimum=0)
    tree_count = input_validation.validate_integer("ntreeTry", ntreeTry, minimum=1)
    is_traced = input_validation.validate_boolean("trace", trace)
    errors: dict[int, float] = {}

    def evaluate_mtry(mtry: int | None, separator: str) -> RandomForest:
        overrides: dict[str, Any] = {"mtry": mtry, "ntree": tree_count, "keep_forest": False}
        model = randomForest(x, y, **options | overrides)
        assert model._fit.out_of_bag.errors is not None
        error = errors[model.mtry] = float(np.ravel(model._fit.out_of_bag.errors[-1])[0])
        if is_traced:
            text = format_number(error)
            if model.classes:
                text = f"{format_number(100 * round_as_r(error, 4), 15)}%"
            print(f"mtry = {model.mtry} {separator}OOB error = {text} ")
        return model

    first = evaluate_mtry(mtryStart, " ")
    best_error, feature_count = errors[first.mtry], len(first.importance)
    steps: dict[str, Callable[[int], int]] = {
        "left": lambda mtry: math.ceil(mtry / factor),
        "right": lambda mtry: min(math.floor(mtry * factor), feature_count),
    }
    for direction, take_step in steps.items():
        if is_traced:
            print(f"Searching {direction} ...")
        mtry, decrease = first.mtry, threshold
        while decrease >= threshold and take_step(mtry) != mtry:
            mtry = evaluate_mtry(take_step(mtry), "\t").mtry
            decrease = 1 - errors[mtry] / best_error if best_error else -math.inf
            print(f"{format_number(decrease)} {format_number(threshold)} ")
            best_error = errors[mtry] if decrease > threshold else best_error
    values, suffix = sorted(errors), ".OOB" if first.classes else ""
    table = pd.DataFrame(
        {"mtry": values, "OOBError": [errors[value] for value in values]},
        [f"{value}{suffix}" for value in values],
        dtype=np.float64,
    )
    if input_validation.validate_boolean("plot", plot):
        from ...plots.forests import draw_tuning_errors
        from ..graphics import panel

        draw_tuning_errors(table["mtry"].to_numpy(), table["OOBError"].to_numpy(), ax or panel())
    if input_validation.validate_boolean("doBest", doBest):
        return randomForest(x, y, mtry=min(values, key=errors.__getitem__), **options)
    return table


def rfcv(
    trainx: Any,
    trainy: Any,
    cv_fold: int = 5,
    scale: str = "log",
    step: float = 0.5,
    mtry: Callable[[int], float] | None = None,
    recursive: bool = False,
    *,
    r_ranking: bool = False,
    **options: Any,
) -> SimpleNamespace:
    """Cross-validate forests on ever fewer predictors, selected by importance within each fold.

    Parameters
    ----------
    trainx : array-like or DataFrame
        The predictors.
    trainy : array-like
        The response.
    cv_fold : int, default=5
        Number of folds. They are stratified by class, or by the rank of the response modulo 5.
    scale : str, default="log"
        "log" multiplies the number of predictors by `step`. Any other value adds `step` to it.
    step : float, default=0.5
        A fraction for "log", and otherwise a negative integer.
    mtry : callable, optional
        From the number of predictors, returns `mtry`. The default is the integer square root.
    recursive : bool, default=False
        Whether to rank the remaining predictors again after each reduction.
    r_ranking : bool, default=False
        With `recursive`, whether to take a predictor's position among the remaining ones for its
        column in `trainx`, as R does.
    **options
        Arguments of `randomForest`.

    Returns
    -------
    types.SimpleNamespace
        The numbers of predictors in `n_var`. By that number, `error_cv` has the error rate or mean
        squared error, and `predicted` the held-out predictions.
    """
    frame, y = build_predictor_table(trainx).frame, to_column(trainy, "trainy")
    if len(y) != len(frame):
        raise InputError(f"trainx has {len(frame)} rows but trainy has {len(y)} values.")
    if reserved := options.keys() & {"importance", "xtest", "ytest", "subset", "weights", "strata"}:
        raise InputError(f"rfcv does not accept the argument {min(reserved)}.")
    is_classification = isinstance(y, Factor) and is_categorical(y)
    response = pd.Series(
        y.to_pandas() if isinstance(y, Factor) and is_classification else to_numeric(y), frame.index
    )
    if response.isna().any():
        raise InputError("trainy has missing values (NA).")
    counts = _list_predictor_counts(frame.shape[1], scale, step)
    fold_count = input_validation.validate_integer("cv_fold", cv_fold, minimum=2)
    is_recursive = input_validation.validate_boolean("recursive", recursive)
    has_r_ranking = input_validation.validate_boolean("r_ranking", r_ranking)
    if is_recursive and not has_r_ranking and len(counts) > 2:
        report_deviation("R selects the wrong columns with recursive = TRUE.", r_ranking=True)
    folds = _draw_folds(response, fold_count)
    predicted = {str(count): response.copy() for count in counts}
    for fold in np.unique(folds):
        is_held_out, ranking = folds == fold, np.arange(frame.shape[1])
        for count, predictions in zip(counts, predicted.values(), strict=True):
            columns, is_first = ranking[:count], count == counts[0]
            model = randomForest(
                frame.iloc[~is_held_out, columns],
                response[~is_held_out],
                frame.iloc[is_held_out, columns],
                mtry=math.isqrt(count) if mtry is None else mtry(count),
                importance=is_first or is_recursive,
                **options,
            )
            assert model.test is not None
            predictions[is_held_out] = model.test.predicted.to_numpy()
            if is_first or is_recursive:
                order = np.argsort(-importance(model, 1).to_numpy()[:, 0], kind="stable")
                ranking = order if has_r_ranking else columns[order]
    errors = {
        name: np.mean(values != response if is_classification else (values - response) ** 2)
        for name, values in predicted.items()
    }
    return SimpleNamespace(n_var=np.array(counts), error_cv=pd.Series(errors), predicted=predicted)


def _list_predictor_counts(feature_count: int, scale: str, step: float) -> list[int]:
    if scale != "log":
        return list(
            range(feature_count, 0, input_validation.validate_integer("step", step, -math.inf, -1))
        )
    fraction = input_validation.validate_float("step", step, exclusive_minimum=0, maximum=0.999)
    log = math.log2 if fraction == 0.5 else math.log10 if fraction == 0.1 else math.log
    step_count = max(math.floor(log(feature_count) / log(1 / fraction)), 1)
    counts = [round(feature_count * fraction**power) for power in range(step_count)]
    return list(dict.fromkeys([*counts, 1]))


def _draw_folds(response: pd.Series, fold_count: int) -> Ints:
    if isinstance(response.dtype, pd.CategoricalDtype):
        groups = response.cat.codes.to_numpy()
    else:
        groups = (response.rank(method="first").to_numpy(np.int64) - 1) % _RESPONSE_GROUP_COUNT
    folds = np.empty(len(groups), np.int64)
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        folds[rows] = get_shared_rng().draw_sample(len(rows), len(rows)) % fold_count
    return folds
