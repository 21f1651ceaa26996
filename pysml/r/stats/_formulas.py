"""Extraction, construction and modification of formulas, which are strings."""

from typing import Any

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.parser import parse_formula
from ..._rlang.syntax import quote_name
from ...formula import Terms
from .._common.numeric_arguments import read_flag
from .._common.regression.fitted_model import FittedModel
from .._common.regression.formula_text import (
    format_expanded_formula,
    format_formula,
    substitute_formula,
)
from ._loess import Loess


def formula(x: Any) -> str:
    """Return the formula of a model.

    Parameters
    ----------
    x : model or str
        A model from `lm`, `glm`, `loess`, `svm`, `gbm`, `gam.gam` or `mgcv.gam`, or a formula.

    Returns
    -------
    str
        The formula in R's spelling. As in R, a model's "." is expanded, except for `gbm`.
    """
    if isinstance(x, str):
        parsed = parse_formula(x)
        return format_formula(parsed.response, parsed.parts)
    if isinstance(x, FittedModel):
        arguments = getattr(x, "_fit_arguments", None)
        columns = arguments and map(str, arguments["data"])
        return format_expanded_formula(x._response_data.terms, columns)
    if isinstance(x, Loess):
        return format_expanded_formula(x._predictors.terms)
    # Other packages import stats, so their models are recognized by attribute: svm, and then gbm.
    if isinstance(terms := getattr(x, "terms", None), Terms):
        return format_expanded_formula(terms)
    if hasattr(x, "_encoder") and x._encoder.predictors.terms.response is not None:
        return formula(x._encoder.predictors.terms.formula)
    raise InputError(f"x must be a model that was fitted with a formula, not a {type(x).__name__}.")


def update_formula(old: Any, new: Any) -> str:
    """Modify a formula, as R's `update` does.

    Parameters
    ----------
    old : str or model
        The formula to modify.
    new : str
        The template, in which "." stands for the same side of `old`.

    Returns
    -------
    str
        The result as a sum of terms.

    Examples
    --------
    >>> from pysml.r import stats
    >>> stats.update_formula("y ~ a * b", "log(.) ~ . - a:b + c")
    'log(y) ~ a + b + c'
    """
    return substitute_formula(parse_formula(formula(old)), parse_formula(formula(new)))


def reformulate(termlabels: Any, response: Any = None, intercept: Any = True) -> str:
    """Build a formula from the labels of its terms.

    Parameters
    ----------
    termlabels : str or array-like of str
        The terms, as R code.
    response : str, optional
        The response: R code, or else the name of a column.
    intercept : bool, default=True
        Whether the model has an intercept.

    Returns
    -------
    str
        The formula.
    """
    right_side = " + ".join(_read_strings("termlabels", termlabels)) or "1"
    right_side += "" if read_flag("intercept", intercept) else " - 1"
    left_side = [""] if response is None else _read_strings("response", response)
    if len(left_side) != 1:
        raise InputError(f"response must be one string, but has length {len(left_side)}.")
    try:
        return formula(f"{left_side[0]} ~ {right_side}")
    except InputError:
        if response is None:
            raise
        return formula(f"{quote_name(left_side[0])} ~ {right_side}")


def _read_strings(name: str, value: Any) -> list[str]:
    vector = to_atomic(value)
    if vector.type != "character" or vector.find_missing().any():
        raise InputError(f"{name} must be strings without missing values.")
    return list(vector.values)
