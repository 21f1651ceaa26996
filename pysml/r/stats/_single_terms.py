"""The tables of `drop1` and `add1`, which compare a model with those that differ by one term."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number
from ..._core.types import Bools, Floats
from ..._rlang.atomic import to_atomic
from ...linear.irls import fit_glm, fit_linear_model
from ...linear.least_squares import RANK_TOLERANCE
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_anova_table
from .._common.formatting import PrintedFrame
from .._common.numeric_arguments import read_number
from .._common.regression.design import RegressionDesign
from .._common.regression.formula_text import wrap_formula
from ._formulas import formula, update_formula
from ._linear_fit import build_refit_design
from ._linear_models import GLM, LM, validate_lm_or_glm
from ._model_statistics import compute_gaussian_loss, extractAIC
from ._term_scope import find_addable_terms, find_droppable_terms, list_scope_terms, list_terms

_TESTS = ("none", "Chisq", "LRT", "F")


@reject_unknown_arguments
def drop1(
    object: Any, scope: Any = None, *, scale: Any = 0, test: str = "none", k: Any = 2
) -> PrintedFrame:
    """Tabulate the effect of dropping each term from a model.

    Parameters
    ----------
    object : LM or GLM
        A model from `lm` or `glm`.
    scope : str or array-like of str, optional
        The terms to drop, as a formula or as labels. By default, all that are in no other term.
    scale : float, default=0
        A known dispersion. With 0 it is estimated.
    test : {"none", "Chisq", "LRT", "F"}, default="none"
        The test to add to the table. "LRT" is a synonym of "Chisq".
    k : float, default=2
        The penalty per degree of freedom.

    Returns
    -------
    DataFrame
        A table that prints as in R. Its first row is the model itself.
    """
    model = validate_lm_or_glm("drop1", object)
    model_formula = formula(model)
    if scope is None:
        labels = find_droppable_terms(list_terms(model_formula), {})
    elif _is_formula(scope):
        labels = list(list_scope_terms(model_formula, scope).values())
    else:
        labels = list(to_atomic(scope).coerce("character").values)
    table = compare_deletions(model, labels, read_number("scale", scale), read_number("k", k), test)
    return _add_heading("deletions", model_formula, read_number("scale", scale), table)


@reject_unknown_arguments
def add1(
    object: Any, scope: Any, scale: Any = 0, test: str = "none", *, k: Any = 2
) -> PrintedFrame:
    """Tabulate the effect of adding each of several terms to a model.

    As in R, all fits use only the rows that are complete in all these terms.

    Parameters
    ----------
    object : LM or GLM
        A model that `lm` or `glm` fitted in this process. A loaded model does not have its data.
    scope : str or array-like of str
        The labels of the terms to add, or a formula of the largest model, such as "~ . + x".
    scale : float, default=0
        A known dispersion. With 0 it is estimated.
    test : {"none", "Chisq", "LRT", "F"}, default="none"
        The test to add to the table. "LRT" is a synonym of "Chisq".
    k : float, default=2
        The penalty per degree of freedom.

    Returns
    -------
    DataFrame
        A table that prints as in R. Its first row is the model itself.
    """
    model = validate_lm_or_glm("add1", object)
    model_formula = formula(model)
    if _is_formula(scope):
        upper = list_scope_terms(model_formula, scope)
        labels = find_addable_terms(list_terms(model_formula), upper)
    else:
        labels = list(to_atomic(scope).coerce("character").values)
    if not labels:
        raise InputError("scope has no terms that can be added to the model.")
    table = compare_additions(model, labels, read_number("scale", scale), read_number("k", k), test)
    return _add_heading("additions", model_formula, read_number("scale", scale), table)


def compare_deletions(
    model: LM | GLM, labels: list[str], scale: float, penalty: float, test: str = "none"
) -> pd.DataFrame:
    """Build the table of `drop1` for the terms with `labels`."""
    training = model._regression_design
    _validate_rank(model)
    masks = [~_select_columns(training, [label]) for label in labels]
    fits = [(model.rank, model.deviance), *(_fit_columns(model, training, mask) for mask in masks)]
    return _build_table(model, labels, np.array(fits), len(training.x), -1, scale, penalty, test)


def compare_additions(
    model: LM | GLM, labels: list[str], scale: float, penalty: float, test: str = "none"
) -> pd.DataFrame:
    """Build the table of `add1` for the terms with `labels`."""
    model_formula = formula(model)
    _validate_rank(model)
    combined_formula = update_formula(model_formula, " + ".join(["~ .", *labels]))
    training = build_refit_design(model, combined_formula)
    is_current = _select_columns(training, list(list_terms(model_formula).values()))
    is_current |= training.design.assign == 0
    masks = [is_current, *(is_current | _select_columns(training, [label]) for label in labels)]
    fits = np.array([_fit_columns(model, training, mask) for mask in masks])
    return _build_table(model, labels, fits, len(training.x), 1, scale, penalty, test)


def _validate_rank(model: LM | GLM) -> None:
    """Reject a model that is of its rank only in a conditioned basis, whose columns mix terms."""
    training = model._regression_design
    is_selected = np.ones(training.x.shape[1], bool)
    if training.basis is not None and _fit_columns(model, training, is_selected)[0] != model.rank:
        raise InputError(
            "A predictor is too far from zero for its range to compare single terms. Center it."
        )


def _is_formula(scope: Any) -> bool:
    return isinstance(scope, (LM, GLM)) or (isinstance(scope, str) and "~" in scope)


def _select_columns(training: RegressionDesign, labels: list[str]) -> Bools:
    """Return the mask of the design's columns that belong to the terms with `labels`."""
    terms = training.design.predictors.terms
    keys = [frozenset(terms.variable_labels[index] for index in term) for term in terms.terms]
    requested = list_terms(" + ".join(["~ 1", *labels]))
    if absent := [label for key, label in requested.items() if key not in keys]:
        raise InputError(f"scope has {absent[0]!r}, which is not a term of the model.")
    return np.array([False, *(key in requested for key in keys)])[training.design.assign]


