"""Likelihoods, information criteria, confidence intervals and tests for fitted models."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ...linear.inference import compute_t_critical_value
from .._common.arguments import validate_model_type
from .._common.formatting import Printable, PrintedFrame
from .._common.regression.fitted_model import FittedModel
from ._anova_tables import build_comparison_table
from ._linear_models import LM
from ._loess import Loess
from ._loess_inference import build_loess_anova


def _validate_model(model: Any) -> FittedModel:
    return validate_model_type("lm, glm or gam", FittedModel, model)


def logLik(object: Any) -> float:
    """Compute the log-likelihood of a fitted model.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam` or `mgcv.gam`.

    Returns
    -------
    float
        The log-likelihood at the estimates.
    """
    return _validate_model(object)._compute_log_likelihood()[0]


def AIC(object: Any, k: float = 2) -> float:
    """Compute Akaike's information criterion of one model.

    Use `criteria` to compare several models.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam` or `mgcv.gam`.
    k : float, default=2
        The penalty per parameter. An estimated dispersion counts as a parameter.

    Returns
    -------
    float
        ``-2 * logLik + k * parameter_count``. Lower is better.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> print(round(stats.AIC(stats.lm("Hwt ~ Bwt", datasets.load("cats"))), 2))
    520.12
    """
    if isinstance(k, FittedModel):
        raise InputError('For several models, call stats.criteria(stats.AIC, {"a": a, "b": b}).')
    log_likelihood, parameter_count = _validate_model(object)._compute_log_likelihood()
    return input_validation.validate_float("k", k) * parameter_count - 2 * log_likelihood


def BIC(object: Any) -> float:
    """Compute the Bayesian information criterion of one model.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam` or `mgcv.gam`.

    Returns
    -------
    float
        `AIC` with ``k = log(nobs)``, where `nobs` counts the rows with positive weight.
    """
    return AIC(object, np.log(_validate_model(object).nobs))


def criteria(criterion: Callable[[Any], float], models: Mapping[str, Any]) -> pd.DataFrame:
    """Tabulate an information criterion for several models, like R's ``AIC(a, b)``.

    Parameters
    ----------
    criterion : callable
        `AIC` or `BIC`.
    models : dict
        The fitted models, by the name to show.

    Returns
    -------
    DataFrame
        One row per model, with its number of parameters ("df") and its criterion.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> cats = datasets.load("cats")
    >>> models = {"pooled": stats.lm("Hwt ~ Bwt", cats), "full": stats.lm("Hwt ~ Bwt * Sex", cats)}
    >>> stats.criteria(stats.AIC, models).round(1)
            df    AIC
    pooled   3  520.1
    full     5  520.0
    """
    values = [criterion(model) for model in models.values()]
    parameter_counts = [
        _validate_model(model)._compute_log_likelihood()[1] for model in models.values()
    ]
    return pd.DataFrame({"df": parameter_counts, criterion.__name__: values}, list(models))


def deviance(object: Any) -> float:
    """Return the deviance of a fitted model.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam`, `mgcv.gam` or `tree`.

    Returns
    -------
    float
        The deviance. For the Gaussian family, it is the weighted residual sum of squares.
    """
    if hasattr(object, "_sum_deviance"):
        return float(object._sum_deviance())
    return _validate_model(object).deviance


def vcov(object: Any) -> pd.DataFrame:
    """Compute the covariance matrix of a model's coefficients.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam` or `mgcv.gam`.

    Returns
    -------
    DataFrame
        The matrix, labeled by coefficient name. For `mgcv.gam` it is the Bayesian covariance `Vp`.
        For the other models, the rows and columns of aliased coefficients are NaN.
    """
    model = _validate_model(object)
    return pd.DataFrame(
        model._compute_covariance(), model.coefficients.index, model.coefficients.index
    )


def confint(object: Any, level: float = 0.95) -> pd.DataFrame:
    """Compute t confidence intervals for the coefficients of a linear model.

    Parameters
    ----------
    object : LM
        A model from `lm`.
    level : float, default=0.95
        The coverage probability of each interval.

    Returns
    -------
    DataFrame
        One row per coefficient, with the bounds in columns such as "2.5 %" and "97.5 %".

    Raises
    ------
    InputError
        For any other model. R's profile-likelihood intervals for `glm` are not supported.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> stats.confint(stats.lm("Hwt ~ Bwt", datasets.load("cats"))).round(2)
                 2.5 %  97.5 %
    (Intercept)  -1.73    1.01
    Bwt           3.54    4.53
    """
    if not isinstance(object, LM):
        raise InputError(
            "confint requires a model from lm. R's profile intervals for glm are not supported."
        )
    critical_value = compute_t_critical_value(level, object.df_residual)
    half_widths = critical_value * np.sqrt(np.diag(vcov(object)))
    return pd.DataFrame(
        {
            f"{50 + 50 * sign * level:g} %": object.coefficients + sign * half_widths
            for sign in (-1, 1)
        }
    )


def anova(object: Any, *others: Any, test: str | None = None) -> PrintedFrame | Printable:
    """Test the terms of one model, or compare nested models.

    For one `lm` or `glm`, the terms are added and tested in order. For one `gam.gam`, the nonlinear
    components are tested. For one `mgcv.gam`, each term has a Wald test.

    Parameters
    ----------
    object : model
        A model from `lm`, `glm`, `gam.gam`, `mgcv.gam` or `loess`.
    *others : model
        Further models of the same family, fitted to the same rows and response. Each is tested
        against its predecessor.
    test : {"F", "Chisq", "LRT"}, optional
        The test of the changes in deviance; "LRT" is a synonym of "Chisq". The default is "F" if
        the dispersion is estimated, and "Chisq" otherwise and for `gam.gam`. `loess` supports only
        "F", and a single `lm` always has F tests.

    Returns
    -------
    DataFrame or GAMAnova
        A table that prints as in R. One `mgcv.gam` gives an object that holds its tables.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> cats = datasets.load("cats")
    >>> table = stats.anova(stats.lm("Hwt ~ Bwt", cats), stats.lm("Hwt ~ Bwt * Sex", cats))
    >>> print(round(table.loc[2, "Pr(>F)"], 3))
    0.134
    """
    if isinstance(object, Loess):
        input_validation.match_option("test", test or "F", ("F",))
        return build_loess_anova(
            [validate_model_type("loess", Loess, m) for m in (object, *others)]
        )
    models = [_validate_model(model) for model in (object, *others)]
    test = input_validation.match_option(
        "test", test or models[0]._get_default_test(), ("F", "Chisq", "LRT")
    )
    return (
        build_comparison_table(models, test == "F")
        if others
        else models[0]._build_anova_table(test == "F")
    )
