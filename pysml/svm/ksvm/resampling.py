"""Cross-validation and probability calibration, with the folds that `ksvm` draws."""

from dataclasses import replace

import numpy as np

from ..._core import extended_sum
from ..._core.errors import InputError
from ..._core.progress import collect_with_progress
from ..._core.random.random_state import RRandomState
from ..._core.types import Array, Floats, Ints
from ..probability import fit_sigmoid
from .problem import KSVMProblem

_CALIBRATION_FOLD_COUNT = 3
_HESSIAN_RIDGE = 1e-3
_OUTLIER_DEVIATIONS = 5


def predict_folds(
    problem: KSVMProblem, order: Ints, fold_count: int, returns_decisions: bool = False
) -> list[tuple[Ints, Array]]:
    """Assign the rows in `order` to folds in rotation. Return each fold's rows and predictions."""
    # R shrinks the active set in every resampling fit, whatever `shrinking` is.
    options = problem.parameters.solver_options
    if not options.shrinking:
        parameters = replace(problem.parameters, solver_options=replace(options, shrinking=True))
        problem = replace(problem, parameters=parameters)
    folds = [order[start::fold_count] for start in range(fold_count)]

    def predict_fold(index: int) -> tuple[Ints, Array]:
        model = problem.fit_rows(np.concatenate(folds[:index] + folds[index + 1 :]))
        values = problem.evaluate_rows(model, folds[index])
        return folds[index], values[:, 0] if returns_decisions else model.convert_decisions(values)

    return collect_with_progress("Resampling", map(predict_fold, range(fold_count)), fold_count)


def cross_validate(problem: KSVMProblem, y: Array, fold_count: int, rng: RRandomState) -> float:
    """Return the mean squared error for `y`, or else the mean of the folds' error rates."""
    folds = predict_folds(problem, rng.draw_sample(len(y), len(y)), fold_count)
    if problem.parameters.svm_type.is_regression:
        return float(sum(((values - y[rows]) ** 2).sum() for rows, values in folds) / len(y))
    return float(np.mean([np.mean(values != y[rows]) for rows, values in folds]))


def calibrate_pairs(
    problem: KSVMProblem, rng: RRandomState, fold_problem: KSVMProblem | None = None
) -> Floats:
    """Return Platt's A and B for each class pair, fitted to out-of-fold decision values.

    `fold_problem` replaces `problem` in the fits to the folds.
    """
    sigmoids = []
    for rows in problem.list_pair_rows(np.arange(len(problem.y)))[1]:
        first_code = problem.y[rows[0]]
        class_rows = np.split(rows, [np.count_nonzero(problem.y[rows] == first_code)])
        if min(map(len, class_rows)) < 2:
            raise InputError("prob_model=True needs at least two rows of each class.")
        order = np.concatenate([part[rng.draw_sample(len(part), len(part))] for part in class_rows])
        test_rows, decisions = _collect_decisions(fold_problem or problem, order)
        signs = np.where(problem.y[test_rows] == first_code, -1.0, 1.0)
        sigmoids.append(fit_sigmoid(decisions, signs, _HESSIAN_RIDGE))
    return np.array(sigmoids)


def predict_calibration_folds(problem: KSVMProblem, rng: RRandomState) -> tuple[Ints, Floats]:
    """Return all rows of a regression in a random order, and their out-of-fold predictions."""
    if (row_count := len(problem.y)) < _CALIBRATION_FOLD_COUNT:
        raise InputError(f"prob_model=True needs at least {_CALIBRATION_FOLD_COUNT} rows.")
    return _collect_decisions(problem, rng.draw_sample(row_count, row_count))


def estimate_laplace_width(values: Floats) -> float:
    """Return the mean of `abs(values)`, counting those beyond five standard deviations as 0."""
    magnitudes = np.abs(values)
    is_outlier = magnitudes > _OUTLIER_DEVIATIONS * extended_sum.compute_sd(values)
    return float(magnitudes[~is_outlier].sum() / len(values))


def _collect_decisions(problem: KSVMProblem, order: Ints) -> tuple[Ints, Floats]:
    folds = predict_folds(problem, order, _CALIBRATION_FOLD_COUNT, returns_decisions=True)
    rows, decisions = zip(*folds, strict=True)
    return np.concatenate(rows), np.concatenate(decisions)
