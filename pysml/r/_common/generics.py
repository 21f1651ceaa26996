"""R's generic functions, which dispatch to the methods of a model."""

from types import SimpleNamespace
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats


def predict(
    object: Any, *args: Any, **kwargs: Any
) -> pd.Series | pd.DataFrame | SimpleNamespace | Floats:
    """Predict from a fitted model.

    Parameters
    ----------
    object : model
        A fitted model of the R interface.
    *args, **kwargs
        The arguments of the model's `predict` method, such as `newdata` and `type`.

    Returns
    -------
    Series, DataFrame, SimpleNamespace or ndarray
        The result of the model's `predict` method, whose annotations give the exact type.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import predict, stats
    >>> model = stats.lm("Hwt ~ Bwt", datasets.load("cats"))
    >>> predict(model, {"Bwt": [2, 3]}).round(2).tolist()
    [7.71, 11.75]
    """
    return _get_method(object, "predict")(*args, **kwargs)


def summary(object: Any, *args: Any, **kwargs: Any) -> Any:
    """Summarize a fitted model.

    Parameters
    ----------
    object : model
        A fitted model or tuning result of the R interface.
    *args, **kwargs
        The arguments of the model's `summary` method.

    Returns
    -------
    object
        A summary that has R's fields and prints as in R.
    """
    return _get_method(object, "summary")(*args, **kwargs)


def plot(x: Any, *args: Any, **kwargs: Any) -> Any:
    """Plot a fitted model.

    For data, and for the diagnostic plots of `lm` and `glm`, use `pysml.r.graphics.plot`.

    Parameters
    ----------
    x : model
        An object with a `plot` method.
    *args, **kwargs
        The arguments of that method.

    Returns
    -------
    object
        The result of that method, usually the matplotlib axes.
    """
    if not hasattr(x, "plot"):
        raise InputError(f"{type(x).__name__} has no plot method. Try pysml.r.graphics.plot.")
    return x.plot(*args, **kwargs)


def coef(object: Any, *args: Any, **kwargs: Any) -> Any:
    """Return the coefficients of a fitted model.

    Parameters
    ----------
    object : model
        A fitted model of the R interface, or the summary of an `lm` or `glm`.
    *args, **kwargs
        The arguments of the model's `coef` method.

    Returns
    -------
    object
        The result of that method: for a regression model, a Series indexed by coefficient name.
    """
    return _get_method(object, "coef")(*args, **kwargs)


def fitted(object: Any) -> Any:
    """Return the fitted values of a model.

    Parameters
    ----------
    object : model
        A fitted model of the R interface.

    Returns
    -------
    Series
        One value per training row. With ``na_action=na_exclude``, the rows that were dropped for
        missing values are included as missing.
    """
    return _get_method(object, "_get_fitted_values", "fitted")()


def residuals(object: Any, *args: Any, **kwargs: Any) -> Any:
    """Return the residuals of a model.

    Parameters
    ----------
    object : model
        A fitted model of the R interface.
    *args, **kwargs
        For `lm`, `glm` and both `gam` functions, `type`: "deviance", "pearson", "working" or
        "response". The default is "working" for `lm`, and "deviance" for the others.

    Returns
    -------
    Series
        One value per training row. With ``na_action=na_exclude``, the rows that were dropped for
        missing values are included as missing.
    """
    return _get_method(object, "_get_residuals", "residuals")(*args, **kwargs)


def _get_method(model: Any, method_name: str, generic_name: str | None = None) -> Any:
    if not hasattr(model, method_name):
        raise InputError(
            f"{generic_name or method_name}() does not apply to {type(model).__name__}."
        )
    return getattr(model, method_name)
