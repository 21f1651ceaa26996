"""Influence measures of the training rows of `lm` and `glm` models."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.containers import Matrix
from ...linear.influence import (
    compute_cooks_distances,
    compute_deletion_scales,
    compute_variance_factors,
    standardize_residuals,
    studentize_residuals,
)
from .._common.arguments import validate_model_type
from ._linear_models import GLM, LM, validate_lm_or_glm


def hatvalues(model: Any) -> pd.Series:
    """Compute the leverage of each training row.

    Parameters
    ----------
    model : LM or GLM
        A model from `lm` or `glm`.

    Returns
    -------
    Series
        The diagonal of the hat matrix, which sums to the model's rank. For a `glm`, the matrix uses
        the working weights of the last iteration.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> leverages = stats.hatvalues(stats.lm("Hwt ~ Bwt", datasets.load("cats")))
    >>> print(leverages.max().round(3), leverages.sum().round(3))
    0.048 2.0
    """
    fitted = validate_lm_or_glm("hatvalues", model)
    return fitted._to_row_series(
        fitted._fit.working_weights
        * fitted._compute_contribution_variance(fitted._regression_design.x)
    )


def rstandard(model: Any, *, type: str | None = None) -> pd.Series:
    """Compute the residuals divided by their standard errors.

    Parameters
    ----------
    model : LM or GLM
        A model from `lm` or `glm`.
    type : str, optional
        For `glm`, "deviance" (the default) or "pearson". For `lm`, "sd.1" (the default), or
        "predictive" for the leave-one-out prediction errors.

    Returns
    -------
    Series
        One value per training row with positive weight. A leverage of 1 gives NaN.
    """
    fitted, leverages = validate_lm_or_glm("rstandard", model), hatvalues(model).to_numpy()
    options = ("deviance", "pearson") if isinstance(fitted, GLM) else ("sd.1", "predictive")
    type = input_validation.match_option("type", type or options[0], options)
    residuals = _compute_residuals(fitted, "deviance" if type == "deviance" else "pearson")
    if type == "predictive":
        return _label_weighted_rows(fitted, residuals / compute_variance_factors(leverages))
    values = standardize_residuals(residuals, leverages, fitted.dispersion)
    return _label_weighted_rows(fitted, values)


def rstudent(model: Any) -> pd.Series:
    """Compute the studentized residuals, whose scale is estimated without their own row.

    Parameters
    ----------
    model : LM or GLM
        A model from `lm` or `glm`.

    Returns
    -------
    Series
        One value per training row with positive weight. A leverage of 1 gives NaN.
    """
    fitted = validate_lm_or_glm("rstudent", model)
    values = studentize_residuals(
        _compute_residuals(fitted, "deviance"),
        _compute_residuals(fitted, "pearson"),
        hatvalues(fitted).to_numpy(),
        fitted.df_residual if fitted.family.has_dispersion else None,
    )
    return _label_weighted_rows(fitted, values)


def cooks_distance(model: Any) -> pd.Series:
    """Compute Cook's distance, the effect on the fit of deleting each row.

    Parameters
    ----------
    model : LM or GLM
        A model from `lm` or `glm`.

    Returns
    -------
    Series
        One value per training row with positive weight. A leverage of 1 gives NaN.
    """
    fitted, leverages = validate_lm_or_glm("cooks_distance", model), hatvalues(model).to_numpy()
    residuals = _compute_residuals(fitted, "pearson")
    standardized = standardize_residuals(residuals, leverages, fitted.dispersion)
    distances = compute_cooks_distances(standardized, leverages, fitted.rank)
    return _label_weighted_rows(fitted, distances)


def _compute_residuals(model: LM | GLM, residual_type: str) -> Floats:
    return model._compute_residuals(model._response_data.observations.y, residual_type)


def _label_weighted_rows(model: LM | GLM, values: Floats) -> pd.Series:
    """Label `values`, restore the rows of `na_exclude`, and drop the rows of weight 0."""
    data = model._response_data
    weights = data.rows.restore_excluded_rows(model._to_row_series(data.observations.weights))
    return data.rows.restore_excluded_rows(model._to_row_series(values))[weights.to_numpy() != 0]


def influence(model: Any) -> dict[str, Any]:
    """Compute the changes of a linear model from deleting each row.

    Parameters
    ----------
    model : LM
        A model from `lm` whose weights are positive.

    Returns
    -------
    dict
        The leverages "hat", the changes of the "coefficients", the residual standard deviations
        "sigma" and the weighted residuals "wt.res".
    """
    fitted = validate_model_type("influence", LM, model)
    data, leverages = fitted._response_data, hatvalues(fitted).to_numpy()
    if not data.observations.weights.all() or len(fitted.residuals) != len(leverages):
        raise InputError("influence does not support weights of 0 or na_exclude.")
    residuals, is_estimated = (
        _compute_residuals(fitted, "deviance"),
        fitted.coefficients.notna().to_numpy(),
    )
    covariance = (
        fitted._compute_covariance()[np.ix_(is_estimated, is_estimated)] / fitted.dispersion
    )
    factors = np.nan_to_num(
        residuals * data.observations.weights**0.5 / compute_variance_factors(leverages)
    )
    changes = factors[:, None] * (fitted._regression_design.x[:, is_estimated] @ covariance)
    rows = fitted._to_row_series(leverages).index
    return {
        "hat": fitted._to_row_series(leverages),
        "coefficients": Matrix(
            changes, pd.Index(np.asarray(rows)), fitted.coefficients.index[is_estimated]
        ),
        "sigma": fitted._to_row_series(
            compute_deletion_scales(residuals, leverages, fitted.df_residual)
        ),
        "wt.res": fitted._to_row_series(residuals),
    }
