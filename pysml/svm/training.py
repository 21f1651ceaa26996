"""SVM training: one-versus-one classification and probability calibration."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from .._core.errors import InputError
from .._core.parallel import run_tasks
from .._core.progress import collect_with_progress
from .._core.random.random_state import RRandomState
from .._core.types import Array, Floats, Ints, Matrix
from . import probability
from .dual_problem import KernelExpansion, SVMParameters, fit_expansion
from .fitted_model import SVMModel
from .kernels import PRECOMPUTED

_CALIBRATION_FOLDS = 5
_NO_CLASSES = np.empty(0, np.int64)


@dataclass(frozen=True)
class SVMTrainingSet:
    """The parameters and data of a fit. `y` holds class codes or regression targets.

    The functions of this module select a subset through `rows`, an array of indices in training
    order.
    """

    parameters: SVMParameters
    x: Matrix
    y: Array
    weights: Floats

    def select_training_input(self, rows: Ints) -> Matrix:
        """Return the points at `rows`, or their square submatrix of a precomputed kernel."""
        return self.x[np.ix_(rows, rows)] if self._is_precomputed else self.x[rows]

    def select_vectors(self, rows: Ints) -> Matrix:
        return np.empty((len(rows), 0)) if self._is_precomputed else self.x[rows]

    @property
    def _is_precomputed(self) -> bool:
        return self.parameters.kernel.kind == PRECOMPUTED


def train_svm(
    training_set: SVMTrainingSet,
    rows: Ints,
    calibration_rng: RRandomState | None = None,
    n_jobs: int | None = None,
) -> SVMModel:
    """Train an SVM on `rows`. If `calibration_rng` is given, also calibrate probabilities."""
    if training_set.parameters.svm_type.is_classification:
        return _train_classifier(training_set, rows, calibration_rng, n_jobs)
    svm = _train_single_expansion(training_set, rows)
    if not calibration_rng:
        return svm
    if len(rows) < 2:
        raise InputError(
            "probability=True needs at least two rows, because it calibrates on held-out rows."
        )
    order = rows[calibration_rng.draw_permutation(len(rows))]
    residuals = training_set.y[order] - _cross_validate_decisions(training_set, order, n_jobs)
    return replace(svm, sigma=probability.estimate_laplace_scale(residuals))


def split_fold(order: Ints, fold_count: int, fold_index: int) -> tuple[Ints, Ints]:
    """Return the training rows and the test rows of one contiguous fold of `order`."""
    start, stop = fold_index * len(order) // fold_count, (fold_index + 1) * len(order) // fold_count
    return np.concatenate([order[:start], order[stop:]]), order[start:stop]


def _fit_rows(training_set: SVMTrainingSet, rows: Ints) -> KernelExpansion:
    y = training_set.y[rows].astype(np.float64)
    return fit_expansion(
        training_set.parameters,
        training_set.select_training_input(rows),
        y,
        training_set.weights[rows],
    )


def _train_single_expansion(training_set: SVMTrainingSet, rows: Ints) -> SVMModel:
    fit = _fit_rows(training_set, rows)
    is_support = fit.coef != 0
    return SVMModel(
        training_set.parameters,
        _NO_CLASSES,
        _NO_CLASSES,
        rows[is_support],
        training_set.select_vectors(rows[is_support]),
        fit.coef[is_support, None],
        np.array([fit.rho]),
        np.array([fit.iteration_count]),
        np.array([fit.cost]),
    )


def _cross_validate_decisions(
    training_set: SVMTrainingSet, order: Ints, n_jobs: int | None
) -> Floats:
    """Return out-of-fold decision values for the rows in `order`.

    For classification, `training_set.y` must hold +1 and -1.
    """

    def predict_fold(fold_index: int) -> Floats:
        training_rows, test_rows = split_fold(order, _CALIBRATION_FOLDS, fold_index)
        signs = training_set.y[training_rows]
        if training_set.parameters.svm_type.is_classification:
            if abs(signs.sum()) == len(signs):  # at most one class remains
                return np.full(len(test_rows), float(np.sign(signs.sum())))
            training_rows = np.concatenate([training_rows[signs > 0], training_rows[signs < 0]])
        svm = _train_single_expansion(training_set, training_rows)
        # Platt's fit amplifies rounding differences when the decision values are nearly equal.
        x_test = training_set.x[test_rows]
        return svm.compute_decision_values(x_test, use_r_summation_order=True)[:, 0]

    return np.concatenate(run_tasks("Calibrating", predict_fold, range(_CALIBRATION_FOLDS), n_jobs))


def _train_classifier(
    training_set: SVMTrainingSet,
    rows: Ints,
    calibration_rng: RRandomState | None,
    n_jobs: int | None,
) -> SVMModel:
    codes = training_set.y[rows]
    classes = np.array(list(dict.fromkeys(codes.tolist())))
    class_rows = [rows[codes == code] for code in classes]
    pairs = list(combinations(range(len(classes)), 2))

    def select_pair(pair: tuple[int, int]) -> tuple[SVMTrainingSet, Ints]:
        signs = np.where(training_set.y == classes[pair[0]], 1, -1)
        pair_rows = np.concatenate([class_rows[class_index] for class_index in pair])
        return replace(training_set, y=signs), pair_rows

    fits = run_tasks(
        "Fitting class pairs", lambda pair: _fit_rows(*select_pair(pair)), pairs, n_jobs
    )
    class_coefs = [np.zeros((len(indices), len(classes) - 1)) for indices in class_rows]
    for (i, j), fit in zip(pairs, fits, strict=True):
        first_count = len(class_rows[i])
        class_coefs[i][:, j - 1] = fit.coef[:first_count]
        class_coefs[j][:, i] = fit.coef[first_count:]
    coefs = np.concatenate(class_coefs)
    is_support = coefs.any(axis=1)
    support = np.concatenate(class_rows)[is_support]
    sigmoid_parameters = None
    if calibration_rng:
        calibrate_pair = partial(_calibrate_pair, rng=calibration_rng, n_jobs=n_jobs)
        pair_sigmoids = (calibrate_pair(*select_pair(pair)) for pair in pairs)
        sigmoid_parameters = np.array(
            collect_with_progress("Calibrating", pair_sigmoids, len(pairs))
        )
    return SVMModel(
        training_set.parameters,
        classes,
        np.array([np.count_nonzero(block.any(axis=1)) for block in class_coefs]),
        support,
        training_set.select_vectors(support),
        coefs[is_support],
        np.array([fit.rho for fit in fits]),
        np.array([fit.iteration_count for fit in fits]),
        np.array([fit.cost for fit in fits]),
        sigmoid_parameters,
    )


def _calibrate_pair(
    training_set: SVMTrainingSet, rows: Ints, rng: RRandomState, n_jobs: int | None
) -> tuple[float, float]:
    """Fit Platt's sigmoid to the out-of-fold decision values of one class pair."""
    permutation, decisions = rng.draw_permutation(len(rows)), np.empty(len(rows))
    decisions[permutation] = _cross_validate_decisions(training_set, rows[permutation], n_jobs)
    return probability.fit_sigmoid(decisions, training_set.y[rows])
