"""The kernel functions of svmpath, and the validated call of a user-supplied one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.errors import InputError
from ..._core.types import Floats
from ...svm.kernel_matrix import compute_kernel_matrix
from ...svm.kernels import LINEAR, POLYNOMIAL, RADIAL, Kernel
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import read_matrix


@reject_unknown_arguments
def poly_kernel(x: Any, y: Any = None, param_kernel: float | None = 1) -> Floats:
    """Compute the polynomial kernel matrix: `x.y` for degree 1, else `(1 + x.y)^degree`.

    Parameters
    ----------
    x : array-like of shape (n_x, n_features)
        The points that index the rows of the result.
    y : array-like of shape (n_y, n_features), optional
        The points that index the columns of the result. The default is `x`.
    param_kernel : int, default=1
        The degree, from 1 to 1000.

    Returns
    -------
    ndarray of shape (n_x, n_y)
        The kernel matrix.

    Examples
    --------
    >>> from pysml.r import svmpath
    >>> svmpath.poly_kernel([[1, 0], [1, 2]], param_kernel=2).tolist()
    [[4.0, 4.0], [4.0, 36.0]]
    """
    degree = input_validation.validate_float(
        "param_kernel", 1 if param_kernel is None else param_kernel, minimum=1, maximum=1000
    )
    if not degree.is_integer():
        raise InputError(f"The degree, param_kernel, must be an integer, not {degree:g}.")
    return compute_kernel_matrix(
        Kernel(LINEAR if degree == 1 else POLYNOMIAL, 1.0, 1.0, int(degree)),
        *_read_matrix_pair(x, y),
    )


@reject_unknown_arguments
def radial_kernel(x: Any, y: Any = None, param_kernel: float | None = None) -> Floats:
    """Compute the radial kernel matrix `exp(-gamma |x - y|^2)`.

    Parameters
    ----------
    x : array-like of shape (n_x, n_features)
        The points that index the rows of the result.
    y : array-like of shape (n_y, n_features), optional
        The points that index the columns of the result. The default is `x`.
    param_kernel : float, optional
        The coefficient gamma. The default is 1 / the number of columns, but `svmpath` passes its
        own `param_kernel`, whose default is 1.

    Returns
    -------
    ndarray of shape (n_x, n_y)
        The kernel matrix.

    Examples
    --------
    >>> from pysml.r import svmpath
    >>> svmpath.radial_kernel([[0, 0], [1, 1]]).round(3).tolist()
    [[1.0, 0.368], [0.368, 1.0]]
    """
    first, second = _read_matrix_pair(x, y)
    gamma = 1 / first.shape[1] if param_kernel is None else param_kernel
    return compute_kernel_matrix(
        Kernel(RADIAL, input_validation.validate_float("param_kernel", gamma, minimum=0)),
        first,
        second,
    )


def call_kernel_function(
    function: Callable[..., Any], x: Floats, z: Floats, parameter: Any
) -> Floats:
    """Return `function(x, z, parameter)`, after checking its shape and that it is finite."""
    values = input_validation.to_float_array("The kernel matrix", function(x, z, parameter))
    if values.shape != (len(x), len(z)) or not np.isfinite(values).all():
        raise InputError(
            "kernel_function(x, y, param_kernel) must return a finite matrix with one row per row "
            "of x and one column per row of y."
        )
    return values


def _read_matrix_pair(x: Any, y: Any) -> tuple[Floats, Floats]:
    first = read_matrix(x, "x")[0]
    second = first if y is None else read_matrix(y, "y")[0]
    first, second = (
        matrix.toarray() if is_sparse(matrix) else matrix for matrix in (first, second)
    )
    if first.shape[1] != second.shape[1]:
        raise InputError(f"x has {first.shape[1]} columns but y has {second.shape[1]}.")
    return first, second
