from .estimators import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from .feature_map import PolynomialMap
from .max_margin import MaxMarginClassifier
from .multiclass import OneVsAllClassifier, OneVsOneClassifier
from .path.estimators import SVMPath, SVMPathCV
from .ridge import KernelRidge

__all__ = [
    "SVC",
    "SVR",
    "KernelRidge",
    "MaxMarginClassifier",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "OneVsAllClassifier",
    "OneVsOneClassifier",
    "PolynomialMap",
    "SVMPath",
    "SVMPathCV",
]
