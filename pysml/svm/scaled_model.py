"""An SVM with the standardization of its data, shared by the estimators and the R interface."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.random.random_state import RRandomState
from .._core.scaling import Scaling, find_constant_columns
from .._core.types import Array, Bools, Floats, Matrix
from .dual_problem import SVMParameters, SVMType, validate_nu
from .fitted_model import SVMModel
from .kernels import Kernel
from .smo import SolverOptions
from .training import SVMTrainingSet, train_svm


@dataclass(frozen=True)
class ScaledSVMModel:
    """An SVM fitted to standardized data.

    Coefficients and decision values are in scaled units. Inputs and predictions are in the original
    units.
    """

    svm: SVMModel
    x_scaling: Scaling | None
    y_scaling: Scaling | None

    def compute_decision_values(self, x: Matrix, n_jobs: int | None = None) -> Floats:
        if self.x_scaling:
            x = self.x_scaling.transform(x.toarray() if hasattr(x, "toarray") else x)
        return self.svm.compute_decision_values(x, n_jobs)

    def predict_from_decisions(self, decisions: Floats) -> Array:
        predictions = self.svm.predict_from_decisions(decisions)
        return self.y_scaling.inverse_transform(predictions) if self.y_scaling else predictions


def validate_parameters(
    svm_type: SVMType,
    kernel: Kernel,
    solver_options: SolverOptions,
    cost: tuple[str, Any],
    nu: Any,
    epsilon: Any,
) -> SVMParameters:
    """Validate the hyperparameters, checking ranges only for those that `svm_type` uses.

    `cost` is the pair of the caller's parameter name and its value.
    """
    uses_cost = svm_type is SVMType.C_CLASSIFICATION or svm_type.is_regression
    uses_nu = svm_type not in (SVMType.C_CLASSIFICATION, SVMType.EPS_REGRESSION)
    return SVMParameters(
        svm_type,
        kernel,
        input_validation.validate_float(*cost, exclusive_minimum=0 if uses_cost else -np.inf),
        input_validation.validate_float("nu", nu, exclusive_minimum=0, maximum=1)
        if uses_nu
        else input_validation.validate_float("nu", nu),
        input_validation.validate_float(
            "epsilon", epsilon, minimum=0 if svm_type is SVMType.EPS_REGRESSION else -np.inf
        ),
        solver_options,
    )


def fit_scaled_svm(
    training_set: SVMTrainingSet,
    scaled_columns: Bools,
    scales_response: bool,
    calibration_rng: RRandomState | None,
    n_jobs: int | None = None,
) -> tuple[ScaledSVMModel, SVMTrainingSet]:
    """Standardize `scaled_columns` and train on the rows that have a positive weight.

    `scales_response` applies only to regression. Return the model and the scaled training set.
    """
    parameters = training_set.parameters
    x = training_set.x
    y = training_set.y
    weights = training_set.weights
    rows = np.flatnonzero(weights)
    if parameters.svm_type.is_classification:
        parameters = _validate_class_sizes(parameters, np.bincount(y[rows], weights[rows]))
    x_scaling = y_scaling = None
    if scaled_columns.any():
        x_scaling = Scaling.from_matrix(x if len(rows) == len(x) else x[rows], scaled_columns)
        x = x_scaling.transform(x)
    if scales_response and parameters.svm_type.is_regression and not find_constant_columns(y[rows]):
        y_scaling = Scaling.from_matrix(y[rows, None], np.array([True]))
        y = y_scaling.transform(y)
    scaled_set = SVMTrainingSet(parameters, x, y, weights)
    return ScaledSVMModel(
        train_svm(scaled_set, rows, calibration_rng, n_jobs), x_scaling, y_scaling
    ), scaled_set


def _validate_class_sizes(parameters: SVMParameters, class_sizes: Floats) -> SVMParameters:
    class_sizes = class_sizes[class_sizes > 0]
    if len(class_sizes) < 2:
        raise InputError("The response has only one class. Classification needs two or more.")
    input_validation.validate_class_count(len(class_sizes))
    if parameters.svm_type is SVMType.NU_CLASSIFICATION:
        return replace(parameters, nu=validate_nu(parameters.nu, class_sizes))
    return parameters
