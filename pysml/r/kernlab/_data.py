"""The training data of `ksvm` and `sigest`, and `sigest` itself."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Array
from ...svm.ksvm.bandwidth import estimate_sigma_range
from ...svm.ksvm.scaled_data import ScaledData, scale_columns
from .._common.arguments import reject_unknown_arguments
from .._common.svm_scaling import plan_scaling
from .._common.training_data import (
    TrainingData,
    build_formula_training_data,
    build_xy_training_data,
    resolve_data_arguments,
)
from ..stats import na_fail, na_omit

_SYMMETRY_TOLERANCE = 1e-6
_MAX_FRACTION = 1000


def read_training_data(x: Any, y: Any, data: Any, subset: Any, na_action: Any) -> TrainingData:
    """Read a formula `x` with its data, or the matrix `x` with the response `y`."""
    x, y, data, formula = resolve_data_arguments(x, y, data, None)
    if formula is not None:
        return build_formula_training_data(formula, data, subset, na_action)
    if is_sparse(x):
        raise InputError("kernlab takes no sparse matrix. Pass x.toarray(), or use e1071.svm.")
    return build_xy_training_data(x, y, subset, na_action)


def read_kernel_values(x: Any, y: Any, data: Any, subset: Any) -> TrainingData:
    """Read the kernel matrix `x` with the response `y`."""
    if isinstance(x, str) or subset is not None:
        raise InputError("A kernel matrix takes no formula or subset. Select its rows and columns.")
    training = read_training_data(np.asarray(x), y, data, None, na_fail)
    gram = training.x
    if gram.shape[0] != gram.shape[1]:
        raise InputError(f"The kernel matrix must be square, but its shape is {gram.shape}.")
    if np.abs(gram - gram.T).max() > _SYMMETRY_TOLERANCE * np.abs(gram).max():
        raise InputError("The kernel matrix is not symmetric.")
    return training


def scale_training_data(
    training: TrainingData, target: Array, is_regression: bool, scaled: Any, r_scaling: Any
) -> ScaledData:
    """Standardize the columns that `scaled` selects, and the `target` of a regression."""
    r_scaling = input_validation.validate_boolean("r_scaling", r_scaling)
    plan = plan_scaling(scaled, training, is_regression, r_scaling, "scaled")
    scales_response = is_regression and plan.scales_response
    return scale_columns(training.x, target, plan.scaled_columns, scales_response)


@reject_unknown_arguments
def sigest(
    x: Any,
    data: Any = None,
    *,
    frac: float = 0.5,
    scaled: Any = True,
    na_action: Any = na_omit,
    r_scaling: bool = False,
) -> pd.Series:
    """Estimate a range of suitable values for `sigma` of the Gaussian kernel.

    The estimate draws random pairs of rows from the global RNG.

    Parameters
    ----------
    x : str, array-like or DataFrame
        The numeric predictors, or a formula.
    data : DataFrame, optional
        The variables of the formula.
    frac : float, default=0.5
        The number of pairs, as a fraction of the number of rows.
    scaled : bool or array-like of bool, default=True
        Whether to standardize the predictors first, as in `ksvm`.
    na_action : callable or str, default=na_omit
        The handling of rows with missing values.
    r_scaling : bool, default=False
        Whether a constant column disables all scaling, as it does in R.

    Returns
    -------
    Series
        The inverses of the 90%, 50% and 10% quantiles of the nonzero squared distances.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, kernlab
    >>> base.set_seed(1)
    >>> kernlab.sigest("Species ~ .", datasets.load("iris")).index.tolist()
    ['90%', '50%', '10%']
    """
    fraction = input_validation.validate_float(
        "frac", frac, exclusive_minimum=0, maximum=_MAX_FRACTION
    )
    training = read_training_data(x, None, data, None, na_action)
    points = scale_training_data(training, np.empty(0), False, scaled, r_scaling).x
    quantiles = estimate_sigma_range(points, get_shared_rng(), fraction)
    return pd.Series(quantiles, ["90%", "50%", "10%"])
