"""The `svmpath` function: validation of R's arguments, and construction of the path."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.types import Floats
from ...formula.values import to_factor
from ...svm.kernel_matrix import validate_kernel_matrix
from ...svm.path import trace_path
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import format_model_call
from .._common.training_data import build_xy_training_data
from ..stats import na_pass
from ._kernels import call_kernel_function, poly_kernel, radial_kernel
from ._model import SVMPathFit


@reject_unknown_arguments
def svmpath(
    x: Any,
    y: Any,
    K: Any = None,
    kernel_function: Callable[..., Any] = poly_kernel,
    param_kernel: Any = 1,
    trace: bool = False,
    plot_it: bool = False,
    eps: float = 1e-10,
    Nmoves: int | None = None,
    digits: int = 6,
    lambda_min: float = 1e-4,
    ridge: float = 0,
) -> SVMPathFit:
    """Compute the exact two-class SVM for every penalty lambda = 1 / cost.

    The dual variables are piecewise linear in lambda, so the path is stored as its breakpoints,
    which are called steps.

    Parameters
    ----------
    x : array-like or DataFrame of shape (n_samples, n_features)
        The numeric predictors, with at most 20,000 rows. They are not scaled.
    y : array-like of shape (n_samples,)
        The class labels, -1 and 1.
    K : array-like of shape (n_samples, n_samples), optional
        A precomputed kernel matrix. To predict new rows, also pass the `kernel_function` and
        `param_kernel` that computed it.
    kernel_function : callable, default=poly_kernel
        `poly_kernel`, `radial_kernel`, or a function `f(x, y, param_kernel)` that returns the
        matrix of a positive semi-definite kernel.
    param_kernel : float, default=1
        The parameter of `kernel_function`: the degree for `poly_kernel`, and gamma for
        `radial_kernel`.
    trace : bool, default=False
        Whether to print each row's moves into and out of the elbow.
    plot_it : bool, default=False
        Whether to plot the last step.
    eps : float, default=1e-10
        The tolerance of R's solver. It is validated and has no effect.
    Nmoves : int, optional
        The maximum number of steps in the fields of the result. `predict` and `coef` always use the
        full path.
    digits : int, default=6
        The number of digits of lambda that `trace` prints.
    lambda_min : float, default=1e-4
        The path ends at the first breakpoint at or below this lambda. `predict` traces it further
        if necessary.
    ridge : float, default=0
        The regularization of R's linear solver. It is validated and has no effect.

    Returns
    -------
    SVMPathFit
        The fitted path.

    Raises
    ------
    InputError
        If an argument or the data are invalid, or rounding error makes the duality gap too large.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import svmpath
    >>> mixture = datasets.load("ESL.mixture")
    >>> x, y = mixture.x, 2 * mixture.y - 1
    >>> fit = svmpath.svmpath(x, y, kernel_function=svmpath.radial_kernel)
    >>> len(fit.lambda_), round(float(fit.lambda_[0]), 3)
    (623, 18.664)
    >>> float((fit.predict(x, lambda_=1, type="class") != y).mean())
    0.16
    """
    call = format_model_call(svmpath, locals())
    training = build_xy_training_data(x, y, None, na_pass)
    signs = _encode_signs(training.y)
    points = training.x.toarray() if is_sparse(training.x) else training.x
    if not callable(kernel_function):
        raise InputError("kernel_function must be a function, such as svmpath.radial_kernel.")
    input_validation.validate_float("eps", eps, minimum=0)
    input_validation.validate_float("ridge", ridge, minimum=0)
    max_steps = (
        None if Nmoves is None else input_validation.validate_integer("Nmoves", Nmoves, minimum=1)
    )
    precomputed_gram = None if K is None else _validate_precomputed_kernel(K, len(signs))
    gram = (
        call_kernel_function(kernel_function, points, points, param_kernel)
        if precomputed_gram is None
        else precomputed_gram
    )
    if precomputed_gram is not None or kernel_function not in (poly_kernel, radial_kernel):
        validate_kernel_matrix(gram)
    path = trace_path(
        gram, signs, input_validation.validate_float("lambda_min", lambda_min, exclusive_minimum=0)
    )
    if max_steps is not None and max_steps < len(path.breakpoints):
        warnings.warn(
            f"The fields hold the first Nmoves = {max_steps} of {len(path.breakpoints)} steps. "
            "predict and coef still use the full path.",
            stacklevel=3,
        )
    fit = SVMPathFit(
        call, path, max_steps, training, points, precomputed_gram, kernel_function, param_kernel
    )
    if input_validation.validate_boolean("trace", trace):
        print(fit._format_text(digits), end="")
    if input_validation.validate_boolean("plot_it", plot_it):
        fit.plot()
    return fit


def _encode_signs(y: Any) -> Floats:
    if y is None:
        raise InputError("svmpath needs y, with the values -1 and 1.")
    classes = to_factor(y).drop_unused_levels()
    if set(classes.levels) != {"-1", "1"}:
        raise InputError(
            f"y must hold both -1 and 1 and nothing else, not {quote_names(classes.levels)}."
        )
    return np.array(classes.levels, dtype=float)[classes.codes] if isinstance(y, Factor) else y


def _validate_precomputed_kernel(K: Any, row_count: int) -> Floats:
    gram = input_validation.to_float_array("K", K).copy()
    if gram.shape != (row_count, row_count) or not np.isfinite(gram).all():
        raise InputError(
            f"K must be a finite {row_count} by {row_count} matrix; its shape is {gram.shape}."
        )
    return gram