def _fit_columns(model: LM | GLM, training: RegressionDesign, mask: Bools) -> tuple[int, float]:
    """Return the rank and the deviance of the fit to the columns in `mask`."""
    x, observations = training.x[:, mask], training.response_data.observations
    if isinstance(model, GLM):
        fit = fit_glm(x, observations, model.family, *model._control, training.tolerance)
    else:
        tolerance = RANK_TOLERANCE if training.tolerance is None else training.tolerance
        fit = fit_linear_model(x, observations, tolerance)
    return len(fit.solution.retained_columns), fit.deviance


@np.errstate(all="ignore")
def _build_table(
    model: LM | GLM,
    labels: list[str],
    fits: Floats,
    row_count: int,
    sign: int,
    scale: float,
    penalty: float,
    test: str,
) -> pd.DataFrame:
    """Tabulate `fits`, rows of rank and deviance. `sign` is 1 for additions, else -1."""
    from scipy import special

    test, (ranks, deviances) = input_validation.match_option("test", test, _TESTS), fits.T

    def compute_decreases(values: Floats) -> Floats:
        return np.append(np.nan, sign * (values[0] - values[1:]))

    is_glm, dispersion = isinstance(model, GLM), scale or model.dispersion
    losses = (
        compute_gaussian_loss(deviances, row_count, scale)
        if model.family.family == "gaussian"
        else deviances / dispersion
    )
    df, criteria = compute_decreases(-ranks) + 0.0, losses + penalty * ranks
    if is_glm:
        criteria += extractAIC(model, k=penalty)[1] - criteria[0]
        columns = {"Df": df, "Deviance": deviances, "AIC": criteria}
    else:
        columns = {"Df": df, "Sum of Sq": compute_decreases(deviances) + 0.0, "RSS": deviances}
        columns["Cp" if scale > 0 else "AIC"] = criteria
    tested_df = np.where(df > 0, df, np.nan)
    if test == "F":
        residual_df = model.df_residual - (df if sign > 0 else 0)
        mean_square = (deviances if sign > 0 else deviances[0]) / residual_df
        statistics = np.maximum(compute_decreases(deviances), 0) / tested_df / mean_square
        columns |= {"F value": statistics, "Pr(>F)": special.fdtrc(df, residual_df, statistics)}
    elif test != "none":
        statistics = np.maximum(compute_decreases(losses), 0)
        if is_glm:
            columns["LRT" if dispersion == 1 else "scaled dev."] = statistics
        columns["Pr(>Chi)"] = special.chdtrc(tested_df, statistics)
    return pd.DataFrame(columns, ["<none>", *labels])


def _add_heading(title: str, model_formula: str, scale: float, table: pd.DataFrame) -> PrintedFrame:
    lines = [f"Single term {title}", "", "Model:", *wrap_formula(model_formula)]
    lines += ["", f"scale:  {format_number(scale)} ", ""] if scale > 0 else []
    return PrintedFrame.from_frame(table, "\n".join([*lines, format_anova_table(table)]))
