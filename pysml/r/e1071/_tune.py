"""The `tune` functions: grid search on the same resamples that R draws."""

import inspect
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import extended_sum, input_validation
from ..._core.errors import InputError
from ..._core.parallel import run_tasks
from ..._core.progress import collect_with_progress
from ..._core.random.random_state import get_shared_rng, lock_rng
from ..._core.types import Floats, Ints
from ...io.storable import Storable
from .._common.arguments import reject_unknown_arguments, validate_argument_names
from .._common.generics import predict
from ._fit import svm
from ._model import SVM
from ._resample import Resample, TuningData
from ._tune_result import Tuning


@dataclass(frozen=True)
class TuneControl(Storable):
    """The validated options of `tune`. `tune_control` documents the fields."""

    random: int | None
    nrepeat: int
    repeat_aggregate: Callable[[Floats], float]
    sampling: str
    sampling_aggregate: Callable[[Floats], float]
    sampling_dispersion: Callable[[Floats], float]
    cross: int
    fix: float
    nboot: int
    boot_size: float
    best_model: bool
    performances: bool
    error_fun: Callable[[Any, Any], float] | None


@reject_unknown_arguments
def tune_control(
    random: int = False,
    nrepeat: int = 1,
    repeat_aggregate: Callable[[Floats], float] = extended_sum.compute_mean,
    sampling: str = "cross",
    sampling_aggregate: Callable[[Floats], float] = extended_sum.compute_mean,
    sampling_dispersion: Callable[[Floats], float] = extended_sum.compute_sd,
    cross: int = 10,
    fix: float = 2 / 3,
    nboot: int = 10,
    boot_size: float = 9 / 10,
    best_model: bool = True,
    performances: bool = True,
    error_fun: Callable[[Any, Any], float] | None = None,
) -> TuneControl:
    """Specify how `tune` resamples the data and scores the predictions.

    Parameters
    ----------
    random : int or bool, default=False
        If an integer, the number of combinations to sample from the grid. With a bool, all
        combinations are evaluated.
    nrepeat : int, default=1
        The number of fits per combination and resample, for methods with random results.
    repeat_aggregate : callable, default=mean
        The function that combines the errors of the repeated fits.
    sampling : {"cross", "fix", "bootstrap"}, default="cross"
        The resampling method: k-fold cross-validation, one split into training and test rows, or
        bootstrap samples that are tested on their out-of-bag rows.
    sampling_aggregate : callable, default=mean
        The function that combines the errors of the resamples.
    sampling_dispersion : callable, default=sd
        The function that measures the variation of the errors across resamples.
    cross : int, default=10
        The number of folds for `sampling="cross"`.
    fix : float, default=0.6666667
        The fraction of training rows for `sampling="fix"`. The default is exactly 2/3.
    nboot : int, default=10
        The number of bootstrap samples.
    boot_size : float, default=0.9
        The size of each bootstrap sample, as a fraction of the row count.
    best_model : bool, default=True
        Whether to fit the best combination to all rows.
    performances : bool, default=True
        Whether to store the error of every combination.
    error_fun : callable, optional
        A function of the true and the predicted values that returns the error. The default is the
        misclassification rate for classes and the mean squared error for numbers.

    Returns
    -------
    TuneControl
        The value for the `tunecontrol` argument of `tune`.

    Examples
    --------
    >>> from pysml.r import e1071
    >>> control = e1071.tune_control(sampling="boot", nboot=25)
    >>> control.sampling, control.nboot
    ('bootstrap', 25)
    """
    return TuneControl(
        None
        if isinstance(random, bool)
        else input_validation.validate_integer("random", random, minimum=1),
        input_validation.validate_integer("nrepeat", nrepeat, minimum=1),
        repeat_aggregate,
        input_validation.match_option("sampling", sampling, ("cross", "fix", "bootstrap")),
        sampling_aggregate,
        sampling_dispersion,
        input_validation.validate_integer("cross", cross, minimum=2),
        input_validation.validate_float("fix", fix, exclusive_minimum=0, maximum=1),
        input_validation.validate_integer("nboot", nboot, minimum=1),
        input_validation.validate_float("boot_size", boot_size, exclusive_minimum=0),
        input_validation.validate_boolean("best_model", best_model),
        input_validation.validate_boolean("performances", performances),
        error_fun,
    )


