"""Support vector machines, their regularisation path, and other kernel methods."""

from typing import TYPE_CHECKING

from .._core.lazy import lazy_attributes, lazy_listing

if TYPE_CHECKING:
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
__dir__ = lazy_listing(__name__)
__getattr__ = lazy_attributes(
    __name__,
    {
        "estimators": ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM"],
        "feature_map": ["PolynomialMap"],
        "max_margin": ["MaxMarginClassifier"],
        "multiclass": ["OneVsAllClassifier", "OneVsOneClassifier"],
        "path.estimators": ["SVMPath", "SVMPathCV"],
        "ridge": ["KernelRidge"],
    },
)
