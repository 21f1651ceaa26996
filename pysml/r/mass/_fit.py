"""The fitting functions of linear and quadratic discriminant analysis."""

import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError, quote_names
from ..._core.factor import format_level
from ..._core.types import Floats
from ...discriminant.linear import cross_validate_lda, fit_lda
from ...discriminant.quadratic import cross_validate_qda, fit_qda
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import format_model_call
from ._data import Groups, read_prior, read_training_data
from ._models import LDA, QDA, build_prediction


@reject_unknown_arguments
def lda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: str = "moment",
    CV: bool = False,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    match_names: bool = True,
) -> LDA | Any:
    """Fit a linear discriminant analysis: normal classes with a common covariance.

    Parameters
    ----------
    x : str, array-like or DataFrame, optional
        A formula, or the numeric predictors with shape (n, p).
    grouping : array-like of shape (n,) or DataFrame, optional
        The class of each row. After a formula, the data.
    prior : array-like or mapping, optional
        The probability of each level of the response. The default is its proportion of the rows.
    tol : float, default=1e-4
        The least standard deviation within groups. A variable below it is an error, and a
        combination of standardized variables below it is dropped with a warning.
    method : {"moment", "mle"}, default="moment"
        Whether the covariance is the unbiased or the maximum likelihood estimate.
    CV : bool, default=False
        Whether to return leave-one-out predictions instead of the model. The prior stays fixed.
    formula : str, optional
        The formula, if it is not passed as `x`.
    data : DataFrame, optional
        The variables of the formula.
    subset : array-like or str, optional
        The rows to fit: a mask, 0-based indices or, with a formula, a condition.
    na_action : callable, optional
        The treatment of incomplete rows. A formula omits them, and a matrix rejects them.
    match_names : bool, default=True
        Whether a `prior` with the levels as names is matched by name. R matches it by position.

    Returns
    -------
    LDA or SimpleNamespace
        The model. With `CV`, an object with `class_` and `posterior`, as `predict` returns.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import mass
    >>> model = mass.lda("Sex ~ Bwt", datasets.load("cats"))
    >>> model.scaling.round(4).LD1.to_dict()
    {'Bwt': 2.4108}
    >>> list(model.predict({"Bwt": [2.0, 3.0]}).class_)
    ['F', 'M']
    """
    arguments = locals().copy()
    is_mle, tol = _is_mle(method), input_validation.validate_float("tol", tol, minimum=0)
    rows, predictors, groups = read_training_data(arguments)
    if len(groups.level_codes) < 2:
        raise InputError("The response has only one class, so there is no discriminant.")
    prior = _select_prior(prior, groups, match_names)
    if empty_levels := _list_empty_levels(groups):
        warnings.warn(f"The groups {quote_names(empty_levels)} are empty.", stacklevel=3)
    problem = (rows.x, rows.codes, prior, tol, is_mle, predictors.names)
    result: LDA | SimpleNamespace
    if input_validation.validate_boolean("CV", CV):
        posterior, rank = cross_validate_lda(*problem)
        result = build_prediction(posterior, rows.labels, groups)
    else:
        fit = fit_lda(*problem)
        result, rank = LDA(_format_call(lda, arguments), fit, predictors, groups, rows), fit.rank
    if rank < predictors.count:
        warnings.warn("The variables are collinear.", stacklevel=3)
    return result


@reject_unknown_arguments
def qda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    method: str = "moment",
    CV: bool = False,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    match_names: bool = True,
) -> QDA | Any:
    """Fit a quadratic discriminant analysis: normal classes, each with its own covariance.

    Parameters
    ----------
    x : str, array-like or DataFrame, optional
        A formula, or the numeric predictors with shape (n, p).
    grouping : array-like of shape (n,) or DataFrame, optional
        The class of each row. After a formula, the data.
    prior : array-like or mapping, optional
        The probability of each level of the response. The default is its proportion of the rows.
    method : {"moment", "mle"}, default="moment"
        Whether the covariance is the unbiased or the maximum likelihood estimate.
    CV : bool, default=False
        Whether to return leave-one-out predictions instead of the model. The prior stays fixed.
    formula : str, optional
        The formula, if it is not passed as `x`.
    data : DataFrame, optional
        The variables of the formula.
    subset : array-like or str, optional
        The rows to fit: a mask, 0-based indices or, with a formula, a condition.
    na_action : callable, optional
        The treatment of incomplete rows. A formula omits them, and a matrix rejects them.
    match_names : bool, default=True
        Whether a `prior` with the levels as names is matched by name. R matches it by position.

    Returns
    -------
    QDA or SimpleNamespace
        The model. With `CV`, an object with `class_` and `posterior`, as `predict` returns.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import mass
    >>> iris = datasets.load("iris")
    >>> int((mass.qda("Species ~ .", iris, CV=True).class_ != iris.Species).sum())
    4
    """
    arguments = locals().copy()
    is_mle = _is_mle(method)
    rows, predictors, groups = read_training_data(arguments)
    if empty_levels := _list_empty_levels(groups):
        raise InputError(
            f"The groups {quote_names(empty_levels)} are too small for qda: they have no rows. "
            "Remove the unused levels."
        )
    prior = _select_prior(prior, groups, match_names)
    fit = fit_qda(rows.x, rows.codes, prior, is_mle, groups.names)
    if input_validation.validate_boolean("CV", CV):
        posterior = cross_validate_qda(fit, rows.x, rows.codes, is_mle)
        return build_prediction(posterior, rows.labels, groups)
    return QDA(_format_call(qda, arguments), fit, predictors, groups, rows)


def _is_mle(method: str) -> bool:
    return input_validation.match_option("method", method, ["moment", "mle"]) == "mle"


def _list_empty_levels(groups: Groups) -> list[Any]:
    occupied = set(groups.level_codes.tolist())
    return [label for code, label in enumerate(groups.categories) if code not in occupied]


def _select_prior(prior: Any, groups: Groups, match_names: bool) -> Floats | None:
    """Return the prior of the groups that have rows, or None for their proportions."""
    if prior is None:
        return None
    probabilities = read_prior(prior, [*map(format_level, groups.categories)], match_names)
    if np.delete(probabilities, groups.level_codes).any():
        raise InputError(
            f"prior must be 0 for the empty groups {quote_names(_list_empty_levels(groups))}."
        )
    return probabilities[groups.level_codes]


def _format_call(function: Callable[..., Any], arguments: dict[str, Any]) -> str:
    x, grouping, data, formula = (arguments[name] for name in ("x", "grouping", "data", "formula"))
    if isinstance(x, str):
        x, grouping, data, formula = None, None, grouping if data is None else data, x
    leading = {"formula": formula, "data": data, "x": x, "grouping": grouping}
    return format_model_call(function, leading | arguments | leading)