def tune(
    METHOD: Callable[..., Any] | str,
    train_x: Any,
    train_y: Any = None,
    data: Any = None,
    validation_x: Any = None,
    validation_y: Any = None,
    ranges: Mapping[str, Any] | None = None,
    predict_func: Callable[..., Any] = predict,
    tunecontrol: TuneControl | None = None,
    **arguments: Any,
) -> Tuning:
    """Estimate the prediction error of a method on a grid of parameter values.

    The resamples are drawn from the global RNG, so they equal R's after the same seed.

    Parameters
    ----------
    METHOD : callable or "svm"
        The fitting function. It is called as `METHOD(x, y, ...)`, or as `METHOD(formula, data=data,
        subset=rows, ...)`.
    train_x : str, array-like, DataFrame or sparse matrix
        A formula, or the predictors.
    train_y : array-like, optional
        The response. If `train_x` is a formula, this argument may hold the data.
    data : DataFrame, optional
        The variables of the formula.
    validation_x : array-like or DataFrame, optional
        A separate test set: the predictors or, with a formula, a data frame. It cannot be combined
        with cross-validation. With `sampling="fix"`, all other rows are used for training.
    validation_y : array-like, optional
        The response of `validation_x`, if there is no formula.
    ranges : dict, optional
        The candidate values by argument name. All combinations are evaluated. By default, the error
        of a single model is estimated.
    predict_func : callable, default=predict
        The function `predict_func(model, newdata)` that returns the predictions.
    tunecontrol : TuneControl, optional
        The resampling options, from `tune_control`. The default is 10-fold cross-validation.
    **arguments : dict
        Fixed arguments for `METHOD`.

    Returns
    -------
    Tuning
        The error of each combination, and the best model.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, e1071
    >>> cats = datasets.load("cats")
    >>> base.set_seed(1)
    >>> ranges = {"cost": [0.1, 1, 10], "gamma": [0.5, 1]}
    >>> result = e1071.tune(e1071.svm, "Sex ~ .", data=cats, ranges=ranges)
    >>> result.best_parameters.to_dict("records")
    [{'cost': 1.0, 'gamma': 0.5}]
    >>> round(result.best_performance, 3)
    0.21
    """
    method = (
        METHOD
        if callable(METHOD)
        else {"svm": svm}[input_validation.match_option("METHOD", METHOD, ["svm"])]
    )
    control = tunecontrol or tune_control()
    if not isinstance(control, TuneControl):
        raise InputError("tunecontrol must come from tune_control().")
    grid = _expand_grid(ranges or {}, method, arguments)
    tuning_data = TuningData.from_arguments(train_x, train_y, data, validation_x, validation_y)
    if validation_x is not None:
        if control.sampling == "cross":
            raise InputError('validation_x needs tunecontrol=tune_control(sampling="fix").')
        control = replace(control, fix=1.0)
    fits_use_rng = method is svm and any(_uses_rng(point | arguments) for point in grid)
    # Another METHOD may start threads that use the RNG and would deadlock, so only the fits of
    # `svm` hold the lock.
    with lock_rng(get_shared_rng() if fits_use_rng else None):
        is_deterministic = method is svm and predict_func is predict and not fits_use_rng
        return _search_grid(
            method, tuning_data, grid, arguments, predict_func, control, is_deterministic
        )


def _uses_rng(arguments: Mapping[str, Any]) -> bool:
    return bool(arguments.get("cross") or arguments.get("probability"))


