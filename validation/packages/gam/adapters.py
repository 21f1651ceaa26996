"""The quantities of package gam's models, and their tolerances."""

from dataclasses import replace
from typing import Any

import numpy as np

from pysml.r import residuals

from ...adapters.values import build_value_adapter, to_array
from ...core.case import Case, ModelAdapter, Tolerances, Variables
from ...core.comparison import Quantities
from ...core.tolerances import EXACT
from ...report.plot_grid import get_formula_terms
from ..stats.linear_adapters import build_anova_adapter
from .perturbations import PERTURBATIONS
from .report import SCALAR_QUANTITIES, build_gam_report, build_surface_grid, build_surface_report
from .tolerances import BACKFITTING

_ARRAY_QUANTITIES = (
    *("coefficients", "fitted", "se", "predictions", "response", "new_terms"),
    *("term_fits", "term_errors", "residuals", "sums_of_squares"),
)
_TEST_QUANTITIES = ("nl_df", "nl_chisq", "log_p")


def extract_gam(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a fitted model."""
    quantities = {
        "coefficients": to_array(m.coefficients),
        "fitted": to_array(m.additive_predictors),
        "deviance": m.deviance,
        "df_residual": m.df_residual,
    }
    if "new" in variables:
        quantities["predictions"] = to_array(m.predict(variables["new"], rankdeficient="simple"))
    if not is_detailed:
        return quantities
    summary, terms, new = m.summary(), m.predict(type="terms", se_fit=True), variables["new"]
    return quantities | {
        **{name: getattr(m, name) for name in (*SCALAR_QUANTITIES, "iter")},
        "names": list(m.coefficients.index),
        "se": to_array(m.predict(se_fit=True).se_fit),
        "response": to_array(m.predict(new, type="response")),
        "new_terms": to_array(m.predict(new, type="terms")),
        "term_fits": to_array(terms.fit),
        "term_errors": to_array(terms.se_fit),
        "residuals": np.column_stack([residuals(m, name) for name in ("deviance", "pearson")]),
        "nl_df": to_array(m.nl_df),
        "nl_chisq": to_array(m.nl_chisq),
        "sums_of_squares": to_array(summary.parametric_anova["Sum Sq"]),
        "log_p": None if summary.anova is None else np.log(to_array(summary.anova.iloc[:, 2])),
        "grid": to_array(m.predict(variables["grid"])) if "grid" in variables else None,
    }


def _get_tolerances(case: Case, variables: Variables) -> Tolerances:
    terms = get_formula_terms(case, variables["train"])
    has_smooths = terms and any(label.startswith(("s(", "lo(")) for label in terms.labels)
    names = [*SCALAR_QUANTITIES, *_ARRAY_QUANTITIES, *(_TEST_QUANTITIES if has_smooths else ())]
    names += ["grid"] * ("grid" in variables)
    return {"names": EXACT, "iter": EXACT} | dict.fromkeys(names, BACKFITTING)


def _build_surface_variables(case: Case, variables: Variables) -> Variables:
    return {"grid": build_surface_grid(case, variables).build_points(variables)}


GAM = ModelAdapter(
    "gam",
    "gam",
    "gam",
    extract_gam,
    _get_tolerances,
    build_gam_report,
    perturbations=PERTURBATIONS,
    unreported_quantities=("grid", "residuals", "term_fits", "term_errors"),
)
SURFACE = replace(GAM, build_report=build_surface_report, build_variables=_build_surface_variables)
ANOVA = build_anova_adapter("gam: anova", "gam", BACKFITTING)
VALUES = build_value_adapter("gam: single results", "gam", BACKFITTING)
INVALID_INPUT = build_value_adapter("gam: invalid input", "gam", BACKFITTING)
