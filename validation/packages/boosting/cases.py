"""The cases of residual boosting, AdaBoost and bagging."""

from ...core.case import Case
from ...core.case_data import use_dataset, use_mixture
from .adapters import ADABOOST, BAGGED_VALUES, BAGGED_VOTES, build_boosting_adapter

_FIXED, _CROSS_VALIDATED = (
    build_boosting_adapter(is_cross_validated=False),
    build_boosting_adapter(is_cross_validated=True),
)
_MCYCLE, _MIXTURE = (
    use_dataset("mcycle").split_rows().to_matrix("accel"),
    use_mixture().split_rows().to_matrix("y"),
)
_SEATS = (
    use_dataset("Carseats")
    .select_columns("Sales", "Price", "Age", "Income")
    .split_rows()
    .to_matrix("Sales")
)
_BOSTON, _SONAR = (
    use_dataset("Boston").split_rows().to_matrix("medv"),
    use_dataset("Sonar").split_rows().to_matrix("Class"),
)

_CALLS = {
    "stumps": (_FIXED, _MCYCLE, "BoostingRegressor(x, y, n_estimators = 200)"),
    "four-regions": (
        _FIXED,
        _SEATS,
        "BoostingRegressor(x, y, n_estimators = 25, max_leaf_nodes = 4)",
    ),
    "polynomial-decay": (
        _FIXED,
        _MCYCLE,
        'BoostingRegressor(x, y, learning_rate = 0.9, decay = "polynomial", decay_rate = 0.3)',
    ),
    "exponential-decay": (
        _FIXED,
        _MCYCLE,
        'BoostingRegressor(x, y, learning_rate = 0.5, decay = "exponential", decay_rate = 0.02)',
    ),
    "rounds-by-cv": (
        _CROSS_VALIDATED,
        _MCYCLE,
        "BoostingRegressor(x, y, n_estimators = 60, learning_rate = 0.3, max_leaf_nodes = 3, cv = 5)",
    ),
    "adaboost": (ADABOOST, _MIXTURE, "AdaBoostClassifier(x, y, n_estimators = 31)"),
    "adaboost-three-regions": (
        ADABOOST,
        _MIXTURE,
        "AdaBoostClassifier(x, y, n_estimators = 15, max_leaf_nodes = 3)",
    ),
    "bagging": (
        BAGGED_VALUES,
        _BOSTON,
        "BaggingRegressor(x, y, n_estimators = 20, max_leaf_nodes = 40)",
    ),
    "bagging-classes": (
        BAGGED_VOTES,
        _SONAR,
        "BaggingClassifier(x, y, n_estimators = 25, max_leaf_nodes = 12)",
    ),
}

CASES = [Case(f"boosting/{name}", *fields) for name, fields in _CALLS.items()]
