"""The results of `ksvm` that come from resampling: `cross` and `prob_model`."""

from dataclasses import replace

from ..._core.deviations import report_deviation
from ..._core.random.random_state import get_shared_rng
from ...svm.ksvm import resampling
from ...svm.ksvm.model import KSVMModel
from ...svm.ksvm.problem import KSVMProblem


def compute_cross_error(
    model: KSVMModel, problem: KSVMProblem, fold_problem: KSVMProblem, fold_count: int
) -> float:
    """Return the cross-validated error rate, or the mean squared error in the response's unit."""
    error = resampling.cross_validate(fold_problem, problem.y, fold_count, get_shared_rng())
    return error * float(model.y_scaling.scale[0]) ** 2 if model.y_scaling else error


def calibrate_model(
    model: KSVMModel, problem: KSVMProblem, fold_problem: KSVMProblem, r_laplace_width: bool
) -> KSVMModel:
    """Add the sigmoids of a classifier, or the width of a regression's error distribution."""
    rng = get_shared_rng()
    if model.svm_type.is_classification:
        return replace(model, sigmoids=resampling.calibrate_pairs(problem, rng, fold_problem))
    if not model.svm_type.is_regression:
        return model
    rows, values = resampling.predict_calibration_folds(problem, rng)
    predictions = model.convert_decisions(values[:, None])
    if not r_laplace_width:
        description = "R computes the Laplace width from the predictions, not from the residuals."
        report_deviation(description, r_laplace_width=True)
        predictions = predictions - model.convert_decisions(problem.y[rows, None])
    return replace(model, laplace_width=resampling.estimate_laplace_width(predictions))
