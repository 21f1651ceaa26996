"""kernlab's accessor functions, each of which returns one slot of a model."""

from collections.abc import Callable
from typing import Any

from ..._core import input_validation
from ..._core.types import Floats, Ints
from .._common.arguments import validate_model_type
from ._kernels import Kernel
from ._model import KSVM

_DOCSTRING = """Return the slot `{name}` of a model.

    Parameters
    ----------
    object : KSVM
        The fitted model.

    Returns
    -------
    {result_type}
        {description}
    """


def _define_accessor(name: str, result_type: str) -> Callable[[KSVM], Any]:
    def get_slot(object: KSVM) -> Any:
        return getattr(validate_model_type("ksvm", KSVM, object), name)

    description = _DESCRIPTIONS.get(name) or getattr(KSVM, name).__doc__
    get_slot.__name__ = get_slot.__qualname__ = name
    get_slot.__doc__ = _DOCSTRING.format(
        name=name, result_type=result_type, description=description
    )
    return get_slot


# The other slots are properties with their own docstrings.
_DESCRIPTIONS = {
    "cross": "The cross-validation error, or -1 without cross-validation.",
    "param": "The hyperparameters of the SVM type.",
}
alpha = _define_accessor("alpha", "ndarray or list of ndarray")
b = _define_accessor("b", "ndarray")
cross = _define_accessor("cross", "float")
error = _define_accessor("error", "float or None")
kernelf = _define_accessor("kernelf", "Kernel or None")
lev = _define_accessor("lev", "ndarray")
nSV = _define_accessor("nSV", "int")
obj = _define_accessor("obj", "ndarray")
param = _define_accessor("param", "dict")
prior = _define_accessor("prior", "list")
prob_model = _define_accessor("prob_model", "list")
scaling = _define_accessor("scaling", "dict or None")
SVindex = _define_accessor("SVindex", "ndarray of int")
type = _define_accessor("type", "str")
xmatrix = _define_accessor("xmatrix", "base.Matrix or list of base.Matrix")
ymatrix = _define_accessor("ymatrix", "ndarray")


def alphaindex(object: KSVM, start: int = 0) -> Ints | list[Ints]:
    """Return the indices of each decision function's support vectors among the fitted rows.

    Parameters
    ----------
    object : KSVM
        The fitted model.
    start : int, default=0
        The index of the first row, which is 1 in R.

    Returns
    -------
    ndarray or list of ndarray
        The sorted indices. A classifier has one array per class pair.
    """
    indices = validate_model_type("ksvm", KSVM, object).alphaindex
    offset = input_validation.validate_integer("start", start)
    return [part + offset for part in indices] if isinstance(indices, list) else indices + offset


def coef(object: KSVM) -> Floats | list[Floats]:
    """Return the signed dual coefficients of the support vectors in `alphaindex`.

    Parameters
    ----------
    object : KSVM
        The fitted model.

    Returns
    -------
    ndarray or list of ndarray
        The coefficients, in scaled units. A classifier has one array per class pair.
    """
    return validate_model_type("ksvm", KSVM, object).coef()


def kpar(object: Kernel) -> dict[str, float]:
    """Return the parameters of a kernel.

    Parameters
    ----------
    object : Kernel
        A kernel, such as `kernelf(model)`.

    Returns
    -------
    dict
        The parameters by name.
    """
    return validate_model_type("a kernel constructor or kernelf", Kernel, object).kpar
