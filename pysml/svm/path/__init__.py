"""The regularization path of the two-class SVM (Hastie, Rosset, Tibshirani and Zhu 2004)."""

from .path_solver import PrecisionError, extend_path, trace_path
from .solution import RegularizationPath

__all__ = ["PrecisionError", "RegularizationPath", "extend_path", "trace_path"]
