"""Counts, the residual standard deviation, and the criterion of stepwise selection."""

from typing import Any

import numpy as np

from ..._core.types import Floats
from .._common.arguments import validate_model_type
from .._common.numeric_arguments import read_number
from .._common.regression.fitted_model import FittedModel
from ._linear_models import GLM, validate_lm_or_glm


def nobs(object: Any) -> np.int64:
    """Count the training rows with positive weight.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam` or `mgcv.gam`.

    Returns
    -------
    int
        The number of observations.
    """
    return np.int64(validate_model_type("lm, glm or gam", FittedModel, object).nobs)


def df_residual(object: Any) -> Any:
    """Return the residual degrees of freedom.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam` or `mgcv.gam`.

    Returns
    -------
    int or float
        The number of observations minus the model's degrees of freedom.
    """
    return np.array(validate_model_type("lm, glm or gam", FittedModel, object).df_residual)[()]


def sigma(object: Any) -> np.float64:
    """Compute the residual standard deviation.

    Parameters
    ----------
    object : LM or GLM
        A model from `lm` or `glm`.

    Returns
    -------
    float
        The square root of the dispersion, which is 1 for the binomial and Poisson families.
    """
    model = validate_lm_or_glm("sigma", object)
    return np.sqrt(np.float64(model.dispersion))


def extractAIC(fit: Any, scale: Any = 0, k: Any = 2) -> Floats:
    """Compute the criterion that `step` minimizes.

    Parameters
    ----------
    fit : LM or GLM
        A model from `lm` or `glm`.
    scale : float, default=0
        For `lm`, a known error variance, which gives Mallows' Cp. With 0 it is estimated.
    k : float, default=2
        The penalty per degree of freedom.

    Returns
    -------
    ndarray of shape (2,)
        The degrees of freedom and the criterion. For `lm`, it differs from `AIC` by a constant.
    """
    model, penalty = validate_lm_or_glm("extractAIC", fit), read_number("k", k)
    row_count = len(model._mu)  # as in R, it includes the rows of weight 0
    df = row_count - model.df_residual
    if isinstance(model, GLM):
        return np.array([df, model.aic + (penalty - 2) * df])
    loss = compute_gaussian_loss(model.deviance, row_count, read_number("scale", scale))
    return np.array([df, loss + penalty * df])


def compute_gaussian_loss(residual_sums: Any, row_count: int, scale: float) -> Any:
    """Compute -2 times the log-likelihood up to a constant. A `scale` of 0 is estimated."""
    if scale > 0:
        return residual_sums / scale - row_count
    with np.errstate(divide="ignore"):
        return row_count * np.log(residual_sums / row_count)
