"""The `svm` function: validation of e1071's arguments, and construction of the model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Column
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, suggest_name
from ..._core.factor import Factor, format_level
from ..._core.random.random_state import get_shared_rng, lock_rng
from ..._core.types import Array, Floats
from ...svm.cross_validation import cross_validate, validate_fold_count
from ...svm.dual_problem import SVMType
from ...svm.kernels import KERNEL_NAMES, Kernel
from ...svm.scaled_model import fit_scaled_svm, validate_parameters
from ...svm.smo import SolverOptions
from ...svm.training import SVMTrainingSet
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import format_model_call
from .._common.svm_scaling import plan_scaling
from .._common.training_data import (
    TrainingData,
    build_formula_training_data,
    build_xy_training_data,
    resolve_data_arguments,
)
from ..stats import na_omit
from ._format import TYPE_NAMES
from ._model import SVM


@reject_unknown_arguments
def svm(
    x: Any = None,
    y: Any = None,
    *,
    formula: str | None = None,
    data: Any = None,
    scale: Any = True,
    type: str | None = None,
    kernel: str = "radial",
    degree: float = 3,
    gamma: float | None = None,
    coef0: float = 0,
    cost: float = 1,
    nu: float = 0.5,
    class_weights: Mapping[Any, float] | str | None = None,
    cachesize: float = 40,
    tolerance: float = 0.001,
    epsilon: float = 0.1,
    shrinking: bool = True,
    cross: int = 0,
    probability: bool = False,
    fitted: bool = True,
    subset: Any = None,
    na_action: Any = na_omit,
    r_scaling: bool = False,
    max_iter: int | None = None,
) -> SVM:
    """Fit a support vector machine for classification, regression or novelty detection.

    Call it as `svm("y ~ .", data=frame)` or as `svm(x, y)`. With more than two classes, one SVM is
    fitted to each pair of classes, and the pairs vote.

    Parameters
    ----------
    x : str, array-like, DataFrame or sparse matrix, optional
        The numeric predictors, or a formula.
    y : array-like, optional
        The response. If `x` is a formula, this argument may hold the data.
    formula : str, optional
        An R formula, as an alternative to `x` and `y`. Factors become dummy variables.
    data : DataFrame, optional
        The variables of the formula.
    scale : bool or array-like of bool, default=True
        Whether to standardize the predictors: one flag, or one per column (per term with a
        formula). Unless all flags are false, a regression's response is standardized too. Constant
        columns are ignored, and factors and sparse data are not scaled.
    type : str, optional
        One of "C-classification", "nu-classification", "one-classification", "eps-regression" and
        "nu-regression", or a unique prefix. The default is "C-classification" for a factor
        response, "eps-regression" for a numeric one, and "one-classification" without a response.
    kernel : {"linear", "polynomial", "radial", "sigmoid"}, default="radial"
        The kernel: `u.v`, `(gamma u.v + coef0)^degree`, `exp(-gamma |u - v|^2)` or `tanh(gamma u.v
        + coef0)`, respectively.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : float, optional
        The kernel coefficient. Larger values give a more flexible fit. The default is 1 / the
        number of columns, counted after dummy coding and without the columns that scaling ignores.
    coef0 : float, default=0
        The constant term of the polynomial and sigmoid kernels.
    cost : float, default=1
        The weight of the loss relative to the penalty `|w|^2 / 2`, in C-classification and
        regression. Smaller values give stronger regularization.
    nu : float, default=0.5
        For the nu types and one-classification, an upper bound on the fraction of margin errors and
        a lower bound on the fraction of support vectors.
    class_weights : dict or "inverse", optional
        Multipliers of `cost` by response level; other levels have weight 1. "inverse" uses 1 / the
        class size. In nu-classification, a weight of 2 counts each row twice.
    cachesize : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    tolerance : float, default=0.001
        The solver stops when the largest violation of the optimality conditions is below this
        value.
    epsilon : float, default=0.1
        For eps-regression, the half-width of the tube within which errors have no cost. If the
        response is scaled, the unit is its standard deviation.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    cross : int, default=0
        The number of cross-validation folds, or 0 for none. The scores are stored in `accuracies`
        and `tot_accuracy`, or in `MSE`, `tot_MSE` and `scorrcoeff`.
    probability : bool, default=False
        Whether to calibrate class probabilities (`probA`, `probB`) or a regression's error
        distribution (`sigma`). Like `cross`, this draws from the global RNG.
    fitted : bool, default=True
        Whether to store `fitted`, `residuals` and `decision_values` for the training rows.
    subset : array-like or str, optional
        The training rows, as a mask, as 0-based indices or, with a formula, as an R condition.
    na_action : callable or str, default=na_omit
        The handling of rows with missing values, such as `stats.na_exclude` or `stats.na_fail`.
    r_scaling : bool, default=False
        Whether to reproduce the defects of e1071's scaling rule, under which, for example, one
        constant column disables all scaling. R has no such argument.
    max_iter : int, optional
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. By default,
        the limit is 10 million or 100 per dual variable, whichever is larger, and reaching it
        raises `InputError`. R has no such argument.

    Returns
    -------
    SVM
        The fitted model.

    Raises
    ------
    InputError
        If an argument or the data are invalid, `nu` is infeasible, the solver does not converge, or
        the model has no support vectors.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import e1071
    >>> iris = datasets.load("iris")
    >>> model = e1071.svm("Species ~ .", data=iris)
    >>> model.nSV.tolist()
    [8, 22, 21]
    >>> model.predict(iris.iloc[[0, 50, 100]]).tolist()
    ['setosa', 'versicolor', 'virginica']
    """
    x, y, data, formula = resolve_data_arguments(x, y, data, formula)
    call_arguments = {"x": x, "y": y, "formula": formula, "data": data} | locals()
    # `tune` passes each resample already converted, and never prints the models fitted to it.
    call = "" if isinstance(x, TrainingData) else format_model_call(svm, call_arguments)
    if isinstance(x, TrainingData):
        training = x
    elif formula is None:
        training = build_xy_training_data(x, y, subset, na_action)
    else:
        training = build_formula_training_data(formula, data, subset, na_action)
    row_count, svm_type = training.x.shape[0], _select_svm_type(type, training.y)
    scaling = plan_scaling(
        scale,
        training,
        svm_type.is_regression,
        input_validation.validate_boolean("r_scaling", r_scaling),
    )
    column_count = max(int(np.count_nonzero(~scaling.ignored_columns)), 1)
    kernel_kind = KERNEL_NAMES.index(input_validation.match_option("kernel", kernel, KERNEL_NAMES))
    solver_options = SolverOptions.from_arguments(
        ("tolerance", tolerance), shrinking, ("cachesize", cachesize), max_iter
    )
    kernel_function = Kernel.from_arguments(
        kernel_kind, 1 / column_count if gamma is None else gamma, coef0, degree
    )
    parameters = validate_parameters(
        svm_type, kernel_function, solver_options, ("cost", cost), nu, epsilon
    )
    fold_count = validate_fold_count(cross, row_count)
    is_calibrated = input_validation.validate_boolean("probability", probability)
    if is_calibrated and svm_type is SVMType.ONE_CLASS:
        raise InputError("probability=True is not available for one-classification.")
    classes, target = _encode_response(svm_type, training.y, row_count)
    weights = _resolve_class_weights(svm_type, class_weights, classes)
    training_set = SVMTrainingSet(
        parameters, training.x, target, np.ones(row_count) if classes is None else weights[target]
    )
    with lock_rng(get_shared_rng() if is_calibrated or fold_count else None):
        rng = get_shared_rng() if is_calibrated else None
        model, training_set = fit_scaled_svm(
            training_set, scaling.scaled_columns, scaling.scales_response, rng
        )
        if not len(model.svm.support):
            raise InputError(
                "The model has no support vectors: the response is constant or lies within "
                "epsilon of a constant, or the tolerance is too large."
            )
        fold_predictions = (
            cross_validate(training_set, fold_count, get_shared_rng(), is_calibrated)
            if fold_count
            else None
        )
    scaled = scaling.scaled_columns & ~scaling.ignored_columns
    result = SVM(call, model, training, classes, weights, scaled, is_calibrated)
    if fold_predictions:
        result._set_cross_validation(fold_predictions)
    if input_validation.validate_boolean("fitted", fitted):
        result._set_fitted_values(model.svm.compute_decision_values(training_set.x), target.copy())
    return result


def _select_svm_type(name: str | None, y: Column | None) -> SVMType:
    if name is not None:
        return SVMType(TYPE_NAMES.index(input_validation.match_option("type", name, TYPE_NAMES)))
    if y is None:
        return SVMType.ONE_CLASS
    return SVMType.C_CLASSIFICATION if isinstance(y, Factor) else SVMType.EPS_REGRESSION


def _encode_response(
    svm_type: SVMType, y: Column | None, row_count: int
) -> tuple[Factor | None, Array]:
    """Return the response factor (None without classes), and the codes or values to fit."""
    if svm_type is SVMType.ONE_CLASS:
        return None, np.zeros(row_count)
    if y is None:
        raise InputError(f"{TYPE_NAMES[svm_type]} needs a response.")
    if svm_type.is_regression:
        if isinstance(y, Factor):
            raise InputError("Regression needs a numeric response, not a factor or text.")
        return None, y
    if not isinstance(y, Factor):
        if (y != np.trunc(y)).any():
            raise InputError("Classification needs a factor or integers as the response.")
        y = Factor.from_values(y.astype(np.int64))
    return y, y.codes


def _resolve_class_weights(svm_type: SVMType, class_weights: Any, classes: Factor | None) -> Floats:
    """Return the cost multiplier of each level of `classes`."""
    weights = np.ones(0 if classes is None else len(classes.levels))
    if class_weights is None:
        return weights
    if svm_type is not SVMType.C_CLASSIFICATION:
        report_deviation(f"R ignores class weights in {TYPE_NAMES[svm_type]}.", class_weights=None)
    if classes is None:
        raise InputError(
            f"class_weights do not apply to {TYPE_NAMES[svm_type]}. Omit them, or make the "
            "response a factor to fit a classifier."
        )
    if isinstance(class_weights, str):
        input_validation.match_option("class_weights", class_weights, ["inverse"])
        weights = 1 / np.maximum(np.bincount(classes.codes, minlength=len(weights)), 1)
    elif isinstance(class_weights, (Mapping, pd.Series)):
        for level, weight in class_weights.items():
            name = format_level(level)
            if name not in classes.levels:
                hint = suggest_name(name, classes.levels)
                raise InputError(f"class_weights names the unknown level {name!r}. {hint}")
            code = classes.levels.index(name)
            weights[code] = input_validation.validate_float(
                f"The weight of {name!r}", weight, exclusive_minimum=0
            )
    else:
        raise InputError("class_weights must be a dict from level to weight, or 'inverse'.")
    if svm_type is SVMType.NU_CLASSIFICATION:
        # Only the ratios matter, but the solver's tolerance is absolute, so normalize the mean.
        return weights / weights[classes.codes].mean()
    return weights
