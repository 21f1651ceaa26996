from .estimators import BackfittingClassifier, BackfittingRegressor
from .penalized.estimators import GAMClassifier, GAMRegressor

__all__ = ["BackfittingClassifier", "BackfittingRegressor", "GAMClassifier", "GAMRegressor"]
