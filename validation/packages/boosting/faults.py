"""Faults in residual boosting, AdaBoost and bagging, each of which must fail the named cases."""

from functools import partial

from pysml.boosting import AdaBoostClassifier, BaggingRegressor, BoostingRegressor

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The learning rate is 0.1% too large",
        ("boosting/stumps", "boosting/polynomial-decay", "boosting/rounds-by-cv"),
        partial(patch_result, BoostingRegressor, "_compute_learning_rate", lambda r: 1.001 * r),
    ),
    LibraryFault(
        "AdaBoost's votes are halved",
        ("boosting/adaboost",),
        partial(patch_result, AdaBoostClassifier, "decision_function", lambda votes: votes / 2),
    ),
    LibraryFault(
        "The out-of-bag error is a root mean square",
        ("boosting/bagging",),
        partial(patch_result, BaggingRegressor, "_compute_error", lambda error: error**0.5),
    ),
]
