"""kernlab's kernel objects and their constructors."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ...svm.ksvm.kernels import KernelFunction
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import Printable

# By constructor: the printed title, and the label and separator of the parameters.
_LAYOUTS = {
    "rbfdot": ("Gaussian Radial Basis", "Hyperparameter", ""),
    "polydot": ("Polynomial", "Hyperparameters", "  "),
    "tanhdot": ("Hyperbolic Tangent", "Hyperparameters", "  "),
    "vanilladot": ("Linear (vanilla)", "", ""),
    "laplacedot": ("Laplace", "Hyperparameter", ""),
    "besseldot": ("Bessel", "Hyperparameter", " "),
    "anovadot": ("Anova RBF", "Hyperparameter", " "),
    "splinedot": ("Spline", "", ""),
}
_PARAMETER_LIMITS = {"sigma": (0, np.inf), "order": (0, 100), "degree": (0, 1000)}


class Kernel(Printable):
    """A kernel function with its parameters. Call it on two vectors to evaluate it.

    Instances come from constructors such as `rbfdot`, or from a model's `kernelf`.

    Parameters
    ----------
    function : KernelFunction
        The kernel's internal form.

    Attributes
    ----------
    kpar : dict
        The parameters by name.
    """

    def __init__(self, function: KernelFunction) -> None:
        self._function = function

    @property
    def kpar(self) -> dict[str, float]:
        """The parameters by name."""
        return dict(self._function.parameters)

    def __call__(self, x: Any, y: Any = None) -> float:
        first = input_validation.to_float_array("x", x).reshape(1, -1)
        second = first if y is None else input_validation.to_float_array("y", y).reshape(1, -1)
        if first.shape != second.shape or not first.size:
            raise InputError(
                f"x and y must have the same positive length, not {first.size} and {second.size}."
            )
        return float(self._function.compute_matrix(first, second)[0, 0])

    def _format_text(self) -> str:
        if self._function.name not in _LAYOUTS:
            return ""
        title, label, separator = _LAYOUTS[self._function.name]
        values = (f"{name} =  {format_number(value, 15)}" for name, value in self.kpar.items())
        details = f" {label} : {separator.join(values)} \n" if label else ""
        return f"{title} kernel function. \n{details}"

    def _repr_html_(self) -> str:
        return render_html(f"Kernel function {self._function.name}", self.kpar)


def build_kernel(name: str, **parameters: Any) -> Kernel:
    """Return the kernel `name` with the validated `parameters`."""
    values = {}
    for key, value in parameters.items():
        minimum, maximum = _PARAMETER_LIMITS.get(key, (-np.inf, np.inf))
        values[key] = input_validation.validate_float(key, value, minimum=minimum, maximum=maximum)
    return Kernel(KernelFunction(name, values))


@reject_unknown_arguments
def rbfdot(sigma: float = 1) -> Kernel:
    """Create the Gaussian kernel `exp(-sigma |u - v|^2)`.

    Parameters
    ----------
    sigma : float, default=1
        The inverse width. Larger values give a more flexible fit.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("rbfdot", sigma=sigma)


@reject_unknown_arguments
def polydot(degree: float = 1, scale: float = 1, offset: float = 1) -> Kernel:
    """Create the polynomial kernel `(scale u.v + offset)^degree`.

    Parameters
    ----------
    degree : float, default=1
        The exponent.
    scale : float, default=1
        The multiplier of the inner product.
    offset : float, default=1
        The constant that is added to the scaled inner product.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("polydot", degree=degree, scale=scale, offset=offset)


@reject_unknown_arguments
def tanhdot(scale: float = 1, offset: float = 1) -> Kernel:
    """Create the sigmoid kernel `tanh(scale u.v + offset)`.

    Parameters
    ----------
    scale : float, default=1
        The multiplier of the inner product.
    offset : float, default=1
        The constant that is added to the scaled inner product.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("tanhdot", scale=scale, offset=offset)


@reject_unknown_arguments
def vanilladot() -> Kernel:
    """Create the linear kernel `u.v`.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("vanilladot")


@reject_unknown_arguments
def laplacedot(sigma: float = 1) -> Kernel:
    """Create the Laplace kernel `exp(-sigma |u - v|)`.

    Parameters
    ----------
    sigma : float, default=1
        The inverse width. Larger values give a more flexible fit.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("laplacedot", sigma=sigma)


@reject_unknown_arguments
def besseldot(sigma: float = 1, order: float = 1, degree: float = 1) -> Kernel:
    """Create the Bessel kernel `(c J(t) / t^order)^degree`, where `t = sigma |u - v|`.

    `J` is the Bessel function of the first kind, and `c` makes the kernel 1 at `t = 0`.

    Parameters
    ----------
    sigma : float, default=1
        The inverse width. Larger values give a more flexible fit.
    order : float, default=1
        The order of the Bessel function.
    degree : float, default=1
        The exponent.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("besseldot", sigma=sigma, order=order, degree=degree)


@reject_unknown_arguments
def anovadot(sigma: float = 1, degree: float = 1) -> Kernel:
    """Create the ANOVA kernel `sum(exp(-sigma (u - v)^2))^degree`.

    Parameters
    ----------
    sigma : float, default=1
        The inverse width. Larger values give a more flexible fit.
    degree : float, default=1
        The exponent.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("anovadot", sigma=sigma, degree=degree)


@reject_unknown_arguments
def splinedot() -> Kernel:
    """Create the kernel of linear splines, a product over features that are not negative.

    Returns
    -------
    Kernel
        The kernel, for `ksvm` and `kernelMatrix`.
    """
    return build_kernel("splinedot")


CONSTRUCTORS: Mapping[str, Callable[..., Kernel]] = {
    constructor.__name__: constructor
    for constructor in (
        rbfdot,
        polydot,
        tanhdot,
        vanilladot,
        laplacedot,
        besseldot,
        anovadot,
        splinedot,
    )
}


def to_kernel_function(kernel: Any) -> KernelFunction:
    """Return the internal form of a kernel object, or of a user's function of two vectors."""
    if isinstance(kernel, Kernel):
        return kernel._function
    if not callable(kernel) or kernel in CONSTRUCTORS.values():
        raise InputError(
            "kernel must be a kernel such as rbfdot(sigma=1), or a function of two vectors."
        )
    return KernelFunction("custom", function=kernel)
