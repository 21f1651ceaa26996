"""`rpart` and `xpred_rpart`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.number_format import format_numbers
from ..._core.types import Floats
from ..._rlang.containers import Matrix
from ...tree.cart.fitting import compute_geometric_means, fit_tree, predict_held_out
from ...tree.cart.training_data import build_training_data, count_levels
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.formatting import format_model_call
from ._control import extract_parameters, resolve_control
from ._data import ModelInputs, na_rpart, resolve_folds
from ._model import RPart


@reject_unknown_arguments
def rpart(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = na_rpart,
    method: str | None = None,
    model: bool = False,
    x: bool = False,
    y: bool = True,
    parms: Any = None,
    control: Any = None,
    cost: Any = None,
    *,
    minsplit: int | None = None,
    minbucket: int | None = None,
    cp: float | None = None,
    maxcompete: int | None = None,
    maxsurrogate: int | None = None,
    usesurrogate: int | None = None,
    xval: Any = None,
    surrogatestyle: int | None = None,
    maxdepth: int | None = None,
    legacy_xerror: bool = False,
    legacy_probabilities: bool = False,
    legacy_information: bool = False,
    allow_infinite: bool = False,
    prefer_control: bool = False,
) -> RPart:
    """Fit a classification or regression tree, with R's splits and R's folds from the same seed.

    The tree is grown by binary splits and pruned at `cp`. Cross-validation then estimates the
    error of each smaller subtree. The last five arguments reproduce R where its default result is
    wrong.

    Parameters
    ----------
    formula : str
        The model in R's syntax, such as "y ~ x + g". Each term is one column. Predictors may have
        missing values, which surrogate splits route.
    data : DataFrame, optional
        The variables in `formula`.
    weights : array-like or str, optional
        Non-negative weight of each row: values, a column name or an R expression. `minsplit` and
        `minbucket` count rows, not weights.
    subset : array-like or str, optional
        The rows to fit: a boolean mask, zero-based indices or a condition in R's syntax.
    na_action : str, default="rpart"
        The rows to drop. `na_rpart` drops those that lack the response or all the predictors.
        The actions of `stats`, such as `na_omit`, apply to a missing value in any variable.
    method : {"anova", "class", "poisson", "exp"}, optional
        The kind of response: numbers, classes, event counts or survival times. The default is
        "class" for a factor or text, "poisson" for `cbind(exposure, events)`, "exp" for
        `Surv(time, event)`, and otherwise "anova".
    model : bool, default=False
        Accepted for compatibility. The model always keeps its encoded training data.
    x : bool, default=False
        Whether to provide the fields `x` and `wt`.
    y : bool, default=True
        Whether to provide the field `y`.
    parms : dict, optional
        For "class": "prior", the class probabilities; "loss", a matrix with a row per true class
        and a column per predicted class; and "split", either "gini" or "information". For
        "poisson" and "exp": "shrink", the coefficient of variation of the prior of the rates; and
        "method", the cross-validated error, either "deviance" or "sqrt".
    control : dict, optional
        Parameters of `rpart_control`.
    cost : array-like, optional
        A positive number per predictor, which divides the improvement of its splits.
    minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate : number, optional
        Parameters of `rpart_control`, as an alternative to `control`.
    xval, surrogatestyle, maxdepth : number, optional
        Further parameters of `rpart_control`.
    legacy_xerror : bool, default=False
        Whether `xerror` and `xstd` have R's values: with a transposed loss matrix, with another
        row's error for a row that stops above the leaves, and 0 for a tree without splits.
    legacy_probabilities : bool, default=False
        Whether the class probabilities treat a class whose weights sum to less than 1 as if they
        summed to 1, as in R.
    legacy_information : bool, default=False
        Whether the information rule skips the splits for which rounding of fractional `weights`
        gives a class a negative weight, as in R. By default it rounds the weights in their last
        digits, so that their sums are exact.
    allow_infinite : bool, default=False
        Whether to fit infinite predictor values as missing, as R does, instead of raising an error.
    prefer_control : bool, default=False
        Whether to ignore direct arguments such as `cp` if `control` is given, as R does, instead
        of raising an error.

    Returns
    -------
    RPart
        The fitted tree.

    Raises
    ------
    InputError
        If an argument is invalid, the response does not suit `method`, or a factor has more than
        26 levels and the response more than two classes.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import rpart
    >>> boston = datasets.load("Boston")
    >>> fit = rpart.rpart("medv ~ rm + lstat", boston, maxdepth=1)
    >>> fit.predict(boston[:3]).round(1).tolist()
    [19.9, 19.9, 37.2]
    """
    arguments = dict(locals())
    legacy_flags = ("legacy_xerror", "legacy_probabilities", "legacy_information", "allow_infinite")
    for name in ("model", "x", "y", *legacy_flags, "prefer_control"):
        input_validation.validate_boolean(name, arguments[name])
    inputs = ModelInputs.from_formula(formula, data, weights, subset, na_action)
    method = inputs.resolve_method(method)
    response, classes = inputs.build_response(method, parms, legacy_information)
    control = resolve_control(control, arguments, prefer_control)
    encoder = inputs.encoder
    sample = build_training_data(
        inputs.x, *count_levels(encoder), encoder.names, response, cost, allow_infinite
    )
    folds = resolve_folds(control["xval"], inputs.rows)
    fit = fit_tree(sample, extract_parameters(control), folds, None, legacy_xerror)
    call = format_model_call(rpart, {k: v for k, v in arguments.items() if k not in legacy_flags})
    result = RPart(fit, method, control, encoder, inputs.rows, response, classes)
    result.call, result._has_x, result._has_y = call, bool(x), bool(y)
    result._x, result._costs, result._offset = (
        sample.features.x,
        sample.features.costs,
        inputs.offset,
    )
    result._select_probability_rule(legacy_probabilities)
    return result


@reject_unknown_arguments
def xpred_rpart(
    fit: RPart,
    xval: Any = 10,
    cp: Any = None,
    return_all: bool = False,
    *,
    ignore_cost: bool = False,
) -> pd.DataFrame | Floats:
    """Predict each training row from a tree that was grown without its fold.

    Parameters
    ----------
    fit : RPart
        The tree whose data and parameters are used.
    xval : int or array-like, default=10
        Number of folds, which are drawn anew, or a fold label for each row.
    cp : float or array-like, optional
        The complexities at which each tree is pruned. By default there is one per row of
        `fit.cptable`: the geometric mean of the range in which that subtree is optimal.
    return_all : bool, default=False
        Whether to return all the values of a node: for classes, also the weight of each class and
        of the node; for rates, also the events.
    ignore_cost : bool, default=False
        Whether to grow the trees without the `cost` of the fit, as R does.

    Returns
    -------
    pandas.DataFrame or ndarray
        A row per training row and a column per complexity. Classes are level codes, from 1. With
        `return_all`, except for "anova", an array with a third axis for the values.

    Raises
    ------
    InputError
        If there are fewer than two folds, or `fit` was saved by R without `x = TRUE`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, rpart
    >>> fit = rpart.rpart("medv ~ rm + lstat", datasets.load("Boston"), maxdepth=2)
    >>> base.set_seed(1)
    >>> rpart.xpred_rpart(fit).shape
    (506, 4)
    """
    fit = validate_model_type("rpart", RPart, fit)
    return_all = input_validation.validate_boolean("return_all", return_all)
    costs = None if input_validation.validate_boolean("ignore_cost", ignore_cost) else fit._costs
    if costs is not None and (costs != 1).any():
        report_deviation("R cross-validates without the cost of the fit.", ignore_cost=True)
    x, encoder = np.asarray(fit._x), fit._encoder
    sample = build_training_data(x, *count_levels(encoder), encoder.names, fit._response, costs)
    if cp is None:
        complexities = fit._fit.table[:, 0]
        cp = compute_geometric_means(complexities, (1 + complexities[0]) / 2)
    thresholds = np.ravel(input_validation.to_float_array("cp", cp))
    if not len(thresholds) or np.isnan(thresholds).any():
        raise InputError("cp must have at least one value, and no missing values.")
    if (folds := resolve_folds(xval, fit._rows)) is None:
        raise InputError("xval must define at least two folds.")
    parameters = extract_parameters(vars(fit.control))
    values = predict_held_out(sample, parameters, folds, thresholds, return_all)
    values[:, :, 0] += fit.method == "class"
    if values.shape[2] > 1:
        return values
    labels = format_numbers(thresholds)
    width = max(map(len, labels))
    return Matrix(values[:, :, 0], fit._rows.labels, [label.rjust(width) for label in labels])
