"""Stepwise selection of the terms of `lm` and `glm` models."""

import copy
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number, format_numbers
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_anova_table
from .._common.formatting import PrintedFrame, format_table
from .._common.numeric_arguments import read_count, read_flag, read_number
from .._common.regression.formula_text import wrap_formula
from ._formulas import formula, update_formula
from ._linear_fit import refit_model
from ._linear_models import GLM, LM, validate_lm_or_glm
from ._model_statistics import extractAIC
from ._single_terms import compare_additions, compare_deletions
from ._term_scope import (
    TermLabels,
    find_addable_terms,
    find_droppable_terms,
    list_scope_terms,
    list_terms,
)

_Model = TypeVar("_Model", bound=LM | GLM)
_CRITERION_TOLERANCE = 1e-7


class _Search(NamedTuple):
    """The settings of a search. `lower` is None if it only adds terms."""

    lower: TermLabels | None
    upper: TermLabels
    scale: float
    penalty: float
    is_traced: bool


@reject_unknown_arguments
def step(
    object: _Model,
    scope: Any = None,
    scale: Any = 0,
    direction: str | None = None,
    trace: Any = 1,
    keep: None = None,
    steps: Any = 1000,
    k: Any = 2,
) -> _Model:
    """Select the terms of a model by AIC, adding or dropping one at a time.

    Parameters
    ----------
    object : LM or GLM
        The initial model, which `lm` or `glm` fitted in this process.
    scope : str or dict, optional
        The formula of the largest model, or a dict of the formulas "lower" and "upper". In them,
        "." stands for the initial model, which is also the default for the largest one.
    scale : float, default=0
        For `lm`, a known error variance, which selects by Mallows' Cp.
    direction : {"both", "backward", "forward"}, optional
        The permitted changes. The default is "both" with a `scope`, and "backward" without one.
    trace : int, default=1
        Whether to print the candidates of each step.
    keep : None, optional
        R's filter function is not supported.
    steps : int, default=1000
        The maximum number of steps.
    k : float, default=2
        The penalty per degree of freedom. ``log(n)`` gives BIC.

    Returns
    -------
    LM or GLM
        The selected model. Its field `anova` lists the steps.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> stats.formula(stats.step(stats.lm("Hwt ~ .", datasets.load("cats")), trace=0))
    'Hwt ~ Bwt'
    """
    model, path = _select_model(object, scope, scale, direction, trace, keep, steps, k)
    model.anova = PrintedFrame.from_frame(path, _format_path(path, False))
    return model


@reject_unknown_arguments
def stepAIC(
    object: _Model,
    scope: Any = None,
    scale: Any = 0,
    direction: str | None = None,
    trace: Any = 1,
    keep: None = None,
    steps: Any = 1000,
    *,
    k: Any = 2,
) -> _Model:
    """Select the terms of a model by AIC, as `stats.step` does, with MASS's table of steps.

    Parameters
    ----------
    object : LM or GLM
        The initial model, which `lm` or `glm` fitted in this process.
    scope : str or dict, optional
        The formula of the largest model, or a dict of the formulas "lower" and "upper".
    scale : float, default=0
        For `lm`, a known error variance, which selects by Mallows' Cp.
    direction : {"both", "backward", "forward"}, optional
        The permitted changes. The default is "both" with a `scope`, and "backward" without one.
    trace : int, default=1
        Whether to print the candidates of each step.
    keep : None, optional
        R's filter function is not supported.
    steps : int, default=1000
        The maximum number of steps.
    k : float, default=2
        The penalty per degree of freedom. ``log(n)`` gives BIC.

    Returns
    -------
    LM or GLM
        The selected model. Its field `anova` lists the steps.
    """
    model, path = _select_model(object, scope, scale, direction, trace, keep, steps, k)
    path["Df"] = path["Df"].abs()
    lines = ["Stepwise Model Path ", "Analysis of Deviance Table"]
    lines += ["", "Initial Model:", *wrap_formula(formula(object))]
    lines += ["", "Final Model:", *wrap_formula(formula(model))]
    model.anova = PrintedFrame.from_frame(
        path, "\n".join([*lines, "", "", _format_path(path, True)])
    )
    return model