def _search_grid(
    method: Callable[..., Any],
    tuning_data: TuningData,
    grid: list[dict[str, Any]],
    arguments: dict[str, Any],
    predict_func: Callable[..., Any],
    control: TuneControl,
    is_deterministic: bool,
) -> Tuning:
    with lock_rng(get_shared_rng()):
        training_rows = _draw_training_rows(len(tuning_data), control)
        grid_indices = np.arange(len(grid))
        if control.random:
            grid_indices = get_shared_rng().draw_sample(len(grid), min(control.random, len(grid)))
    points = [grid[index] | arguments for index in grid_indices]
    resamples = [
        Resample(tuning_data, rows, method, predict_func, control.error_fun)
        for rows in training_rows
    ]
    errors = _compute_errors(points, resamples, control, is_deterministic)
    table = pd.DataFrame(
        [grid[index] or {"dummyparameter": 0} for index in grid_indices], grid_indices
    )
    table["error"] = [float(control.sampling_aggregate(row)) for row in errors]
    table["dispersion"] = [float(control.sampling_dispersion(row)) for row in errors]
    if table["error"].isna().all():
        raise InputError(
            "Every error is missing, because a resample has no complete row to test on."
        )
    best_index = int(np.nanargmin(table["error"]))
    return Tuning(
        best_parameters=table.iloc[[best_index], :-2],
        best_performance=float(table["error"].iloc[best_index]),
        method=getattr(method, "__name__", "METHOD"),
        nparcomb=len(table),
        train_ind=training_rows,
        sampling=_get_sampling_name(control, len(tuning_data)),
        performances=table if control.performances else None,
        best_model=tuning_data.fit_model(method, None, points[best_index])
        if control.best_model
        else None,
    )


def tune_svm(x: Any, y: Any = None, data: Any = None, **arguments: Any) -> Tuning:
    """Tune the hyperparameters of `svm` on a grid.

    Parameters
    ----------
    x : str, array-like, DataFrame or sparse matrix
        A formula, or the predictors.
    y : array-like, optional
        The response. If `x` is a formula, this argument may hold the data.
    data : DataFrame, optional
        The variables of the formula.
    **arguments : dict
        Lists of candidate values for `degree`, `gamma`, `coef0`, `cost`, `nu`, `class_weights` and
        `epsilon`. All other arguments are passed to `tune`.

    Returns
    -------
    Tuning
        The error of each combination, and the best model.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, e1071
    >>> cats = datasets.load("cats")
    >>> base.set_seed(1)
    >>> result = e1071.tune_svm("Sex ~ .", data=cats, cost=[0.1, 1, 10])
    >>> result.performances["error"].round(3).tolist()
    [0.326, 0.21, 0.231]
    """
    tunable_names = ("degree", "gamma", "coef0", "cost", "nu", "class_weights", "epsilon")
    provided = {name: arguments.pop(name, None) for name in tunable_names}
    ranges = {name: values for name, values in provided.items() if values is not None}
    return tune(svm, x, y, data, ranges=ranges, **arguments)


def best_svm(x: Any, tunecontrol: TuneControl | None = None, **arguments: Any) -> SVM:
    """Tune `svm` on a grid, and return only the best model.

    Parameters
    ----------
    x : str, array-like, DataFrame or sparse matrix
        A formula, or the predictors.
    tunecontrol : TuneControl, optional
        The resampling options, from `tune_control`. The default is 10-fold cross-validation.
    **arguments : dict
        The other arguments of `tune_svm`, including `y` or `data`.

    Returns
    -------
    SVM
        The model fitted to all rows with the best parameters.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, e1071
    >>> cats = datasets.load("cats")
    >>> base.set_seed(1)
    >>> e1071.best_svm("Sex ~ .", data=cats, cost=[0.1, 1, 10]).cost
    1.0
    """
    control = replace(tunecontrol or tune_control(), best_model=True)
    return tune_svm(x, tunecontrol=control, **arguments).best_model


