"""Training of a `ksvm` model on standardized arrays."""

from dataclasses import replace

import numpy as np

from ..._core.random.random_state import RRandomState
from ..dual_problem import SVMType, validate_nu
from .model import KSVMModel
from .problem import KSVMParameters, KSVMProblem
from .resampling import calibrate_pairs
from .scaled_data import ScaledData


def fit_ksvm(
    data: ScaledData, parameters: KSVMParameters, calibration_rng: RRandomState | None = None
) -> KSVMModel:
    """Fit a model to all rows. With `calibration_rng`, a classifier also has probabilities."""
    problem = KSVMProblem.from_data(parameters, data.x, data.y)
    model = fit_problem(problem, data)
    if calibration_rng is None or not parameters.svm_type.is_classification:
        return model
    return replace(model, sigmoids=calibrate_pairs(problem, calibration_rng))


def fit_problem(problem: KSVMProblem, data: ScaledData) -> KSVMModel:
    """Fit a model to all rows of `problem`, and give it the scaling of `data`."""
    if problem.parameters.svm_type is SVMType.NU_CLASSIFICATION:
        class_sizes = np.bincount(problem.y)
        validate_nu(problem.parameters.nu, class_sizes[class_sizes > 0])
    model = problem.fit_rows(np.arange(len(problem.y)))
    return replace(model, x_scaling=data.x_scaling, y_scaling=data.y_scaling)
