"""The registry of the methods of `train`. A family's module is imported when it is used."""

from importlib import import_module
from typing import Any

from ...._core.errors import InputError, suggest_name
from .._interface import Method

_NAMES_BY_MODULE = {
    "additive": ("gam", "gamLoess", "gamSpline"),
    "boosting": ("gbm",),
    "discriminant": ("lda", "qda"),
    "forest": ("rf",),
    "linear": ("glm", "lm"),
    "neighbors": ("knn",),
    "svm": ("svmLinear", "svmLinear2", "svmPoly", "svmRadial", "svmRadialCost", "svmRadialSigma"),
    "trees": ("rpart", "rpart1SE", "rpart2"),
}
MODULE_BY_METHOD = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}


def get_method(name: Any) -> Method:
    """Return the method that caret calls `name`."""
    if not isinstance(name, str) or name not in MODULE_BY_METHOD:
        raise InputError(f"pysml has no method {name!r}. {suggest_name(name, MODULE_BY_METHOD)}")
    return import_module(f"{__name__}.{MODULE_BY_METHOD[name]}").METHODS[name]