def _select_model(
    model: Any, scope: Any, scale: Any, direction: Any, trace: Any, keep: Any, steps: Any, k: Any
) -> tuple[Any, pd.DataFrame]:
    """Return the selected model and the table of the steps."""
    model = copy.copy(validate_lm_or_glm("step", model))
    if keep is not None:
        raise InputError("keep is not supported.")
    model_formula = formula(model)
    model.call = model.call.replace(model._response_data.terms.formula, model_formula, 1)
    search = _Search(
        *_read_scope(model_formula, scope, direction),
        read_number("scale", scale),
        read_number("k", k),
        read_flag("trace", trace),
    )
    df, criterion = _evaluate_model(model, search, "Start")
    if criterion == -np.inf:
        raise InputError("The AIC of the initial model is -inf, because it fits the data exactly.")
    rows, observation_count = [("", model.nobs - df, model.deviance, criterion)], model.nobs
    name = "AIC"  # R renames the column only after the first change
    for _ in range(read_count("steps", steps)):
        if (change := _select_change(model, search)) is None:
            break
        name = "Cp" if search.scale > 0 and isinstance(model, LM) else "AIC"
        model = refit_model(model, update_formula(model, f"~ . {change}"))
        if model.nobs != observation_count:
            raise InputError(
                f"The step {change!r} changes the number of rows from {observation_count} to "
                f"{model.nobs}. Remove the rows with missing values first."
            )
        df, criterion = _evaluate_model(model, search, "\nStep")
        if criterion >= rows[-1][-1] + _CRITERION_TOLERANCE:
            break
        rows.append((change, model.nobs - df, model.deviance, criterion))
    path = pd.DataFrame(rows, columns=["Step", "Resid. Df", "Resid. Dev", name])
    path.insert(1, "Df", path["Resid. Df"].diff())
    path.insert(2, "Deviance", path["Resid. Dev"].diff().abs())
    return model, path


def _read_scope(
    model_formula: str, scope: Any, direction: str | None
) -> tuple[TermLabels | None, TermLabels]:
    """Return the terms that must stay, or None if all must, and the terms that may be added."""
    default = "backward" if scope is None else "both"
    options = ("both", "backward", "forward")
    direction = input_validation.match_option("direction", direction or default, options)
    if not isinstance(scope, Mapping):
        scope = {"upper": model_formula if scope is None else scope}
    lower, upper = (list_scope_terms(model_formula, scope.get(key)) for key in ("lower", "upper"))
    # R validates both bounds in either direction.
    find_droppable_terms(list_terms(model_formula), lower)
    find_addable_terms(list_terms(model_formula), upper)
    return None if direction == "forward" else lower, {} if direction == "backward" else upper


def _evaluate_model(model: LM | GLM, search: _Search, title: str) -> tuple[float, float]:
    """Return the degrees of freedom and the criterion of `model`, and trace them."""
    df, criterion = extractAIC(model, search.scale, search.penalty)
    if search.is_traced:
        lines = "\n".join(wrap_formula(formula(model)))
        print(f"{title}:  AIC={format_number(round(criterion, 2))}\n{lines}\n")
    return df, criterion


def _select_change(model: LM | GLM, search: _Search) -> str | None:
    """Return the best change, such as "- x", or None if no change lowers the criterion."""
    current, tables = list_terms(formula(model)), []
    if search.lower is not None and (labels := find_droppable_terms(current, search.lower)):
        table = compare_deletions(model, labels, search.scale, search.penalty)
        tables.append(table.set_axis(["<none>", *(f"- {label}" for label in labels)]))
        if len(aliased := tables[0].index[tables[0]["Df"] == 0]):
            return str(aliased[-1])
    if labels := find_addable_terms(current, search.upper):
        table = compare_additions(model, labels, search.scale, search.penalty)
        table = table.set_axis(["<none>", *(f"+ {label}" for label in labels)])
        tables.append(table.iloc[len(tables) :])
    if not tables:
        return None
    table = pd.concat(tables)
    table = table[table["Df"] != 0].sort_values(table.columns[-1], kind="stable")
    if search.is_traced:
        print(format_anova_table(table), end="")
    return None if table.index[0] == "<none>" else str(table.index[0])


def _format_path(path: pd.DataFrame, hides_missing: bool) -> str:
    columns = [["Step", *path["Step"]]]
    for name in path.columns[1:]:
        texts = format_numbers(path[name])
        columns.append([name, *("" if hides_missing and text == "NA" else text for text in texts)])
    return format_table(columns, [str(index + 1) for index in range(len(path))])
