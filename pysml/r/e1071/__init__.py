"""R's e1071 package: support vector machines and tuning."""

from ._fit import svm
from ._model import SVM
from ._tune import best_svm, best_tune, tune, tune_control, tune_svm
from ._tune_result import Tuning

__all__ = ["SVM", "Tuning", "best_svm", "best_tune", "svm", "tune", "tune_control", "tune_svm"]
