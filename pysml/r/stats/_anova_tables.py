"""The tables of `anova`: sequential tests of one model's terms, and tests of nested models."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.parser import parse_expression
from ..._rlang.syntax import deparse
from ...linear.inference import compute_deviance_tests, compute_f_tests, compute_sequential_sums
from ...linear.irls import IRLSResult
from .._common.coefficient_format import format_anova_table
from .._common.formatting import PrintedFrame
from .._common.regression.fitted_model import FittedModel
from ._linear_base import LinearModel


def build_sum_of_squares_table(model: LinearModel, residual_sum: float) -> pd.DataFrame:
    """Tabulate each term's sequential sum of squares, with an F test against `residual_sum`."""
    design = model._regression_design.design
    terms, term_df, term_sums = compute_sequential_sums(model._fit.solution, design.assign)
    df, sums = np.append(term_df, model.df_residual), np.append(term_sums, residual_sum)
    mean_squares, f_values, p_values = compute_f_tests(sums, df)
    columns = {"Df": df, "Sum Sq": sums, "Mean Sq": mean_squares}
    labels = [*(design.predictors.terms.labels[term - 1] for term in terms), "Residuals"]
    return pd.DataFrame(columns | {"F value": f_values, "Pr(>F)": p_values}, labels)


def build_variance_table(model: LinearModel) -> PrintedFrame:
    """Build the sequential analysis of variance of a linear model."""
    table = build_sum_of_squares_table(model, model.deviance)
    return _add_heading("Variance", f"Response: {_get_response_name(model)}", table)


def build_deviance_table(
    model: LinearModel, nested_fits: list[IRLSResult], uses_f_test: bool
) -> PrintedFrame:
    """Build the sequential analysis of deviance. `nested_fits[k]` has the first k + 1 terms."""
    deviances = [model.null_deviance, *(fit.deviance for fit in nested_fits)]
    df = [model.df_null, *(model.nobs - len(fit.solution.retained_columns) for fit in nested_fits)]
    deviance_changes = np.maximum(_compute_decreases(deviances), 0)
    df_changes = _compute_decreases(df)
    columns = {
        "Df": df_changes,
        "Deviance": deviance_changes,
        "Resid. Df": df,
        "Resid. Dev": deviances,
    }
    tests = _build_test_columns(deviance_changes, df_changes, model, uses_f_test)
    heading = (
        f"Model: {model.family.family}, link: {model.family.link}\n\n"
        f"Response: {_get_response_name(model)}\n\nTerms added sequentially (first to last)\n\n"
    )
    labels = ["NULL", *model._regression_design.design.predictors.terms.labels]
    return _add_heading("Deviance", heading, pd.DataFrame(columns | tests, labels))


def build_comparison_table(models: list[FittedModel], uses_f_test: bool) -> PrintedFrame:
    """Build the table that tests each of the nested `models` against its predecessor."""
    first, measure = models[0], models[0]._anova_measure
    for model in models[1:]:
        if model.family.family != first.family.family:
            raise InputError("anova requires models of the same family.")
        if not np.array_equal(
            model._response_data.observations.y, first._response_data.observations.y
        ):
            raise InputError(
                "The models were fitted to different rows or responses. Missing values may have "
                "dropped rows from one of them."
            )
    deviances = [model.deviance for model in models]
    df = [model._get_comparison_df() for model in models]
    deviance_changes, df_changes = _compute_decreases(deviances), _compute_decreases(df)
    names = (
        ("Resid. Df", "Resid. Dev", "Df", "Deviance")
        if measure == "Deviance"
        else ("Res.Df", "RSS", "Df", "Sum of Sq")
    )
    columns = dict(zip(names, (df, deviances, df_changes, deviance_changes), strict=True))
    largest_model = models[int(np.argmin(df))]
    tests = _build_test_columns(deviance_changes, df_changes, largest_model, uses_f_test)
    formulas = (parse_expression(model._response_data.terms.formula) for model in models)
    heading = "\n".join(f"Model {k}: {deparse(formula)}" for k, formula in enumerate(formulas, 1))
    return _add_heading(measure, heading, pd.DataFrame(columns | tests, range(1, len(models) + 1)))


def _build_test_columns(
    deviance_changes: Floats, df_changes: Floats, largest_model: FittedModel, uses_f_test: bool
) -> dict[str, Floats]:
    # With a known dispersion the denominator df is infinite, so the F test is the chi-squared test.
    has_denominator = uses_f_test and largest_model.family.has_dispersion
    denominator_df = largest_model._get_comparison_df() if has_denominator else None
    f_values, p_values = compute_deviance_tests(
        deviance_changes, df_changes, largest_model.dispersion, denominator_df
    )
    return {"F": f_values, "Pr(>F)": p_values} if uses_f_test else {"Pr(>Chi)": p_values}


def _compute_decreases(values: Sequence[float]) -> Floats:
    """Subtract each value from its predecessor. The first result is NaN."""
    return -np.diff(values, prepend=np.nan)


def _get_response_name(model: FittedModel) -> str:
    return model._response_data.terms.variable_labels[0]


def _add_heading(measure: str, heading: str, table: pd.DataFrame) -> PrintedFrame:
    return PrintedFrame.from_frame(
        table, f"Analysis of {measure} Table\n\n{heading}\n{format_anova_table(table)}"
    )
