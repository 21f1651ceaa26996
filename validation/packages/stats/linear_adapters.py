"""The quantities of `lm`, `glm` and `anova`, and their tolerances."""

import re
from functools import partial
from typing import Any

import numpy as np

from pysml._core.types import Floats
from pysml.r import residuals, stats

from ...adapters.values import to_array
from ...core.case import ComparisonContext, ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.report_blocks import Block
from ...core.tolerances import EXACT, LINEAR_ALGEBRA, Tolerance
from ...report.paired_tables import build_prediction_table, build_quantity_table
from .perturbations import DESIGN_PERTURBATIONS
from .tolerances import LEAST_SQUARES

_TEXT_QUANTITIES = ("names", "printed", "summary", "anova_text")
_NUMERIC_QUANTITIES = (
    *("coefficients", "standard_errors", "statistics", "log_p", "fitted", "predictions"),
    *("response", "se", "deviance", "aic", "residuals", "anova", "anova_log_p"),
)
_RESIDUAL_TYPES = ("deviance", "pearson", "working", "response")


def extract_lm(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted `lm` or `glm`."""
    predict = partial(m.predict, variables.get("new"), rankdeficient="simple")
    quantities = {
        "coefficients": to_array(m.coefficients),
        "fitted": to_array(m.fitted_values),
        "deviance": m.deviance,
    }
    if "new" in variables:
        quantities["predictions"] = to_array(predict())
    if not is_detailed:
        return quantities
    quantities["names"] = list(m.coefficients.index)
    quantities["residuals"] = np.column_stack([residuals(m, name) for name in _RESIDUAL_TYPES])
    if "new" in variables:
        quantities["response"] = to_array(predict(type="response"))
    if _is_perfect_fit(m):
        return quantities
    if "new" in variables:
        quantities["se"] = to_array(predict(type="response", se_fit=True).se_fit)
    _, standard_errors, statistics, p_values = to_array(m.summary().coefficients).T
    return quantities | {
        "standard_errors": standard_errors,
        "statistics": statistics,
        "log_p": compute_log_p(p_values),
        "aic": stats.AIC(m),
        **_extract_anova_numbers(stats.anova(m)),
    }


def _is_perfect_fit(m: Any) -> bool:
    """Return whether the residual variance is zero, so that tests are undefined, as in R's twin."""
    if not (m.family.has_dispersion and m.df_residual):
        return bool(m.family.has_dispersion)
    weights, response = m._fit.working_weights, to_array(m.linear_predictors + m.residuals)
    center = np.average(response, weights=weights)
    variance = np.average((response - center) ** 2, weights=weights)
    variance = variance if variance > (1e-14 * center) ** 2 else center**2
    return bool(m.dispersion * m.df_residual <= 1e-16 * weights.sum() * variance)


def _extract_printed_lm(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Add the printed text, which is comparable only if no printed number is rounding noise."""
    return extract_lm(m, variables, is_detailed) | {
        "printed": _format_from_line(m, "Coefficients"),
        "summary": _format_from_line(m.summary(), "(?:Weighted Residuals|Residuals|Coefficients):"),
        "anova_text": str(stats.anova(m)),
    }


def _format_from_line(value: Any, pattern: str) -> str:
    return re.split(f"(?m)^(?={pattern})", str(value), maxsplit=1)[1]


def _extract_anova(table: Any, variables: Variables, is_detailed: bool) -> Quantities:
    return _extract_anova_numbers(table) | {"anova_text": str(table)}


def _extract_anova_numbers(table: Any) -> Quantities:
    is_p_value, values = table.columns.str.startswith("Pr("), to_array(table)
    return {"anova": values[:, ~is_p_value], "anova_log_p": compute_log_p(values[:, is_p_value])}


def compute_log_p(p_values: Any) -> Floats:
    """Return the logarithms of `p_values` as a vector, like `compute_log_p` in R."""
    return np.log(np.maximum(np.ravel(p_values), np.finfo(float).tiny))


def _build_report(context: ComparisonContext) -> list[Block]:
    return [
        build_quantity_table(context, "Coefficients", "coefficients", context.python["names"]),
        build_prediction_table(context, "response"),
    ]


def _build_anova_report(context: ComparisonContext) -> list[Block]:
    table = context.model
    columns = table.columns[~table.columns.str.startswith("Pr(")]
    labels = [f"{row}: {column}" for row in table.index for column in columns]
    return [
        build_quantity_table(context, "The table", "anova", labels),
        build_quantity_table(context, "Logarithms of the p-values", "anova_log_p", table.index),
    ]


def _build_linear_adapter(title: str, tolerance: Tolerance, has_text: bool = True) -> ModelAdapter:
    tolerances = dict.fromkeys(_TEXT_QUANTITIES if has_text else ["names"], EXACT)
    tolerances |= dict.fromkeys(_NUMERIC_QUANTITIES, tolerance)
    return ModelAdapter(
        title,
        "stats",
        "printed_lm" if has_text else "lm",
        _extract_printed_lm if has_text else extract_lm,
        lambda case, variables: tolerances,
        _build_report,
        perturbations=DESIGN_PERTURBATIONS,
        unreported_quantities=("residuals",),
    )


def build_anova_adapter(title: str, package: str, tolerance: Tolerance) -> ModelAdapter:
    """Return the adapter for an `anova` of models from `package`."""
    tolerances = {"anova": tolerance, "anova_log_p": tolerance, "anova_text": EXACT}
    return ModelAdapter(
        title,
        package,
        "anova",
        _extract_anova,
        lambda case, variables: tolerances,
        _build_anova_report,
    )


LM = _build_linear_adapter("lm", LEAST_SQUARES)
UNPRINTED_LM = _build_linear_adapter("lm", LEAST_SQUARES, has_text=False)
GLM = _build_linear_adapter("glm", LINEAR_ALGEBRA)
ANOVA = build_anova_adapter("anova", "stats", LEAST_SQUARES)