def best_tune(*positional: Any, **arguments: Any) -> Any:
    """Tune a method on a grid, and return only the best model.

    Parameters
    ----------
    *positional : tuple
        The positional arguments of `tune`.
    **arguments : dict
        The keyword arguments of `tune`.

    Returns
    -------
    object
        The `best_model` of the tuning result.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, e1071
    >>> cats = datasets.load("cats")
    >>> base.set_seed(1)
    >>> e1071.best_tune(e1071.svm, "Sex ~ .", data=cats, ranges={"cost": [0.1, 1, 10]}).cost
    1.0
    """
    return tune(*positional, **arguments).best_model


def _expand_grid(
    ranges: Any, method: Callable[..., Any], fixed_arguments: dict[str, Any]
) -> list[dict[str, Any]]:
    """Return every combination of `ranges`, with the first range varying fastest."""
    if not isinstance(ranges, Mapping):
        raise InputError("ranges must be a dict from argument name to a list of values.")
    parameters = inspect.signature(method).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        validate_argument_names(
            getattr(method, "__name__", "METHOD"), [*ranges, *fixed_arguments], list(parameters)
        )
    if "subset" in fixed_arguments:
        raise InputError("tune() draws its own subsets. Filter the data instead of passing subset.")
    values_by_name = {}
    for name, values in ranges.items():
        is_scalar = isinstance(values, (str, Mapping)) or not np.iterable(values)
        values_by_name[name] = [values] if is_scalar else list(values)
        if name in fixed_arguments:
            raise InputError(f"{name} is given both in ranges and as an argument.")
        if not values_by_name[name]:
            raise InputError(f"The range of {name} is empty.")
    combinations = itertools.product(*reversed(values_by_name.values()))
    return [dict(zip(values_by_name, values[::-1], strict=True)) for values in combinations]


def _draw_training_rows(row_count: int, control: TuneControl) -> list[Ints]:
    if control.sampling == "cross" and control.cross > row_count:
        raise InputError(f"cross = {control.cross} exceeds the number of rows, {row_count}.")
    rng = get_shared_rng()
    # R draws this permutation even for the bootstrap, which does not use it.
    order = rng.draw_sample(row_count, row_count)
    if control.sampling == "fix":
        return [order[: int(row_count * control.fix)]]
    if control.sampling == "bootstrap":
        return [
            rng.draw_sample(row_count, int(row_count * control.boot_size), True)
            for _ in range(control.nboot)
        ]
    # R's cut(1:n, cross): equal intervals, closed on the right.
    edges = 1 + np.arange(1, control.cross) * ((row_count - 1) / control.cross)
    row_folds = np.searchsorted(edges, np.arange(1, row_count + 1))
    return [order[row_folds != fold_index] for fold_index in range(control.cross)]


def _compute_errors(
    points: list[dict[str, Any]],
    resamples: list[Resample],
    control: TuneControl,
    is_deterministic: bool,
) -> Floats:
    """Return the test errors, with one row per grid point and one column per resample."""

    def aggregate_repeats(
        compute_error: Callable[[dict[str, Any]], float], point: dict[str, Any]
    ) -> float:
        repeats = [compute_error(point) for _ in range(control.nrepeat)]
        return float(control.repeat_aggregate(np.array(repeats)))

    if not is_deterministic:
        # These fits may use the RNG, so they run sequentially in R's order.
        errors = (
            aggregate_repeats(resample.compute_error, point)
            for point in points
            for resample in resamples
        )
        results = collect_with_progress("Tuning", errors, len(points) * len(resamples))
        return np.reshape(results, (len(points), -1))

    def evaluate_resample(resample_index: int) -> list[float]:
        compute_error = resamples[resample_index].create_svm_scorer()
        return collect_with_progress(
            "Tuning", (aggregate_repeats(compute_error, point) for point in points), len(points)
        )

    return np.transpose(run_tasks("Tuning", evaluate_resample, range(len(resamples))))


def _get_sampling_name(control: TuneControl, row_count: int) -> str:
    if control.sampling == "cross":
        return (
            "leave-one-out"
            if control.cross == row_count
            else f"{control.cross}-fold cross validation"
        )
    return "bootstrapping" if control.sampling == "bootstrap" else "fixed training/validation set"
