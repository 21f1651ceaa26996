"""The `ksvm` function: validation of kernlab's arguments, and construction of the model."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng, lock_rng
from ..._core.types import Floats
from ...svm.cross_validation import validate_fold_count
from ...svm.dual_problem import SVMType
from ...svm.kernels import LINEAR, Kernel
from ...svm.ksvm.bandwidth import estimate_sigma
from ...svm.ksvm.kernels import KernelFunction
from ...svm.ksvm.problem import KSVMParameters, KSVMProblem
from ...svm.ksvm.training import fit_problem
from ...svm.scaled_model import validate_parameters
from ...svm.smo import SolverOptions
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import format_model_call
from ..stats import na_omit
from . import _response
from ._data import read_kernel_values, read_training_data, scale_training_data
from ._kernel_matrix import KernelMatrix
from ._kernels import CONSTRUCTORS, to_kernel_function
from ._model import KSVM
from ._resampling import calibrate_model, compute_cross_error

_KERNELS_WITH_ESTIMATE = ("rbfdot", "laplacedot")
_PARAMETER_NAMES = {
    SVMType.C_CLASSIFICATION: ("C",),
    SVMType.NU_CLASSIFICATION: ("nu",),
    SVMType.ONE_CLASS: ("nu",),
    SVMType.EPS_REGRESSION: ("epsilon", "C"),
    SVMType.NU_REGRESSION: ("epsilon", "nu"),
}


@reject_unknown_arguments
def ksvm(
    x: Any,
    y: Any = None,
    *,
    data: Any = None,
    scaled: Any = True,
    type: str | None = None,
    kernel: Any = "rbfdot",
    kpar: Any = "automatic",
    C: float = 1,
    nu: float = 0.2,
    epsilon: float = 0.1,
    prob_model: bool = False,
    class_weights: Mapping[Any, float] | None = None,
    cross: int = 0,
    fit: bool = True,
    cache: float = 40,
    tol: float = 0.001,
    shrinking: bool = True,
    subset: Any = None,
    na_action: Any = na_omit,
    max_iter: int | None = None,
    r_scaling: bool = False,
    r_labels: bool = False,
    r_kernels: bool = False,
    r_laplace_width: bool = False,
) -> KSVM:
    """Fit a support vector machine for classification, regression or novelty detection.

    Call it as `ksvm("y ~ .", data=frame)`, as `ksvm(x, y)`, or with a `KernelMatrix` as `x`. With
    more than two classes, one SVM is fitted to each pair of classes, and the pairs vote.

    Parameters
    ----------
    x : str, array-like, DataFrame or KernelMatrix
        A formula, the numeric predictors, or the square matrix of their kernel values.
    y : array-like, optional
        The response. If `x` is a formula, this argument may hold the data.
    data : DataFrame, optional
        The variables of the formula. Factors become dummy variables.
    scaled : bool or array-like of bool, default=True
        Whether to standardize the predictors: one flag, or one per column (per term with a
        formula). Unless all flags are false, a regression's response is standardized too. Constant
        columns are ignored, and factors and kernel matrices are not scaled.
    type : {"C-svc", "nu-svc", "one-svc", "eps-svr", "nu-svr"}, optional
        The default is "C-svc" for a factor response, "eps-svr" for a numeric one, and "one-svc"
        without a response.
    kernel : str, Kernel or callable, default="rbfdot"
        A kernel such as `rbfdot(sigma=0.1)`, a constructor or its name, a symmetric function of two
        vectors, or "matrix" if `x` holds kernel values.
    kpar : dict or "automatic", default="automatic"
        The arguments of the constructor that `kernel` names. For "rbfdot" and "laplacedot",
        "automatic" takes the mean of the outer values of `sigest`, which draws from the global RNG.
        For other kernels it takes the defaults and, as R does, prints a message.
    C : float, default=1
        The weight of the loss relative to the penalty `|w|^2 / 2`. Infinity gives a hard margin.
    nu : float, default=0.2
        For the nu types and "one-svc", at most this fraction of the rows violate the margin, and at
        least this fraction are support vectors.
    epsilon : float, default=0.1
        For "eps-svr", the half-width of the tube within which errors have no cost. If the response
        is scaled, the unit is its standard deviation.
    prob_model : bool, default=False
        Whether to calibrate class probabilities, or a regression's error distribution, on three
        folds. This draws from the global RNG.
    class_weights : dict, optional
        For "C-svc", multipliers of `C` by response level. Other levels have the weight 1.
    cross : int, default=0
        The number of cross-validation folds, or 0 for none. This draws from the global RNG.
    fit : bool, default=True
        Whether to store `fitted` and `error`.
    cache : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    tol : float, default=0.001
        The largest violation of the optimality conditions at which the solver stops.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    subset : array-like or str, optional
        The training rows, as a mask, as 0-based indices or, with a formula, as an R condition.
    na_action : callable or str, default=na_omit
        The handling of rows with missing values, such as `stats.na_fail`.
    max_iter : int, optional
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. By default,
        reaching 10 million iterations raises `InputError`. R has no such argument.
    r_scaling : bool, default=False
        Whether a constant column disables all scaling, as it does in R.
    r_labels : bool, default=False
        Whether to reproduce R's confusion of the classes, if a level has no rows or with
        `class_weights`.
    r_kernels : bool, default=False
        Whether to reproduce R's wrong values of "anovadot" and "splinedot": in training on data
        with zeros, and for "anovadot" in predictions with a `degree` other than 1.
    r_laplace_width : bool, default=False
        Whether a regression's `prob_model` describes the predictions, as it does in R, instead of
        the residuals.

    Returns
    -------
    KSVM
        The fitted model.

    Raises
    ------
    InputError
        If an argument or the data are invalid, `nu` is infeasible, the solver does not converge, or
        the model has no support vectors.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import kernlab
    >>> iris = datasets.load("iris")
    >>> model = kernlab.ksvm("Species ~ .", data=iris, kpar={"sigma": 0.25})
    >>> model.nSV
    51
    >>> model.predict(iris.iloc[[0, 50, 100]]).tolist()
    ['setosa', 'versicolor', 'virginica']
    """
    call = format_model_call(ksvm, locals())
    prob_model, fit, r_labels, r_kernels, r_laplace_width = _validate_flags(
        prob_model=prob_model,
        fit=fit,
        r_labels=r_labels,
        r_kernels=r_kernels,
        r_laplace_width=r_laplace_width,
    )
    kernel = None if isinstance(x, KernelMatrix) else _match_kernel(kernel)
    if kernel is None:
        training, scaled = read_kernel_values(x, y, data, subset), False
    else:
        training = read_training_data(x, y, data, subset, na_action)
    row_count, svm_type = len(training.x), _response.select_svm_type(type, training.y)
    response = _response.encode_response(svm_type, training.y, row_count)
    weights = _response.read_class_weights(svm_type, class_weights)
    parameters = replace(
        _validate_parameters(svm_type, C, nu, epsilon),
        class_weights=_response.assign_class_weights(weights, response, r_labels),
        solver_options=SolverOptions.from_arguments(
            ("tol", tol), shrinking, ("cache", cache), max_iter
        ),
    )
    fold_count = validate_fold_count(cross, row_count)
    scaled_data = scale_training_data(
        training, response.target, svm_type.is_regression, scaled, r_scaling
    )
    is_random = prob_model or fold_count > 0
    with lock_rng(get_shared_rng() if is_random else None):
        parameters = replace(parameters, kernel=_build_kernel(kernel, kpar, scaled_data.x))
        problem = KSVMProblem.from_data(parameters, scaled_data.x, scaled_data.y, r_kernels)
        model, cross_error = fit_problem(problem, scaled_data), -1.0
        if is_random:
            fold_problem = _response.build_fold_problem(problem, weights, response, r_labels)
        if fold_count:
            cross_error = compute_cross_error(model, problem, fold_problem, fold_count)
        if prob_model:
            model = calibrate_model(model, problem, fold_problem, r_laplace_width)
    if svm_type.is_classification:
        model = replace(model, classes=_response.select_predicted_codes(model.classes, r_labels))
    values = {"C": parameters.cost, "nu": parameters.nu, "epsilon": parameters.epsilon}
    result = KSVM(
        call,
        model,
        training,
        replace(response, target=scaled_data.y),
        scaled_data.scaled_columns,
        {name: values[name] for name in _PARAMETER_NAMES[svm_type]},
        cross_error,
    )
    if fit:
        decisions = problem.evaluate_rows(model, np.arange(row_count))
        is_regression = svm_type.is_regression
        result._fitted = decisions[:, 0] if is_regression else model.convert_decisions(decisions)
    return result


def _validate_flags(**flags: Any) -> list[bool]:
    return [input_validation.validate_boolean(name, value) for name, value in flags.items()]


def _validate_parameters(svm_type: SVMType, cost: Any, nu: Any, epsilon: Any) -> KSVMParameters:
    is_hard_margin = isinstance(cost, float) and cost == math.inf
    if is_hard_margin and svm_type is SVMType.NU_REGRESSION:
        raise InputError('C must be finite with type="nu-svr".')
    checked = validate_parameters(
        svm_type, Kernel(LINEAR), SolverOptions(), ("C", 1 if is_hard_margin else cost), nu, epsilon
    )
    cost = math.inf if is_hard_margin else checked.cost
    return KSVMParameters(svm_type, None, cost, checked.nu, checked.epsilon)


def _match_kernel(kernel: Any) -> str | KernelFunction | None:
    """Return a constructor's name, a complete kernel, or None for a kernel matrix."""
    if isinstance(kernel, str):
        name = input_validation.match_option("kernel", kernel, [*CONSTRUCTORS, "matrix"])
        return None if name == "matrix" else name
    if callable(kernel) and kernel in CONSTRUCTORS.values():
        return kernel.__name__
    return to_kernel_function(kernel)


def _build_kernel(
    kernel: str | KernelFunction | None, kpar: Any, x: Floats
) -> KernelFunction | None:
    """Complete the result of `_match_kernel` with `kpar`, given the scaled data `x`."""
    if not isinstance(kernel, str):
        return kernel
    if isinstance(kpar, str):
        input_validation.match_option("kpar", kpar, ["automatic"])
        if kernel in _KERNELS_WITH_ESTIMATE:
            return KernelFunction(kernel, {"sigma": estimate_sigma(x, get_shared_rng())})
        print(" Setting default kernel parameters  ")
        kpar = {}
    elif kpar is None or (isinstance(kpar, list) and not kpar):
        kpar = {}
    if not isinstance(kpar, Mapping):
        raise InputError('kpar must be "automatic" or a dict such as {"sigma": 0.1}.')
    return to_kernel_function(CONSTRUCTORS[kernel](**{str(key): kpar[key] for key in kpar}))
