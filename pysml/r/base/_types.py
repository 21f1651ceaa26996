"""R's types and classes."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Array
from ..._rlang import containers
from ..._rlang.atomic import (
    find_common_type,
    to_atomic,
)
from ..._rlang.containers import (
    S3Object,
    build_list,
)
from ..._rlang.vector_tools import is_scalar, to_strings
from ._components import attach_class, is_atomic_value, split_components

# R's classes by the package in `pysml.r` and the name of the Python class.
_MODEL_CLASSES = {
    ("stats", "LM"): ("lm",),
    ("stats", "GLM"): ("glm", "lm"),
    ("stats", "LMSummary"): ("summary.lm",),
    ("stats", "GLMSummary"): ("summary.glm",),
    ("stats", "Loess"): ("loess",),
    ("stats", "LoessSummary"): ("summary.loess",),
    ("stats", "SmoothSpline"): ("smooth.spline",),
    ("gam", "Gam"): ("Gam", "glm", "lm"),
    ("gam", "GamSummary"): ("summary.Gam",),
    ("mgcv", "GAM"): ("gam", "glm", "lm"),
    ("mgcv", "GAMSummary"): ("summary.gam",),
    ("gbm", "GBM"): ("gbm",),
    ("mass", "LDA"): ("lda",),
    ("mass", "QDA"): ("qda",),
    ("rpart", "RPart"): ("rpart",),
    ("rpart", "RPartSummary"): ("rpart",),
    ("tree", "Tree"): ("tree",),
    ("tree", "TreeSequence"): ("prune", "tree.sequence"),
    ("tree", "TreeSummary"): ("summary.tree",),
    ("randomforest", "RandomForest"): ("randomForest",),
    ("e1071", "SVM"): ("svm",),
    ("e1071", "Tuning"): ("tune",),
    ("e1071", "TuningSummary"): ("summary.tune",),
    ("kernlab", "KSVM"): ("ksvm",),
    ("caret", "Train"): ("train",),
    ("caret", "ConfusionMatrix"): ("confusionMatrix",),
    ("caret", "ResampledConfusionMatrix"): ("confusionMatrix.train",),
    ("caret", "PreProcess"): ("preProcess",),
    ("caret", "VarImp"): ("varImp.train",),
    ("caret", "Resamples"): ("resamples",),
    ("caret", "ResamplesSummary"): ("summary.resamples",),
    ("caret", "KNN3"): ("knn3",),
    ("caret", "KNNReg"): ("knnreg",),
    ("svmpath", "SVMPathFit"): ("svmpath",),
    ("rocr", "Prediction"): ("prediction",),
    ("rocr", "Performance"): ("performance",),
    ("proc", "Roc"): ("roc",),
    ("proc", "RocTest"): ("htest",),
    ("boot", "Boot"): ("boot",),
    ("boot", "BootIntervals"): ("bootci",),
    ("boot", "GLMCrossValidation"): ("list",),
}
_STORAGE_TYPES = {"factor": "integer", "Date": "double"}
_MODES = {"integer": "numeric", "double": "numeric", "closure": "function"}


def class_(x: Any) -> Array:
    """Return the class of a value in R.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    ndarray of str
        The classes, from the most specific.
    """
    return np.array(_find_classes(x), object)


def typeof(x: Any) -> str:
    """Return the storage type of a value in R.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    str
        The type, such as "double", "list" or "closure".
    """
    if x is None:
        return "NULL"
    if atomic_type := get_atomic_type(x):
        return _STORAGE_TYPES.get(atomic_type, atomic_type)
    if callable(x):
        return "closure"
    if containers.is_list(x) or containers.is_data_frame(x) or _find_model_classes(x):
        return "list"
    raise InputError(f"The R type of a {type(x).__name__} is unknown.")


def mode(x: Any) -> str:
    """Return the mode of a value in R.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    str
        The mode, such as "numeric", "list" or "function".
    """
    return _MODES.get(typeof(x), typeof(x))


def inherits(x: Any, what: Any) -> bool:
    """Test whether a value has one of some classes.

    Parameters
    ----------
    x : object
        An R value.
    what : str or array-like of str
        The classes.

    Returns
    -------
    bool
        The result of the test.
    """
    return not set(_find_classes(x)).isdisjoint(to_strings(what))


def unclass(x: Any) -> Any:
    """Remove the class of a value.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        A plain list, a factor's codes without the levels, or the day numbers of dates.
    """
    if isinstance(x, S3Object) or containers.is_data_frame(x):
        return build_list(*split_components(x))
    if is_atomic_value(x):
        vector = to_atomic(x)
        return replace(vector.coerce(find_common_type([vector])), is_table=False).to_python(
            is_scalar(x)
        )
    if x is None or containers.is_list(x) or callable(x):
        return x
    raise InputError(f"The class of a {type(x).__name__} cannot be removed.")


def set_class(x: Any, value: Any) -> Any:
    """Set the class of a list, like R's `class(x) <- value`.

    Parameters
    ----------
    x : dict
        A list with distinct names.
    value : str, array-like of str or None
        The classes. None removes them.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    classes = tuple(to_strings(value))
    if not classes or classes == ("list",):
        return unclass(x)
    if classes == _find_classes(x):
        return x
    if "data.frame" in classes:
        raise InputError("A list cannot become a data frame by a change of its class.")
    return attach_class(x, classes)


def list_dispatch_classes(x: Any) -> tuple[str, ...]:
    """Return the classes on which S3 methods dispatch, including the implicit ones."""
    classes = _find_classes(x)
    if classes[0] not in ("matrix", "array", "integer", "numeric") or not is_atomic_value(x):
        return classes
    dimension_classes = classes if "array" in classes else ()
    return (*dimension_classes, *dict.fromkeys((typeof(x), mode(x))))


def get_atomic_type(x: Any) -> str | None:
    """Return the type of the normal form of `x`, or None if `x` is not atomic."""
    return to_atomic(x).type if is_atomic_value(x) else None


def _find_model_classes(x: Any) -> tuple[str, ...]:
    package = type(x).__module__.removeprefix("pysml.r.").partition(".")[0]
    classes = _MODEL_CLASSES.get((package, type(x).__name__), ())
    if classes == ("train",) and x.coefnames:
        return ("train", "train.formula")
    has_formula_class = classes in (("svm",), ("randomForest",)) and x.terms is not None
    return (f"{classes[0]}.formula", *classes) if has_formula_class else classes


def _find_classes(x: Any) -> tuple[str, ...]:
    if "r_class" in getattr(x, "__dict__", ()):
        return tuple(x.r_class)  # an S3Object, or a handle to an object in R
    if containers.is_data_frame(x):
        return containers.list_frame_classes(x)
    if not is_atomic_value(x):
        return _find_model_classes(x) or (mode(x),)
    vector = to_atomic(x)
    if vector.is_table:
        return ("table",)
    if vector.dim is not None:
        return ("matrix", "array") if len(vector.dim) == 2 else ("array",)
    if vector.is_ordered:
        return ("ordered", "factor")
    return ("numeric" if vector.type == "double" else vector.type,)
