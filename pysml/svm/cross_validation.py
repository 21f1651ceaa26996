"""The cross-validation that e1071's `cross` argument requests, and its scores."""

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.parallel import run_tasks
from .._core.random.random_state import RRandomState
from .._core.scaling import Scaling
from .._core.types import Array, Floats
from .dual_problem import SVMType
from .training import SVMTrainingSet, split_fold, train_svm

# Per fold, the test responses and their predictions.
FoldPredictions = list[tuple[Array, Array]]


def cross_validate(
    training_set: SVMTrainingSet, fold_count: int, rng: RRandomState, is_calibrated: bool
) -> FoldPredictions:
    """Shuffle the rows, and predict each fold with an SVM trained on the other folds."""
    order = rng.draw_permutation(len(training_set.y))

    def predict_fold(fold_index: int) -> tuple[Array, Array]:
        training_rows, test_rows = split_fold(order, fold_count, fold_index)
        svm = train_svm(training_set, training_rows)
        decisions = svm.compute_decision_values(training_set.x[test_rows])
        return training_set.y[test_rows], svm.predict_from_decisions(decisions)

    if is_calibrated:
        # R calibrates each fold's model and discards the result, so only the RNG must advance.
        for fold_index in range(fold_count):
            training_rows, pairs_per_row = split_fold(order, fold_count, fold_index)[0], 1
            if training_set.parameters.svm_type.is_classification:
                pairs_per_row = len(np.unique(training_set.y[training_rows])) - 1
            rng.draw_uniform(len(training_rows) * pairs_per_row)
    return run_tasks("Cross-validating", predict_fold, range(fold_count))


def score_regression_folds(
    folds: FoldPredictions, y_scaling: Scaling | None
) -> tuple[Floats, float, float]:
    """Return the mean squared error per fold and overall, and the squared correlation.

    The errors are converted to the original units of the response with `y_scaling`.
    """
    y_true, y_pred = (np.concatenate(values) for values in zip(*folds, strict=True))
    response_variance = y_scaling.scale[0] ** 2 if y_scaling else 1.0
    fold_errors = np.array([np.mean((y - fit) ** 2) for y, fit in folds]) * response_variance
    total_error = float(np.mean((y_true - y_pred) ** 2) * response_variance)
    with np.errstate(invalid="ignore", divide="ignore"):  # constant predictions give NaN
        return fold_errors, total_error, float(np.corrcoef(y_true, y_pred)[0, 1] ** 2)


def score_classification_folds(folds: FoldPredictions, svm_type: SVMType) -> tuple[Floats, float]:
    """Return the accuracy in percent, per fold and overall.

    For a one-class SVM, a prediction is correct if it is an inlier.
    """
    is_correct = [fit if svm_type is SVMType.ONE_CLASS else y == fit for y, fit in folds]
    fold_accuracies = np.array([100 * fold.sum() / len(fold) for fold in is_correct])
    return fold_accuracies, float(
        100 * np.concatenate(is_correct).sum() / sum(map(len, is_correct))
    )


def validate_fold_count(cross: object, row_count: int) -> int:
    """Return the argument `cross` as a number of folds, which is 0 for no cross-validation."""
    fold_count = input_validation.validate_integer("cross", cross)
    if fold_count == 1 or fold_count > row_count:
        raise InputError(
            f"cross must be 0, or from 2 to the number of rows ({row_count}), not {fold_count}."
        )
    return fold_count
