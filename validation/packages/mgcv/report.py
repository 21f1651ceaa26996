"""The report's term curves and tables for an mgcv model."""

import numpy as np

from pysml._core.dataframes import Table
from pysml._core.factor import Factor
from pysml.formula.values import to_numeric

from ...core.case import ComparisonContext
from ...core.comparison import AUXILIARY
from ...core.report_blocks import Block
from ...report.paired_tables import build_paired_table, build_quantity_table
from ...report.term_curves import draw_term_curves


def build_mgcv_report(context: ComparisonContext) -> list[Block]:
    """Draw both sides' terms, and tabulate their estimates."""
    m, sides = context.model, context.sides.values()
    labels = [smooth.label for smooth in m.smooth]
    scalar_labels = {"score": f"{m.method} score", "scale": "scale", "aic": "AIC"}
    r_sp, sp = (side[AUXILIARY].get("sp", ()) for side in sides)
    r_scalars, scalars = ([np.ravel(side[name])[0] for name in scalar_labels] for side in sides)
    r_coef, coef = (side["coefficients"][: m.nsdf] for side in sides)
    return [
        _draw_terms(context),
        build_quantity_table(context, "Effective degrees of freedom", "edf", [*labels, "all"]),
        build_paired_table("Smoothing parameters", m.full_sp.index, r_sp, sp),
        build_paired_table("The fit", scalar_labels.values(), r_scalars, scalars),
        build_paired_table("Parametric coefficients", m.coefficients.index, r_coef, coef),
    ]


def _draw_terms(context: ComparisonContext) -> Block:
    """Draw each smooth of one variable at the test rows, or else the linear predictor."""
    m, sides = context.model, context.sides.values()
    design, scale_name = m._fit.design, "response" if m.family.link == "identity" else m.family.link
    predictors = design.parametric.predictors
    values = predictors.evaluate_variables(Table(context.variables["new"]))
    labels, x_labels, x_columns, term_indices = [], [], [], []
    for index, smooth in enumerate(design.smooths, len(predictors.terms.terms)):
        if len(smooth.spec.variables) == 1 and smooth.spec.by is None:
            x = values[variable := smooth.spec.variables[0]]
            name = predictors.terms.variable_labels[variable]
            x_columns.append(x.codes + 1 if isinstance(x, Factor) else to_numeric(x))
            x_labels.append(f"level of {name}" if isinstance(x, Factor) else name)
            labels.append(f"{smooth.label}, {scale_name} scale")
            term_indices.append(index)
    if labels:
        xs = np.column_stack(x_columns)
        curves = [side[name][:, term_indices] for side in sides for name in ("terms", "term_se")]
    else:
        labels, x_labels = [f"prediction, {scale_name} scale"], ["rank of the test row"]
        xs = context.python["link"].argsort().argsort() + 1
        curves = [side[name] for side in sides for name in ("link", "se")]
    r_fit, r_se, fit, se = curves
    return draw_term_curves(context.r_label, labels, xs, r_fit, r_se, fit, se, x_labels=x_labels)
