"""Matrices of kernel values."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.containers import Matrix
from ...svm.ksvm.kernels import compute_gaussian_diagonal
from .._common.data_arguments import read_matrix
from ._kernels import to_kernel_function


class KernelMatrix(Matrix):
    """A matrix that `ksvm` treats as kernel values instead of features.

    Any operation on it returns a plain `base.Matrix`, which `as_kernelMatrix` converts back.

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return Matrix


def kernelMatrix(kernel: Any, x: Any, y: Any = None) -> KernelMatrix:
    """Evaluate a kernel on all pairs of rows.

    Parameters
    ----------
    kernel : Kernel or callable
        A kernel such as `rbfdot(sigma=0.1)`, or a symmetric function of two vectors.
    x : array-like of shape (n, p)
        The first rows. A vector is one column.
    y : array-like of shape (m, p), optional
        The second rows. The default is `x`.

    Returns
    -------
    KernelMatrix of shape (n, m)
        The kernel values, with the row labels of `x` and `y`.

    Examples
    --------
    >>> from pysml.r import kernlab
    >>> kernlab.kernelMatrix(kernlab.polydot(degree=2), [1, 2]).to_numpy().tolist()
    [[4.0, 9.0], [9.0, 25.0]]
    """
    function = to_kernel_function(kernel)
    first, index = _read_points("x", x)
    second, columns = (first, index) if y is None else _read_points("y", y)
    if first.shape[1] != second.shape[1]:
        raise InputError(f"x has {first.shape[1]} columns, but y has {second.shape[1]}.")
    values = function.compute_matrix(first, second)
    if y is None and function.name == "rbfdot":
        np.fill_diagonal(values, compute_gaussian_diagonal(first, function.parameters["sigma"]))
    return KernelMatrix(values, index, columns, copy=False)


def as_kernelMatrix(x: Any, center: bool = False) -> KernelMatrix:
    """Mark a matrix as kernel values, for `ksvm` and its predictions.

    Parameters
    ----------
    x : array-like of shape (n, m)
        The kernel values.
    center : bool, default=False
        Whether to center a square matrix in feature space, so that its rows and columns sum to 0.

    Returns
    -------
    KernelMatrix
        A copy of the values, with the labels of `x`.
    """
    values, index = _read_points("x", x)
    if input_validation.validate_boolean("center", center):
        if values.shape[0] != values.shape[1]:
            raise InputError(f"center=True needs a square matrix, not the shape {values.shape}.")
        values = values - values.mean(axis=0)
        values = values - values.mean(axis=1, keepdims=True)
    columns = x.columns if isinstance(x, pd.DataFrame) else None
    return KernelMatrix(values, index, columns, copy=True)


def _read_points(name: str, x: Any) -> tuple[Floats, pd.Index]:
    points, index = read_matrix(x.toarray() if is_sparse(x) else x, name)
    if not points.size:
        raise InputError(f"{name} is empty: its shape is {points.shape}.")
    input_validation.validate_finite(points, [name] * points.shape[1])
    return points, index
