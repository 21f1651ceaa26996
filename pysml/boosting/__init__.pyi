from .adaboost import AdaBoostClassifier
from .bagging import BaggingClassifier, BaggingRegressor
from .estimators import GBMClassifier, GBMRegressor
from .residual_boosting import BoostingRegressor

__all__ = [
    "AdaBoostClassifier",
    "BaggingClassifier",
    "BaggingRegressor",
    "BoostingRegressor",
    "GBMClassifier",
    "GBMRegressor",
]
