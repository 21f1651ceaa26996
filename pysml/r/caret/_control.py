"""`trainControl`, and the rules that select a candidate."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.input_validation import match_exact_option, validate_boolean, validate_integer
from ..._core.number_format import format_number
from ..._core.types import Floats
from ...formula.values import to_numeric
from ...io.storable import Storable
from ...model_selection import selection_rules
from .._common.arguments import parse_options, reject_unknown_arguments, validate_argument_names
from ._metrics import defaultSummary

RESAMPLING_METHODS = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "oob", "none")
_CASE_INSENSITIVE_METHODS = ("boot", "cv", "repeatedcv", "lgocv")
_PREPROCESSING_OPTIONS = ["freqCut", "uniqueCut", "cutoff", "rangeBounds"]
_SELECTIONS = ("none", "all", "final")


@dataclass(eq=False)
class TrainControl(Storable):
    """The result of `trainControl`, which describes the parameters.

    In the `control` of a fitted model, `index`, `indexOut` and `seeds` are those that were used.

    Parameters
    ----------
    method, number, repeats, p : object
        The resampling scheme.
    verboseIter, returnData, returnResamp, savePredictions : object
        What is printed and stored.
    classProbs, summaryFunction, selectionFunction, preProcOptions : object
        How candidates are measured and selected.
    index, indexOut, indexFinal, seeds : object
        The rows and the seeds of the fits.
    allowParallel, one_based : bool
        Whether workers may be used, and whether row indices start at 1.
    """

    method: str
    number: int
    repeats: int | None
    p: float
    verboseIter: bool
    returnData: bool
    returnResamp: str
    savePredictions: str
    classProbs: bool
    summaryFunction: Callable[..., Any]
    selectionFunction: Any
    preProcOptions: dict[str, Any]
    index: Any
    indexOut: Any
    indexFinal: Any
    seeds: Any
    allowParallel: bool
    one_based: bool

    def _describe_resampling(self) -> str:
        count, percentage = len(self.index or ()), format_number(round(100 * self.p, 1), 15)
        return {
            "boot": f"Bootstrapped ({count} reps)",
            "cv": f"Cross-Validated ({self.number} fold)",
            "repeatedcv": f"Cross-Validated ({self.number} fold, repeated {self.repeats} times)",
            "loocv": "Leave-One-Out Cross-Validation",
            "lgocv": f"Repeated Train/Test Splits Estimated ({count} reps, {percentage}%)",
            "oob": "Out of Bag Resampling",
            "none": "None",
        }[self.method.lower()]


@reject_unknown_arguments
def trainControl(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    search: str = "grid",
    *,
    verboseIter: bool = False,
    returnData: bool = True,
    returnResamp: str = "final",
    savePredictions: Any = False,
    classProbs: bool = False,
    summaryFunction: Any = defaultSummary,
    selectionFunction: Any = "best",
    preProcOptions: Mapping[str, Any] | None = None,
    index: Any = None,
    indexOut: Any = None,
    indexFinal: Any = None,
    seeds: Any = None,
    allowParallel: bool = True,
    one_based: bool = False,
) -> TrainControl:
    """Specify how `train` resamples, measures and selects its candidates.

    Parameters
    ----------
    method : {"boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "oob", "none"}, default="boot"
        The bootstrap, stratified cross-validation once or repeatedly, leave-one-out, repeated
        stratified splits, the out-of-bag rows of a forest, or no resampling.
    number : int, optional
        Number of folds, by default 10, or of other resamples, by default 25.
    repeats : int, optional
        Number of repeats of "repeatedcv". The default is 1.
    p : float, default=0.75
        Fraction of training rows of "LGOCV".
    search : {"grid"}, default="grid"
        The kind of default candidates. R's random search is not implemented.
    verboseIter : bool, default=False
        Whether to print a line for each fit.
    returnData : bool, default=True
        Whether the model stores its `trainingData`.
    returnResamp : {"final", "all", "none"}, default="final"
        The candidates whose measures per resample are stored in `resample`.
    savePredictions : bool or {"final", "all", "none"}, default=False
        The candidates whose held-out predictions are stored in `pred`.
    classProbs : bool, default=False
        Whether to predict class probabilities too.
    summaryFunction : callable, default=defaultSummary
        Receives the held-out rows, the classes and the name of the method, and returns measures as
        a dict or Series. The rows have the columns `pred`, `obs`, `rowIndex`, any `weights` and any
        class probabilities.
    selectionFunction : {"best", "oneSE", "tolerance"} or callable, default="best"
        The rule that selects a candidate. A callable has the signature of `best`.
    preProcOptions : dict, optional
        Keyword arguments of `preProcess`.
    index, indexOut : dict or list, optional
        The training and the held-out row indices of each resample. By default `method` draws the
        former, and the latter are all other rows.
    indexFinal : array-like, optional
        The row indices of the final fit. The default is all rows.
    seeds : list, optional
        For each resample a seed per fit, and then one for the final fit. By default they are drawn.
    allowParallel : bool, default=True
        Whether resamples may run on several workers.
    one_based : bool, default=False
        Whether all row indices, `rowIndex` and the result of `selectionFunction` start at 1.

    Returns
    -------
    TrainControl
        The validated settings.
    """
    if not (isinstance(method, str) and method.lower() in _CASE_INSENSITIVE_METHODS):
        match_exact_option("method", method, RESAMPLING_METHODS)
    match_exact_option("search", search, ("grid",))
    if not isinstance(savePredictions, str):
        savePredictions = _SELECTIONS[validate_boolean("savePredictions", savePredictions)]
    if not callable(summaryFunction):
        raise InputError(f"summaryFunction must be callable, not {type(summaryFunction).__name__}.")
    if not callable(selectionFunction):
        match_exact_option("selectionFunction", selectionFunction, list(SELECTION_RULES))
    options = parse_options("preProcOptions", preProcOptions)
    validate_argument_names("preProcess", options, _PREPROCESSING_OPTIONS)
    default_number, is_repeated = 10 if "cv" in method else 25, method.lower() == "repeatedcv"
    repeats = validate_integer("repeats", 1 if repeats is None else repeats, minimum=1)
    return TrainControl(
        method,
        validate_integer("number", default_number if number is None else number, minimum=1),
        repeats if is_repeated else None,
        input_validation.validate_float("p", p, exclusive_minimum=0, maximum=1),
        validate_boolean("verboseIter", verboseIter),
        validate_boolean("returnData", returnData),
        match_exact_option("returnResamp", returnResamp, _SELECTIONS),
        match_exact_option("savePredictions", savePredictions, _SELECTIONS),
        validate_boolean("classProbs", classProbs),
        summaryFunction,
        selectionFunction,
        options,
        index,
        indexOut,
        indexFinal,
        None if np.isscalar(seeds) and pd.isna(seeds) else seeds,
        validate_boolean("allowParallel", allowParallel),
        validate_boolean("one_based", one_based),
    )


def _read_losses(x: Any, metric: str, maximize: bool) -> Floats:
    values = to_numeric(Table(x, "x")[metric])
    return -values if validate_boolean("maximize", maximize) else values


@reject_unknown_arguments
def best(x: Any, metric: str, maximize: bool) -> int:
    """Select the first candidate with the best value of `metric`.

    Parameters
    ----------
    x : DataFrame
        The resampled measures, ordered from the simplest candidate to the most complex.
    metric : str
        A column of `x`.
    maximize : bool
        Whether larger values are better.

    Returns
    -------
    int
        The zero-based row of `x`.
    """
    return selection_rules.select_minimum(_read_losses(x, metric, maximize))


@reject_unknown_arguments
def oneSE(x: Any, metric: str, num: int, maximize: bool) -> int:
    """Select the first candidate within one standard error of the best.

    Parameters
    ----------
    x : DataFrame
        The resampled measures, ordered from the simplest candidate to the most complex.
    metric : str
        A column of `x`. Its standard deviation is in the column with the suffix "SD".
    num : int
        Number of resamples.
    maximize : bool
        Whether larger values are better.

    Returns
    -------
    int
        The zero-based row of `x`.
    """
    losses, deviations = _read_losses(x, metric, maximize), _read_losses(x, f"{metric}SD", False)
    count = validate_integer("num", num, minimum=1)
    return selection_rules.select_within_one_error(losses, deviations, count)


@reject_unknown_arguments
def tolerance(x: Any, metric: str, tol: float = 1.5, *, maximize: bool) -> int:
    """Select the first candidate within a percentage of the best.

    Parameters
    ----------
    x : DataFrame
        The resampled measures, ordered from the simplest candidate to the most complex.
    metric : str
        A column of `x`.
    tol : float, default=1.5
        The percentage.
    maximize : bool
        Whether larger values are better.

    Returns
    -------
    int
        The zero-based row of `x`.
    """
    percentage = input_validation.validate_float("tol", tol, minimum=0)
    return selection_rules.select_within_tolerance(_read_losses(x, metric, maximize), percentage)


SELECTION_RULES: dict[str, Callable[..., int]] = {
    "best": best,
    "oneSE": oneSE,
    "tolerance": tolerance,
}
