"""Predictions and fitted values in the shapes that R returns."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.types import Array
from ..._rlang.containers import Matrix
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import KSVM, PREDICTION_TYPES


@reject_unknown_arguments
def predict(
    object: KSVM,
    newdata: Any = None,
    type: str = "response",
    coupler: str = "minpair",
    r_coupling: bool = False,
    r_fitted: bool = False,
) -> pd.Categorical | Array | Matrix:
    """Predict as `KSVM.predict` does, but return the result in R's shape.

    As in R, a model with a formula omits the rows that have a missing predictor.

    Parameters
    ----------
    object : KSVM
        The fitted model.
    newdata : DataFrame, array-like or KernelMatrix, optional
        The rows to predict. The default is the training data, for `type="response"`.
    type : {"response", "probabilities", "votes", "decision"}, default="response"
        The result.
    coupler : {"minpair", "pkpd"}, default="minpair"
        The method that combines the probabilities of class pairs.
    r_coupling : bool, default=False
        Whether to reproduce R's wrong probabilities of four or more classes.
    r_fitted : bool, default=False
        Without `newdata`, whether a regression's predictions stay standardized, as they do in R.

    Returns
    -------
    Categorical, ndarray or base.Matrix
        Classes are a vector, and everything else is a matrix. A regression and "one-svc" have one
        column. Votes have a row per class and a column per row of `newdata`.
    """
    model = validate_model_type("ksvm", KSVM, object)
    values: Any = model.predict(newdata, type, coupler, r_coupling)
    if newdata is None:
        return fitted(model, r_fitted)
    if model._transformer.design:
        values = values.dropna()
    kind = input_validation.match_option("type", type, PREDICTION_TYPES)
    if kind == "probabilities":
        return Matrix(values.to_numpy(), columns=values.columns)
    if kind != "response" and model._model.svm_type.is_classification:
        return values.to_numpy(copy=True).T if kind == "votes" else values.to_numpy(copy=True)
    return _to_r_response(model, values)


def fitted(object: KSVM, r_fitted: bool = False) -> Any:
    """Return the predictions for the fitted rows, in R's shape.

    Parameters
    ----------
    object : KSVM
        The fitted model.
    r_fitted : bool, default=False
        Whether a regression's predictions stay standardized, as they do in R.

    Returns
    -------
    Categorical, ndarray or None
        A vector of classes, or else a matrix with one column. It is None after `fit=False`.
    """
    model = validate_model_type("ksvm", KSVM, object)
    if model._fitted is None:
        return None
    values = model._get_fitted_values().dropna()
    if model._model.y_scaling and input_validation.validate_boolean("r_fitted", r_fitted):
        values = pd.Series(model._fitted, values.index)
    elif model._model.y_scaling:
        report_deviation("R leaves the fitted values of a regression standardized.", r_fitted=True)
    return _to_r_response(model, values)


def _to_r_response(model: KSVM, values: Any) -> Any:
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        return values.array.rename_categories(list(model.lev))
    if model._model.svm_type.is_classification:
        return values.to_numpy(copy=True)
    is_flag = getattr(values, "dtype", None) == "boolean" and not values.hasnans
    column = np.array(values, bool if is_flag else None).reshape(-1, 1)
    # Only R's matrix products for these two kernels keep the row names.
    kernel = model._model.kernel
    has_names = (kernel is None or kernel.name == "vanilladot") and values.index.dtype.kind == "O"
    return Matrix(column, values.index) if has_names else column
